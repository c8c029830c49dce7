"""Keyed lists: lists of structs whose API changes only the entries that it is sent, and leaves the others alone."""

from collections.abc import Iterator

from msgspec.structs import replace

from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.model import EntryRelease
from carina_analysis.plan.values.display import plain, shown_attributes
from carina_analysis.state.model import UNRECORDED, EachItem, EveryItem, Explicit, Unrecorded
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value


def written_entries(desired: Value, key: str, stored: Value, node: Explicit) -> tuple[Value, Explicit]:
    """The stored list and its tree, cut down to the entries that are desired and in their order."""
    wanted = _keys(desired, key)
    if wanted is None or not isinstance(stored.data, v.Items):
        return stored, node
    by_key = {_key(entry, key): (entry, inner) for entry, inner in _with_nodes(stored.data, node)}
    kept = [by_key[name] for name in wanted if name in by_key]
    return replace(stored, data=v.items(entry for entry, _ in kept)), EachItem(tuple(inner for _, inner in kept))


def released_entries(resource: Resource, name: str, key: str, stored: Value, node: Explicit) -> Iterator[EntryRelease]:
    """A release for each entry of the attribute `name` that was written at the last apply and is now left out."""
    wanted = _keys(resource.desired.get(name, Value(v.items([]))), key)
    if wanted is None or not isinstance(stored.data, v.Items):
        return
    for entry, inner in _with_nodes(stored.data, node):
        found = _key(entry, key)
        if found is not None and found not in wanted and not isinstance(inner, Unrecorded):
            assert isinstance(entry.data, v.Entries)
            fields = shown_attributes({field: part for field, part in entry.data.pairs() if field != key})
            yield EntryRelease(subject=resource.subject, attribute=name, key=found, attributes=fields)


def _with_nodes(stored: v.Items, node: Explicit) -> Iterator[tuple[Value, Explicit]]:
    """Each stored entry with the record of what was written of it."""
    if isinstance(node, EachItem) and len(node.elements) == len(stored.parts):
        return zip(stored.parts, node.elements, strict=True)
    shared = node.element if isinstance(node, EveryItem) else UNRECORDED
    return ((entry, shared) for entry in stored.parts)


def _keys(desired: Value, key: str) -> list[str] | None:
    """The keys of the desired entries, or None if one of them is not known."""
    if desired.secret or not isinstance(desired.data, v.Items):
        return None
    keys = [found for entry in desired.data.parts if (found := _key(entry, key)) is not None]
    return keys if len(keys) == len(desired.data.parts) else None


def _key(entry: Value, key: str) -> str | None:
    part = entry.data.get(key) if isinstance(entry.data, v.Entries) else None
    return str(plain(part)) if part and isinstance(part.data, v.Text | v.Member | v.Word) else None
