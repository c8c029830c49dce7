"""Chooses the types of the `awscc` catalogue."""

from collections.abc import Container

from carina_analysis.providers import wire
from tools.catalog.names import type_name
from tools.catalog.resources import resource_schema
from tools.catalog.source import read_schema, schema_paths


def awscc_resources(only: Container[str] | None) -> list[wire.Resource]:
    """Those named, or else all that Cloud Control can manage."""
    paths = (path for name, path in schema_paths().items() if only is None or type_name(name) in only)
    return [resource_schema(schema) for schema in map(read_schema, paths) if "handlers" in schema]
