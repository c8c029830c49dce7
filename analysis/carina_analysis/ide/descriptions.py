"""Declarations in words: what hover and completion say of fields, resource types, modules and functions."""

from collections.abc import Sequence

from msgspec.structs import replace

from carina_analysis.ide.cursor import Cursor
from carina_analysis.ide.markup import Link, Markup
from carina_analysis.ide.patterns import describe_pattern, without_patterns
from carina_analysis.ide.schema_text import rendered
from carina_analysis.ide.secrets import SecretText
from carina_analysis.providers.catalog import reference_page
from carina_analysis.providers.purposes import purpose
from carina_analysis.semantics.api import Builtin, Facts, Parameter, UserFunction, default_of
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import noun, quote, show_bounds, show_type
from carina_analysis.typesystem.enums import spellings
from carina_analysis.typesystem.formats import format_of
from carina_analysis.typesystem.identifiers import show_taken

_MOST_VALUES = 40
_DEEPEST_COLLECTION = 8
"""A schema's list may hold itself."""


def brief_type(type_: t.Type) -> str:
    """A type's name without its patterns, which `constraints` describes."""
    return show_type(without_patterns(type_))


def attribute(field: t.Field, resource: t.ResourceType | None = None, verdict: str | None = None) -> Markup:
    """A field's purpose, type and constraints. `resource` is the type that has the field, at any depth."""
    markup = field_purpose(field, resource).code(field_line(field)).text(verdict)
    markup.text(f"Takes {show_taken(field.takes)}." if field.takes else None)
    return markup.extend(type_details(field.type)).text(field_source(field, resource))


def resource_around(facts: Facts, nodes: Sequence[tree.Node]) -> t.ResourceType | None:
    """The type of the innermost resource among nodes that go from a statement inward."""
    owner = next((node for node in reversed(nodes) if isinstance(node, tree.Resource)), None)
    handle = facts.types.get(span(owner.type)) if owner else None
    return handle.resource if isinstance(handle, t.Handle) else None


def field_purpose(field: t.Field, resource: t.ResourceType | None) -> Markup:
    """What a field is for: in its schema's words, else in ours."""
    if resource is None or not (holders := _holders(field, resource)):
        return Markup().text(field.description)
    if field.description and (given := rendered(field.description, _mentionable(field, resource))).plain:
        return given
    return Markup().text(purpose(resource, field.name) if holders[0] is field else None)


def field_source(field: t.Field, resource: t.ResourceType | None) -> str | Link | None:
    if resource is None or not (holders := _holders(field, resource)):
        return None
    return schema_source(resource, holders[0] if len(holders) == 1 else None)


def _holders(field: t.Field, resource: t.ResourceType) -> list[t.Field]:
    """The top-level attribute that a field is, or those that it can stand in."""
    if resource.body.by_name.get(field.name) is field:
        return [field]
    return [each for each in resource.body.fields if _structs_with(field, each.type)]


def _structs_with(field: t.Field, type_: t.Type) -> list[t.Struct]:
    structs = (each for each in t.nested_types(type_) if isinstance(each, t.Struct))
    return [struct for struct in structs if struct.by_name.get(field.name) is field]


def _mentionable(field: t.Field, resource: t.ResourceType) -> list[t.Field]:
    """The fields that a field's description may name: those at the top, beside it and directly in it."""
    inside = [each for each in _alternatives(field.type) if isinstance(each, t.Struct)]
    structs = [resource.body, *_structs_with(field, resource.body), *inside]
    return [each for struct in structs for each in struct.fields]


def field_line(field: t.Field, exact: bool = False) -> str:
    """A field in one line. With `exact`, here and below, patterns are printed in full."""
    mode = t.Mode.OPTIONAL if field.mode is t.Mode.REQUIRED and field.default is not None else field.mode
    flags = {"create-only": field.create_only, "write-only": field.write_only, "filled in later": field.late}
    marks = [mode, *(flag for flag, is_set in flags.items() if is_set)]
    marks += [f"default {field.default}"] if field.default is not None else []
    return f"{field.name}: {show_type(field.type) if exact else brief_type(field.type)} ({', '.join(marks)})"


