"""One zip archive of the catalogue. It has a member per type and per service's identities, read when first needed."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from zipimport import ZipImportError, zipimporter

import msgspec

DIRECTORY = Path(__file__).with_name("data")
TYPE_INDEX = "types.json"
"""From each type's name to its kinds, and from those to the attributes that must be written."""
IDENTITY_NAMES = "identities.json"


def type_member(type_name: str, kind: str) -> str:
    return f"{kind}/{type_name}.json"


def identity_member(identity: str) -> str:
    """The member that has an identity. It maps each identity of one service to the types that carry it."""
    _, *qualifiers = identity.split(".")[:-1] or [""]
    return f"identities/{qualifiers[0] if qualifiers else '_'}.json"


class Archive:
    """An archive, with the indexes that have been read from it."""

    def __init__(self, name: str, directory: Path = DIRECTORY) -> None:
        self.name = name
        self._path = directory / f"{name}.zip"
        self._services: dict[str, dict[str, msgspec.Raw]] = {}

    @cached_property
    def kinds(self) -> Mapping[str, Mapping[str, Sequence[str]]]:
        return msgspec.json.decode(self.read(TYPE_INDEX), type=dict[str, dict[str, tuple[str, ...]]])

    @cached_property
    def identity_names(self) -> Sequence[str]:
        return msgspec.json.decode(self.read(IDENTITY_NAMES), type=list[str])

    def occurrences(self, identity: str) -> Sequence[object]:
        member = identity_member(identity)
        if member not in self._services:
            try:
                self._services[member] = msgspec.json.decode(self.read(member), type=dict[str, msgspec.Raw])
            except OSError:
                return []
        nodes = self._services[member].get(identity)
        return [] if nodes is None else msgspec.json.decode(nodes, type=list[object])

    def read(self, member: str) -> bytes:
        # Not `zipfile`: importing it takes longer than all the rest of loading a type, and it keeps the file open.
        importer = zipimporter(str(self._path))
        try:
            return importer.get_data(member)
        except ZipImportError:
            # It remembers where members are, and an upgrade under a running server moves them.
            importer.invalidate_caches()
            return importer.get_data(member)
