"""Turns a JSON schema into the cases in which a value certainly breaks it.

A case is some tests that all have their answers. A keyword that is not understood gives no case, either for breaking
it or for keeping it, so leaving it out never makes a false finding.
"""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from msgspec.structs import replace

from carina_analysis.rules.constraint_data import ITEMS, KEYS, StoredTest, TestKind
from carina_analysis.typesystem.patterns import pattern_problem
from tools.catalog.cloudformation import Schema
from tools.catalog.names import snake_case

Path: TypeAlias = tuple[str, ...]
Case: TypeAlias = tuple[StoredTest, ...]

_MOST_CASES = 64
_ALWAYS: list[Case] = [()]
_DEMAND_NOTHING = {"type", "description", "title", "$comment", "then", "else"}
"""The checker has already checked the type, and `if` reads its branches."""


def cases(schema: Schema | bool, keeps: bool, path: Path = ()) -> list[Case]:
    """The cases in which the value at a path keeps a schema, or those in which it breaks it."""
    if isinstance(schema, bool):
        return _ALWAYS if schema == keeps else []
    keywords = sorted(schema.keys() - _DEMAND_NOTHING)
    return _each((_keyword(keyword, schema, keeps, path) for keyword in keywords), keeps)


def simplified(found: list[Case]) -> list[Case]:
    """The cases, with any two that differ only in the answer to one test joined into one without that test."""
    known = {frozenset(case) for case in found}

    def matters(test: StoredTest, case: Case) -> bool:
        return frozenset(case) - {test} | {replace(test, answer=not test.answer)} not in known

    shorter = []
    for case in found:
        idle = next((test for test in case if not matters(test, case)), None)
        shorter.append(tuple(test for test in case if test != idle))
    return list(dict.fromkeys(shorter))


def _keyword(keyword: str, schema: Schema, keeps: bool, path: Path) -> list[Case]:
    operand = schema[keyword]
    match keyword:
        case "properties":
            return _each((_when_set(name, inner, keeps, path, own=True) for name, inner in operand.items()), keeps)
        case "required" if isinstance(operand, list):
            return _each(([(_is_set(path, name, keeps),)] for name in operand), keeps)
        case "dependencies" | "dependentRequired" | "dependentExcluded":
            demands = {name: _dependency(keyword, inner) for name, inner in operand.items()}
            return _each((_when_set(name, inner, keeps, path, own=False) for name, inner in demands.items()), keeps)
        case "allOf":
            return _each((cases(inner, keeps, path) for inner in operand), keeps)
        case "anyOf" | "oneOf" if keyword == "anyOf" or not keeps:
            return _each((cases(inner, keeps, path) for inner in operand), not keeps)
        case "not" if operand.keys() - _DEMAND_NOTHING:
            return cases(operand, not keeps, path)
        case "if":
            taken = _all([cases(operand, True, path), cases(schema.get("then", True), keeps, path)])
            return taken + _all([cases(operand, False, path), cases(schema.get("else", True), keeps, path)])
        case "items" | "propertyNames" if not keeps and path:
            inner_path = (*path, ITEMS if keyword == "items" else KEYS)
            return [case for case in cases(operand, False, inner_path) if [one.path for one in case] == [inner_path]]
        case "additionalProperties" if operand is True:
            return cases(True, keeps)
    test = _test(keyword, schema) if path else None
    return [(StoredTest(path, test[0], keeps, test[1]),)] if test else []


def _test(keyword: str, schema: Schema) -> tuple[TestKind, Any] | None:
    """The test for a keyword about one value."""
    operand = schema[keyword]
    match keyword, operand:
        case "const", str() | int():
            return "among", _spellings([operand])
        case "enum", list() if all(isinstance(one, str | int | float) for one in operand):
            return "among", _spellings(operand)
        case "pattern", str() if pattern_problem(operand) is None:
            return "matches", operand
        case "minimum", {"$data": str(pointer)}:
            return "not_below", snake_case(pointer.rpartition("/")[2])
        case "minimum" | "maximum", int() | float():
            return "within", (schema.get("minimum"), schema.get("maximum"))
        case "exclusiveMinimum", int() if schema.get("type") != "number":
            return "within", (operand + 1, None)
        case "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties", int():
            return "size", (schema.get(f"min{keyword[3:]}"), schema.get(f"max{keyword[3:]}"))
        case "multipleOf", int():
            return "multiple", operand
        case "contains", {"enum": list(literals)}:
            return "includes", _spellings(literals)
    return None


def _spellings(literals: list[Any]) -> tuple[Any, ...]:
    """CloudFormation takes a number or a Bool as a string too, and a provider may type it either way."""
    spelt = []
    for literal in literals:
        text = literal if isinstance(literal, str) else str(literal).lower()
        spelt += [literal, text]
        if text.removeprefix("-").isdecimal():
            spelt.append(int(text))
        elif text in ("true", "false"):
            spelt.append(text == "true")
    return tuple(dict.fromkeys(spelt))


def _dependency(keyword: str, demand: Schema | list[str]) -> Schema:
    if isinstance(demand, dict):
        return demand
    return {"properties": dict.fromkeys(demand, False)} if keyword == "dependentExcluded" else {"required": demand}


def _when_set(name: str, schema: Schema | bool, keeps: bool, path: Path, own: bool) -> list[Case]:
    """The cases of a schema that applies if a property is set: to its `own` value, or else to the object around it."""
    is_set = _is_set(path, name, True)
    found = _all([[(is_set,)], cases(schema, keeps, is_set.path if own else path)])
    return [(_is_set(path, name, False),), *found] if keeps else found


def _is_set(path: Path, name: str, answer: bool) -> StoredTest:
    return StoredTest((*path, snake_case(name)), "set", answer)


def _each(parts: Iterable[list[Case]], together: bool) -> list[Case]:
    """The cases in which all the parts hold together, or else those in which any one does."""
    return _all(parts) if together else list(dict.fromkeys(case for part in parts for case in part))


def _all(parts: Iterable[list[Case]]) -> list[Case]:
    joined = _ALWAYS
    for part in parts:
        joined = list(dict.fromkeys(_joined(joined, part)))
        if len(joined) > _MOST_CASES:
            return []
    return joined


def _joined(firsts: list[Case], seconds: list[Case]) -> Iterator[Case]:
    """Each pair of cases as one, unless it contradicts itself. A repeated test keeps its later place."""
    for first in firsts:
        for second in seconds:
            case = (*(test for test in first if test not in second), *second)
            if len({(test.path, test.kind, test.operand) for test in case}) == len(case):
                yield case