def type_details(type_: t.Type, exact: bool = False) -> Markup:
    """What the brief name of a type does not show."""
    match _alternatives(type_):
        case [t.Handle(resource)]:
            return resource_type(resource, exact)
        case [t.Struct() as struct] if struct.name and struct.fields:
            return Markup().code(*(field_line(field, exact) for field in struct.fields))
    return constraints(type_, exact)


def constraints(type_: t.Type, exact: bool = False) -> Markup:
    """The members of the enums in a type, and the rules of its strings."""
    markup = Markup()
    sentences = dict.fromkeys(filter(None, (_constraint(each, exact) for each in _alternatives(type_))))
    if len(sentences) > 1:
        markup.text("Any one of these will do.")
    for sentence in sentences:
        markup.text(sentence)
    return markup


def _alternatives(type_: t.Type) -> Sequence[t.Type]:
    """The types that a value, or each of its elements, may have."""
    type_ = t.unfold(type_)
    for _ in range(_DEEPEST_COLLECTION):
        match type_:
            case t.List(element=inner) | t.Map(value=inner) | t.Secret(inner=inner):
                type_ = t.unfold(inner)
    return t.members(type_)


def _constraint(type_: t.Type, exact: bool) -> str | None:
    if isinstance(type_, t.Enum) and (words := spellings(type_)):
        listed = ", ".join(f"`{word}`" for word in words[:_MOST_VALUES])
        return f"Values: {listed}{', …' if len(words) > _MOST_VALUES or not type_.values else '.'}"
    if not isinstance(type_, t.Str):
        return None
    format_ = format_of(type_.identity)
    rules = [format_.expects] if format_ else []
    for pattern in filter(None, dict.fromkeys((type_.pattern, type_.own_pattern))):
        rules.append(f"matches `{pattern}`" if exact else describe_pattern(pattern))
    if type_.identity and type_.length != t.ANY_LENGTH:
        rules.append(f"{show_bounds(type_.length)} characters")
    return f"Format: {'; '.join(rules)}." if rules else None


def type_purpose(resource: t.ResourceType) -> Markup:
    """What a resource type is for: in its schema's words, else in ours."""
    given = rendered(resource.description or "", resource.body.fields)
    return given if given.plain else Markup().text(purpose(resource))


def resource_type(resource: t.ResourceType, exact: bool = False) -> Markup:
    """A resource type's purpose and attributes, with the source of its schema."""
    markup = type_purpose(resource)
    fields = sorted(resource.body.fields, key=lambda field: (field.name not in resource.body.required, field.name))
    for title, provider_set in (("Attributes:", False), ("Set by the provider:", True)):
        chosen = [field for field in fields if (field.mode is t.Mode.PROVIDER_SET) == provider_set]
        if chosen:
            markup.text(title).code(*(field_line(field, exact) for field in chosen))
    return markup.text(schema_source(resource))


def schema_source(resource: t.ResourceType, attribute: t.Field | None = None) -> str | Link:
    source, page = f"Schema: {resource.source}.", reference_page(resource.name, attribute)
    return Link(source, "AWS's reference", page) if page else source


def argument(parameter: Parameter, secrets: SecretText, verdict: str | None = None) -> Markup:
    """A module's argument: its description, type and default."""
    markup = Markup().text(parameter.description).code(parameter_line(parameter, secrets)).text(verdict)
    return markup.extend(constraints(parameter.type))


