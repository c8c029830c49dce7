"""`??`, arithmetic and casts."""

from msgspec.structs import replace

from carina_analysis.semantics.computing.operations import ARITHMETIC, COALESCE, compute
from carina_analysis.semantics.expressions.annotations import lift
from carina_analysis.semantics.expressions.calls import compose
from carina_analysis.semantics.expressions.senders import result_of
from carina_analysis.semantics.expressions.walk import Walk, span
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_type
from carina_analysis.typesystem.judge import judge
from carina_analysis.typesystem.values import Raw
from carina_analysis.typesystem.verdicts import holds


def binary(walk: Walk, node: tree.Binary) -> Raw:
    if node.operator == COALESCE:
        return _coalesce(walk, node)
    if node.operator == ">>":
        return compose(walk, node)
    sides = [walk.evaluate(node.left), walk.evaluate(node.right)]
    return arithmetic(walk, node, sides) if node.operator in ARITHMETIC else v.FAILED


def arithmetic(walk: Walk, node: tree.Binary, sides: list[Raw]) -> Raw:
    walk.later_syntax(node, "arithmetic")
    operands = [walk.flow(side, t.INT).value for side in sides]
    return result_of(walk, node, compute(node.operator, operands), operands)


def _coalesce(walk: Walk, node: tree.Binary) -> Raw:
    if isinstance(node.right, tree.Binary) and node.right.operator == COALESCE:
        walk.later_syntax(node, "a chain of `??`")
    with walk.setting(tolerant=True):
        left = walk.evaluate(node.left)
    decided = not isinstance(left.data, v.Nothing | v.Unknown)
    with walk.setting(dead=walk.dead or decided):
        right = walk.evaluate(node.right)
    value = result_of(walk, node, compute(COALESCE, (left, right)), (left, right))
    return with_untaken(walk, value, right) if decided else value


def with_untaken(walk: Walk, value: Raw, untaken: Raw) -> Raw:
    """The sink that gets `value` also warns of what is wrong with the alternative."""
    if walk.expanding or value.written is None:
        return value
    return replace(value, written=replace(value.written, untaken=(*value.written.untaken, untaken)))


def cast(walk: Walk, node: tree.Cast) -> Raw:
    walk.later_syntax(node.type, "`as`")
    value, target = walk.evaluate(node.value), lift(walk, node.type)
    if not isinstance(target, t.Dynamic):
        if t.identity_of(target) is None:
            message = f"a cast gives a value an identity, and {show_type(target)} is no scalar that has one"
            return walk.report("invalid-type", node.type, message)
        base = t.INT if isinstance(target, t.Int) else t.FLOAT if isinstance(target, t.Float) else t.STRING
        if not (isinstance(value.data, v.Word) and isinstance(target, t.Enum)):
            value = walk.flow(value, base).value
    if not (v.failed(value) or any(holds(judge(fact.type, target)) for fact in value.facts)):
        value = replace(value, facts=())
    value = walk.flow(value, target).value
    result = replace(value, facts=(v.Fact(target, v.Source.ANNOTATION),), written=v.Written(span(node)))
    return v.excused(result) if v.failed(value) else result
