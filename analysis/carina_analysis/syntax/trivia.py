"""The comments and blank lines between the nodes of a chunk, as the formatter needs them."""

import re
from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from carina_analysis.syntax.chunk import Chunk, Comment
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.syntax.tokens import Token, TokenKind

_BLANK_LINE = re.compile(r"(?>\r\n?|\n)[ \t]*[\r\n]")
_OUR_DIRECTIVE = re.compile(r"(?:#|//)\s*carina-ls:")


class Gap(NamedTuple):
    """What stands between two nodes.

    `spaces` is the text before, between and after the `comments`: blanks, and perhaps a comma.
    """

    comments: list[str]
    spaces: list[str]

    @property
    def breaks(self) -> bool:
        return any(map(LINE_BREAK.search, self.spaces + self.comments))

    @property
    def has_blank_line(self) -> bool:
        return any(map(_BLANK_LINE.search, self.spaces))

    @property
    def ends_with_blank_line(self) -> bool:
        return _BLANK_LINE.search(self.spaces[-1]) is not None

    def on_first_line(self) -> int:
        """How many comments come before the first line break."""
        return next((index for index, space in enumerate(self.spaces) if LINE_BREAK.search(space)), len(self.comments))

    def pinned(self) -> int:
        """How many comments must stay on the first line: `# carina-ls: ignore[…]` speaks about the line it is on."""
        count = self.on_first_line()
        return count if count and _OUR_DIRECTIVE.match(self.comments[count - 1]) else 0

    def beside_comma(self) -> int:
        """How many comments there are up to a line comment that ends the line of the comma, or else the first line."""
        comma = next((index for index, space in enumerate(self.spaces) if "," in space), 0)
        rest = Gap(self.comments[comma:], [self.spaces[comma].rpartition(",")[2], *self.spaces[comma + 1 :]])
        count = comma + rest.on_first_line()
        if count > comma and count == self.on_first_line() and not self.comments[count - 1].startswith("/*"):
            return count
        return 1 if comma == 0 < count and not self.comments[0].startswith("/*") else self.pinned()

    def then(self, other: "Gap") -> "Gap":
        return Gap(
            self.comments + other.comments, [*self.spaces[:-1], self.spaces[-1] + other.spaces[0], *other.spaces[1:]]
        )


class Trivia:
    """The gaps and comments of one chunk."""

    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk

    def comments_in(self, start: int, end: int) -> tuple[Comment, ...]:
        comments = self._chunk.comments
        first, stop = (bisect_left(comments, offset, key=lambda comment: comment.start) for offset in (start, end))
        return comments[first:stop]

    def gap(self, start: int, end: int) -> Gap:
        text, gap = self._chunk.text, Gap([], [])
        for comment in self.comments_in(start, end):
            gap.spaces.append(text[start : comment.start])
            gap.comments.append(LINE_BREAK.sub("\n", text[comment.start : comment.end]))
            start = comment.end
        gap.spaces.append(text[start:end])
        return gap

    def as_written(self, start: int, end: int) -> str:
        r"""A piece of the source. Line breaks become `\n`, except in strings, where they are part of the value."""
        text = self._chunk.text
        if "\r" not in text[start:end]:
            return text[start:end]
        pieces = ((token.kind, text[token.start : token.end]) for token in self._tokens if start <= token.start < end)
        return "".join(piece if kind is TokenKind.STRING else LINE_BREAK.sub("\n", piece) for kind, piece in pieces)

    @cached_property
    def _tokens(self) -> list[Token]:
        return self._chunk.tokens()
