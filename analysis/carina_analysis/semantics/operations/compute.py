"""Every computation, by name. The evaluator runs them first, and `resolve` again once more operands are known."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, assert_never

from msgspec.structs import replace

from carina_analysis.semantics.model import limits
from carina_analysis.semantics.operations.builtins import BUILTINS, Result
from carina_analysis.semantics.operations.results import TOO_LARGE, computed, derive, failure, pending
from carina_analysis.semantics.operations.selection import each, select, select_unknown
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import as_text
from carina_analysis.typesystem.enums import read_text
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.flow_options import Rules
from carina_analysis.typesystem.identified import interpolated_identifier
from carina_analysis.typesystem.keys import may_be_null
from carina_analysis.typesystem.kinds import ruling_out
from carina_analysis.typesystem.operations import Arithmetic, BuiltinCall, Comparison, Construct, Logic, Operation
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Refuted

_COMPARISONS: dict[Comparison, Callable[[Any, Any], bool]] = {
    Comparison.EQUAL: operator.eq,
    Comparison.UNEQUAL: operator.ne,
    Comparison.LESS: operator.lt,
    Comparison.AT_MOST: operator.le,
    Comparison.GREATER: operator.gt,
    Comparison.AT_LEAST: operator.ge,
}


def _quotient(dividend: int, divisor: int) -> int:
    """The quotient, rounded towards zero, unlike Python's."""
    return abs(dividend) // abs(divisor) * (1 if (dividend < 0) == (divisor < 0) else -1)


_ARITHMETIC: dict[Arithmetic, Callable[[int, int], int]] = {
    Arithmetic.ADD: operator.add,
    Arithmetic.SUBTRACT: operator.sub,
    Arithmetic.MULTIPLY: operator.mul,
    Arithmetic.DIVIDE: _quotient,
    Arithmetic.REMAINDER: lambda dividend, divisor: dividend - divisor * _quotient(dividend, divisor),
}


def compute(operation: Operation, operands: Sequence[Value]) -> Result:
    """The result of an operation whose operands have flowed into the types that it takes.

    An operand that failed in its flow may be of any kind.
    """
    if _reads_text(operation):
        operands = list(map(without_words, operands))
    if any(map(_holds_failure, operands)):
        return recompute(operation, operands)
    return _compute(operation, operands)


def recompute(operation: Operation, operands: Sequence[Value]) -> Result:
    """The result of an operation on operands that no flow vouches for, and whose faults are reported elsewhere."""
    rules = Rules(provenance=False)
    sinks = _operand_types(operation, len(operands))
    if any(flow(_bare(operand), sink, (0, 0), rules).rejected for operand, sink in zip(operands, sinks, strict=False)):
        return v.FAILED
    result = _compute(operation, operands)
    return v.FAILED if isinstance(result, Refuted) and any(map(_holds_failure, operands)) else result


def _reads_text(operation: Operation) -> bool:
    if isinstance(operation, BuiltinCall):
        return BUILTINS[operation.name].opaque and not BUILTINS[operation.name].conceals
    return operation is Construct.INTERPOLATE


def _operand_types(operation: Operation, count: int) -> list[t.Type]:
    """The types that an operation relies on its operands to have. The operations without any test for themselves."""
    if isinstance(operation, BuiltinCall):
        return list(BUILTINS[operation.name].parameters.values())
    return [t.SCALAR] * count if operation is Construct.INTERPOLATE else []


def without_words(value: Value) -> Value:
    """The value with each word made unknown. A word that is still one after its flow has no text that we know."""
    if isinstance(value.data, v.Word):
        return v.FAILED if v.failed(value) else replace(value, data=v.Unknown(t.Reason.NO_SCHEMA))
    if isinstance(value.data, v.Items) and any(isinstance(part.data, v.Word) for part in value.data.parts):
        return replace(value, data=v.items(map(without_words, value.data.parts)))
    return value


def _holds_failure(value: Value) -> bool:
    return v.failed(value) or (isinstance(value.data, v.Items) and any(map(v.failed, v.distinct(value.data.parts))))


def _bare(value: Value) -> Value:
    data = value.data
    return Value(v.items(Value(part.data) for part in data.parts) if isinstance(data, v.Items) else data)


def _compute(operation: Operation, operands: Sequence[Value]) -> Result:
    match operation:
        case BuiltinCall():
            return BUILTINS[operation.name].apply(operands)
        case Construct.EACH:
            return each(*operands)
        case Construct.SELECT:
            return _select(*operands)
        case Construct.COALESCE:
            return _as_chosen(_coalesce(*operands), operation, operands)
        case Construct.CHOOSE:
            return _as_chosen(_choose(*operands), operation, operands)
        case Construct.CALL:
            result = _call(*operands)
        case Construct.PREFIX:
            result = Value(v.Unknown(t.Reason.AFTER_APPLY))
        case Construct.INTERPOLATE:
            result = _interpolate(operands)
        case Arithmetic():
            result = _arithmetic(operation, *operands)
        case Comparison():
            result = _compare(operation, *operands)
        case Logic():
            result = _logic(operation, operands)
        case _:
            assert_never(operation)
    return result if isinstance(result, Refuted) else derive(result, operation, operands)


