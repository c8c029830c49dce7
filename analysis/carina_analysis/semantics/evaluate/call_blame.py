"""Steps that many constructs share: annotating a value, and taking in what a computation or an expansion gives."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.facts import Facts, Finding, PlacedObligation, Related, Site
from carina_analysis.semantics.model.queries import StateOf
from carina_analysis.semantics.operations.call_boundary import CallBoundary
from carina_analysis.semantics.operations.stored_values import StoredValues
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.flow import PLAIN, Rules
from carina_analysis.typesystem.slots import Blame
from carina_analysis.typesystem.values import Span, Value
from carina_analysis.typesystem.verdicts import Refuted

_DEPENDS_ON_VALUES = (Code.SECRET_EXPOSED, Code.SECRET_IN_INTERPOLATION)
_SPEAK_FOR_THEMSELVES = (Code.VALIDATION_FAILED, Code.REQUIRE_FAILED, Code.LIMIT_EXCEEDED)


def annotated(ctx: EvalContext, value: Value, type_: t.Type, declared: Related | None, rules: Rules = PLAIN) -> Value:
    """The value under its annotation, with all its evidence kept behind that."""
    checked = ctx.flow(value, type_, replace(rules, keeps_text=True), declared)
    if checked.rejected:
        return v.mark_failed(checked.value)
    if (checked.findings or checked.obligations) and t.mentions(type_, t.Handle):
        return checked.value  # The resource type was meant as an id, or may have been.
    return with_annotation(checked.value, type_)


def with_annotation(value: Value, type_: t.Type) -> Value:
    value = v.with_evidence(value, v.Evidence(type_, v.Source.ANNOTATION))
    return replace(value, secret=True) if isinstance(type_, t.Secret) else value


def parameter_value(type_: t.Type | None) -> Value:
    """A parameter in the generic pass."""
    value = v.unknown(t.Reason.PARAMETER)
    return value if type_ is None else with_annotation(replace(value, evidence=()), type_)


def as_data(ctx: EvalContext, value: Value) -> Value:
    """A function may be bound, called and composed, but never stored."""
    return ctx.flow(value, t.ANY).value if isinstance(value.data, v.Closure) else value


def result_of(ctx: EvalContext, node: tree.Node, result: Value | Refuted, operands: Sequence[Value]) -> Value:
    if isinstance(result, Value):
        return result
    blamed = next((operand for operand in operands if operand.slot is not None), None)
    return ctx.report(result.code, node, result.detail, about=blamed)


def stored_values(ctx: EvalContext) -> StoredValues:
    return StoredValues(ctx.shared.queries.directory, lambda directory: ctx.ask(StateOf(directory)))


def error_spans(generic: Facts) -> frozenset[Span]:
    """Where a generic pass found errors."""
    found = (finding for finding in generic.findings if finding.site.unit is generic.unit)
    return frozenset(finding.site.span for finding in found if finding.code.severity is Severity.ERROR)


def new_findings(expanded: Facts, known: frozenset[Span]) -> tuple[list[Finding], list[PlacedObligation]]:
    """What an expansion adds to the generic pass."""
    if expanded.unit.chunk.damaged:
        return [], []

    def is_new(site: Site) -> bool:
        return site.unit is not expanded.unit or site.span not in known

    findings = [
        finding
        for finding in expanded.findings
        if (finding.severity is Severity.ERROR and is_new(finding.site))
        or (finding.code in _DEPENDS_ON_VALUES and finding.slot is not None)
    ]
    return findings, [obligations for obligations in expanded.obligations if is_new(obligations.site)]


def blame_senders(
    ctx: EvalContext,
    boundary: CallBoundary,
    findings: Iterable[Finding],
    obligations: Iterable[PlacedObligation],
    name: str,
) -> None:
    """Move what was found inside a callee to the arguments that caused it."""
    for finding in findings:
        if finding.slot is Blame.IN_PLACE:
            ctx.add(finding)
            continue
        sender = boundary.sender(finding.slot)
        related = (Related(finding.site, f"inside `{name}`"), *finding.related)
        message = finding.message if finding.code in _SPEAK_FOR_THEMSELVES else f"in `{name}`: {finding.message}"
        site = ctx.site(sender.span)
        ctx.add(replace(finding, message=message, site=site, related=related, slot=sender.slot, suggestion=None))
    for placed in () if ctx.in_dead_code else obligations:
        obligation, slot = placed.obligation, placed.obligation.place.slot
        obligation = replace(obligation, value=boundary.leave(obligation.value))
        if slot is None or slot is Blame.IN_PLACE:
            ctx.facts.obligations.append(replace(placed, obligation=obligation))
        else:
            sender = boundary.sender(slot)
            place = replace(obligation.place, span=sender.span, slot=sender.slot)
            ctx.owe(replace(obligation, place=place), (Related(placed.site, f"inside `{name}`"), *placed.related))
