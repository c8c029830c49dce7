"""Fixes for a value that is not known to be the kind of id that is wanted."""

from collections.abc import Callable, Iterator

from carina_analysis.ide.cursor import Cursor, cursor_at
from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.ide.refactor.annotations import identity_name
from carina_analysis.ide.rewrites import rewrite
from carina_analysis.ide.suggestions.candidates import members
from carina_analysis.ide.suggestions.ranking import Rank, grade
from carina_analysis.ide.suggestions.shapes import options
from carina_analysis.ide.suggestions.visible import VisibleNames
from carina_analysis.semantics.api import Site, Target
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.identified import identifier_of
from carina_analysis.typesystem.identifiers import Identifier, is_taken
from carina_analysis.typesystem.payloads import TakenIdentifiers
from carina_analysis.workspace.diagnostics import site_of

_LONGEST_CHAIN = 8
_PATHS = (tree.Name, tree.Dotted, tree.Field, tree.Index)


def other_attribute(context: FixContext) -> Iterator[Fix]:
    """Use another attribute of the same resource, module call or upstream."""
    if (sink := context.finding.expected) is not None:
        yield from _use_member(
            context, lambda owner: [one.text for one in members(owner, sink) if one.rank is Rank.EXACT]
        )


def other_identifier(context: FixContext) -> Iterator[Fix]:
    """Use the attribute of the same resource, module call or upstream that is the right kind of identifier."""
    payload, expression = context.finding.payload, context.expression
    # The marked text may only hold the identifier, as a resource or a map that is passed to a module does.
    if isinstance(payload, TakenIdentifiers) and expression and identifier_of(expression[1]):
        yield from _use_member(context, lambda owner: _members_among(owner, payload.takes))


def _members_among(owner: v.Value, takes: tuple[Identifier, ...]) -> list[str]:
    data = owner.data
    identifiers: dict[str, Identifier | None] = {}
    if isinstance(data, v.ResourceHandle) and data.schema:
        identifiers = {field.name: field.identifies for field in data.schema.body.fields}
    elif isinstance(data, v.ModuleInstance):
        identifiers = {name: identifier_of(part) for name, part in data.outputs.pairs()}
    elif isinstance(data, v.Upstream) and data.exports:
        identifiers = {name: identifier_of(part) for name, part in data.exports.pairs()}
    return [name for name, given in identifiers.items() if given and given.kind and is_taken(given, takes)]


def _use_member(context: FixContext, fitting: Callable[[v.Value], list[str]]) -> Iterator[Fix]:
    """A fix for each member that `fitting` names of what the reported path leads through."""
    if not (expression := context.expression):
        return
    node, value = expression
    last = _last_name(node)
    if isinstance(value.data, v.Entity) and isinstance(node, _PATHS):
        owner_end = node.end
    elif last and last is not node:
        owner_end = node.target.end if isinstance(node, tree.Field) else last.start - 1
    else:
        return
    # The Facts of a path have only that attribute of a resource which the path reads.
    named = VisibleNames(context.cursor).value(context.cursor.text(node.start, owner_end))
    owner = context.cursor.facts.values.get((node.start, owner_end))
    if named and isinstance(named.data, v.ResourceHandle):
        owner = named
    exact = fitting(owner) if owner else []
    for name in exact:
        edit = context.edit((owner_end, node.end), f".{name}")
        yield Fix(f"Use its `{name}`", (edit,), preferred=len(exact) == 1)


def cast(context: FixContext) -> Iterator[Fix]:
    if not (expression := context.expression) or not context.allows_later_syntax:
        return
    node, value = expression
    for option in options(context.finding.expected or t.ANY):
        if (name := identity_name(context.cursor.analysis, option)) and grade(
            v.Value(value.data), option
        ) is not Rank.UNFIT:
            edits = [context.edit((node.end, node.end), f" as {name}")]
            if not isinstance(node, (*_PATHS, tree.Call, tree.Group)):
                edits = [
                    context.edit((node.start, node.start), "("),
                    context.edit((node.end, node.end), f") as {name}"),
                ]
            yield Fix(f"Assert it with `as {name}`", tuple(edits))


