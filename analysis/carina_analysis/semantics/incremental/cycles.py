"""Units that need each other's results. Each sees only an outline of the others, so the order of checking is moot."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model.graphs import components
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.units import Mention, Unit
from carina_analysis.semantics.operations.builtins import BUILTINS
from carina_analysis.syntax import tree
from carina_analysis.typesystem.codes import Code


class CycleEdge(NamedTuple):
    """A name that cannot be evaluated before the unit that mentions it."""

    unit: Unit
    code: Code | None
    """What to report; None if the instances of loops and modules may well be free of cycles."""
    group: tuple[Unit, ...]


CycleEdges: TypeAlias = Mapping[NameKey, CycleEdge]
NO_CYCLE_EDGES: CycleEdges = {}


def dependencies(index: Index, unit: Unit) -> dict[NameKey, Unit]:
    found = {}
    for key, mention in unit.mentions.items():
        if (other := index.first(key)) and not (mention is Mention.CALLED and _names_a_function(index, key.name)):
            found[key] = other
    return found


def _names_a_function(index: Index, name: str) -> bool:
    return name in BUILTINS or index.declares(NameKey(Namespace.FUNCTION, name))


def cycle_edges_of(index: Index, group: list[Unit]) -> dict[Unit, CycleEdges]:
    members = tuple(sorted(group, key=index.position))
    inside = set(group)
    needs = {unit: {k: other for k, other in dependencies(index, unit).items() if other in inside} for unit in group}

    def sure(unit: Unit) -> list[Unit]:
        return [other for key, other in needs[unit].items() if _is_sure(unit, unit.mentions[key], other)]

    ring = {unit: (ring[0], _code(ring)) for ring in components(group, sure) for unit in ring}
    return {
        unit: {
            key: CycleEdge(other, ring[unit][1] if other in sure(unit) and ring[other] == ring[unit] else None, members)
            for key, other in needs[unit].items()
        }
        for unit in group
    }


def _value(unit: Unit) -> tree.Node:
    return unit.node.value if isinstance(unit.node, tree.Let) else unit.node


def _is_sure(unit: Unit, mention: Mention, other: Unit) -> bool:
    if isinstance(_value(unit), tree.ModuleCall | tree.For) or mention is Mention.CONDITIONAL:
        return False
    return mention is not Mention.BARE or not isinstance(_value(other), tree.Resource)


def _code(ring: list[Unit]) -> Code:
    of_resources = any(isinstance(_value(unit), tree.Resource | tree.Wait) for unit in ring)
    return Code.DEPENDENCY_CYCLE if of_resources else Code.CYCLIC_BINDING
