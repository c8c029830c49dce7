"""Lifts one resource schema into the type language. A faulty node becomes `?` and spares the rest."""

from collections.abc import Collection, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, TypeAlias

import msgspec
from msgspec import convert

from carina_analysis.providers import scalars, wire
from carina_analysis.providers.aws_settings import AWS_PROVIDERS
from carina_analysis.providers.decode_rules import decode_rules
from carina_analysis.providers.deprecated import DEPRECATED, Successors
from carina_analysis.providers.edges import NO_EDGES, Edges
from carina_analysis.providers.kms import with_key_id
from carina_analysis.typesystem import types as t

BAD = t.Dynamic(t.Reason.BAD_SCHEMA)
DEEPEST = 200
_GROUP_COUNTS = {"exactly_one": t.Bounds(1, 1), "at_least_one": t.Bounds(1, None), "at_most_one": t.Bounds(0, 1)}

Place: TypeAlias = tuple[str, ...]
"""The names that lead to a node, from an attribute or from `defs`."""


class Fault(NamedTuple):
    """Something in a schema that cannot be read, and where it is."""

    place: Place
    message: str


class Decoded(NamedTuple):
    """What came of reading one resource schema."""

    resource: t.ResourceType | None
    """None when not even the attributes' names could be read."""
    faults: list[Fault]
    leaves: list[tuple[Place, t.Type]]
    """Every string, number and enum."""


def decode_resource(node: object, provider: str, source: str, edges: Edges = NO_EDGES) -> Decoded:
    try:
        resource = convert(node, wire.Resource)
    except msgspec.ValidationError as error:
        return Decoded(None, [Fault((), str(error))], [])
    decoder = _Decoder(resource.defs, edges, DEPRECATED.get(f"{provider}.{resource.resource_type}", {}))
    decoded = decoder.resource(resource, provider, source)
    if provider in AWS_PROVIDERS:
        decoded = with_key_id(decoded)
    return Decoded(decoded, decoder.faults, decoder.leaves)


def decode_type(node: object, edges: Edges = NO_EDGES) -> t.Type:
    """Lift a type that stands outside any resource, and so has no definitions to refer to."""
    return _Decoder((), edges, {}).type(node, (), 0)


