"""The order in which units are checked, and what happens to those that need each other.

Each unit of a cycle sees only an outline of the others, so the result does not depend on which was asked for first.
"""

from collections.abc import Callable, Iterable, Iterator

from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model.cycles import NO_CYCLE_EDGES, CycleEdge, CycleEdges
from carina_analysis.semantics.model.graphs import components
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.scopes import Certainty
from carina_analysis.semantics.model.units import Unit
from carina_analysis.semantics.operations.builtins import BUILTINS
from carina_analysis.syntax import tree
from carina_analysis.typesystem.codes import Code


def dependencies(index: Index, unit: Unit) -> dict[NameKey, Unit]:
    """The units that must be checked before this one, by the names that it looks up."""
    found = {}
    for key, certainty in unit.dependencies.items():
        if (other := index.first(key)) and not (certainty is Certainty.CALLED and _names_a_function(index, key.name)):
            found[key] = other
    return found


def in_dependency_order(
    index: Index, roots: Iterable[Unit], is_wanted: Callable[[Unit], bool]
) -> Iterator[dict[Unit, CycleEdges]]:
    """The roots and the wanted units that they need, each after its dependencies: one by one, or a cycle at once."""
    self_dependent = set()

    def needs(unit: Unit) -> list[Unit]:
        found = list(filter(is_wanted, dependencies(index, unit).values()))
        if unit in found:
            self_dependent.add(unit)
        return found

    for group in components(roots, needs):
        if len(group) > 1 or group[0] in self_dependent:
            yield _cycle_edges(index, group)
        else:
            yield {group[0]: NO_CYCLE_EDGES}


def _names_a_function(index: Index, name: str) -> bool:
    return name in BUILTINS or index.declares(NameKey(Namespace.FUNCTION, name))


def _cycle_edges(index: Index, group: list[Unit]) -> dict[Unit, CycleEdges]:
    """Only a cycle of certain dependencies is an error."""
    members, inside = tuple(sorted(group, key=index.position)), set(group)
    needs = {
        unit: {key: other for key, other in dependencies(index, unit).items() if other in inside} for unit in group
    }
    certain = {
        unit: [other for key, other in needs[unit].items() if _is_certain(unit, unit.dependencies[key], other)]
        for unit in group
    }
    rings = list(components(group, certain.__getitem__))
    ring_of = {unit: number for number, ring in enumerate(rings) for unit in ring}
    codes = list(map(_code, rings))

    def edge(unit: Unit, other: Unit) -> CycleEdge:
        is_error = other in certain[unit] and ring_of[other] == ring_of[unit]
        return CycleEdge(other, codes[ring_of[unit]] if is_error else None, members)

    return {unit: {key: edge(unit, other) for key, other in needs[unit].items()} for unit in group}


def _is_certain(unit: Unit, certainty: Certainty, other: Unit) -> bool:
    if isinstance(unit.subject, tree.ModuleCall | tree.For) or certainty is Certainty.CONDITIONAL:
        return False
    return certainty is not Certainty.BARE or not isinstance(other.subject, tree.Resource)


def _code(ring: list[Unit]) -> Code:
    of_resources = any(isinstance(unit.subject, tree.Resource | tree.Wait) for unit in ring)
    return Code.DEPENDENCY_CYCLE if of_resources else Code.CYCLIC_BINDING
