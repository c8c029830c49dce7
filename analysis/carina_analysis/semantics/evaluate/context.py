"""The state of one pass over one unit: the values of its locals, its mode, and the Facts so far."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Self

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.flow_log import FlowLog
from carina_analysis.semantics.evaluate.reusable import Part, Reusable
from carina_analysis.semantics.model.cycles import NO_CYCLE_EDGES, CycleEdges
from carina_analysis.semantics.model.declared import Declared
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Definition, Finding, PlacedObligation, Related, Site
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Answer, Names, Query, QuerySource, Releases
from carina_analysis.semantics.model.releases import Feature, severity_of
from carina_analysis.semantics.model.scopes import ScopeKind
from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Checked, FlowFinding, Obligation
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.flow_options import PLAIN, Rules
from carina_analysis.typesystem.outcomes import NotEvaluated, Skipped
from carina_analysis.typesystem.payloads import Payload
from carina_analysis.typesystem.slots import Slot
from carina_analysis.typesystem.values import Span, Value, detach

SEES_ONLY = {
    ScopeKind.FUNCTION: "a function sees only its parameters and locals",
    ScopeKind.VALIDATION: "a `validation` sees only its own argument",
    ScopeKind.REQUIRE: "a `require` sees only the module's arguments",
}
"""For a message about a name that is not visible in such a scope."""

SET_DIALECT = "if you run a later one, say so with `dialect` in carina-ls.toml"


class Mode(StrEnum):
    """What surrounds the expression that is being evaluated."""

    DEAD_CODE = auto()
    """A constant condition rules this code out, so Carina never looks at it."""
    UNKNOWN_CONDITION = auto()
    """A branch of an `if` that only a call will decide."""
    SECRET_CALL = auto()
    """The argument of `secret(…)`, but for the subscripts and conditions in it, which only choose the secret."""
    ALLOWS_MISSING = auto()
    """The left side of `??`, where something may be absent."""
    PIPE_OR_HOLE = auto()
    """A pipe or an interpolation, where a further pipe would read no better than a call."""
    MODULE_ARGUMENTS = auto()
    """The body of a module call, where Carina leaves every reference as it is."""
    ONLY_WARNS = auto()
    """A place where some releases take any value, so that a wrong one is only a warning."""
    RESOURCE_BODY = auto()
    OUTPUT = auto()
    """An entry of `attributes` or `exports`."""


@dataclass(slots=True)
class UnitRun:
    """One check of a unit: what its pass shares with the passes over the functions that it calls."""

    queries: QuerySource
    reads: dict[Query[object], object] = field(default_factory=dict)
    cycle_edges: CycleEdges = field(default_factory=lambda: NO_CYCLE_EDGES)
    call_depth: int = 0
    calls: int = 0
    """Within the outermost call."""
    reusable: Reusable | None = None
    """Set if a large statement is to be evaluated part by part, and kept so for the next check."""
    early_findings: list[Finding] | None = None
    """The findings so far, once a long loop has had its first round."""


class EvalContext(ABC):
    """One pass over a unit.

    In the generic pass, parameters are unknown. An expansion repeats the pass with the values of one call.
    """

    def __init__(self, unit: Unit, run: UnitRun, expanding: bool) -> None:
        self.unit = unit
        self.run = run
        self.expanding = expanding
        self.profile = run.queries.profile
        self.facts = Facts(unit)
        self.flow_log = FlowLog()
        self.mode: frozenset[Mode] = frozenset()
        self.locals: dict[tree.Name, Value] = {}
        """The latest value of each local, by its declaration. The unit's scopes say which one a name means."""
        self.unbound_words: set[Span] = set()
        """The bare names that are no binding, and so were taken for enum words."""
        self.parts: deque[tuple[Part, int]] = deque()
        self.reused_flows: deque[tuple[Checked, int]] = deque()
        """These two hold records by span that are yet to be merged, each with how far its text has moved."""
        self._reported: dict[tuple[Site, Code, Slot | None], Finding] = {}

    @abstractmethod
    def evaluate(self, node: tree.Expression) -> Value:
        """The expression's value, with how it is written."""

    def expansion_of(self, unit: Unit) -> Self:
        """A new pass that evaluates a unit for one call."""
        return type(self)(unit, self.run, expanding=True)

    # Reading

    def ask(self, query: Query[Answer]) -> Answer:
        """The answer to a query, which is recorded as one that this unit has read."""
        answer = self.run.reads[query] = self.run.queries.answer(query)
        return answer

    def site(self, where: tree.Node | Span) -> Site:
        return Site(self.unit, where if isinstance(where, tuple) else (where.start, where.end))

    def definition(self, key: NameKey) -> Definition:
        return Definition(self.run.queries.directory, key)

    def text(self, node: tree.Node) -> str:
        return self.unit.chunk.text[node.start : node.end]

    def has_interface(self) -> bool:
        """Whether the directory could be a module."""
        return bool(self.ask(Names(Namespace.ARGUMENT)) or self.ask(Names(Namespace.ATTRIBUTE)))

    def nearest_binding(self, name: tree.Name) -> str | None:
        """The visible binding that a misspelt name most likely meant."""
        scope = self.unit.scopes.uses[name].scope
        top_level = self.ask(Names(namespace)) if (namespace := scope.top_level_bindings) else ()
        return nearest(name.text, [*scope.locals_at(name.start), *top_level])

    # The mode

    @property
    def in_dead_code(self) -> bool:
        return Mode.DEAD_CODE in self.mode

    @contextmanager
    def in_mode(self, added: Mode | None = None, *, without: Iterable[Mode] = ()) -> Iterator[None]:
        outer = self.mode
        self.mode = (outer | {added} if added else outer).difference(without)
        yield
        self.mode = outer

    # Recording values and declarations

    def bind(self, name: tree.Name, value: Value) -> None:
        """Give the local that is declared at `name` its value."""
        self.locals[name] = detach(value)
        self.note(span(name), value)

    def note(self, where: Span, value: Value) -> None:
        """Record the value of a piece of text, for hover and the like."""
        if self.expanding:
            return
        earlier = self.facts.values.setdefault(where, value)
        if earlier is not value and earlier.data != value.data and not isinstance(value.data, v.Entity):
            # The rounds of a loop differ here, so only the type is true of the text.
            evidence = earlier.evidence or (v.Evidence(v.type_of(earlier), v.Source.COMPUTED),)
            secret = v.holds_secret(earlier) or v.holds_secret(value)
            self.facts.values[where] = Value(v.Unknown(t.Reason.PARAMETER), evidence, earlier.written, secret)

    def declare(self, declared: Declared, count: int = 0) -> None:
        """Record something for the planner. `count` is how many resources and module instances it stands for."""
        if not self.in_dead_code:
            self.facts.declared.append(declared)
            self.facts.count += count

    # Recording findings

    def add(self, finding: Finding) -> None:
        """Record a finding, once for each place, code and slot. In dead code it is only a warning."""
        if self.in_dead_code or Mode.ONLY_WARNS in self.mode:
            finding = replace(finding, as_warning=True)
        key = (finding.site, finding.code, finding.slot)
        if earlier := self._reported.get(key):
            if earlier.severity is Severity.ERROR or finding.severity is not Severity.ERROR:
                return
            self.facts.findings.remove(earlier)
        self._reported[key] = finding
        self.facts.findings.append(finding)

    def report(
        self,
        code: Code,
        where: tree.Node | Span,
        message: str,
        *,
        about: Value | None = None,
        suggestion: str | None = None,
        related: tuple[Related, ...] = (),
        as_warning: bool = False,
        payload: Payload | None = None,
        quoted: str = "",
    ) -> Value:
        """Record a finding and give a failed value. `about` is the value at fault, whose argument a call blames."""
        message, slot = suggesting(message, suggestion), about.slot if about else None
        finding = Finding(code, message, self.site(where), as_warning, related, suggestion)
        self.add(replace(finding, slot=slot, payload=payload, quoted=quoted))
        return v.FAILED

    def lint(
        self,
        code: Code,
        where: tree.Node | Span,
        message: str,
        suggestion: str | None = None,
        payload: Payload | None = None,
    ) -> None:
        """Record a finding about the text itself, which no call repeats."""
        if not self.expanding:
            self.add(Finding(code, message, self.site(where), suggestion=suggestion, payload=payload))

    def extension(self, where: tree.Node | Span, what: str) -> None:
        """Note a use of syntax that only carina-ls has."""
        if not self.profile.extensions:
            advice = "set `extensions = true` in carina-ls.toml if that is intended"
            self.lint(Code.NOT_PORTABLE, where, f"Carina itself rejects {what}; {advice}")

    def later_syntax(self, where: tree.Node | Span, what: str) -> None:
        """Note a use of syntax that the first release which we know does not have."""
        if not self.expanding and not (releases := self.ask(Releases())).may_have(Feature.LATER_SYNTAX):
            message = f"{what} needs a newer Carina than this project's, which is of {releases.assumed.name}"
            self.lint(Code.NOT_PORTABLE, where, message)

    def refused_since(
        self, feature: Feature, code: Code, where: tree.Node | Span, message: str, about: Value | None = None
    ) -> None:
        """Report what the releases with a feature refuse. It is an error if the project's release certainly has it."""
        if (releases := self.ask(Releases())).may_have(feature):
            self.report(code, where, message, about=about, as_warning=not releases.certainly_has(feature))

    def refused_in_august(self, where: tree.Node | Span, what: str) -> None:
        """Note something sound that August's `validate` refuses, unless the project shows a later Carina."""
        if not self.expanding and not self.ask(Releases()).certainly_has(Feature.LENIENT_VALIDATE):
            self.lint(Code.NOT_PORTABLE, where, f"Carina of August 2026 refuses {what}; {SET_DIALECT}")

    # Flows

    def rules(self, rules: Rules) -> Rules:
        """The rules for a flow of this pass. Provenance is a matter of declarations, so only the generic one asks."""
        return replace(rules, provenance=False) if self.expanding else rules

    def flow(self, value: Value, sink: t.Type, rules: Rules = PLAIN, declared: Related | None = None) -> Checked:
        """Check a value against a type, and record what comes of it. `declared` is where the type is written."""
        where = value.written.span if value.written else self.unit.name_span
        return self.record(flow(value, sink, where, self.rules(rules)), declared)

    def record(self, checked: Checked, declared: Related | None = None) -> Checked:
        """Record the findings, obligations and outcomes of a flow."""
        related = (declared,) if declared else ()
        for finding in checked.findings:
            self._add_flow_finding(finding, related)
        for obligation in checked.obligations:
            self.defer(obligation, related)
        if not self.expanding:
            self.facts.fields.update(checked.keys)
            self.flow_log.add(checked.flows)
            self.reused_flows += checked.reused
        return checked

    def defer(self, obligation: Obligation, related: tuple[Related, ...] = ()) -> None:
        """Record a check that has to wait for a value. In dead code the value never comes."""
        if not self.in_dead_code:
            self.facts.obligations.append(PlacedObligation(self.site(obligation.place.span), obligation, related))
        elif obligation.visible:
            self.flow_log.conclude(obligation.place.span, NotEvaluated(Skipped.DEAD_CODE))

    def _add_flow_finding(self, found: FlowFinding, related: tuple[Related, ...]) -> None:
        where, message, suggestion = found.place.span, found.message, found.suggestion
        if found.code is Code.TYPE_MISMATCH and where in self.unbound_words:
            word = next(name for name in self.unit.scopes.uses if span(name) == where)
            suggestion = self.nearest_binding(word)
            unseen = SEES_ONLY.get(self.unit.scopes.uses[word].scope.enclosure, "nothing has that name")
            message = suggesting(f"{message}, and {unseen}", suggestion)
        if found.code is Code.MISSING_IDENTITY and self.ask(Releases()).may_have(Feature.LATER_SYNTAX):
            message += "; if it is, cast it with `as`"
        for (start, end), target in self.facts.uses.items():
            if start >= where[0] and end <= where[1] and (start == where[0] or end == where[1]):
                related += (Related(target, f"`{self.unit.chunk.text[start:end]}` is defined here"),)
        finding = Finding(found.code, message, self.site(where), found.warning, related, suggestion, found.sink)
        finding = replace(finding, slot=found.place.slot, payload=found.payload, quoted=found.quoted)
        severity = found.restriction and severity_of(found.restriction, self.ask(Releases()))
        if severity:
            self.add(replace(finding, as_warning=severity is Severity.WARNING, as_error=severity is Severity.ERROR))
        elif found.restriction is None:
            self.add(finding)
