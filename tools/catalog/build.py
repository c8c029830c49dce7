"""The contents of every archive of the catalogue."""

from collections import Counter

import msgspec

from carina_analysis.providers import wire
from carina_analysis.providers.catalog import PAGES
from tools.catalog import gains, later
from tools.catalog.archive import members
from tools.catalog.aws import later as aws_later
from tools.catalog.aws.resources import aws_pages, aws_resources
from tools.catalog.cloudformation import Schema, read_schema, schema_paths
from tools.catalog.identifiers.build import identifier_members
from tools.catalog.names import type_name
from tools.catalog.owners import Owners
from tools.catalog.properties import Properties
from tools.catalog.released import RELEASED
from tools.catalog.resources import released_schema, unreleased_schema
from tools.catalog.unreleased import UnreleasedProperties


def archives() -> dict[str, dict[str, bytes]]:
    aws, august, guessed = aws_resources(), _released_in_august(), _unreleased_in_august()
    new = [resource for resource in guessed if resource.resource_type in later.NEW_TYPES]
    sns = [resource for resource in new if resource.resource_type.startswith("sns.")]
    return {
        "aws.zip": members([*map(aws_later.with_gains, aws)]) | {PAGES: msgspec.json.encode(aws_pages())},
        "aws-2026-08.zip": members(aws),
        "awscc.zip": members([*map(later.with_gains, august)], gains.NEW_IDENTITIES),
        "awscc-2026-08.zip": members(august),
        "awscc-new.zip": members([*map(later.as_released, new)]),
        "awscc-new-lenient.zip": members([*map(later.as_released_or_guessed, sns)]),
        "awscc-unreleased.zip": members(guessed, list_enums=False),
        "identifiers.zip": identifier_members([*map(aws_later.with_gains, aws)]),
    }


def _released_in_august() -> list[wire.Resource]:
    schemas = [read_schema(path) for name, path in schema_paths().items() if type_name(name) in RELEASED]
    return [released_schema(schema, Properties(schema)) for schema in schemas]


def _unreleased_in_august() -> list[wire.Resource]:
    """All the other types that Cloud Control can manage."""
    every = [read_schema(path) for name, path in schema_paths().items() if type_name(name) not in RELEASED]
    schemas = [schema for schema in every if "handlers" in schema]
    owners = Owners(schemas)
    uses = Counter((_service(schema), key) for schema in schemas for key in schema["properties"])
    resources = []
    for schema in schemas:
        shared = {key for key in schema["properties"] if uses[_service(schema), key] > 1}
        resources.append(unreleased_schema(schema, UnreleasedProperties(schema, owners, shared)))
    return resources


def _service(schema: Schema) -> str:
    return type_name(schema["typeName"]).partition(".")[0]
