"""From a row as some version wrote it to a `Row`: the migrations are here."""

from typing import Any

import msgspec

from carina_analysis.state import model as m
from carina_analysis.state import wire
from carina_analysis.state.address import Address, canonical
from carina_analysis.state.json_files import BadFileError, check_depth
from carina_analysis.state.values import stored_entries


def migrate_row(row: wire.Row, version: int) -> m.Row:
    """The `Row` that means what this row meant in a state of this version."""
    directives = row.directives or wire.Directives()
    identity = row.name if row.identity is None else row.identity
    if identity is None:
        raise BadFileError(f"has a row of {row.provider}.{row.resource_type} without `identity`")
    address = Address(row.provider, row.resource_type, canonical(identity), directives.provider_instance)
    current = _current(row, address, version)
    attributes = stored_entries(_with_write_only(current), version)
    unread = current.partial_read.missing_attributes if current.partial_read else ()
    return m.Row(
        address=address,
        identifier=current.identifier if current.kind == "applied" else None,
        attributes=attributes,
        explicit=_explicit(row, version),
        directives=_directives(directives),
        binding=row.binding and canonical(row.binding),
        dependencies=_dependencies(row.dependency_bindings),
        prefixes=row.prefixes,
        name_overrides={name: _name_override(stored) for name, stored in row.name_overrides.items()},
        deposed=_deposed(row.deposed, address, version),
        missing=frozenset(unread).difference(attributes),
        unsettled=current.kind not in ("applied", "none"),
    )


def _current(row: wire.Row, address: Address, version: int) -> wire.Current:
    if version < wire.FIRST_WITH_CURRENT:
        if row.attributes is None:
            raise BadFileError(f"has no `attributes` for {address}")
        return wire.Current("applied", row.identifier, row.attributes, row.partial_read)
    if row.current is None:
        raise BadFileError(f"has no `current` for {address}")
    if row.current.kind == "applied" and (row.current.identifier is None or row.current.attributes is None):
        raise BadFileError(f"lacks the `identifier` or the `attributes` of {address}")
    return row.current


def _with_write_only(current: wire.Current) -> dict[str, Any]:
    """The attributes with the write-only values back in their places. Otherwise each would look newly written."""
    attributes = current.attributes or {}
    for name, taken in current.nested_write_only.items():
        for path, value in taken:
            check_depth(msgspec.json.encode(value), starting_at=len(path))
            holder = _find(attributes.get(name), path[:-1])
            if path and isinstance(holder, dict) and isinstance(path[-1].value, str):
                holder[path[-1].value] = value
    return attributes


def _find(value: Any, path: list[wire.Step]) -> Any:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step.value)
        elif isinstance(value, list) and isinstance(step.value, int) and 0 <= step.value < len(value):
            value = value[step.value]
        else:
            return None
    return value


def _explicit(row: wire.Row, version: int) -> m.Explicit:
    if version <= wire.LAST_WITH_DESIRED_KEYS and row.desired_keys:
        return m.Fields(dict.fromkeys(row.desired_keys, m.LEAF))
    tree = _tree(row.explicit, version) if row.explicit else m.LEAF
    if version <= wire.LAST_WITHOUT_UNRECORDED and tree == m.Fields({}):
        return m.UNRECORDED
    return tree


def _tree(node: wire.Node, version: int) -> m.Explicit:
    match node.kind:
        case "struct":
            return m.Fields({key: _tree(child, version) for key, child in node.children.items()})
        case "list" if node.element:
            return m.EveryItem(_tree(node.element, version))
        case "list-elements":
            return m.EachItem(tuple(_tree(element, version) for element in node.elements))
        case "unrecorded":
            return m.UNRECORDED
    if node.kind != "leaf" and version <= m.AUGUST_VERSION:
        raise BadFileError(f"has an `explicit` node that is not valid in version {version}")
    return m.LEAF


def _directives(stored: wire.Directives) -> m.Directives:
    return m.Directives(
        prevent_destroy=_prevent_destroy(stored.prevent_destroy),
        create_before_destroy=stored.create_before_destroy,
        force_delete=stored.force_delete,
        depends_on=tuple(map(_name, stored.depends_on)),
    )


def _prevent_destroy(stored: bool | wire.Choice) -> bool | None:
    if isinstance(stored, wire.Choice):
        return stored.value
    return True if stored else None


def _name_override(stored: str | m.NameOverride) -> m.NameOverride:
    return m.NameOverride(stored) if isinstance(stored, str) else stored


def _name(dependency: str | wire.ResourceId) -> str:
    return dependency if isinstance(dependency, str) else dependency.identity


def _dependencies(stored: list[str | wire.ResourceId]) -> tuple[str, ...]:
    return tuple(sorted({canonical(_name(dependency)) for dependency in stored}))


def _deposed(stored: list[wire.Deposed], address: Address, version: int) -> tuple[m.Deposed, ...]:
    if len({old.key for old in stored}) < len(stored):
        raise BadFileError(f"has two deposed instances of {address} with the same key")
    if len({(old.identifier, old.provider_instance) for old in stored}) < len(stored):
        raise BadFileError(f"has two deposed instances of {address} with the same identifier")
    return tuple(
        m.Deposed(
            key=old.key,
            identifier=old.identifier,
            provider_instance=old.provider_instance,
            attributes=stored_entries(old.attributes, version),
            dependencies=_dependencies(old.dependency_bindings),
        )
        for old in stored
    )
