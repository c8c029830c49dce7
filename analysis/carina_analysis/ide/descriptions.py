"""Declarations in words: what hover and completion say of fields, resource types, modules and functions."""

from msgspec.structs import replace

from carina_analysis.ide.cursor import Cursor
from carina_analysis.ide.markup import Link, Markup
from carina_analysis.ide.secrets import SecretText
from carina_analysis.providers.catalog import reference_page
from carina_analysis.semantics.api import Builtin, Parameter, UserFunction, default_of
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import noun, quote, show_bounds, show_type
from carina_analysis.typesystem.enums import spellings
from carina_analysis.typesystem.formats import format_of

_MOST_VALUES = 40


def field_line(field: t.Field) -> str:
    mode = t.Mode.OPTIONAL if field.mode is t.Mode.REQUIRED and field.default is not None else field.mode
    flags = {"create-only": field.create_only, "write-only": field.write_only, "filled in later": field.late}
    marks = [mode, *(flag for flag, is_set in flags.items() if is_set)]
    marks += [f"default {field.default}"] if field.default is not None else []
    return f"{field.name}: {show_type(field.type)} ({', '.join(marks)})"


def type_details(type_: t.Type) -> Markup:
    """What the name of a type does not show."""
    type_ = t.unfold(type_)
    while isinstance(type_, t.List | t.Secret):
        type_ = t.unfold(type_.element if isinstance(type_, t.List) else type_.inner)
    if isinstance(type_, t.Handle):
        return resource_type(type_.resource)
    if isinstance(type_, t.Struct) and type_.name and type_.fields:
        return Markup().code(*map(field_line, type_.fields))
    if isinstance(type_, t.Enum) and (words := spellings(type_)):
        listed = ", ".join(f"`{word}`" for word in words[:_MOST_VALUES])
        return Markup().text(f"Values: {listed}{', …' if len(words) > _MOST_VALUES or not type_.values else ''}")
    if isinstance(type_, t.Str) and type_.identity:
        format_ = format_of(type_.identity)
        rules = [f"is {format_.expects}"] if format_ else []
        rules += [f"matches `{quote(pattern)}`" for pattern in (type_.pattern, type_.own_pattern) if pattern]
        rules += [f"has a length of {show_bounds(type_.length)}"] if type_.length != t.ANY_LENGTH else []
        return Markup().text(f"A string that {' and '.join(rules)}." if rules else None)
    return Markup()


def resource_type(resource: t.ResourceType) -> Markup:
    markup = Markup().text(resource.description)
    fields = sorted(resource.body.fields, key=lambda field: (field.name not in resource.body.required, field.name))
    for title, provider_set in (("Attributes:", False), ("Set by the provider:", True)):
        if lines := [field_line(field) for field in fields if (field.mode is t.Mode.PROVIDER_SET) == provider_set]:
            markup.text(title).code(*lines)
    return markup.text(schema_source(resource))


def schema_source(resource: t.ResourceType) -> str | Link:
    source, page = f"Schema: {resource.source}.", reference_page(resource.name)
    return Link(source, "AWS's reference", page) if page else source


def parameter_line(parameter: Parameter, secrets: SecretText) -> str:
    """A module's argument in one line. A default is shown if it is short, plain and no secret."""
    unit, mark = parameter.site.unit, "required" if parameter.required else "optional"
    default = default_of(unit.node) if isinstance(unit.node, tree.Parameter) else None
    if (
        default
        and _is_plain(default)
        and not unit.chunk.is_multiline(default)
        and not secrets.covers(unit, span(default))
    ):
        mark = f"default {unit.chunk.text[default.start : default.end]}"
    return f"{parameter.name}: {show_type(parameter.type)} ({mark})"


def _is_plain(node: tree.Node) -> bool:
    if isinstance(node, tree.String):
        return node.constant is not None
    return isinstance(node, tree.Int | tree.Float | tree.Bool | tree.Duration | tree.Name | tree.Dotted)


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
    return show_type(t.Secret(type_) if value.secret and not isinstance(type_, t.Secret) else type_)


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
