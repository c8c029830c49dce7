"""Finding the rows of anonymous module instances, and of statements whose instances we cannot list."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.rows import RowKey, Rows
from carina_analysis.plan.names.reconciler import UNKNOWN_INPUT, ambiguity_message
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.hashes import hashed_name_in, nearest, similarity_of
from carina_analysis.state.address import enclosing


def instance_renames(inventory: Inventory, rows: Rows, claimed: set[RowKey], notices: Notices) -> dict[str, str]:
    """The name that the state has for each anonymous module instance whose arguments were edited."""
    anonymous = [name for name, instance in inventory.instances.items() if instance.is_anonymous]
    if not anonymous:
        return {}
    stored = {prefix for row in rows for prefix in enclosing(row.address.identity)[1:]}
    taken = {prefix for *_, identity in claimed for prefix in enclosing(identity)}
    free: dict[str, dict[str, int]] = defaultdict(dict)
    for name in sorted(stored - taken - inventory.instances.keys()):
        if (similarity := similarity_of(name)) is not None:
            free[name.rpartition("_")[0]][name] = similarity
    renames = {}
    for name in anonymous:
        alike = free[name.rpartition("_")[0]]
        if name in stored or name in taken or not alike:
            continue
        if rows.is_assumed or not inventory.instances[name].is_provisional:
            found = nearest(similarity_of(name) or 0, alike)
        elif len(alike) == 1:
            found = next(iter(alike))
        else:
            rows.withheld |= {name, *alike}
            notices.warn("input_unverified", ambiguity_message(name, UNKNOWN_INPUT, alike))
            continue
        if found:
            renames[name] = found
            del alike[found]
    return renames


def unowned_hashed_names(inventory: Inventory, rows: Rows, prefixes: Sequence[str]) -> Iterator[str]:
    """The stored names of resources and module instances that are a prefix and a hash, and that nothing declares."""
    if not prefixes:
        return
    declared = {resource.identity for resource in inventory.resources} | inventory.instances.keys()
    for row in rows:
        if (name := hashed_name_in(row.address.identity, prefixes)) and name not in declared:
            yield name