class _Decoder:
    """Lifts the nodes of one schema, and collects its faults.

    `depth` counts levels of JSON, which bounds the recursion here and in all that walks the result.
    """

    def __init__(self, defined: Collection[str], edges: Edges, deprecated: dict[str, Successors]) -> None:
        self._deprecated = deprecated
        self._defined = defined
        self._edges = edges
        self._definitions = t.Definitions()
        self.faults: list[Fault] = []
        self.leaves: list[tuple[Place, t.Type]] = []

    def resource(self, node: wire.Resource, provider: str, source: str) -> t.ResourceType:
        fields = tuple(self._field(name, attribute, (name,), 0) for name, attribute in node.attributes.items())
        exclusive = [{"kind": "exactly_one", "fields": names} for names in node.exclusive_required]
        groups = self._groups([*exclusive, *node.field_groups], fields, ())
        for name, definition in node.defs.items():
            self._definitions.types[name] = self.type(definition, ("defs", name), 0)
        for name in _guard_definitions(self._definitions, BAD):
            self._fault(("defs", name), "it refers to itself without passing through a list, a map or a struct")
        unique = self._unique_name(
            node.name_attribute if node.unique_name_attribute is None else node.unique_name_attribute
        )
        return t.ResourceType(
            f"{provider}.{node.resource_type}",
            t.Struct(fields, "", groups, self._rules(node, fields), tuple(node.omitted_fields.items())),
            data_source=node.kind == "data_source",
            source=source,
            description=node.description,
            checks_tags=wire.TAGS_VALIDATOR in node.validators,
            unique_name=unique.value if unique.type == "attribute" else None,
            coexistence=t.Coexistence.YES if unique.type == "coexisting" else t.Coexistence.NO,
            default_prevent_destroy=node.default_prevent_destroy,
        )

    def type(self, node: object, place: Place, depth: int) -> t.Type:
        try:
            lifted = self._lift(node, place, depth)
        except (ValueError, msgspec.ValidationError) as error:
            return self._fault(place, str(error))
        if isinstance(lifted, t.Str | t.Int | t.Float) and (admits := self._edges.admitted_by(lifted.identity)):
            lifted = msgspec.structs.replace(lifted, admits=admits)
        if isinstance(lifted, t.Str | t.Int | t.Float | t.Enum):
            self.leaves.append((place, lifted))
        return lifted

    def _lift(self, node: object, place: Place, depth: int) -> t.Type:
        if depth > DEEPEST:
            raise ValueError(f"the type is nested more than {DEEPEST} deep")
        match _tag(node):
            case "String" | "Int" | "Float" | "reference":
                return scalars.layered(convert(node, wire.Scalar))
            case "Bool":
                return t.BOOL
            case "Duration":
                return t.DURATION
            case "string_enum":
                return scalars.closed_enum(convert(node, wire.ClosedEnum))
            case "custom_enum":
                return scalars.open_enum(convert(node, wire.OpenEnum))
            case "list":
                return self._list(convert(node, wire.List), place, depth)
            case "map":
                return self._map(convert(node, wire.Map), place, depth)
            case "struct":
                return self._struct(convert(node, wire.Struct), place, depth)
            case "union":
                if not (members := convert(node, wire.Union).members):
                    raise ValueError("the union has no members")
                return t.union_of([self.type(member, place, depth + 2) for member in members])
            case "ref":
                name = convert(node, wire.Ref).name
                if name not in self._defined:
                    raise ValueError(f"the ref `{name}` is not among the resource's `defs`")
                return t.Ref(name, self._definitions)
            case "custom":
                return self._custom(node, place, depth)
            case tag:
                raise ValueError(f"unknown type tag `{tag}`")

    def _list(self, node: wire.List, place: Place, depth: int) -> t.List:
        element = self.type(node.element_type or node.inner, place, depth + 1)
        return t.List(element, scalars.length(node.length), node.ordered, unique=node.elements == "unique")

    def _map(self, node: wire.Map, place: Place, depth: int) -> t.Map:
        key = self.type(node.key, place, depth + 1)
        if not isinstance(key, t.Str | t.Enum | t.Union | t.Ref | t.Dynamic):
            key = self._fault(place, "a map's key must be a String or an enum")
        return t.Map(key, self.type(node.inner, place, depth + 1), scalars.length(node.length))

    def _custom(self, base: object, place: Place, depth: int) -> t.Type:
        wrappers = []
        while _tag(base) == "custom":
            wrappers.append(convert(base, wire.Custom))
            base = wrappers[-1].base
        length = next((wrapper.length for wrapper in wrappers if wrapper.length), None)
        tag = _tag(base)
        if tag == "list":
            return self._list(msgspec.structs.replace(convert(base, wire.List), length=length), place, depth)
        if tag not in ("String", "Int", "Float"):
            raise ValueError(f"a `custom` type cannot be based on `{tag}`, only on String, Int, Float or list")
        outermost = wire.Layer(wrappers[0].name, length=length, range=length if tag == "Int" else None)
        return scalars.scalar(tag, [outermost, *(wire.Layer(pattern=w.pattern, to_dsl=w.to_dsl) for w in wrappers)])

    def _struct(self, node: wire.Struct, place: Place, depth: int) -> t.Struct:
        fields: dict[str, t.Field] = {}
        for field in node.fields:
            name = field.get("name") if isinstance(field, dict) else None
            if not isinstance(name, str):
                raise ValueError(f"a field of `{node.name}` has no name")
            if name in fields:
                fields[name] = t.Field(name, self._fault((*place, name), "it is declared twice"), t.Mode.OPTIONAL)
            else:
                fields[name] = self._field(name, field, (*place, name), depth + 3)
        groups = self._groups(node.field_groups, fields.values(), place)
        rules = self._rules(node, fields.values())
        successors = self._deprecated.get(node.name, {})
        omitted = tuple((name, f"it is deprecated, so write {other} instead") for name, other in successors.items())
        return t.Struct(tuple(fields.values()), node.name, groups, rules, omitted)

    def _rules(self, node: wire.Resource | wire.Struct, fields: Iterable[t.Field]) -> tuple[t.InputRule, ...]:
        return decode_rules(node.input_rules, {field.name for field in fields})

    def _field(self, name: str, node: object, place: Place, depth: int) -> t.Field:
        try:
            field = convert(node, wire.Field)
            default = None if field.default is None else msgspec.json.encode(field.default).decode()
        except (msgspec.ValidationError, RecursionError) as error:
            return t.Field(name, self._fault(place, str(error)), t.Mode.OPTIONAL)
        if field.required and field.read_only:
            type_, mode = self._fault(place, "it is both `required` and `read_only`"), t.Mode.OPTIONAL
        else:
            type_ = self.type(field.attr_type or field.field_type, place, depth)
            mode = _mode(field)
        return t.Field(
            name,
            type_,
            mode,
            block_name=field.block_name,
            default=default,
            late=field.deferred_populate,
            wait_is_optional=field.wait_is_optional,
            create_only=field.create_only,
            may_replace=field.may_replace,
            write_only=field.write_only,
            removable=field.removable,
            names_resource=field.identity is True,
            identity=t.IdentityRole(field.identity) if isinstance(field.identity, str) else t.IdentityRole.NONE,
            keyed_partial_update=field.keyed_partial_update,
            description=field.description,
            provider_name=field.provider_name,
        )

    def _groups(self, nodes: Iterable[object], fields: Collection[t.Field], place: Place) -> tuple[t.Group, ...]:
        groups = []
        for node in nodes:
            try:
                group = convert(node, wire.Group)
            except msgspec.ValidationError as error:
                self._fault(place, f"a group of fields is malformed: {error}")
                continue
            if unknown := set(group.fields) - {field.name for field in fields}:
                self._fault(place, f"a group of fields names `{min(unknown)}`, which is not declared")
            elif group.fields:
                groups.append(t.Group(group.fields, _GROUP_COUNTS[group.kind]))
        return tuple(groups)

    def _unique_name(self, node: object) -> wire.UniqueName:
        match node:
            case str(name) | {"type": "attribute", "value": str(name)}:
                return wire.UniqueName("attribute", name)
            case {"type": "coexisting"}:
                return wire.UniqueName("coexisting")
            case None | {"type": "conflicting"}:
                pass
            case _:
                self._fault((), "`unique_name_attribute` is not an attribute's name, `coexisting` or `conflicting`")
        return wire.UniqueName("conflicting")

    def _fault(self, place: Place, message: str) -> t.Type:
        self.faults.append(Fault(place, message))
        return BAD


