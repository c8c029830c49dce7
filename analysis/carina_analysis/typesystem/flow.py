"""Flows: checking a value, the sender, against the type that receives it, the sink.

The sink is pushed into lists and maps, each piece of evidence is judged, and what is known is checked by value.
"""

from typing import NamedTuple, assert_never

from msgspec.structs import replace

from carina_analysis.jobs import pause
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.alternatives import element_of, meant_member
from carina_analysis.typesystem.checked import Checked, FlowFinding, FlowRecord, Obligation, Place, Restriction
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import show_bounds, show_step, show_type
from carina_analysis.typesystem.duplicates import first_repeat
from carina_analysis.typesystem.enums import read_word
from carina_analysis.typesystem.flow_options import PLAIN, Rules
from carina_analysis.typesystem.identified import identifier_of, wrong_kind
from carina_analysis.typesystem.input_rules import (
    TAGS,
    Broken,
    Undecided,
    evaluate_rule,
    rules_alone,
    with_default_tags,
)
from carina_analysis.typesystem.judge import choose, judge
from carina_analysis.typesystem.keys import match_keys, may_be_null
from carina_analysis.typesystem.kinds import candidates
from carina_analysis.typesystem.member import member, violation
from carina_analysis.typesystem.messages import at_path, found_evidence, found_value, misfit, quoted_value
from carina_analysis.typesystem.outcomes import PROVEN_BY_TYPE, VALUE_CHECKED, Failed, Outcome, Unchecked, badness
from carina_analysis.typesystem.places import key_of, opening_of, place_of, target_of
from carina_analysis.typesystem.projection import project_evidence
from carina_analysis.typesystem.provenance import DOUBTS, doubt
from carina_analysis.typesystem.restrictions import RESTRICTIONS, is_quoted_enum, restriction_at_attribute
from carina_analysis.typesystem.scalars import explain, kind_of_data, normal_form, quoted_literal, stray_word
from carina_analysis.typesystem.values import Evidence, Span, Value
from carina_analysis.typesystem.verdicts import MISMATCH, Accepted, Deferred, Gap, Refuted, Verdict, holds


def flow(value: Value, sink: t.Type, span: Span, rules: Rules = PLAIN, path: str = "") -> Checked:
    """Check a value against a sink. `span` is blamed for whatever has no written place of its own."""
    run = _Flow(rules)
    return run.summary(run.visit(value, sink, Place(span, None, path)), sink)


