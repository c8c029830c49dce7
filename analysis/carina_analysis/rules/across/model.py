"""What a rule across resources sees, and what it finds."""

from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

from carina_analysis.rules.violation import Path
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.operations import Construct, Operation
from carina_analysis.typesystem.values import Address, Frozen, Value

Key: TypeAlias = tuple[Hashable, ...]
"""What resources are filed under. Its first part is a word that keeps the rules' keys apart."""

PROVIDER = "provider"
"""The type that a provider block has here."""


class Output(Frozen, frozen=True):
    """An attribute that is not known yet, of the resource or upstream at an address from the root."""

    address: Address
    path: Path


class Derived(Frozen, frozen=True):
    """A value that is computed from outputs."""

    operation: Operation
    operands: "tuple[Term, ...]"


Term: TypeAlias = str | int | Output | Derived
"""A value in a form that can be compared. Equal terms have equal values, and unequal ones may have them too."""


class Attribute(NamedTuple):
    """A value in a resource's body, with the path to it."""

    path: Path
    value: Value
    term: Term | None
    """None if nothing is known of it, or if it is a secret."""

    @property
    def text(self) -> str | None:
        return self.term if isinstance(self.term, str) else None


class ProviderName(NamedTuple):
    """A provider's kind, and the name of its instance unless that is the default one."""

    kind: str
    instance: str | None


@dataclass(eq=False, slots=True)
class Resource:
    """One instance of a managed resource, or a provider block, as the root sees it."""

    type: str
    """Without the provider, as in `ec2.Vpc`."""
    provider: ProviderName
    body: Value
    scope: Address
    """The module instances that it is in."""
    name: str
    label: str
    """What a message calls it."""

    @property
    def address(self) -> Address:
        return *self.scope, self.name

    def attributes(self, *dotted_paths: str) -> list[Attribute]:
        """The values at some paths. A list on the way, or at the end, stands for its elements."""
        found: list[tuple[Path, Value]] = []
        for dotted in dotted_paths:
            reached: list[tuple[Path, Value]] = [((), self.body)]
            for name in dotted.split("."):
                reached = [inner for path, value in reached for inner in _step(path, value, name)]
            found += reached
        return [Attribute(path, value, self._term(value)) for path, value in found]

    def attribute(self, name: str) -> Attribute | None:
        """A top-level attribute that is no list."""
        found = _step((), self.body, name)
        return Attribute(*found[0], self._term(found[0][1])) if found else None

    def term(self, name: str) -> Term | None:
        attribute = self.attribute(name)
        return attribute.term if attribute else None

    def _term(self, value: Value) -> Term | None:
        if value.secret or v.failed(value):
            return None
        match value.data:
            case v.Text(text) | v.Member(api=text):
                return text
            case v.Integer(number):
                return number
            case v.Unknown(recipe=v.Reference(address, path)):
                outward = address.count(v.OUTER)
                return Output((*self.scope[: len(self.scope) - outward], *address[outward:]), path)
            case v.Unknown(recipe=v.Computation(operation, operands)) if operation is not Construct.PREFIX:
                terms = tuple(term for term in map(self._term, operands) if term is not None)
                return Derived(operation, terms) if len(terms) == len(operands) else None
            case _:
                return None


def _step(path: Path, value: Value, name: str) -> list[tuple[Path, Value]]:
    part = value.data.get(name) if isinstance(value.data, v.Entries) and not value.secret else None
    if part is None or isinstance(part.data, v.Nothing):
        return []
    if isinstance(part.data, v.Items) and not part.secret:
        return [((*path, name, number), element) for number, element in enumerate(part.data.parts)]
    return [((*path, name), part)]


class Others(Protocol):
    """The resources of a configuration, by the keys that they are filed under."""

    def all(self, key: Key) -> Collection[Resource]:
        """In no particular order."""

    def first(self, key: Key) -> Resource | None:
        """The one that is declared first."""

    def earliest(self, resources: Iterable[Resource]) -> Resource: ...


class End(NamedTuple):
    """Another resource that takes part in a conflict."""

    resource: Resource
    path: Path
    message: str


class Conflict(NamedTuple):
    """A value of the checked resource that AWS will refuse because of other resources."""

    code: Code
    message: str
    attribute: Attribute
    ends: tuple[End, ...]
    rests_on_absence: bool = False
    """A resource that is not in the index yet could resolve it."""


class Rule(NamedTuple):
    """What to file a resource under, and how to check it against the others."""

    keys: Callable[[Resource], Iterable[Key]] = lambda _: ()
    check: Callable[[Resource, Others], Iterable[Conflict]] = lambda _, __: ()


def earlier_than(resource: Resource, keys: Iterable[Key], others: Others) -> Resource | None:
    """The first resource under any of some keys, if it is declared before this one."""
    first = others.earliest([resource, *filter(None, map(others.first, keys))])
    return None if first is resource else first


def owner_of(term: Term | None) -> Address | None:
    """The resource whose id, name or ARN a term is."""
    return term.address if isinstance(term, Output) and len(term.path) == 1 else None
