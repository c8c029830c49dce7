"""`if`, and the declarations that its branches and the body of a loop may hold."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.literals import local
from carina_analysis.semantics.evaluate.expressions.lookup import undefined
from carina_analysis.semantics.evaluate.expressions.operators import with_untaken
from carina_analysis.semantics.evaluate.expressions.strictness import refused_by_newest
from carina_analysis.semantics.evaluate.sinks import result_of
from carina_analysis.semantics.evaluate.statements.modules import module_call
from carina_analysis.semantics.evaluate.statements.resources import resource
from carina_analysis.semantics.model.declared import Naming
from carina_analysis.semantics.operations.compute import compute
from carina_analysis.semantics.operations.results import STATIC_REASONS, pending
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.operations import Construct
from carina_analysis.typesystem.values import Value, detach


def declaration(ctx: EvalContext, node: tree.Expression, naming: Naming) -> Value:
    """An expression in a place where it may also declare something."""
    if isinstance(node, tree.Resource):
        return resource(ctx, node, naming)
    if isinstance(node, tree.ModuleCall):
        return module_call(ctx, node, naming)
    return conditional(ctx, node, naming) if isinstance(node, tree.If) else ctx.evaluate(node)


def branch(ctx: EvalContext, node: tree.Branch, naming: Naming | None) -> Value:
    """The value of a pair of braces. With no `naming` it may declare nothing."""
    for let in node.lets:
        local(ctx, let)
    return ctx.evaluate(node.result) if naming is None else declaration(ctx, node.result, naming)


def _dead_branch(ctx: EvalContext, node: tree.Branch, naming: Naming | None) -> Value:
    if ctx.expanding:
        return v.FAILED
    with ctx.in_mode(Mode.DEAD_CODE):
        return branch(ctx, node, naming)


def conditional(ctx: EvalContext, node: tree.If, naming: Naming | None = None) -> Value:
    """The value of an `if`. With no `naming` it stands inside an expression, and must give one."""
    condition = _condition(ctx, node.condition)
    if node.otherwise is None and not _declares(node.then.result):
        refused_by_newest(ctx, Code.MISSING_ELSE, _header(node), "an `if` that gives a value and has no `else`")
    if isinstance(condition.data, v.Boolean):
        taken, untaken = (node.then, node.otherwise) if condition.data.flag else (node.otherwise, node.then)
        other = untaken and _dead_branch(ctx, untaken, naming)
        if taken:
            value = branch(ctx, taken, naming)
            value = replace(value, slot=condition.slot) if value.slot is None and condition.slot else value
            return with_untaken(ctx, value, other) if other else value
        if naming is None:
            return _missing_else(ctx, node, condition)
        return Value(v.Absent(detach(other or v.FAILED)), slot=condition.slot)
    declared, count = len(ctx.facts.declared), ctx.facts.count
    with ctx.in_mode(Mode.UNKNOWN_CONDITION):
        values = [branch(ctx, each, naming) for each in (node.then, node.otherwise) if each]
    ctx.facts.undetermined |= len(ctx.facts.declared) > declared
    del ctx.facts.declared[declared:]
    ctx.facts.count = count
    if len(values) == 1:
        return values[0]
    if isinstance(values[0].data, v.Entity):
        return pending(None, [condition], v.one_of(values))
    return result_of(ctx, node, compute(Construct.CHOOSE, (condition, *values)), [condition])


def _missing_else(ctx: EvalContext, node: tree.If, condition: Value) -> Value:
    message = "this `if` is false and has no `else`, so there is no value"
    return ctx.report(Code.MISSING_ELSE, _header(node), message, about=condition)


def _header(node: tree.If) -> v.Span:
    return node.start, node.condition.end


def _declares(node: tree.Expression) -> bool:
    if isinstance(node, tree.If):
        return _declares(node.then.result)
    return isinstance(node, tree.Resource | tree.ModuleCall)


def _condition(ctx: EvalContext, node: tree.Expression) -> Value:
    with ctx.in_mode(without=[Mode.ALLOWS_MISSING, Mode.SECRET_CALL]):
        value = ctx.evaluate(node)
    if isinstance(value.data, v.Word) and isinstance(node, tree.Name):
        return undefined(ctx, node)
    value = ctx.flow(value, t.BOOL).value
    if v.failed(value):
        return v.FAILED
    if value.secret:
        ctx.report(Code.SECRET_EXPOSED, node, "what gets declared would give this secret away", about=value)
    if isinstance(value.data, v.Unknown) and value.data.reason not in STATIC_REASONS:
        message = "a condition must be known before anything is planned, and this one is not"
        return ctx.report(Code.INVALID_CONDITION, node, message, about=value)
    if isinstance(value.data, v.Unknown) and value.data.reason is t.Reason.PARAMETER:
        ctx.later_syntax(node, "a condition on a parameter")
    return value
