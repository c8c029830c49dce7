"""Gives each property of one CloudFormation schema the type that the provider would give it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from carina_analysis.providers import wire
from carina_analysis.providers.deprecated import DEPRECATED
from tools.catalog import aws_types as aws
from tools.catalog import overrides
from tools.catalog.by_name import guess
from tools.catalog.cloudformation import Schema
from tools.catalog.names import pascal_case, singular, snake_case
from tools.catalog.nodes import BOOL, STRING_MAP, Node, bounds, enum, string
from tools.catalog.policy import AUGUST_POLICY_DOCUMENT
from tools.catalog.sites import Site


class _OpenItem(NamedTuple):
    """An array's struct that is being made."""

    name: str
    site: Site
    defs_before: int


class Properties:
    """Types the properties of one schema as August's provider does.

    A struct is made where it is first used, and its enums are named after that place. So order matters.
    """

    def __init__(self, resource: Schema) -> None:
        self._definitions: dict[str, Schema] = resource.get("definitions", {})
        self._open_items: list[_OpenItem] = []
        self._lists_of_structs = 0
        self.defs: dict[str, object] = {}

    def typed(self, schema: Schema, site: Site) -> tuple[Node, str | None]:
        """The type, and a block name if it is tags or a list of structs was made anywhere inside it."""
        before = self._lists_of_structs
        type_ = self._type(schema, site)
        repeats = self._lists_of_structs > before or _is_tags(schema.get("items", {}), site)
        if site.listed(overrides.NEWER):
            self._lists_of_structs = before
        return type_, singular(snake_case(site.name)) if repeats else None

    def _type(self, schema: Schema, site: Site) -> Node:
        if site.name == "Arn" and not site.structs:
            return aws.arn_of(site.type_name)
        if _is_tags(schema, site):
            return STRING_MAP
        schema = next((branch for branch in schema.get("oneOf", ()) if self._is_array(branch)), schema)
        if "$ref" in schema:
            return self._follow(_target(schema), site)
        if _kind(schema) == "array":
            return self._list(schema, site)
        return self._single(schema, site)

    def _is_array(self, schema: Schema) -> bool:
        return _kind(self._definitions.get(_target(schema), schema)) == "array"

    def _follow(self, name: str, site: Site) -> Node:
        definition = self._definitions.get(name, {})
        if _kind(definition) == "array":
            return self._list(definition | {"minItems": None, "maxItems": None}, site)
        if members := _members(definition):
            if name not in self.defs:
                self.defs[name] = None
                self.defs[name] = self._struct(name, members, site)
            return wire.Ref(name)
        if values := _values(definition):
            return site.entry(overrides.TYPES) or _enum(values, site, name)
        is_followed = _kind(definition) in ("integer", "number", "boolean") or "pattern" in definition
        return self._single(definition if is_followed else {}, site)

    def _list(self, schema: Schema, site: Site) -> wire.List:
        item = self._item(schema.get("items", {}), site)
        self._lists_of_structs += isinstance(item, wire.Struct | wire.Ref)
        ordered = schema.get("insertionOrder", True) and not site.listed(overrides.UNORDERED)
        length = bounds(schema.get("minItems") or None, site.entry(overrides.LONGEST_LISTS) or schema.get("maxItems"))
        return wire.List(item, ordered=ordered, length=None if site.listed(overrides.UNCONSTRAINED, "[]") else length)

    def _item(self, schema: Schema, site: Site) -> Node:
        """An array's struct is made anew at each use. Inside itself it keeps the place of the outer use."""
        name = _target(schema)
        members = _members(self._definitions.get(name, {}))
        outer = next((item for item in reversed(self._open_items) if item.name == name), None)
        would_never_end = outer is not None and outer.defs_before == len(self.defs)
        if not members or _is_tags(schema, site) or would_never_end:
            return self._type(schema, site)
        site = outer.site if outer else site
        self._open_items.append(_OpenItem(name, site, len(self.defs)))
        struct = self._struct(name, members, site)
        self._open_items.pop()
        return struct

    def _single(self, schema: Schema, site: Site) -> Node:
        if chosen := site.entry(overrides.TYPES):
            return chosen
        if members := _members(schema):
            return self._struct(site.name, members, site)
        limits = {} if site.listed(overrides.UNCONSTRAINED) else schema
        match _kind(schema):
            case "boolean":
                return BOOL
            case "integer" | "number" as kind:
                range_ = bounds(limits.get("minimum"), limits.get("maximum"))
                return wire.Scalar(type="Int" if kind == "integer" else "Float", range=range_)
            case "object" if not site.name.endswith("PolicyDocument"):
                return wire.Struct(site.name, []) if schema.get("additionalProperties") is False else STRING_MAP
        return _string(schema, limits, site)

    def _struct(self, name: str, schema: Schema, site: Site) -> wire.Struct:
        fields: dict[str, object] = {}
        members: dict[str, Schema] = schema["properties"]
        for key in sorted(members, key=lambda key: (site.member(name, key).listed(overrides.NEWER), key)):
            if members[key].get("description", "").startswith("(Deprecated.)"):
                assert snake_case(key) in DEPRECATED[f"awscc.{site.type_name}"][name]
            else:
                type_, block_name = self.typed(members[key], site.member(name, key))
                required = key in schema.get("required", ())
                fields[key] = wire.Field(
                    snake_case(key), required, field_type=type_, block_name=block_name, provider_name=key
                )
        return wire.Struct(name, [fields[key] for key in sorted(fields)])


def _string(schema: Schema, limits: Schema, site: Site) -> Node:
    if values := (site.entry(overrides.ENUMS) or "").split() or _values(schema):
        return _enum(values, site, site.name)
    if site.name.endswith("PolicyDocument"):
        return AUGUST_POLICY_DOCUMENT
    if guessed := guess(site):
        return guessed
    if literals := re.fullmatch(r"\^\(([\w-]+(?:\|[\w-]+)*)\)\$", schema.get("pattern", "")):
        return _enum(literals[1].split("|"), site, site.name)
    return string(limits.get("pattern"), bounds(limits.get("minLength") or None, limits.get("maxLength")))


def _enum(values: Iterable[object], site: Site, name: str) -> Node:
    return enum(site.namespace, pascal_case(name), map(str, values))


def _values(schema: Schema) -> list[object]:
    values: list[object] = schema.get("enum") or schema.get("enumCaseInsensitive", [])
    return [schema["const"]] if "const" in schema else values


def _is_tags(schema: Schema, site: Site) -> bool:
    return site.name == "Tags" or _target(schema).startswith("Tag")


def _target(schema: Schema) -> str:
    return str(schema.get("$ref", "")).rpartition("/")[2]


def _kind(schema: Schema) -> str:
    kind = schema.get("type", "string")
    return str(kind if isinstance(kind, str) else kind[0])


def _members(schema: Schema) -> Schema | None:
    """The schema as one object with properties. Those of alternatives are merged, and none is required."""
    if _kind(schema) == "array":
        return None
    if schema.get("properties"):
        return schema
    merged = {key: member for branch in schema.get("oneOf", ()) for key, member in branch.get("properties", {}).items()}
    return {"properties": merged} if merged else None
