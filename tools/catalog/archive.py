"""Lays resource schemas out as the members of a catalogue."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from carina_analysis.providers import wire
from carina_analysis.providers.catalog import IDENTITY_INDEX, TYPE_INDEX, member_name
from carina_analysis.providers.decode import decode_type
from carina_analysis.typesystem.types import identity_of

_UNIX = 3


def members(resources: Sequence[wire.Resource]) -> dict[str, bytes]:
    contents: dict[str, object] = {member_name(one.resource_type, one.kind): one for one in resources}
    kinds: dict[str, list[str]] = {}
    for resource in resources:
        kinds.setdefault(resource.resource_type, []).append(resource.kind)
    contents |= {TYPE_INDEX: kinds, IDENTITY_INDEX: _identity_index(resources)}
    return {name: msgspec.json.encode(contents[name]) for name in sorted(contents)}


def write_archive(path: Path, contents: Mapping[str, bytes]) -> None:
    """With no trace of when or where, so that the same contents give the same file."""
    with ZipFile(path, "w") as archive:
        for name, data in contents.items():
            member = ZipInfo(name)
            member.create_system = _UNIX
            archive.writestr(member, data, ZIP_DEFLATED, compresslevel=9)


def _identity_index(resources: Sequence[wire.Resource]) -> dict[str, list[msgspec.Raw]]:
    index: dict[str, list[msgspec.Raw]] = {}
    for text in dict.fromkeys(map(msgspec.json.encode, _leaves(resources))):
        if identity := identity_of(decode_type(msgspec.json.decode(text))):
            index.setdefault(str(identity), []).append(msgspec.Raw(text))
    return dict(sorted(index.items()))


def _leaves(node: object) -> Iterator[object]:
    if isinstance(node, wire.Scalar | wire.ClosedEnum | wire.OpenEnum):
        yield node
    elif isinstance(node, msgspec.Struct):
        yield from _leaves(msgspec.structs.astuple(node))
    elif isinstance(node, dict | list | tuple):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _leaves(child)
