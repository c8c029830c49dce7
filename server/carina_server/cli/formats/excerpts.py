"""A line of source as a terminal should show it, and where its carets go."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_server.cli.terminal import printable

_LONGEST = 110
"""Code points of a line that are shown."""
_LEAD = 40
"""Of these, how many stand before the carets when a line is cut."""
_CUT = "..."
_MASK = "***"
_TAB = "    "


Place: TypeAlias = tuple[Path, int]
"""A file and a line of it."""


class SourceLine(NamedTuple):
    """A line of source, with the parts that must not be shown."""

    text: str
    hidden: Sequence[range]
    """The columns that spell out a secret."""


class Excerpt(NamedTuple):
    """A line as it is printed. `indent` and `width` place the carets under it, in terminal cells."""

    text: str
    indent: int
    width: int


def excerpt(source: SourceLine, marked: range, encoding: str) -> Excerpt:
    """Cut a line down around the `marked` columns. A secret becomes a mask that does not tell its length."""
    from rich.cells import cell_len  # A run with no excerpt need not load rich.

    line, hidden = source
    first = max(0, min(marked.start - _LEAD, len(line) - _LONGEST))
    stop = min(len(line), first + _LONGEST)
    nearby = [stretch for stretch in hidden if stretch.start < stop and stretch.stop > first]
    masked = {column for stretch in nearby for column in range(max(first, stretch.start), min(stop, stretch.stop))}

    def shown(column: int) -> str:
        if column in masked:
            return "" if column - 1 in masked else _MASK
        return _TAB if line[column] == "\t" else printable(line[column], encoding)

    start = marked.start
    while start in masked and start - 1 in masked:
        start -= 1
    is_plain = not masked and line.isascii() and line.isprintable()
    pieces = line[first:stop] if is_plain else [shown(column) for column in range(first, stop)]
    before = (_CUT if first else "") + "".join(pieces[: start - first])
    inside = "".join(pieces[start - first : marked.stop - first])
    after = "".join(pieces[marked.stop - first :]) + (_CUT if stop < len(line) else "")
    return Excerpt((before + inside + after).rstrip(), cell_len(before), max(cell_len(inside), 1))
