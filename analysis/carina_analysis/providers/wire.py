"""The JSON that providers describe their schemas in, one level at a time.

Children are `object` so that a faulty one can be set aside without losing its parent. Old and late spellings share
one set of records: a schema is read by its shape, never by a protocol number.
"""

from typing import Literal, TypeAlias

import msgspec

Bounds: TypeAlias = tuple[int | float | None, int | float | None]


class _Record(msgspec.Struct, omit_defaults=True):
    pass


class Transform(_Record):
    type: str
    value: object = None


class PatternMode(_Record):
    kind: Literal["full", "substring"]


class Pattern(_Record):
    regex: str
    mode: PatternMode


class Identity(_Record):
    kind: str
    provider: str | None = None
    segments: tuple[str, ...] = ()


class Layer(_Record):
    """The constraints on a scalar."""

    identity: str | Identity | None = None
    pattern: str | Pattern | None = None
    length: Bounds | None = None
    range: Bounds | None = None
    to_dsl: Transform | None = None


class Scalar(Layer, kw_only=True):
    """Holds its constraints itself or, in late protocols, in two layers."""

    type: str
    identity_layer: Layer | None = None
    member_layer: Layer | None = None


class Custom(Layer, kw_only=True):
    """The legacy form of a named scalar."""

    name: str
    base: object


class ClosedEnum(_Record, tag="string_enum"):
    values: tuple[str, ...]
    name: str = ""
    namespace: str | None = None
    dsl_aliases: tuple[tuple[str, str], ...] = ()


class OpenEnum(_Record, tag="custom_enum"):
    name: str
    namespace: str
    base: object
    dsl_transform: Transform | None = None


class List(_Record, tag="list"):
    element_type: object = None
    inner: object = None
    """The legacy name of `element_type`."""
    ordered: bool = True
    elements: Literal["unique", "allow_duplicates"] = "allow_duplicates"
    length: Bounds | None = None


class Map(_Record, tag="map"):
    key: object
    inner: object
    length: Bounds | None = None


class Struct(_Record, tag="struct"):
    name: str
    fields: list[object]
    field_groups: tuple[object, ...] = ()
    input_rules: object = None


class Union(_Record, tag="union"):
    members: list[object]


class Ref(_Record, tag="ref"):
    name: str


class Group(_Record):
    kind: Literal["exactly_one", "at_least_one", "at_most_one"]
    fields: tuple[str, ...]


class Field(_Record):
    """A resource's attribute, with `attr_type`, or a struct's field, with `field_type`."""

    name: str
    required: bool
    attr_type: object = None
    field_type: object = None
    read_only: bool = False
    create_only: bool = False
    write_only: bool = False
    deferred_populate: bool = False
    removable: bool | None = None
    identity: bool | Literal["none", "required", "when_present"] = False
    keyed_partial_update: str | None = None
    block_name: str | None = None
    default: object = None
    description: str | None = None
    provider_name: str | None = None


class UniqueName(_Record):
    type: Literal["attribute", "coexisting", "conflicting"]
    value: str | None = None


class Heading(_Record):
    """As much of a resource as it takes to find it."""

    resource_type: str
    kind: object = "managed"


class Resource(_Record):
    resource_type: str
    attributes: dict[str, object]
    kind: Literal["managed", "data_source"] = "managed"
    description: str | None = None
    unique_name_attribute: object = None
    name_attribute: object = None
    """The legacy name of `unique_name_attribute`."""
    default_prevent_destroy: bool = False
    validators: tuple[object, ...] = ()
    exclusive_required: tuple[object, ...] = ()
    field_groups: tuple[object, ...] = ()
    input_rules: object = None
    defs: dict[str, object] = {}


class Edge(_Record):
    """A value of the first identity may stand where the second is wanted."""

    source: str | Identity
    sink: str | Identity


TAGS_VALIDATOR = "tags_key_value_check"
