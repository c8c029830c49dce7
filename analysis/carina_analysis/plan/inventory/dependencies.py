"""Who depends on whom in the sources."""

from collections.abc import Iterable

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.notices import NoPlanError, notice
from carina_analysis.plan.values.symbols import name_of, references_in
from carina_analysis.semantics.api import components, mentioned
from carina_analysis.state.address import enclosing
from carina_analysis.typesystem.values import Value

_MAX_NAMES = 8


def names_in(value: Value) -> set[str]:
    return {*map(name_of, mentioned(value)), *[name_of(reference.address) for reference in references_in(value)]}


class DependencyGraph:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._loops = {loop.name for loop in inventory.loops}
        self._output_names: dict[str, set[str]] = {}

    def expand(self, names: Iterable[str]) -> tuple[str, ...]:
        """A module instance stands for what its outputs refer to, and a deferred loop for its instances."""
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self._outputs(name)
                pending += self._loops.intersection(enclosing(name)) if self._loops else ()
        return tuple(sorted(found))

    def in_order(self) -> Steps[list[Resource]]:
        """Every resource after those that it depends on."""
        resources, waits = self._inventory.resources, self._inventory.waits
        bound = {resource.binding: resource for resource in resources}

        def direct(node: Resource | str) -> list[Resource | str]:
            names = (
                node.dependencies if isinstance(node, Resource) else waits[node].dependencies if node in waits else ()
            )
            return [bound.get(name, name) for name in sorted(names)]

        def onward(node: Resource | str) -> list[Resource | str]:
            behind = () if isinstance(node, Resource) else sorted(self._outputs(node))
            return [*direct(node), *[bound.get(name, name) for name in behind]]

        ordered = []
        nodes: list[Resource | str] = [*resources]
        for group in components(nodes, onward):
            # A circle through the outputs of modules need not be one between their resources.
            members = set(group)
            for cycle in components(group, lambda node: filter(members.__contains__, direct(node))):  # noqa: B023
                found = [node for node in cycle if isinstance(node, Resource)]
                if found and (len(cycle) > 1 or found[0].binding in found[0].dependencies):
                    raise _cycle(found)
                ordered += found
            yield
        return ordered

    def _outputs(self, name: str) -> set[str]:
        if (instance := self._inventory.instances.get(name)) and name not in self._output_names:
            self._output_names[name] = set().union(*map(names_in, instance.outputs.values()))
        return self._output_names.get(name, set())


def _cycle(cycle: list[Resource]) -> NoPlanError:
    cycle.sort(key=lambda resource: resource.identity)
    names = ", ".join(f"`{resource.identity}`" for resource in cycle[:_MAX_NAMES]) + ", …" * (len(cycle) > _MAX_NAMES)
    message = f"{names} depend on each other in a circle" if len(cycle) > 1 else f"{names} depends on itself"
    return NoPlanError(notice("dependency_cycle", message, cycle[0].subject))
