"""Rewrites of whole lines: a statement put above another, and one taken away."""

from carina_analysis.ide.refactor.expressions import Placed
from carina_analysis.ide.rewrites import Rewrite, rewrite, with_own_lines, written
from carina_analysis.semantics.api import Site, Unit
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.workspace.workspace import Workspace


def above(workspace: Workspace, unit: Unit, statement: str) -> Rewrite:
    """Put a statement above that of a unit, and above the comments that lead up to it."""
    start = start_with_comments(unit)
    return written(workspace, Site(unit, (start, start)), statement + "\n\n")


def start_with_comments(unit: Unit) -> int:
    """Where a unit's statement starts, or else the first of the comments right above it."""
    chunk = unit.chunk
    assert chunk.statement is not None
    start = chunk.statement.start
    for comment in reversed(chunk.comments):
        if comment.end <= start and len(LINE_BREAK.findall(chunk.text, comment.end, start)) <= 1:
            start = comment.start
    return start


def removed(workspace: Workspace, placed: Placed, start: int | None = None) -> Rewrite:
    """Take a node away, from `start` on if that is earlier. Its lines go too, if it has them to itself."""
    found = rewrite(workspace, Site(placed.unit, (placed.node.start if start is None else start, placed.node.end)), "")
    document = workspace.document(found.path)
    assert document is not None
    start, end = with_own_lines(document.text, (found.start, found.end))
    return found._replace(start=start, end=end)
