"""Prints one undamaged statement in Carina's layout."""

import re
from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.phrases import phrase
from carina_analysis.syntax.trivia import Gap, Trivia

BlockNames: TypeAlias = Callable[[str, tuple[str, ...]], str | None]
"""Given a resource type and the keys that lead to one of its attributes, as written, that attribute's block name."""

_NEEDS_DOUBLE_QUOTES = re.compile(r"""\$\{|'|\\[nrt"$]""")
_FIRST_WORD = re.compile(r"\w+|.", re.DOTALL)
_TAKES_NEXT_BLOCK = re.compile(r"\b(?:provider|wait|if|for)\Z")


class _Style(Enum):
    BODY = auto()
    """Aligned in groups, which blank lines and maps part."""
    REWRITTEN = auto()
    """A map that has become a block: a body without its blank lines."""
    MAP = auto()
    """One width; blank lines stay."""
    TIGHT = auto()
    """One width; no blank lines."""
    UNALIGNED = auto()


class _Place(NamedTuple):
    """The declaration whose body a value stands in, and the keys that lead to it."""

    owner: tree.Node | None = None
    path: tuple[str, ...] = ()

    def below(self, key: str) -> "_Place":
        return _Place(self.owner, (*self.path, key))


_NOWHERE = _Place()
_STYLES: dict[type, _Style] = {tree.StateBlock: _Style.UNALIGNED, tree.Wait: _Style.TIGHT, tree.Parameter: _Style.TIGHT}
_CONDITIONS = ((tree.Wait, ("until",)), (tree.Parameter, ("validation", "condition")))


