"""The JSON of a state file, as Carina writes it. Unknown keys are ignored at every level."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from carina_analysis.state.model import NameOverride


class Header(Struct):
    version: Annotated[int, Meta(ge=0)]


class Node(Struct):
    kind: str
    children: "dict[str, Node]" = {}
    element: "Node | None" = None
    elements: "list[Node]" = []


class Directives(Struct):
    prevent_destroy: bool = False
    create_before_destroy: bool = False
    force_delete: bool = False
    depends_on: list[str] = []
    provider_instance: str | None = None


class Deposed(Struct):
    key: str
    identifier: str
    attributes: dict[str, Any] = {}
    provider_instance: str | None = None
    dependency_bindings: list[str] = []


class PartialRead(Struct):
    missing_attributes: list[str] = []


class Row(Struct):
    provider: str
    resource_type: str
    attributes: dict[str, Any]
    identity: str | None = None
    name: str | None = None
    identifier: str | None = None
    explicit: Node | None = None
    desired_keys: list[str] = []
    directives: Directives | None = None
    binding: str | None = None
    dependency_bindings: list[str] = []
    prefixes: dict[str, str] = {}
    name_overrides: dict[str, str | NameOverride] = {}
    deposed: list[Deposed] = []
    partial_read: PartialRead | None = None


class File(Struct):
    version: int
    serial: int
    lineage: str
    carina_version: str
    resources: list[Row]
    exports: dict[str, Any] = {}
