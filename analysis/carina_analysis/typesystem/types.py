"""The one type language, shared by annotations and provider schemas."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias, assert_never

import msgspec

from carina_analysis.typesystem.bounds import ANY_LENGTH as ANY_LENGTH
from carina_analysis.typesystem.bounds import UNBOUNDED as UNBOUNDED
from carina_analysis.typesystem.bounds import Bounds as Bounds
from carina_analysis.typesystem.identifiers import Identifier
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
    GUESSED_SCHEMA = "guessed-schema"
    PROVIDER_RULE = "provider-rule"
    EXPLICIT = "explicit"
    ERROR = "error"


class _Frozen(msgspec.Struct, frozen=True, cache_hash=True):
    pass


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
    """`Any`, the type of every value."""


class Never(_Frozen, frozen=True):
    """The type that no value has."""


class Null(_Frozen, frozen=True):
    """The type of `null`."""


class Bool(_Frozen, frozen=True):
    """The type of `true` and `false`."""


class Duration(_Frozen, frozen=True):
    """The type of a span of time, such as `5min`."""


class Str(_Frozen, frozen=True):
    """A string type, perhaps with an identity and constraints."""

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
    may_be_enum: bool = False
    """No provider that we know has the resource type, and one that has may take enum words here."""


class Int(_Frozen, frozen=True):
    """An integer type, perhaps with an identity and a range."""

    identity: Identity | None = None
    range: Bounds = UNBOUNDED
    admits: frozenset[Identity] = frozenset()
    range_may_grow: bool = False
    """The range is a limit that AWS had when the catalogue was made, so a number past it is only a warning."""


class Float(_Frozen, frozen=True):
    """A type of numbers that may have a fraction, perhaps with an identity and a range."""

    identity: Identity | None = None
    range: Bounds = UNBOUNDED
    admits: frozenset[Identity] = frozenset()
    range_may_grow: bool = False
    """The range is a limit that AWS had when the catalogue was made, so a number past it is only a warning."""


class Lit(_Frozen, frozen=True):
    """The type of exactly one string."""

    text: str


class Enum(_Frozen, frozen=True):
    """A type whose values are written as words and sent to the API as strings."""

    identity: Identity
    values: tuple[str, ...] | None
    """API spellings; None for an open enum."""
    aliases: tuple[tuple[str, str], ...] = ()
    """Pairs of API and configuration spellings."""
    transform: Transform = NO_TRANSFORM


class List(_Frozen, frozen=True):
    """A list type."""

    element: "Type"
    length: Bounds = ANY_LENGTH
    ordered: bool = True
    unique: bool = False


class Map(_Frozen, frozen=True):
    """A map type."""

    key: "Type"
    value: "Type"
    length: Bounds = ANY_LENGTH


class Mode(StrEnum):
    """Whether a field must be written, may be, or is set by the provider."""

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
    wait_is_optional: bool = False
    """It is late, but some releases of its provider do not say so, and with those Carina demands no `wait`."""
    create_only: bool = False
    """A change of it replaces the resource. A struct's field can have it while the attribute around it does not."""
    may_replace: bool = False
    """Some changes of it replace the resource, and the schema does not say which."""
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
    identifies: Identifier | None = None
    """What each of its strings is when it is read."""
    takes: tuple[Identifier, ...] = ()
    """What each of its strings may be when it is set. Empty where that is not known."""


class Group(_Frozen, frozen=True):
    """Some fields of a struct, and how many of them may be set together."""

    fields: tuple[str, ...]
    count: Bounds = Bounds(1, 1)


class Present(_Frozen, frozen=True):
    """The predicate that a value is set."""


class Absent(_Frozen, frozen=True):
    """The predicate that a value is left out."""


class Among(_Frozen, frozen=True):
    """The predicate that a value is set and equals one of these. An enum value counts as its API text."""

    literals: tuple[bool | float | str, ...]


class Fits(_Frozen, frozen=True):
    """The predicate that a scalar, if it is set, belongs to a type."""

    type: "Type"


class Avoids(_Frozen, frozen=True):
    """The predicate that a pattern is not found in a string, if that is set."""

    pattern: str


class Matches(_Frozen, frozen=True):
    """The predicate that a pattern is found in the text of a scalar, if that is set."""

    pattern: str


class Within(_Frozen, frozen=True):
    """The predicate that a number, if it is set, is in a range. It may be written as a string."""

    range: Bounds


class MultipleOf(_Frozen, frozen=True):
    """The predicate that a number, if it is set, is a multiple of this one."""

    factor: int


class NotBelow(_Frozen, frozen=True):
    """The predicate that a number is at least that in another field of the rule's struct, if both are set."""

    field: str


class Sized(_Frozen, frozen=True):
    """The predicate that a string, a list or a map, if it is set, has a length in a range."""

    length: Bounds


class Includes(_Frozen, frozen=True):
    """The predicate that a list is set and has an item that equals one of these."""

    literals: tuple[bool | float | str, ...]


class IsSecret(_Frozen, frozen=True):
    """The predicate that a value, if it is set, is a secret."""


class Unreadable(_Frozen, frozen=True):
    """A predicate in a form that we do not know, which leaves its target unchecked."""

    may_require: bool
    """Whether leaving the target out can break it."""


