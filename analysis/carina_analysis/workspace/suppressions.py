"""`# carina-ls: ignore[CODE]` comments."""

import re

from carina_analysis.syntax.chunk import Chunk
from carina_analysis.typesystem.codes import Code

_IGNORE = re.compile(r"(?:#|//)\s*carina-ls:\s*ignore\[([^\]]*)\]")
_LINE_END = re.compile(r"\r\n?|\n")


def is_ignored(chunk: Chunk, offset: int, code: Code) -> bool:
    """A comment covers its own line or, standing alone, the next one that is no comment."""
    text = chunk.text
    if "carina-ls:" not in text:
        return False
    line = len(_LINE_END.findall(text, 0, offset))
    for comment in reversed(chunk.comments):
        before = _LINE_END.split(text[: comment.start])
        above = len(before) == line and not before[-1].strip("\ufeff \t")
        if above or len(before) - 1 == line:
            found = _IGNORE.match(text, comment.start, comment.end)
            if found and code in map(str.strip, found[1].split(",")):
                return True
            line -= above
    return False
