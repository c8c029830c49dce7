"""A chunk's text as a lossless row of tokens."""

from contextlib import suppress
from enum import StrEnum

from msgspec import Struct

from carina_analysis.syntax.keywords import KEYWORDS, Keywords
from carina_analysis.syntax.lexemes import END, OPERATORS, Lexeme, Stream, TooDeepError
from carina_analysis.syntax.lexer import Lexer
from carina_analysis.syntax.source import Layout, Source


class TokenKind(StrEnum):
    """The class of a token."""

    NAME = "name"
    KEYWORD = "keyword"
    NUMBER = "number"
    STRING = "string"
    INTERPOLATION = "interpolation"
    OPERATOR = "operator"
    PUNCTUATION = "punctuation"
    COMMENT = "comment"
    WHITESPACE = "whitespace"
    ERROR = "error"


class Token(Struct, frozen=True, gc=False):
    """A piece of a chunk's text.

    A dotted name is names and dots. A string with holes is pieces of STRING around INTERPOLATION's `${` and `}`.
    """

    kind: TokenKind
    start: int
    end: int


_KINDS = {
    **dict.fromkeys(["NAME", "DISCARD"], TokenKind.NAME),
    **dict.fromkeys([*KEYWORDS, "BOOL"], TokenKind.KEYWORD),
    **dict.fromkeys(["INT", "FLOAT", "DURATION"], TokenKind.NUMBER),
    **dict.fromkeys(["STRING", "STRING_START", "TEXT", "STRING_END"], TokenKind.STRING),
    **dict.fromkeys(["HOLE_START", "HOLE_END"], TokenKind.INTERPOLATION),
    **dict.fromkeys([*OPERATORS, "BANG", "EQUAL", "VBAR", "ARROW"], TokenKind.OPERATOR),
    **dict.fromkeys(["ERROR", "MISSING"], TokenKind.ERROR),
}


def words_of(text: str, wary: bool) -> set[str]:
    """The texts of the names and keywords that `tokenize` finds, at half of its cost."""
    lexemes = Lexer(Source(text), 0, wary).lexemes()
    texts = {lexeme.text for lexeme in lexemes if lexeme.type in ("NAME", "DISCARD", "BOOL", "DOTTED")}
    return {word for dotted in texts for word in dotted.split(".")}


def tokenize(text: str, wary: bool) -> list[Token]:
    source = Source(text)
    lexer = Lexer(source, 0, wary)
    lexemes = list(lexer.lexemes())
    if lexemes[0].type != END:
        with suppress(TooDeepError):
            list(Keywords(Stream(lexemes), Layout(source, 0)).settle(split=False))
    found = [token for lexeme in lexemes if lexeme.text for token in _tokens_of(lexeme)]
    found += [Token(TokenKind.COMMENT, start, end) for start, end in lexer.comments]
    tokens = []
    position = 0
    for token in sorted(found, key=lambda token: token.start):
        if token.start > position:
            tokens.append(Token(TokenKind.WHITESPACE, position, token.start))
        tokens.append(token)
        position = token.end
    if position < len(text):
        tokens.append(Token(TokenKind.WHITESPACE, position, len(text)))
    return tokens


def _tokens_of(lexeme: Lexeme) -> list[Token]:
    if lexeme.type not in ("DOTTED", "ADDRESS_TYPE"):
        return [Token(_KINDS.get(lexeme.type, TokenKind.PUNCTUATION), lexeme.start, lexeme.end)]
    tokens = []
    start = lexeme.start
    for segment in lexeme.text.split("."):
        end = start + len(segment)
        tokens += [Token(TokenKind.NAME, start, end), Token(TokenKind.PUNCTUATION, end, end + 1)]
        start = end + 1
    return tokens[:-1]
