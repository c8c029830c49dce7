"""Counting long loops before any is unrolled, since they may pass the limit of resources only together."""

from carina_analysis.semantics.incremental.cycles import dependencies
from carina_analysis.semantics.incremental.directory import Directory
from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.graphs import reachable
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v


def loop_too_many(directory: Directory) -> Unit | None:
    """The long loop that takes the directory's long loops past the limit."""
    total = 0
    for unit in sorted(directory.index.declaring(NameKey(Namespace.LOOP)), key=directory.index.position):
        if (rounds := _rounds(directory, unit)) >= limits.LONG_LOOP:
            total += rounds
            if total > limits.INSTANCES:
                return unit
    return None


def _rounds(directory: Directory, unit: Unit) -> int:
    """The rounds of a loop over a literal list or the name of a constant, and zero for any other."""
    iterable = unit.loop.iterable if unit.loop else None
    if isinstance(iterable, tree.List):
        return len(iterable.items)
    if not isinstance(iterable, tree.Name):
        return 0
    source = directory.index.first(NameKey(Namespace.BINDING, iterable.text))
    if source is None or not _is_constant(directory.index, source):
        return 0
    data = directory.value(source).data
    return len(data.parts) if isinstance(data, v.Items | v.Entries) else 0


def _is_constant(index: Index, unit: Unit) -> bool:
    """Whether it needs no resource, argument or other directory. Each of those declares more than its name."""
    return all(len(each.declares) == 1 for each in reachable([unit], lambda one: dependencies(index, one).values()))
