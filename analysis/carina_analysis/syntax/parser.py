"""Lark's LALR parser for grammar.lark, with its table cached between runs."""

import hashlib
import sys
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cache
from io import BytesIO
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


class _Builder:
    """Hands Lark the functions of builder.py. A saved parser holds its transformer, and a module cannot be pickled."""

    def __getattr__(self, rule: str) -> object:
        return getattr(builder, rule)


def load(directory: Path) -> lark.Lark:
    """The parser that is cached in `directory`, or else a new one, which is then cached there."""
    grammar = _GRAMMAR.read_text(encoding="utf-8")
    # A saved parser refers to the two classes by name.
    inputs = f"{grammar}{lark.__version__}{sys.version}{_NoLexer}{_Builder}"
    file = directory / f"parser-{hashlib.sha256(inputs.encode()).hexdigest()[:16]}"
    if saved := caching.read(file):
        return lark.Lark.load(BytesIO(saved))
    parser = lark.Lark(
        grammar, parser="lalr", lexer=_NoLexer, transformer=_Builder(), keep_all_tokens=True, maybe_placeholders=False
    )
    buffer = BytesIO()
    parser.save(buffer)
    caching.write(file, buffer.getvalue())
    return parser


@cache
def _shared() -> lark.Lark:
    return load(caching.directory())


def begin() -> InteractiveParser:
    """A parser at the start of a statement."""
    return _shared().parse_interactive()


def acceptable(parser: InteractiveParser) -> Container[str]:
    """The terminals that may come next. A few of them fail only when fed."""
    return cast("Container[str]", parser.choices())  # type: ignore[no-untyped-call]


def feed(parser: InteractiveParser, lexemes: Iterable[Lexeme]) -> bool:
    """Feeds the lexemes, and returns whether all were taken. If not, the parser is of no further use."""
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
