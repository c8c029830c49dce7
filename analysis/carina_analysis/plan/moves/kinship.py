"""What the names of a resource and of a row say about their being one resource."""

from collections import defaultdict
from typing import TypeAlias

from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.state.address import is_index, steps_of

Name: TypeAlias = tuple[str, ...]
"""The steps of a name."""


def differing_starts(old: Name, new: Name) -> tuple[Name, Name]:
    """Two names without the steps that both end in."""
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return old, new


class Kinship:
    """The old names that a resource is likely to have had."""

    def __init__(self, inventory: Inventory) -> None:
        self.moved_groups: defaultdict[Name, set[Name]] = defaultdict(set)
        """For the root, a module instance or a loop, the places from which resources are known to have come to it."""
        self.shifted: set[Name] = set()
        """The module instances of a loop that have given their resources to another instance, or taken another's."""
        self._positions: dict[Name, dict[str, int]] = {steps_of(loop): {} for loop in inventory.keyed_loops}
        for resource in inventory.resources:
            name = steps_of(resource.identity)
            for end, step in enumerate(name):
                if (positions := self._positions.get(name[:end])) is not None:
                    positions.setdefault(step, len(positions))

    def learn(self, old: Name, new: Name) -> bool:
        """Take note of a move, and say whether it shows anything new about the resources beside it."""
        source, target = differing_starts(old, new)
        if target == new or source in self.moved_groups[target]:
            return False
        self.moved_groups[target].add(source)
        if source and target and source[:-1] == target[:-1] and is_index(source[-1]) and is_index(target[-1]):
            self.shifted |= {source, target}
        return True

    def is_shifted(self, name: Name) -> bool:
        return bool(self.shifted) and any(name[:end] in self.shifted for end in range(1, len(name)))

    def like_neighbours(self, name: Name) -> list[Name]:
        """Its old names, if it has come the way that others in its module instance or loop have."""
        for end in reversed(range(len(name) + 1)):
            if sources := self.moved_groups.get(name[:end]):
                return [source + name[end:] for source in sorted(sources)]
        return []

    def numbered(self, name: Name) -> Name:
        """Its name under a release that numbers the instances of every loop over a list."""
        return tuple(
            f"[{self._positions[name[:end]][step]}]" if name[:end] in self._positions else step
            for end, step in enumerate(name)
        )
