"""Which declarations depend on which in the sources."""

from collections.abc import Iterable
from typing import TypeAlias

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.notices import NoPlanError, notice
from carina_analysis.plan.values.symbols import name_of, references_in
from carina_analysis.semantics.api import components, mentioned, reachable
from carina_analysis.state.address import enclosing
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

_MAX_NAMES = 8
_Node: TypeAlias = Resource | str
"""A resource, or the name of anything else that can be depended on."""


def names_in(value: Value) -> set[str]:
    """The names that a value mentions or refers to."""
    return {*map(name_of, mentioned(value)), *[name_of(reference.address) for reference in references_in(value)]}


class DependencyGraph:
    """The dependencies between the entries of an inventory, by name."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._bound = {resource.binding: resource for resource in inventory.resources}
        self._loops = {loop.name for loop in inventory.loops}
        self._output_names: dict[str, set[str]] = {}

    def expand(self, names: Iterable[str]) -> tuple[str, ...]:
        """The names, with what the outputs of each module instance refer to and the deferred loop of each instance."""
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self._behind_outputs(name)
                if self._loops:
                    pending += self._loops.intersection(enclosing(name))
        return tuple(sorted(found))

    def names_read_by(self, resource: Resource) -> set[str]:
        """The dependencies of a resource, with what lies behind the module outputs that it reads."""
        references = [reference for found in resource.references.values() for reference in found]
        return resource.dependencies | {name_of(reference.address) for reference in self.through_outputs(references)}

    def through_outputs(self, references: list[v.Reference]) -> Iterable[v.Reference]:
        """The references, with those that lie behind the module outputs which they read."""
        return reachable(references, self._references_in_output)

    def resource(self, binding: str) -> Resource | None:
        return self._bound.get(binding)

    def in_order(self) -> Steps[list[Resource]]:
        """Every resource after those that it depends on. It is an error if they form a cycle."""
        ordered = []
        nodes: list[_Node] = [*self._inventory.resources]
        for group in components(nodes, self._direct_and_through_outputs):
            ordered += self._ordered_group(group)
            yield
        return ordered

    def _ordered_group(self, group: list[_Node]) -> list[Resource]:
        """A cycle through the outputs of modules need not be one between their resources."""
        members, ordered = set(group), []
        for component in components(group, lambda node: filter(members.__contains__, self._direct(node))):
            resources = [node for node in component if isinstance(node, Resource)]
            if resources and (len(component) > 1 or resources[0].binding in resources[0].dependencies):
                raise _cycle_error(resources)
            ordered += resources
        return ordered

    def _direct(self, node: _Node) -> list[_Node]:
        if isinstance(node, Resource):
            return self._nodes(node.dependencies)
        wait = self._inventory.waits.get(node)
        return self._nodes(wait.dependencies) if wait else []

    def _direct_and_through_outputs(self, node: _Node) -> list[_Node]:
        if isinstance(node, Resource):
            return self._direct(node)
        return self._direct(node) + self._nodes(self._behind_outputs(node))

    def _nodes(self, names: set[str]) -> list[_Node]:
        return [self._bound.get(name, name) for name in sorted(names)]

    def _behind_outputs(self, name: str) -> set[str]:
        if (instance := self._inventory.instances.get(name)) and name not in self._output_names:
            self._output_names[name] = set().union(*map(names_in, instance.outputs.values()))
        return self._output_names.get(name, set())

    def _references_in_output(self, reference: v.Reference) -> list[v.Reference]:
        instance = self._inventory.instances.get(name_of(reference.address))
        output = instance.outputs.get(str(reference.path[0])) if instance and reference.path else None
        return references_in(output) if output else []


def _cycle_error(cycle: list[Resource]) -> NoPlanError:
    cycle.sort(key=lambda resource: resource.identity)
    names = [f"`{resource.identity}`" for resource in cycle[:_MAX_NAMES]]
    if len(cycle) > _MAX_NAMES:
        names.append("…")
    problem = "depend on each other in a circle" if len(cycle) > 1 else "depends on itself"
    return NoPlanError(notice("dependency_cycle", f"{', '.join(names)} {problem}", cycle[0].subject))
