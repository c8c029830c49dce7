"""The probable moves of a plan: who takes part, where each is reported, and in which words."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from carina_analysis.plan.effects.state_blocks import StateBlocks
from carina_analysis.plan.inputs import PlanStates, Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import RowKey, Rows
from carina_analysis.plan.model import Effect, Location, ProbableMove, Update
from carina_analysis.plan.moves.kinship import differing_starts
from carina_analysis.plan.moves.likeness import name_attributes
from carina_analysis.plan.moves.matching import Match, Matcher
from carina_analysis.plan.notices import NoPlanError
from carina_analysis.state.address import steps_of
from carina_analysis.state.model import Row
from carina_analysis.typesystem.codes import Code

_MOST_NAMES = 5


def probable_moves(
    inventory: Inventory,
    resources: list[Resource],
    rows: Rows,
    states: PlanStates,
    effects: Sequence[Effect],
    created_or_replaced: Collection[Resource],
) -> Steps[tuple[ProbableMove, ...]]:
    """The resources that are probably rows under other names. `resources` has each after its dependencies."""
    updates = {(each.subject.type, each.subject.name): each for each in effects if isinstance(each, Update)}
    unsettled = {*created_or_replaced, *(each for each in resources if updates and _is_renamed(each, updates))}
    if not (unsettled and rows.state.rows):
        return ()
    blocks, declared = StateBlocks(inventory, rows), {resource.address.key for resource in resources}
    claimed, kept = blocks.claims(), declared | blocks.removed_rows()
    movable = [each for each in resources if _is_movable(each, rows) and each.address.key not in claimed]
    orphans = [row for row in rows if row.address.key not in kept and _is_live(row, rows)]
    if not (orphans or any(map(rows.existing, unsettled))):
        return ()

    def is_wanted(resource: Resource, row: Row) -> bool:
        return not inventory.configuration.silences(Code.PROBABLE_MOVE, _new_declaration(resource, row))

    matches: list[Match] = []
    with suppress(NoPlanError):  # A value that cannot be computed from a supposed row speaks against the moves.
        matches = yield from Matcher(inventory, rows, states, is_wanted).match(movable, unsettled, orphans)
    order = {resource.address: position for position, resource in enumerate(inventory.resources)}
    matches.sort(key=lambda match: order[match.resource.address])
    return tuple(_move(match, rows, declared) for match in matches)


def describe(move: ProbableMove) -> str:
    """What is wrong and what mends it, in a sentence."""
    name, (first, *others) = move.subject.name, move.sources
    if not move.is_certain:
        listed = ", ".join(f"`{source}`" for source in move.sources[:_MOST_NAMES])
        more = f" or {len(move.sources) - _MOST_NAMES} more" if len(move.sources) > _MOST_NAMES else ""
        doubt = f"one of {listed}{more}" if others else f"{listed}, but so may another resource"
        return f"`{name}` may be {doubt}; if it is, a `moved` block keeps it from being destroyed and created again"
    cure = "a `moved` block keeps it"
    if move.needs_new_name:
        cure += ", but only with a new name for the declaration, since Carina moves nothing between names in use"
    return f"`{name}` is probably `{first}`, which would be destroyed and created again; {cure}"


def _is_renamed(resource: Resource, updates: dict[tuple[str, str], Update]) -> bool:
    """Whether its row is to get another physical name in place."""
    type_name = resource.declared.type_name
    update = updates.get((type_name, resource.identity))
    return update is not None and not name_attributes(type_name, resource.schema).isdisjoint(update.changes)


def _is_movable(resource: Resource, rows: Rows) -> bool:
    row = rows.of(resource)
    is_left_out = rows.is_withheld(resource.identity) or (row is not None and row.unsettled)
    return not (resource.declared.read or resource.is_template or is_left_out)


def _is_live(row: Row, rows: Rows) -> bool:
    return row.identifier is not None and not (row.unsettled or rows.is_withheld(row.address.identity))


def _new_declaration(resource: Resource, row: Row) -> Location:
    """The resource's own statement or, if only the name of a module instance around it is new, that call."""
    new = steps_of(resource.identity)
    source, target = differing_starts(steps_of(row.address.identity), new)
    if source and target:
        for depth, call in enumerate(resource.scope.calls, start=1):
            if len(steps_of(".".join(resource.scope.path[:depth]))) >= len(target):
                return call
    return resource.location


def _move(match: Match, rows: Rows, declared: set[RowKey]) -> ProbableMove:
    resource, row = match.resource, match.rows[0]
    return ProbableMove(
        subject=resource.subject,
        location=_new_declaration(resource, row),
        sources=tuple(map(rows.name_as_read, match.rows)),
        is_certain=match.is_certain and not resource.is_provisional,
        planned_name=row.address.identity,
        needs_new_name=row.address.key in declared or rows.of(resource) is not None,
    )
