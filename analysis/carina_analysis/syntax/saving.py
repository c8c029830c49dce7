"""What editors and word processors do to a file, in words for a message. Every kind of file shares these."""

import codecs
import re
import unicodedata

NOT_UTF8 = "is not in UTF-8 (Shift_JIS or Latin-1, perhaps); save it as UTF-8"
_LOOKALIKE = re.compile(r"[\u2018\u2019\u201c\u201d]|[^\S\x00-\x7f]")


def wide_codec(data: bytes) -> str | None:
    """For UTF-16 and UTF-32. Without a byte order mark, they show by the NUL beside each ASCII character."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    head = data[:200]
    if head.count(0) >= len(head) // 3 > 0:
        return "utf-16-le" if head[0] else "utf-16-be"
    return None


def too_wide(codec: str) -> str:
    return f"is in {codec[:6].upper()}; save it as UTF-8"


def lookalike_in(text: str) -> str:
    """A clause to end a syntax error with, if the text around it has what only looks like a quote or a space."""
    if not (found := _LOOKALIKE.findall(text)):
        return ""
    name = unicodedata.name(found[-1], "space").lower() if found[-1].isspace() else "smart quote"
    return f"; check the {name} (U+{ord(found[-1]):04X}) there"


def lookalike_before(data: bytes, offset: int) -> str:
    """A JSON decoder stops at such a character, or soon after a string that it failed to close."""
    return lookalike_in(data[max(offset - 40, 0) : offset + 3].decode(errors="replace"))
