"""The one type language, shared by annotations and provider schemas."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias, assert_never

import msgspec

from carina_analysis.typesystem.identity import Identity


class Reason(StrEnum):
    """Why a type or a value is not known."""

    AFTER_APPLY = "after-apply"
    DATA_SOURCE = "data-source"
    UPSTREAM_STATE = "upstream-state"
    UPSTREAM_SOURCE = "upstream-source"
    PARAMETER = "parameter"
    EXTERNAL_INPUT = "external-input"
    SECRET_HASH = "secret-hash"
    LATER = "later"
    NO_SCHEMA = "no-schema"
    BAD_SCHEMA = "bad-schema"
    PROVIDER_RULE = "provider-rule"
    EXPLICIT = "explicit"
    ERROR = "error"


class _Frozen(msgspec.Struct, frozen=True, cache_hash=True):
    pass


class Bounds(_Frozen, frozen=True):
    """Inclusive; None is an open end."""

    low: float | None = None
    high: float | None = None

    def holds(self, number: float) -> bool:
        return (self.low is None or self.low <= number) and (self.high is None or number <= self.high)

    def within(self, other: "Bounds") -> bool:
        above = other.low is None or (self.low is not None and other.low <= self.low)
        below = other.high is None or (self.high is not None and self.high <= other.high)
        return above and below

    def overlaps(self, other: "Bounds") -> bool:
        lows = [low for low in (self.low, other.low) if low is not None]
        highs = [high for high in (self.high, other.high) if high is not None]
        return not lows or not highs or max(lows) <= min(highs)


UNBOUNDED = Bounds()
ANY_LENGTH = Bounds(0, None)
"""A length always has a minimum, so that equal lengths compare equal."""


class Transform(_Frozen, frozen=True):
    """Turns an API value into its spelling in a configuration."""

    kind: Literal["Identity", "HyphenToUnderscore", "StripSuffix", "ReplaceTable"] = "Identity"
    suffix: str = ""
    table: tuple[tuple[str, str], ...] = ()

    def apply(self, text: str) -> str:
        if self.kind == "HyphenToUnderscore":
            return text.replace("-", "_")
        return dict(self.table).get(text, text.removesuffix(self.suffix))


NO_TRANSFORM = Transform()


class Top(_Frozen, frozen=True):
    """`Any`."""


class Never(_Frozen, frozen=True):
    pass


class Null(_Frozen, frozen=True):
    pass


class Bool(_Frozen, frozen=True):
    pass


class Duration(_Frozen, frozen=True):
    pass


class Str(_Frozen, frozen=True):
    identity: Identity | None = None
    pattern: str | None = None
    """As its author wrote it. One that does not compile leaves values unchecked."""
    length: Bounds = ANY_LENGTH
    transform: Transform = NO_TRANSFORM
    own_pattern: str | None = None
    """A further pattern, of one attribute. No identity vouches for it."""
    admits: frozenset[Identity] = frozenset()
    """Other identities that its provider accepts here."""
    inferred: bool = False
    """Our reading of AWS's models, not the provider's word. That it has or lacks an identity raises no doubt."""


class Int(_Frozen, frozen=True):
    identity: Identity | None = None
    range: Bounds = UNBOUNDED
    admits: frozenset[Identity] = frozenset()


class Float(_Frozen, frozen=True):
    identity: Identity | None = None
    range: Bounds = UNBOUNDED
    admits: frozenset[Identity] = frozenset()


class Lit(_Frozen, frozen=True):
    text: str


class Enum(_Frozen, frozen=True):
    identity: Identity
    values: tuple[str, ...] | None
    """API spellings; None for an open enum."""
    aliases: tuple[tuple[str, str], ...] = ()
    """Pairs of API and configuration spellings."""
    transform: Transform = NO_TRANSFORM


class List(_Frozen, frozen=True):
    element: "Type"
    length: Bounds = ANY_LENGTH
    ordered: bool = True
    unique: bool = False


class Map(_Frozen, frozen=True):
    key: "Type"
    value: "Type"
    length: Bounds = ANY_LENGTH


class Mode(StrEnum):
    REQUIRED = "required"
    OPTIONAL = "optional"
    PROVIDER_SET = "provider-set"


class IdentityRole(StrEnum):
    """The part that a field plays in its resource's declared identity."""

    NONE = "none"
    REQUIRED = "required"
    """An anonymous resource must set it."""
    WHEN_PRESENT = "when_present"
    """Leaving it out counts as a value of its own."""


class Field(_Frozen, frozen=True):
    """A resource's attribute or a struct's field."""

    name: str
    type: "Type"
    mode: Mode = Mode.REQUIRED
    block_name: str | None = None
    default: str | None = None
    """As JSON text."""
    late: bool = False
    """May still be empty just after creation."""
    create_only: bool = False
    """A change of it replaces the resource. A struct's field can have it while the attribute around it does not."""
    write_only: bool = False
    removable: bool | None = None
    names_resource: bool = False
    """August's `identity: true`: it feeds an anonymous resource's name beside the create-only values."""
    identity: IdentityRole = IdentityRole.NONE
    """If any field of a type has a role, only those fields name an anonymous resource."""
    keyed_partial_update: str | None = None
    """For a list of structs whose API changes only the entries that it is sent: the field that is their key."""
    description: str | None = None
    provider_name: str | None = None


class Group(_Frozen, frozen=True):
    """How many of these fields may be set together."""

    fields: tuple[str, ...]
    count: Bounds = Bounds(1, 1)


