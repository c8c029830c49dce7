"""Loops that pass the limit of resources only together are counted before any of them is unrolled."""

from typing import TYPE_CHECKING

from carina_analysis.semantics.incremental.cycles import dependencies
from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.graphs import reachable
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v

if TYPE_CHECKING:
    from carina_analysis.semantics.incremental.analysis import DirectoryAnalysis


def loop_too_many(analysis: "DirectoryAnalysis") -> Unit | None:
    """The long loop that takes the directory's long loops past the limit."""
    total = 0
    for unit in sorted(analysis.index.declaring(NameKey(Namespace.LOOP)), key=analysis.index.position):
        if (rounds := _rounds(analysis, unit)) >= limits.LONG_LOOP and (total := total + rounds) > limits.INSTANCES:
            return unit
    return None


def _rounds(analysis: "DirectoryAnalysis", unit: Unit) -> int:
    """Zero unless the loop is over a literal list or the name of a constant."""
    iterable = unit.loop.iterable if unit.loop else None
    if isinstance(iterable, tree.List):
        return len(iterable.items)
    source = (
        analysis.index.first(NameKey(Namespace.BINDING, iterable.text)) if isinstance(iterable, tree.Name) else None
    )
    value = analysis.facts(source).meaning if source and _is_constant(analysis.index, source) else None
    return len(value.data.parts) if isinstance(value, v.Value) and isinstance(value.data, v.Items | v.Entries) else 0


def _is_constant(index: Index, unit: Unit) -> bool:
    """Evaluating it needs no resource, argument or other directory: each of those declares more than its name."""
    return all(len(each.declares) == 1 for each in reachable([unit], lambda one: dependencies(index, one).values()))
