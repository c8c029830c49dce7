"""Steps that many constructs share: annotating a value, and taking in what a computation or an expansion gives."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from carina_analysis.semantics.computing.carrying import PLACED, Crossing
from carina_analysis.semantics.computing.stored import StoredValues
from carina_analysis.semantics.expressions.walk import Walk
from carina_analysis.semantics.model.codes import SEVERITIES, Severity
from carina_analysis.semantics.model.facts import Facts, Finding, Owed, Related, Site
from carina_analysis.semantics.model.queries import StateOf
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.flow import PLAIN, Rules
from carina_analysis.typesystem.values import Raw, Span
from carina_analysis.typesystem.verdicts import Refuted

_DEPENDS_ON_VALUES = ("secret-exposed", "secret-in-interpolation")
_SPEAK_FOR_THEMSELVES = ("validation-failed", "require-failed", "limit-exceeded")


def annotated(walk: Walk, value: Raw, type_: t.Type, declared: Related | None, rules: Rules = PLAIN) -> Raw:
    """The value under its annotation, with all its evidence kept behind that."""
    checked = walk.flow(value, type_, replace(rules, keeps_text=True), declared)
    if checked.rejected:
        return v.excused(checked.value)
    if (checked.issues or checked.obligations) and t.mentions(type_, t.Handle):
        return checked.value  # The resource type was meant as an id, or may have been.
    return with_annotation(checked.value, type_)


def with_annotation(value: Raw, type_: t.Type) -> Raw:
    value = v.with_fact(value, v.Fact(type_, v.Source.ANNOTATION))
    return replace(value, secret=True) if isinstance(type_, t.Secret) else value


def parameter_value(type_: t.Type | None) -> Raw:
    """A parameter in the generic pass."""
    value = v.unknown(t.Reason.PARAMETER)
    return value if type_ is None else with_annotation(replace(value, facts=()), type_)


def as_data(walk: Walk, value: Raw) -> Raw:
    """A function may be bound, called and composed, but never stored."""
    return walk.flow(value, t.ANY).value if isinstance(value.data, v.Callable) else value


def result_of(walk: Walk, node: tree.Node, result: Raw | Refuted, operands: Sequence[Raw]) -> Raw:
    if isinstance(result, Raw):
        return result
    blamed = next((operand for operand in operands if operand.slot is not None), None)
    return walk.report(result.code, node, result.detail, about=blamed)


def stored_values(walk: Walk) -> StoredValues:
    return StoredValues(walk.shared.scope.directory, lambda directory: walk.ask(StateOf(directory)))


def faults(generic: Facts) -> frozenset[Span]:
    """Where a generic pass found errors."""
    found = (finding for finding in generic.findings if finding.site.unit is generic.unit)
    return frozenset(finding.site.span for finding in found if SEVERITIES[finding.code] is Severity.ERROR)


def news(expanded: Facts, known: frozenset[Span]) -> tuple[list[Finding], list[Owed]]:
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
    return findings, [owed for owed in expanded.owed if is_new(owed.site)]


def blame_senders(walk: Walk, crossing: Crossing, findings: Iterable[Finding], owed: Iterable[Owed], name: str) -> None:
    """Move what was found inside a callee to the arguments that caused it."""
    for finding in findings:
        if finding.slot == PLACED:
            walk.add(finding)
            continue
        sender = crossing.sender(finding.slot)
        related = (Related(finding.site, f"inside `{name}`"), *finding.related)
        message = finding.message if finding.code in _SPEAK_FOR_THEMSELVES else f"in `{name}`: {finding.message}"
        site = walk.site(sender.span)
        walk.add(replace(finding, message=message, site=site, related=related, slot=sender.slot, suggestion=None))
    for debt in () if walk.dead else owed:
        obligation, slot = debt.obligation, debt.obligation.place.slot
        obligation = replace(obligation, value=crossing.leave(obligation.value))
        if slot is None or slot == PLACED:
            walk.facts.owed.append(replace(debt, obligation=obligation))
        else:
            sender = crossing.sender(slot)
            place = replace(obligation.place, span=sender.span, slot=sender.slot)
            walk.owe(replace(obligation, place=place), (Related(debt.site, f"inside `{name}`"), *debt.related))
