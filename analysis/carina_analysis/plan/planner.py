"""The steps from declarations and state to a plan. Their order decides the result, and it is Carina's."""

from carina_analysis.plan.comparing.exports import export_changes
from carina_analysis.plan.effects.selecting import Selection
from carina_analysis.plan.effects.state_blocks import StateBlocks
from carina_analysis.plan.inputs import Configuration, States, Steps
from carina_analysis.plan.inventory.collecting import Inventory
from carina_analysis.plan.inventory.dependencies import Dependencies
from carina_analysis.plan.inventory.members import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import Plan, Subject
from carina_analysis.plan.naming.generating import Namer, name_typed, name_untyped, refuse_collisions
from carina_analysis.plan.naming.reconciling import Reconciler, instance_renames, restore_prefixed_names
from carina_analysis.plan.naming.roster import roster_of
from carina_analysis.plan.notices import NoPlanError, Notices
from carina_analysis.plan.resolving.desiring import desire
from carina_analysis.plan.resolving.loops import defer_loops, expand_loops
from carina_analysis.plan.resolving.obligations import run_obligations
from carina_analysis.plan.resolving.tables import Tables


def make_plan(configuration: Configuration, states: States, notices: Notices) -> Steps[Plan]:
    """`notices` has what was found while the inputs were gathered."""
    try:
        return (yield from _plan(configuration, states, notices))
    except NoPlanError as stop:
        return no_plan(stop, states.description, notices)


def no_plan(stop: NoPlanError, state: str, notices: Notices) -> Plan:
    errors = {(each.code, each.type, each.name) if each.name else each: each for each in stop.problems}
    return Plan(state, errors=tuple(errors.values()), warnings=tuple(notices.warnings.values()))


def _plan(configuration: Configuration, states: States, notices: Notices) -> Steps[Plan]:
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

    dependencies, tables = Dependencies(inventory), Tables(inventory, rows, states)
    yield
    resources = yield from dependencies.in_order()
    yield from desire(resources, inventory, rows, tables)
    yield from name_untyped(resources, rows)
    if provisional := [each for each in resources if each.provisional and not (each.schema or rows.of(each))]:
        reconciler = Reconciler(resources, rows, blocks.claims(), namer)
        for resource in provisional:
            reconciler.match_provisional(resource, notices)

    selection = Selection(inventory, rows, dependencies, notices)
    yield from selection.choose(resources, blocks.move_targets())
    effects = defer_loops(blocks.apply(selection.effects, tables.value), inventory, dependencies)
    yield
    exports = export_changes(inventory, states.own.exports, tables, notices)
    owed = yield from run_obligations(inventory, Tables(inventory, rows, states, selection.replaced), notices)
    _warn(inventory, rows, notices)
    errors, warnings = tuple(notices.errors.values()), tuple(notices.warnings.values())
    roster = yield from roster_of(inventory, rows, deferred)
    return Plan(states.description, tuple(effects), exports, errors, warnings, owed, roster)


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
        new.identity, new.provisional = new.scope.name(old.identity.rpartition(".")[2]), old.provisional


def _expand(inventory: Inventory, rows: Rows, states: States, namer: Namer, notices: Notices) -> Steps[None]:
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
        if resource.provisional and not rows.of(resource):
            message = "its name depends on a value that only Carina has, so Carina will give it another"
            notices.warn("input_unverified", message, resource.subject)
    for note in rows.state.notes:
        subject = Subject(note.address.type_name, note.address.identity) if note.address else None
        notices.warn(note.code, note.message, subject)
