"""`# carina-ls: ignore[CODE]` comments, and the lines that they cover."""

import re

from carina_analysis.syntax.chunk import Chunk, Comment
from carina_analysis.syntax.lines import Lines

_IGNORE = re.compile(r"(?:#|//)\s*carina-ls:\s*ignore\[([^\]]*)\]")


class IgnoreComments:
    """The ignore comments of a chunk.

    A comment covers its own line and, if it stands alone, the next one that is no comment.
    """

    def __init__(self, chunk: Chunk) -> None:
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
        """Those that cover the line that holds `offset`."""
        if self._lines is None:
            return ()
        return self._covering.get(self._lines.position(offset, "utf-32")[0], ())

    def codes_at(self, offset: int) -> frozenset[str]:
        """The codes that are ignored on the line that holds `offset`."""
        return frozenset(code for comment in self.covering(offset) for code in self.codes[comment])
