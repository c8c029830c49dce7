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
from carina_analysis.syntax.chunk import Chunk, Comment, Problem, Shift
from carina_analysis.syntax.damage import damaged_lines, has_plain_layout, is_self_contained, lists_all_damage
from carina_analysis.syntax.reader import Reading, read_chunk
from carina_analysis.syntax.source import Source
from carina_analysis.syntax.tree import entries_of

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
    if old.problems or new.problems or _code(old) != _code(new):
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


def _code(chunk: Chunk) -> str:
    """The text without its comments and blanks."""
    cuts = [0, *(offset for comment in chunk.comments for offset in (comment.start, comment.end)), len(chunk.text)]
    return "".join("".join(chunk.text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)).split())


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


class _Gaps(NamedTuple):
    """The two stretches of a large body or list that are left out of a parse: before the edit and after it."""

    before: range
    after: range

    def in_text(self, entries: tuple[tree.Node, ...]) -> tuple[slice, slice]:
        """Each goes from the start of one entry to that of another, so the separators stay right."""
        before, after = (slice(entries[gap.start].start, entries[gap.stop].start) for gap in self)
        return before, after

    def between(self, large: tree.Body | tree.List) -> tuple[int, int]:
        """The span between the entries that border on the two gaps."""
        entries = entries_of(large)
        start = entries[self.before.stop].end if self.before else large.start + 1
        return start, entries[self.after.start - 1].start if self.after else large.end - 1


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
        if old.statement is None or (old.problems and old is not self._chunk):
            return None
        touched = _with_damage(shift, old)
        if (large := _large_around(old.statement, touched)) is None:
            return None
        text, entries = source[position:], entries_of(large)
        gaps = _gaps_around(entries, touched)
        before, after = gaps.in_text(entries)
        # A gap that is empty may lie on either side of the edit, so it is put at the edit.
        before = before if gaps.before else slice(shift.start, shift.start)
        after = after if gaps.after else slice(shift.end, shift.end)
        kept = text[: before.start], text[before.stop : after.start + shift.growth], text[after.stop + shift.growth :]
        short, reach = read_chunk(Source("".join(kept)), 0)
        left_out = before.stop - before.start + after.stop - after.start
        if short.statement is None or len(short.text) + left_out != len(old.text) + shift.growth:
            return None
        old_nodes = self._nodes if old is self._chunk else list(tree.walk(old.statement))
        if short.problems:
            start, end = gaps.between(large)
            is_local = lists_all_damage(short) and is_self_contained(text[start : end + shift.growth])
            if not (is_local and has_plain_layout(old, large, old_nodes)):
                return None
        second_gap = len(kept[0]) + len(kept[1])
        widenings = (
            Shift(second_gap, second_gap, after.stop - after.start),
            Shift(before.start, before.start, before.stop - before.start),
        )
        nodes, comments, problems = list(tree.walk(short.statement)), short.comments, short.problems
        for widening in widenings:
            _move(nodes, widening)
            comments = tuple(Comment(*widening.of((each.start, each.end))) for each in comments)
            problems = tuple(_moved_problem(each, widening) for each in problems)
        twin = next((node for node in nodes if node.start == large.start and type(node) is type(large)), None)
        if not isinstance(twin, tree.Body | tree.List) or not _fits_between(entries_of(twin), entries, gaps, shift):
            return None
        self._graft(old_nodes, twin, entries, gaps, nodes, shift)
        moved = [Comment(*shift.of((each.start, each.end))) for each in _within(list(old.comments), after)]
        comments = tuple(sorted([*comments, *_within(list(old.comments), before), *moved], key=_START))
        self._chunk = replace(short, text=text[: len(old.text) + shift.growth], comments=comments, problems=problems)
        return Reading(self._chunk, reach + left_out)

    def _graft(
        self,
        old_nodes: list[tree.Node],
        twin: tree.Body | tree.List,
        entries: tuple[tree.Node, ...],
        gaps: _Gaps,
        nodes: list[tree.Node],
        shift: Shift,
    ) -> None:
        """Put the entries that were left out into `twin`. `nodes` are those of the statement that was parsed."""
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


def _moved_problem(problem: Problem, shift: Shift) -> Problem:
    return Problem(*shift.of((problem.start, problem.end)), problem.message, problem.code)


def _with_damage(shift: Shift, old: Chunk) -> Shift:
    """An edit, widened to the lines that have a syntax error. No entry on those may be reused."""
    if not old.problems:
        return shift
    start, end = damaged_lines(old)
    return Shift(min(start, shift.start), max(end, shift.end), shift.growth)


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
