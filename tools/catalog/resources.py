"""Turns a CloudFormation schema into a resource schema of the `awscc` provider."""

from carina_analysis.providers import wire
from tools.catalog import overrides
from tools.catalog.aws_types import arn_of
from tools.catalog.cloudformation import Schema
from tools.catalog.editing import fields_of, flag_nested
from tools.catalog.names import snake_case, type_name
from tools.catalog.properties import Properties
from tools.catalog.sites import Site
from tools.catalog.unreleased import UnreleasedProperties

_COEXISTING = (
    "apigateway.Deployment",
    "apigatewayv2.Deployment",
    "batch.JobDefinition",
    "certificatemanager.Certificate",
    "ecs.TaskDefinition",
    "lambda.LayerVersion",
    "lambda.Version",
    "stepfunctions.StateMachineVersion",
)
"""Unreleased types of which AWS keeps any number of revisions or copies side by side."""


def released_schema(schema: Schema, properties: Properties) -> wire.Resource:
    """A type as August's provider has it. An attribute is create-only there if anything inside it is."""
    resource = _resource(schema, properties)
    name = resource.resource_type
    inside = {pointer.split("/")[2] for pointer in schema.get("createOnlyProperties", ())}
    for field in fields_of(resource):
        field.create_only = field.create_only or field.provider_name in inside
    if name in overrides.ADDED_ARN:
        resource.attributes["arn"] = wire.Field("arn", required=False, attr_type=arn_of(name), read_only=True)
    if name in overrides.COEXISTING:
        resource.unique_name_attribute = wire.UniqueName("coexisting")
    # The provider reads `anyOf` as if it were `oneOf`.
    exclusive = overrides.EXCLUSIVE.get(name) or _one_key_each(schema, "oneOf") or _one_key_each(schema, "anyOf")
    resource.exclusive_required = (exclusive,) if exclusive else ()
    return resource


def unreleased_schema(schema: Schema, properties: UnreleasedProperties) -> wire.Resource:
    """A type that follows AWS's schema, in what replaces a resource too."""
    resource = _resource(schema, properties)
    for pointer in schema.get("createOnlyProperties", ()):
        if not flag_nested(resource, pointer, "create_only"):
            _may_replace(resource, pointer)
    for pointer in schema.get("conditionalCreateOnlyProperties", ()):
        _may_replace(resource, pointer)
    if "update" not in schema["handlers"]:
        for field in fields_of(resource):
            field.create_only = not field.read_only
    if resource.resource_type in _COEXISTING:
        resource.unique_name_attribute = wire.UniqueName("coexisting")
    elif resource.unique_name_attribute is None:
        resource.unique_name_attribute = _own_name(resource)
    if exclusive := _one_key_each(schema, "oneOf") or _attribute_names(schema, schema.get("requiredXor", [])):
        resource.exclusive_required = (exclusive,)
    needed = (_one_key_each(schema, "anyOf"), _attribute_names(schema, schema.get("requiredOr", [])))
    resource.field_groups = tuple(wire.Group("at_least_one", names) for names in needed if names)
    return resource


def _resource(schema: Schema, properties: Properties | UnreleasedProperties) -> wire.Resource:
    name = type_name(schema["typeName"])
    attributes = [_attribute(Site(name, key), schema, properties) for key in sorted(schema["properties"])]
    checks_tags = schema.get("tagging", {}).get("taggable") and name not in overrides.TAGS_UNCHECKED
    return wire.Resource(
        name,
        {attribute.name: attribute for attribute in attributes},
        unique_name_attribute=_unique_name(schema),
        validators=(wire.TAGS_VALIDATOR,) if checks_tags else (),
        defs=properties.defs,
    )


def _may_replace(resource: wire.Resource, pointer: str) -> None:
    """Flag the field that a pointer leads to, or else the attribute around it."""
    if not flag_nested(resource, pointer, "may_replace"):
        flag_nested(resource, "/".join(pointer.split("/")[:3]), "may_replace")


def _own_name(resource: wire.Resource) -> str | None:
    """The attribute that names the resource itself and cannot change, as `queue_name` does a queue."""
    names = (snake_case(resource.resource_type.partition(".")[2]) + "_name", "name")
    fixed = (field for field in fields_of(resource) if field.create_only and isinstance(field.attr_type, wire.Scalar))
    return next((field.name for field in fixed if field.name in names), None)


def _attribute(site: Site, resource: Schema, properties: Properties | UnreleasedProperties) -> wire.Field:
    key = site.name
    schema = resource["properties"][key]
    type_, block_name = properties.typed(schema, site)
    pointer = f"/properties/{key}"
    read_only = pointer in resource.get("readOnlyProperties", ())
    default = schema.get("default")
    is_scalar = isinstance(type_, wire.Scalar | wire.ClosedEnum) and not isinstance(default, list | dict)
    return wire.Field(
        snake_case(key),
        required=key in resource.get("required", ()) and not read_only,
        attr_type=type_,
        read_only=read_only,
        create_only=site.listed(overrides.CREATE_ONLY),
        write_only=pointer in resource.get("writeOnlyProperties", ()),
        deferred_populate=site.listed(overrides.POPULATED_LATE),
        wait_is_optional=site.listed(overrides.POPULATED_LATE),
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


def _one_key_each(resource: Schema, keyword: str) -> tuple[str, ...]:
    """The attributes of a `oneOf` or an `anyOf` whose branches each require one of their own."""
    required = [branch.get("required", ()) for branch in resource.get(keyword, ())]
    keys = [keys[0] for keys in required if len(keys) == 1]
    return _attribute_names(resource, keys) if 1 < len(set(keys)) == len(required) else ()


def _attribute_names(resource: Schema, keys: list[str]) -> tuple[str, ...]:
    return tuple(map(snake_case, keys)) if set(keys) <= resource["properties"].keys() else ()
