"""The entry to hover, which prints what the checker recorded and judges nothing itself."""

from pathlib import Path
from typing import NamedTuple

from carina_analysis.ide import descriptions
from carina_analysis.ide.cursor import Cursor, cursor_at
from carina_analysis.ide.hover import regions
from carina_analysis.ide.hover.policies import describe_policy_word
from carina_analysis.ide.hover.values import argument_at, describe_value, summarise_value, verdict
from carina_analysis.ide.markup import Markup
from carina_analysis.semantics.api import (
    KEYWORDS,
    PART_OF,
    Definition,
    MeaningOf,
    Namespace,
    UserFunction,
    blocks,
    builtins_in,
)
from carina_analysis.syntax import tree
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_type
from carina_analysis.workspace.reports import REMEDIES
from carina_analysis.workspace.workspace import Workspace


class Hover(NamedTuple):
    """A tooltip, with the stretch of text that it is about."""

    start: int
    end: int
    markdown: str
    plain: str


_Found = tuple[tuple[int, int], Markup | None]


def hover(workspace: Workspace, path: Path, offset: int) -> Hover | None:
    cursor = cursor_at(workspace, path, offset)
    if cursor is None or not cursor.nodes or any(c.start <= cursor.offset < c.end for c in cursor.unit.chunk.comments):
        return None
    (start, end), markup = _keyword(cursor) or _region(cursor) or _policy_word(cursor) or _describe(cursor)
    return None if markup is None else Hover(cursor.base + start, cursor.base + end, markup.markdown, markup.plain)


def _keyword(cursor: Cursor) -> _Found | None:
    if isinstance(node := cursor.nodes[-1], tree.Name | tree.Key | tree.String):
        return None
    token = next((token for token in cursor.unit.chunk.tokens() if token.start <= cursor.offset < token.end), None)
    word = cursor.text(token.start, token.end) if token and token.kind is TokenKind.KEYWORD else ""
    if token is None or (keyword := KEYWORDS.get(PART_OF.get(word, word))) is None:
        return None
    about = Markup().text(keyword.description).code(keyword.example)
    result = describe_value(cursor, span(node)) if isinstance(node, tree.If | tree.Cast) else None
    return (token.start, token.end), result.extend(about) if result else about


def _region(cursor: Cursor) -> _Found | None:
    node = next((node for node in cursor.nodes[-2:] if isinstance(node, tree.Dotted | tree.Name | tree.String)), None)
    value = node and cursor.facts.values.get(span(node))
    if not (node and value and isinstance(value.data, v.Word | v.Text)) or value.secret:
        return None
    if cursor.secrets.covers(cursor.unit, span(node)):
        return None
    flow_record = cursor.facts.flows.get(span(node))
    sink = flow_record.sink if flow_record else t.ANY
    enums = [each for each in t.members(sink) if isinstance(each, t.Enum)]
    is_qualified = isinstance(value.data, v.Word) and value.data.text.startswith(("aws.Region.", "awscc.Region."))
    is_region = is_qualified or any(enum.identity.kind == "Region" for enum in enums)
    if not (is_region and (about := regions.region(value.data.text))):
        return None
    if _describe(cursor)[0] != span(node):
        return None
    return span(node), about.extend(summarise_value(cursor, span(node)) or Markup())


def _policy_word(cursor: Cursor) -> _Found | None:
    about = describe_policy_word(cursor)
    return (span(cursor.nodes[-1]), about) if about else None


def _describe(cursor: Cursor) -> _Found:
    grandparent, parent, node = [None, None, *cursor.nodes][-3:]
    assert node is not None
    if isinstance(node, tree.Key) and isinstance(parent, tree.Attribute | tree.Block):
        return span(node), _key(cursor, parent)
    if isinstance(parent, tree.Dotted):
        if isinstance(grandparent, tree.Resource | tree.NamedType | tree.Address):
            return _type(cursor, grandparent, parent)
        return _path(cursor, (parent.start, node.end))
    if isinstance(node, tree.Name) and parent:
        if isinstance(parent, tree.Call) and node is parent.callee:
            piped = isinstance(grandparent, tree.Pipe) and grandparent.call is parent
            return span(node), _call(cursor, node, grandparent if piped and grandparent else parent)
        if isinstance(parent, tree.Field | tree.Index) and not (
            isinstance(parent, tree.Index) and node is parent.index
        ):
            return _path(cursor, span(parent if node is not parent.target else node))
        if isinstance(parent, tree.NamedType | tree.FieldType):
            return _type(cursor, parent.type if isinstance(parent, tree.FieldType) else parent, node)
        if isinstance(parent, tree.Function | tree.Alias) and node is parent.name:
            return span(node), _definition(cursor, parent)
        if isinstance(parent, tree.Parameter) and node is parent.name and (found := argument_at(cursor, span(node))):
            return span(node), descriptions.argument(found, cursor.secrets)
        if isinstance(parent, tree.Provider):
            return span(node), _provider(cursor, node.text)
    if isinstance(node, tree.TypeExpression):
        return _type(cursor, node, node)
    if isinstance(parent, tree.LiteralType):
        return _type(cursor, parent, parent)
    return span(node), describe_value(cursor, span(node))


