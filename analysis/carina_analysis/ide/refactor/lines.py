"""A statement with the comments around it, and the rewrite that puts another above it."""

from carina_analysis.ide.rewrites import Rewrite, written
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


def end_with_comments(unit: Unit) -> int:
    """Where a unit's statement ends, or else the last of the comments beside it."""
    return max([unit.node.end, *(each.end for each in unit.chunk.comments)])
