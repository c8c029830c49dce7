"""What an inventory holds: resources, module instances, loops and waits."""

from dataclasses import dataclass, field
from typing import NamedTuple

from carina_analysis.plan.model import Location, ModuleCall, Origin, Subject
from carina_analysis.plan.values.symbols import name_of
from carina_analysis.semantics.api import DeclaredResource, DeclaredWait, DeferredLoop, readdress
from carina_analysis.state.address import Address
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

RANDOM_DIGITS = "xxxxxxxx"
"""What a plan shows where Carina draws eight random digits."""


class ModuleScope(NamedTuple):
    """The root, or one instance of a module."""

    path: v.Address = ()
    alias: str = ""
    module: ModuleCall | None = None
    loops: frozenset[str] = frozenset()
    """The names that are bound to a `for` here."""
    origin: Origin | None = None
    """The innermost `for` or `if` without `let` that made this instance or one around it."""
    calls: tuple[Location, ...] = ()
    """Each call on the way from the root to this instance."""
    keys: tuple[v.Step | None, ...] = ()
    """For each of those calls, the round of its loop."""

    def name(self, local: str) -> str:
        """The full name of something that is declared here."""
        return name_of((*self.path, local))

    def address(self, relative: v.Address) -> v.Address:
        """An address that is written here, as the root sees it."""
        ups = relative.count(v.OUTER)
        return self.path[: len(self.path) - ups] + relative[ups:]

    def value(self, relative: Value) -> Value:
        """A value that is written here, with its addresses as the root sees them."""
        return readdress(relative, self.address) if self.path else relative


@dataclass(eq=False, slots=True)
class Resource:
    """A managed resource or a data source. The steps of the planner fill it in."""

    declared: DeclaredResource
    scope: ModuleScope
    location: Location
    binding: str | None
    identity: str
    """Its full name. Empty until an anonymous resource has been named."""
    written: dict[str, Value]
    """Its attributes as Carina has them before it resolves references."""
    prefixes: dict[str, str]
    """The prefix of each attribute whose value is generated from one."""
    mentions: frozenset[str]
    """The bindings that its attributes were written with."""
    references: dict[str, list[v.Reference]]
    """The references that are left in each attribute."""
    depends_on: tuple[str, ...]
    origin: Origin | None = None
    old_name: str = ""
    """For an anonymous instance of a `for` or `if`, what an earlier Carina called it within its scope: `_for0[1]`."""
    is_provisional: bool = False
    """Whether its name depends on a value that we lack, as from `env`, and so is not the one that Carina gives."""
    desired: dict[str, Value] = field(default_factory=dict)
    comparable: dict[str, Value] = field(default_factory=dict)
    """What is compared with its row: `desired`, which against an assumed state has placeholders filled in."""
    is_template: bool = False
    """Whether it stands for all the instances of a loop whose elements an assumed state does not have."""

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
        module, calls = self.scope.module, self.scope.calls
        return Subject(self.declared.type_name, self.identity, instance, self.location, module, self.origin, calls)

    @property
    def dependencies(self) -> set[str]:
        """The names that its attributes mention or its `depends_on` lists."""
        referred = (name_of(reference.address) for found in self.references.values() for reference in found)
        return {*self.mentions, *referred, *[name for name in self.depends_on if name != self.binding]}

    @property
    def is_protected(self) -> bool:
        """Whether replacing it is an error. Where the directive is unspecified, the schema decides."""
        if (directive := self.declared.directives.prevent_destroy) is not None:
            return directive
        return self.schema is not None and self.schema.default_prevent_destroy

    @property
    def has_unknown_protection(self) -> bool:
        """Whether its `prevent_destroy` has a value that we lack."""
        return "prevent_destroy" in self.declared.directives.unknown_flags

    def field(self, name: str) -> t.Field | None:
        schema = self.declared.schema
        return schema.body.by_name.get(name) if schema else None

    def type_of(self, name: str) -> t.Type:
        return found.type if (found := self.field(name)) else t.ANY

    def is_create_only(self, name: str) -> bool:
        return bool((found := self.field(name)) and found.create_only)


class ModuleInstance(NamedTuple):
    """One call of a module."""

    path: v.Address
    outputs: dict[str, Value]
    is_anonymous: bool
    is_provisional: bool
    """Whether its name is a hash of a value that we lack."""
    old_name: str
    """For an anonymous instance of a `for` or `if`, what an earlier Carina called it within its scope."""


class LoopEntry(NamedTuple):
    """A loop over a value that the sources do not have."""

    declared: DeferredLoop
    scope: ModuleScope
    name: str
    iterable: Value
    hashed_prefixes: tuple[str, ...]
    """If its instances are named by hashes, what their names start with."""


class WaitEntry(NamedTuple):
    """A `wait`, with the full names of what it waits for."""

    declared: DeclaredWait
    scope: ModuleScope
    target: str
    depends_on: tuple[str, ...]

    @property
    def dependencies(self) -> set[str]:
        return {self.target, *self.depends_on}
