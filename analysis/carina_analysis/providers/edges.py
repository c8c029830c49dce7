"""Assignability edges: a provider's word that a value of one identity may stand where another is wanted."""

from collections import defaultdict
from collections.abc import Iterable

from carina_analysis.providers import wire
from carina_analysis.providers.scalars import identity
from carina_analysis.typesystem.identity import Identity


class Edges:
    """The edges of one provider, and where chains of them lead."""

    def __init__(self, edges: Iterable[wire.Edge] = ()) -> None:
        self._sources: defaultdict[Identity, set[Identity]] = defaultdict(set)
        self._closed: dict[Identity, frozenset[Identity]] = {}
        for edge in edges:
            self._sources[identity(edge.sink)].add(identity(edge.source))

    def admitted_by(self, sink: Identity | None) -> frozenset[Identity]:
        """Every other identity from which a chain of edges leads to `sink`."""
        if sink is None or sink not in self._sources:
            return frozenset()
        if sink not in self._closed:
            found, pending = {sink}, [sink]
            while pending:
                fresh = self._sources.get(pending.pop(), set()) - found
                found |= fresh
                pending += fresh
            self._closed[sink] = frozenset(found - {sink})
        return self._closed[sink]


NO_EDGES = Edges()
