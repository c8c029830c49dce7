"""Schema patterns: unanchored searches in linear time, as Rust's `regex` runs them."""

import re
from collections.abc import Callable
from functools import lru_cache

_LARGEST_COUNT = 1000
_PIECE = re.compile(
    r"""\\u(?P<high>[dD][89abAB][0-9a-fA-F]{2})\\u(?P<low>[dD][c-fC-F][0-9a-fA-F]{2})
      | \\u(?P<code>[0-9a-fA-F]{4}|\{[0-9a-fA-F]+\})
      | \\[pPx]\{[^}]*\}
      | \\.
      | (?P<stacked>[+*])?\{(?P<least>\d+)(?:,(?P<most>\d*))?\}""",
    re.VERBOSE | re.DOTALL,
)


def pattern_problem(pattern: str) -> str | None:
    """Why the pattern does not compile, if it does not."""
    compiled = _compile(pattern)
    return compiled if isinstance(compiled, str) else None


def pattern_matches(pattern: str, text: str) -> bool:
    """For a pattern that has no problem."""
    search = _compile(pattern)
    assert not isinstance(search, str)
    return search(text.encode(errors="replace")) is not None


@lru_cache(maxsize=4096)
def _compile(pattern: str) -> Callable[[bytes], object] | str:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    try:
        search: Callable[[bytes], object] = re2.compile(
            _PIECE.sub(_respell, pattern).encode(errors="replace"), options
        ).search
    except re2.error as error:
        cause = error.args[0]
        return cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause)
    return search


def _respell(piece: re.Match[str]) -> str:
    """Spell for RE2 what other engines accept. A count that RE2 cannot hold is opened, which only widens."""
    if piece["high"]:
        return f"\\x{{{0x10000 + ((int(piece['high'], 16) & 0x3FF) << 10) + (int(piece['low'], 16) & 0x3FF):X}}}"
    if piece["code"]:
        return f"\\x{{{piece['code'].strip('{}')}}}"
    if piece["stacked"]:
        return "*" if int(piece["least"]) == 0 else piece["stacked"]
    if piece["least"] and max(int(piece["least"]), int(piece["most"] or 0)) > _LARGEST_COUNT:
        return f"{{{min(int(piece['least']), _LARGEST_COUNT)},}}"
    return r"\z" if piece[0] == r"\Z" else piece[0]
