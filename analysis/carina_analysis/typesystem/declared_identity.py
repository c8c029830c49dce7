"""Declared identities: the fields that a schema says tell one resource of its type from another."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

FieldPath: TypeAlias = tuple[str, ...]
"""An attribute's name, and then those of fields inside it."""


@lru_cache(maxsize=1024)
def declared_identity(schema: t.ResourceType) -> dict[FieldPath, t.Field]:
    """The fields that the schema declares to be the type's identity, sorted by path. Most types have none."""
    return dict(sorted(_identity_fields(schema.body, (), ()), key=lambda pair: pair[0]))


def _identity_fields(
    struct: t.Struct, path: FieldPath, around: tuple[t.Struct, ...]
) -> Iterator[tuple[FieldPath, t.Field]]:
    """The identity fields at any depth. `around` holds the enclosing structs, since a schema may be recursive."""
    for field in struct.fields:
        inner = t.unfold(field.type)
        if field.identity is not t.IdentityRole.NONE:
            yield (*path, field.name), field
        elif isinstance(inner, t.Struct) and not any(inner is outer for outer in around):
            yield from _identity_fields(inner, (*path, field.name), (*around, struct))


def value_at(value: Value | None, path: FieldPath) -> Value | None:
    """What a struct has at a path, if anything. If a struct on the way is not known, it is that struct."""
    for name in path:
        if value is None or not isinstance(value.data, v.Entries):
            break
        part = value.data.get(name)
        value = part and v.inherit(part, value)
    return None if value is None or isinstance(value.data, v.Nothing) else value
