"""Prints one undamaged statement in Carina's layout."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from carina_analysis.jobs import pause
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.ignore_comments import IgnoreComments
from carina_analysis.syntax.phrases import phrase
from carina_analysis.syntax.trivia import Gap, Trivia

_INDENT = "  "
_NEEDS_DOUBLE_QUOTES = re.compile(r"""\$\{|'|\\[nrt"$]""")
_FIRST_WORD = re.compile(r"\w+|.", re.DOTALL)


class _Style(Enum):
    """How the entries between braces are aligned, and which blank lines they keep."""

    BODY = auto()
    """Aligned in groups, which blank lines and maps part."""
    REWRITTEN = auto()
    """A map that has become a block: a body without its blank lines."""
    MAP = auto()
    """One width; blank lines stay."""
    TIGHT = auto()
    """One width; no blank lines."""
    UNALIGNED = auto()
    """No padding; no blank lines."""


class _Place(NamedTuple):
    """The declaration whose body a value stands in, and the keys that lead to it."""

    owner: tree.Node | None = None
    path: tuple[str, ...] = ()

    def below(self, key: str) -> "_Place":
        return _Place(self.owner, (*self.path, key))


class Printed(NamedTuple):
    """A statement's new text, and the two ways in which its tree is meant to differ from the old one."""

    text: str
    blocks: Mapping[tree.Attribute, str]
    """The attributes that have become blocks, with the name of those."""
    sorted_lists: Mapping[tree.List, tuple[tree.Expression, ...]]
    """The items of each `depends_on`, in their new order."""


_NOWHERE = _Place()
_STYLES: dict[type, _Style] = {tree.StateBlock: _Style.UNALIGNED, tree.Wait: _Style.TIGHT, tree.Parameter: _Style.TIGHT}
_CONDITIONS = ((tree.Wait, ("until",)), (tree.Parameter, ("validation", "condition")))
_SET_OFF: dict[type, tuple[type, ...]] = {tree.For: (tree.Let,), tree.If: (tree.Let, tree.ModuleCall)}
"""The entries of a branch that `carina fmt` indents twice and follows with a blank line.

It looks like an accident, but with any other layout each formatter would undo the other's work.
"""


class Printer:
    """Prints the statement of one chunk, once.

    It writes the lists of `blocks` as blocks, where no comment is in the way.
    """

    def __init__(self, chunk: Chunk, blocks: Mapping[tree.Attribute, str], sorts_dependencies: bool) -> None:
        self._chunk = chunk
        self._text = chunk.text
        self._trivia = Trivia(chunk)
        self._ignores = IgnoreComments(chunk)
        self._possible_blocks = blocks
        self._sorts_dependencies = sorts_dependencies
        self._blocks: dict[tree.Attribute, str] = {}
        self._sorted_lists: dict[tree.List, tuple[tree.Expression, ...]] = {}
        self._output: list[str] = []
        self._depth = 0
        self._line_is_over = False

    def statement(self, node: tree.Statement) -> Printed:
        self._node(node)
        return Printed("".join(self._output), self._blocks, self._sorted_lists)

    def _write(self, text: str) -> None:
        if self._line_is_over:
            self._new_line()
            text = text.lstrip(" ")
        self._output.append(text)

    def _new_line(self, blank: bool = False) -> None:
        self._output.append(("\n\n" if blank else "\n") + _INDENT * self._depth)
        self._line_is_over = False

    def _copy(self, node: tree.Node) -> None:
        self._write(self._trivia.as_written(node.start, node.end))
        self._line_is_over = self._ends_with_heredoc(node)

    def _ends_with_heredoc(self, node: tree.Node) -> bool:
        while not isinstance(node, tree.String | tree.Key):
            children = tree.children(node)
            if not children or children[-1].end != node.end:
                return False
            node = children[-1]
        return self._text[node.start] == "<"

    def _node(self, node: tree.Node, place: _Place = _NOWHERE) -> None:
        match node:
            case tree.String() | tree.Key():
                self._string(node)
            case tree.List():
                self._list(node)
            case tree.Body():
                self._braces(node, node.entries, _Style.MAP, place)
            case tree.Arguments() | tree.Outputs():
                self._interface(node)
            case _ if self._holds_loose_comment(node) or not (pieces := phrase(node)):
                self._copy(node)
            case _:
                for piece in pieces:
                    if isinstance(piece, str):
                        self._write(piece)
                    elif isinstance(node, tree.Require) and piece is node.condition:
                        self._copy(piece)
                    elif isinstance(piece, tree.Body) and piece is getattr(node, "body", None):
                        self._body(node, piece, place)
                    elif isinstance(piece, tree.Branch):
                        entries = (*piece.lets, piece.result)
                        self._braces(piece, entries, _Style.UNALIGNED, set_off=_SET_OFF.get(type(node), ()))
                    else:
                        self._node(piece)

    def _holds_loose_comment(self, node: tree.Node) -> bool:
        """Whether a comment stands between a node's children. The layout has no place for one there."""
        inside = len(self._trivia.comments_in(node.start, node.end))
        return inside > 0 and inside > sum(len(self._trivia.comments_in(c.start, c.end)) for c in tree.children(node))

    def _string(self, node: tree.String | tree.Key) -> None:
        inside = self._text[node.start + 1 : node.end - 1]
        if self._text[node.start] == '"' and not _NEEDS_DOUBLE_QUOTES.search(inside):
            self._write(f"'{inside}'")
        else:
            self._copy(node)

    def _body(self, owner: tree.Node, body: tree.Body, place: _Place) -> None:
        place = place.below(owner.key.text) if isinstance(owner, tree.Block) else _Place(owner)
        style = _STYLES.get(type(place.owner), _Style.BODY)
        always_open = owner is self._chunk.statement and isinstance(owner, tree.Provider | tree.Backend)
        self._braces(body, body.entries, style, place, always_open)

    def _interface(self, node: tree.Arguments | tree.Outputs) -> None:
        keyword = tree.keyword(node)
        header = self._trivia.gap(node.start + len(keyword), node.entries[0].start if node.entries else node.end)
        if "{" not in header.spaces[0]:
            self._copy(node)
            return
        self._write(keyword + " ")
        braces = tree.Node(self._text.index("{", node.start), node.end)
        self._braces(braces, node.entries, _Style.TIGHT)

    def _gaps(self, brackets: tree.Node, items: Sequence[tree.Node]) -> list[Gap]:
        """The gap before each item, and after the last."""
        edges = [brackets.start + 1, *(edge for item in items for edge in (item.start, item.end)), brackets.end - 1]
        return [self._trivia.gap(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def _braces(
        self,
        braces: tree.Node,
        entries: Sequence[tree.Node],
        style: _Style,
        place: _Place = _NOWHERE,
        always_open: bool = False,
        set_off: tuple[type, ...] = (),
    ) -> None:
        # Spread over several lines, the entries would leave the one line that an ignore comment covers.
        if entries and self._ignores.codes_at(braces.start) and not self._chunk.is_multiline(braces):
            self._copy(braces)
            return
        gaps = self._gaps(braces, entries)
        if not (entries or gaps[0].comments or always_open or style in (_Style.TIGHT, _Style.UNALIGNED)):
            self._write("{}")
            return
        trailing = [
            gap.on_first_line() if index and style is not _Style.MAP else gap.pinned() for index, gap in enumerate(gaps)
        ]
        names = [self._block_name(entry) for entry in entries]
        # Whether a blank line opens each gap.
        blanks = [False]
        for index, (above, below) in enumerate(pairwise(entries), 1):
            blanks.append(
                isinstance(above, set_off) or _blank_between(above, below, gaps[index], trailing[index], style)
            )
        widths = self._widths(
            [None if name else entry for name, entry in zip(names, entries, strict=True)], blanks, style
        )
        if entries:
            has_final_comment = trailing[-1] < len(gaps[-1].comments)
            keeps_blank = style is _Style.MAP and has_final_comment and gaps[-1].has_blank_line
            blanks.append(keeps_blank or isinstance(entries[-1], set_off))
        self._write("{")
        self._depth += 1
        for index, entry in enumerate(entries):
            self._new_line(self._comments(gaps[index], trailing[index], blanks[index]))
            if isinstance(entry, set_off):
                self._write(_INDENT * self._depth)
            self._entry(entry, widths[index], names[index], place)
        blank = self._comments(gaps[-1], trailing[-1], blanks[-1])
        self._depth -= 1
        self._new_line(blank)
        self._write("}")

    def _comments(self, gap: Gap, trailing: int, blank: bool) -> bool:
        """Writes a gap's comments, the first `trailing` on the current line. Returns whether `blank` is still due."""
        for comment in gap.comments[:trailing]:
            self._write("  " + comment)
        for comment in gap.comments[trailing:]:
            self._new_line(blank)
            self._write(comment)
            blank = False
        return blank

    def _widths(self, entries: list[tree.Node | None], blanks: list[bool], style: _Style) -> list[int]:
        """For each entry, the width that its key is padded to."""
        pause()
        groups: list[list[int]] = [[]]
        for entry, blank in zip(entries, blanks, strict=False):
            if blank and style is not _Style.MAP:
                groups.append([])
            key = _aligned_key(entry)
            counts = key and style is not _Style.UNALIGNED
            if isinstance(key, tree.Key) and key.quoted and style is not _Style.MAP:
                counts = False
            groups[-1].append(self._width(key) if key and counts else 0)
        widths: list[int] = []
        for group in groups:
            widths += [max(group, default=0)] * len(group)
        return widths

    def _width(self, key: tree.Node) -> int:
        return len(self._text[key.start : key.end].encode("utf-8", "surrogatepass"))

    def _entry(self, entry: tree.Node, width: int, block_name: str | None, place: _Place) -> None:
        key = _aligned_key(entry)
        if not key or self._holds_loose_comment(entry):
            self._node(entry, place if isinstance(entry, tree.Block) else _NOWHERE)
        elif block_name and isinstance(entry, tree.Attribute) and isinstance(entry.value, tree.List):
            self._blocks[entry] = block_name
            self._as_blocks(entry.value, block_name, place)
        else:
            self._node(key)
            if padding := " " * (width - self._width(key)):
                self._write(padding)
            if isinstance(entry, tree.Attribute):
                self._write(" = ")
                self._value(entry, place)
                return
            for piece in phrase(entry)[1:]:
                if isinstance(piece, str):
                    self._write(piece)
                else:
                    self._node(piece)

    def _value(self, attribute: tree.Attribute, place: _Place) -> None:
        value, place = attribute.value, place.below(attribute.key.text)
        where = type(place.owner), place.path
        if where in _CONDITIONS:
            self._copy(value)
            return
        inside = place if isinstance(place.owner, tree.Resource) else _NOWHERE
        if isinstance(value, tree.List):
            in_order = self._sorts_dependencies and where == (tree.Resource, ("directives", "depends_on"))
            self._list(value, inside, in_order, one_line=where == (tree.Wait, ("depends_on",)))
        else:
            self._node(value, inside)

    def _block_name(self, entry: tree.Node) -> str | None:
        """The name of the blocks that an entry is to be written as, if any."""
        if not isinstance(entry, tree.Attribute) or entry not in self._possible_blocks:
            return None
        if self._holds_loose_comment(entry) or self._holds_loose_comment(entry.value):
            return None
        return None if self._ignores.codes_at(entry.start) else self._possible_blocks[entry]

    def _as_blocks(self, maps: tree.List, name: str, place: _Place) -> None:
        for index, item in enumerate(maps.items):
            if index:
                self._new_line()
            if isinstance(item, tree.Body):
                self._write(name + " ")
                self._braces(item, item.entries, _Style.REWRITTEN, place.below(name))

    def _list(self, node: tree.List, place: _Place = _NOWHERE, in_order: bool = False, one_line: bool = False) -> None:
        gaps = self._gaps(node, node.items)
        spread = any(gap.breaks and (not one_line or gap.comments) for gap in gaps)
        kept = [gaps[0].pinned(), *(gap.beside_comma() for gap in gaps[1:])]
        rows = [
            (item, gaps[index].comments[kept[index] :], gaps[index + 1].comments[: kept[index + 1]])
            for index, item in enumerate(node.items)
        ]
        if in_order:
            rows.sort(key=lambda row: _FIRST_WORD.findall(self._text, row[0].start, row[0].end)[0])
            self._sorted_lists[node] = tuple(item for item, _, _ in rows)
        self._write(" ".join(["[", *gaps[0].comments[: kept[0]]]))
        depth = self._depth
        if spread:
            self._depth += 1
        for index, (item, above, beside) in enumerate(rows):
            for comment in above:
                self._separate(spread, "")
                self._write(comment if spread else comment + " ")
            self._separate(spread, "")
            self._node(item, place)
            if spread:
                self._write(" ".join([",", *beside]))
            elif index + 1 < len(rows):
                self._write(", ")
        for comment in gaps[-1].comments[kept[-1] :]:
            self._separate(spread, " " if rows else "")
            self._write(comment)
        self._depth = depth
        self._separate(spread, "")
        self._write("]")

    def _separate(self, spread: bool, otherwise: str) -> None:
        if spread:
            self._new_line()
        else:
            self._write(otherwise)


def _aligned_key(entry: tree.Node | None) -> tree.Key | tree.Name | None:
    if isinstance(entry, tree.Attribute):
        return entry.key
    if isinstance(entry, tree.Output) or (isinstance(entry, tree.Parameter) and not entry.body):
        return entry.name
    return None


def _blank_between(above: tree.Node, below: tree.Node, gap: Gap, trailing: int, style: _Style) -> bool:
    """Whether a blank line parts two entries.

    In a body, Carina moves a blank line from below a comment to above it, and drops it on the next run.
    """
    if style is _Style.MAP:
        return gap.has_blank_line
    if style is _Style.BODY and gap.ends_with_blank_line and trailing == len(gap.comments):
        return True
    return style in (_Style.BODY, _Style.REWRITTEN) and (_opens_with_map(above) or _opens_with_map(below))


def _opens_with_map(entry: tree.Node) -> bool:
    if not isinstance(entry, tree.Attribute):
        return False
    first: tree.Node = entry.value
    while not isinstance(first, tree.Body) and (inner := tree.children(first)) and inner[0].start == first.start:
        first = inner[0]
    return isinstance(first, tree.Body) and bool(first.entries)
