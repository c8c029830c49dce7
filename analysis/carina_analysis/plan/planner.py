"""The steps from declarations and state to a plan. Their order decides the result, and it is Carina's."""

from carina_analysis.plan.diff.exports import export_changes
from carina_analysis.plan.effects.selection import Selection
from carina_analysis.plan.effects.state_blocks import StateBlocks
from carina_analysis.plan.inputs import Configuration, PlanStates, Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.dependencies import DependencyGraph
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import Plan, Subject
from carina_analysis.plan.names.address_list import address_list
from carina_analysis.plan.names.generated import Namer, name_typed, name_untyped, refuse_collisions
from carina_analysis.plan.names.reconciler import Reconciler, instance_renames, restore_prefixed_names
from carina_analysis.plan.notices import NoPlanError, Notices
from carina_analysis.plan.resolve.desired_state import resolve_desired_state
from carina_analysis.plan.resolve.loops import defer_loops, expand_loops
from carina_analysis.plan.resolve.obligations import run_obligations
from carina_analysis.plan.resolve.references import ReferenceResolver


def make_plan(configuration: Configuration, states: PlanStates, notices: Notices) -> Steps[Plan]:
    """`notices` has what was found while the inputs were gathered."""
    try:
        return (yield from _plan(configuration, states, notices))
    except NoPlanError as stop:
        return no_plan(stop, states.description, notices)


def no_plan(stop: NoPlanError, state: str, notices: Notices) -> Plan:
    errors = {(each.code, each.type, each.name) if each.name else each: each for each in stop.notices}
    return Plan(state, errors=tuple(errors.values()), warnings=tuple(notices.warnings.values()))


def _plan(configuration: Configuration, states: PlanStates, notices: Notices) -> Steps[Plan]:
    rows = Rows(states.own)
    inventory, namer = yield from _named_inventory(configuration, rows, notices)

    blocks = StateBlocks(inventory, rows)
    reconciler = Reconciler(inventory.resources, rows, blocks.claims(), namer)
    yield
    yield from reconciler.match_anonymous(notices)
    blocks.move_rows(notices)
    blocks.add_renames((yield from reconciler.match_named()))
    deferred = inventory.loops
    yield from _expand(inventory, rows, states, namer, notices)

    graph, resolver = DependencyGraph(inventory), ReferenceResolver(inventory, rows, states)
    yield
    resources = yield from graph.in_order()
    yield from resolve_desired_state(resources, inventory, rows, resolver)
    yield from name_untyped(resources, rows)
    if is_provisional := [each for each in resources if each.is_provisional and not (each.schema or rows.of(each))]:
        reconciler = Reconciler(resources, rows, blocks.claims(), namer)
        for resource in is_provisional:
            reconciler.match_provisional(resource, notices)

    selection = Selection(inventory, rows, graph, notices)
    yield from selection.choose(resources, blocks.move_targets())
    effects = defer_loops(blocks.apply(selection.effects, resolver.value), inventory, graph)
    yield
    exports = export_changes(inventory, states.own.exports, resolver, notices)
    pending_checks = yield from run_obligations(
        inventory, ReferenceResolver(inventory, rows, states, selection.replaced), notices
    )
    _warn(inventory, rows, notices)
    errors, warnings = tuple(notices.errors.values()), tuple(notices.warnings.values())
    addresses = yield from address_list(inventory, rows, deferred)
    return Plan(states.description, tuple(effects), exports, errors, warnings, pending_checks, addresses)


def _named_inventory(configuration: Configuration, rows: Rows, notices: Notices) -> Steps[tuple[Inventory, Namer]]:
    inventory = Inventory(configuration, {})
    yield from inventory.collect()
    namer = Namer(inventory)
    yield from name_typed(inventory.resources, namer)
    yield from refuse_collisions(inventory.resources)
    restore_prefixed_names(inventory.resources, rows)
    if renames := instance_renames(inventory, rows, StateBlocks(inventory, rows).claims(), notices):
        before, inventory = inventory, Inventory(configuration, renames)
        yield from inventory.collect()
        for old, new in zip(before.resources, inventory.resources, strict=True):
            _keep_hash(old, new)
        restore_prefixed_names(inventory.resources, rows)
    rows.withheld |= inventory.uncertain.keys()
    return inventory, namer


def _keep_hash(old: Resource, new: Resource) -> None:
    """Renaming a module instance changes only the start of the names in it."""
    if old.identity and not new.identity:
        new.identity, new.is_provisional = new.scope.name(old.identity.rpartition(".")[2]), old.is_provisional


def _expand(inventory: Inventory, rows: Rows, states: PlanStates, namer: Namer, notices: Notices) -> Steps[None]:
    known = len(inventory.resources)
    yield from expand_loops(inventory, rows, states, notices)
    if added := inventory.resources[known:]:
        yield from name_typed(added, namer)
        yield from refuse_collisions(inventory.resources)
        restore_prefixed_names(added, rows)


def _warn(inventory: Inventory, rows: Rows, notices: Notices) -> None:
    for name, location in inventory.uncertain.items():
        message = f"what `{name}` declares depends on a value that only Carina has, so the plan leaves it out"
        notices.warn("input_unverified", message, location)
    for resource in inventory.resources:
        if resource.is_provisional and not rows.of(resource):
            message = "its name depends on a value that only Carina has, so Carina will give it another"
            notices.warn("input_unverified", message, resource.subject)
    for note in rows.state.notes:
        subject = Subject(note.address.type_name, note.address.identity) if note.address else None
        notices.warn(note.code, note.message, subject)
