"""Taking in what an expansion has found: keeping what is new, and blaming the argument that caused it."""

from collections.abc import Iterable

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Finding, PlacedObligation, Related, Site
from carina_analysis.semantics.operations.call_boundary import CallBoundary
from carina_analysis.typesystem.codes import AWS_RULES, Code, Severity
from carina_analysis.typesystem.payloads import TakenIdentifiers
from carina_analysis.typesystem.slots import Blame

_DEPENDS_ON_VALUES = (Code.SECRET_EXPOSED, Code.SECRET_IN_INTERPOLATION, Code.QUOTED_ENUM)
_SPEAK_FOR_THEMSELVES = (Code.VALIDATION_FAILED, Code.REQUIRE_FAILED, Code.LIMIT_EXCEEDED)


def error_sites(generic: Facts) -> frozenset[Site]:
    """Where a generic pass found errors."""
    found = (finding for finding in generic.findings if finding.site.unit is generic.unit)
    return frozenset(each.site for each in found if each.as_error or each.code.severity is Severity.ERROR)


def new_findings(
    expanded: Facts, known: frozenset[Site], generic: Iterable[Finding] = ()
) -> tuple[list[Finding], list[PlacedObligation]]:
    """What an expansion adds to the generic pass, whose errors are at the `known` sites."""
    if expanded.unit.chunk.damaged:
        return [], []

    known_spans = {site.span for site in known}
    warned = {(finding.site.span, finding.code) for finding in generic if finding.code in AWS_RULES}

    def is_new(site: Site) -> bool:
        return site.unit is not expanded.unit or site.span not in known_spans

    def repeats_warning(finding: Finding) -> bool:
        is_own = finding.site.unit is expanded.unit
        return is_own and finding.severity is not Severity.ERROR and (finding.site.span, finding.code) in warned

    findings = [
        finding
        for finding in expanded.findings
        if (_refuses_value(finding) and is_new(finding.site) and not repeats_warning(finding))
        or (finding.code in _DEPENDS_ON_VALUES and finding.slot is not None)
    ]
    return findings, [placed for placed in expanded.obligations if is_new(placed.site)]


def _refuses_value(finding: Finding) -> bool:
    """Whether a finding is an error, or a constraint that only warns, such as a rule for new resources."""
    return finding.severity is Severity.ERROR or finding.code in AWS_RULES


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
        moved = replace(finding, message=message, site=site, related=related, slot=sender.slot)
        # Other payloads are about the callee's text.
        payload = finding.payload if isinstance(finding.payload, TakenIdentifiers) else None
        ctx.add(replace(moved, suggestion=None, payload=payload))
    for placed in obligations:
        obligation, slot = placed.obligation, placed.obligation.place.slot
        obligation = replace(obligation, value=boundary.leave(obligation.value))
        if slot is None or slot is Blame.IN_PLACE:
            if not ctx.in_dead_code:
                ctx.facts.obligations.append(replace(placed, obligation=obligation))
        else:
            sender = boundary.sender(slot)
            place = replace(obligation.place, span=sender.span, slot=sender.slot)
            ctx.defer(replace(obligation, place=place), (Related(placed.site, f"inside `{name}`"), *placed.related))
