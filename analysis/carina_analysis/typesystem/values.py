"""Values as evaluation leaves them: known, unknown, or collections of both, each with the types it is known to have."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, assert_never

from msgspec import Struct
from msgspec.structs import replace

from carina_analysis.jobs import pause
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identifiers import Identifier
from carina_analysis.typesystem.identity import Identity
from carina_analysis.typesystem.operations import Operation
from carina_analysis.typesystem.slots import Slot
from carina_analysis.typesystem.types import Reason, Type

Span: TypeAlias = tuple[int, int]
Step: TypeAlias = str | int
Address: TypeAlias = tuple[str, ...]
"""Module instance names and then a binding's, seen from one directory. `OUTER` leads out to the caller."""
OUTER = ".."
T = TypeVar("T")

PART_BYTES = 32
"""What one part of a value counts towards its size, besides its text."""
MANY_PARTS = 1_000
"""Longer lists mostly come from repeating a short one, so their parts are not copied, and are visited only once."""


class Frozen(Struct, frozen=True, gc=False):
    """The base of our immutable records. They form no cycles, so the garbage collector does not track them."""


class Source(StrEnum):
    """Where a piece of evidence comes from."""

    SCHEMA = "schema"
    ANNOTATION = "annotation"
    COMPUTED = "computed"


class Evidence(Frozen, frozen=True):
    """A type that a value is known to have."""

    type: Type
    source: Source
    identifier: Identifier | None = None
    """What the value identifies, or each string in it does."""


class Form(StrEnum):
    """The syntax in which a value is written, where Carina treats forms differently."""

    QUOTED = "quoted"
    BRACKETS = "brackets"
    BLOCKS = "blocks"
    OTHER = "other"


class Written(Frozen, frozen=True):
    """How a value stands in the statement being checked."""

    span: Span
    form: Form = Form.OTHER
    name: str = ""
    """Set if it is a bare name."""
    keys: tuple[Span, ...] = ()
    """One for each entry of a map."""
    untaken: "tuple[Value, ...]" = ()
    """What constant conditions ruled out here."""
    reused: "ReusedEntry | None" = None
    """Set for an entry of a large body or list. Its parts then have no places, but those of `reused.original` do."""


@dataclass(frozen=True, eq=False, slots=True)
class ReusedEntry:
    """An entry that keeps its value, and the results of its flows, while other entries are edited."""

    original: "Value"
    """As it was written when it was evaluated."""
    detached: "Value"
    results: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, function: "Callable[[Value], T]") -> T:
        """What a function gives for the entry, which it is asked only the first time."""
        if function not in self.results:
            pause()
            self.results[function] = function(self.detached)
        result: T = self.results[function]
        return result


class Text(Frozen, frozen=True):
    """A known string."""

    text: str


class Integer(Frozen, frozen=True):
    """A known integer."""

    number: int


class Real(Frozen, frozen=True):
    """A known number with a fraction."""

    number: float


class Boolean(Frozen, frozen=True):
    """A known Bool."""

    flag: bool


class Seconds(Frozen, frozen=True):
    """A known duration."""

    count: int


class Nothing(Frozen, frozen=True):
    """`null`."""


class Word(Frozen, frozen=True):
    """An identifier that names no binding. Only the type that receives it can tell an enum value from a typo."""

    text: str


class Member(Frozen, frozen=True):
    """An enum value in normal form."""

    identity: Identity
    api: str


class Items(Frozen, frozen=True):
    """A list of known length, with its size and depth for the limits."""

    parts: "tuple[Value, ...]"
    size: int
    depth: int
    keys: tuple[str, ...] = ()
    """A second way to select the instances of a loop over strings."""


class Entries(Frozen, frozen=True):
    """A map or struct with known keys, with its size and depth for the limits."""

    names: tuple[str, ...]
    parts: "tuple[Value, ...]"
    size: int
    depth: int

    def get(self, name: str) -> "Value | None":
        return self.parts[self.names.index(name)] if name in self.names else None

    def pairs(self) -> "Iterable[tuple[str, Value]]":
        return zip(self.names, self.parts, strict=True)


