"""The string properties of a resource type, each with what AWS's schemas say about it."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identifiers import Kind
from tools.catalog.aws.models import model
from tools.catalog.cloudformation import Schema, alternatives, resolved
from tools.catalog.names import singular, snake_case, type_name

_SUFFIXES = {"arn": Kind.ARN, "id": Kind.ID, "name": Kind.NAME, "url": Kind.URL, "identifier": None}
_NAME_OR_ARN = re.compile(r"(?i)\b(name|id) or (the )?(arn|amazon resource name)\b")


class String(NamedTuple):
    """A property that is a string or a list of strings."""

    type_name: str
    path: tuple[str, ...]
    """The attribute and the fields that lead to it."""
    is_output: bool = False
    is_primary: bool = False
    """It alone identifies the resource."""
    about: str = ""
    pattern: str = ""
    refers_to: tuple[str, ...] = ()
    """The properties that its formats and relationships name, such as `iam.Role.Arn`."""

    @property
    def service(self) -> str:
        return self.type_name.partition(".")[0]

    @property
    def words(self) -> list[str]:
        """The words of its name, in the singular."""
        name = re.sub(r"(_list|_set)$", "", self.path[-1]).replace("ar_ns", "arns").replace("i_ds", "ids")
        return singular(name).split("_")

    @property
    def has_suffix(self) -> bool:
        return self.words[-1] in _SUFFIXES

    @property
    def stem(self) -> list[str]:
        """Its words without a suffix such as `arn`."""
        return self.words[:-1] if self.has_suffix else self.words

    @property
    def kind(self) -> Kind | None:
        """The kind that its suffix names."""
        return _SUFFIXES.get(self.words[-1])


def strings_of_schema(resource: Schema) -> Iterator[String]:
    """Those of a CloudFormation schema. The service's API fills in a description, or adds that an ARN will do."""
    name = type_name(resource["typeName"])
    outputs = resource.get("readOnlyProperties", ())
    for keys, forms in _leaves(resource, resource, (), ()):
        pointer = "/properties/" + "/".join(keys)
        about = " ".join(dict.fromkeys(form["description"] for form in forms if form.get("description")))
        in_api = _api_documentation(name.partition(".")[0]).get(keys[-1].lower(), "")
        if not about:
            about = in_api
        elif either := _NAME_OR_ARN.search(in_api):
            about += f" {either[0]}"
        yield String(
            name,
            tuple(map(snake_case, keys)),
            is_output=pointer in outputs or f"/properties/{keys[0]}" in outputs,
            is_primary=resource.get("primaryIdentifier") == [pointer],
            about=about,
            pattern="|".join(dict.fromkeys(form["pattern"] for form in forms if "pattern" in form)),
            refers_to=tuple(dict.fromkeys(target for form in forms for target in _targets(form))),
        )


def strings_of_type(name: str, type_: t.Type, path: tuple[str, ...] = (), is_output: bool = False) -> Iterator[String]:
    """Those of a decoded schema, which says no more than their names."""
    for option in t.members(type_):
        if isinstance(option, t.Str):
            yield String(name, path, is_output)
        elif isinstance(option, t.List):
            yield from strings_of_type(name, option.element, path, is_output)
        elif isinstance(option, t.Struct) and not _is_policy(path):
            for field in option.fields:
                provided = is_output or field.mode is t.Mode.PROVIDER_SET
                yield from strings_of_type(name, field.type, (*path, field.name), provided)


def _is_policy(path: tuple[str, ...]) -> bool:
    return "statement" in path


def _leaves(
    written: Schema, resource: Schema, keys: tuple[str, ...], around: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], list[Schema]]]:
    """The keys that lead to each string, with all the schemas that describe it. A recursive one is entered once."""
    forms, references = _forms(written, resource, around)
    if any("string" in form.get("type", ()) for form in forms) and not any("enum" in form for form in forms):
        yield keys, forms
    properties = {key: inner for form in forms for key, inner in form.get("properties", {}).items()}
    for key, inner in properties.items():
        yield from _leaves(inner, resource, (*keys, key), references)


def _forms(written: Schema, resource: Schema, around: tuple[str, ...]) -> tuple[list[Schema], tuple[str, ...]]:
    """A schema with its alternatives and its items, and the references that are open inside them."""
    if written.get("$ref") in around:
        return [], around
    if "$ref" in written:
        around = (*around, written["$ref"])
    schema = resolved(written, resource)
    inner = [] if "properties" in schema else alternatives(schema)
    if isinstance(schema.get("items"), dict):
        inner.append(schema["items"])
    forms, references = [schema], around
    for one in inner:
        more, opened = _forms(one, resource, around)
        forms += more
        references += opened[len(around) :]
    return forms, references


def _targets(schema: Schema) -> Iterator[str]:
    if found := re.fullmatch(r"(AWS::\w+::\w+)\.(\w+)", schema.get("format", "")):
        yield f"{type_name(found[1])}.{found[2]}"
    if (relation := schema.get("relationshipRef")) and relation["typeName"].count("::") == 2:
        yield f"{type_name(relation['typeName'])}.{relation['propertyPath'].rpartition('/')[2]}"


@cache
def _api_documentation(service: str) -> dict[str, str]:
    """What a service's API says of the members of each name, in all its structures together."""
    if (api := _apis().get(service)) is None:
        return {}
    texts: dict[str, dict[str, None]] = {}
    for shape in model.__wrapped__(api)["shapes"].values():
        for name, member in shape.get("members", {}).items():
            texts.setdefault(name.lower(), {})[re.sub("<[^>]*>", "", member.get("documentation", ""))] = None
    return {name: " ".join(found).strip() for name, found in texts.items()}


@cache
def _apis() -> dict[str, str]:
    """The names of botocore's models, by their spelling in CloudFormation."""
    root = Path(str(distribution("botocore").locate_file("botocore/data")))
    return {path.name.replace("-", ""): path.name for path in sorted(root.iterdir()) if path.is_dir()}
