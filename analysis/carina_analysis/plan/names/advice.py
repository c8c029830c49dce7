"""Warnings about names in the state that may cost a resource unless the user writes a `moved` block."""

from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.notices import Notices
from carina_analysis.semantics.api import Feature
from carina_analysis.state.address import enclosing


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