def _mode(field: wire.Field) -> t.Mode:
    if field.required:
        return t.Mode.REQUIRED
    return t.Mode.PROVIDER_SET if field.read_only else t.Mode.OPTIONAL


def _tag(node: object) -> str:
    tag = node.get("type") if isinstance(node, dict) else None
    if not isinstance(tag, str):
        raise ValueError("expected a type: an object with a `type` tag")
    return tag


def _guard_definitions(definitions: t.Definitions, replacement: t.Type) -> list[str]:
    """Replace the definitions that reach themselves through refs and unions alone, and name them.

    What remains of such chains is flattened, so that unfolding takes a step or two however long they were.
    """
    types = definitions.types
    targets = {name: [one.name for one in t.alternatives(types[name]) if isinstance(one, t.Ref)] for name in types}
    targets = {name: names for name, names in targets.items() if names}
    unguarded = []
    while True:
        try:
            order = list(TopologicalSorter(targets).static_order())
            break
        except CycleError as error:
            for name in error.args[1][1:]:
                unguarded.append(name)
                types[name] = replacement
                del targets[name]
    for name in order:
        types[name] = t.union_of(_skip_indirection(one) for one in t.alternatives(types[name]))
    return sorted(unguarded)


def _skip_indirection(type_: t.Type) -> t.Type:
    if isinstance(type_, t.Ref) and isinstance(target := type_.definitions.types[type_.name], t.Ref | t.Union):
        return target
    return type_