class StoredRow(Frozen, frozen=True):
    """A resource's row in the state, which holds only while none of these create-only values has changed."""

    type_name: str
    create_only: "tuple[tuple[t.Field, Value], ...]"


class StoredExports(Frozen, frozen=True):
    """The exports in the state of an upstream's directory."""

    directory: str


class Reference(Frozen, frozen=True):
    """A path into a resource, a module call or an upstream, and where a state may have its value."""

    address: Address
    path: tuple[Step, ...]
    stored: StoredRow | StoredExports | None = None


class Computation(Frozen, frozen=True):
    """A built-in, an operator or an interpolation that waits for its operands."""

    operation: Operation
    operands: "tuple[Value, ...]"
    size: int
    depth: int


Symbolic: TypeAlias = Reference | Computation


class OneOf(Frozen, frozen=True):
    """What an unknown value is one of; or, inside a `container`, what each of its elements is one of."""

    choices: "tuple[Value, ...]"
    container: t.List | t.Map | None
    size: int
    depth: int


class Unknown(Frozen, frozen=True):
    """A value that is not known yet."""

    reason: Reason
    recipe: Symbolic | None = None
    """How a later stage can get the value."""
    one_of: OneOf | None = None


class Waiting(Frozen, frozen=True):
    """The `wait` through which a resource is read."""

    address: Address
    attribute: str
    """The top-level attribute that its `until` is about."""


class ResourceHandle(Frozen, frozen=True):
    """A resource or a data source, as the binding that declares it."""

    address: Address
    type_name: str
    schema: t.ResourceType | None
    read: bool
    attributes: Entries | None
    """What the configuration sets; None where that cannot be told."""
    stored: StoredRow | None = None
    through: Waiting | None = None


class ModuleImport(Frozen, frozen=True):
    """A module that `use` has imported. Its interface is looked up where it is called."""

    importer: Path
    """The directory of the `use`."""
    source: str


class ModuleInstance(Frozen, frozen=True):
    """The result of one call of a module."""

    address: Address
    directory: Path
    outputs: Entries
    complete: bool
    """False while a syntax error may hide an output."""


class Upstream(Frozen, frozen=True):
    """Another configuration, as `upstream_state` reads it."""

    address: Address
    directory: Path | None
    exports: Entries | None
    """Types without values. None if its source cannot be read."""


class ProviderInstance(Frozen, frozen=True):
    """A provider block that `let` has named."""

    kind: str


class Absent(Frozen, frozen=True):
    """What `let` binds for an `if` that is false and has no `else`."""

    otherwise: "Value"
    """What it would have been."""


class SecretHash(Frozen, frozen=True):
    """What a state file has in place of a secret. Only the planner makes one, to compare a secret with it."""

    marker: Hashable


class Partial(Frozen, frozen=True):
    """A built-in function with the arguments that it has so far."""

    builtin: str
    given: "tuple[Value, ...]"


class Closure(Frozen, frozen=True):
    """A function value: built-ins that lack arguments. Each after the first takes the result of the one before."""

    steps: tuple[Partial, ...]


Scalar: TypeAlias = Text | Integer | Real | Boolean | Seconds | Nothing | Word | Member
Entity: TypeAlias = ResourceHandle | ModuleImport | ModuleInstance | Upstream | ProviderInstance | Absent | SecretHash
"""A resource, a module or the like. It can be named and handed on, but it is no data."""
Data: TypeAlias = Scalar | Items | Entries | Unknown | Entity | Closure


class Value(Frozen, frozen=True):
    """Data, with the types that it is known to have and where it came from.

    Its parts also have its `secret`, `via_call`, `mentions` and `slot`.
    """

    data: Data
    evidence: tuple[Evidence, ...] = ()
    written: Written | None = None
    secret: bool = False
    via_call: bool = False
    """It has passed through a function call."""
    slot: Slot | None = None
    """Inside a module or function being expanded: which part of the call's arguments it came from."""
    mentions: frozenset[Address] = frozenset()
    """The bindings that it makes a resource depend on."""
    symbol: Symbolic | None = None
    """The form that Carina keeps until it plans, where we have folded further."""