def _path(cursor: Cursor, prefix: tuple[int, int]) -> _Found:
    """The part of a path up to the cursor, and then the whole, which is what meets a sink."""
    chain = [n for n in cursor.nodes if isinstance(n, tree.Dotted | tree.Field | tree.Index) and n.start == prefix[0]]
    whole = span(chain[0]) if chain else prefix
    if part := describe_value(cursor, prefix, whole=None if whole == prefix else whole):
        return prefix, part
    return whole, describe_value(cursor, whole)


def _key(cursor: Cursor, entry: tree.Attribute | tree.Block) -> Markup | None:
    facts, key = cursor.facts, span(entry.key)
    value = facts.values.get(span(entry.value)) if isinstance(entry, tree.Attribute) else None
    arrived = value.written.span if value and value.written else key
    owner = next((n for n in reversed(cursor.nodes) if isinstance(n, tree.Resource | tree.ModuleCall)), None)
    if field := facts.fields.get(key) or _backend_field(cursor, entry):
        resource = descriptions.resource_around(facts, cursor.nodes)
        return descriptions.attribute(field, resource, verdict(cursor, arrived, field.type))
    imported = facts.values.get(span(owner.module)) if isinstance(owner, tree.ModuleCall) else None
    if key in facts.uses and imported and (module := cursor.analysis.imported_module(imported.data)):
        parameter = module.parameters[entry.key.text]
        return descriptions.argument(parameter, cursor.secrets, verdict(cursor, arrived, parameter.type))
    if value is None or not isinstance(entry, tree.Attribute):
        return None
    is_secret = cursor.secrets.covers(cursor.unit, key)
    return describe_value(cursor, span(entry.value), "…" if is_secret else cursor.text(*key))


def _backend_field(cursor: Cursor, entry: tree.Attribute | tree.Block) -> t.Field | None:
    """A setting of a backend, whose body meets no sink."""
    node = cursor.unit.node
    if isinstance(node, tree.Backend) and entry in node.body.entries and node.kind.text in blocks.BACKENDS:
        return blocks.BACKENDS[node.kind.text].by_name.get(entry.key.text)
    return None


def _resource_type(cursor: Cursor, name: tree.Dotted) -> t.Type:
    """The type of a resource that the checker has not looked at."""
    schemas = cursor.analysis.profile.schemas
    if resource := schemas.resource(name.text, data_source=False):
        return t.Handle(resource)
    return t.ERROR if schemas.provider(name.segments[0].text) else t.Dynamic(t.Reason.NO_SCHEMA)


def _type(cursor: Cursor, node: tree.Node, name: tree.Node) -> _Found:
    type_ = cursor.facts.types.get(span(name if isinstance(node, tree.Resource) else node))
    if isinstance(name, tree.Dotted) and isinstance(node, tree.Resource | tree.Address) and type_ is None:
        type_ = _resource_type(cursor, name)
    if type_ is None:
        return span(name), None
    written, shown = cursor.text(*span(name)), descriptions.brief_type(t.unfold(type_))
    if isinstance(type_, t.Dynamic):
        return span(name), Markup().code(f"{written}: ? ({type_.reason})").text(REMEDIES[type_.reason])
    is_alias = (
        isinstance(target := cursor.facts.uses.get(span(name)), Definition) and target.key.namespace is Namespace.ALIAS
    )
    line = f"type {cursor.text(*span(node))} = {shown}" if is_alias else shown
    return span(name), Markup().code(line).extend(descriptions.type_details(type_))


def _call(cursor: Cursor, callee: tree.Name, call: tree.Node) -> Markup | None:
    target = cursor.facts.uses.get(span(callee))
    meaning = cursor.analysis.answer(MeaningOf(target.key)) if isinstance(target, Definition) else None
    markup = Markup()
    if isinstance(meaning, UserFunction):
        markup.code(descriptions.signature(callee.text, meaning))
    elif type_ := cursor.facts.types.get(span(callee)):
        markup.code(f"{callee.text}: {show_type(type_)}")
    elif builtin := builtins_in(cursor.scope).get(callee.text):
        markup = descriptions.builtin(builtin)
    if result := describe_value(cursor, span(call)):
        markup.extend(result)
    return markup if markup.plain else None


def _definition(cursor: Cursor, node: tree.Function | tree.Alias) -> Markup:
    if isinstance(meaning := cursor.facts.meaning, UserFunction):
        return Markup().code(descriptions.signature(node.name.text, meaning))
    return Markup().code(f"type {node.name.text} = {show_type(t.unfold(cursor.facts.types[span(node.name)]))}")


def _provider(cursor: Cursor, kind: str) -> Markup:
    schemas = cursor.analysis.profile.schemas.provider(kind)
    about = f"{len(schemas.type_names)} types from {schemas.source}." if schemas else REMEDIES[t.Reason.NO_SCHEMA]
    return Markup().code(f"provider {kind}").text(about)
