"""Converting offsets to lines and columns, and back."""

from bisect import bisect_right

from carina_analysis.syntax.offsets import Offsets
from carina_analysis.syntax.source import LINE_BREAK


def _width(text: str, encoding: str) -> int:
    if encoding == "utf-32" or text.isascii():
        return len(text)
    if encoding == "utf-8":
        return len(text.encode("utf-8", "surrogatepass"))
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Lines:
    """The starts of a text's lines, kept up to date under edits."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = Offsets([0, *(found.end() for found in LINE_BREAK.finditer(text))], len(text))

    def __len__(self) -> int:
        return len(self._starts)

    def edit(self, text: str, start: int, end: int) -> None:
        """Take in an edit. `text` is the old text with `start:end` replaced."""
        growth = len(text) - len(self._text)
        # Whether a line starts at an offset depends on the characters on both sides, because of CRLF.
        breaks = LINE_BREAK.finditer(text, max(start - 1, 0), end + growth + 1)
        starts = [found.end() for found in breaks if found.end() <= end + growth]
        first = self._starts.count_through(max(start - 1, 0))
        self._starts.splice(first, self._starts.count_through(end), starts, growth)
        self._text = text

    def text_of(self, line: int) -> str:
        if not 0 <= line < len(self):
            return ""
        end = self._starts[line + 1] if line + 1 < len(self) else len(self._text)
        return self._text[self._starts[line] : end].rstrip("\r\n")

    def position(self, offset: int, encoding: str) -> tuple[int, int]:
        offset = min(max(offset, 0), len(self._text))
        line = self._starts.count_through(offset) - 1
        return line, _width(self._text[self._starts[line] : offset].removesuffix("\r"), encoding)

    def offset(self, line: int, column: int, encoding: str) -> int:
        if not 0 <= line < len(self):
            return 0 if line < 0 else len(self._text)
        text = self.text_of(line)[: max(column, 0)]
        if _width(text, encoding) <= column:
            return self._starts[line] + len(text)
        fitting = bisect_right(range(1, len(text) + 1), column, key=lambda count: _width(text[:count], encoding))
        return self._starts[line] + fitting
