"""Makes type nodes of the wire format."""

from collections.abc import Iterable
from typing import TypeAlias

from carina_analysis.providers import wire
from tools.catalog.names import enum_alias

Node: TypeAlias = (
    wire.Scalar | wire.ClosedEnum | wire.OpenEnum | wire.List | wire.Map | wire.Struct | wire.Union | wire.Ref
)


def string(pattern: str | None = None, length: wire.Bounds | None = None, identity: str | None = None) -> wire.Scalar:
    return wire.Scalar(type="String", identity=identity, pattern=pattern, length=length)


def bounds(low: float | None, high: float | None) -> wire.Bounds | None:
    return None if low is None and high is None else (low, high)


def integer(low: int | None, high: int | None) -> wire.Scalar:
    return wire.Scalar(type="Int", range=(low, high))


def enum(namespace: str, name: str, values: Iterable[str]) -> wire.ClosedEnum:
    """A closed enum. Of values that differ only in case the first is kept: a word could not tell them apart."""
    by_word: dict[str, str] = {}
    for value in values:
        by_word.setdefault(value.lower(), value)
    distinct = tuple(by_word.values())
    return wire.ClosedEnum(distinct, name, namespace, tuple((value, enum_alias(name, value)) for value in distinct))


def union(*members: object) -> wire.Union:
    return wire.Union(list(members))


def union_members(node: Node) -> list[object]:
    """The members of a union, or else the node alone."""
    return node.members if isinstance(node, wire.Union) else [node]


STRING = string()
STRING_MAP = wire.Map(STRING, STRING)
BOOL = wire.Scalar(type="Bool")
UNTYPED = wire.Scalar(type="untyped")
"""No provider has this tag, so it is read as `?`."""
