"""Makes the resource schemas of August's `aws` provider from the recipes."""

from typing import Literal

from carina_analysis.providers import wire
from tools.catalog.aws import handwritten, recipes
from tools.catalog.aws.models import is_late, member_type, model
from tools.catalog.aws.recipes import Recipe
from tools.catalog.names import pascal_case, snake_case
from tools.catalog.nodes import STRING_MAP
from tools.catalog.sites import Site


def aws_resources() -> list[wire.Resource]:
    return [
        *(_resource(name, recipe, "managed") for name, recipe in recipes.MANAGED.items()),
        *(_resource(name, recipe, "data_source") for name, recipe in recipes.DATA_SOURCES.items()),
    ]


def aws_pages() -> dict[str, str]:
    """For each type, its service and operation as AWS's API reference names them."""
    return {
        name: f"{model(name.partition('.')[0])['metadata']['uid']}/{recipe.operation}"
        for name, recipe in (recipes.DATA_SOURCES | recipes.MANAGED).items()
    }


def _resource(name: str, recipe: Recipe, kind: Literal["managed", "data_source"]) -> wire.Resource:
    attributes = [_attribute(name, recipe, marked) for marked in recipe.attributes.split()]
    if recipe.tagged:
        attributes.append(wire.Field("tags", False, attr_type=STRING_MAP, provider_name="Tags"))
    return wire.Resource(
        name,
        {attribute.name: attribute for attribute in attributes},
        kind,
        unique_name_attribute=(
            wire.UniqueName("coexisting") if name in recipes.COEXISTING else recipes.UNIQUE_NAMES.get(name)
        ),
        validators=(wire.TAGS_VALIDATOR,) if recipe.tagged else (),
    )


def _attribute(type_name: str, recipe: Recipe, marked: str) -> wire.Field:
    name = marked.rstrip("!~<-")
    member, shape = _member(type_name, recipe, name, is_output="<" in marked)
    site = Site(type_name, member)
    by_hand = handwritten.TYPES.get(type_name, {}).get(name)
    return wire.Field(
        name,
        required="!" in marked,
        attr_type=member_type(shape, site) if by_hand is None else handwritten.node(by_hand, site),
        read_only="<" in marked,
        create_only="~" not in marked and "<" not in marked,
        write_only="-" in marked,
        deferred_populate=is_late(site),
        identity=(type_name, name) in recipes.NAMING,
        provider_name=member,
    )


def _member(type_name: str, recipe: Recipe, name: str, is_output: bool) -> tuple[str, str]:
    """The model's name for an attribute, and its shape if it has one. An output is never typed from the input."""
    service = model(type_name.partition(".")[0])
    inputs = [] if is_output else [service["operations"][recipe.operation]["input"]["shape"]]
    for shape in (*inputs, *recipe.shapes.split()):
        for member, definition in service["shapes"][shape]["members"].items():
            if snake_case(member) == name:
                return member, definition["shape"]
    assert name in handwritten.TYPES.get(type_name, ()), f"{type_name} has no member for `{name}`"
    return pascal_case(name), ""
