"""`# carina-ls: ignore[CODE]` comments, and the lines that they cover."""

import re

from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.lines import Lines

_IGNORE = re.compile(r"(?:#|//)\s*carina-ls:\s*ignore\[([^\]]*)\]")
_NO_CODES: frozenset[str] = frozenset()


class IgnoreComments:
    """The codes that are ignored on each line of a chunk.

    A comment covers its own line and, if it stands alone, the next one that is no comment.
    """

    def __init__(self, chunk: Chunk) -> None:
        self._codes: dict[int, frozenset[str]] = {}
        self._lines = Lines(chunk.text) if "carina-ls:" in chunk.text else None
        if self._lines is None:
            return
        from_above: dict[int, frozenset[str]] = {}
        for comment in chunk.comments:
            line, column = self._lines.position(comment.start, "utf-32")
            found = _IGNORE.match(chunk.text, comment.start, comment.end)
            codes = frozenset(map(str.strip, found[1].split(","))) if found else _NO_CODES
            self._codes[line] = self._codes.get(line, _NO_CODES) | codes
            if not chunk.text[comment.start - column : comment.start].strip("\ufeff \t"):
                self._codes[line + 1] = from_above[line + 1] = from_above.get(line, _NO_CODES) | codes

    def codes_at(self, offset: int) -> frozenset[str]:
        """The codes that are ignored on the line that holds `offset`."""
        if self._lines is None:
            return _NO_CODES
        return self._codes.get(self._lines.position(offset, "utf-32")[0], _NO_CODES)
