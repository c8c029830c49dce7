"""Making text safe for whatever shows it."""

import os
import sys
import unicodedata
from functools import lru_cache
from pathlib import Path

_INVISIBLE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
"""Controls, format marks (which can reverse a line), undecodable bytes and line separators."""


def wants_colour() -> bool:
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and sys.stdout is not None and sys.stdout.isatty()


def printable(text: str, encoding: str = "utf-8") -> str:
    """One line in which what a terminal would obey, or could not encode, is spelt as an escape."""
    if not text.isprintable():
        text = "".join(
            character.encode("unicode_escape").decode() if unicodedata.category(character) in _INVISIBLE else character
            for character in text
        )
    return text.encode(encoding, "backslashreplace").decode(encoding)


def relative(path: Path) -> str:
    """A path as seen from the current directory, with `/` between its names."""
    return _relative(path, os.getcwd())  # noqa: PTH109 - a string is cheaper to look up


@lru_cache(maxsize=1024)
def _relative(path: Path, current: str) -> str:
    try:
        return Path(os.path.relpath(path, os.path.realpath(current))).as_posix()
    except ValueError:  # Windows has no relative path to another drive.
        return path.as_posix()
