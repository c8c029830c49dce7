"""The types of the `awscc` catalogue: all that Cloud Control can manage."""

from collections import Counter

from carina_analysis.providers import wire
from tools.catalog.names import type_name
from tools.catalog.owners import Owners
from tools.catalog.properties import Properties
from tools.catalog.released import RELEASED
from tools.catalog.resources import resource_schema
from tools.catalog.source import Schema, read_schema, schema_paths
from tools.catalog.unreleased import UnreleasedProperties


def released_resources() -> list[wire.Resource]:
    schemas = [read_schema(path) for name, path in schema_paths().items() if type_name(name) in RELEASED]
    return [resource_schema(schema, Properties(schema)) for schema in schemas]


def unreleased_resources() -> list[wire.Resource]:
    every = [read_schema(path) for name, path in schema_paths().items() if type_name(name) not in RELEASED]
    schemas = [schema for schema in every if "handlers" in schema]
    owners = Owners(schemas)
    uses = Counter((_service(schema), key) for schema in schemas for key in schema["properties"])
    resources = []
    for schema in schemas:
        shared = {key for key in schema["properties"] if uses[_service(schema), key] > 1}
        resources.append(resource_schema(schema, UnreleasedProperties(schema, owners, shared)))
    return resources


def _service(schema: Schema) -> str:
    return type_name(schema["typeName"]).partition(".")[0]
