"""Normal forms of values: one spelling for all the ways in which sources and state files can write the same thing."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.enums import read_text
from carina_analysis.typesystem.kinds import kind_of
from carina_analysis.typesystem.scalars import kind_of_data
from carina_analysis.typesystem.values import Value

STRING_LIST = t.List(t.STRING)
"""The shape, told by identity, of a union of a string and a list of strings. One string is the list of it."""


def normalise(value: Value, type_: t.Type) -> Value:
    """A value in normal form, which is the same object if it is normal already. A null in a collection is absence."""
    data = value.data
    type_ = shape_for(data, type_)
    if isinstance(data, (v.Text, v.Word)):
        if isinstance(type_, t.Enum) and (api := _api_value(type_, data.text)) is not None:
            return replace(value, data=v.Member(type_.identity, api))
        return replace(value, data=v.items([Value(data)])) if type_ is STRING_LIST else value
    if not isinstance(data, (v.Items, v.Entries)):
        return value
    steps: Sequence[v.Step] = data.names if isinstance(data, v.Entries) else range(len(data.parts))
    parts = {
        step: normalise(part, part_type(type_, step))
        for step, part in zip(steps, data.parts, strict=True)
        if not isinstance(part.data, v.Nothing)
    }
    if len(parts) == len(data.parts) and all(new is old for new, old in zip(parts.values(), data.parts, strict=True)):
        return value
    named = {str(step): part for step, part in parts.items()}
    return replace(value, data=v.entries(named) if isinstance(data, v.Entries) else v.items(parts.values()))


def shape_for(data: v.Data, type_: t.Type) -> t.Type:
    """What a type comes down to for this value: of a union, the member that suits it best."""
    type_ = t.unfold(type_)
    if isinstance(type_, t.Secret):
        return shape_for(data, type_.inner)
    if not isinstance(type_, t.Union):
        return type_
    if is_string_or_list(type_):
        return STRING_LIST
    best = max(t.members(type_), key=lambda option: _score(data, option), default=t.ANY)
    return shape_for(data, best) if _score(data, best) else t.ANY


def part_type(shape: t.Type, step: v.Step) -> t.Type:
    if isinstance(shape, t.Struct) and step in shape.by_name:
        return shape.by_name[str(step)].type
    if isinstance(step, int):
        return shape.element if isinstance(shape, t.List) else t.ANY
    return shape.value if isinstance(shape, t.Map) else t.ANY


@lru_cache(maxsize=1024)
def is_string_or_list(union: t.Union) -> bool:
    options = t.members(union)
    lists = [option for option in options if isinstance(option, t.List) and isinstance(t.unfold(option.element), t.Str)]
    return len(options) == 2 and len(lists) == 1 and any(isinstance(option, t.Str) for option in options)


def _score(data: v.Data, option: t.Type) -> int:
    if isinstance(data, v.Entries) and isinstance(option, t.Struct):
        return 100
    if isinstance(data, v.Items) and isinstance(option, t.List) and data.parts:
        return 80 + max((_score(data.parts[0].data, inner) for inner in t.members(option.element)), default=0) // 2
    if isinstance(data, v.Word | v.Member):
        return 80 if isinstance(option, t.Enum) else 0
    return 80 if kind_of(option) == kind_of_data(Value(data))[0] else 0


@lru_cache(maxsize=4096)
def _api_value(enum: t.Enum, text: str) -> str | None:
    """The API value of an enum's text. Older states qualify a value with names that the schema no longer has."""
    last = text.rpartition(".")[2]
    if enum.values is None:
        return read_text(enum, last)
    for word in (text, text.partition(f"{enum.identity.kind}.")[2], last):
        loose = (api for api in enum.values if _folded(api) == _folded(word))
        if word and (api := read_text(enum, word) or next(loose, None)):
            return api
    return None


def _folded(text: str) -> str:
    return text.lower().replace("_", "-")
