"""What an edit does to the names under which resources are stored, found by comparing the addresses of two plans."""

import re
from typing import NamedTuple

from carina_analysis.ide.proof.provenance import Matching, Provenance
from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.jobs import pausing
from carina_analysis.plan.model import AddressList, DynamicGroup, Location, PlannedAddress, TrailStep
from carina_analysis.state.address import enclosing, keyed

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
    new_name: str
    """The name that it is to have, with its loops numbered or keyed as they were.

    A loop under a new name has no rows to show its naming, until `moved` blocks with this name do.
    """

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
        return {(before.subject.type, before.stored) for before, _, _ in self.resources if before.stored}


def paired(before: AddressList, after: AddressList, provenance: Provenance) -> Pairing:
    """Pair each resource and group with itself after the edit."""
    (old_fixed, old_looped), (new_fixed, new_looped) = _split(before), _split(after)
    groups, fixed = provenance.matched(before.groups, after.groups), provenance.matched(old_fixed, new_fixed)
    if not (groups.is_complete and fixed.is_complete and _have_same_types(fixed)):
        raise RefusedError("The edit would change which resources are declared.")
    pairs, unlisted = fixed.pairs, []
    for old, new in groups.pairs:
        members = provenance.matched(old_looped.get(old.name, []), new_looped.get(new.name, []))
        if old.is_listed and new.is_listed and members.is_complete and _have_same_types(members):
            pairs += members.pairs
        else:
            unlisted.append((old, new))
    return Pairing([Pair(old, new, _new_name(old, new, provenance)) for old, new in pausing(pairs)], unlisted)


def is_positional(name: str) -> bool:
    """Whether a name has a part like `_for0[1]`, which older releases give to a `for` or `if` without `let`."""
    return any(step.startswith(("_", "._")) for step in _STEP.findall(name))


def _new_name(before: PlannedAddress, after: PlannedAddress, provenance: Provenance) -> str:
    formers = provenance.former_steps(before.trail)
    if len(formers) != len(after.trail):
        return after.subject.name
    return ".".join(map(_named_as_before, formers, after.trail))


def _named_as_before(former: TrailStep | None, step: TrailStep) -> str:
    was, now = _subscript(former) if former else "", _subscript(step)
    if former and was and now and isinstance(former.key, int) != isinstance(step.key, int):
        return step.name.removesuffix(now) + was
    return step.name


def _subscript(step: TrailStep) -> str:
    """How a step's name spells its round, if it does. A hash does not."""
    subscript = "" if step.key is None else keyed("", step.key)
    return subscript if step.name.endswith(subscript) else ""


def _have_same_types(matching: Matching[PlannedAddress]) -> bool:
    return all(old.subject.type == new.subject.type for old, new in matching.pairs)


def _split(addresses: AddressList) -> tuple[list[PlannedAddress], dict[str, list[PlannedAddress]]]:
    """The resources that the sources alone list, and those of each group."""
    names = {group.name for group in addresses.groups}
    listed = {_loop_at(group.trail): group.name for group in addresses.groups if group.is_listed}
    groups: dict[str, list[PlannedAddress]] = {}
    for address in pausing(addresses.resources):
        # A hashed name does not show its loop, but the trail does.
        loops = (_loop_at(address.trail[: end + 1]) for end in range(len(address.trail)))
        by_name = (name for name in reversed(enclosing(address.subject.name)) if name in names)
        group = next(by_name, "") or next(filter(None, map(listed.get, loops)), "")
        groups.setdefault(group, []).append(address)
    return groups.pop("", []), groups


def _loop_at(trail: tuple[TrailStep, ...]) -> tuple[tuple[TrailStep, ...], Location]:
    """The module instance and the statement that a trail ends in, whatever the round."""
    return trail[:-1], trail[-1].location