def annotate(context: FixContext) -> Iterator[Fix]:
    """Where the value's declaration calls it a plain string, say what it is."""
    if (expression := context.expression) and (found := _annotation_behind(context, expression[0])):
        cursor, annotation = found
        sinks = options(context.finding.expected or t.ANY)
        plain = [node for node in tree.walk(annotation) if cursor.facts.types.get(span(node)) == t.STRING]
        leaves = [leaf for sink in sinks for leaf in _leaves(sink)]
        for name in filter(
            None, (identity_name(context.cursor.analysis, leaf) for leaf in leaves if len(set(map(span, plain))) == 1)
        ):
            yield _retype(context, cursor, plain[0], name)


def id_type(context: FixContext) -> Iterator[Fix]:
    """Replace a resource type that was written where the type of its id was meant."""
    if not (expression := context.expression) or (sink := context.finding.expected) is None:
        return
    found: tuple[Cursor, tree.Node] | None
    if t.mentions(sink, t.Handle):
        related = context.finding.related
        declared = _declaration(context, context.cursor, related[0].target) if related else None
        found = (declared[0], declared[1].annotation) if declared and declared[1].annotation else None
        meant = [piece.type for piece in expression[1].evidence]
    else:
        found, meant = _annotation_behind(context, expression[0]), options(sink)
    if found is None:
        return
    cursor, annotation = found
    for node in tree.walk(annotation):
        if isinstance(node, tree.NamedType) and isinstance(handle := cursor.facts.types.get(span(node)), t.Handle):
            leaves = [leaf for type_ in meant for leaf in _leaves(type_)]
            names = (identity_name(context.cursor.analysis, type_) for type_ in (*leaves, *_own_ids(handle.resource)))
            yield _retype(context, cursor, node, next(filter(None, names), "String"))


def _retype(context: FixContext, cursor: Cursor, node: tree.Node, name: str) -> Fix:
    elsewhere = "" if cursor.unit.path == context.cursor.unit.path else f" in {_short_path(cursor)}"
    return Fix(f"Declare it as `{name}`{elsewhere}", (context.edit_at(Site(cursor.unit, span(node)), name),))


def _short_path(cursor: Cursor) -> str:
    return "/".join(cursor.unit.path.parts[-2:])


def _leaves(type_: t.Type) -> list[t.Type]:
    """The type, or what a list or a map of it holds."""
    if isinstance(type_, t.List | t.Map):
        return options(type_.element if isinstance(type_, t.List) else type_.value)
    return [type_]


def _own_ids(resource: t.ResourceType) -> list[t.Type]:
    ending = f".{resource.name.partition('.')[2]}.Id"
    return [field.type for field in resource.body.fields if str(t.identity_of(field.type)).endswith(ending)]


def _last_name(node: tree.Node) -> tree.Name | None:
    if isinstance(node, tree.Dotted | tree.Field):
        return node.segments[-1] if isinstance(node, tree.Dotted) else node.name
    return node if isinstance(node, tree.Name) else None


def _annotation_behind(context: FixContext, node: tree.Node) -> tuple[Cursor, tree.Node] | None:
    """The annotation that types an expression, found through `let`s, outputs, subscripts and loop variables."""
    cursor = context.cursor
    for _ in range(_LONGEST_CHAIN):
        while isinstance(node, tree.Index):
            node = node.target
        name = _last_name(node)
        target = cursor.facts.uses.get(span(name)) if name else None
        if target is None or (found := _cursor_on(context, cursor, target)) is None:
            return None
        cursor = found
        owner = cursor.nodes[-2] if len(cursor.nodes) > 1 else None
        if isinstance(owner, tree.Let | tree.Output | tree.Parameter) and owner.annotation:
            return cursor, owner.annotation
        if not isinstance(owner, tree.Let | tree.Output | tree.For):
            return None
        node = owner.iterable if isinstance(owner, tree.For) else owner.value
    return None


def _declaration(
    context: FixContext, origin: Cursor, target: Target
) -> tuple[Cursor, tree.Let | tree.Output | tree.Parameter] | None:
    if (cursor := _cursor_on(context, origin, target)) is None:
        return None
    for node in reversed(cursor.nodes):
        if isinstance(node, tree.Let | tree.Output | tree.Parameter):
            return cursor, node
    return None


def _cursor_on(context: FixContext, origin: Cursor, target: Target) -> Cursor | None:
    if (site := site_of(origin.analysis, target)) is None:
        return None
    return cursor_at(context.workspace, site.unit.path, rewrite(context.workspace, site, "").start)
