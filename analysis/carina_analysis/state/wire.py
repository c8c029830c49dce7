"""The JSON of a state file in every version that we read. Unknown keys are ignored at every level."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from carina_analysis.state.model import NameOverride

LAST_WITH_DESIRED_KEYS = 5
LAST_WITHOUT_UNRECORDED = 6
FIRST_WITH_DOLLAR_TAGS = 13
FIRST_WITH_CURRENT = 15
NEWEST_EXPORTS_VERSION = 1


class Header(Struct):
    """The versions of a state file. They are read first, since a later version may have changed all the rest."""

    version: Annotated[int, Meta(ge=0)]
    exports_version: int | None = None


class Node(Struct):
    """A node of a row's `explicit` tree."""

    kind: str
    children: "dict[str, Node]" = {}
    element: "Node | None" = None
    elements: "list[Node]" = []


class ResourceId(Struct):
    """A dependency from version 21 on. Before that it is a name."""

    identity: str


class Choice(Struct):
    """A directive that can also be unspecified, from version 20 on."""

    value: bool | None = None


class Directives(Struct):
    """A row's `directives`."""

    prevent_destroy: bool | Choice = False
    create_before_destroy: bool = False
    force_delete: bool = False
    depends_on: list[str | ResourceId] = []
    provider_instance: str | None = None


class Deposed(Struct):
    """A replaced instance that is still to be deleted."""

    key: str
    identifier: str
    attributes: dict[str, Any]
    provider_instance: str | None = None
    dependency_bindings: list[str | ResourceId] = []


class PartialRead(Struct):
    """What the provider's last read of a resource left out."""

    missing_attributes: list[str] = []


class Step(Struct):
    """A key or a list index."""

    value: str | int


class Current(Struct):
    """The live instance of a row. Before version 15 its fields are in the row itself."""

    kind: str
    identifier: str | None = None
    attributes: dict[str, Any] | None = None
    partial_read: PartialRead | None = None
    nested_write_only: dict[str, list[tuple[list[Step], Any]]] = {}
    """From version 18 on: for an attribute, the write-only values taken out of it and where each one stood."""


class Row(Struct):
    """An entry of `resources`."""

    provider: str
    resource_type: str
    identity: str | None = None
    name: str | None = None
    current: Current | None = None
    identifier: str | None = None
    attributes: dict[str, Any] | None = None
    partial_read: PartialRead | None = None
    explicit: Node | None = None
    desired_keys: list[str] = []
    directives: Directives | None = None
    binding: str | None = None
    dependency_bindings: list[str | ResourceId] = []
    prefixes: dict[str, str] = {}
    name_overrides: dict[str, str | NameOverride] = {}
    deposed: list[Deposed] = []


class File(Struct):
    """A whole state file."""

    serial: int
    lineage: str
    carina_version: str
    resources: list[Row]
    exports: dict[str, Any] = {}


class Exports(Struct):
    """The part of a state file that other configurations read."""

    exports: dict[str, Any] = {}
