"""The inner places of a type that a value is being written for."""

from carina_analysis.typesystem import types as t


def options(sink: t.Type) -> list[t.Type]:
    """The members of a type, with each secret replaced by its content, which is how it is written."""
    return [
        leaf
        for member in t.members(sink)
        for leaf in t.members(member.inner if isinstance(member, t.Secret) else member)
    ]


def structs(sink: t.Type) -> list[t.Struct]:
    return [option for option in options(sink) if isinstance(option, t.Struct)]


def entry_type(sink: t.Type, key: str) -> t.Type:
    """What `key = …` takes inside a value of this type."""
    found = [struct.by_key[key].type for struct in structs(sink) if key in struct.by_key]
    found += [option.value for option in options(sink) if isinstance(option, t.Map)]
    return t.union_of(found) if found else t.ANY


def element_type(sink: t.Type) -> t.Type:
    found = [option.element for option in options(sink) if isinstance(option, t.List)]
    return t.union_of(found) if found else t.ANY


def block_type(sink: t.Type) -> t.Type:
    """What braces stand for here: the value itself, or one element of it."""
    return t.union_of(option.element if isinstance(option, t.List) else option for option in options(sink))


def takes_blocks(field: t.Field) -> bool:
    return bool(field.block_name and structs(element_type(field.type)))
