"""The create-only fields inside an attribute that is not create-only as a whole."""

from functools import lru_cache

from msgspec.structs import replace

from carina_analysis.semantics.api import reachable
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.normal_values import part_type, shape_for
from carina_analysis.typesystem.values import Value


@lru_cache(maxsize=4096)
def has_create_only_field(type_: t.Type) -> bool:
    """Whether a struct at any depth of the type has a create-only field."""
    structs = (inner for inner in reachable([type_], t.parts) if isinstance(inner, t.Struct))
    return any(field.create_only for struct in structs for field in struct.fields)


def create_only_part(value: Value, type_: t.Type) -> Value | None:
    """The value with nothing left in it but its create-only fields, or None if it has none.

    An unknown or a secret that may hold such a field is kept whole.
    """
    if not has_create_only_field(type_):
        return None
    data = value.data
    if value.secret or isinstance(data, v.Unknown):
        return value
    shape = shape_for(data, type_)
    if isinstance(data, v.Items):
        items = [kept for part in data.parts if (kept := create_only_part(part, part_type(shape, 0)))]
        return replace(value, data=v.items(items)) if items else None
    if not isinstance(data, v.Entries):
        return None
    entries = {}
    for name, part in data.pairs():
        field = shape.by_name.get(name) if isinstance(shape, t.Struct) else None
        if field and field.create_only:
            entries[name] = part
        elif kept := create_only_part(part, part_type(shape, name)):
            entries[name] = kept
    return replace(value, data=v.entries(entries)) if entries else None
