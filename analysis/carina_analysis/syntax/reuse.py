"""Reusing the nodes of an edited statement, by moving them to their new offsets.

The old chunk gives its nodes away, so its tree must not be read afterwards.
"""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import zip_longest
from operator import attrgetter
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk, Comment, Shift
from carina_analysis.syntax.reader import Reading, read_chunk
from carina_analysis.syntax.source import Source

MANY_ENTRIES = 32
"""From this many on, the entries of a body or a list are reused one by one."""

_HOLDS_DATA = (tree.Let, tree.Resource, tree.ModuleCall, tree.Body, tree.Attribute, tree.Block, tree.List)
_HOLDS_COMMENTS = (
    *_HOLDS_DATA,
    *(tree.Function, tree.For, tree.If, tree.Branch, tree.Arguments, tree.Parameter, tree.Outputs, tree.Output),
    *(tree.Provider, tree.Backend, tree.Use, tree.Upstream, tree.Wait, tree.StateBlock),
)
"""The nodes whose own text no message quotes, so that a comment in them changes no result."""

_Placed = TypeVar("_Placed", tree.Node, Comment)
_START = attrgetter("start")


def with_same_tree(old: Chunk, new: Chunk, shift: Shift) -> Chunk:
    """The new chunk with the old one's tree if only comments and blanks differ, and otherwise as it is."""
    if old.problems or new.problems or (old.statement is None) != (new.statement is None):
        return new
    if old.statement and new.statement:
        around = tree.nodes_at(old.statement, shift.start)
        if any(_is_changed(node, shift) for node in around):
            return new
        for before, after in zip_longest(tree.walk(old.statement), tree.walk(new.statement)):
            if not (before and after and _is_moved_twin(before, after, shift)):
                return new
        _move(tree.walk(old.statement), shift)
    return replace(new, statement=old.statement, shift=shift)


def _is_changed(node: tree.Node, shift: Shift) -> bool:
    return node.start < shift.end and shift.start < node.end and not isinstance(node, _HOLDS_COMMENTS)


def _is_moved_twin(before: tree.Node, after: tree.Node, shift: Shift) -> bool:
    if type(before) is not type(after) or _is_changed(before, shift) or tree.keyword(before) != tree.keyword(after):
        return False
    if isinstance(before, tree.For) and isinstance(after, tree.For) and before.header != after.header:
        return False
    return shift.of(tree.span(before)) == tree.span(after)


def _move(nodes: Iterable[tree.Node], shift: Shift) -> None:
    for node in nodes:
        node.start, node.end = shift.of((node.start, node.end))
        if isinstance(node, tree.For):
            node.in_span = shift.of(node.in_span)


def entries_of(node: tree.Body | tree.List) -> tuple[tree.Node, ...]:
    return node.entries if isinstance(node, tree.Body) else node.items


class _Gaps(NamedTuple):
    """The two stretches of a large body or list that are left out of a parse: before the edit and after it."""

    before: range
    after: range

    def in_text(self, entries: tuple[tree.Node, ...]) -> tuple[slice, slice]:
        """Each goes from the start of one entry to that of another, so the separators stay right."""
        before, after = (slice(entries[gap.start].start, entries[gap.stop].start) for gap in self)
        return before, after


