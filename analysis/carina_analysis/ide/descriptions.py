"""Declarations in words: what hover and completion say of fields, resource types, modules and functions."""

from carina_analysis.ide.markup import Link, Markup
from carina_analysis.providers.catalog import reference_page
from carina_analysis.semantics.api import Builtin, DirectoryAnalysis, Parameter, UserFunction, default_of
from carina_analysis.syntax import tree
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


def parameter_line(parameter: Parameter) -> str:
    """A default is shown only if it is a plain literal, which cannot be a secret."""
    node, mark = parameter.site.unit.node, "required" if parameter.required else "optional"
    default = default_of(node) if isinstance(node, tree.Parameter) else None
    if isinstance(default, tree.String | tree.Int | tree.Float | tree.Bool | tree.Duration | tree.Name | tree.Dotted):
        text = parameter.site.unit.chunk.text[default.start : default.end]
        mark = mark if t.mentions(parameter.type, t.Secret) or "${" in text or "\n" in text else f"default {text}"
    return f"{parameter.name}: {show_type(parameter.type)} ({mark})"


def module(analysis: DirectoryAnalysis, imported: v.ModuleImport) -> Markup:
    markup, interface = Markup().text(f"Module at {quote(imported.source)}."), analysis.imported_module(imported)
    if interface is None:
        return markup
    lines = [
        parameter_line(each) + (f"  # {' '.join(each.description.split())}" if each.description else "")
        for each in interface.parameters.values()
    ]
    if lines:
        markup.text("Arguments:").code(*lines)
    return markup.extend(members("Outputs:", interface.outputs))


def members(title: str, table: v.Entries | None) -> Markup:
    if table is None or not table.names:
        return Markup()
    return Markup().text(title).code(*(f"{name}: {type_text(value)}" for name, value in table.pairs()))


def type_text(value: v.Value) -> str:
    """The first fact, or for a literal its base type."""
    data, type_ = value.data, v.type_of(value)
    if isinstance(data, v.Entity) and not isinstance(type_, t.Handle):
        return data.type_name if isinstance(data, v.ResourceHandle) else noun(data)
    if isinstance(data, v.Word) and not value.evidence:
        return "?"
    if value.secret and not value.evidence and isinstance(data, v.Entries):
        type_ = t.Map(t.STRING, t.union_of(map(v.type_of, data.parts)))  # Its keys are secret too.
    return show_type(t.Secret(type_) if value.secret and not isinstance(type_, t.Secret) else type_)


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
