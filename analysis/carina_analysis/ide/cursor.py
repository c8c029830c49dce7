"""A position with the tree and the Facts around it."""

from dataclasses import dataclass
from pathlib import Path

from carina_analysis.semantics.api import DirectoryAnalysis, Facts, Unit
from carina_analysis.syntax import tree
from carina_analysis.workspace.workspace import Workspace


@dataclass(frozen=True)
class Cursor:
    analysis: DirectoryAnalysis
    unit: Unit
    facts: Facts
    base: int
    """Where the unit's chunk starts in the file. Nodes, Facts and `offset` count from there."""
    offset: int
    nodes: list[tree.Node]
    """Those that touch the position, from the statement inward."""

    def text(self, start: int, end: int) -> str:
        return self.unit.chunk.text[start:end]


def analysis_of(workspace: Workspace, directory: Path) -> DirectoryAnalysis:
    """A module is seen as its first caller sees it."""
    return next(iter(workspace.views(directory)), None) or workspace.analysis(directory)


def cursor_at(workspace: Workspace, path: Path, offset: int) -> Cursor | None:
    document = workspace.document(path)
    chunk = document.chunk_at(offset) if document else None
    if document is None or chunk is None:
        return None
    analysis = analysis_of(workspace, path.parent)
    base = document.start_of(chunk)
    nodes = tree.nodes_at(chunk.statement, offset - base) if chunk.statement else []
    units = analysis.index.units_in(chunk)
    unit = next((unit for unit in reversed(units) if unit.node in nodes), units[0])
    return Cursor(analysis, unit, analysis.facts(unit), base, offset - base, nodes)