def _as_chosen(chosen: Value, operation: Operation, operands: Sequence[Value]) -> Value:
    """An operand that is picked, still with its place in the text, so that findings point at it."""
    return derive(chosen, operation, operands, opaque=False) if chosen.written is None else chosen


def _call(function: Value, *arguments: Value) -> Result:
    """The result of a function value, which stays unknown for as long as the function is."""
    if not isinstance(function.data, v.Closure):
        return pending(None, [function])
    result: Result = v.FAILED
    for step in function.data.steps:
        builtin, given = BUILTINS[step.builtin], (*step.given, *arguments)
        if not builtin.required <= len(given) <= len(builtin.parameters):
            return v.FAILED
        if isinstance(result := recompute(BuiltinCall(step.builtin), given), Refuted):
            break
        arguments = (result,)
    return result


def _select(whole: Value, index: Value) -> Result:
    if isinstance(index.data, v.Unknown):
        return select_unknown(whole, index)
    step = step_of(index)
    found = Refuted(Code.INVALID_INDEX) if step is None else select(whole, step)
    return replace(found, detail="the value has no such part") if isinstance(found, Refuted) else found


def step_of(index: Value) -> v.Step | None:
    data = index.data
    if isinstance(data, v.Integer):
        return data.number if data.number >= 0 else None
    return as_text(data) if isinstance(data, v.Text | v.Member) else None


def _interpolate(operands: Sequence[Value]) -> Result:
    texts = [as_text(operand.data) for operand in operands if isinstance(operand.data, v.Scalar)]
    evidence = (v.Evidence(t.STRING, v.Source.COMPUTED, interpolated_identifier(operands)),)
    if len(texts) < len(operands):
        return Value(pending(None, operands).data, evidence)
    return TOO_LARGE if sum(map(len, texts)) > limits.VALUE_BYTES else Value(v.Text("".join(texts)), evidence)


def _arithmetic(operation: Arithmetic, left: Value, right: Value) -> Result:
    if operation in (Arithmetic.DIVIDE, Arithmetic.REMAINDER) and right.data == v.Integer(0):
        return failure("division by zero")
    if not (isinstance(left.data, v.Integer) and isinstance(right.data, v.Integer)):
        return pending(t.INT, (left, right)) if v.first_unknown(left) or v.first_unknown(right) else v.FAILED
    number = _ARITHMETIC[operation](left.data.number, right.data.number)
    return computed(v.Integer(number), t.INT) if number in limits.INT_RANGE else failure("the result overflows 64 bits")


def _compare(operation: Comparison, left: Value, right: Value) -> Result:
    sides = (left, right)
    if any(isinstance(side.data, v.Nothing) for side in sides):
        if any(isinstance(side.data, v.Unknown) and may_be_null(side) for side in sides):
            return pending(t.BOOL, sides)
        both = left.data == right.data
        return computed(v.Boolean(operation is (Comparison.EQUAL if both else Comparison.UNEQUAL)), t.BOOL)
    if any(isinstance(side.data, v.Unknown) for side in sides):
        return pending(t.BOOL, sides)
    enum = next((piece.type for side in sides for piece in side.evidence if isinstance(piece.type, t.Enum)), None)
    first, second = _comparable(left.data, enum), _comparable(right.data, enum)
    if not (first and second and first[0] == second[0]) or (operation.is_ordering and first[0] in ("text", "flag")):
        return Refuted(Code.TYPE_MISMATCH, detail=f"`{operation}` cannot compare these values")
    return computed(v.Boolean(_COMPARISONS[operation](first[1], second[1])), t.BOOL)


def _comparable(data: v.Data, enum: t.Enum | None) -> tuple[str, object] | None:
    if isinstance(data, v.Integer | v.Real):
        return "number", data.number
    if isinstance(data, v.Seconds):
        return "duration", data.count
    if isinstance(data, v.Boolean):
        return "flag", data.flag
    if not isinstance(data, v.Text | v.Member):
        return None
    return "text", (read_text(enum, as_text(data)) if enum else None) or as_text(data)


def _logic(operation: Logic, operands: Sequence[Value]) -> Result:
    """The result in three-valued logic, where an operand that decides does so whatever the other is."""
    flags = [operand.data.flag if isinstance(operand.data, v.Boolean) else None for operand in operands]
    deciding = operation is Logic.OR
    if operation is not Logic.NOT and deciding in flags:
        return computed(v.Boolean(deciding), t.BOOL)
    if None in flags:
        return pending(t.BOOL, operands)
    return computed(v.Boolean(not flags[0] if operation is Logic.NOT else not deciding), t.BOOL)


def _coalesce(left: Value, right: Value) -> Value:
    if isinstance(left.data, v.Nothing):
        return right
    present = ruling_out("null", left)
    return pending(None, [left], v.one_of((present, right))) if isinstance(left.data, v.Unknown) else present


def _choose(condition: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(condition.data, v.Boolean):
        return then if condition.data.flag else otherwise
    return pending(None, [condition], v.one_of((then, otherwise))) if v.first_unknown(condition) else v.FAILED
