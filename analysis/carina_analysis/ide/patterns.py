"""A schema's patterns in tooltips, where they are kept out of the type's name and put into words if they are simple."""

import re
import string

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.display import show_bounds

_LONGEST = 100
_MOST_PIECES = 4
_ANCHORED = re.compile(r"\^(.+)(?:\$|\\[Zz])")
_PIECE = re.compile(
    r"""
    (?P<text> (?: [A-Za-z0-9_:/@-] | \\[./:-] )+ )
    | (?: \[ (?!\^) (?P<members> (?: \\. | [^\[\]\\] )+ ) \] | (?P<digit> \\d ) )
      (?: \{ (?P<least>[0-9]{1,9}) (?P<comma>,)? (?P<most>[0-9]{0,9}) \} | (?P<repeat> [*+?]? ) )
    """,
    re.VERBOSE,
)
_AMOUNTS = {"": "one", "?": "at most one", "*": "any number", "+": "one or more"}
_MEMBER = re.compile(r"(?:\\.|[^\\])(?:-(?:\\.|[^\\]))?")
_RANGES = frozenset({"a-z", "A-Z", "a-f", "A-F", "0-9", "1-9", r"\d"})
_MARKS = frozenset(string.punctuation) - {"`"}


def without_patterns(type_: t.Type) -> t.Type:
    match type_:
        case t.Str():
            return replace(type_, pattern=None, own_pattern=None)
        case t.List():
            return replace(type_, element=without_patterns(type_.element))
        case t.Map():
            return replace(type_, key=without_patterns(type_.key), value=without_patterns(type_.value))
        case t.Secret():
            return t.Secret(without_patterns(type_.inner))
        case t.Union():
            return t.Union(tuple(dict.fromkeys(map(without_patterns, type_.members))))
        case _:
            return type_


def describe_pattern(pattern: str) -> str:
    """What a pattern demands: in words if it is simple, else the pattern itself, or the start of a long one."""
    if words := _in_words(pattern):
        return words
    if len(pattern) > _LONGEST:
        return f"matches a long pattern that begins `{pattern[: _LONGEST // 2]}`"
    return f"matches `{pattern}`"


def _in_words(pattern: str) -> str | None:
    """Words for a pattern that is a short row of fixed texts and character classes, tied to both ends."""
    if not (anchored := _ANCHORED.fullmatch(pattern)):
        return None
    pieces = list(_PIECE.finditer(anchored[1]))
    if len(pieces) > _MOST_PIECES or "".join(piece[0] for piece in pieces) != anchored[1]:
        return None
    words = [said for piece in pieces if (said := _piece(piece))]
    return ", then ".join(words) if len(words) == len(pieces) else None


def _piece(piece: re.Match[str]) -> str | None:
    if text := piece["text"]:
        return "`" + text.replace("\\", "") + "`"
    characters = _characters(piece["members"] or piece["digit"])
    if characters is None:
        return None
    if piece["least"]:
        most = piece["most"] if piece["comma"] else piece["least"]
        amount = show_bounds(t.Bounds(int(piece["least"]), int(most) if most else None))
    else:
        amount = _AMOUNTS[piece["repeat"]]
    return f"{amount} of {characters}"


def _characters(members: str) -> str | None:
    """The inside of a character class in words, if it has only the usual ranges and punctuation."""
    found = _MEMBER.findall(members)
    ranges = [member.replace(r"\d", "0-9") for member in found if member in _RANGES]
    marks = [member.removeprefix("\\") for member in found if member not in _RANGES]
    if not _MARKS.issuperset(marks) or any(operator in members for operator in ("&&", "--", "~~")):
        return None
    return f"`{' '.join([*ranges, *marks])}`"
