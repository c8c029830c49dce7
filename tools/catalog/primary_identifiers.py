"""The attributes by which AWS tells the resources of a type apart, where the user writes all of them."""

import json

from tools.catalog.cloudformation import read_schema, schema_paths
from tools.catalog.names import snake_case, type_name


def primary_identifiers() -> str:
    """The text of the data file, with one type a line."""
    lines = []
    for name, path in schema_paths().items():
        schema = read_schema(path)
        pointers = schema.get("primaryIdentifier", ())
        keys = [pointer.removeprefix("/properties/") for pointer in pointers]
        is_written = set(pointers).isdisjoint(schema.get("readOnlyProperties", ()))
        if keys and is_written and all(key in schema["properties"] for key in keys):
            lines.append(f"{json.dumps(type_name(name))}: {json.dumps([snake_case(key) for key in keys])}")
    return "{\n" + ",\n".join(lines) + "\n}\n"
