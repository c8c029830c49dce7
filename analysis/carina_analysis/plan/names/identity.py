"""The values that tell an anonymous resource from the others of its type, in the sources and in a row."""

from functools import lru_cache
from typing import TypeAlias

from msgspec.structs import replace

from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.values.hash_input import hash_text, prefix_text
from carina_analysis.plan.values.symbols import name_of, references_in, symbol_of
from carina_analysis.semantics.api import from_stored, stored_at
from carina_analysis.state.model import Row, Stored
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.declared_identity import FieldPath, declared_identity, value_at
from carina_analysis.typesystem.normal_values import normalise
from carina_analysis.typesystem.values import Value

IdentityValues: TypeAlias = dict[FieldPath, str]
"""Values as texts that are equal if the values are."""

_ABSENT = "Absent"


@lru_cache(maxsize=1024)
def matching_fields(schema: t.ResourceType) -> dict[FieldPath, t.Field]:
    """The fields by which a resource finds its row: its declared identity, or else its create-only attributes."""
    return declared_identity(schema) or {(field.name,): field for field in schema.body.fields if field.create_only}


def written_at(resource: Resource, path: FieldPath) -> Value | None:
    """What is written at a path, or None if nothing is. If a struct on the way is not known, it is that struct."""
    return value_at(resource.written.get(path[0]), path[1:])


def written_values(resource: Resource, rows: Rows | None = None) -> IdentityValues:
    """The known values of the matching fields. With `rows`, a plain reference counts with the value stored for it."""
    if resource.schema is None:
        return {}
    values: IdentityValues = {}
    for path, field in matching_fields(resource.schema).items():
        value = written_at(resource, path)
        if value is None:
            if field.identity is t.IdentityRole.WHEN_PRESENT:
                values[path] = _ABSENT
        elif len(path) == 1 and path[0] in resource.prefixes:
            values[path] = prefix_text(resource.prefixes[path[0]])
        elif known := known_value(value, field.type, rows):
            values[path] = comparable_text(known, field.type)
    return values


def known_value(value: Value, type_: t.Type, rows: Rows | None) -> Value | None:
    """The value, if it is known before references are resolved or is a plain reference to a stored value."""
    if v.holds_secret(value):
        return None
    if not (v.first_unknown(value) or references_in(value)):
        return value
    reference = symbol_of(value)
    if rows is None or not isinstance(reference, v.Reference) or len(reference.path) != 1:
        return None
    row = rows.bound_to(name_of(reference.address))
    stored = row.attributes.get(str(reference.path[0])) if row else None
    return None if stored is None else from_stored(stored, type_)


def stored_values(row: Row, schema: t.ResourceType) -> IdentityValues:
    """The values of the matching fields that a row has."""
    values: IdentityValues = {}
    for path, field in matching_fields(schema).items():
        stored = _as_written(row, path)
        if len(path) == 1 and path[0] in row.prefixes:
            values[path] = prefix_text(row.prefixes[path[0]])
        elif stored is not None:
            values[path] = comparable_text(from_stored(stored, field.type), field.type)
        elif field.identity is t.IdentityRole.WHEN_PRESENT:
            values[path] = _ABSENT
    return values


def agreement(written: IdentityValues, stored: IdentityValues) -> bool | None:
    """Whether the values that both sides have are all equal. None if there is nothing to compare."""
    shared = written.keys() & stored.keys()
    return all(written[path] == stored[path] for path in shared) if shared else None


def _as_written(row: Row, path: FieldPath) -> Stored | None:
    """A stored value, with the name that was asked for in place of a temporary one."""
    override = row.name_overrides.get(path[0]) if len(path) == 1 else None
    if override and override.original_value is not None:
        return override.original_value
    return stored_at(dict(row.attributes), path)


def comparable_text(value: Value, type_: t.Type) -> str:
    """A text that two values of a type share if they are equal."""
    normal = normalise(_without_symbols(value), type_)
    if isinstance(string := t.unfold(type_), t.Str) and isinstance(normal.data, v.Text):
        normal = Value(v.Text(string.transform.apply(normal.data.text)))
    return hash_text(normal, type_)


def _without_symbols(value: Value) -> Value:
    data = value.data
    if isinstance(data, v.Items | v.Entries):
        data = replace(data, parts=tuple(map(_without_symbols, data.parts)))
    return replace(value, data=data, symbol=None)