class InputRule(_Frozen, frozen=True):
    """A condition of the provider's that only Carina evaluates, so what it is about stays unchecked."""

    path: tuple[str, ...] = ()
    """The fields that lead to its target from the struct that has the rule."""
    may_require: bool = False
    """Whether leaving the target out can break it."""
    code: str = ""


class Struct(_Frozen, frozen=True, dict=True):
    fields: tuple[Field, ...]
    name: str = ""
    """Only a schema's structs have one."""
    groups: tuple[Group, ...] = ()
    rules: tuple[InputRule, ...] = ()

    @cached_property
    def by_name(self) -> Mapping[str, Field]:
        return {field.name: field for field in self.fields}

    @cached_property
    def by_key(self) -> Mapping[str, Field]:
        """By every key that sets a field: its name and its block name."""
        return {field.block_name: field for field in self.fields if field.block_name} | dict(self.by_name)

    @cached_property
    def required(self) -> tuple[str, ...]:
        """The fields that must be written."""
        return tuple(field.name for field in self.fields if field.mode is Mode.REQUIRED and field.default is None)

    @property
    def essentials(self) -> list[str]:
        """The required fields, and the first of each group that needs one."""
        names = list(self.required)
        for group in self.groups:
            names += group.fields[:1] if group.count.low and not set(group.fields) & set(names) else ()
        return names


class Union(_Frozen, frozen=True):
    members: "tuple[Type, ...]"


@dataclass(eq=False)
class Definitions:
    """The targets of `Ref`s, filled in after the refs that point here are made."""

    types: "dict[str, Type]" = field(default_factory=dict, repr=False)


class Ref(_Frozen, frozen=True):
    name: str
    definitions: Definitions


class Coexistence(StrEnum):
    """Whether a replacement can exist beside the original as it is, with no temporary name."""

    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"
    """The catalogue only guesses at the type, and no provider has said."""


@dataclass(frozen=True, eq=False)
class ResourceType:
    """The schema of a managed resource or of a data source."""

    name: str
    """With its provider: `awscc.ec2.Vpc`."""
    body: Struct = field(repr=False)
    data_source: bool = False
    source: str = ""
    """Where the schema came from, in words for a user."""
    description: str | None = None
    checks_tags: bool = False
    unique_name: str | None = None
    """The attribute that needs a temporary value while a replacement exists beside the original."""
    coexistence: Coexistence = Coexistence.NO
    default_prevent_destroy: bool = False
    """Whether it is protected unless `prevent_destroy` is explicitly false."""
    released: bool = True
    """False for a type of the catalogue that the provider did not have when that was made."""


class Handle(_Frozen, frozen=True):
    resource: ResourceType


class Secret(_Frozen, frozen=True):
    inner: "Type"


class Function(_Frozen, frozen=True):
    parameters: "tuple[Type, ...]"
    result: "Type"


class Dynamic(_Frozen, frozen=True):
    """`?`: no static type."""

    reason: Reason


Type: TypeAlias = (
    Top | Never | Null | Bool | Duration | Str | Int | Float | Lit | Enum | List | Map | Struct | Union | Ref | Handle
    | Secret | Function | Dynamic
)  # fmt: skip

ANY, NEVER, NULL, BOOL, DURATION = Top(), Never(), Null(), Bool(), Duration()
STRING, INT, FLOAT = Str(), Int(), Float()
ERROR = Dynamic(Reason.ERROR)
SCALAR = Union((STRING, INT, FLOAT, BOOL, DURATION))


def unfold(type_: Type) -> Type:
    """Whoever makes a `Ref` sees to it that this ends: recursion passes through a list, a map or a struct."""
    while isinstance(type_, Ref):
        type_ = type_.definitions.types[type_.name]
    return type_


def members(type_: Type) -> list[Type]:
    """The alternatives of a type, none of them a union, a ref or `Never`."""
    type_ = unfold(type_)
    if isinstance(type_, Union):
        return [leaf for member in type_.members for leaf in members(member)]
    return [] if isinstance(type_, Never) else [type_]


def union_of(types: Iterable[Type]) -> Type:
    """Flattened and without repeats, in the order given."""
    flat = dict.fromkeys(leaf for type_ in types for leaf in (type_.members if isinstance(type_, Union) else (type_,)))
    flat.pop(NEVER, None)
    return Union(tuple(flat)) if len(flat) > 1 else next(iter(flat), NEVER)


def identity_of(type_: Type) -> Identity | None:
    return type_.identity if isinstance(type_, Str | Int | Float | Enum) else None


def parts(type_: Type) -> list[Type]:
    """The types directly inside one. A handle's attributes are not part of it."""
    match type_:
        case List():
            return [type_.element]
        case Map():
            return [type_.key, type_.value]
        case Struct():
            return [field.type for field in type_.fields]
        case Union():
            return list(type_.members)
        case Ref():
            return [unfold(type_)]
        case Secret():
            return [type_.inner]
        case Function():
            return [*type_.parameters, type_.result]
        case Top() | Never() | Null() | Bool() | Duration() | Str() | Int() | Float() | Lit() | Enum():
            return []
        case Handle() | Dynamic():
            return []
        case _:
            assert_never(type_)


@lru_cache(maxsize=4096)
def mentions(type_: Type, constructor: type) -> bool:
    seen, pending = {type_}, [type_]
    while pending:
        if isinstance(current := pending.pop(), constructor):
            return True
        fresh = set(parts(current)) - seen
        seen |= fresh
        pending += fresh
    return False
