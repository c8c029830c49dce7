"""Lark's LALR parser for grammar.lark, with its table cached between runs."""

import os
import sys
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import lark
from lark.lexer import Lexer
from lark.parsers.lalr_interactive_parser import InteractiveParser

from carina_analysis import caching
from carina_analysis.syntax import builder, tree
from carina_analysis.syntax.lexemes import END, Lexeme

_GRAMMAR = Path(__file__).with_name("grammar.lark")


class _NoLexer(Lexer):
    """Keeps Lark from building a lexer of its own: lexemes are fed one by one."""

    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, *state: Any) -> Iterator[lark.Token]:
        return iter(())


class _TablePath(str):
    """Lark accepts a table only if `str` of each option is as when it was written, and ours get renamed."""

    def __str__(self) -> str:
        return "table"


def _construct(grammar: str, table: Path | None) -> lark.Lark:
    return lark.Lark(
        grammar,
        parser="lalr",
        lexer=_NoLexer,
        transformer=builder,
        keep_all_tokens=True,
        maybe_placeholders=False,
        cache=_TablePath(table) if table else False,
    )


def _checksum(content: bytes) -> str:
    return f"{zlib.crc32(content):08x}"


def load(directory: Path) -> lark.Lark:
    """A table is named after its own checksum and put in place by a rename, so a damaged one is never read."""
    grammar = _GRAMMAR.read_text(encoding="utf-8")
    prefix = "parser-" + _checksum(f"{grammar}{lark.__version__}{sys.version}".encode())
    parser = None
    with suppress(OSError):
        for table in directory.glob(f"{prefix}-*"):
            if table.name == f"{prefix}-{_checksum(table.read_bytes())}":
                return _construct(grammar, table)
            table.unlink()
    with suppress(OSError):
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = directory / f"draft-{os.urandom(8).hex()}"
        parser = _construct(grammar, draft)
        draft.replace(directory / f"{prefix}-{_checksum(draft.read_bytes())}")
    return parser or _construct(grammar, None)


@cache
def _shared() -> lark.Lark:
    return load(caching.directory())


def begin() -> InteractiveParser:
    return _shared().parse_interactive()


def acceptable(parser: InteractiveParser) -> Container[str]:
    """The terminals that may come next. A few of them fail only when fed."""
    return cast("Container[str]", parser.choices())  # type: ignore[no-untyped-call]


def feed(parser: InteractiveParser, lexemes: Iterable[Lexeme]) -> bool:
    """Whether the parser took them all. If not, it is of no further use."""
    take = parser.feed_token
    try:
        for lexeme in cast("Iterable[lark.Token]", lexemes):
            take(lexeme)
    except lark.UnexpectedToken:
        return False
    return True


def parse(lexemes: Iterable[Lexeme]) -> tree.Statement | None:
    """The statement that is exactly these lexemes, if there is one."""
    parser = begin()
    with suppress(lark.UnexpectedToken):
        if feed(parser, lexemes):
            return cast("tree.Statement", parser.feed_token(cast("lark.Token", Lexeme(END, 0, 0))))
    return None
