"""Types the properties of a type that the provider does not have yet.

Names follow the provider's rules. Shapes follow AWS's schema, since the provider's shortcuts would refuse valid values.
"""

import re

from carina_analysis.providers import wire
from carina_analysis.typesystem.patterns import pattern_matches, pattern_problem
from tools.catalog.cloudformation import Schema, alternatives, resolved
from tools.catalog.inference import Inference, known_format
from tools.catalog.names import pascal_case, singular, snake_case
from tools.catalog.nodes import BOOL, STRING, STRING_MAP, UNTYPED, Node, bounds, enum, string, union, union_members
from tools.catalog.owners import Owners
from tools.catalog.policy import POLICY_DOCUMENT
from tools.catalog.sites import Site

_GROWING = re.compile("(Runtime|Engine|Version|Instance(Type|Class)|NodeType|Region|RegionName)s?$")
_MOST_FIXED_VALUES = 40


class UnreleasedProperties:
    """Types the properties of one schema by what AWS's schema says."""

    def __init__(self, resource: Schema, owners: Owners, shared_names: set[str]) -> None:
        """`shared_names` are those that several types of the service give to a property."""
        self._resource = resource
        self._inference = Inference(resource, owners)
        self._shared_names = shared_names
        self._outputs = resource.get("readOnlyProperties", ())
        self._open: list[str] = []
        self.defs: dict[str, object] = {}

    def typed(self, schema: Schema, site: Site) -> tuple[Node, str | None]:
        """The type, and a block name if it is a list of structs."""
        type_ = self._type(schema, site)
        options = union_members(type_)
        repeats = any(
            isinstance(one, wire.List) and isinstance(one.element_type, wire.Struct | wire.Ref) for one in options
        )
        return type_, singular(snake_case(site.name)) if repeats else None

    def _type(self, written: Schema, site: Site) -> Node:
        name = str(written.get("$ref", "")).rpartition("/")[2]
        schema = resolved(written, self._resource)
        if self._is_tags(schema, site):
            return STRING_MAP
        if name in self.defs:
            return wire.Ref(name)
        if name and name in self._open:
            return UNTYPED
        if name and self._is_struct(schema):
            self.defs[name] = None
            self.defs[name] = self._struct(name, schema, site)
            return wire.Ref(name)
        self._open.append(name)
        options = self._options(schema, site, name or site.name)
        self._open.pop()
        # The provider reads whatever is called `Tags` as a map.
        return _either([STRING_MAP, *options] if site.name == "Tags" else options)

    def _options(self, schema: Schema, site: Site, name: str) -> list[Node]:
        kinds = _kinds(schema)
        branches = [one for one in alternatives(schema) if one.keys() & {"type", "$ref", "properties"}]
        if self._is_struct(schema):
            return [self._struct(name, schema, site), *([STRING] if "string" in kinds else [])]
        if branches and kinds != ["string"] and "items" not in schema:
            return [self._type(branch, site) for branch in branches]
        return [self._of_kind(kind, schema, site, name) for kind in kinds if kind != "null"]

    def _of_kind(self, kind: str, schema: Schema, site: Site, name: str) -> Node:
        match kind:
            case "boolean":
                return BOOL
            case "integer" | "number":
                range_ = bounds(schema.get("minimum"), schema.get("maximum"))
                return wire.Scalar(type="Int" if kind == "integer" else "Float", range=range_)
            case "array":
                items = schema.get("items")
                return wire.List(
                    self._type(items, site) if isinstance(items, dict) else UNTYPED,
                    ordered=schema.get("insertionOrder", True),
                    length=bounds(schema.get("minItems") or None, schema.get("maxItems")),
                )
            case "object":
                return self._map(schema, site)
        return self._enum(schema, site, name) or self._string(schema, site)

    def _map(self, schema: Schema, site: Site) -> Node:
        values = [*schema.get("patternProperties", {}).values(), schema.get("additionalProperties")]
        if typed := [self._type(one, site.member(site.name, "Value")) for one in values if isinstance(one, dict)]:
            return wire.Map(STRING, _either(typed))
        if site.name.endswith("PolicyDocument"):
            return POLICY_DOCUMENT
        return union(POLICY_DOCUMENT, UNTYPED) if "Policy" in site.name else UNTYPED

    def _enum(self, schema: Schema, site: Site, name: str) -> Node | None:
        values = [schema["const"]] if "const" in schema else schema.get("enum") or schema.get("enumCaseInsensitive")
        if not values:
            return None
        closed = enum(site.namespace, pascal_case(name), map(str, values))
        words = [word for _, word in closed.dsl_aliases]
        if len(set(words)) < len(values) or not all(re.fullmatch(r"[a-z0-9][a-z0-9_.]*", word) for word in words):
            return STRING
        # A list that keeps growing is out of date already, and a sibling's enum has another identity.
        is_passed_on = not site.structs and site.name in self._shared_names
        if _GROWING.search(site.name) or len(values) > _MOST_FIXED_VALUES or is_passed_on:
            return STRING if self._is_output(site) else union(closed, STRING)
        return closed

    def _string(self, schema: Schema, site: Site) -> Node:
        if site.name.endswith("PolicyDocument"):
            return union(POLICY_DOCUMENT, STRING)
        if self._is_output(site):
            return _identified(STRING, self._inference.output(site))
        plain = string(_pattern(schema), bounds(schema.get("minLength") or None, schema.get("maxLength")))
        return known_format(schema) or _identified(plain, self._inference.input(site, schema))

    def _struct(self, name: str, schema: Schema, site: Site) -> wire.Struct:
        """A struct, into which the properties of its alternatives are merged, with none of them required."""
        members: dict[str, list[Schema]] = {}
        for part in (schema, *self._parts(schema)):
            for key, member in part.get("properties", {}).items():
                if part is schema or (key not in schema.get("properties", {}) and member not in members.get(key, ())):
                    members.setdefault(key, []).append(member)
        fields: dict[str, object] = {}
        for key, options in sorted(members.items()):
            inner = site.member(name, key)
            type_, block_name = self.typed(options[0] if len(options) == 1 else {"anyOf": options}, inner)
            required = key in schema.get("required", ()) and not self._is_output(inner)
            field = wire.Field(snake_case(key), required, field_type=type_, block_name=block_name, provider_name=key)
            fields.setdefault(field.name, field)
        return wire.Struct(name, list(fields.values()))

    def _parts(self, schema: Schema) -> list[Schema]:
        return [resolved(one, self._resource) for one in (*alternatives(schema), *schema.get("allOf", ()))]

    def _is_struct(self, schema: Schema) -> bool:
        parts = self._parts(schema)
        only_objects = all(one.get("type", "object") == "object" for one in parts)
        has_fields = schema.get("properties") or (only_objects and any(one.get("properties") for one in parts))
        return bool(has_fields) and schema.get("type") != "array" and not schema.get("patternProperties")

    def _is_tags(self, schema: Schema, site: Site) -> bool:
        items = schema.get("items")
        pair = resolved(items, self._resource).get("properties", {}) if isinstance(items, dict) else {}
        return site.name == "Tags" and set(pair) == {"Key", "Value"}

    def _is_output(self, site: Site) -> bool:
        """Whether only AWS sets a property. Inside a struct it goes by the name alone, which is lenient."""
        if not site.structs:
            return f"/properties/{site.name}" in self._outputs
        return any(pointer.count("/") > 2 and pointer.endswith(f"/{site.name}") for pointer in self._outputs)


