"""A file's text as a row of chunks, kept up to date under edits."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from carina_analysis.syntax.chunk import Chunk, Shift
from carina_analysis.syntax.lines import Lines
from carina_analysis.syntax.offsets import Offsets
from carina_analysis.syntax.reader import Reading, read_chunk, read_chunks
from carina_analysis.syntax.reuse import Grafter, with_same_tree
from carina_analysis.syntax.source import Source

_NEARBY = 1024
"""A chunk read with more lookahead than this is listed, and any other is found by walking back from an edit."""


class Change(NamedTuple):
    """The chunks that an edit has removed and added."""

    removed: tuple[Chunk, ...]
    added: tuple[Chunk, ...]


class _Run(NamedTuple):
    """The chunks `first:stop` have been read again, and now cover `start:end`."""

    first: int
    stop: int
    start: int
    end: int
    readings: list[Reading]


class Document:
    """A file's text and its chunks, which an edit parses again only where it touches them.

    Offsets are code points. Lines and columns count from 0; an encoding is "utf-8", "utf-16" or "utf-32".
    """

    def __init__(self, text: str, readings: Iterable[Reading] | None = None) -> None:
        """Parse a text. `readings` are those of `read_chunks(text)`, if they have been made already."""
        self._text = text
        self._chunks: list[Chunk] = []
        self._starts = Offsets([], 0)
        self._stored_starts: dict[Chunk, int] = {}
        self._reaches: dict[Chunk, int] = {}
        self._far_sighted: set[Chunk] = set()
        self._known_lines: Lines | None = None
        self._grafter = Grafter()
        self._apply(_Run(0, 0, 0, len(text), list(read_chunks(text) if readings is None else readings)), len(text))

    @property
    def text(self) -> str:
        return self._text

    @property
    def chunks(self) -> Sequence[Chunk]:
        """The chunks in order, as a live view that an edit changes."""
        return self._chunks

    def start_of(self, chunk: Chunk) -> int:
        return self._starts.resolve(self._stored_starts[chunk])

    def chunk_at(self, offset: int) -> Chunk | None:
        """The chunk that holds an offset. The end of the text belongs to the last chunk."""
        if not self._chunks or not 0 <= offset <= len(self._text):
            return None
        return self._chunks[self._index_at(offset)]

    @property
    def line_count(self) -> int:
        return len(self._lines)

    def line_text(self, line: int) -> str:
        """The text of a line without its line break; empty if there is no such line."""
        return self._lines.text_of(line)

    def position(self, offset: int, encoding: str = "utf-32") -> tuple[int, int]:
        return self._lines.position(offset, encoding)

    def offset(self, line: int, column: int, encoding: str = "utf-32") -> int:
        return self._lines.offset(line, column, encoding)

    def replace(self, text: str) -> Change:
        old = self._text
        most = min(len(old), len(text))
        prefix = _agreement(most, lambda i, j: old[i:j] == text[i:j])
        suffix = _agreement(
            most - prefix, lambda i, j: old[len(old) - j : len(old) - i] == text[len(text) - j : len(text) - i]
        )
        return self.edit(prefix, len(old) - suffix, text[prefix : len(text) - suffix])

    def edit(self, start: int, end: int, new_text: str) -> Change:
        old = self._text
        start = min(max(start, 0), len(old))
        end = min(max(end, start), len(old))
        if old[start:end] == new_text:
            return Change((), ())
        text = "".join((old[:start], new_text, old[end:]))
        source, growth = Source(text), len(text) - len(old)
        runs: list[_Run] = []
        for first in self._affected_by(start):
            if not runs or (first >= runs[-1].stop and runs[-1].end < start):
                runs.append(self._read_again(source, first, start, end, growth))
        self._text = text
        if self._known_lines is not None:
            self._known_lines.edit(text, start, end)
        # Only the last run holds the edit; the others come before it.
        changes = [self._apply(run, growth if run is runs[-1] else 0) for run in reversed(runs)][::-1]
        removed = tuple(chunk for change in changes for chunk in change.removed)
        return Change(removed, tuple(chunk for change in changes for chunk in change.added))

    @property
    def _lines(self) -> Lines:
        if self._known_lines is None:
            self._known_lines = Lines(self._text)
        return self._known_lines

    def _index_at(self, offset: int) -> int:
        return max(self._starts.count_through(offset) - 1, 0)

    def _affected_by(self, offset: int) -> list[int]:
        """The index of the chunk at `offset`, after those of the earlier chunks that looked that far."""
        last = self._index_at(offset)
        candidates = self._far_sighted.union(self._chunks[self._index_at(offset - _NEARBY) : last])
        starts = [
            start for chunk in candidates if (start := self.start_of(chunk)) <= offset < start + self._reaches[chunk]
        ]
        return sorted({last, *map(self._index_at, starts)})

    def _read_again(self, source: Source, first: int, start: int, end: int, growth: int) -> _Run:
        """Reads from the chunk `first` on, until a boundary falls where one was before `start:end` was replaced."""
        origin = position = self._starts[first] if self._chunks else 0
        readings: list[Reading] = []
        while position < len(source.text):
            readings.append(self._read(source, position, Shift(start - position, end - position, growth)))
            position += len(readings[-1].chunk.text)
            if position < start or position >= end + growth:
                before = position if position < start else position - growth
                stop = self._index_at(before)
                if stop > first and self._starts[stop] == before:
                    return _Run(first, stop, origin, position, readings)
        return _Run(first, len(self._chunks), origin, position, readings)

    def _read(self, source: Source, position: int, shift: Shift) -> Reading:
        """The chunk at `position`, with the nodes of the one that began there if that holds the whole edit."""
        old = self.chunk_at(position)
        if old is None or self.start_of(old) != position or shift.start < 0 or shift.end > len(old.text):
            return read_chunk(source, position)
        if grafted := self._grafter.read(old, source.text, position, shift):
            return grafted
        chunk, reach = read_chunk(source, position)
        is_same_extent = len(chunk.text) == len(old.text) + shift.growth and chunk.text != old.text
        return Reading(with_same_tree(old, chunk, shift) if is_same_extent else chunk, reach)

    def _apply(self, run: _Run, growth: int) -> Change:
        old = self._chunks[run.first : run.stop]
        unclaimed: dict[object, list[Chunk]] = {}
        for chunk in reversed(old):
            unclaimed.setdefault(_content(chunk), []).append(chunk)
            del self._reaches[chunk]
            self._far_sighted.discard(chunk)
        new, added = [], []
        for chunk, reach in run.readings:
            if unclaimed and (twins := unclaimed.get(_content(chunk))):
                chunk = twins.pop()
            else:
                added.append(chunk)
            new.append(chunk)
            self._reaches[chunk] = reach
            if reach > len(chunk.text) + _NEARBY:
                self._far_sighted.add(chunk)
        removed = tuple(chunk for chunk in old if chunk not in self._reaches)
        for chunk in removed:
            del self._stored_starts[chunk]
        if growth or new != old:
            starts = list(accumulate((len(chunk.text) for chunk in new), initial=run.start))[:-1]
            self._chunks[run.first : run.stop] = new
            moved = self._starts.splice(run.first, run.stop, starts, growth)
            self._stored_starts.update(zip(self._chunks[moved], self._starts.stored[moved], strict=True))
        return Change(removed, tuple(added))


def _content(chunk: Chunk) -> object:
    """All that a chunk's tree depends on."""
    return chunk.text, chunk.problems, chunk.recovered


def _agreement(most: int, agree: Callable[[int, int], bool]) -> int:
    """The longest length up to `most` over which two texts agree, found by comparing ever smaller blocks."""
    length, block = 0, 1 << 14
    while block:
        if length + block <= most and agree(length, length + block):
            length += block
        else:
            block //= 2
    return length
