"""Semantic tokens: each token's class, by what its name stands for. Keywords are left to the editor's grammar."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from carina_analysis.ide.navigation.occurrences import Occurrence, Role, occurrences
from carina_analysis.semantics.api import BUILTINS, DirectoryAnalysis, Facts, NameKey, Namespace, Site, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v


class Colour(StrEnum):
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


class Coloured(NamedTuple):
    start: int
    end: int
    colour: Colour
    modifier: Modifier | None = None


_LEXICAL = {
    TokenKind.STRING: Colour.STRING,
    TokenKind.INTERPOLATION: Colour.MACRO,
    TokenKind.NUMBER: Colour.NUMBER,
    TokenKind.OPERATOR: Colour.OPERATOR,
    TokenKind.COMMENT: Colour.COMMENT,
}
_BY_SPACE = {Namespace.FUNCTION: Colour.FUNCTION, Namespace.ALIAS: Colour.TYPE}


def colours(analysis: DirectoryAnalysis, chunk: Chunk) -> list[Coloured]:
    """In order, apart from each other, and each on one line. Offsets count from the start of the chunk."""
    names: dict[int, Coloured] = {}
    for unit in analysis.index.units_in(chunk):
        if not isinstance(unit.node, tree.Arguments | tree.Outputs):
            names |= {each.start: each for each in _by_position(unit, analysis.facts(unit))}
            names |= {each.start: each for each in _by_meaning(analysis, unit)}
    found: list[Coloured] = []
    for token in chunk.tokens():
        if found and token.start < found[-1].end:
            continue
        if colour := _LEXICAL.get(token.kind):
            goes_on = colour is Colour.STRING and found and (found[-1].end, found[-1].colour) == (token.start, colour)
            found += _by_line(chunk.text, Coloured(found.pop().start if goes_on else token.start, token.end, colour))
        elif token.kind is TokenKind.NAME and (name := names.get(token.start)):
            found += _by_line(chunk.text, name)
    return found


def _by_line(text: str, whole: Coloured) -> Iterator[Coloured]:
    start = whole.start
    for end, after in [*(found.span() for found in LINE_BREAK.finditer(text, start, whole.end)), (whole.end, 0)]:
        if start < end:
            yield whole._replace(start=start, end=end)
        start = after


def _by_position(unit: Unit, facts: Facts) -> Iterator[Coloured]:
    types: set[tree.Node] = set()
    for node in tree.walk(unit.node):
        match node:
            case tree.Resource(type=name) | tree.Address(type=name):
                types.add(name)
                yield Coloured(*span(name), Colour.TYPE)
            case tree.NamedType(name=word) | tree.Provider(kind=word) | tree.Backend(kind=word):
                types.add(word)
                yield Coloured(*span(word), Colour.TYPE)
            case tree.Key() as key:
                yield Coloured(*span(key), Colour.PROPERTY)
            case tree.Field(name=field) | tree.FieldType(name=field) | tree.Limit(name=field):
                yield Coloured(*span(field), Colour.PROPERTY)
            case tree.Call(callee=callee):
                yield Coloured(*span(callee), Colour.FUNCTION, Modifier.BUILT_IN if callee.text in BUILTINS else None)
            case tree.Name() if _is_word(facts, node):
                yield Coloured(*span(node), Colour.ENUM_MEMBER)
            case tree.Dotted(segments=segments) if node not in types and _is_word(facts, node, segments[0]):
                yield Coloured(node.start, segments[-2].end, Colour.TYPE)
                yield Coloured(*span(segments[-1]), Colour.ENUM_MEMBER)
            case tree.Dotted(segments=segments) if node not in types:
                yield from (Coloured(*span(segment), Colour.PROPERTY) for segment in segments[1:])


def _is_word(facts: Facts, node: tree.Node, head: tree.Node | None = None) -> bool:
    value = facts.values.get(span(node))
    return value is not None and isinstance(value.data, v.Word | v.Text) and span(head or node) not in facts.uses


def _by_meaning(analysis: DirectoryAnalysis, unit: Unit) -> Iterator[Coloured]:
    for found in occurrences(analysis, unit):
        if found.targets:
            modifier = Modifier.DECLARATION if found.role is Role.DECLARATION else None
            yield Coloured(*found.site.span, _colour(analysis, found), modifier)


def _colour(analysis: DirectoryAnalysis, found: Occurrence) -> Colour:
    target, node = found.targets[0], found.site.unit.node
    if isinstance(target, Site):
        if isinstance(node, tree.Function) and any(span(each.name) == target.span for each in node.parameters):
            return Colour.PARAMETER
        return Colour.TYPE_PARAMETER if isinstance(node, tree.Alias) else Colour.VARIABLE
    if target.key.namespace is not Namespace.BINDING or target.directory != analysis.directory:
        return _BY_SPACE.get(target.key.namespace, Colour.PROPERTY)
    if analysis.index.declares(NameKey(Namespace.ARGUMENT, found.name)):
        return Colour.PARAMETER
    return Colour.NAMESPACE if analysis.index.declares(NameKey(Namespace.IMPORT, found.name)) else Colour.VARIABLE
