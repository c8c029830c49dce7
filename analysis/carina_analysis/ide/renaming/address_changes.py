"""What a rename does to the names under which resources are stored, found by comparing two plans."""

from typing import NamedTuple

from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.plan.model import AddressList, DynamicGroup, PlannedAddress
from carina_analysis.state.address import enclosing
from carina_analysis.state.model import State


class AddressChange(NamedTuple):
    type: str
    old: str
    new: str
    stored: str | None
    """What the state calls it, or would if it is there. A resource without `let` can differ from `old`."""
    file: str
    """The root's file that declares it or calls its module."""


def address_changes(
    before: AddressList, after: AddressList, state: State | None, in_module: bool
) -> list[AddressChange]:
    """`state` is None if it is remote. `in_module` says that the renamed name is declared outside the root."""
    (old_fixed, old_looped), (new_fixed, new_looped) = _split(before), _split(after)
    if len(old_fixed) != len(new_fixed) or len(before.groups) != len(after.groups):
        raise RefusedError("The new name would change which resources are declared.")
    pairs = [*zip(old_fixed, new_fixed, strict=True)]
    found: list[AddressChange] = []
    for old, new in zip(before.groups, after.groups, strict=True):
        members, later = old_looped.get(old.name, []), new_looped.get(new.name, [])
        if old.is_listed and new.is_listed and len(members) == len(later):
            pairs += zip(members, later, strict=True)
        else:
            found += _unlisted(old, new.name, state, in_module and old.may_call and not old.is_listed)
    return [change for pair in pairs if (change := _change(*pair, is_remote=state is None))] + found


def _split(addresses: AddressList) -> tuple[list[PlannedAddress], dict[str, list[PlannedAddress]]]:
    """The resources that the sources alone list, and those of each family."""
    names = {group.name for group in addresses.groups}
    groups: dict[str, list[PlannedAddress]] = {}
    for address in addresses.resources:
        group = next((name for name in reversed(enclosing(address.subject.name)) if name in names), "")
        groups.setdefault(group, []).append(address)
    return groups.pop("", []), groups


def _change(before: PlannedAddress, after: PlannedAddress, is_remote: bool) -> AddressChange | None:
    old, new = before.subject, after.subject
    stored = old.name if is_remote else before.stored
    if stored and old.provider_instance != new.provider_instance:
        raise RefusedError(
            f"The state knows `{old.name}` by its provider instance, which `moved` cannot change, "
            "so Carina would destroy it."
        )
    if stored and before.name_dependent_attribute and new.name not in (old.name, stored):
        raise RefusedError(
            f"Carina would replace `{old.name}` even with a `moved` block: under another name it does not "
            f"recognise the stored `{before.name_dependent_attribute}`, which is create-only."
        )
    location = old.module.location if old.module else old.location
    assert location is not None
    return AddressChange(old.type, old.name, new.name, stored, location.file) if old.name != new.name else None


def _unlisted(group: DynamicGroup, name: str, state: State | None, may_differ_inside: bool) -> list[AddressChange]:
    """Only the state knows the members, so only the start of their names can be changed."""
    rows = [row.address for row in state.rows if group.name in enclosing(row.address.identity)] if state else []
    if (may_differ_inside and (rows or state is None)) or (name != group.name and state is None):
        raise RefusedError(f"What `{group.name}` declares is not known here, so its `moved` blocks cannot be written.")
    return [
        AddressChange(
            row.type_name, row.identity, name + row.identity[len(group.name) :], row.identity, group.location.file
        )
        for row in (rows if name != group.name else ())
    ]
