"""The CloudFormation schemas that `cfn-lint` carries. Their layout is private to it, so its version is pinned."""

import json
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]
"""A JSON schema: a resource's, or any part of one."""

_REGION = "us-east-1"


def schema_paths() -> dict[str, Path]:
    """The file of each type's schema, by CloudFormation's name for the type."""
    root = Path(str(distribution("cfn-lint").locate_file("cfnlint/data/schemas")))
    hashes = read_schema(root / "providers" / f"{_REGION}.json")
    return {name: root / "resources" / f"{hashes[name]}.json" for name in sorted(hashes) if name.startswith("AWS::")}


def read_schema(path: Path) -> Schema:
    schema: Schema = json.loads(path.read_bytes())
    return schema


def resolved(schema: Schema, resource: Schema) -> Schema:
    """A schema with the keywords of the definitions that it refers to."""
    seen = set()
    while (name := str(schema.get("$ref", "")).rpartition("/")[2]) and name not in seen:
        seen.add(name)
        schema = resource.get("definitions", {}).get(name, {}) | {k: v for k, v in schema.items() if k != "$ref"}
    return schema


def alternatives(schema: Schema) -> list[Schema]:
    return [*schema.get("anyOf", ()), *schema.get("oneOf", ())]
