"""What a refactoring is offered for, and what is offered."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.ide.cursor import Cursor, analysis_of, cursor_at
from carina_analysis.ide.proof.edit import Edit
from carina_analysis.semantics.api import DirectoryAnalysis, Unit
from carina_analysis.syntax.document import Document
from carina_analysis.workspace.workspace import Workspace


class Kind(StrEnum):
    """The group in which an editor lists a refactoring."""

    EXTRACT = "refactor.extract"
    EXTRACT_MODULE = "refactor.extract.module"
    INLINE = "refactor.inline"
    MOVE = "refactor.move"
    REWRITE = "refactor.rewrite"
    REWRITE_LOOP = "refactor.rewrite.loop"


@dataclass(frozen=True)
class Selection:
    """A stretch of a file, which may be empty."""

    workspace: Workspace
    path: Path
    document: Document
    start: int
    end: int

    @cached_property
    def analysis(self) -> DirectoryAnalysis:
        return analysis_of(self.workspace, self.path.parent)

    @cached_property
    def cursor(self) -> Cursor | None:
        """The position of its start."""
        return cursor_at(self.workspace, self.path, self.start)

    @cached_property
    def units(self) -> list[Unit]:
        """The top-level statements that it touches, in order."""
        found = []
        for chunk in self.document.chunks:
            base = self.document.start_of(chunk)
            if base > self.end:
                break
            if (node := chunk.statement) and self._touches(base + node.start, base + node.end):
                found += [unit for unit in self.analysis.index.units_in(chunk) if unit.node is node]
        return found

    def _touches(self, start: int, end: int) -> bool:
        if self.start == self.end:
            return start <= self.start <= end
        return start < self.end and self.start < end


class Refactoring(NamedTuple):
    """A change on offer. Its title tells it from the others of the same selection."""

    kind: Kind
    title: str
    build: Callable[[str], Edit]
    """Makes the edit, given the name for what is new. Raises `RefusedError` if it cannot be made."""
    name: str | None = None
    """The name that is suggested, if the user may choose one."""


Offer: TypeAlias = Callable[[Selection], Iterator[Refactoring]]
