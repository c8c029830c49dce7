"""`# carina-ls: ignore[CODE]` comments, and the lines that they cover."""

import re

from carina_analysis.syntax.chunk import Chunk, Comment
from carina_analysis.syntax.lines import Lines
from carina_analysis.syntax.tokens import TokenKind

_IGNORE = re.compile(r"(?:#|//)\s*carina-ls:\s*ignore\[([^\]]*)\]")


class IgnoreComments:
    """The ignore comments of a chunk.

    A comment covers its own line and, if it stands alone, the next one that is no comment.
    """

    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk
        self.codes: dict[Comment, frozenset[str]] = {}
        """The codes that each ignore comment names."""
        self._covering: dict[int, tuple[Comment, ...]] = {}
        self._lines = Lines(chunk.text) if "carina-ls:" in chunk.text else None
        if self._lines is None:
            return
        for comment in chunk.comments:
            line, column = self._lines.position(comment.start, "utf-32")
            if found := _IGNORE.match(chunk.text, comment.start, comment.end):
                self.codes[comment] = frozenset(map(str.strip, found[1].split(",")))
                self._covering[line] = (*self._covering.get(line, ()), comment)
            if not chunk.text[comment.start - column : comment.start].strip("\ufeff \t"):
                self._covering[line + 1] = self._covering.get(line, ())

    def covering(self, offset: int) -> tuple[Comment, ...]:
        """The ignore comments that cover the line that holds `offset`."""
        if self._lines is None:
            return ()
        return self._covering.get(self._lines.position(offset, "utf-32")[0], ())

    def codes_at(self, offset: int) -> frozenset[str]:
        """The codes that are ignored on the line that holds `offset`."""
        return frozenset(code for comment in self.covering(offset) for code in self.codes[comment])

    def only_for(self, start: int, end: int) -> list[Comment]:
        """The ignore comments outside `start:end` that cover code inside it, and no other."""
        if not self.codes:
            return []
        inside: set[Comment] = set()
        outside: set[Comment] = set()
        for token in self._chunk.tokens():
            if token.kind not in (TokenKind.WHITESPACE, TokenKind.COMMENT):
                side = inside if start <= token.start < end else outside
                side.update(self.covering(token.start), self.covering(token.end - 1))
        inside -= outside
        return [each for each in self.codes if each in inside and not start <= each.start < end]

    def prose(self, comment: Comment) -> str:
        """Any comment of the chunk, without its request to ignore. It is empty if the comment says nothing else."""
        text = self._chunk.text[comment.start : comment.end]
        if found := _IGNORE.match(text):
            reason = text[found.end() :].strip()
            return reason and f"# {reason}"
        return text
