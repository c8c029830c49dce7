"""The checks that many constructs share: against an annotation, for being data, and of a computation's result."""

from collections.abc import Sequence

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.findings import Related
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.flow_options import PLAIN, Rules
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Refuted


def annotated(ctx: EvalContext, value: Value, type_: t.Type, declared: Related | None, rules: Rules = PLAIN) -> Value:
    """The value under its annotation, with all its evidence kept behind that."""
    checked = ctx.flow(value, type_, replace(rules, keeps_text=True), declared)
    if checked.rejected:
        return v.mark_failed(checked.value)
    if (checked.findings or checked.obligations) and t.mentions(type_, t.Handle):
        return checked.value  # The resource type was meant as an id, or may have been.
    return with_annotation(checked.value, type_)


def with_annotation(value: Value, type_: t.Type) -> Value:
    """The value with a declared type as its first evidence."""
    value = v.with_evidence(value, v.Evidence(type_, v.Source.ANNOTATION))
    return replace(value, secret=True) if isinstance(type_, t.Secret) else value


def parameter_value(type_: t.Type | None) -> Value:
    """A parameter in the generic pass."""
    value = v.unknown(t.Reason.PARAMETER)
    return value if type_ is None else with_annotation(replace(value, evidence=()), type_)


def as_data(ctx: EvalContext, value: Value) -> Value:
    """The value, unless it is a function: one may be bound, called and composed, but never stored."""
    return ctx.flow(value, t.ANY).value if v.is_function(value) else value


def result_of(ctx: EvalContext, node: tree.Node, result: Value | Refuted, operands: Sequence[Value]) -> Value:
    """The result of a computation, or a failed value once its failure is reported."""
    if isinstance(result, Value):
        return result
    blamed = next((operand for operand in operands if operand.slot is not None), None)
    return ctx.report(result.code, node, result.detail, about=blamed)
