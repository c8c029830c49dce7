"""What an inventory holds: resources, module instances, loops and waits."""

from dataclasses import dataclass, field
from typing import NamedTuple

from carina_analysis.plan.model import Location, ModuleCall, Subject
from carina_analysis.plan.values.symbols import (
    name_of,
)
from carina_analysis.semantics.api import DeclaredResource, DeclaredWait, DeferredLoop, readdress
from carina_analysis.state.address import Address
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

RANDOM_DIGITS = "xxxxxxxx"
"""Stands where Carina draws eight random digits."""


class ModuleScope(NamedTuple):
    """The root, or one instance of a module."""

    path: v.Address = ()
    alias: str = ""
    module: ModuleCall | None = None
    loops: frozenset[str] = frozenset()
    """The names that are bound to a `for` here."""

    def name(self, local: str) -> str:
        return name_of((*self.path, local))

    def address(self, relative: v.Address) -> v.Address:
        ups = relative.count(v.OUTER)
        return self.path[: len(self.path) - ups] + relative[ups:]

    def value(self, relative: Value) -> Value:
        return readdress(relative, self.address) if self.path else relative


@dataclass(eq=False, slots=True)
class Resource:
    """A managed resource or a data source. The steps of the planner fill it in."""

    declared: DeclaredResource
    scope: ModuleScope
    location: Location
    binding: str | None
    identity: str
    """Empty until an anonymous resource has been named."""
    written: dict[str, Value]
    """Its attributes as Carina has them before it resolves references."""
    prefixes: dict[str, str]
    mentions: frozenset[str]
    """The bindings that its attributes were written with."""
    references: dict[str, list[v.Reference]]
    """The references that are left in each attribute."""
    depends_on: tuple[str, ...]
    is_provisional: bool = False
    """Its name hangs on a value that we lack, as from `env`, so it is not the one that Carina gives."""
    desired: dict[str, Value] = field(default_factory=dict)

    @property
    def schema(self) -> t.ResourceType | None:
        return self.declared.schema

    @property
    def address(self) -> Address:
        provider, _, type_name = self.declared.type_name.partition(".")
        return Address(provider, type_name, self.identity, self.declared.directives.provider)

    @property
    def subject(self) -> Subject:
        instance = self.declared.directives.provider
        return Subject(self.declared.type_name, self.identity, instance, self.location, self.scope.module)

    @property
    def dependencies(self) -> set[str]:
        referred = (name_of(reference.address) for found in self.references.values() for reference in found)
        return {*self.mentions, *referred, *[name for name in self.depends_on if name != self.binding]}

    def field(self, name: str) -> t.Field | None:
        schema = self.declared.schema
        return schema.body.by_name.get(name) if schema else None

    def type_of(self, name: str) -> t.Type:
        return found.type if (found := self.field(name)) else t.ANY

    def is_create_only(self, name: str) -> bool:
        return bool((found := self.field(name)) and found.create_only)


class ModuleInstance(NamedTuple):
    outputs: dict[str, Value]
    anonymous: bool
    is_provisional: bool


class LoopEntry(NamedTuple):
    declared: DeferredLoop
    scope: ModuleScope
    name: str
    iterable: Value


class WaitEntry(NamedTuple):
    declared: DeclaredWait
    scope: ModuleScope
    target: str

    @property
    def dependencies(self) -> set[str]:
        return {self.target, *map(self.scope.name, self.declared.depends_on)}