class Grafter:
    """Parses an edited statement without the far entries of its large body or list, and grafts the old ones back in."""

    def __init__(self) -> None:
        self._chunk: Chunk | None = None
        self._nodes: list[tree.Node] = []
        """All the nodes of the chunk that was made last, in order. Moving a slice of these is faster than a walk."""

    def read(self, old: Chunk, source: str, position: int, shift: Shift) -> Reading | None:
        """The chunk at `position` of an edited text, where `old` stood.

        None if the statement is not large, or if the edit may bear on more than its neighbourhood.
        """
        if old.problems or old.statement is None or (large := _large_around(old.statement, shift)) is None:
            return None
        text, entries = source[position:], entries_of(large)
        gaps = _gaps_around(entries, shift)
        before, after = gaps.in_text(entries)
        # A gap that is empty may lie on either side of the edit, so it is put at the edit.
        before = before if gaps.before else slice(shift.start, shift.start)
        after = after if gaps.after else slice(shift.end, shift.end)
        kept = text[: before.start], text[before.stop : after.start + shift.growth], text[after.stop + shift.growth :]
        short, reach = read_chunk(Source("".join(kept)), 0)
        left_out = before.stop - before.start + after.stop - after.start
        if short.problems or short.statement is None or len(short.text) + left_out != len(old.text) + shift.growth:
            return None
        second_gap = len(kept[0]) + len(kept[1])
        widenings = (
            Shift(second_gap, second_gap, after.stop - after.start),
            Shift(before.start, before.start, before.stop - before.start),
        )
        nodes, comments = list(tree.walk(short.statement)), short.comments
        for widening in widenings:
            _move(nodes, widening)
            comments = tuple(Comment(*widening.of((each.start, each.end))) for each in comments)
        twin = next((node for node in nodes if node.start == large.start and type(node) is type(large)), None)
        if not isinstance(twin, tree.Body | tree.List) or not _fits_between(entries_of(twin), entries, gaps, shift):
            return None
        self._graft(old, twin, entries, gaps, nodes, shift)
        moved = [Comment(*shift.of((each.start, each.end))) for each in _within(list(old.comments), after)]
        comments = tuple(sorted([*comments, *_within(list(old.comments), before), *moved], key=_START))
        self._chunk = replace(short, text=text[: len(old.text) + shift.growth], comments=comments)
        return Reading(self._chunk, reach + left_out)

    def _graft(
        self,
        old: Chunk,
        twin: tree.Body | tree.List,
        entries: tuple[tree.Node, ...],
        gaps: _Gaps,
        nodes: list[tree.Node],
        shift: Shift,
    ) -> None:
        """Put the entries that were left out into `twin`. `nodes` are those of the statement that was parsed."""
        assert old.statement
        old_nodes = self._nodes if old is self._chunk else list(tree.walk(old.statement))
        before, after = (_within(old_nodes, gap) for gap in gaps.in_text(entries))
        growth = shift.growth
        for node in after:
            node.start += growth
            node.end += growth
            if type(node) is tree.For:
                node.in_span = shift.of(node.in_span)
        for piece in filter(None, (after, before)):
            at = bisect_left(nodes, piece[0].start, key=_START)
            nodes[at:at] = piece
        self._nodes = nodes
        first, *middle, last = entries_of(twin)
        far_before, far_after = (entries[gap.start : gap.stop] for gap in gaps)
        field = "entries" if isinstance(twin, tree.Body) else "items"
        setattr(twin, field, (first, *far_before, *middle, *far_after, last))


def _large_around(statement: tree.Statement, shift: Shift) -> tree.Body | tree.List | None:
    """The body or list with the most entries that holds the whole edit, if it has many."""
    found: list[tree.Body | tree.List] = []
    for node in tree.nodes_at(statement, shift.start):
        if not isinstance(node, _HOLDS_DATA):
            break
        if isinstance(node, tree.Body | tree.List) and node.start < shift.start and shift.end < node.end:
            found.append(node)
    largest = max(found, key=lambda node: len(entries_of(node)), default=None)
    return largest if largest and len(entries_of(largest)) >= MANY_ENTRIES else None


def _gaps_around(entries: tuple[tree.Node, ...], shift: Shift) -> _Gaps:
    """The entries to leave out: all but the first, the last, and those that the edit touches with one on each side."""
    last = len(entries) - 1
    first_kept = bisect_left(entries, shift.start, key=attrgetter("end")) - 1
    past_kept = bisect_left(entries, shift.end + 1, key=_START) + 1
    first_kept = min(max(first_kept, 1), last)
    return _Gaps(range(1, first_kept), range(min(max(past_kept, first_kept), last), last))


def _fits_between(parsed: tuple[tree.Node, ...], old: tuple[tree.Node, ...], gaps: _Gaps, shift: Shift) -> bool:
    """Whether the entries on both sides of each gap have come out as they were, so that those inside it would too."""
    borders = []
    if gaps.before:
        borders += [(0, 0), (1, gaps.before.stop)]
    if gaps.after:
        borders += [(-2, gaps.after.start - 1), (-1, -1)]
    return len(parsed) >= 3 and all(tree.span(parsed[new]) == shift.of(tree.span(old[at])) for new, at in borders)


def _within(placed: list[_Placed], gap: slice) -> list[_Placed]:
    return placed[bisect_left(placed, gap.start, key=_START) : bisect_left(placed, gap.stop, key=_START)]