def parameter_line(parameter: Parameter, secrets: SecretText) -> str:
    """A module's argument in one line. A default is shown if it is short, plain and no secret."""
    unit, mark = parameter.site.unit, "required" if parameter.required else "optional"
    default = default_of(unit.node) if isinstance(unit.node, tree.Parameter) else None
    if (
        default
        and not unit.chunk.is_multiline(default)
        and all(_is_plain(node) and not secrets.covers(unit, span(node)) for node in tree.walk(default))
    ):
        mark = f"default {unit.chunk.text[default.start : default.end]}"
    return f"{parameter.name}: {brief_type(parameter.type)} ({mark})"


def _is_plain(node: tree.Node) -> bool:
    if isinstance(node, tree.String):
        return node.constant is not None
    is_scalar = isinstance(node, tree.Int | tree.Float | tree.Bool | tree.Duration | tree.Name | tree.Dotted)
    return is_scalar or isinstance(node, tree.List | tree.Body | tree.Attribute | tree.Key)


def module(cursor: Cursor, imported: v.ModuleImport) -> Markup:
    """A module's source, arguments and outputs."""
    markup, interface = Markup().text(f"Module at {quote(imported.source)}."), cursor.analysis.imported_module(imported)
    if interface is None:
        return markup
    lines = [
        parameter_line(each, cursor.secrets) + (f"  # {' '.join(each.description.split())}" if each.description else "")
        for each in interface.parameters.values()
    ]
    if lines:
        markup.text("Arguments:").code(*lines)
    return markup.extend(members("Outputs:", interface.outputs))


def members(title: str, table: v.Entries | None) -> Markup:
    if table is None or not table.names:
        return Markup()
    return Markup().text(title).code(*(f"{name}: {type_text(value)}" for name, value in table.pairs()))


def type_text(value: v.Value, is_secret_text: bool = False) -> str:
    """The type of a value as users see it. A secret's keys are as hidden as its values, unless a type declares them."""
    data, type_ = value.data, v.type_of(value)
    if isinstance(data, v.Entity) and not isinstance(type_, t.Handle):
        return data.type_name if isinstance(data, v.ResourceHandle) else noun(data)
    if isinstance(data, v.Word) and not value.evidence:
        return "?"
    is_declared = bool(value.evidence) and value.evidence[0].source is not v.Source.COMPUTED
    if not is_declared and (is_secret_text or has_secret_keys(value)):
        type_ = _without_keys(type_)
    return brief_type(t.Secret(type_) if value.secret and not isinstance(type_, t.Secret) else type_)


def has_secret_keys(value: v.Value) -> bool:
    """Whether a value is, or holds, a secret that has keys."""
    if value.secret:
        return any(t.mentions(type_, t.Struct) for type_ in (v.type_of(value), *(e.type for e in value.evidence)))
    if isinstance(value.data, v.Items | v.Entries):
        return any(map(has_secret_keys, v.distinct(value.data.parts)))
    return v.holds_secret(value)


def _without_keys(type_: t.Type) -> t.Type:
    match type_:
        case t.Struct(name=""):
            return t.Map(t.STRING, t.union_of(_without_keys(field.type) for field in type_.fields))
        case t.List():
            return replace(type_, element=_without_keys(type_.element))
        case t.Map():
            return replace(type_, value=_without_keys(type_.value))
        case t.Secret():
            return t.Secret(_without_keys(type_.inner))
        case t.Union():
            return t.union_of(map(_without_keys, type_.members))
        case _:
            return type_


def builtin(function: Builtin) -> Markup:
    return Markup().code(f"fn {function.name}{function.signature}").text(function.summary)


def parameter_labels(function: UserFunction) -> list[str]:
    node = function.unit.node
    assert isinstance(node, tree.Function)
    return [
        f"{each.name}{'' if each.required else '?'}: {show_type(each.type) if written.annotation else '?'}"
        for each, written in zip(function.parameters, node.parameters, strict=True)
    ]


def signature(name: str, function: UserFunction) -> str:
    result = show_type(function.result) if function.result else "?"
    return f"fn {name}({', '.join(parameter_labels(function))}) -> {result}"
