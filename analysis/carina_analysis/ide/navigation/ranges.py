"""What can be folded, and how a selection grows."""

from collections.abc import Iterator
from typing import NamedTuple

from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem.values import Span

_BRACKETED = (tree.Body, tree.Branch, tree.List, tree.Call, tree.Group, tree.StructType, tree.Arguments, tree.Outputs)


class Fold(NamedTuple):
    """Lines that an editor can hide."""

    first_line: int
    last_line: int
    is_comment: bool


def folds(document: Document) -> list[Fold]:
    """The longest fold of each line that has any. The line of a closing bracket stays visible."""
    longest: dict[int, Fold] = {}
    for fold in sorted([*_code_folds(document), *_comment_folds(document)]):
        if fold.last_line > fold.first_line:
            longest[fold.first_line] = fold
    return list(longest.values())


def selections(document: Document, offset: int) -> list[Span]:
    """The spans around an offset, from the innermost outward, each larger than the one before."""
    found = [(0, len(document.text))]
    if chunk := document.chunk_at(offset):
        base = document.start_of(chunk)
        for start, end in _around(chunk, offset - base):
            inner, outer = (base + start, base + end), found[-1]
            if inner != outer and outer[0] <= inner[0] <= offset <= inner[1] <= outer[1]:
                found.append(inner)
    return found[::-1]


def _around(chunk: Chunk, offset: int) -> Iterator[Span]:
    nodes = tree.nodes_at(chunk.statement, offset) if chunk.statement else []
    for node in nodes:
        yield span(node)
        if isinstance(node, tree.String) and node.quoting is not tree.Quoting.HEREDOC:
            yield node.start + 1, node.end - 1
    yield from ((comment.start, comment.end) for comment in chunk.comments)


def _code_folds(document: Document) -> Iterator[Fold]:
    for chunk in document.chunks:
        base = document.start_of(chunk)
        if chunk.statement is None:
            continue
        for node in tree.walk(chunk.statement):
            if isinstance(node, (*_BRACKETED, tree.String)):
                text = chunk.text[node.start : node.end].rstrip()
                first, last = (document.position(base + node.start + length)[0] for length in (0, len(text)))
                is_closed = isinstance(node, tree.String) or text.endswith(("}", "]", ")"))
                yield Fold(first, last - is_closed, is_comment=False)


def _comment_folds(document: Document) -> Iterator[Fold]:
    """Comments on neighbouring lines of their own make one fold."""
    run: Fold | None = None
    for chunk in document.chunks:
        base = document.start_of(chunk)
        for comment in chunk.comments:
            (first, column), (last, _) = document.position(base + comment.start), document.position(base + comment.end)
            if not document.line_text(first)[:column].strip():
                run = Fold(run.first_line if run and run.last_line + 1 == first else first, last, is_comment=True)
                yield run
