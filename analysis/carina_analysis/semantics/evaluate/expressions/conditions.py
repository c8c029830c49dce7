"""The conditions of `require` and `validation`, in three-valued logic."""

from typing import Literal

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.expressions.lookup import binding
from carina_analysis.semantics.evaluate.expressions.operators import arithmetic
from carina_analysis.semantics.evaluate.expressions.strictness import check_no_interpolation
from carina_analysis.semantics.evaluate.sinks import result_of
from carina_analysis.semantics.operations.compute import compute, without_words
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Obligation, Place
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.kinds import kind_of, ruling_out
from carina_analysis.typesystem.operations import Arithmetic, Comparison, Logic, Operation
from carina_analysis.typesystem.slots import Slot
from carina_analysis.typesystem.values import Value, detach
from carina_analysis.typesystem.verdicts import Gap, Refuted

_ORDERED = t.Union((t.FLOAT, t.DURATION))
_COMPARABLE = t.Union((t.FLOAT, t.DURATION, t.STRING, t.BOOL))


def demand(
    ctx: EvalContext, node: tree.Expression, of: Literal["require", "validation"], message: str, slot: Slot | None
) -> bool:
    """False is an error and unknown is an obligation. Returns whether it may hold."""
    value = ctx.flow(_Condition(ctx, of).value(node), t.BOOL).value
    failure = Refuted(Code.REQUIRE_FAILED if of == "require" else Code.VALIDATION_FAILED, detail=message)
    if v.failed(value):
        return True
    if isinstance(value.data, v.Unknown):
        place = Place(span(node), slot)
        ctx.defer(Obligation(detach(value), t.BOOL, place, Gap.DYNAMIC, value.data.reason, failure))
    elif value.data == v.Boolean(False):
        ctx.report(failure.code, node, message, about=replace(value, slot=slot))
        return False
    return True


class _Condition:
    def __init__(self, ctx: EvalContext, of: str) -> None:
        self._ctx = ctx
        self._of = of

    def value(self, node: tree.Expression) -> Value:
        value = replace(self._by_form(node), written=v.Written(span(node)))
        self._ctx.note(span(node), value)
        return value

    def _by_form(self, node: tree.Expression) -> Value:
        ctx = self._ctx
        match node:
            case tree.Group():
                return self.value(node.inner)
            case tree.Not():
                return self._compute(node, Logic.NOT, [ctx.flow(self.value(node.operand), t.BOOL).value])
            case tree.Binary(operator="&&" | "||"):
                left = ctx.flow(self.value(node.left), t.BOOL).value
                if ctx.expanding and left.data == v.Boolean(node.operator == "||"):
                    return left
                return self._compute(node, Logic(node.operator), [left, ctx.flow(self.value(node.right), t.BOOL).value])
            case tree.Binary():
                sides = [self.value(node.left), self.value(node.right)]
                return arithmetic(ctx, node, sides) if node.operator in list(Arithmetic) else self._compare(node, sides)
            case tree.Name(text="null") if binding(ctx, node) is None:
                if self._of == "require":
                    return Value(v.Nothing())
                message = "`null` can be used in `require`, but not in `validation`"
                return ctx.report(Code.INVALID_CONDITION, node, message)
            case _:
                check_no_interpolation(ctx, node, "a condition")
                return ctx.evaluate(node)

    def _compare(self, node: tree.Binary, sides: list[Value]) -> Value:
        if not any(isinstance(side.data, v.Nothing) for side in sides):
            sides = [without_words(side) for side in sides]
            allowed = _ORDERED if Comparison(node.operator).is_ordering else _COMPARABLE
            left = self._ctx.flow(self._present(sides[0]), allowed).value
            kinds = {kind_of(option) for option in t.members(v.type_of(left))}
            alike = t.union_of(option for option in allowed.members if kind_of(option) in kinds or "any" in kinds)
            sides = [left, self._ctx.flow(self._present(sides[1]), alike).value]
        return self._compute(node, Comparison(node.operator), sides)

    def _present(self, value: Value) -> Value:
        """A condition may test for null first, so a nullable operand is taken by its other members."""
        return ruling_out("null", value)

    def _compute(self, node: tree.Node, operation: Operation, operands: list[Value]) -> Value:
        return result_of(self._ctx, node, compute(operation, operands), operands)
