"""The contents of the file of AWS's constraints."""

from collections import defaultdict
from collections.abc import Iterator

import msgspec

from carina_analysis.rules.constraint_data import ROOT, StoredStruct
from carina_analysis.typesystem.types import Bounds, Group
from tools.catalog.cloudformation import Schema, alternatives, read_schema, resolved, schema_paths
from tools.catalog.names import snake_case, type_name
from tools.catalog.released import RELEASED
from tools.catalog.rules.logic import cases, simplified
from tools.catalog.rules.sources import Fact, api_limits, facts, value_limits
from tools.catalog.rules.wording import stored_rule

_COMBINING = ("allOf", "if", "then", "else", "not", "dependencies", "dependentRequired", "dependentExcluded")
_COUNTS = {"requiredXor": Bounds(1, 1), "oneOf": Bounds(1, 1), "requiredOr": Bounds(1, None), "anyOf": Bounds(1, None)}


def constraints() -> bytes:
    """A JSON object with a line for each type that has constraints."""
    placed: dict[str, list[tuple[list[str], Fact]]] = defaultdict(list)
    for fact in facts():
        for place in fact.at:
            name, *steps = place.split("/")
            placed[f"AWS::{name}"].append((steps, fact))
    lines = []
    for name, path in schema_paths().items():
        if structs := _structs(read_schema(path), placed.pop(name, [])):
            lines.append(msgspec.json.encode({type_name(name): structs})[1:-1])
    assert not placed, f"there are no such types: {list(placed)}"
    return b"{\n" + b",\n".join(lines) + b"\n}\n"


def _structs(resource: Schema, placed: list[tuple[list[str], Fact]]) -> dict[str, StoredStruct]:
    """The structs of a type that have constraints or lead to some. Our facts come first, so their words are shown."""
    schemas = {ROOT: resource} | resource.get("definitions", {})
    structs = {name: StoredStruct(parts=dict(_parts(schema, resource))) for name, schema in schemas.items()}
    for steps, fact in placed:
        name = ROOT
        for step in steps:
            name = structs[name].parts[snake_case(step)]
        assert _add(structs[name], fact.schema, fact.demand), f"nothing comes of the fact at {fact.at}"
    # The catalogue's types for the other resources already carry the limits of their values.
    is_released = type_name(resource["typeName"]) in RELEASED
    for name, schema in schemas.items():
        if properties := schema.get("properties"):
            _add(structs[name], {key: schema[key] for key in (*_COMBINING, *_COUNTS) if key in schema})
        if properties and is_released:
            limits = {key: value_limits(resolved(one, resource)) for key, one in properties.items()}
            _add(structs[name], {"properties": limits})
    if is_released:
        _add(structs[ROOT], {"allOf": list(api_limits(resource))})
    return _pruned(structs)


def _parts(schema: Schema, resource: Schema) -> Iterator[tuple[str, str]]:
    """Each property that holds a defined struct or a list of them, with the name of that definition."""
    for key, declared in schema.get("properties", {}).items():
        for option in (declared, *alternatives(declared)):
            element = resolved(option, resource).get("items", option)
            if "$ref" in element and "properties" in resolved(element, resource):
                yield snake_case(key), element["$ref"].rpartition("/")[2]


def _add(struct: StoredStruct, schema: Schema, demand: str = "") -> bool:
    """Add the rules and groups of a schema that the struct lacks, and say whether the schema has any."""
    groups = [Group(names, count) for key, count in _COUNTS.items() if (names := _grouped(schema.get(key, ())))]
    for group in groups:
        if all(set(group.fields) != set(known.fields) for known in struct.groups):
            struct.groups.append(group)
    rest = {key: operand for key, operand in schema.items() if key not in _COUNTS}
    rules = [rule for case in simplified(cases(rest, keeps=False)) if (rule := stored_rule(case, demand))]
    for rule in rules:
        if all(set(rule.tests) != set(known.tests) for known in struct.rules):
            struct.rules.append(rule)
    return bool(groups or rules)


def _grouped(options: list[Schema | str]) -> tuple[str, ...]:
    """The attributes of a list of names, or of branches that each require one of their own and no more."""
    required = [[option] if isinstance(option, str) else option.get("required", ()) for option in options]
    names = tuple(dict.fromkeys(snake_case(keys[0]) for keys in required if len(keys) == 1))
    is_plain = all(isinstance(option, str) or option.keys() == {"required"} for option in options)
    return names if is_plain and 1 < len(names) == len(options) else ()


def _pruned(structs: dict[str, StoredStruct]) -> dict[str, StoredStruct]:
    kept = {name for name, struct in structs.items() if struct.rules or struct.groups}
    while more := {name for name in structs.keys() - kept if not kept.isdisjoint(structs[name].parts.values())}:
        kept |= more
    for struct in structs.values():
        struct.parts = {key: inner for key, inner in struct.parts.items() if inner in kept}
    return {name: struct for name, struct in structs.items() if name in kept} if ROOT in kept else {}
