"""The JSON that providers describe their schemas in, one level at a time.

Children are `object` so that a faulty one can be set aside without losing its parent. Old and late spellings share
one set of records: a schema is read by its shape, never by a protocol number.
"""

from typing import Annotated, Literal, TypeAlias

import msgspec

Bounds: TypeAlias = tuple[int | float | None, int | float | None]
CodePoint: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=0x10FFFF)]


class _Record(msgspec.Struct, omit_defaults=True):
    pass


class Transform(_Record):
    """How an API value is spelt in a configuration."""

    type: str
    value: object = None


class PatternMode(_Record):
    """Whether a pattern must match the whole value."""

    kind: Literal["full", "substring"]


class Pattern(_Record):
    """A pattern as late protocols send it."""

    regex: str
    mode: PatternMode


class Identity(_Record):
    """An identity as late protocols send it, by its three axes."""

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
    """A string or number type. It holds its constraints itself or, in late protocols, in two layers."""

    type: str
    identity_layer: Layer | None = None
    member_layer: Layer | None = None
    inferred: bool = False
    """The catalogue's own: see `Str.inferred`."""


class Custom(Layer, kw_only=True):
    """The legacy form of a named scalar."""

    name: str
    base: object


class ClosedEnum(_Record, tag="string_enum"):
    """An enum that lists its values."""

    values: tuple[str, ...]
    name: str = ""
    namespace: str | None = None
    dsl_aliases: tuple[tuple[str, str], ...] = ()


class OpenEnum(_Record, tag="custom_enum"):
    """An enum that does not list its values."""

    name: str
    namespace: str
    base: object
    dsl_transform: Transform | None = None


class List(_Record, tag="list"):
    """A list type."""

    element_type: object = None
    inner: object = None
    """The legacy name of `element_type`."""
    ordered: bool = True
    elements: Literal["unique", "allow_duplicates"] = "allow_duplicates"
    length: Bounds | None = None


class Map(_Record, tag="map"):
    """A map type."""

    key: object
    inner: object
    length: Bounds | None = None


class Struct(_Record, tag="struct"):
    """A struct type."""

    name: str
    fields: list[object]
    field_groups: tuple[object, ...] = ()
    input_rules: object = None


class Union(_Record, tag="union"):
    """A union type."""

    members: list[object]


class Ref(_Record, tag="ref"):
    """A type that is named among the resource's `defs`."""

    name: str


class Group(_Record):
    """Some fields, and how many of them may be set together."""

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
    may_replace: bool = False
    """The catalogue's own: see `Field.may_replace`."""
    write_only: bool = False
    deferred_populate: bool = False
    wait_is_optional: bool = False
    """The catalogue's own: see `Field.wait_is_optional`."""
    removable: bool | None = None
    identity: bool | Literal["none", "required", "when_present"] = False
    keyed_partial_update: str | None = None
    block_name: str | None = None
    default: object = None
    description: str | None = None
    provider_name: str | None = None


class Tagged(_Record):
    """A predicate, a condition or a literal of an input rule. The kind says what the value holds."""

    kind: str
    value: object = None


class Target(_Record):
    """What an input rule is about."""

    kind: str
    path: str


class InputRule(_Record):
    """A demand on values that their types cannot express."""

    scope: str
    target: Target
    code: str
    predicate: Tagged
    condition: Tagged = msgspec.field(default_factory=lambda: Tagged("always"))


class Equals(_Record):
    """The value of the condition `equals`."""

    path: str
    literal: Tagged


class Length(_Record):
    """The value of the predicate `length`."""

    min: int | None = None
    max: int | None = None


class ForbiddenPrefix(_Record):
    """The value of the predicate `forbidden_prefix`."""

    prefix: str
    ignore_ascii_case: bool = False


class CharacterRange(_Record):
    """The characters from one code point to another, both included."""

    start: CodePoint
    end: CodePoint


class Characters(_Record):
    """A set of characters."""

    ranges: Annotated[list[CharacterRange], msgspec.Meta(min_length=1)]


class Adjacent(_Record):
    """The value of the predicate `no_adjacent`: two sets of characters."""

    left: object
    right: object


class UniqueName(_Record):
    """How a replacement can be created while the original exists."""

    type: Literal["attribute", "coexisting", "conflicting"]
    value: str | None = None


class Heading(_Record):
    """As much of a resource as it takes to find it."""

    resource_type: str
    kind: object = "managed"


class Resource(_Record):
    """The schema of a managed resource or of a data source."""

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
    omitted_fields: dict[str, str] = {}
    """The catalogue's own: see `Struct.omitted`."""
    defs: dict[str, object] = {}


class Edge(_Record):
    """A provider's word that a value of one identity may stand where another is wanted."""

    source: str | Identity
    sink: str | Identity


TAGS_VALIDATOR = "tags_key_value_check"
