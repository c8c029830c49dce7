"""Checking a statement that its directory does not hold, and without changing anything there."""

from typing import cast

from carina_analysis.semantics.api import Answer, DirectoryAnalysis, Facts, Precedes, Query, Unit, UnitRun, check


def check_beside(analysis: DirectoryAnalysis, unit: Unit) -> Facts:
    """The Facts that a unit would have in a directory."""
    return check(unit, UnitRun(_Queries(analysis, unit)))


class _Queries:
    """Answers the queries of a unit that the directory does not hold, and that so has no place in its order."""

    def __init__(self, analysis: DirectoryAnalysis, unit: Unit) -> None:
        self.directory = analysis.directory
        self.profile = analysis.profile
        self._analysis = analysis
        self._unit = unit

    def answer(self, query: Query[Answer]) -> Answer:
        asked: object = query
        if isinstance(asked, Precedes) and asked.unit is self._unit:
            return cast(Answer, False)
        return self._analysis.answer(query)