class _Flow:
    """One flow under way. It walks a value and its sink together, and collects what it finds."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.findings: list[FlowFinding] = []
        self.obligations: list[Obligation] = []
        self.flows: list[FlowRecord] = []
        self.keys: list[tuple[Span, t.Field]] = []
        self.reused: list[tuple[Checked, int]] = []
        self.skipped = 0
        """How many parts went unchecked because of an error that is reported elsewhere."""
        self._tried: dict[object, tuple[_Flow, Value]] = {}

    def summary(self, value: Value, sink: t.Type) -> Checked:
        findings, obligations = tuple(self.findings), tuple(self.obligations)
        return Checked(value, sink, findings, obligations, tuple(self.flows), tuple(self.keys), tuple(self.reused))

    def visit(self, value: Value, sink: t.Type, place: Place, inherited: tuple[Evidence, ...] = ()) -> Value:
        """Check one value and record its outcome. `inherited` is the judged evidence of the value around it."""
        written = value.written
        if written is None:
            return self._check(value, sink, Place(place.span, value.slot, place.path), inherited)
        if written.reused and written.reused.detached.data is value.data:
            return self._visit_reused(written, written.reused, sink, place, inherited)
        place = Place(written.span, value.slot, place.path)
        findings, obligations, flows, skipped = len(self.findings), len(self.obligations), len(self.flows), self.skipped
        result = self._check(value, sink, place, inherited)
        is_leaf = len(self.flows) == flows
        if len(self.findings) > findings and (error := next(filter(_spoils_tick, self.findings[findings:]), None)):
            self.flows.append(FlowRecord(written.span, sink, Failed(error.code), is_leaf))
        elif self.skipped > skipped or (inherited and any(piece.type == t.ERROR for piece in inherited)):
            self.flows.append(FlowRecord(written.span, sink, Unchecked(t.Reason.ERROR), is_leaf))
        elif deferred := self.obligations[obligations:]:
            places = frozenset(obligation.place.span for obligation in deferred)
            self.flows.append(FlowRecord(written.span, sink, Unchecked(deferred[0].reason), is_leaf, places))
        else:
            self.flows.append(FlowRecord(written.span, sink, _success(value, sink), is_leaf))
        for untaken in written.untaken:
            dead = flow(untaken, sink, place.span, self.rules, place.path)
            self.findings += [replace(finding, warning=True) for finding in dead.findings]
        return result

    def _visit_reused(
        self, written: v.Written, entry: v.ReusedEntry, sink: t.Type, place: Place, inherited: tuple[Evidence, ...]
    ) -> Value:
        """Check an entry of a large body or list, unless it has met this sink before."""
        key = (sink, self.rules, inherited)
        known: _EntryFlow | None = entry.results.get(key)
        if known is None or (known.path != place.path and (known.checked.findings or known.checked.obligations)):
            known = entry.results[key] = _flow_entry(entry, sink, self.rules, place, inherited)
        checked, shift = known.checked, written.span[0] - known.start
        for finding in checked.findings:
            self.findings.append(replace(finding, place=finding.place.moved(shift)))
        for obligation in checked.obligations:
            self.obligations.append(replace(obligation, place=obligation.place.moved(shift)))
        self.skipped += known.skipped
        self.flows.append(known.whole.moved(shift))
        self.reused.append((checked, shift))
        return replace(checked.value, written=v.Written(written.span, written.form, written.name, reused=known.result))

    def _check(self, value: Value, sink: t.Type, place: Place, inherited: tuple[Evidence, ...]) -> Value:
        sink, data = t.unfold(sink), value.data
        if isinstance(sink, t.Secret):
            return self._check_under(replace(self.rules, public=False), value, sink.inner, place, inherited)
        # A word means whatever its sink makes of it, so its catalog entry is not held against it.
        to_judge = () if isinstance(data, v.Word) else value.evidence
        for piece in to_judge:
            if isinstance(verdict := judge(piece.type, sink), Refuted):
                return self._refuted_evidence(value, piece, sink, place, verdict)
        if v.failed(value) or sink == t.ERROR:
            self.skipped += 1
            return value
        evidence = inherited + value.evidence
        if self.rules.public and self._exposes(value, sink):
            self._restrict(Restriction.PUBLISHED_SECRET, place, sink)
            return self._check_under(replace(self.rules, public=False), value, sink, place, inherited)
        has_provenance = evidence and self.rules.provenance and not _has_parts(data)
        if has_provenance and not self._passes_provenance(value, evidence, sink, place):
            return v.mark_failed(value)
        reported, result = len(self.findings), value
        if isinstance(data, v.Unknown):
            self._unknown(value, data, evidence, sink, place)
        else:
            result = self._known(value, evidence, sink, place)
        is_open_to_doubt = self.rules.takes and not _has_parts(data) and len(self.findings) == reported
        if is_open_to_doubt and (found := wrong_kind(identifier_of(value, inherited), self.rules.takes, sink, place)):
            self.findings.append(found)
        return result

    def _known(self, value: Value, evidence: tuple[Evidence, ...], sink: t.Type, place: Place) -> Value:
        if isinstance(sink, t.Union):
            return self._union(value, evidence, sink, place)
        data = value.data
        if isinstance(sink, t.Dynamic) and not isinstance(data, v.Closure):
            self._defer(value, sink, place, Deferred(Gap.DYNAMIC, reason=sink.reason))
            return value
        match data:
            case v.Entries():
                return self._entries(value, data, evidence, sink, place)
            case v.Text() | v.Word() | v.Integer() | v.Boolean() | v.Real() | v.Seconds() | v.Nothing() | v.Member():
                return self._scalar(value, data, sink, place)
            case v.Items():
                return self._items(value, data, evidence, sink, place)
            case _ if isinstance(data, v.Entity):
                if isinstance(sink, t.Handle) and evidence:
                    self._by_evidence(value, evidence, sink, place)
                elif not (isinstance(sink, t.Top) and self.rules.handles):
                    return self._fail(value, sink, place, Refuted(Code.HANDLE_AS_VALUE))
            case v.Closure():
                if not isinstance(sink, t.Function):
                    return self._fail(value, sink, place, Refuted(Code.FUNCTION_AS_VALUE))
                self._by_evidence(value, evidence, sink, place)
            case v.Unknown():
                self._unknown(value, data, evidence, sink, place)
            case _:
                assert_never(data)
        return value

    def _scalar(self, value: Value, data: v.Scalar, sink: t.Type, place: Place) -> Value:
        if isinstance(sink, t.Top):
            return value
        if isinstance(sink, t.Handle) and isinstance(data, v.Text):
            self._restrict(Restriction.RESOURCE_TYPE_AS_ID, place, sink)
            return value
        meant = normal_form(value, data, sink)
        verdict = stray_word(value, meant, sink) or member(meant, sink)
        if isinstance(verdict, Refuted):
            if not (verdict.code == Code.CONSTRAINT_VIOLATION and t.range_may_grow(sink)):
                return self._fail(value, sink, place, verdict)
            advice = replace(verdict, detail=f"{verdict.detail}, unless AWS has changed that limit")
            message = misfit(place.path, sink, found_value(value), advice)
            self.findings.append(
                FlowFinding(verdict.code, message, place, sink, warning=True, quoted=quoted_value(value))
            )
        elif isinstance(verdict, Deferred):
            self._defer(value, sink, place, verdict)
        result = (
            value
            if meant is data or (self.rules.keeps_text and isinstance(data, v.Text))
            else replace(value, data=meant)
        )
        if not self.rules.schema:
            return result
        if is_quoted_enum(value, sink):
            return self._fail(result, sink, place, Refuted(Code.QUOTED_ENUM), found_value(value))
        if restriction := restriction_at_attribute(value, sink):
            self._restrict(restriction, place, sink)
        return result

    def _items(self, value: Value, data: v.Items, evidence: tuple[Evidence, ...], sink: t.Type, place: Place) -> Value:
        if not isinstance(sink, (t.List, t.Top)):
            return self._fail(value, sink, place, MISMATCH)
        if isinstance(sink, t.List) and not sink.length.holds(len(data.parts)):
            self._fail(
                value, sink, opening_of(value, place), violation(f"its length must be {show_bounds(sink.length)}")
            )
        element = sink.element if isinstance(sink, t.List) else sink
        if self._takes_all(element):
            return value
        parts = [self._part(value, part, evidence, index, element, place) for index, part in enumerate(data.parts)]
        result = replace(value, data=replace(data, parts=tuple(parts)))
        if isinstance(sink, t.List) and sink.unique:
            self._distinct(result, parts, sink, place)
        return result

    def _distinct(self, value: Value, parts: list[Value], sink: t.List, place: Place) -> None:
        if (index := first_repeat(parts)) is not None:
            message = at_path(place.path, f"item {index + 1} repeats an earlier one, and the items must all differ")
            self.findings.append(FlowFinding(Code.CONSTRAINT_VIOLATION, message, place_of(parts[index], place), sink))
        elif len(parts) > 1 and v.first_unknown(value) and not any(map(v.failed, parts)):
            self._defer(value, t.List(t.ANY, unique=True), place, Deferred(Gap.REFINEMENT))

    def _entries(
        self, value: Value, data: v.Entries, evidence: tuple[Evidence, ...], sink: t.Type, place: Place
    ) -> Value:
        if isinstance(sink, t.Struct):
            return self._struct(value, data, evidence, sink, place)
        if not isinstance(sink, (t.Map, t.Top)):
            return self._fail(value, sink, place, MISMATCH)
        if isinstance(sink, t.Map) and not sink.length.holds(len(data.parts)):
            self._fail(
                value, sink, opening_of(value, place), violation(f"its length must be {show_bounds(sink.length)}")
            )
        if isinstance(sink, t.Map) and sink.key != t.STRING:
            for entry, name in enumerate(data.names):
                key = Value(v.Text(name), secret=value.secret)
                rules = replace(self.rules, schema=False, takes=())
                self._check_under(rules, key, sink.key, key_of(value, entry, place), ())
        inner = sink.value if isinstance(sink, t.Map) else sink
        if self._takes_all(inner):
            return value
        parts = [self._part(value, part, evidence, name, inner, place) for name, part in data.pairs()]
        return replace(value, data=replace(data, parts=tuple(parts)))

    def _takes_all(self, sink: t.Type) -> bool:
        return isinstance(sink, t.Top) and self.rules.handles and not self.rules.public

    def _struct(
        self, value: Value, data: v.Entries, evidence: tuple[Evidence, ...], sink: t.Struct, place: Place
    ) -> Value:
        fields, mismatches = match_keys(value, data, sink)
        for mismatch in mismatches:
            blamed = opening_of(value, place) if mismatch.entry is None else key_of(value, mismatch.entry, place)
            hidden = value.secret and mismatch.code == Code.UNKNOWN_ATTRIBUTE
            message = at_path(place.path, "a key of this secret does not fit" if hidden else mismatch.message)
            self.findings.append(
                FlowFinding(
                    mismatch.code, message, blamed, sink, suggestion=mismatch.suggestion, payload=mismatch.missing
                )
            )
        spans = value.written.keys if value.written else ()
        by_key = sink.by_key
        self.keys += [(span, by_key[key]) for span, key in zip(spans, data.names, strict=False) if key in by_key]
        result, outer = {}, self.rules
        for name, part, field in zip(data.names, data.parts, fields, strict=True):
            if field is None:
                result[name] = v.mark_failed(part)
                continue
            omissible = field.mode is t.Mode.OPTIONAL and may_be_null(part)
            wanted = t.union_of((field.type, t.NULL)) if omissible else field.type
            self.rules = outer if field.takes == outer.takes else replace(outer, takes=field.takes)
            part = self._part(value, part, evidence, name, wanted, place)
            if not isinstance(part.data, v.Nothing):
                result[field.name] = part
        self.rules = outer
        whole = replace(value, data=v.Entries(tuple(result), tuple(result.values()), data.size, data.depth))
        if value.written and spans and len(result) < len(spans):
            names = (field.name if field else name for name, field in zip(data.names, fields, strict=True))
            kept = dict(zip(names, spans, strict=True))
            whole = replace(whole, written=replace(value.written, keys=tuple(kept[name] for name in result)))
        if sink.rules:
            self._apply_rules(whole, sink, place)
        return whole

    def _apply_rules(self, value: Value, sink: t.Struct, place: Place) -> None:
        """Report the input rules that a struct breaks, and put off those that wait for a value, by their targets."""
        undecided: dict[Place, list[tuple[t.InputRule, t.Reason]]] = {}
        added = () if place.path else self.rules.default_tags
        value = with_default_tags(value, added)
        for rule in sink.rules:
            match evaluate_rule(rule, value):
                case Broken(message, part):
                    at, is_error = target_of(value, rule, part, place), rule.scope is t.RuleScope.EVERY_WRITE
                    if part in added and rule.path == (TAGS,):
                        message += "; that key is in the provider's `default_tags`"
                    message = at_path(place.path, message)
                    self.findings.append(FlowFinding(Code.CONSTRAINT_VIOLATION, message, at, sink, not is_error))
                    if is_error:
                        self._revise(at, Failed(Code.CONSTRAINT_VIOLATION))
                case Undecided(reason):
                    undecided.setdefault(target_of(value, rule, None, place), []).append((rule, reason))
        for at, waiting in undecided.items():
            rules, reasons = zip(*waiting, strict=True)
            if t.Reason.ERROR in reasons:
                self.skipped += 1
                continue
            self.obligations.append(Obligation(*rules_alone(value, rules), at, Gap.DYNAMIC, reasons[0]))
            self._revise(at, Unchecked(reasons[0]))

    def _revise(self, place: Place, outcome: Failed | Unchecked) -> None:
        """Take the tick from a value that fits its type, and that a rule then refuses or leaves open."""
        waits_for = frozenset([place.span] if isinstance(outcome, Unchecked) else [])
        for index, record in enumerate(self.flows):
            if record.span == place.span and badness(outcome) > badness(record.outcome):
                self.flows[index] = replace(record, outcome=outcome, waits_for=waits_for)

    def _part(
        self, whole: Value, part: Value, evidence: tuple[Evidence, ...], step: v.Step, sink: t.Type, place: Place
    ) -> Value:
        taken = v.inherit(part, whole)
        inner = Place(place.span, place.slot, place.path + ("[*]" if whole.secret else show_step(step)))
        result = self.visit(taken, sink, inner, project_evidence(evidence, step) if evidence else ())
        return part if result is taken else result

    def _union(self, value: Value, evidence: tuple[Evidence, ...], sink: t.Union, place: Place) -> Value:
        """Check a value against a union. It belongs to the first member that takes it."""
        kind, own_code = kind_of_data(value)
        keys = value.data.names if isinstance(value.data, v.Entries) else ()
        options = t.members(sink)
        if isinstance(value.data, v.Nothing):
            spelt = [option for option in options if normal_form(value, value.data, option) is not value.data]
            options = spelt or options
            kind = "string" if spelt else kind
        suited, meant = candidates(options, kind, keys), meant_member(value.data, options)
        if len(suited) == 1 and meant in (None, suited[0]) and not isinstance(suited[0], t.Secret):
            return self._known(value, evidence, suited[0], place)
        tries = []
        for option in suited:
            run, result = self._try(value, evidence, option, place)
            tries.append((run, result))
            if not run.findings and not run.obligations:
                break
        accepted = [attempt for attempt in tries if all(finding.warning for finding in attempt[0].findings)]
        if not accepted and meant:
            tries = [self._try(value, evidence, meant, place)]
        elif not accepted and len(tries) != 1:
            failures = [Refuted(next(i.code for i in run.findings if not i.warning)) for run, _ in tries]
            return self._fail(value, sink, place, choose(failures, own_code))
        run, result = min(accepted or tries, key=lambda attempt: bool(attempt[0].findings or attempt[0].obligations))
        self.findings += run.findings
        self.obligations += run.obligations
        self.flows += run.flows
        self.keys += run.keys
        self.reused += run.reused
        self.skipped += run.skipped
        return result

    def _try(self, value: Value, evidence: tuple[Evidence, ...], option: t.Type, place: Place) -> tuple["_Flow", Value]:
        """Check a value against one member.

        The result is remembered, or nested unions would be tried in every combination.
        """
        key = (id(value.data), evidence, option, place, self.rules)
        if key not in self._tried:
            run = _Flow(replace(self.rules, public=False) if isinstance(option, t.Secret) else self.rules)
            run._tried = self._tried
            opened = t.unfold(option.inner) if isinstance(option, t.Secret) else option
            result = run._known(value, evidence, opened, place)
            self._tried[key] = run, result
        return self._tried[key]

    def _unknown(
        self, value: Value, data: v.Unknown, evidence: tuple[Evidence, ...], sink: t.Type, place: Place
    ) -> None:
        if isinstance(sink, t.Top) and not self.rules.handles and isinstance(v.type_of(value), t.Handle):
            self._refuted_evidence(value, value.evidence[0], sink, place, Refuted(Code.HANDLE_AS_VALUE))
        elif isinstance(sink, t.Top) and v.is_function(value):
            self._fail(value, sink, place, Refuted(Code.FUNCTION_AS_VALUE))
        elif data.one_of and not isinstance(sink, t.Dynamic):
            self._among(value, data.one_of, evidence, sink, place)
        else:
            self._by_evidence(value, evidence, sink, place)
            if any(reads_as_id(piece.type, sink) for piece in evidence):
                self._restrict(Restriction.RESOURCE_TYPE_AS_ID, place, sink)
            elif self.rules.schema and (restriction := restriction_at_attribute(value, sink)):
                self._restrict(restriction, place, sink)

    def _among(self, value: Value, one_of: v.OneOf, evidence: tuple[Evidence, ...], sink: t.Type, place: Place) -> None:
        """Check each choice of an unknown.

        One that stays open and has no recipe of its own waits for the whole value.
        """
        first, wanted, inner, known = len(self.obligations), sink, place, evidence
        if one_of.container:
            if isinstance(verdict := judge(one_of.container, sink), Refuted):
                self._fail(value, sink, place, verdict)
                return
            options = candidates(t.members(sink), kind_of_data(value)[0])
            wanted = t.union_of(element_of(option) for option in options)
            inner, known = replace(place, path=place.path + "[*]"), project_evidence(evidence, None)
        first_flow = len(self.flows)
        for choice in one_of.choices:
            self.visit(v.inherit(choice, value), wanted, inner, known)
        # A later stage checks the whole value, which says nothing of a choice that was not made.
        self.flows[first_flow:] = [replace(record, waits_for=frozenset()) for record in self.flows[first_flow:]]
        if one_of.container and isinstance(verdict, Deferred):
            self._defer(value, sink, place, verdict)
        opened, self.obligations[first:] = self.obligations[first:], []
        if opened and not any(holds(judge(piece.type, sink)) for piece in evidence):
            whole = replace(opened[0], value=value, sink=sink, place=replace(opened[0].place, path=place.path))
            self.obligations.append(whole)

    def _by_evidence(self, value: Value, evidence: tuple[Evidence, ...], sink: t.Type, place: Place) -> None:
        """Check a value that cannot be looked at. One piece of evidence must prove the flow, or it is put off."""
        verdicts = [judge(piece.type, sink) for piece in evidence] or [judge(t.ANY, sink)]
        if not any(map(holds, verdicts)):
            deferrals = [verdict for verdict in verdicts if isinstance(verdict, Deferred)]
            self._defer(value, sink, place, deferrals[0] if deferrals else Deferred(Gap.DYNAMIC))

    def _passes_provenance(self, value: Value, evidence: tuple[Evidence, ...], sink: t.Type, place: Place) -> bool:
        found = doubt(evidence, sink, value.via_call or self.rules.into_call)
        if found is None:
            return True
        advice = replace(found, detail=DOUBTS[found.code])
        message = misfit(place.path, sink, show_type(evidence[0].type), advice)
        self.findings.append(FlowFinding(found.code, message, place, sink, warning=found.code != Code.MISSING_IDENTITY))
        return self.findings[-1].warning

    def _exposes(self, value: Value, sink: t.Type) -> bool:
        if not (value.secret or any(t.mentions(piece.type, t.Secret) for piece in value.evidence)):
            return False
        return not t.mentions(sink, t.Secret)

    def _check_under(
        self, rules: Rules, value: Value, sink: t.Type, place: Place, inherited: tuple[Evidence, ...]
    ) -> Value:
        outer, self.rules = self.rules, rules
        result = self._check(value, sink, place, inherited)
        self.rules = outer
        return result

    def _defer(self, value: Value, sink: t.Type, place: Place, verdict: Deferred) -> None:
        waiting = v.first_unknown(value)
        reason = verdict.reason or (waiting.reason if waiting else t.Reason.PARAMETER)
        self.obligations.append(Obligation(value, sink, place, verdict.gap, reason))

    def _refuted_evidence(self, value: Value, piece: Evidence, sink: t.Type, place: Place, verdict: Refuted) -> Value:
        data = value.data
        parameter = isinstance(data, v.Unknown) and data.reason is t.Reason.PARAMETER and not data.one_of
        if verdict.code == Code.HANDLE_AS_VALUE and parameter and piece.source is v.Source.ANNOTATION:
            self._restrict(Restriction.RESOURCE_TYPE_AS_ID, place, sink)
            self._defer(value, sink, place, Deferred(Gap.DYNAMIC))
            return value
        return self._fail(value, sink, place, verdict, found_evidence(value, piece))

    def _fail(self, value: Value, sink: t.Type, place: Place, failure: Refuted, found: str = "") -> Value:
        name = value.written.name if value.written and not isinstance(value.data, v.Word | v.Nothing) else ""
        hidden = [e for e in t.members(sink) if name and isinstance(e, t.Enum) and e.values and read_word(e, name)]
        failure, suggestion = explain(value, sink, failure, hidden[0] if hidden else None)
        message = misfit(place.path, sink, found or found_value(value), failure)
        finding = FlowFinding(failure.code, message, place, sink, suggestion=suggestion, quoted=quoted_value(value))
        self.findings.append(replace(finding, payload=quoted_literal(value, sink)))
        return v.mark_failed(value)

    def _restrict(self, restriction: Restriction, place: Place, sink: t.Type) -> None:
        code, message = RESTRICTIONS[restriction]
        finding = FlowFinding(code, at_path(place.path, message), place, sink, warning=True, restriction=restriction)
        self.findings.append(finding)


class _EntryFlow(NamedTuple):
    """The flow of a reused entry, with the spans and the path that it had then."""

    checked: Checked
    whole: FlowRecord
    """The record of the entry itself, which a rule of the struct around it may still revise."""
    result: v.ReusedEntry
    skipped: int
    start: int
    path: str


def _flow_entry(
    entry: v.ReusedEntry, sink: t.Type, rules: Rules, place: Place, inherited: tuple[Evidence, ...]
) -> _EntryFlow:
    pause()
    run = _Flow(rules)
    result = run.visit(entry.original, sink, place, inherited)
    whole, detached = run.flows.pop(), v.detach(result)
    reusable = v.ReusedEntry(result, detached)
    return _EntryFlow(run.summary(detached, sink), whole, reusable, run.skipped, whole.span[0], place.path)


def reads_as_id(source: t.Type, sink: t.Type) -> bool:
    """Whether a sender of this type can only fit because a resource type is taken to mean its id."""
    verdict: Verdict = judge(source, sink)
    return isinstance(verdict, Accepted) and t.mentions(sink, t.Handle) and not t.mentions(source, t.Handle)


def _success(value: Value, sink: t.Type) -> Outcome:
    """The outcome of a flow that found no error and put nothing off. Each unknown part of it then has a proof."""
    for piece in value.evidence:
        if holds(judge(piece.type, sink)):
            return PROVEN_BY_TYPE
    return PROVEN_BY_TYPE if v.first_unknown(value) else VALUE_CHECKED


def _spoils_tick(finding: FlowFinding) -> bool:
    return not finding.warning or finding.code is Code.WRONG_KIND


def _has_parts(data: v.Data) -> bool:
    """Whether a flow looks into it, and so judges its parts or choices in place of the whole."""
    return isinstance(data, (v.Items, v.Entries)) or (isinstance(data, v.Unknown) and data.one_of is not None)
