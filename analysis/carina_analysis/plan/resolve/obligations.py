"""The type checks that had to wait for a value: run with what the plan knows, or else owed at apply."""

from msgspec.structs import replace

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.model import Location, PendingCheck
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.values.display import expression
from carina_analysis.semantics.api import Unit, readdress
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Obligation
from carina_analysis.typesystem.display import show_type
from carina_analysis.typesystem.input_rules import is_rules_alone
from carina_analysis.typesystem.resolution import discharge


def run_obligations(
    inventory: Inventory, resolver: ReferenceResolver, notices: Notices
) -> Steps[tuple[PendingCheck, ...]]:
    """The checks that are still pending. One that fails now is a type error, and so only a warning here."""
    configuration = inventory.configuration
    pending_checks: dict[PendingCheck, None] = {}
    for facts in configuration.facts:
        for placed in facts.obligations:
            if not _waits_for_value(placed.obligation):
                continue
            resolution = discharge(_with_full_names(placed.obligation, facts.unit, inventory), resolver)
            location = configuration.locate(placed.site)
            for finding in resolution.findings:
                if not finding.warning:
                    notices.warn("obligation_failed", finding.message, location)
            for still in resolution.obligations:
                if still.visible:
                    pending_checks[_pending_check(still, location)] = None
            yield
        yield
    return tuple(pending_checks)


def _pending_check(obligation: Obligation, location: Location) -> PendingCheck:
    """An obligation in words. That of an input rule names the values which the rule waits for."""
    value, expected = expression(obligation.value), show_type(obligation.sink)
    if is_rules_alone(obligation.sink):
        value = " and ".join(expression(part) for part in _unknown_parts(obligation.value))
        expected = f"accepted by {expected}"
    return PendingCheck(value, expected, obligation.reason.value, location)


def _unknown_parts(value: v.Value) -> list[v.Value]:
    if isinstance(value.data, v.Items | v.Entries):
        return [unknown for part in value.data.parts for unknown in _unknown_parts(v.inherit(part, value))]
    return [value] if isinstance(value.data, v.Unknown) else []


def _waits_for_value(obligation: Obligation) -> bool:
    """Whether an obligation lacks a value. One that lacks a type instead will never be run."""
    typed = not isinstance(obligation.sink, t.Dynamic | t.Top) and obligation.reason is not t.Reason.ERROR
    return typed and v.first_unknown(obligation.value) is not None


def _with_full_names(obligation: Obligation, unit: Unit, inventory: Inventory) -> Obligation:
    """The obligation with the plan's names for the calls without `let`, which their statement knows only by key."""
    if not (names := inventory.call_names.get(unit)):
        return obligation

    def named(address: v.Address) -> v.Address:
        return (names.get(address[0], address[0]), *address[1:])

    return replace(obligation, value=readdress(obligation.value, named))
