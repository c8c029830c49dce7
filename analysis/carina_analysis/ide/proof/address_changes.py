"""What an edit does to the names under which resources are stored, found by comparing the addresses of two plans.

Resources are paired in the order of their declarations, so the edit must keep that order.
"""

import re
from typing import NamedTuple

from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.plan.model import AddressList, DynamicGroup, Location, PlannedAddress
from carina_analysis.state.address import enclosing

_STEP = re.compile(r"\[[0-9]+\]|\['.*?'\]|\.?[^.\[]+|.")


class AddressChange(NamedTuple):
    """The name of one resource before and after an edit."""

    type: str
    old: str
    new: str
    stored: str | None
    """What the state calls it, or would if it is there. A resource without `let` can differ from `old`."""
    file: str
    """The root's file that declares it or calls its module."""


class Pair(NamedTuple):
    """One resource in the plans before and after an edit."""

    before: PlannedAddress
    after: PlannedAddress

    @property
    def new_name(self) -> str:
        """The name that it is to have, with its loops numbered or keyed as they were.

        A loop under a new name has no rows to show its naming, until `moved` blocks with this name do.
        """
        old, new = _STEP.findall(self.before.subject.name), _STEP.findall(self.after.subject.name)
        if len(old) != len(new):
            return self.after.subject.name
        return "".join(now if _is_number(now) == _is_number(was) else was for was, now in zip(old, new, strict=True))

    @property
    def location(self) -> Location:
        """The root's statement that declares it or calls its module."""
        subject = self.before.subject
        location = subject.module.location if subject.module else subject.location
        assert location is not None
        return location


class Pairing(NamedTuple):
    """The addresses of two plans, side by side."""

    resources: list[Pair]
    unlisted: list[tuple[DynamicGroup, DynamicGroup]]
    """The groups whose members one of the plans does not know."""

    def owned_rows(self) -> set[tuple[str, str]]:
        """The type and name of each row that belongs to a resource before the edit."""
        return {(before.subject.type, before.stored) for before, _ in self.resources if before.stored}


def paired(before: AddressList, after: AddressList) -> Pairing:
    """Pair each resource and group with itself after the edit."""
    (old_fixed, old_looped), (new_fixed, new_looped) = _split(before), _split(after)
    if [group.is_listed for group in before.groups] != [group.is_listed for group in after.groups]:
        # Members with hashed names count as fixed, and come last. They can be paired once both plans list them.
        shorter = min(len(old_fixed), len(new_fixed))
        old_fixed, new_fixed = old_fixed[:shorter], new_fixed[:shorter]
    if _types(old_fixed) != _types(new_fixed) or len(before.groups) != len(after.groups):
        raise RefusedError("The edit would change which resources are declared.")
    pairing = Pairing(list(map(Pair, old_fixed, new_fixed)), [])
    for old, new in zip(before.groups, after.groups, strict=True):
        members, later = old_looped.get(old.name, []), new_looped.get(new.name, [])
        if old.is_listed and new.is_listed and _types(members) == _types(later):
            pairing.resources.extend(map(Pair, members, later))
        else:
            pairing.unlisted.append((old, new))
    return pairing


def is_positional(name: str) -> bool:
    """Whether a name has a part like `_for0[1]`, which older releases give to a `for` or `if` without `let`."""
    return any(step.startswith(("_", "._")) for step in _STEP.findall(name))


def _is_number(step: str) -> bool:
    return step.startswith("[") and step[1:-1].isdigit()


def _types(addresses: list[PlannedAddress]) -> list[str]:
    return [address.subject.type for address in addresses]


def _split(addresses: AddressList) -> tuple[list[PlannedAddress], dict[str, list[PlannedAddress]]]:
    """The resources that the sources alone list, and those of each group."""
    names = {group.name for group in addresses.groups}
    groups: dict[str, list[PlannedAddress]] = {}
    for address in addresses.resources:
        group = next((name for name in reversed(enclosing(address.subject.name)) if name in names), "")
        groups.setdefault(group, []).append(address)
    return groups.pop("", []), groups