def _kinds(schema: Schema) -> list[str]:
    kinds: str | list[str] = schema.get("type", [])
    if not kinds and schema.keys() & {"enum", "const", "pattern"}:
        return ["string"]
    return [kinds] if isinstance(kinds, str) else kinds


def _identified(plain: wire.Scalar, identities: tuple[str, ...]) -> Node:
    """A string of any of these identities. An identity does without the length, which no output could prove."""
    return _either([wire.Scalar(f"aws.{name}", plain.pattern, type="String") for name in identities] or [plain])


def _either(options: list[Node]) -> Node:
    flat = [leaf for one in options for leaf in union_members(one)]
    distinct = [one for position, one in enumerate(flat) if one not in flat[:position]]
    if len(distinct) > 1:
        return wire.Union(distinct)
    return options[0] if options else UNTYPED


def _pattern(schema: Schema) -> str | None:
    """The pattern of a string, if it can be used.

    It cannot if it does not compile, stands between JavaScript's slashes, is escaped twice or refuses its own default.
    """
    pattern, default = schema.get("pattern"), schema.get("default")
    if not pattern or re.search(r"^/\^|\$/[a-z]*$|(?<!\\)\\\\[dsw]", pattern) or pattern_problem(pattern):
        return None
    refuses = isinstance(default, str) and not pattern_matches(pattern, default)
    return None if refuses else str(pattern)
