"""A position with the tree and the Facts around it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from carina_analysis.ide.secrets import SecretText
from carina_analysis.semantics.api import DirectoryAnalysis, Facts, Scope, Unit
from carina_analysis.syntax import tree
from carina_analysis.workspace.workspace import Workspace


@dataclass(frozen=True)
class Cursor:
    """A position in a unit, with all that is known there."""

    workspace: Workspace
    analysis: DirectoryAnalysis
    unit: Unit
    facts: Facts
    base: int
    """Where the unit's chunk starts in the file. Nodes, Facts and `offset` count from there."""
    offset: int
    nodes: list[tree.Node]
    """Those that touch the position, from the statement inward."""

    @property
    def scope(self) -> Scope:
        return self.unit.scopes.at(self.offset)

    @cached_property
    def secrets(self) -> SecretText:
        return SecretText(self.workspace, self.analysis)

    def text(self, start: int, end: int) -> str:
        return self.unit.chunk.text[start:end]


def analysis_of(workspace: Workspace, directory: Path) -> DirectoryAnalysis:
    """The analysis that editor features use for a directory. A module is seen as its first caller sees it."""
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
    return Cursor(workspace, analysis, unit, analysis.facts(unit), base, offset - base, nodes)
