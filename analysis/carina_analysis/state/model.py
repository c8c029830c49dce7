"""A state file as the rest of the program sees it, whichever version it was written in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from msgspec import Struct

from carina_analysis.state.address import Address

AUGUST_VERSION = 10
"""The version that Carina of August 2026 writes. A higher one is evidence of a later release."""
NEWEST_VERSION = 21
"""The highest version whose rows we can read."""


class StoredEnum(Struct, frozen=True):
    """An enum member in a state, by the value that the provider's API has for it."""

    api_value: str


class StoredSecret(Struct, frozen=True):
    """The hash that stands in the state for a secret. No output may hold it, so never serialise one."""

    digest: bytes | None
    """The hash itself. None if the marker has a form that we do not know."""
    salt: bytes | None = None
    """None if the salt is made from the secret's address."""

    def __repr__(self) -> str:
        return "StoredSecret()"

    def __rich_repr__(self) -> list[tuple[str, object]]:
        return []


class Placeholder(str):
    """What a state that is only assumed has for a value that an apply would have supplied.

    Its text tells it from other values and means nothing. A plan shows the `expression` that it stands for.
    """

    expression: str

    def __new__(cls, text: str, expression: str) -> "Placeholder":
        placeholder = super().__new__(cls, text)
        placeholder.expression = expression
        return placeholder


Stored: TypeAlias = bool | int | float | str | StoredEnum | StoredSecret | list["Stored"] | dict[str, "Stored"]
"""JSON without nulls and with sorted keys. It is shared between readers, so never change it in place."""


class Leaf(Struct, frozen=True):
    """A value that the user wrote, with no record of its parts. A row that has no `Explicit` tree has this one."""


class Fields(Struct, frozen=True):
    """Carina's `struct` node: the keys that the user wrote."""

    children: "Mapping[str, Explicit]"


class EveryItem(Struct, frozen=True):
    """Carina's `list` node: one tree for all items."""

    element: "Explicit"


class EachItem(Struct, frozen=True):
    """Carina's `list-elements` node: a tree for each item of the stored list."""

    elements: "tuple[Explicit, ...]"


class Unrecorded(Struct, frozen=True):
    """Carina's `unrecorded` node: nobody knows what the user wrote. For an item of a keyed list, nothing was."""


Explicit: TypeAlias = Leaf | Fields | EveryItem | EachItem | Unrecorded
"""What the user had written at the last apply, as opposed to what the server filled in."""

LEAF = Leaf()
UNRECORDED = Unrecorded()


class Directives(Struct, frozen=True):
    """The `directives` of a resource at its last apply."""

    prevent_destroy: bool | None = None
    """True, False, or None for unspecified. Before version 20 a stored `false` counts as unspecified."""
    create_before_destroy: bool = False
    force_delete: bool = False
    depends_on: tuple[str, ...] = ()


class NameOverride(Struct, frozen=True):
    """The temporary name that a resource got when it was created beside the one that it replaced."""

    temp_value: str
    original_value: str | None = None


class Deposed(Struct, frozen=True):
    """A replaced instance that is still to be deleted."""

    key: str
    identifier: str
    provider_instance: str | None = None
    attributes: Mapping[str, Stored] = {}
    dependencies: tuple[str, ...] = ()


class Row(Struct, frozen=True):
    """The record of one resource in a state."""

    address: Address
    identifier: str | None
    """The cloud's id. The resource exists only if it has one."""
    attributes: Mapping[str, Stored] = {}
    explicit: Explicit = LEAF
    directives: Directives = Directives()
    binding: str | None = None
    dependencies: tuple[str, ...] = ()
    """The names that it depended on at the last apply, sorted."""
    prefixes: Mapping[str, str] = {}
    name_overrides: Mapping[str, NameOverride] = {}
    deposed: tuple[Deposed, ...] = ()
    missing: frozenset[str] = frozenset()
    """Attributes that a partial read left unknown. None of them is in `attributes`."""
    unsettled: bool = False
    """Its creation never finished, so it may or may not exist. A note says so, and a plan gives it no effect."""


class Note(Struct, frozen=True):
    """A warning for whoever relies on this state."""

    code: Literal["state_unsettled", "state_absent"]
    message: str
    address: Address | None = None


@dataclass(frozen=True)
class State:
    """The resources and exports that Carina recorded at the last apply."""

    version: int | None
    """The version of the file's format. None if nothing is stored."""
    rows: tuple[Row, ...] = ()
    exports: Mapping[str, Stored] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    carina_version: str | None = None
    """The version of the Carina that wrote the file, as it says itself. It is only a lower bound."""

    def row(self, provider: str, type: str, identity: str) -> Row | None:
        return self._index.get((provider, type, identity))

    @cached_property
    def _index(self) -> dict[tuple[str, str, str], Row]:
        return {row.address.key: row for row in self.rows}


EMPTY = State(version=None)
"""The state before the first apply."""


class Unreadable(Struct, frozen=True):
    """Why there is no state to plan against. The message never quotes a stored value."""

    code: Literal["state_unreadable", "state_too_new"]
    message: str


def unreadable(message: str) -> Unreadable:
    """The error `state_unreadable` with this message."""
    return Unreadable("state_unreadable", message)
