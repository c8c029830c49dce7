"""Lays resource schemas out as the members of a catalogue's archive."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from carina_analysis.providers import wire
from carina_analysis.providers.archive import IDENTITY_NAMES, TYPE_INDEX, identity_member, type_member
from carina_analysis.providers.decode import decode_resource, decode_type
from carina_analysis.typesystem import types as t

_UNIX = 3


def members(
    resources: Sequence[wire.Resource], identities_alone: Sequence[wire.Scalar] = (), list_enums: bool = True
) -> dict[str, bytes]:
    """The members of an archive. An enum that is not listed can still be looked up, but is never suggested."""
    contents: dict[str, object] = {type_member(one.resource_type, one.kind): one for one in resources}
    kinds: dict[str, dict[str, list[str]]] = {}
    for resource in resources:
        decoded = decode_resource(msgspec.json.decode(msgspec.json.encode(resource)), "", "").resource
        kinds.setdefault(resource.resource_type, {})[resource.kind] = decoded.body.essentials if decoded else []
    names: set[str] = set()
    identities: dict[str, dict[str, list[msgspec.Raw]]] = {}
    for text in dict.fromkeys(map(msgspec.json.encode, _leaves([resources, identities_alone]))):
        leaf = decode_type(msgspec.json.decode(text))
        if name := str(t.identity_of(leaf) or ""):
            identities.setdefault(identity_member(name), {}).setdefault(name, []).append(msgspec.Raw(text))
            if list_enums or not isinstance(leaf, t.Enum):
                names.add(name)
    contents |= {TYPE_INDEX: kinds, IDENTITY_NAMES: sorted(names), **identities}
    return {name: msgspec.json.encode(contents[name]) for name in sorted(contents)}


def write_archive(path: Path, contents: Mapping[str, bytes]) -> None:
    """Write an archive with no trace of when or where, so that the same contents give the same file."""
    with ZipFile(path, "w") as archive:
        for name, data in contents.items():
            member = ZipInfo(name)
            member.create_system = _UNIX
            archive.writestr(member, data, ZIP_DEFLATED, compresslevel=9)


def _leaves(node: object) -> Iterator[object]:
    if isinstance(node, wire.Scalar | wire.ClosedEnum | wire.OpenEnum):
        yield node
    elif isinstance(node, wire.InputRule):
        return
    elif isinstance(node, msgspec.Struct):
        yield from _leaves(msgspec.structs.astuple(node))
    elif isinstance(node, dict):
        yield from _leaves(list(node.values()))
    elif isinstance(node, list | tuple):
        for child in node:
            yield from _leaves(child)
