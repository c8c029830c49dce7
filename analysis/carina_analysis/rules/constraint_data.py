"""AWS's constraints on the attributes of each resource type, as they are stored and as the checker's input rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias, assert_never

import msgspec

from carina_analysis.typesystem import types as t

FILE = Path(__file__).with_name("data") / "constraints.json"
ROOT = ""
"""The name of the struct that is a resource's body."""
ITEMS, KEYS = "*", "#"
"""The last step of a path that stands for each item, or each key, of a collection."""

TestKind: TypeAlias = Literal["set", "among", "matches", "within", "size", "multiple", "includes", "not_below"]


class StoredTest(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    """A question about the value at a path, and the answer that it has where a constraint is broken."""

    path: tuple[str, ...]
    kind: TestKind
    answer: bool
    operand: Any = None


class StoredRule(msgspec.Struct, frozen=True, array_like=True):
    """A constraint, which is broken if all its tests have their answers. The last test is about the value at fault."""

    demand: str
    tests: tuple[StoredTest, ...]


class StoredStruct(msgspec.Struct, omit_defaults=True):
    """The constraints on a body or a block, and the structs in it that have or hold more."""

    rules: list[StoredRule] = []
    groups: list[t.Group] = []
    parts: dict[str, str] = {}


@dataclass(frozen=True, eq=False)
class Constraints:
    """What AWS demands of a body or a block, and of the blocks in its fields."""

    rules: tuple[t.InputRule, ...]
    groups: tuple[t.Group, ...]
    parts: "dict[str, Constraints]" = field(default_factory=dict, repr=False)


@cache
def constraints_of(type_name: str) -> Constraints | None:
    """The constraints on a type such as `awscc.ec2.Vpc`. Both of AWS's providers share them."""
    provider, _, name = type_name.partition(".")
    if provider not in ("aws", "awscc") or name not in _index():
        return None
    stored = msgspec.json.decode(_index()[name], type=dict[str, StoredStruct])
    structs = {key: Constraints(tuple(map(_rule, one.rules)), tuple(one.groups)) for key, one in stored.items()}
    for key, one in stored.items():
        structs[key].parts.update({attribute: structs[inner] for attribute, inner in one.parts.items()})
    return structs[ROOT]


@cache
def _index() -> Mapping[str, msgspec.Raw]:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, msgspec.Raw])


def _rule(stored: StoredRule) -> t.InputRule:
    *given, fault = stored.tests
    conditions = tuple(t.Condition(test.path, _predicate(test), negated=not test.answer) for test in given)
    subject = {ITEMS: t.Subject.ITEMS, KEYS: t.Subject.KEYS}.get(fault.path[-1], t.Subject.VALUE)
    path = fault.path if subject is t.Subject.VALUE else fault.path[:-1]
    return t.InputRule(
        path, _predicate(fault), stored.demand, t.RuleScope.AWS, "", subject, conditions, negated=fault.answer
    )


def _predicate(test: StoredTest) -> t.Predicate:
    match test.kind:
        case "set":
            return t.Present()
        case "among":
            return t.Among(tuple(test.operand))
        case "matches":
            return t.Matches(test.operand)
        case "within":
            return t.Within(t.Bounds(*test.operand))
        case "size":
            return t.Sized(t.Bounds(*test.operand))
        case "multiple":
            return t.MultipleOf(test.operand)
        case "includes":
            return t.Includes(tuple(test.operand))
        case "not_below":
            return t.NotBelow(test.operand)
        case _:
            assert_never(test.kind)