_REPORTED = Evidence(t.ERROR, Source.COMPUTED)
FAILED = Value(Unknown(Reason.ERROR), (_REPORTED,))
"""The result of an evaluation whose failure has been reported."""


def failed(value: Value) -> bool:
    """Whether a fault in it has been reported, so that no sink complains of it again."""
    return _REPORTED in value.evidence


def mark_failed(value: Value) -> Value:
    """The value marked as failed. It keeps its data, since type errors do not stop a plan."""
    return replace(value, evidence=(_REPORTED,))


def unknown(reason: Reason, type_: Type | None = None, source: Source = Source.COMPUTED) -> Value:
    return Value(Unknown(reason), (Evidence(type_ or t.Dynamic(reason), source),))


def detach(value: Value) -> Value:
    """The value without its place in the text. One that has none has none in its parts either."""
    if value.written is None:
        return value
    if value.written.reused or type(value.data) is Text:
        return replace(value, written=None)
    return replace(value, data=map_parts(value.data, detach), written=None)


def map_parts(data: Data, change: Callable[[Value], Value]) -> Data:
    if isinstance(data, (Items, Entries)):
        return replace(data, parts=tuple(map(change, data.parts)))
    if isinstance(data, Unknown) and data.one_of:
        return replace(data, one_of=replace(data.one_of, choices=tuple(map(change, data.one_of.choices))))
    return data


def moved(span: Span, shift: int) -> Span:
    return span[0] + shift, span[1] + shift


def with_spans_moved(value: Value, shift: int) -> Value:
    """The value as it would be written so many characters further on."""
    written, data = value.written, value.data
    if written is None or not shift:
        return value
    if isinstance(data, Items | Entries):
        data = replace(data, parts=tuple(with_spans_moved(part, shift) for part in data.parts))
    keys = tuple(moved(key, shift) for key in written.keys)
    untaken = tuple(with_spans_moved(other, shift) for other in written.untaken)
    return replace(
        value, data=data, written=replace(written, span=moved(written.span, shift), keys=keys, untaken=untaken)
    )


def measure(values: Iterable[Value]) -> tuple[int, int]:
    """The size in bytes and the depth of something that holds these values."""
    size = depth = 0
    for value in values:
        data = value.data
        size += PART_BYTES
        if type(data) is Text:
            size += len(data.text)
        elif type(data) is Entries or type(data) is Items:
            size += data.size
            depth = data.depth if data.depth > depth else depth
        if type(data) is Unknown or value.symbol:
            for holder in _histories(value):
                size += holder.size
                depth = max(depth, holder.depth)
    return size, depth + 1


def _histories(value: Value) -> list[Computation | OneOf]:
    """What a value keeps of how it came about."""
    data = value.data
    kept = (data.recipe, data.one_of, value.symbol) if isinstance(data, Unknown) else (value.symbol,)
    return [each for each in kept if each and not isinstance(each, Reference)]


def items(parts: Iterable[Value], keys: tuple[str, ...] = ()) -> Items:
    held = tuple(parts)
    if len(held) <= MANY_PARTS:
        return Items(held, *measure(held), keys)
    times, alike = Counter(map(id, held)), defaultdict(list)
    for part in distinct(held):
        alike[times[id(part)]].append(part)
    measures = [(count, *measure(group)) for count, group in alike.items()]
    return Items(held, sum(count * size for count, size, _ in measures), max(depth for *_, depth in measures), keys)


def distinct(parts: Collection[Value]) -> Collection[Value]:
    """The parts for a search, which need not see the same object twice."""
    return parts if len(parts) <= MANY_PARTS else dict(zip(map(id, parts), parts, strict=True)).values()


def entries(pairs: dict[str, Value]) -> Entries:
    return Entries(tuple(pairs), tuple(pairs.values()), *measure(pairs.values()))


def one_of(choices: Iterable[Value], container: t.List | t.Map | None = None) -> OneOf:
    held = tuple(dict.fromkeys(undecided(choice) if _is_tangled(choice) else choice for choice in choices))
    return OneOf(held, container, *measure(held))


