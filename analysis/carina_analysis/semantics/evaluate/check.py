"""Checking one unit: the entry to the evaluator."""

from functools import partial
from typing import assert_never

from carina_analysis.crashes import describe_crash
from carina_analysis.semantics.evaluate.context import EvalContext, UnitRun
from carina_analysis.semantics.evaluate.evaluator import Evaluator
from carina_analysis.semantics.evaluate.expressions.annotations import define_alias
from carina_analysis.semantics.evaluate.expressions.functions import define_function
from carina_analysis.semantics.evaluate.expressions.lints import check_nulls
from carina_analysis.semantics.evaluate.expressions.literals import let_value
from carina_analysis.semantics.evaluate.obligations import run_obligations
from carina_analysis.semantics.evaluate.parts import merge_details
from carina_analysis.semantics.evaluate.statements import control, interfaces, loops
from carina_analysis.semantics.evaluate.statements.backends import backend
from carina_analysis.semantics.evaluate.statements.fingerprints import record_fingerprints
from carina_analysis.semantics.evaluate.statements.modules import use
from carina_analysis.semantics.evaluate.statements.placement import check_place
from carina_analysis.semantics.evaluate.statements.providers import provider
from carina_analysis.semantics.evaluate.statements.state_blocks import state_block
from carina_analysis.semantics.evaluate.statements.upstreams import upstream
from carina_analysis.semantics.evaluate.statements.waits import wait
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.declared import Naming
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Finding, Site
from carina_analysis.semantics.model.meanings import Meaning
from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.outcomes import NotEvaluated, Skipped
from carina_analysis.typesystem.values import Value, detach


def check(unit: Unit, run: UnitRun) -> Facts:
    """Check a unit with its parameters unknown. This is the generic pass, and for a root configuration the only one.

    A bug of ours costs this unit alone: it gets an `internal-error`, and its name stands for a failed value.
    """
    try:
        facts = _crashed(unit, unit.crash) if unit.crash else _generic_pass(unit, run)
    except Exception as error:
        facts = _crashed(unit, describe_crash(error))
    facts.findings += _syntax_findings(unit)
    return facts


def early_facts(unit: Unit, findings: list[Finding]) -> Facts:
    """The Facts of a unit whose check has come only so far."""
    found = [] if unit.chunk.damaged else findings
    return Facts(unit, findings=[*found, *_syntax_findings(unit)])


def _syntax_findings(unit: Unit) -> list[Finding]:
    if unit.node is not unit.chunk.statement and unit.chunk.statement is not None:
        return []
    return [Finding(Code(each.code), each.message, Site(unit, (each.start, each.end))) for each in unit.chunk.problems]


def expand(unit: Unit, run: UnitRun, given: Value | None) -> Facts:
    """Check a unit again for one instance of its module. `given` is the call's value for an argument."""
    return _evaluate(Evaluator(unit, run, expanding=True), given)


def _crashed(unit: Unit, message: str) -> Facts:
    facts = Facts(unit, v.FAILED, [Finding(Code.INTERNAL_ERROR, message, Site(unit, unit.name_span))])
    facts.refuse()
    return facts


def _generic_pass(unit: Unit, run: UnitRun) -> Facts:
    ctx = Evaluator(unit, run, expanding=False)
    facts = _evaluate(ctx, None)
    if unit.chunk.damaged:
        # The tree is a guess, so anything else found in it might be an echo of the syntax error.
        facts.findings.clear()
        facts.obligations.clear()
    else:
        check_nulls(ctx)
        run_obligations(ctx)
        check_place(ctx)
    if ctx.parts:
        facts.add_details = partial(_add_details, ctx)
    else:
        _add_details(ctx)
    return facts


def _add_details(ctx: EvalContext) -> None:
    merge_details(ctx)
    log = ctx.flow_log
    ctx.facts.flows = log.all_as(NotEvaluated(Skipped.SYNTAX_ERROR)) if ctx.unit.chunk.damaged else log.final()


def _evaluate(ctx: EvalContext, given: Value | None) -> Facts:
    facts, node = ctx.facts, ctx.unit.node
    meaning = interfaces.argument(ctx, node, given) if isinstance(node, tree.Parameter) else _statement(ctx, node)
    if facts.count > limits.INSTANCES:
        ctx.report(Code.LIMIT_EXCEEDED, ctx.unit.name_span, limits.TOO_MANY)
        facts.refuse()
    if isinstance(meaning, Value):
        meaning = detach(meaning)
        has_declared_type = isinstance(meaning.data, v.ResourceHandle) or isinstance(node, tree.Parameter)
        if ctx.unit.chunk.damaged and not has_declared_type:
            meaning = v.mark_failed(meaning)
    facts.meaning = meaning
    return facts


def _statement(ctx: EvalContext, node: tree.Statement | tree.Output) -> Meaning | None:
    match node:
        case tree.Let():
            value = let_value(ctx, node, _bound(ctx, node.value, node.name.text))
            ctx.note(span(node.name), value)
            return value
        case tree.Resource() | tree.ModuleCall() | tree.If():
            control.declaration(ctx, node, Naming())
            record_fingerprints(ctx)
        case tree.For():
            loops.loop(ctx, node, "")
            record_fingerprints(ctx)
        case tree.Output():
            statement = ctx.unit.chunk.statement
            return interfaces.output(ctx, node, statement is not None and tree.keyword(statement) == "exports")
        case tree.Function():
            return define_function(ctx, node)
        case tree.Alias():
            return define_alias(ctx, node)
        case tree.Require():
            interfaces.requirement(ctx, node)
        case tree.Provider():
            provider(ctx, node)
        case tree.Backend():
            backend(ctx, node)
        case tree.StateBlock():
            state_block(ctx, node)
        case tree.Arguments() | tree.Outputs() | tree.Junk():
            pass  # The entries of a block are units of their own.
        case _:
            assert_never(node)
    return None


def _bound(ctx: EvalContext, node: tree.Expression, name: str) -> Value:
    """The value of a top-level `let`, the only place for most declarations."""
    match node:
        case tree.For():
            return loops.loop(ctx, node, name)
        case tree.Use():
            return use(ctx, node)
        case tree.Upstream():
            return upstream(ctx, node, name)
        case tree.Provider():
            return provider(ctx, node, name)
        case tree.Wait():
            return wait(ctx, node, name)
        case _:
            return control.declaration(ctx, node, Naming(name))
