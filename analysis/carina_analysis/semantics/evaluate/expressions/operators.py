"""`??`, arithmetic and casts."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.annotations import lift
from carina_analysis.semantics.evaluate.expressions.calls import compose
from carina_analysis.semantics.evaluate.expressions.strictness import check_equal_secrecy
from carina_analysis.semantics.evaluate.sinks import result_of
from carina_analysis.semantics.operations.compute import compute
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import show_type
from carina_analysis.typesystem.judge import judge
from carina_analysis.typesystem.keys import may_be_null
from carina_analysis.typesystem.operations import Arithmetic, Construct
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import holds

_BASE_TYPES: dict[type, t.Type] = {t.Int: t.INT, t.Float: t.FLOAT}


def binary(ctx: EvalContext, node: tree.Binary) -> Value:
    if node.operator == Construct.COALESCE:
        return _coalesce(ctx, node)
    if node.operator == ">>":
        return compose(ctx, node)
    sides = [ctx.evaluate(node.left), ctx.evaluate(node.right)]
    return arithmetic(ctx, node, sides) if node.operator in list(Arithmetic) else v.FAILED


def arithmetic(ctx: EvalContext, node: tree.Binary, sides: list[Value]) -> Value:
    ctx.later_syntax(node, "arithmetic")
    operands = [ctx.flow(side, t.INT).value for side in sides]
    return result_of(ctx, node, compute(Arithmetic(node.operator), operands), operands)


def _coalesce(ctx: EvalContext, node: tree.Binary) -> Value:
    if isinstance(node.right, tree.Binary) and node.right.operator == Construct.COALESCE:
        ctx.later_syntax(node, "a chain of `??`")
    with ctx.in_mode(Mode.ALLOWS_MISSING):
        left = _without_untaken_null(ctx.evaluate(node.left))
    decided = not isinstance(left.data, v.Nothing | v.Unknown)
    with ctx.in_mode(Mode.DEAD_CODE if decided else None):
        right = ctx.evaluate(node.right)
    check_equal_secrecy(ctx, node, (left, right))
    value = result_of(ctx, node, compute(Construct.COALESCE, (left, right)), (left, right))
    return with_untaken(ctx, value, right) if decided else value


def _without_untaken_null(value: Value) -> Value:
    """A branch that might have given null would never have got past the `??`."""
    if value.written is None or not any(map(may_be_null, value.written.untaken)):
        return value
    return v.without_untaken(value)


def with_untaken(ctx: EvalContext, value: Value, untaken: Value) -> Value:
    """The sink that gets `value` also warns of what is wrong with the alternative."""
    if ctx.expanding or value.written is None:
        return value
    return replace(value, written=replace(value.written, untaken=(*value.written.untaken, untaken)))


def cast(ctx: EvalContext, node: tree.Cast) -> Value:
    ctx.later_syntax(node.type, "`as`")
    value, target = ctx.evaluate(node.value), lift(ctx, node.type)
    if not isinstance(target, t.Dynamic):
        if t.identity_of(target) is None:
            message = f"a cast gives a value an identity, and {show_type(target)} is no scalar that has one"
            return ctx.report(Code.INVALID_TYPE, node.type, message)
        base = _BASE_TYPES.get(type(target), t.STRING)
        if not (isinstance(value.data, v.Word) and isinstance(target, t.Enum)):
            value = ctx.flow(value, base).value
    if not (v.failed(value) or any(holds(judge(piece.type, target)) for piece in value.evidence)):
        value = replace(value, evidence=())
    value = ctx.flow(value, target).value
    result = replace(value, evidence=(v.Evidence(target, v.Source.ANNOTATION),), written=v.Written(span(node)))
    return v.mark_failed(result) if v.failed(value) else result
