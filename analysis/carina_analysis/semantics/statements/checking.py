"""One unit in, its Facts out."""

from typing import assert_never

from msgspec.structs import replace

from carina_analysis.semantics.computing.carrying import detach
from carina_analysis.semantics.engine.namesakes import fingerprint
from carina_analysis.semantics.expressions.annotations import define_alias
from carina_analysis.semantics.expressions.functions import define_function
from carina_analysis.semantics.expressions.literals import let_value
from carina_analysis.semantics.expressions.senders import stored_values
from carina_analysis.semantics.expressions.walk import Pass, Walk, span
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.declared import Naming
from carina_analysis.semantics.model.facts import Facts, Finding, Owed
from carina_analysis.semantics.model.things import ResourceHandle
from carina_analysis.semantics.model.units import Unit
from carina_analysis.semantics.statements import blocks, control, interfaces
from carina_analysis.semantics.statements.directory import check_place
from carina_analysis.semantics.statements.evaluator import Evaluator
from carina_analysis.semantics.statements.modules import use
from carina_analysis.semantics.statements.upstreams import upstream
from carina_analysis.semantics.statements.waits import wait
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.resolution import discharge
from carina_analysis.typesystem.values import Raw


def check(unit: Unit, shared: Pass) -> Facts:
    """The generic pass, which for a root configuration is the only one."""
    walk = Evaluator(unit, shared, expanding=False)
    facts = _evaluate(walk, None, None)
    if unit.chunk.damaged:
        # The tree is a guess, so anything else found in it might be an echo of the syntax error.
        facts.findings.clear()
        facts.owed.clear()
    else:
        _check_nulls(walk)
        _discharge(walk)
        check_place(walk)
    if unit.node is unit.chunk.statement or unit.chunk.statement is None:
        for problem in unit.chunk.problems:
            facts.findings.append(Finding(problem.code, problem.message, walk.site((problem.start, problem.end))))
    return facts


def expand(unit: Unit, shared: Pass, given: Raw | None, default_slot: int) -> Facts:
    """The pass for one instance of a module. `given` is the call's value for an argument."""
    return _evaluate(Evaluator(unit, shared, expanding=True), given, default_slot)


def _evaluate(walk: Walk, given: Raw | None, default_slot: int | None) -> Facts:
    facts, node = walk.facts, walk.unit.node
    meaning = (
        interfaces.argument(walk, node, given, default_slot)
        if isinstance(node, tree.Parameter)
        else _statement(walk, node)
    )
    if facts.count > limits.INSTANCES:
        walk.report("limit-exceeded", walk.unit.name_span, limits.TOO_MANY)
        facts.refuse()
    if isinstance(meaning, Raw):
        guessed = walk.unit.chunk.damaged and not isinstance(meaning.data, ResourceHandle)
        meaning = v.excused(detach(meaning)) if guessed and not isinstance(node, tree.Parameter) else detach(meaning)
    facts.meaning = meaning
    return facts


def _statement(walk: Walk, node: tree.Statement | tree.Output) -> object:
    match node:
        case tree.Let():
            value = let_value(walk, node, _bound(walk, node.value, node.name.text))
            walk.note(span(node.name), value)
            return value
        case tree.Resource() | tree.ModuleCall() | tree.If():
            control.declaration(walk, node, Naming())
            walk.facts.fingerprint = fingerprint(walk) if isinstance(node, tree.Resource) else None
        case tree.For():
            control.loop(walk, node, "")
        case tree.Output():
            statement = walk.unit.chunk.statement
            return interfaces.output(walk, node, isinstance(statement, tree.Outputs) and statement.keyword == "exports")
        case tree.Function():
            return define_function(walk, node)
        case tree.Alias():
            return define_alias(walk, node)
        case tree.Require():
            interfaces.requirement(walk, node)
        case tree.Provider():
            blocks.provider(walk, node)
        case tree.Backend():
            blocks.backend(walk, node)
        case tree.StateBlock():
            blocks.state_block(walk, node)
        case tree.Arguments() | tree.Outputs() | tree.Junk():
            pass  # Their entries are units of their own.
        case _:
            assert_never(node)
    return None


def _bound(walk: Walk, node: tree.Expression, name: str) -> Raw:
    match node:
        case tree.For():
            return control.loop(walk, node, name)
        case tree.Use():
            return use(walk, node)
        case tree.Upstream():
            return upstream(walk, node, name)
        case tree.Provider():
            return blocks.provider(walk, node, name)
        case tree.Wait():
            return wait(walk, node, name)
        case _:
            return control.declaration(walk, node, Naming(name))


def _check_nulls(walk: Walk) -> None:
    """Only its sink tells the extension `null` from an enum word."""
    if "null" not in walk.unit.chunk.text:
        return
    for where, value in walk.facts.values.items():
        if (
            isinstance(value.data, v.Nothing)
            and value.written
            and value.written.name == "null"
            and where == value.written.span
        ):
            arrival = walk.facts.arrivals.get(where)
            enums = [sink for sink in (t.members(arrival.sink) if arrival else ()) if isinstance(sink, t.Enum)]
            if where not in walk.facts.uses and not any("null" in map(str.lower, enum.values or ()) for enum in enums):
                walk.extension(where, "`null` as a value")


def _discharge(walk: Walk) -> None:
    """Run the obligations whose values a state file has. The rest stay open."""
    facts = walk.facts
    stage = stored_values(walk)
    for debt in facts.owed:
        resolution = discharge(debt.obligation, stage)
        for issue in resolution.issues:
            walk.add(Finding(issue.code, issue.message, debt.site, related=debt.related, expected=issue.sink))
        if resolution.stage and debt.site.unit is walk.unit:
            facts.stages[debt.site.span] = resolution.stage
        facts.open += [replace(debt, obligation=still) for still in resolution.owed if still.visible]
    facts.open = _one_point_each(
        facts.open, {finding.site for finding in facts.findings if finding.severity == "error"}
    )


def _one_point_each(debts: list[Owed], failed: set[object]) -> list[Owed]:
    points: dict[object, Owed] = {}
    for debt in debts:
        earlier = points.get(debt.site)
        if debt.site in failed or debt.obligation.reason is t.Reason.ERROR:
            continue
        if earlier is None:
            points[debt.site] = debt
        elif isinstance(earlier.obligation.sink, t.Top):
            # `unchecked(x)` gives the reason, and its sink says what is expected.
            points[debt.site] = replace(debt, obligation=replace(debt.obligation, reason=earlier.obligation.reason))
    return list(points.values())
