"""Who is who in a plan: the name of each resource, and the row that it has. A rename compares two of these."""

from collections.abc import Iterable

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.collecting import Inventory
from carina_analysis.plan.inventory.members import Loop, Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import Family, Resident, Roster
from carina_analysis.semantics.api import DeclaredCall
from carina_analysis.typesystem.values import holds_secret


def roster_of(inventory: Inventory, rows: Rows, deferred: Iterable[Loop]) -> Steps[Roster]:
    """`deferred` has the loops as they were before the state expanded any."""
    residents = []
    for each in inventory.resources:
        if not each.declared.read:
            residents.append(Resident(each.subject, rows.stored_name(each), _tied(each)))
        yield
    waiting = {loop.name for loop in inventory.loops} | inventory.uncertain.keys()
    families = {
        loop.name: Family(
            loop.name,
            loop.scope.module.location if loop.scope.module else inventory.configuration.locate(loop.declared.site),
            is_listed=loop.name not in waiting,
            may_call=any(isinstance(declared, DeclaredCall) for declared in loop.declared.template),
        )
        for loop in deferred
    }
    for name, location in inventory.uncertain.items():
        families.setdefault(name, Family(name, location, is_listed=False, may_call=True))
    return Roster(tuple(residents), tuple(families.values()))


def _tied(resource: Resource) -> str | None:
    names = [name for name, value in resource.written.items() if name in resource.prefixes or holds_secret(value)]
    return next(filter(resource.is_create_only, names), None)
