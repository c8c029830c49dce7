"""A finding with the tree and the Facts around it, and the fixes that are made from one."""

from dataclasses import dataclass
from typing import NamedTuple

from carina_analysis.ide.cursor import Cursor
from carina_analysis.ide.deletions import deleted
from carina_analysis.ide.rewrites import Rewrite, written
from carina_analysis.semantics.api import Feature, Finding, Releases, Site
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem.values import Span, Value
from carina_analysis.workspace.workspace import Workspace


class Fix(NamedTuple):
    """The edits that mend a finding, under a title."""

    title: str
    rewrites: tuple[Rewrite, ...]
    preferred: bool = False
    """The one obvious mend, which an editor may offer on a key of its own."""


@dataclass(frozen=True)
class FixContext:
    """A finding, with a cursor at its start."""

    workspace: Workspace
    finding: Finding
    cursor: Cursor

    @property
    def where(self) -> Span:
        return self.finding.site.span

    @property
    def nodes(self) -> list[tree.Node]:
        """The nodes that hold all of the finding, from the statement inward."""
        return [node for node in self.cursor.nodes if node.end >= self.where[1]]

    @property
    def expression(self) -> tuple[tree.Node, Value] | None:
        """The expression that the finding covers, if it covers one."""
        node, value = self.nodes[-1] if self.nodes else None, self.cursor.facts.values.get(self.where)
        return (node, value) if node and value and span(node) == self.where else None

    @property
    def allows_later_syntax(self) -> bool:
        return self.cursor.analysis.answer(Releases()).may_have(Feature.LATER_SYNTAX)

    def text(self, node: tree.Node) -> str:
        return self.cursor.text(node.start, node.end)

    def edit(self, where: Span, text: str) -> Rewrite:
        return self.edit_at(Site(self.cursor.unit, where), text)

    def edit_at(self, site: Site, text: str) -> Rewrite:
        return written(self.workspace, site, text)

    def deletion(self, where: Span) -> tuple[Rewrite, ...]:
        return tuple(deleted(self.workspace, Site(self.cursor.unit, where)))

    def change(self, text: str, preferred: bool = False) -> Fix:
        return Fix(f"Change to `{text}`", (self.edit(self.where, text),), preferred)

    def line_start(self, offset: int) -> int:
        text = self.cursor.unit.chunk.text
        return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1

    def indentation(self, offset: int) -> str:
        line = self.cursor.text(self.line_start(offset), offset)
        return line[: len(line) - len(line.lstrip(" \t"))]

    def has_comment(self, where: Span) -> bool:
        return any(where[0] <= comment.start < where[1] for comment in self.cursor.unit.chunk.comments)
