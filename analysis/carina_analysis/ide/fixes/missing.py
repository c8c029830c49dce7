"""Fixes that add the attributes, arguments and resources that must be given."""

from collections.abc import Iterator

from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.ide.suggestions.candidates import Search
from carina_analysis.ide.suggestions.likeness import Clues
from carina_analysis.ide.suggestions.literals import is_name, key_text, least_number, literals, takes
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.ide.suggestions.shapes import options
from carina_analysis.ide.suggestions.visible import VisibleNames
from carina_analysis.rules.import_ids import attributes_in_id
from carina_analysis.semantics.api import DeclaredStateBlock
from carina_analysis.syntax import tree
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import quote
from carina_analysis.typesystem.payloads import MissingKeys, MissingResource

_DEEPEST, _LONGEST = 12, 10
_STAND_INS = ("TODO", "todo")


def add_keys(context: FixContext) -> Iterator[Fix]:
    """Add the attributes or arguments that a body lacks, with one fix for each way to do so."""
    if isinstance(missing := context.finding.payload, MissingKeys) and (body := _body(context)):
        for fields in missing.choices:
            yield from _add(context, body, {field.name: field.type for field in fields})


def add_resource(context: FixContext) -> Iterator[Fix]:
    """Declare an imported resource below its block, with the attributes that it must have and those in its id."""
    missing, cursor = context.finding.payload, context.cursor
    if not isinstance(missing, MissingResource) or not is_name(missing.name) or VisibleNames(cursor).sees(missing.name):
        return
    if (schema := cursor.analysis.profile.schemas.resource(missing.type_name, False)) is None:
        return
    fields = schema.body.by_name
    values = {key_text(name): _value(context, name, fields[name].type, _DEEPEST) for name in schema.body.essentials}
    for name, text in attributes_in_id(missing.type_name, _import_id(context)).items():
        if text and name in fields and takes(fields[name].type, v.Text(text)):
            values[key_text(name)] = quote(text)
    if None not in values.values():
        width = max(map(len, values), default=0)
        lines = "".join(f"  {key:{width}} = {value}\n" for key, value in values.items())
        body = f"{{\n{lines}}}" if lines else "{}"
        end = cursor.unit.node.end
        edit = context.edit((end, end), f"\n\nlet {missing.name} = {missing.type_name} {body}")
        yield Fix(f"Declare `{missing.name}`", (edit,))


def _import_id(context: FixContext) -> str:
    """The id in the `import` block at fault. It is empty if it is secret or not known."""
    for block in context.cursor.facts.declared:
        given = block.import_id if isinstance(block, DeclaredStateBlock) else None
        if given and not given.secret and isinstance(given.data, v.Text):
            return given.data.text
    return ""


def _body(context: FixContext) -> tree.Body | None:
    """The body that lacks keys. The finding is on its opening brace, or on the name before that."""
    nodes = context.nodes
    if nodes and isinstance(nodes[-1], tree.Body):
        return nodes[-1]
    owner = nodes[-2] if len(nodes) > 1 else None
    return owner.body if isinstance(owner, tree.Resource | tree.ModuleCall | tree.Block) else None


def _add(context: FixContext, body: tree.Body, fields: dict[str, t.Type]) -> Iterator[Fix]:
    values = {key_text(name): _value(context, name, type_, _DEEPEST) for name, type_ in fields.items()}
    if not values or None in values.values():
        return
    outer, width = context.indentation(body.start), max(map(len, values))
    lines = "".join(f"\n{outer}  {key:{width}} = {value}" for key, value in values.items())
    inside = context.cursor.text(body.start + 1, body.end - 1)
    content = inside.rstrip()
    where = (body.start + 1 + len(content), body.end - 1)
    edits = [context.edit(where, f"{lines}\n{outer}")]
    if content and not LINE_BREAK.search(inside):
        edits.append(context.edit((body.start + 1, body.end - 1 - len(inside.lstrip())), f"\n{outer}  "))
    yield Fix(f"Add {', '.join(f'`{name}`' for name in fields)}", tuple(edits))


def _value(context: FixContext, name: str, sink: t.Type, depth: int) -> str | None:
    """Something that the checker accepts: the one reference that is sure to fit, or else a stand-in to edit."""
    if any(t.identity_of(option) or isinstance(option, t.Handle) for option in options(sink)):
        found = Search(VisibleNames(context.cursor), sink, Clues(context.cursor, name), lambda _: 0, deep=True).run()
        exact = [each for each in found if each.rank is Rank.EXACT and not v.holds_secret(each.value)]
        # Prefer the resource that an id belongs to over others that were only given it.
        sources = [each for each in exact if not each.field or each.field.mode is t.Mode.PROVIDER_SET]
        if len({each.text.partition(".")[0] for each in sources}) == 1:
            return sources[0].text
    if literal := next(literals(sink), None):
        return literal.text
    return next(filter(None, (_stand_in(context, name, option, depth) for option in options(sink))), None)


def _stand_in(context: FixContext, name: str, type_: t.Type, depth: int) -> str | None:
    if isinstance(type_, t.Int | t.Float):
        return least_number(type_)
    if isinstance(type_, t.Map):
        return "{}"
    if isinstance(type_, t.List):
        if not (count := int(type_.length.low or 0)):
            return "[]"
        element = _value(context, name, type_.element, depth - 1) if depth and count <= _LONGEST else None
        return element and f"[{', '.join([element] * count)}]"
    if isinstance(type_, t.Struct) and depth:
        parts = {key: _value(context, key, type_.by_name[key].type, depth - 1) for key in type_.essentials}
        entries = ", ".join(f"{key_text(key)} = {part}" for key, part in parts.items())
        if None in parts.values():
            return None
        return f"{{ {entries} }}" if parts else "{}"
    if isinstance(type_, t.Str | t.Enum | t.Top | t.Dynamic):
        # No text can be made up for a pattern, but an environment variable is not checked against it.
        text = next((text for text in _STAND_INS if takes(type_, v.Text(text))), None)
        return f"'{text}'" if text and not isinstance(type_, t.Enum) else "env('TODO')"
    return None
