"""What statements declare, as the planner needs it. Names and references are relative to the declaring directory."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from carina_analysis.semantics.model.findings import Finding, PlacedObligation, Site
from carina_analysis.state.address import keyed
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.slots import Slot
from carina_analysis.typesystem.values import Address, Entries, Frozen, Span, Step, Value

TEMPLATE = "[?]"


class Naming(Frozen, frozen=True):
    """What a resource or a module call is called.

    `binding` is empty where the statement has no `let`, and `key` tells the instances of a loop apart.
    """

    binding: str = ""
    key: Step | None = None
    template: bool = False
    """It stands for all the instances of a loop that cannot be expanded yet."""
    has_element_key: bool = False
    """It is an instance of `for x in list` that a Carina with keyed list loops names by its element."""
    has_secret_key: bool = False
    """Its key is one of a secret map, which no output may show."""
    unknown_key: Value | None = None
    """The element that the project's Carina names it by, if the sources do not have that. `key` is then its index."""

    @property
    def instance(self) -> str:
        if self.template:
            return self.binding + TEMPLATE
        return self.binding if self.key is None else keyed(self.binding, self.key)


class Directives(Frozen, frozen=True):
    """What a resource's `directives` block says."""

    force_delete: bool = False
    create_before_destroy: bool = False
    prevent_destroy: bool | None = None
    """None if it is unspecified."""
    unknown_flags: frozenset[str] = frozenset()
    """The flags that are written with a value which we lack. They count as false."""
    depends_on: tuple[str, ...] = ()
    provider: str | None = None
    ignore_changes: tuple[tuple[Step, ...], ...] = ()


@dataclass(frozen=True, slots=True)
class DeclaredResource:
    """A resource or a data source, with its checked attributes."""

    site: Site
    naming: Naming
    type_name: str
    schema: t.ResourceType | None
    read: bool
    body: Value
    directives: Directives


@dataclass(frozen=True, slots=True)
class ProviderRequest:
    """A resource in a module that needs a provider instance of the root."""

    kind: str
    instance: str | None
    site: Site


@dataclass(frozen=True, slots=True, weakref_slot=True)
class Expansion:
    """A module's statements evaluated for one set of arguments, and shared by all calls that give those."""

    outputs: Entries
    declared: "tuple[Declared, ...]"
    findings: tuple[Finding, ...]
    obligations: tuple[PlacedObligation, ...]
    provider_requests: tuple[ProviderRequest, ...]
    count: int
    undetermined: bool
    refused: bool = False


class Sender(NamedTuple):
    """The caller's text that a slot stands for."""

    span: Span
    slot: Slot | None
    """Its own slot, if the caller is being expanded too."""


@dataclass(frozen=True, slots=True)
class DeclaredCall:
    """A call of a module, with what the module declares for its arguments."""

    site: Site
    naming: Naming
    alias: str
    source: str
    arguments: Entries
    expansion: Expansion
    senders: tuple[Sender, ...]
    """Where each `ArgumentPart` in the expansion comes from."""


@dataclass(frozen=True, slots=True)
class DeferredLoop:
    """A `for` whose iterable is not known yet."""

    site: Site
    binding: str
    iterable: Value
    template: "tuple[Declared, ...]"
    expand: "Callable[[Value], list[Declared] | None]"
    """The declarations for a known iterable, or None if that does not fit the header."""


@dataclass(frozen=True, slots=True)
class DeclaredWait:
    """A `wait` for the attribute at `path` of a resource to have `value`."""

    site: Site
    binding: str
    target: Address
    path: tuple[str, ...]
    value: Value
    until: str
    timeout: int | None
    depends_on: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class DeclaredProvider:
    """A provider block. `instance` is the name that `let` gives it."""

    site: Site
    kind: str
    instance: str | None
    settings: Entries


@dataclass(frozen=True, slots=True)
class DeclaredBackend:
    """A backend block."""

    site: Site
    kind: str
    settings: Entries


@dataclass(frozen=True, slots=True)
class DeclaredUpstream:
    """An `upstream_state`, and the directory that it reads."""

    site: Site
    binding: str
    directory: str


@dataclass(frozen=True, slots=True)
class DeclaredStateBlock:
    """An `import`, `removed` or `moved` block."""

    site: Site
    keyword: str
    addresses: dict[str, tuple[str, str]]
    """The type and the instance name under `from` and `to`."""
    import_id: Value | None


@dataclass(frozen=True, slots=True)
class DeclaredExport:
    """An entry of `exports`."""

    site: Site
    name: str
    value: Value


Declared: TypeAlias = (
    DeclaredResource | DeclaredCall | DeferredLoop | DeclaredWait | DeclaredProvider | DeclaredBackend
    | DeclaredUpstream | DeclaredStateBlock | DeclaredExport
)  # fmt: skip
