"""Folding constants: evaluating a unit without reading any other directory or any state.

Where a `source` leads and where the state is kept must be known before either is read.
"""

from pathlib import Path
from typing import assert_never, cast

from carina_analysis.jobs import uninterrupted
from carina_analysis.semantics.evaluate.check import check
from carina_analysis.semantics.evaluate.context import UnitRun
from carina_analysis.semantics.incremental.cycles import dependencies, in_dependency_order
from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model import queries as q
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.graphs import reachable
from carina_analysis.semantics.model.links import source_expression
from carina_analysis.semantics.model.loop_naming import LoopHistory
from carina_analysis.semantics.model.releases import decide_release
from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code


class Constants:
    """Folds the units of one directory, and remembers each result while the units that it needed stay."""

    def __init__(self, directory: Path, profile: q.Profile, index: Index) -> None:
        self.directory = directory
        self.profile = profile
        self._index = index
        self._results: dict[Unit, tuple[list[Unit], Facts]] = {}
        self._folded: dict[Unit, Facts] = {}
        """The units of the fold that is under way."""

    def fold(self, unit: Unit) -> Facts:
        """The unit's Facts where all that comes from elsewhere is unknown. Their findings mean nothing."""
        needed = reachable([unit], lambda one: dependencies(self._index, one).values())
        if unit not in self._results or self._results[unit][0] != needed:
            with uninterrupted():
                for group in in_dependency_order(self._index, [unit], lambda _: True):
                    for one, cycle_edges in group.items():
                        self._folded[one] = check(one, UnitRun(self, cycle_edges=cycle_edges))
            self._results[unit] = needed, self._folded[unit]
            self._folded = {}
        return self._results[unit][1]

    def source(self, unit: Unit) -> str | None:
        """The `source` of a unit's `use` or `upstream_state`."""
        if (node := source_expression(unit)) is None:
            return None
        if isinstance(node, tree.String) and node.constant is not None:
            return node.constant
        value = self.fold(unit).values.get(tree.span(node))
        return value.data.text if value and isinstance(value.data, v.Text) and not value.secret else None

    def forget(self, unit: Unit) -> None:
        self._results.pop(unit, None)

    def answer(self, query: q.Query[q.Answer]) -> q.Answer:
        return cast(q.Answer, self._answer(cast(q.AnyQuery, query)))

    def _answer(self, query: q.AnyQuery) -> object:
        match query:
            case q.MeaningOf():
                unit = self._index.first(query.key)
                return unit and query.of(self._folded[unit].meaning)
            case q.Names() | q.Declaring() | q.FirstDuplicate() | q.Precedes() | q.Used():
                return self._index.answer(query)
            case q.Releases():
                return decide_release(self.profile.dialect, self.profile.installed).releases
            case q.WrittenLoopNamings():
                return {}
            case q.DefaultTagKeys():
                return ()
            case q.HistoryOfLoops():
                return LoopHistory()
            case q.ModuleAt():
                return q.Refusal(Code.INVALID_SOURCE, "a module is no constant")
            case q.ExportsAt():
                return q.Exports(self.directory, None)
            case q.SourceOf() | q.ResourceNamed() | q.StateOf() | q.RarerTagStyle() | q.LoopTooMany():
                return None
            case _:
                assert_never(query)
