"""What we know of AWS's identifiers, laid over a schema from any source: the catalogue, a plugin or a file."""

import dataclasses
from collections.abc import Mapping
from functools import cache
from weakref import WeakKeyDictionary

import msgspec
from msgspec.structs import replace

from carina_analysis.providers.archive import Archive
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identifiers import Identifier

ARCHIVE = "identifiers"


class Known(msgspec.Struct, omit_defaults=True):
    """What is known of one field, or of a resource's body, and of the fields inside it."""

    identifies: Identifier | None = None
    takes: tuple[Identifier, ...] = ()
    fields: "dict[str, Known]" = {}


_refined: WeakKeyDictionary[t.ResourceType, t.ResourceType] = WeakKeyDictionary()


def service_member(type_name: str) -> str:
    """The member of the archive that has a type, such as `awscc.ec2.Vpc`, with the others of its service."""
    return f"{type_name.rpartition('.')[0]}.json"


def with_identifiers(resource: t.ResourceType) -> t.ResourceType:
    """The schema with the identifiers that its fields are and take, as the same object each time."""
    if resource not in _refined:
        known = _service(service_member(resource.name)).get(resource.name)
        if known is None:
            return resource
        body = _struct(resource.body, msgspec.json.decode(known, type=Known))
        _refined[resource] = dataclasses.replace(resource, body=body)
    return _refined[resource]


@cache
def _service(member: str) -> Mapping[str, msgspec.Raw]:
    try:
        return msgspec.json.decode(Archive(ARCHIVE).read(member), type=dict[str, msgspec.Raw])
    except OSError:
        return {}


def _struct(struct: t.Struct, known: Known) -> t.Struct:
    fields = (
        _field(field, known.fields[field.name]) if field.name in known.fields else field for field in struct.fields
    )
    return replace(struct, fields=tuple(fields))


def _field(field: t.Field, known: Known) -> t.Field:
    if known.fields:
        return replace(field, type=_type(field.type, known))
    return replace(field, identifies=known.identifies, takes=known.takes)


def _type(type_: t.Type, known: Known) -> t.Type:
    match unfolded := t.unfold(type_):
        case t.Struct():
            return _struct(unfolded, known)
        case t.List():
            return replace(unfolded, element=_type(unfolded.element, known))
        case t.Map():
            return replace(unfolded, value=_type(unfolded.value, known))
        case t.Union():
            return t.Union(tuple(_type(member, known) for member in unfolded.members))
    return type_
