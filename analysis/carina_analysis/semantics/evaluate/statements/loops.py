"""`for`: unrolled where its iterable is known, and otherwise checked once as a template."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.jobs import pause
from carina_analysis.semantics.evaluate.call_blame import error_sites, new_findings
from carina_analysis.semantics.evaluate.context import EvalContext, Mode, UnitRun
from carina_analysis.semantics.evaluate.expressions.lints import check_name
from carina_analysis.semantics.evaluate.expressions.lookup import undefined
from carina_analysis.semantics.evaluate.expressions.strictness import refused_by_newest
from carina_analysis.semantics.evaluate.obligations import stored_values
from carina_analysis.semantics.evaluate.parts import has_reusable_rounds, reused_rounds
from carina_analysis.semantics.evaluate.statements.control import branch
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.cycles import CycleEdges
from carina_analysis.semantics.model.declared import Declared, DeferredLoop, Naming
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.loop_naming import LoopNaming
from carina_analysis.semantics.model.queries import (
    HistoryOfLoops,
    LoopTooMany,
    QuerySource,
    Releases,
    WrittenLoopNamings,
)
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.semantics.model.units import Unit
from carina_analysis.semantics.operations.builtins import LIST, MAP, SOME_LIST, SOME_MAP
from carina_analysis.semantics.operations.results import STATIC_REASONS, computed, pending
from carina_analysis.semantics.operations.selection import each
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.outcomes import NotEvaluated, Skipped, ValueChecked
from carina_analysis.typesystem.payloads import LoopHeader
from carina_analysis.typesystem.projection import parts_of
from carina_analysis.typesystem.resolution import resolve
from carina_analysis.typesystem.values import Value, detach

_NUMBER_THEM = "`for (i, x) in` numbers them"
_NO_KEYS = f"instances are named by these elements, so they must be distinct strings and no secrets; {_NUMBER_THEM}"


def loop(ctx: EvalContext, node: tree.For, binding: str) -> Value:
    """The instances of a loop, as a list or a map. `binding` is empty if it has no `let`."""
    iterable = _iterable(ctx, node)
    if isinstance(iterable.data, v.Items | v.Entries) and not v.failed(iterable):
        value = _unroll(ctx, node, binding, iterable)
    else:
        # A reference that the types deny may still find a value in the state.
        is_reference = isinstance(iterable.data, v.Unknown) and isinstance(iterable.data.recipe, v.Reference)
        _check_deferrable(ctx, node, binding, iterable)
        value = _defer(ctx, node, binding, v.FAILED if v.failed(iterable) and not is_reference else iterable)
    for name in node.variables:
        check_name(ctx, name)
        if name.text != "_" and not any(use.local is name for use in ctx.unit.scopes.uses.values()):
            ctx.lint(Code.UNUSED_VARIABLE, name, f"`{name.text}` is not used; call it `_` if that is intended", "_")
    return value


def _iterable(ctx: EvalContext, node: tree.For) -> Value:
    with ctx.in_mode(without=[Mode.ALLOWS_MISSING]):
        value = ctx.evaluate(node.iterable)
    if isinstance(value.data, v.Word) and isinstance(node.iterable, tree.Name):
        return undefined(ctx, node.iterable)
    value = ctx.flow(value, t.Union((LIST, MAP))).value
    if v.failed(value):
        return value
    over_map = node.header == "entries"
    if flow(replace(value, written=None), MAP if over_map else LIST, span(node.iterable)).rejected:
        advice = "a list, so write `for x in` or `for (i, x) in`" if over_map else "a map, so write `for key, value in`"
        return ctx.report(Code.INVALID_ITERABLE, node.iterable, f"this is {advice}", about=value, payload=_mended(node))
    if isinstance(value.data, v.Unknown):
        if value.data.reason is t.Reason.PARAMETER:
            ctx.later_syntax(node.iterable, "a loop over an argument")
        elif isinstance(node.iterable, tree.Call) and value.data.reason not in STATIC_REASONS:
            message = "a call that is looped over is evaluated at once, so its arguments must be known"
            return ctx.report(Code.INVALID_ITERABLE, node.iterable, message, about=value)
    if value.secret and over_map:
        ctx.report(Code.SECRET_EXPOSED, node.iterable, "the keys of this secret become names of resources", about=value)
    return value


def _mended(node: tree.For) -> LoopHeader | None:
    """The same two variables in the form for the other kind of collection."""
    if len(node.variables) != 2:
        return None
    first, second = node.variables
    pair = f"{first.text}, {second.text}"
    where = tree.keyword_span(node)[1], node.in_span[0]
    return LoopHeader(f"({pair})" if node.header == "entries" else pair, where)


def _check_deferrable(ctx: EvalContext, node: tree.For, binding: str, iterable: Value) -> None:
    """Report what the newest Carina refuses of a loop whose elements are not known."""
    if v.failed(iterable) or not isinstance(iterable.data, v.Unknown):
        return
    if iterable.data.reason not in STATIC_REASONS:
        result = node.body.result
        if isinstance(result, tree.ModuleCall) or (isinstance(result, tree.Resource) and result.read):
            what = "a `read` or a module call in a loop whose elements are not known when the sources are loaded"
            refused_by_newest(ctx, Code.INVALID_ITERABLE, node.iterable, what, iterable)
    elif node.header == "element" and binding and iterable.data.reason is t.Reason.PARAMETER:
        elements = t.members(v.type_of(each(detach(iterable))))
        has_no_keys = not all(isinstance(element, t.Str | t.Lit | t.Dynamic | t.Top) for element in elements)
        if has_no_keys and ctx.ask(Releases()).certainly_has(Feature.KEYED_LIST_LOOPS):
            ctx.report(Code.INVALID_ITERABLE, node.iterable, _NO_KEYS, about=iterable)


def _round(ctx: EvalContext, node: tree.For, naming: Naming, key: Value, element: Value) -> Value:
    """The instance that the body makes for one element."""
    for name, value in zip(node.variables, (key, element)[-len(node.variables) :], strict=True):
        ctx.bind(name, value)
    return detach(branch(ctx, node.body, naming))


class _Body(NamedTuple):
    """The body of a loop that is being unrolled, with all that its rounds have in common."""

    node: tree.For
    naming: Naming
    needs_keys: bool
    origin: Value
    """Has what the keys inherit from the iterable."""

    def round(self, ctx: EvalContext, key: v.Step, element: Value) -> Value:
        pause()
        variable = Value(v.Text(key) if isinstance(key, str) else v.Integer(key), slot=element.slot)
        unknown_key = detach(element) if self.needs_keys and v.first_unknown(element) else None
        naming = replace(self.naming, key=key, unknown_key=unknown_key)
        return _round(ctx, self.node, naming, v.inherit(variable, self.origin), element)


def _unroll(ctx: EvalContext, node: tree.For, binding: str, iterable: Value) -> Value:
    data, elements = iterable.data, parts_of(iterable)
    is_long = len(elements) >= limits.LONG_LOOP and node is ctx.unit.loop and not ctx.expanding
    if is_long and (culprit := ctx.ask(LoopTooMany())):
        return _give_up(ctx, node, reporting=culprit is ctx.unit)
    keys: Sequence[v.Step] = range(len(elements))
    element_keys: tuple[str, ...] = ()
    needs_keys = False
    if isinstance(data, v.Entries):
        by_key = dict(zip(data.names, elements, strict=True))
        keys = names = sorted(by_key)
        elements = [by_key[name] for name in names]
    elif node.header == "element" and binding:
        element_keys = _element_keys(ctx, node, binding, iterable, elements)
        needs_keys = ctx.ask(Releases()).certainly_has(Feature.KEYED_LIST_LOOPS)
        if element_keys and _list_loop_naming(ctx, binding) is LoopNaming.KEYED:
            keys = element_keys
    if not elements and not ctx.expanding:
        with ctx.in_mode(Mode.DEAD_CODE):
            _round(ctx, node, Naming(binding, template=True), v.FAILED, v.FAILED)
    has_secret_keys = iterable.secret and isinstance(data, v.Entries)
    naming = Naming(binding, has_element_key=bool(element_keys), has_secret_key=has_secret_keys)
    body = _Body(node, naming, needs_keys, v.inherit(Value(v.Nothing()), iterable))
    is_reused = has_reusable_rounds(ctx, len(elements))
    pairs = zip(keys, elements, strict=True)
    rounds = reused_rounds(ctx, body, pairs, body.round) if is_reused else (body.round(ctx, *pair) for pair in pairs)
    instances: list[Value] = []
    count_before = ctx.facts.count
    for instance in rounds:
        made = ctx.facts.count - count_before
        if not instances:
            made *= len(elements)  # The first round tells how much the whole loop is likely to make.
            ctx.run.early_findings = ctx.facts.findings if is_reused else ctx.run.early_findings
        if made > limits.INSTANCES:
            return _give_up(ctx, node)
        instances.append(instance)
    if isinstance(data, v.Entries):
        return Value(v.entries(dict(zip(map(str, keys), instances, strict=True))), secret=iterable.secret)
    return Value(v.items(instances, element_keys))


def _give_up(ctx: EvalContext, node: tree.For, reporting: bool = True) -> Value:
    ctx.facts.refuse()
    return ctx.report(Code.LIMIT_EXCEEDED, node.iterable, limits.TOO_MANY) if reporting else v.FAILED


def _list_loop_naming(ctx: EvalContext, binding: str) -> LoopNaming:
    """How `let binding = for x in list` names its instances: by the setting, else by what the project shows."""
    if (releases := ctx.ask(Releases())).is_set:
        return LoopNaming.KEYED if releases.certainly_has(Feature.KEYED_LIST_LOOPS) else LoopNaming.NUMBERED
    history = ctx.ask(HistoryOfLoops())
    written = ctx.ask(WrittenLoopNamings()).get(binding)
    return written or history.moved_to.naming_of(binding) or history.rows.naming_of(binding) or history.usual


def _element_keys(
    ctx: EvalContext, node: tree.For, binding: str, iterable: Value, elements: list[Value]
) -> tuple[str, ...]:
    """The elements of `let binding = for x in list` as keys; none if they cannot be, or the setting rules keys out."""
    releases = ctx.ask(Releases())
    if releases.is_set and not releases.may_have(Feature.KEYED_LIST_LOOPS):
        return ()
    keys = tuple(part.data.text for part in elements if isinstance(part.data, v.Text) and not part.secret)
    if len(set(keys)) == len(elements):
        return keys
    needs_keys = releases.certainly_has(Feature.KEYED_LIST_LOOPS)
    ctx.facts.undetermined |= needs_keys and not ctx.in_dead_code
    if unknown := v.first_unknown(iterable):
        # A module cannot see its caller's state, which may have the element. There the planner decides.
        is_late = unknown.reason is t.Reason.AFTER_APPLY and needs_keys and not (ctx.expanding or ctx.has_interface())
        if is_late and not resolve(detach(iterable), stored_values(ctx)).is_known:
            message = "instances are named by these elements, and one is known only after apply"
            ctx.report(Code.INVALID_ITERABLE, node.iterable, f"{message}; {_NUMBER_THEM}", about=iterable)
        # Numbers would be a guess, and a plan would destroy the instances that the state has under their keys.
        ctx.facts.undetermined |= ctx.ask(HistoryOfLoops()).rows.naming_of(binding) is LoopNaming.KEYED
    elif needs_keys:
        ctx.report(Code.INVALID_ITERABLE, node.iterable, _NO_KEYS, about=iterable)
    return ()


def _defer(ctx: EvalContext, node: tree.For, binding: str, iterable: Value) -> Value:
    """Check the body once, as a template whose variables stand for every element."""
    facts = ctx.facts
    first_declared, first_obligation, count = len(facts.declared), len(facts.obligations), facts.count
    instance = _round(ctx, node, Naming(binding, template=True), _any_key(node, iterable), each(detach(iterable)))
    template = tuple(facts.declared[first_declared:])
    del facts.declared[first_declared:]
    facts.count = count
    rounds = _Rounds(type(ctx), ctx.unit, node, binding, ctx.run.queries, ctx.run.cycle_edges)
    if not ctx.expanding:
        _check_stored_rounds(ctx, rounds, iterable, first_obligation)
    site = ctx.site((node.start, node.iterable.end))
    ctx.declare(DeferredLoop(site, binding, detach(iterable), template, rounds.declared))
    if v.failed(iterable):
        return v.FAILED
    return pending(None, [iterable], v.one_of([instance], SOME_MAP if node.header == "entries" else SOME_LIST))


def _any_key(node: tree.For, iterable: Value) -> Value:
    """The index or key of a loop that cannot be unrolled."""
    if v.failed(iterable) or not isinstance(iterable.data, v.Unknown):
        return v.FAILED
    type_: t.Type = t.INT
    if node.header == "entries":
        declared = t.unfold(v.type_of(iterable))
        type_ = declared.key if isinstance(declared, t.Map) else t.STRING
    return v.inherit(computed(v.Unknown(iterable.data.reason), type_), iterable)


class _Rounds(NamedTuple):
    """All that it takes to unroll a deferred loop once its iterable is known. No local is in scope around a loop."""

    context: type[EvalContext]
    unit: Unit
    node: tree.For
    binding: str
    queries: QuerySource
    cycle_edges: CycleEdges

    def facts(self, iterable: Value, run: UnitRun) -> Facts | None:
        """None if the iterable does not suit the loop's header."""
        if not isinstance(iterable.data, v.Entries if self.node.header == "entries" else v.Items):
            return None
        ctx = self.context(self.unit, run, expanding=True)
        _unroll(ctx, self.node, self.binding, iterable)
        return ctx.facts

    def declared(self, iterable: Value) -> list[Declared] | None:
        facts = self.facts(iterable, UnitRun(self.queries, cycle_edges=self.cycle_edges))
        return facts.declared if facts else None


def _check_stored_rounds(ctx: EvalContext, rounds: _Rounds, iterable: Value, first_obligation: int) -> None:
    """If a state file has the elements, each round is checked by value in place of the template."""
    stored = resolve(detach(iterable), stored_values(ctx))
    if not stored.is_known or (facts := rounds.facts(stored.value, ctx.run)) is None or facts.refused:
        return
    # The obligations that the rounds have too are concluded again, and the worse outcome wins.
    outcome = ValueChecked(stored.stage) if facts.declared else NotEvaluated(Skipped.DEAD_CODE)
    for placed in ctx.facts.obligations[first_obligation:]:
        if placed.site.unit is ctx.unit:
            ctx.flow_log.conclude(placed.site.span, outcome)
    findings, ctx.facts.obligations[first_obligation:] = new_findings(facts, error_sites(ctx.facts))
    for finding in findings:
        ctx.add(replace(finding, message=f"{finding.message} (stage: {stored.stage})"))
