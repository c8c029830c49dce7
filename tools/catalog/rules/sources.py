"""The JSON schemas that AWS's constraints come from, besides each type's own schema."""

import tomllib
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import msgspec

from tools.catalog.aws.models import model
from tools.catalog.cloudformation import Schema, read_schema

_BOTOCORE_SERVICES = {"elasticloadbalancingv2": "elbv2", "sso": "sso-admin"}


class Fact(msgspec.Struct, forbid_unknown_fields=True):
    """A JSON schema, and the places that must keep it."""

    at: list[str]
    """Each is a type as CloudFormation names it, less `AWS::`, and the properties that lead to a struct in it."""
    schema: Schema = {}
    extension: str = ""
    """In place of a schema, the file that has it among the extensions of `cfn-lint`."""
    source: str = ""
    """For a fact of our own, the page or operation of AWS's documentation that states it."""
    demand: str = ""
    """Words for the message, where those made from the schema would be hard to read."""


def facts() -> list[Fact]:
    """Our own facts, and the extensions of `cfn-lint` that say what AWS refuses."""
    listed = msgspec.convert(tomllib.loads(Path(__file__).with_name("facts.toml").read_text())["fact"], list[Fact])
    extensions = Path(str(distribution("cfn-lint").locate_file("cfnlint/data/schemas/extensions")))
    for fact in listed:
        assert fact.extension or fact.source, f"the fact at {fact.at} has no source"
        if fact.extension:
            fact.schema = read_schema(extensions / f"aws_{fact.extension}.json")
    return listed


def value_limits(schema: Schema) -> Schema:
    """What a property's schema demands of its own value. The values of enums are left out, since AWS adds to them."""
    keywords = ("pattern", "minLength", "maxLength", "minimum", "maximum", "multipleOf")
    limits = {keyword: schema[keyword] for keyword in keywords if keyword in schema}
    if schema.get("type") == "integer" and "enum" in schema:
        limits["enum"] = schema["enum"]
    return limits


def api_limits(resource: Schema) -> Iterator[Schema]:
    """The lengths and ranges in `botocore` of the properties that the operation creating a resource also has."""
    _, service_name, name = resource["typeName"].lower().split("::")
    service = model(_BOTOCORE_SERVICES.get(service_name, service_name))
    for operation_name, operation in service["operations"].items():
        if operation_name.lower() not in (f"create{name}", f"put{name}", f"putmetric{name}"):
            continue
        members = {key.lower(): one for key, one in service["shapes"][operation["input"]["shape"]]["members"].items()}
        for key, own in resource["properties"].items():
            shape = service["shapes"][members[key.lower()]["shape"]] if key.lower() in members else {}
            if shape.get("type") == own.get("type") == "string":
                yield {"properties": {key: _renamed(shape, min="minLength", max="maxLength")}}
            elif shape.get("type") == own.get("type") == "integer":
                yield {"properties": {key: _renamed(shape, min="minimum", max="maximum")}}


def _renamed(shape: Schema, **keywords: str) -> Schema:
    return {keyword: shape[key] for key, keyword in keywords.items() if key in shape}
