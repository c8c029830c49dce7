"""The end of a generic pass: running the obligations whose values a state file has. The rest become `?` points."""

from collections.abc import Iterable

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.findings import Finding, PlacedObligation, Site
from carina_analysis.semantics.model.queries import StateOf
from carina_analysis.semantics.operations.stored_values import StoredValues
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.codes import Severity
from carina_analysis.typesystem.outcomes import Failed, Outcome, Unchecked, ValueChecked
from carina_analysis.typesystem.resolution import discharge


def stored_values(ctx: EvalContext) -> StoredValues:
    """What the state files of this configuration and its upstreams know."""
    return StoredValues(ctx.run.queries.directory, lambda directory: ctx.ask(StateOf(directory)))


def run_obligations(ctx: EvalContext) -> None:
    """Conclude every obligation of the pass, and every flow whose text has an error."""
    environment, still_open = stored_values(ctx), []
    for placed in ctx.facts.obligations:
        result = discharge(placed.obligation, environment)
        for found in result.findings:
            finding = Finding(found.code, found.message, placed.site, found.warning, placed.related)
            ctx.add(replace(finding, expected=found.sink, quoted=found.quoted))
        still_open += [replace(placed, obligation=still) for still in result.obligations if still.visible]
        if result.is_met and placed.obligation.visible:
            _conclude(ctx, placed.site, ValueChecked(result.stage))
        elif placed.obligation.visible and not result.obligations:
            _conclude(ctx, placed.site, Unchecked(t.Reason.ERROR))
    errors = [finding for finding in ctx.facts.findings if finding.severity is Severity.ERROR]
    for error in errors:
        _conclude(ctx, error.site, Failed(error.code), error.expected)
    ctx.facts.unchecked = _one_point_each(still_open, {error.site for error in errors})
    for point in [*ctx.facts.unchecked, *still_open]:
        obligation = point.obligation
        _conclude(ctx, point.site, Unchecked(obligation.reason), None if obligation.if_false else obligation.sink)


def _conclude(ctx: EvalContext, site: Site, outcome: Outcome, sink: t.Type | None = None) -> None:
    if site.unit is ctx.unit:
        ctx.flow_log.conclude(site.span, outcome, sink)


def _one_point_each(obligations: Iterable[PlacedObligation], failed: set[Site]) -> list[PlacedObligation]:
    """One `?` point for each place, except where an error is reported or hides the type."""
    points: dict[Site, PlacedObligation] = {}
    for placed in obligations:
        if placed.site in failed or placed.obligation.reason is t.Reason.ERROR:
            continue
        earlier = points.setdefault(placed.site, placed)
        if isinstance(earlier.obligation.sink, t.Top):
            # `unchecked(x)` gives the reason, and its sink says what is expected.
            obligation = replace(placed.obligation, reason=earlier.obligation.reason)
            points[placed.site] = replace(placed, obligation=obligation)
    return list(points.values())
