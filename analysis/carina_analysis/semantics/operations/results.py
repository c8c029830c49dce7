"""What the result of a computation takes over from its operands."""

from collections.abc import Sequence

from msgspec.structs import replace

from carina_analysis.semantics.model import limits
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.operations import Operation
from carina_analysis.typesystem.slots import Slot
from carina_analysis.typesystem.types import Reason
from carina_analysis.typesystem.values import Address, Value, detach
from carina_analysis.typesystem.verdicts import Refuted

STATIC_REASONS = (Reason.EXTERNAL_INPUT, Reason.PARAMETER)
"""We lack such a value, but Carina has it when it loads the configuration."""


def computed(data: v.Data, type_: t.Type) -> Value:
    return Value(data, (v.Evidence(type_, v.Source.COMPUTED),))


def failure(detail: str) -> Refuted:
    return Refuted(Code.EVALUATION_FAILED, detail=detail)


TOO_LARGE = Refuted(Code.LIMIT_EXCEEDED, detail=limits.TOO_LARGE)


def waiting_on(operands: Sequence[Value]) -> Reason | None:
    """The reason that will last longest among the unknown parts of the operands."""
    reasons = [found.reason for found in map(v.first_unknown, operands) if found]
    ranks = {Reason.ERROR: -1, Reason.EXTERNAL_INPUT: 1, Reason.PARAMETER: 2}
    return min(reasons, key=lambda reason: ranks.get(reason, 0), default=None)


def pending(type_: t.Type | None, operands: Sequence[Value], one_of: v.OneOf | None = None) -> Value:
    """An unknown result. `derive` gives it its recipe."""
    data = v.Unknown(waiting_on(operands) or Reason.PARAMETER, None, one_of)
    return Value(data) if type_ is None else computed(data, type_)


def derive(result: Value, operation: Operation, operands: Sequence[Value], opaque: bool = True) -> Value:
    """The result with all that it inherits from its operands: secrecy, dependencies, blame and a recipe.

    An `opaque` result is made from the content of its operands. Any other is made of their parts as they are.
    """
    data, symbol = result.data, result.symbol
    if isinstance(data, v.Unknown) and data.recipe is None:
        data = replace(data, recipe=_recipe(operation, operands))
    if any(map(_folded_further, operands)):
        symbol = _recipe(operation, operands)
    secret = any(map(v.holds_secret, operands)) if opaque else any(operand.secret for operand in operands)
    derived = Value(
        data,
        result.evidence,
        result.written,
        result.secret or secret,
        result.via_call,
        result.slot if result.slot is not None else next(filter(None, map(_first_slot, operands)), None),
        frozenset().union(*map(mentioned, operands)),
        symbol,
    )
    return v.mark_failed(derived) if any(map(v.failed, operands)) or _is_error(data) else derived


def as_unfinished(result: Value, operation: Operation, operands: Sequence[Value]) -> Value:
    """A known result that Carina still holds as a computation when it hashes values into names."""
    return replace(result, symbol=_recipe(operation, operands))


def mentioned(value: Value) -> frozenset[Address]:
    """The bindings that a resource with this value depends on."""
    if value.mentions or not isinstance(value.data, (v.Items, v.Entries)):
        return value.mentions
    return frozenset().union(*map(mentioned, v.distinct(value.data.parts)))


def _is_error(data: v.Data) -> bool:
    return isinstance(data, v.Unknown) and data.reason is Reason.ERROR


def _recipe(operation: Operation, operands: Sequence[Value]) -> v.Computation | None:
    size, depth = v.measure(operands)
    if v.too_tangled(size, depth) or size > limits.VALUE_BYTES // 2:
        return None
    return v.Computation(operation, tuple(map(detach, operands)), size, depth)


def _folded_further(value: Value) -> bool:
    if value.symbol:
        return True
    return isinstance(value.data, (v.Items, v.Entries)) and any(map(_folded_further, v.distinct(value.data.parts)))


def _first_slot(value: Value) -> Slot | None:
    if value.slot is None and isinstance(value.data, (v.Items, v.Entries)):
        return next(filter(None, map(_first_slot, v.distinct(value.data.parts))), None)
    return value.slot
