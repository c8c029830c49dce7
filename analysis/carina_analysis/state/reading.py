"""From the bytes of a state file to a `State`."""

from pathlib import Path
from typing import Any

import msgspec

from carina_analysis.state import model as m
from carina_analysis.state import wire
from carina_analysis.state.address import Address, canonical
from carina_analysis.state.model import EMPTY, State, Unreadable, unreadable


def read_state(path: Path) -> State | Unreadable:
    """A file that does not exist is `EMPTY`."""
    try:
        return decode_state(path.read_bytes())
    except FileNotFoundError:
        return EMPTY
    except OSError as error:
        return unreadable(f"the state file cannot be read: {error.strerror}")


def decode_state(data: bytes) -> State | Unreadable:
    try:
        file = msgspec.json.decode(data, type=wire.File)
    except msgspec.DecodeError as error:
        return unreadable(f"the state file is damaged: {error}")
    rows = tuple(_row(row) for row in file.resources if row.identifier is not None or row.deposed)
    return State(file.version, rows, _entries(file.exports))


def _entries(raw: dict[str, Any]) -> dict[str, m.Stored]:
    return {key: _value(raw[key]) for key in sorted(raw) if raw[key] is not None}


def _value(raw: Any) -> m.Stored:
    if isinstance(raw, list):
        return [_value(item) for item in raw if item is not None]
    if isinstance(raw, dict):
        return _entries(raw)
    plain: m.Stored = raw
    return plain


def _tree(node: wire.Node | None) -> m.Explicit:
    match node:
        case wire.Node(kind="struct"):
            return m.Fields({key: _tree(child) for key, child in node.children.items()})
        case wire.Node(kind="list"):
            return m.EveryItem(_tree(node.element))
        case wire.Node(kind="list-elements"):
            return m.EachItem(tuple(map(_tree, node.elements)))
        case wire.Node(kind="unrecorded"):
            return m.UNRECORDED
    return m.LEAF


def _row(row: wire.Row) -> m.Row:
    said = row.directives or wire.Directives()
    return m.Row(
        Address(row.provider, row.resource_type, canonical(row.identity or row.name or ""), said.provider_instance),
        row.identifier,
        _entries(row.attributes),
        _tree(row.explicit),
        m.Directives(said.prevent_destroy, said.create_before_destroy, said.force_delete, tuple(said.depends_on)),
        row.binding and canonical(row.binding),
        tuple(sorted(map(canonical, row.dependency_bindings))),
        row.prefixes,
    )
