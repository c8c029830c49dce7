"""Equality of values, led by their type."""

from collections.abc import Callable
from typing import TypeAlias

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.enums import read_text
from carina_analysis.typesystem.kinds import candidates
from carina_analysis.typesystem.normal_values import STRING_LIST, is_string_or_list, part_type
from carina_analysis.typesystem.scalars import kind_of_data
from carina_analysis.typesystem.values import Value

Arbiter: TypeAlias = Callable[[Value, Value], bool | None]
"""Is asked first about every pair of parts, and answers None to leave them to the rules."""

_ZEROS: dict[type, tuple[v.Data, ...]] = {
    t.Bool: (v.Boolean(False),),
    t.Int: (v.Integer(0),),
    t.Float: (v.Integer(0), v.Real(0.0)),
    t.Duration: (v.Seconds(0), v.Integer(0)),
    t.Str: (v.Text(""),),
}


def equal(first: Value, second: Value, type_: t.Type, arbiter: Arbiter | None = None) -> bool:
    """Whether two values are the same under a type.

    An unknown equals nothing, not even itself. Values that do not fit the type are compared as if it had none.
    """
    if arbiter and (verdict := arbiter(first, second)) is not None:
        return verdict
    a, b, type_ = first.data, second.data, t.unfold(type_)
    if isinstance(type_, t.Secret):
        return equal(first, second, type_.inner, arbiter)
    if isinstance(type_, t.Union):
        options = [STRING_LIST] if is_string_or_list(type_) else _suited(type_, a)
        return any(equal(_as_member(first, one), _as_member(second, one), one, arbiter) for one in options)
    if isinstance(a, v.Items) and isinstance(b, v.Items):
        return _equal_lists(a, b, type_, arbiter)
    if isinstance(a, v.Entries) and isinstance(b, v.Entries):
        return _equal_maps(a, b, type_, arbiter)
    return isinstance(a, v.Scalar) and isinstance(b, v.Scalar) and _normal(a, type_) == _normal(b, type_)


def still_holds(desired: Value, stored: Value, type_: t.Type) -> bool:
    """Whether a stored value is the desired one, apart from what the server has added to it."""
    if isinstance(desired.data, v.Entries) and isinstance(stored.data, v.Entries):
        parts = [(name, part, stored.data.get(name)) for name, part in desired.data.pairs()]
        return all(other and still_holds(part, other, part_type(t.unfold(type_), name)) for name, part, other in parts)
    return equal(desired, stored, type_)


def _suited(union: t.Union, data: v.Data) -> list[t.Type]:
    """Whether a member suits a value. Under one of another kind, two lists would compare in any order."""
    return candidates(t.members(union), kind_of_data(Value(data))[0]) or [t.ANY]


def _as_member(value: Value, option: t.Type) -> Value:
    """A value as a union's member has it. Where a string or a list of strings is taken, one string is a list."""
    listed = isinstance(option, t.List) and isinstance(option.element, t.Str) and isinstance(value.data, v.Text)
    return Value(v.items([value])) if listed else value


def _normal(data: v.Scalar, type_: t.Type) -> object:
    if isinstance(data, v.Text | v.Word | v.Member):
        text = data.api if isinstance(data, v.Member) else data.text
        if isinstance(type_, t.Enum):
            return (read_text(type_, text) or text).encode(errors="replace").lower()
        return type_.transform.apply(text) if isinstance(type_, t.Str) else text
    if isinstance(data, v.Integer | v.Real) and isinstance(type_, t.Int | t.Float | t.Duration):
        return data.number
    return data.count if isinstance(data, v.Seconds) and isinstance(type_, t.Duration) else data


def _equal_lists(a: v.Items, b: v.Items, type_: t.Type, arbiter: Arbiter | None) -> bool:
    if len(a.parts) != len(b.parts):
        return False
    element = type_.element if isinstance(type_, t.List) else t.ANY
    if isinstance(type_, t.List) and type_.ordered:
        return all(equal(x, y, element, arbiter) for x, y in zip(a.parts, b.parts, strict=True))
    unused = list(b.parts)
    # An arbiter may let an unknown equal anything, so those choose last.
    for part in sorted(a.parts, key=lambda part: v.first_unknown(part) is not None):
        partner = next((index for index, other in enumerate(unused) if equal(part, other, element, arbiter)), None)
        if partner is None:
            return False
        del unused[partner]
    return True


def _equal_maps(a: v.Entries, b: v.Entries, type_: t.Type, arbiter: Arbiter | None) -> bool:
    left, right = dict(a.pairs()), dict(b.pairs())
    for name, part in (left | right).items():
        if name in left and name in right:
            if not equal(left[name], right[name], part_type(type_, name), arbiter):
                return False
        elif not (isinstance(type_, t.Struct) and _is_zero(part.data, type_.by_name.get(name))):
            return False
    return True


def _is_zero(data: v.Data, field: t.Field | None) -> bool:
    """Whether a value is its type's zero, which in a struct's field is as good as absent."""
    type_ = t.unfold(field.type) if field else t.BOOL
    if isinstance(data, v.Items | v.Entries):
        return not data.parts and isinstance(type_, t.List | t.Map | t.Struct)
    return data in _ZEROS.get(type(type_), ())
