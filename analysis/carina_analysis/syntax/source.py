"""A file's text, and the searches in it that can run to its end."""

import re

LINE_BREAK = re.compile(r"\r\n?|\n")
_COMMENT_DELIMITER = re.compile(r"/\*|\*/")
_BLANKS = re.compile(r"[ \t]*")


class Source:
    """A file's text, as the lexer reads it.

    Failed searches are remembered, so that thousands of open comments or heredocs cost one pass.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self._open_comments: set[int] = set()
        self._marker_absent_from: dict[str, int] = {}
        self._unbroken = range(0)

    def breaks(self, start: int, end: int) -> bool:
        return LINE_BREAK.search(self.text, start, end) is not None

    def line_end(self, position: int) -> int:
        if position not in self._unbroken:
            found = LINE_BREAK.search(self.text, position)
            self._unbroken = range(position, found.start() if found else len(self.text))
        return self._unbroken.stop

    def blanks_end(self, position: int) -> int:
        """The offset past the spaces and tabs at `position`."""
        found = _BLANKS.match(self.text, position)
        return found.end() if found else position

    def comment_end(self, start: int) -> int | None:
        if start in self._open_comments:
            return None
        opened = []
        for delimiter in _COMMENT_DELIMITER.finditer(self.text, start):
            if delimiter[0] == "/*":
                opened.append(delimiter.start())
            elif opened.pop() == start:
                return delimiter.end()
        self._open_comments.update(opened)
        return None

    def marker_line(self, marker: str, start: int) -> tuple[int, int] | None:
        """The start of the first line from `start` on that holds only `marker`, and the start of the marker in it."""
        text, line = self.text, start
        if self._marker_absent_from.get(marker, len(text)) <= start:
            return None
        while (found := text.find(marker, line)) >= 0:
            line = max(line, text.rfind("\n", line, found) + 1)
            end = text.find("\n", found) + 1 or len(text)
            if text[line:end].strip() == marker:
                return line, found
            line = end
        self._marker_absent_from[marker] = start
        return None


class Layout:
    """Questions about lines, in offsets that count from `base`, which is taken as the start of a line."""

    def __init__(self, source: Source, base: int) -> None:
        self._source = source
        self._base = base

    def breaks(self, start: int, end: int) -> bool:
        return self._source.breaks(self._base + start, self._base + end)

    def blanks_end(self, offset: int) -> int:
        return self._source.blanks_end(self._base + offset) - self._base

    def indentation(self, gap: int, offset: int) -> int:
        """The indentation of the line that holds `offset`, which starts no earlier than `gap`."""
        text, start, end = self._source.text, self._base + gap, self._base + offset
        line = max(start, text.rfind("\n", start, end) + 1, text.rfind("\r", start, end) + 1)
        return self._source.blanks_end(line) - line
