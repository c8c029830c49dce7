"""The type checks that had to wait for a value: run with what the plan knows, or else owed at apply."""

from msgspec.structs import replace

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.model import PendingCheck
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.values.display import expression
from carina_analysis.semantics.api import readdress
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Obligation
from carina_analysis.typesystem.display import show_type
from carina_analysis.typesystem.resolution import discharge


def run_obligations(
    inventory: Inventory, resolver: ReferenceResolver, notices: Notices
) -> Steps[tuple[PendingCheck, ...]]:
    """A failure is a type error, and so only a warning here."""
    configuration = inventory.configuration
    pending_checks: dict[PendingCheck, None] = {}
    for facts in configuration.facts:
        name = facts.obligations and (inventory.call_names.get(facts) or configuration.label(facts.unit))
        for placed in facts.obligations:
            if _waits_for_value(placed.obligation):
                resolution = discharge(_under(placed.obligation, name) if name else placed.obligation, resolver)
                for finding in resolution.findings:
                    notices.warn("obligation_failed", finding.message, configuration.locate(placed.site))
                for still in resolution.obligations:
                    if still.visible:
                        value, location = expression(still.value), configuration.locate(placed.site)
                        pending_checks[PendingCheck(value, show_type(still.sink), still.reason.value, location)] = None
                yield
        yield
    return tuple(pending_checks)


def _waits_for_value(obligation: Obligation) -> bool:
    """One that lacks a type instead will never be run."""
    typed = not isinstance(obligation.sink, t.Dynamic | t.Top) and obligation.reason is not t.Reason.ERROR
    return typed and v.first_unknown(obligation.value) is not None


def _under(obligation: Obligation, name: str) -> Obligation:
    """A statement without `let` refers to what it declares by an empty name."""

    def named(address: v.Address) -> v.Address:
        return (name + address[0], *address[1:]) if address[0][:1] in ("", "[", ".") else address

    return replace(obligation, value=readdress(obligation.value, named))