class Printer:
    """With `rearrange` it also sorts `depends_on` and turns lists into blocks, the two changes to the tree."""

    def __init__(self, chunk: Chunk, rearrange: bool, blocks: BlockNames | None) -> None:
        self._text = chunk.text
        self._statement = chunk.statement
        self._trivia = Trivia(chunk)
        self._rearrange = rearrange
        self._blocks = blocks if rearrange else None
        self._output: list[str] = []
        self._depth = 0
        self._line_is_over = False
        self._heredoc_ends = {
            node.end
            for node in (tree.walk(chunk.statement) if chunk.statement and "<<" in chunk.text else ())
            if isinstance(node, tree.String | tree.Key) and chunk.text[node.start] == "<"
        }

    def statement(self, node: tree.Statement) -> str:
        self._node(node)
        return "".join(self._output)

    def _write(self, text: str) -> None:
        if self._line_is_over:
            self._new_line()
            text = text.lstrip(" ")
        self._output.append(text)

    def _new_line(self, blank: bool = False) -> None:
        self._output.append("\n" * (1 + blank) + "  " * self._depth)
        self._line_is_over = False

    def _copy(self, node: tree.Node) -> None:
        self._write(self._trivia.as_written(node.start, node.end))
        self._line_is_over = node.end in self._heredoc_ends

    def _node(self, node: tree.Node, place: _Place = _NOWHERE) -> None:
        match node:
            case tree.String() | tree.Key():
                self._string(node)
            case tree.List():
                self._list(node)
            case tree.Body():
                self._braces(node, node.entries, _Style.MAP, place)
            case tree.Branch():
                self._braces(node, (*node.lets, node.result), _Style.UNALIGNED, _NOWHERE)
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
                    else:
                        self._node(piece)

    def _holds_loose_comment(self, node: tree.Node) -> bool:
        """Such a comment has no place in the layout, so the node stays as it is written."""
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
        always_open = owner is self._statement and isinstance(owner, tree.Provider | tree.Backend)
        self._braces(body, body.entries, style, place, always_open)

    def _interface(self, node: tree.Arguments | tree.Outputs) -> None:
        keyword = node.keyword if isinstance(node, tree.Outputs) else "arguments"
        header = self._trivia.gap(node.start + len(keyword), node.entries[0].start if node.entries else node.end)
        if "{" not in header.spaces[0]:
            self._copy(node)
            return
        self._write(keyword + " ")
        braces = tree.Node(self._text.index("{", node.start), node.end)
        self._braces(braces, node.entries, _Style.TIGHT, _NOWHERE)

    def _gaps(self, brackets: tree.Node, items: Sequence[tree.Node]) -> list[Gap]:
        """Before each item, and after the last."""
        edges = [brackets.start + 1, *(edge for item in items for edge in (item.start, item.end)), brackets.end - 1]
        return [self._trivia.gap(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def _braces(
        self, braces: tree.Node, entries: Sequence[tree.Node], style: _Style, place: _Place, always_open: bool = False
    ) -> None:
        gaps = self._gaps(braces, entries)
        if not (entries or gaps[0].comments or always_open or style in (_Style.TIGHT, _Style.UNALIGNED)):
            self._write("{}")
            return
        trailing = [
            gap.on_first_line() if index and style is not _Style.MAP else gap.pinned() for index, gap in enumerate(gaps)
        ]
        names = [self._block_name(entries, index, place) for index in range(len(entries))]
        blanks = [
            False,
            *(_blank_between(*pair, gaps[i], trailing[i], style) for i, pair in enumerate(pairwise(entries), 1)),
        ]
        widths = self._widths(
            [None if name else entry for name, entry in zip(names, entries, strict=True)], blanks, style
        )
        blanks[len(entries) :] = [bool(entries) and style is _Style.MAP and gaps[-1].has_blank_line]
        self._write("{")
        self._depth += 1
        for index, gap in enumerate(gaps):
            blank = blanks[index]
            for comment in gap.comments[: trailing[index]]:
                self._write("  " + comment)
            for comment in gap.comments[trailing[index] :]:
                self._new_line(blank)
                self._write(comment)
                blank = False
            if index < len(entries):
                self._new_line(blank)
                self._entry(entries[index], widths[index], names[index], place)
        self._depth -= 1
        self._new_line()
        self._write("}")

    def _widths(self, entries: list[tree.Node | None], blanks: list[bool], style: _Style) -> list[int]:
        groups: list[list[int]] = [[]]
        for entry, blank in zip(entries, blanks, strict=False):
            if blank and style is not _Style.MAP:
                groups.append([])
            key = _aligned_key(entry)
            counts = key and style is not _Style.UNALIGNED
            if isinstance(key, tree.Key) and key.quoted and style is not _Style.MAP:
                counts = False
            groups[-1].append(self._width(key) if key and counts else 0)
        return [width for group in groups for width in [max(group, default=0)] * len(group)]

    def _width(self, key: tree.Node) -> int:
        return len(self._text[key.start : key.end].encode("utf-8", "surrogatepass"))

    def _entry(self, entry: tree.Node, width: int, block_name: str | None, place: _Place) -> None:
        key = _aligned_key(entry)
        if not key or self._holds_loose_comment(entry):
            self._node(entry, place if isinstance(entry, tree.Block) else _NOWHERE)
        elif block_name and isinstance(entry, tree.Attribute) and isinstance(entry.value, tree.List):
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
            in_order = self._rearrange and where == (tree.Resource, ("directives", "depends_on"))
            self._list(value, inside, in_order, one_line=where == (tree.Wait, ("depends_on",)))
        else:
            self._node(value, inside)

    def _block_name(self, entries: Sequence[tree.Node], index: int, place: _Place) -> str | None:
        """If the entry is a list of maps that can safely become blocks, their name."""
        entry = entries[index]
        if not (self._blocks and isinstance(place.owner, tree.Resource) and isinstance(entry, tree.Attribute)):
            return None
        maps = entry.value
        if not (isinstance(maps, tree.List) and maps.items and all(isinstance(m, tree.Body) for m in maps.items)):
            return None
        if self._holds_loose_comment(entry) or self._holds_loose_comment(maps):
            return None
        if index and _TAKES_NEXT_BLOCK.search(self._text, entries[index - 1].start, entries[index - 1].end):
            return None
        name = self._blocks(place.owner.type.text, (*place.path, entry.key.text))
        keys = [other.key.text for other in entries if isinstance(other, tree.Attribute | tree.Block)]
        return name if sum(key in (name, entry.key.text) for key in keys) == 1 else None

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
        self._write(" ".join(["[", *gaps[0].comments[: kept[0]]]))
        self._depth += spread
        for index, (item, above, beside) in enumerate(rows):
            for comment in above:
                self._separate(spread, "")
                self._write(comment if spread else comment + " ")
            self._separate(spread, "")
            self._node(item, place)
            if spread or index + 1 < len(rows):
                self._write(" ".join([",", *beside]) if spread else ", ")
        for comment in gaps[-1].comments[kept[-1] :]:
            self._separate(spread, " " if rows else "")
            self._write(comment)
        self._depth -= spread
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
    """In a body, Carina moves a blank line from below a comment to above it, and drops it on the next run."""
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
