"""What a name can stand for besides data."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from carina_analysis.semantics.model.declared import Expansion
from carina_analysis.semantics.model.facts import Site
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Address, Entries, Frozen, Span, Value


class Waiting(Frozen, frozen=True):
    address: Address
    attribute: str
    """The top-level attribute that its `until` is about."""


class ResourceHandle(v.Entity, frozen=True):
    address: Address
    type_name: str
    schema: t.ResourceType | None
    read: bool
    attributes: Entries | None
    """What the configuration sets; None where that cannot be told."""
    stored: v.StoredRow | None = None
    through: Waiting | None = None

    @property
    def noun(self) -> str:
        return "wait" if self.through else "data source" if self.read else "resource"


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: t.Type
    required: bool
    site: Site
    description: str | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Module:
    """A directory as its callers see it. An edit there makes a new one."""

    directory: Path
    parameters: dict[str, Parameter]
    outputs: Entries
    """As they are whatever the arguments."""
    complete: bool
    """False while a syntax error may hide an argument or an output."""
    tag_keys: tuple[tuple[str, Site], ...]
    expand: Callable[[Entries, str], Expansion]
    """For these arguments, in this dialect."""


class Import(v.Entity, frozen=True):
    module: Module
    source: str

    @property
    def noun(self) -> str:
        return "module import"


class ModuleInstance(v.Entity, frozen=True):
    address: Address
    directory: Path
    outputs: Entries
    complete: bool

    @property
    def noun(self) -> str:
        return "module call"


class Upstream(v.Entity, frozen=True):
    address: Address
    directory: Path | None
    exports: Entries | None
    """Types without values. None if its source cannot be read."""

    @property
    def noun(self) -> str:
        return "upstream state"


class ProviderInstance(v.Entity, frozen=True):
    kind: str

    @property
    def noun(self) -> str:
        return "provider instance"


class Absent(v.Entity, frozen=True):
    """Bound by an `if` that is false and has no `else`."""

    otherwise: Value
    """What it would have been."""

    @property
    def noun(self) -> str:
        return "binding whose `if` is false"


class Partial(Frozen, frozen=True):
    builtin: str
    given: tuple[Value, ...]


class Closure(v.Callable, frozen=True):
    """Built-ins that lack arguments. Each after the first takes the result of the one before."""

    steps: tuple[Partial, ...]


@dataclass(frozen=True, slots=True)
class UserFunction:
    unit: Unit
    parameters: tuple[Parameter, ...]
    result: t.Type | None
    error_spans: frozenset[Span]
    """Where its generic pass found errors, which no call repeats."""
    callable: bool
    """False if it is damaged, recursive or past a limit."""
    recursive: bool

    @property
    def type(self) -> t.Function:
        return t.Function(tuple(parameter.type for parameter in self.parameters), self.result or t.ANY)


AnyEntity: TypeAlias = ResourceHandle | Import | ModuleInstance | Upstream | ProviderInstance | Absent
