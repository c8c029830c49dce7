"""Who is who in a plan: the name of each resource, and the row that it has. A refactoring compares two of these."""

from collections.abc import Iterable

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import LoopEntry, ModuleScope, Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import AddressList, DynamicGroup, Location, PlannedAddress, TrailStep
from carina_analysis.semantics.api import DeclaredCall
from carina_analysis.state.address import enclosing
from carina_analysis.typesystem.values import Step, holds_secret


def address_list(inventory: Inventory, rows: Rows, deferred: Iterable[LoopEntry]) -> Steps[AddressList]:
    """The names and rows of a plan. `deferred` has the loops as they were before the state expanded any."""
    resources = []
    for each in inventory.resources:
        if not each.declared.read:
            instances = map(inventory.instances.get, enclosing(each.identity))
            is_provisional = each.is_provisional or any(call.is_provisional for call in instances if call)
            attribute = _name_dependent_attribute(each)
            trail = _trail(each.scope, each.location, each.identity, each.declared.naming.key)
            resources.append(PlannedAddress(each.subject, rows.stored_name(each), attribute, trail, is_provisional))
        yield
    waiting = {loop.name for loop in inventory.loops} | inventory.uncertain.keys()
    groups = {
        loop.name: DynamicGroup(
            loop.name,
            loop.scope.module.location if loop.scope.module else inventory.configuration.locate(loop.declared.site),
            is_listed=loop.name not in waiting,
            may_call=any(isinstance(declared, DeclaredCall) for declared in loop.declared.template),
            trail=_trail(loop.scope, inventory.configuration.locate_declaration(loop.declared.site), loop.name),
        )
        for loop in deferred
    }
    for name, location in inventory.uncertain.items():
        trail = (TrailStep(location, name),)
        groups.setdefault(name, DynamicGroup(name, location, is_listed=False, may_call=True, trail=trail))
    return AddressList(tuple(resources), tuple(groups.values()))


def _trail(scope: ModuleScope, location: Location, name: str, key: Step | None = None) -> tuple[TrailStep, ...]:
    calls = map(TrailStep, scope.calls, map(str, scope.path), scope.keys)
    return (*calls, TrailStep(location, name.removeprefix(scope.name("")), key))


def _name_dependent_attribute(resource: Resource) -> str | None:
    names = [name for name, value in resource.written.items() if name in resource.prefixes or holds_secret(value)]
    return next(filter(resource.is_create_only, names), None)
