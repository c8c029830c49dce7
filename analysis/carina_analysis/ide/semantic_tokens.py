"""Semantic tokens: each token's class, by what its name stands for. Keywords are left to the editor's grammar."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from carina_analysis.ide.navigation.occurrences import Occurrence, OccurrenceKind, occurrences
from carina_analysis.semantics.api import BUILTINS, DirectoryAnalysis, Facts, NameKey, Namespace, Site, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v


class TokenType(StrEnum):
    """The values are the protocol's names."""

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
    DECLARATION = "declaration"
    BUILT_IN = "defaultLibrary"


class SemanticToken(NamedTuple):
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
_BY_SPACE = {Namespace.FUNCTION: TokenType.FUNCTION, Namespace.ALIAS: TokenType.TYPE}


def semantic_tokens(analysis: DirectoryAnalysis, chunk: Chunk) -> list[SemanticToken]:
    """In order, apart from each other, and each on one line. Offsets count from the start of the chunk."""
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
                yield SemanticToken(
                    *span(callee), TokenType.FUNCTION, Modifier.BUILT_IN if callee.text in BUILTINS else None
                )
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
        return _BY_SPACE.get(target.key.namespace, TokenType.PROPERTY)
    if analysis.index.declares(NameKey(Namespace.ARGUMENT, found.name)):
        return TokenType.PARAMETER
    return TokenType.NAMESPACE if analysis.index.declares(NameKey(Namespace.IMPORT, found.name)) else TokenType.VARIABLE