def _is_tangled(value: Value) -> bool:
    inner = value.data.one_of if isinstance(value.data, Unknown) else None
    return inner is not None and too_tangled(inner.size, inner.depth)


def too_tangled(size: int, depth: int) -> bool:
    """Whether an unknown is too large to keep its history. Unknowns made from each other can double at every step."""
    return depth > 100 or (depth > 8 and size > 20_000)


def undecided(value: Value) -> Value:
    """An unknown without the choices that it is one of. A choice of functions keeps their types, to stay callable."""
    data = value.data
    if not isinstance(data, Unknown):
        return value
    evidence = value.evidence
    if not evidence and is_function(value):
        evidence = (Evidence(type_of(value), Source.COMPUTED),)
    return replace(value, data=replace(data, one_of=None), evidence=evidence, secret=holds_secret(value))


def first_unknown(value: Value) -> Unknown | None:
    """The first thing that keeps a value from being wholly known."""
    data = value.data
    if type(data) is not Entries and type(data) is not Items:
        return data if type(data) is Unknown else None
    if value.written and value.written.reused:
        return value.written.reused.once(first_unknown)
    for part in distinct(data.parts):
        if type(part.data) is not Text and (found := first_unknown(part)):
            return found
    return None


def holds_secret(value: Value) -> bool:
    data = value.data
    if isinstance(data, Unknown) and data.one_of:
        return value.secret or any(map(holds_secret, data.one_of.choices))
    return value.secret or (isinstance(data, Items | Entries) and any(map(holds_secret, distinct(data.parts))))


def signatures(value: Value) -> list[t.Function]:
    """The types of a function value: several if it is one of several functions, and none if it may be anything else."""
    if not isinstance(value.data, (Closure, Unknown)):
        return []
    options = t.members(type_of(value))
    functions = [option for option in options if isinstance(option, t.Function)]
    return functions if len(functions) == len(options) else []


def is_function(value: Value) -> bool:
    return type(value.data) in (Closure, Unknown) and bool(signatures(value))


def with_evidence(value: Value, piece: Evidence) -> Value:
    """The value with `piece` in front of the evidence that it has."""
    return replace(value, evidence=(piece, *[known for known in value.evidence if known != piece]))


def without_untaken(value: Value) -> Value:
    """The value without the branches that a constant condition ruled out, for a sink that they would not have met."""
    if value.written is None or not value.written.untaken:
        return value
    return replace(value, written=replace(value.written, untaken=()))


def passes_on(whole: Value) -> bool:
    """Whether its parts inherit anything from it."""
    return whole.secret or whole.via_call or bool(whole.mentions) or whole.slot is not None


def inherit(part: Value, whole: Value) -> Value:
    """A part as it is once taken out of its whole."""
    if not passes_on(whole):
        return part
    return replace(
        part,
        secret=part.secret or whole.secret,
        via_call=part.via_call or whole.via_call,
        slot=whole.slot if part.slot is None else part.slot,
        mentions=whole.mentions or part.mentions,
    )


def type_of(value: Value) -> Type:
    """A value's first evidence, or else the type that its data shows."""
    if value.evidence:
        return value.evidence[0].type
    match data := value.data:
        case Text():
            return t.STRING
        case Integer():
            return t.INT
        case Real():
            return t.FLOAT
        case Boolean():
            return t.BOOL
        case Seconds():
            return t.DURATION
        case Nothing():
            return t.NULL
        case Member():
            return t.Enum(data.identity, None)
        case Items():
            return t.List(t.union_of(map(type_of, data.parts)))
        case Entries():
            return t.Struct(tuple(t.Field(name, type_of(part)) for name, part in data.pairs()))
        case Unknown(one_of=OneOf() as known):
            inner = t.union_of(map(type_of, known.choices))
            if isinstance(known.container, t.Map):
                return t.Map(t.STRING, inner)
            return t.List(inner) if known.container else inner
        case Unknown():
            return t.Dynamic(data.reason)
        case Word() | Closure() | ResourceHandle() | ModuleImport() | ModuleInstance():
            return t.ANY
        case Upstream() | ProviderInstance() | Absent() | SecretHash():
            return t.ANY
        case _:
            assert_never(data)
