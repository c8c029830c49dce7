"""Turns a CloudFormation schema into a resource schema of the `awscc` provider."""

from carina_analysis.providers import wire
from tools.catalog import overrides
from tools.catalog.aws_types import arn_of
from tools.catalog.names import snake_case, type_name
from tools.catalog.properties import Properties
from tools.catalog.released import RELEASED
from tools.catalog.sites import Site
from tools.catalog.source import Schema
from tools.catalog.unreleased import UnreleasedProperties


def resource_schema(schema: Schema, properties: Properties | UnreleasedProperties) -> wire.Resource:
    name = type_name(schema["typeName"])
    attributes = [_attribute(Site(name, key), schema, properties) for key in sorted(schema["properties"])]
    if name in overrides.ADDED_ARN:
        attributes.append(wire.Field("arn", required=False, attr_type=arn_of(name), read_only=True))
    checks_tags = schema.get("tagging", {}).get("taggable") and name not in overrides.TAGS_UNCHECKED
    return wire.Resource(
        name,
        {attribute.name: attribute for attribute in attributes},
        unique_name_attribute=wire.UniqueName("coexisting") if name in overrides.COEXISTING else _unique_name(schema),
        validators=(wire.TAGS_VALIDATOR,) if checks_tags else (),
        exclusive_required=(overrides.EXCLUSIVE[name],) if name in overrides.EXCLUSIVE else _exclusive(schema),
        defs=properties.defs,
    )


def _attribute(site: Site, resource: Schema, properties: Properties | UnreleasedProperties) -> wire.Field:
    key = site.name
    schema = resource["properties"][key]
    type_, block_name = properties.typed(schema, site)
    pointer = f"/properties/{key}"
    read_only = pointer in resource.get("readOnlyProperties", ())
    create_only = any(f"{one}/".startswith(f"{pointer}/") for one in resource.get("createOnlyProperties", ()))
    default = schema.get("default")
    is_scalar = isinstance(type_, wire.Scalar | wire.ClosedEnum) and not isinstance(default, list | dict)
    return wire.Field(
        snake_case(key),
        required=key in resource.get("required", ()) and not read_only,
        attr_type=type_,
        read_only=read_only,
        create_only=create_only or site.listed(overrides.CREATE_ONLY),
        write_only=pointer in resource.get("writeOnlyProperties", ()),
        deferred_populate=site.listed(overrides.POPULATED_LATE),
        block_name=block_name,
        default=default if is_scalar else None,
        provider_name=key,
    )


def _unique_name(resource: Schema) -> str | None:
    match resource.get("primaryIdentifier"):
        case [pointer] if pointer not in resource.get("readOnlyProperties", ()):
            key = pointer.removeprefix("/properties/")
            if resource["properties"].get(key, {}).get("type") == "string":
                return snake_case(key)
    return None


def _exclusive(resource: Schema) -> tuple[object, ...]:
    """The provider reads `anyOf` as if it were `oneOf`."""
    for keyword in ("oneOf", "anyOf") if type_name(resource["typeName"]) in RELEASED else ("oneOf",):
        required = [branch.get("required", ()) for branch in resource.get(keyword, ())]
        keys = [keys[0] for keys in required if len(keys) == 1]
        if 1 < len(set(keys)) == len(required) and set(keys) <= resource["properties"].keys():
            return ([snake_case(key) for key in keys],)
    return ()
