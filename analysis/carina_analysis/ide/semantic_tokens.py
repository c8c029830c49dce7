"""Semantic tokens: each token's class, by what its name stands for. Keywords are left to the editor's grammar."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from carina_analysis.ide.navigation.occurrences import Occurrence, OccurrenceKind, occurrences
from carina_analysis.semantics.api import DirectoryAnalysis, Facts, NameKey, Namespace, Site, Unit, builtins_in
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v


class TokenType(StrEnum):
    """The class of a token. The values are the protocol's names."""

    TYPE = "type"
    TYPE_PARAMETER = "typeParameter"
    NAMESPACE = "namespace"
    VARIABLE = "variable"
    PARAMETER = "parameter"
    FUNCTION = "function"
    PROPERTY = "property"
    ENUM_MEMBER = "enumMember"
    STRING = "string"
    MACRO = "macro"
    NUMBER = "number"
    OPERATOR = "operator"
    COMMENT = "comment"


class Modifier(StrEnum):
    """What more is said of a token than its class."""

    DECLARATION = "declaration"
    BUILT_IN = "defaultLibrary"


class SemanticToken(NamedTuple):
    """A stretch of one line, with its class."""

    start: int
    end: int
    token_type: TokenType
    modifier: Modifier | None = None


_LEXICAL = {
    TokenKind.STRING: TokenType.STRING,
    TokenKind.INTERPOLATION: TokenType.MACRO,
    TokenKind.NUMBER: TokenType.NUMBER,
    TokenKind.OPERATOR: TokenType.OPERATOR,
    TokenKind.COMMENT: TokenType.COMMENT,
}
_BY_NAMESPACE = {Namespace.FUNCTION: TokenType.FUNCTION, Namespace.ALIAS: TokenType.TYPE}


_Encoded = TypeVar("_Encoded")


class TokenCache(Generic[_Encoded]):
    """The encoded tokens of one file's chunks. A chunk is classified again only if it was checked again."""

    def __init__(self) -> None:
        self._known: dict[Chunk, tuple[list[Facts], _Encoded]] = {}

    def encoded(
        self,
        analysis: DirectoryAnalysis,
        chunks: Iterable[Chunk],
        encode: Callable[[Chunk, list[SemanticToken]], _Encoded],
    ) -> dict[Chunk, _Encoded]:
        """What `encode` makes of each chunk's tokens. All other chunks are forgotten."""
        earlier, self._known = self._known, {}
        for chunk in chunks:
            facts = [analysis.facts(unit) for unit in analysis.index.units_in(chunk)]
            if chunk in earlier and earlier[chunk][0] == facts:
                self._known[chunk] = earlier[chunk]
            else:
                self._known[chunk] = facts, encode(chunk, semantic_tokens(analysis, chunk))
        return {chunk: encoded for chunk, (_, encoded) in self._known.items()}


def semantic_tokens(analysis: DirectoryAnalysis, chunk: Chunk) -> list[SemanticToken]:
    """The tokens of a chunk, in order and without overlap. Offsets count from the start of the chunk."""
    names: dict[int, SemanticToken] = {}
    for unit in analysis.index.units_in(chunk):
        if not isinstance(unit.node, tree.Arguments | tree.Outputs):
            names |= {each.start: each for each in _by_position(unit, analysis.facts(unit))}
            names |= {each.start: each for each in _by_meaning(analysis, unit)}
    found: list[SemanticToken] = []
    for token in chunk.tokens():
        if found and token.start < found[-1].end:
            continue
        if token_type := _LEXICAL.get(token.kind):
            goes_on = (
                token_type is TokenType.STRING
                and found
                and (found[-1].end, found[-1].token_type) == (token.start, token_type)
            )
            found += _by_line(
                chunk.text, SemanticToken(found.pop().start if goes_on else token.start, token.end, token_type)
            )
        elif token.kind is TokenKind.NAME and (name := names.get(token.start)):
            found += _by_line(chunk.text, name)
    return found


def _by_line(text: str, whole: SemanticToken) -> Iterator[SemanticToken]:
    start = whole.start
    for end, after in [*(found.span() for found in LINE_BREAK.finditer(text, start, whole.end)), (whole.end, 0)]:
        if start < end:
            yield whole._replace(start=start, end=end)
        start = after


def _by_position(unit: Unit, facts: Facts) -> Iterator[SemanticToken]:
    types: set[tree.Node] = set()
    for node in tree.walk(unit.node):
        match node:
            case tree.Resource(type=name) | tree.Address(type=name):
                types.add(name)
                yield SemanticToken(*span(name), TokenType.TYPE)
            case tree.NamedType(name=word) | tree.Provider(kind=word) | tree.Backend(kind=word):
                types.add(word)
                yield SemanticToken(*span(word), TokenType.TYPE)
            case tree.Key() as key:
                yield SemanticToken(*span(key), TokenType.PROPERTY)
            case tree.Field(name=field) | tree.FieldType(name=field) | tree.Limit(name=field):
                yield SemanticToken(*span(field), TokenType.PROPERTY)
            case tree.Call(callee=callee):
                is_built_in = callee.text in builtins_in(unit.scopes.at(callee.start))
                yield SemanticToken(*span(callee), TokenType.FUNCTION, Modifier.BUILT_IN if is_built_in else None)
            case tree.Name() if _is_word(facts, node):
                yield SemanticToken(*span(node), TokenType.ENUM_MEMBER)
            case tree.Dotted(segments=segments) if node not in types and _is_word(facts, node, segments[0]):
                yield SemanticToken(node.start, segments[-2].end, TokenType.TYPE)
                yield SemanticToken(*span(segments[-1]), TokenType.ENUM_MEMBER)
            case tree.Dotted(segments=segments) if node not in types:
                yield from (SemanticToken(*span(segment), TokenType.PROPERTY) for segment in segments[1:])


def _is_word(facts: Facts, node: tree.Node, head: tree.Node | None = None) -> bool:
    value = facts.values.get(span(node))
    return value is not None and isinstance(value.data, v.Word | v.Text) and span(head or node) not in facts.uses


def _by_meaning(analysis: DirectoryAnalysis, unit: Unit) -> Iterator[SemanticToken]:
    for found in occurrences(analysis, unit):
        if found.targets:
            modifier = Modifier.DECLARATION if found.kind is OccurrenceKind.DECLARATION else None
            yield SemanticToken(*found.site.span, _token_type(analysis, found), modifier)


def _token_type(analysis: DirectoryAnalysis, found: Occurrence) -> TokenType:
    target, node = found.targets[0], found.site.unit.node
    if isinstance(target, Site):
        if isinstance(node, tree.Function) and any(span(each.name) == target.span for each in node.parameters):
            return TokenType.PARAMETER
        return TokenType.TYPE_PARAMETER if isinstance(node, tree.Alias) else TokenType.VARIABLE
    if target.key.namespace is not Namespace.BINDING or target.directory != analysis.directory:
        return _BY_NAMESPACE.get(target.key.namespace, TokenType.PROPERTY)
    if analysis.index.declares(NameKey(Namespace.ARGUMENT, found.name)):
        return TokenType.PARAMETER
    return TokenType.NAMESPACE if analysis.index.declares(NameKey(Namespace.IMPORT, found.name)) else TokenType.VARIABLE