ScalarPredicate: TypeAlias = Among | Fits | Avoids | Matches | Within | MultipleOf | IsSecret
Predicate: TypeAlias = Present | Absent | ScalarPredicate | NotBelow | Sized | Includes | Unreadable


class Condition(_Frozen, frozen=True):
    """A test of the value at a path, on which it depends whether a rule applies."""

    path: tuple[str, ...]
    predicate: Predicate
    negated: bool = False


class RuleScope(StrEnum):
    """When an input rule holds, and so what comes of breaking it."""

    EVERY_WRITE = "every_write"
    """Breaking it is an error."""
    CREATE_ONLY = "create_only"
    """Breaking it is a warning, and an error in a plan that creates or replaces the resource."""
    AWS = "aws"
    """No schema has it: it is AWS's own, which the provider lets through. Breaking it is only ever a warning."""


class Subject(StrEnum):
    """What of its target an input rule tests."""

    VALUE = "value"
    KEYS = "keys"
    ITEMS = "items"
    """The items of a list, or the values of a map."""


class InputRule(_Frozen, frozen=True):
    """A demand on a struct's values that their types cannot express."""

    path: tuple[str, ...]
    """The fields that lead to its target from the struct that has the rule."""
    predicate: Predicate
    demand: str = ""
    """The predicate and the conditions in words that follow the target's name: "must be set when `a` is set"."""
    scope: RuleScope = RuleScope.EVERY_WRITE
    code: str = ""
    """The provider's name for the rule."""
    subject: Subject = Subject.VALUE
    conditions: tuple[Condition, ...] = ()
    """It applies only if all of them hold."""
    negated: bool = False
    """It demands that the predicate does not hold."""


class Struct(_Frozen, frozen=True, dict=True):
    """A type with named fields: a resource's body, a block in it, or an annotation's `struct`."""

    fields: tuple[Field, ...]
    name: str = ""
    """Empty unless the struct comes from a schema."""
    groups: tuple[Group, ...] = ()
    rules: tuple[InputRule, ...] = ()
    omitted: tuple[tuple[str, str], ...] = ()
    """The fields that AWS has here and the provider leaves out, each with what to write instead."""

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
            if group.count.low and set(group.fields).isdisjoint(names):
                names.append(group.fields[0])
        return names


class Union(_Frozen, frozen=True, dict=True):
    """The type of the values that belong to any of its members."""

    members: "tuple[Type, ...]"

    @cached_property
    def leaves(self) -> "tuple[Type, ...]":
        return tuple(leaf for member in self.members for leaf in members(member))


@dataclass(eq=False)
class Definitions:
    """The targets of `Ref`s, filled in after the refs that point here are made."""

    types: "dict[str, Type]" = field(default_factory=dict, repr=False)


class Ref(_Frozen, frozen=True):
    """A type that is named, so that a schema can be recursive."""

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
    """The type of a resource itself, as opposed to its attributes."""

    resource: ResourceType


class Secret(_Frozen, frozen=True):
    """The type of a secret that holds a value of the inner type."""

    inner: "Type"


class Function(_Frozen, frozen=True):
    """The type of a function value."""

    parameters: "tuple[Type, ...]"
    result: "Type"


class Dynamic(_Frozen, frozen=True):
    """`?`, the type of a value whose static type is not known."""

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
    """The type behind any `Ref`s. This ends, since recursion must pass through a list, a map or a struct."""
    while isinstance(type_, Ref):
        type_ = type_.definitions.types[type_.name]
    return type_


def members(type_: Type) -> list[Type]:
    """The alternatives of a type, none of them a union, a ref or `Never`."""
    type_ = unfold(type_)
    if isinstance(type_, Union):
        return list(type_.leaves)
    return [] if isinstance(type_, Never) else [type_]


def alternatives(type_: Type) -> tuple[Type, ...]:
    """The members of a union as they stand, or else the type alone."""
    return type_.members if isinstance(type_, Union) else (type_,)


def union_of(types: Iterable[Type]) -> Type:
    """The union of some types: flattened and without repeats, in the order given."""
    flat = dict.fromkeys(leaf for type_ in types for leaf in alternatives(type_))
    flat.pop(NEVER, None)
    return Union(tuple(flat)) if len(flat) > 1 else next(iter(flat), NEVER)


def identity_of(type_: Type) -> Identity | None:
    return type_.identity if isinstance(type_, Str | Int | Float | Enum) else None


def range_may_grow(type_: Type) -> bool:
    return isinstance(type_, Int | Float) and type_.range_may_grow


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


def nested_types(root: Type) -> Iterator[Type]:
    """A type and all that it holds at any depth, each distinct one once."""
    seen, pending = {root}, [root]
    while pending:
        type_ = pending.pop()
        yield type_
        fresh = [part for part in dict.fromkeys(parts(type_)) if part not in seen]
        seen.update(fresh)
        pending += reversed(fresh)


@lru_cache(maxsize=4096)
def mentions(type_: Type, constructor: type) -> bool:
    """Whether a type is, or holds at any depth, a type of this class."""
    return any(isinstance(one, constructor) for one in nested_types(type_))
