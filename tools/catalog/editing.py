"""Finds and changes the fields of a resource schema that has been generated."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias, cast

from msgspec.structs import replace

from carina_analysis.providers import wire

Owner: TypeAlias = wire.Resource | wire.Struct


class Found(NamedTuple):
    """A field, and the resource or the struct that has it."""

    owner: Owner
    field: wire.Field


def fields_of(owner: Owner) -> list[wire.Field]:
    return cast(list[wire.Field], list(owner.attributes.values()) if isinstance(owner, wire.Resource) else owner.fields)


def all_fields(resource: wire.Resource) -> list[wire.Field]:
    """The attributes, and the fields of all the structs in them."""
    return [*fields_of(resource), *(field for struct in _structs(resource) for field in fields_of(struct))]


def type_of(field: wire.Field) -> object:
    return field.attr_type or field.field_type


def set_type(field: wire.Field, type_: object) -> None:
    if field.attr_type:
        field.attr_type = type_
    else:
        field.field_type = type_


def find(resource: wire.Resource, key: str) -> list[Found]:
    """The attribute that a key such as `port` names, or for `Action.order` that field of every struct so named."""
    struct_name, _, name = key.rpartition(".")
    owners: list[Owner] = [one for one in _structs(resource) if one.name == struct_name] if struct_name else [resource]
    found = [Found(owner, field) for owner in owners for field in fields_of(owner) if field.name == name]
    assert found, f"{resource.resource_type} has no `{key}`"
    return found


def add_rule(owner: Owner, rule: wire.InputRule) -> None:
    owner.input_rules = [*cast(list[object], owner.input_rules or []), rule]


def flag_nested(resource: wire.Resource, pointer: str, flag: str) -> bool:
    """Set a flag on the field that a CloudFormation pointer leads to. False if the schema has no such field.

    The structs on the way are copied, since other attributes may share them.
    """
    key, *steps = pointer.removeprefix("/properties/").split("/")
    attribute = next((field for field in fields_of(resource) if field.provider_name == key), None)
    flagged = attribute and _flagged(attribute, [step for step in steps if step != "*"], flag, resource.defs)
    if flagged:
        resource.attributes[flagged.name] = flagged
    return bool(flagged)


def _flagged(field: wire.Field, steps: list[str], flag: str, defs: dict[str, object]) -> wire.Field | None:
    """A struct of which every field is create-only is create-only as a whole."""
    if not steps:
        return replace(field, **{flag: True})
    inner = _flagged_inside(type_of(field), steps, flag, defs)
    if inner is None:
        return None
    is_whole = isinstance(inner, wire.Struct) and all(one.create_only for one in fields_of(inner))
    copy = replace(field, create_only=field.create_only or is_whole)
    set_type(copy, inner)
    return copy


def _flagged_inside(node: object, steps: list[str], flag: str, defs: dict[str, object]) -> object | None:
    match node:
        case wire.Ref():
            return _flagged_inside(defs[node.name], steps, flag, defs)
        case wire.List() if element := _flagged_inside(node.element_type, steps, flag, defs):
            return replace(node, element_type=element)
        case wire.Struct():
            for position, field in enumerate(fields_of(node)):
                if field.provider_name == steps[0] and (flagged := _flagged(field, steps[1:], flag, defs)):
                    return replace(node, fields=[*node.fields[:position], flagged, *node.fields[position + 1 :]])
    return None


def _structs(resource: wire.Resource) -> Iterator[wire.Struct]:
    pending = [*map(type_of, fields_of(resource)), *resource.defs.values()]
    seen = set()
    while pending:
        match node := pending.pop():
            case wire.Struct() if id(node) not in seen:
                seen.add(id(node))
                yield node
                pending += map(type_of, fields_of(node))
            case wire.List():
                pending.append(node.element_type)
            case wire.Map():
                pending.append(node.inner)
            case wire.Union():
                pending += node.members
