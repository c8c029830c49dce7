"""The embedded schemas: a zip archive per provider, with one member per type, read when first asked for."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from zipimport import zipimporter

import msgspec

from carina_analysis.providers.decode import decode_resource, decode_type
from carina_analysis.typesystem import types as t

DIRECTORY = Path(__file__).with_name("data")
PROVIDERS = ("awscc",)
TYPE_INDEX = "types.json"
"""From each type's name to its kinds."""
IDENTITY_INDEX = "identities.json"
"""From each identity to the distinct types that carry it."""


def member_name(type_name: str, kind: str) -> str:
    return f"{kind}/{type_name}.json"


class Catalog:
    def __init__(self, provider: str) -> None:
        self._provider = provider
        self._resources: dict[str, t.ResourceType | None] = {}
        self.source = f"the built-in {provider} catalogue"

    @property
    def type_names(self) -> Collection[str]:
        return self._kinds.keys()

    @property
    def identity_names(self) -> Collection[str]:
        return self._identities.keys()

    def resource(self, name: str, data_source: bool) -> t.ResourceType | None:
        kind = "data_source" if data_source else "managed"
        if kind not in self._kinds.get(name, ()):
            return None
        member = member_name(name, kind)
        if member not in self._resources:
            node = msgspec.json.decode(self._read(member))
            self._resources[member] = decode_resource(node, self._provider, self.source).resource
        return self._resources[member]

    def occurrences(self, identity: str) -> Sequence[t.Type]:
        nodes = self._identities.get(identity)
        return [] if nodes is None else [decode_type(node) for node in msgspec.json.decode(nodes)]

    @cached_property
    def _kinds(self) -> dict[str, list[str]]:
        return msgspec.json.decode(self._read(TYPE_INDEX), type=dict[str, list[str]])

    @cached_property
    def _identities(self) -> dict[str, msgspec.Raw]:
        return msgspec.json.decode(self._read(IDENTITY_INDEX), type=dict[str, msgspec.Raw])

    def _read(self, member: str) -> bytes:
        # Not `zipfile`: importing it takes longer than all the rest of loading a type, and it keeps the file open.
        return zipimporter(str(DIRECTORY / f"{self._provider}.zip")).get_data(member)
