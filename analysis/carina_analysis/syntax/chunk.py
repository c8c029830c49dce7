"""Chunks: the pieces that a file is parsed in, each a top-level statement with the comments and blanks around it."""

from typing import Literal

from msgspec import Struct

from carina_analysis.syntax import tree
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.syntax.tokens import Token, tokenize, words_of


class Problem(Struct, frozen=True, gc=False):
    """A syntax problem in a chunk. All are errors except "not-portable", which is a warning."""

    start: int
    end: int
    message: str
    code: Literal["syntax-error", "limit-exceeded", "not-portable", "internal-error"]


class Comment(Struct, frozen=True, gc=False):
    """The span of a comment."""

    start: int
    end: int


class Shift(Struct, frozen=True, gc=False):
    """How an edit that replaces `start:end` moves the offsets around it."""

    start: int
    end: int
    growth: int

    def of(self, span: tuple[int, int]) -> tuple[int, int]:
        """Where a span lies after the edit. Text that is inserted at one of its ends stays outside it."""
        first, last = span
        if first >= self.end:
            return first + self.growth, last + self.growth
        return first, last + self.growth if last > self.start else last


class Chunk(Struct, frozen=True, eq=False, gc=False):
    """One top-level statement with its text and its problems.

    Offsets count from the start of `text`. Chunks compare by identity.

    `statement` is None for the comments and blank lines that end a file. A `damaged` chunk has an error, so its tree is
    a guess. `recovered` says that the grammar refused it.
    """

    text: str
    statement: tree.Statement | None
    problems: tuple[Problem, ...]
    comments: tuple[Comment, ...]
    damaged: bool
    recovered: bool
    shift: Shift | None = None
    """Set if an edit of comments or blanks alone has made it from another chunk, whose tree it has taken over."""

    def tokens(self) -> list[Token]:
        """The tokens that cover the text exactly. Each call lexes it again."""
        return tokenize(self.text, self.recovered)

    def comment_beside(self, offset: int) -> Comment | None:
        """The comment that follows an offset on its line, with only blanks between them."""
        following = next((each for each in self.comments if offset <= each.start), None)
        return None if following is None or self.text[offset : following.start].strip(" \t") else following

    def is_multiline(self, node: tree.Node) -> bool:
        """Whether a node of this chunk, such as a `Body`, spans several lines, whatever the line ends."""
        return LINE_BREAK.search(self.text, node.start, node.end) is not None

    def words(self) -> set[str]:
        """Every name, segment of a dotted name and keyword."""
        return words_of(self.text, self.recovered)
