"""Warnings about names in the state that may cost a resource unless the user writes a `moved` block."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import Create, Delete, Effect
from carina_analysis.plan.names.candidates import Candidates
from carina_analysis.plan.names.identity import written_values
from carina_analysis.plan.notices import Notices
from carina_analysis.semantics.api import Feature
from carina_analysis.state.address import enclosing
from carina_analysis.state.model import Row

_MAX_NAMES = 5


def suggest_moves(new: Iterable[Resource], effects: list[Effect], rows: Rows, notices: Notices) -> None:
    """Warn of each create that has the create-only values of a delete, since it may be the same resource renamed."""
    deleted: dict[str, list[Row]] = defaultdict(list)
    created = set()
    for effect in effects:
        subject = effect.subject
        if isinstance(effect, Create):
            created.add((subject.type, subject.name))
        elif isinstance(effect, Delete) and not (effect.replacement or effect.deposed):
            provider, _, type_name = subject.type.partition(".")
            deleted[subject.type] += filter(None, [rows.get((provider, type_name, subject.name))])
    candidates: dict[str, Candidates] = {}
    for resource in new:
        type_name = resource.declared.type_name
        if type_name not in deleted or (type_name, resource.identity) not in created:
            continue
        if type_name not in candidates:
            candidates[type_name] = Candidates(deleted[type_name], resource.schema)
        if values := written_values(resource, rows):
            equal = candidates[type_name].each(candidates[type_name].compare(values).all_equal)
            if names := [row.address.identity for _, row in islice(equal, _MAX_NAMES)]:
                notices.warn("move_suggested", _suggestion(resource, names), resource.subject)


def _suggestion(resource: Resource, names: list[str]) -> str:
    if len(names) > 1:
        listed = ", ".join(f"`{name}`" for name in names)
        advice = "if it is one of them, write a `moved` block"
        return f"it has the create-only values of {listed}, which are destroyed; {advice}"
    return (
        f"it has the create-only values of `{names[0]}`, which is destroyed; if they are one resource, "
        f"write a `moved` block from `{names[0]}` to `{resource.identity}`"
    )


def warn_of_numbered_loops(inventory: Inventory, rows: Rows, notices: Notices) -> None:
    """Warn of each list loop whose rows are numbered, since a Carina that keys such loops would destroy them."""
    releases = inventory.configuration.releases
    if releases.is_set or not (inventory.numbered_loops and releases.may_have(Feature.LATER_SYNTAX)):
        return
    stored = {name for row in rows for name in enclosing(row.address.identity)}
    warned = set()
    for name, location in inventory.numbered_loops.items():
        if f"{name}[0]" in stored and location not in warned:
            warned.add(location)
            message = (
                f"the instances of `{name}` are numbered in the state, and the plan keeps them so; "
                "a Carina newer than 0.15 names them by their elements, and needs a `moved` block for each"
            )
            notices.warn("loop_numbered", message, location)


def warn_of_keyed_rows(inventory: Inventory, rows: Rows, notices: Notices) -> None:
    """Warn of each list loop that its sources number while its rows have keys, since the two suggest two releases."""
    releases, loops = inventory.configuration.releases, inventory.numbered_loops | inventory.loops_without_keys
    if releases.is_set or not (loops and releases.may_have(Feature.KEYED_LIST_LOOPS)):
        return
    stored = {name for row in rows for name in enclosing(row.address.identity)[1:]}
    numbered = {name for row in rows for name in enclosing(row.address.identity) if name.endswith("[0]")}
    for name, location in loops.items():
        if name in stored and f"{name}[0]" not in numbered:
            message = (
                f"the state names the instances of `{name}` by keys, but the plan numbers them, because of a number "
                "as a subscript or elements that cannot be keys; a Carina newer than 0.15 refuses these sources instead"
            )
            notices.warn("loop_numbered", message, location)
