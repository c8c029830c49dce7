"""Lexemes, which the lexer hands to the parser. A lexeme's `type` is a terminal of grammar.lark."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct


class Lexeme(Struct, gc=False):
    """One terminal with its place in the text.

    `value` is a string's decoded text, or an ERROR's message. A lexeme that recovery made up has no `text`.
    """

    type: str
    start: int
    end: int
    text: str = ""
    value: str = ""


class Flaw(NamedTuple):
    """A mistake that lexing or recovery found, before it becomes a chunk's problem."""

    start: int
    end: int
    message: str


MAX_DEPTH = 200
TOO_DEEP = f"This is nested more than {MAX_DEPTH} levels deep, which is the limit. Split it up with `let`."


class TooDeepError(Exception):
    """The error for text that is nested past `MAX_DEPTH`."""

    def __init__(self, offset: int) -> None:
        self.offset = offset


END = "$END"
MARKS = {
    "{": "LBRACE", "}": "RBRACE", "[": "LSQB", "]": "RSQB", "(": "LPAR", ")": "RPAR",
    "=": "EQUAL", ",": "COMMA", ".": "DOT", ":": "COLON", "?": "QMARK", "|": "VBAR", "->": "ARROW",
    "+": "PLUS", "-": "MINUS", "*": "STAR", "/": "SLASH", "%": "PERCENT",
    "??": "FALLBACK", "|>": "PIPE", ">>": "COMPOSE", "||": "OR", "&&": "AND", "!": "BANG",
    **dict.fromkeys(["==", "!=", "<=", ">=", "<", ">"], "COMPARISON"),
}  # fmt: skip
SECONDS = {
    **dict.fromkeys(["s", "sec", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hr", "hour", "hours"], 3600),
}

CLOSER_OF = {
    "LBRACE": "RBRACE",
    "BRANCH_START": "RBRACE",
    "LSQB": "RSQB",
    "LPAR": "RPAR",
    "HOLE_START": "HOLE_END",
    "STRING_START": "STRING_END",
}
CLOSERS = frozenset(CLOSER_OF.values())
WORDS = frozenset({"NAME", "DOTTED"})
STRING_STARTS = frozenset({"STRING", "STRING_START"})
LITERALS = frozenset({"INT", "FLOAT", "DURATION", "BOOL", "STRING"})
OPERAND_ENDS = WORDS | LITERALS | {"RBRACE", "RSQB", "RPAR", "STRING_END"}
OPERATORS = frozenset(
    {"PLUS", "MINUS", "SIGN", "STAR", "SLASH", "PERCENT", "FALLBACK", "PIPE", "COMPOSE", "OR", "AND", "COMPARISON"}
)


def whole_number(digits: str) -> int:
    """The value of some digits: exact within 64 bits and merely too large beyond, since Python refuses long ones."""
    return int(digits.lstrip("0")[:21] or "0")


def seconds_in(duration: str) -> int:
    unit = duration.lstrip("0123456789")
    return whole_number(duration.removesuffix(unit)) * SECONDS[unit]


class Stream:
    """Lexemes with any amount of lookahead. `source` must end with END, which then repeats."""

    def __init__(self, source: Iterable[Lexeme]) -> None:
        self.source = iter(source)
        self.seen: list[Lexeme] = []

    def at(self, index: int) -> Lexeme:
        seen = self.seen
        while index >= len(seen):
            if seen and seen[-1].type == END:
                return seen[-1]
            seen.append(next(self.source))
        return seen[index]
