r"""Schema patterns: unanchored searches in linear time, run by Rust's `regex` crate as Carina runs them.

AWS writes its patterns for other engines, so a few forms that the crate lacks are rewritten into ones that it has.
`\d` is an ASCII digit. Whether `\w` covers other letters depends on the release of Carina.
"""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""\\[pPxu]\{[^}]*\} | \\[pP]. | \\u.{4} | \\x.. | \\.
      | \[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]
      | \(\?<?[=!] | .""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(
    r"""\\u(?P<high>[dD][89abAB][0-9a-fA-F]{2})\\u(?P<low>[dD][c-fC-F][0-9a-fA-F]{2})
      | (?P<property>\\[pP](?:\{[^}]*\}|.))
      | \\.""",
    re.VERBOSE | re.DOTALL,
)
_RESPELT = {r"\Z": r"\z", r"\d": "[0-9]", r"\D": "[^0-9]"}
_ASCII_WORDS = {r"\w": "[[:word:]]", r"\W": "[[:^word:]]", r"\b": r"(?-u:\b)", r"\B": r"(?-u:\B)"}
_AHEAD, _BEHIND = ("(?=", "(?!"), ("(?<=", "(?<!")
_STARTS, _ENDS = ("^", r"\A"), ("$", r"\z", r"\Z")
_QUANTIFIERS = ("*", "+", "?", "{")
_OPTIONAL_SIGN = re.compile(r"\((?:\?:)?(-|\[[-+]+\])\?\)")
_FLAGS = re.compile(r"\(\?[a-zA-Z-]+\)")


class _Search(NamedTuple):
    """A pattern that the text must have, or must lack."""

    pattern: str
    wanted: bool = True


class _Reading(Enum):
    """How the escapes for classes of characters are read."""

    ASCII_TEXT = auto()
    """For text that is all ASCII, on which the other readings agree. Unicode's classes are slow to compile."""
    ASCII_WORDS = auto()
    """As today's Carina reads them."""
    UNICODE_WORDS = auto()
    """As Carina of August 2026 reads them."""


def pattern_problem(pattern: str) -> str | None:
    """Why a schema's pattern does not compile, if it does not."""
    for searches in _branches(pattern):
        for search in searches:
            if problem := unrewritten_pattern_problem(search.pattern):
                return problem
    return None


def unrewritten_pattern_problem(pattern: str) -> str | None:
    """Why a pattern does not compile with its look-arounds left in, if it does not. A user's own may have none."""
    compiled = _compile(pattern, _Reading.ASCII_TEXT)
    return compiled if isinstance(compiled, str) else None


def pattern_matches(pattern: str, text: str) -> bool | None:
    """Whether the pattern is found in the text.

    None if it does not compile, if it is too large for such a text, or if releases of Carina disagree.
    """
    text = text.encode(errors="replace").decode()
    if text.isascii():
        return _matches(pattern, text, _Reading.ASCII_TEXT)
    today, in_august = (_matches(pattern, text, one) for one in (_Reading.ASCII_WORDS, _Reading.UNICODE_WORDS))
    return today if today == in_august else None


def _matches(pattern: str, text: str, reading: _Reading) -> bool | None:
    matches = False
    for searches in _branches(pattern):
        results = []
        for search in searches:
            find = _compile(search.pattern, reading)
            if isinstance(find, str):
                return None
            results.append(find(text) == search.wanted)
        matches = matches or all(results)
    return matches


@lru_cache(maxsize=4096)
def _compile(pattern: str, reading: _Reading) -> Callable[[str], bool] | str:
    """A search, or why there is none."""
    from pydantic_core import SchemaError, SchemaValidator

    respelt = _ESCAPE.sub(lambda escape: _respell(escape, reading), pattern).encode(errors="replace").decode()
    try:
        return SchemaValidator({"type": "str", "pattern": respelt, "regex_engine": "rust-regex"}).isinstance_python
    except SchemaError as error:
        return str(error).splitlines()[-1].rpartition("rror: ")[2].rstrip(".")


def _respell(escape: re.Match[str], reading: _Reading) -> str:
    if escape["high"]:
        pair = bytes.fromhex(escape["high"] + escape["low"]).decode("utf-16-be")
        return rf"\x{{{ord(pair):X}}}"
    if escape["property"] and reading is _Reading.ASCII_TEXT:
        return f"[{escape[0]}&&[:ascii:]]"
    if escape[0] in _ASCII_WORDS and reading is not _Reading.UNICODE_WORDS:
        return _ASCII_WORDS[escape[0]]
    return _RESPELT.get(escape[0], escape[0])


@lru_cache(maxsize=4096)
def _branches(pattern: str) -> list[list[_Search]]:
    """The pattern as alternatives, each of which holds if all its searches do."""
    pattern = pattern.replace(r"(?![\s\S])", r"\z")
    items = list(_items(pattern))
    if not any(item.startswith(_AHEAD + _BEHIND) for item in items) or any(map(_FLAGS.fullmatch, items)):
        return [[_Search(pattern)]]
    branches: list[list[str]] = [[]]
    for item in items:
        if item == "|":
            branches.append([])
        else:
            branches[-1].append(item)
    return [_lift_look_arounds(variant) for branch in branches for variant in _without_optional_sign(branch)]


def _without_optional_sign(items: list[str]) -> list[list[str]]:
    """A branch that starts with `^(-?)` as two, without the sign and with it, in which distances are fixed."""
    match items:
        case [start, sign, following, *rest] if start in _STARTS and not following.startswith(_QUANTIFIERS):
            if optional := _OPTIONAL_SIGN.fullmatch(sign):
                return [[start, following, *rest], [start, optional[1], following, *rest]]
    return [items]


def _items(pattern: str) -> Iterator[str]:
    """The pieces of a pattern outside all groups. A group is one piece."""
    depth, piece = 0, ""
    for token in _TOKEN.findall(pattern):
        piece += token
        if token.startswith("("):
            depth += 1
        elif token == ")":
            depth -= 1
        if depth <= 0:
            yield piece
            piece = ""
    if piece:
        yield piece


def _lift_look_arounds(items: list[str]) -> list[_Search]:
    """A look-around at a fixed distance from either end of the text is a search of its own. Others stay."""
    searches, head, rest = [], "", list(items)
    if rest and rest[0] in _STARTS:
        while rest and not "".join(rest[1:2]).startswith(_QUANTIFIERS):
            if rest[0].startswith(_AHEAD) and rest[0].endswith(")"):
                group = rest.pop(0)
                searches.append(_Search(f"{head}(?:{group[3:]}", wanted=group[2] == "="))
            elif rest[0].startswith("("):
                break
            else:
                head += rest.pop(0)
    while len(rest) > 1 and rest[-1] in _ENDS and rest[-2].startswith(_BEHIND):
        group = rest.pop(-2)
        searches.append(_Search(f"(?:{group[4:]}$", wanted=group[3] == "="))
    return [*searches, _Search(head + "".join(rest))]
