"""One unit in, its Facts out."""

from typing import assert_never

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.call_blame import stored_values
from carina_analysis.semantics.evaluate.context import EvalContext, UnitRun
from carina_analysis.semantics.evaluate.evaluator import Evaluator
from carina_analysis.semantics.evaluate.expressions.annotations import define_alias
from carina_analysis.semantics.evaluate.expressions.functions import define_function
from carina_analysis.semantics.evaluate.expressions.literals import let_value
from carina_analysis.semantics.evaluate.statements import blocks, control, interfaces
from carina_analysis.semantics.evaluate.statements.modules import use
from carina_analysis.semantics.evaluate.statements.placement import check_place
from carina_analysis.semantics.evaluate.statements.upstreams import upstream
from carina_analysis.semantics.evaluate.statements.waits import wait
from carina_analysis.semantics.incremental.name_collisions import fingerprint
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.declared import Naming
from carina_analysis.semantics.model.facts import Facts, Finding, PlacedObligation
from carina_analysis.semantics.model.units import Unit
from carina_analysis.semantics.operations.call_boundary import detach
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.resolution import discharge
from carina_analysis.typesystem.values import Value


def check(unit: Unit, shared: UnitRun) -> Facts:
    """The generic pass, which for a root configuration is the only one."""
    ctx = Evaluator(unit, shared, expanding=False)
    facts = _evaluate(ctx, None)
    if unit.chunk.damaged:
        # The tree is a guess, so anything else found in it might be an echo of the syntax error.
        facts.findings.clear()
        facts.obligations.clear()
    else:
        _check_nulls(ctx)
        _discharge(ctx)
        check_place(ctx)
    if unit.node is unit.chunk.statement or unit.chunk.statement is None:
        for problem in unit.chunk.problems:
            facts.findings.append(Finding(Code(problem.code), problem.message, ctx.site((problem.start, problem.end))))
    return facts


def expand(unit: Unit, shared: UnitRun, given: Value | None) -> Facts:
    """The pass for one instance of a module. `given` is the call's value for an argument."""
    return _evaluate(Evaluator(unit, shared, expanding=True), given)


def _evaluate(ctx: EvalContext, given: Value | None) -> Facts:
    facts, node = ctx.facts, ctx.unit.node
    meaning = interfaces.argument(ctx, node, given) if isinstance(node, tree.Parameter) else _statement(ctx, node)
    if facts.count > limits.INSTANCES:
        ctx.report(Code.LIMIT_EXCEEDED, ctx.unit.name_span, limits.TOO_MANY)
        facts.refuse()
    if isinstance(meaning, Value):
        guessed = ctx.unit.chunk.damaged and not isinstance(meaning.data, v.ResourceHandle)
        meaning = (
            v.mark_failed(detach(meaning)) if guessed and not isinstance(node, tree.Parameter) else detach(meaning)
        )
    facts.meaning = meaning
    return facts


def _statement(ctx: EvalContext, node: tree.Statement | tree.Output) -> object:
    match node:
        case tree.Let():
            value = let_value(ctx, node, _bound(ctx, node.value, node.name.text))
            ctx.note(span(node.name), value)
            return value
        case tree.Resource() | tree.ModuleCall() | tree.If():
            control.declaration(ctx, node, Naming())
            ctx.facts.fingerprint = fingerprint(ctx) if isinstance(node, tree.Resource) else None
        case tree.For():
            control.loop(ctx, node, "")
        case tree.Output():
            statement = ctx.unit.chunk.statement
            return interfaces.output(ctx, node, isinstance(statement, tree.Outputs) and statement.keyword == "exports")
        case tree.Function():
            return define_function(ctx, node)
        case tree.Alias():
            return define_alias(ctx, node)
        case tree.Require():
            interfaces.requirement(ctx, node)
        case tree.Provider():
            blocks.provider(ctx, node)
        case tree.Backend():
            blocks.backend(ctx, node)
        case tree.StateBlock():
            blocks.state_block(ctx, node)
        case tree.Arguments() | tree.Outputs() | tree.Junk():
            pass  # Their entries are units of their own.
        case _:
            assert_never(node)
    return None


def _bound(ctx: EvalContext, node: tree.Expression, name: str) -> Value:
    match node:
        case tree.For():
            return control.loop(ctx, node, name)
        case tree.Use():
            return use(ctx, node)
        case tree.Upstream():
            return upstream(ctx, node, name)
        case tree.Provider():
            return blocks.provider(ctx, node, name)
        case tree.Wait():
            return wait(ctx, node, name)
        case _:
            return control.declaration(ctx, node, Naming(name))


def _check_nulls(ctx: EvalContext) -> None:
    """Only its sink tells the extension `null` from an enum word."""
    if "null" not in ctx.unit.chunk.text:
        return
    for where, value in ctx.facts.values.items():
        if (
            isinstance(value.data, v.Nothing)
            and value.written
            and value.written.name == "null"
            and where == value.written.span
        ):
            flow_record = ctx.facts.flows.get(where)
            enums = [sink for sink in (t.members(flow_record.sink) if flow_record else ()) if isinstance(sink, t.Enum)]
            if where not in ctx.facts.uses and not any("null" in map(str.lower, enum.values or ()) for enum in enums):
                ctx.extension(where, "`null` as a value")


def _discharge(ctx: EvalContext) -> None:
    """Run the obligations whose values a state file has. The rest stay open."""
    facts = ctx.facts
    stage = stored_values(ctx)
    for placed in facts.obligations:
        resolution = discharge(placed.obligation, stage)
        for finding in resolution.findings:
            ctx.add(Finding(finding.code, finding.message, placed.site, related=placed.related, expected=finding.sink))
        if resolution.stage and placed.site.unit is ctx.unit:
            facts.stages[placed.site.span] = resolution.stage
        facts.unchecked += [replace(placed, obligation=still) for still in resolution.obligations if still.visible]
    facts.unchecked = _one_point_each(
        facts.unchecked, {finding.site for finding in facts.findings if finding.severity == "error"}
    )


def _one_point_each(obligations: list[PlacedObligation], failed: set[object]) -> list[PlacedObligation]:
    points: dict[object, PlacedObligation] = {}
    for placed in obligations:
        earlier = points.get(placed.site)
        if placed.site in failed or placed.obligation.reason is t.Reason.ERROR:
            continue
        if earlier is None:
            points[placed.site] = placed
        elif isinstance(earlier.obligation.sink, t.Top):
            # `unchecked(x)` gives the reason, and its sink says what is expected.
            points[placed.site] = replace(
                placed, obligation=replace(placed.obligation, reason=earlier.obligation.reason)
            )
    return list(points.values())
