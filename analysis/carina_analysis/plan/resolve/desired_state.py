"""What each resource should be: its references resolved, with name overrides and default tags."""

from msgspec.structs import replace

from carina_analysis.plan.assumed.placeholders import Placeholders
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.notices import NoPlanError, notice
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.values.symbols import is_external, is_undetermined
from carina_analysis.providers.aws_settings import AWS_PROVIDERS
from carina_analysis.state.model import Row
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.normal_values import normalise
from carina_analysis.typesystem.values import Value


def resolve_desired_state(
    resources: list[Resource], inventory: Inventory, rows: Rows, resolver: ReferenceResolver, marks: Placeholders | None
) -> Steps[None]:
    """Fill in what each resource should be. `resources` has each after those that it depends on.

    `marks` is given for a plan against an assumed state.
    """
    default_tags = _default_tags(inventory, resolver)
    for resource in resources:
        resource.desired = {
            name: normalise(value, resource.type_of(name))
            for name in resource.written
            if not isinstance((value := _resolved(resource, name, resolver)).data, v.Nothing)
        }
        if row := rows.existing(resource):
            _override_names(resource, row)
        if default_tags and resource.field("tags") and not resource.declared.read:
            _add_tags(resource, default_tags, marks)
        resource.comparable = resource.desired
        if marks:
            resource.comparable = {name: marks.fill(value, resource) for name, value in resource.desired.items()}
        yield


def _resolved(resource: Resource, name: str, resolver: ReferenceResolver) -> Value:
    value = resolver.written(resource, name)
    if value is not resource.written[name] and (resolver.failure or is_undetermined(value)):
        cause = resolver.failure or "the stored value that it is computed from has another type"
        raise NoPlanError(notice("config_invalid", f"`{name}` has no value: {cause}", resource.subject))
    return value


def _override_names(resource: Resource, row: Row) -> None:
    """A resource that was created under a temporary name keeps it, until the source asks for another."""
    for name, override in row.name_overrides.items():
        wanted = resource.desired.get(name)
        text = wanted.data.text if wanted and isinstance(wanted.data, v.Text) else None
        if None in (text, override.original_value) or text == override.original_value:
            resource.desired[name] = Value(v.Text(override.temp_value), secret=bool(wanted and wanted.secret))


def _default_tags(inventory: Inventory, resolver: ReferenceResolver) -> dict[str, Value]:
    tags: dict[str, Value] = {}
    for provider in inventory.providers:
        written = provider.settings.get("default_tags")
        if written and isinstance((value := resolver.value(written)).data, v.Entries):
            tags = {name: v.inherit(tag, value) for name, tag in value.data.pairs()} | tags
    return tags


def _add_tags(resource: Resource, defaults: dict[str, Value], marks: Placeholders | None) -> None:
    tags = resource.desired.get("tags", Value(v.entries({})))
    if resource.address.provider not in AWS_PROVIDERS or tags.secret or not isinstance(tags.data, v.Entries):
        return
    known = [marks.fill(tag, resource) if marks else tag for tag in tags.data.parts]
    if all(is_external(tag) or not v.first_unknown(tag) for tag in known):
        resource.desired["tags"] = replace(tags, data=v.entries(defaults | dict(tags.data.pairs())))
