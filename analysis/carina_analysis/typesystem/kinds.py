"""Coarse classes of types, by which the members of a union are told apart."""

from collections.abc import Collection, Iterable
from typing import Literal, TypeAlias, assert_never

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.values import Value

Kind: TypeAlias = Literal["string", "number", "bool", "duration", "null", "list", "map", "handle", "function", "any"]


def kind_of(type_: t.Type) -> Kind:
    match type_:
        case t.Str() | t.Lit() | t.Enum():
            return "string"
        case t.Map() | t.Struct():
            return "map"
        case t.List():
            return "list"
        case t.Int() | t.Float():
            return "number"
        case t.Bool():
            return "bool"
        case t.Duration():
            return "duration"
        case t.Null():
            return "null"
        case t.Handle():
            return "handle"
        case t.Function():
            return "function"
        case t.Secret():
            return kind_of(type_.inner)
        case t.Ref():
            return kind_of(t.unfold(type_))
        case t.Top() | t.Never() | t.Dynamic() | t.Union():
            return "any"
        case _:
            assert_never(type_)


def candidates(options: Iterable[t.Type], kind: Kind, keys: Collection[str] = ()) -> list[t.Type]:
    """The members that could take a value of this kind. Of several structs, those that know all its keys."""
    kinds = (kind, "any", "handle") if kind == "string" else (kind, "any")
    alike = [option for option in options if kind_of(option) in kinds]
    if len(alike) == 1:
        return alike
    return [option for option in alike if not isinstance(option, t.Struct) or all(k in option.by_key for k in keys)]


def ruling_out(kind: Kind, value: Value) -> Value:
    """The value with its evidence narrowed, given that it is not of this kind."""
    rest = ((piece, [one for one in t.members(piece.type) if kind_of(one) != kind]) for piece in value.evidence)
    return replace(value, evidence=tuple(replace(piece, type=t.union_of(others)) for piece, others in rest))
