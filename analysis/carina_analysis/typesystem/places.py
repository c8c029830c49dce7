"""Which part of a written value a flow blames for a finding."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Place
from carina_analysis.typesystem.input_rules import part_at
from carina_analysis.typesystem.values import Value


def opening_of(value: Value, place: Place) -> Place:
    """The opening bracket of a list or a map, which stands for the whole. Without one, all of `place`."""
    bracketed = value.written and value.written.form is v.Form.BRACKETS
    return replace(place, span=(place.span[0], place.span[0] + 1)) if bracketed else place


def place_of(part: Value, place: Place) -> Place:
    """Where an item or an entry is written, or else the place of the value around it."""
    return Place(part.written.span, part.slot, place.path) if part.written else place


def key_of(value: Value, entry: int, place: Place) -> Place:
    """Where the key of a map's entry is written, or else the place of the map."""
    assert isinstance(value.data, v.Entries)
    slot = value.data.parts[entry].slot
    span = value.written.keys[entry] if value.written and value.written.keys else place.span
    return Place(span, place.slot if slot is None else slot, place.path)


def target_of(value: Value, rule: t.InputRule, part: v.Step | None, place: Place) -> Place:
    """Where the target of a rule is written, or else the innermost value that should have held it."""
    at = opening_of(value, place)
    steps = rule.path if part is None else (*rule.path, part)
    for step in steps:
        inner = part_at(value, step)
        if inner is None:
            break
        value, at = inner, place_of(inner, at)
    return at


class Located(NamedTuple):
    """A part of a value, and the text that stands for it."""

    value: Value
    span: v.Span
    is_literal: bool
    """Whether the text is the part's own key or quoted string, so that a fix may replace it."""


def locate(whole: Value, path: Sequence[v.Step], *, on_key: bool = False) -> Located:
    """The part of a written value at a path, or the innermost one on the way. A collection is marked by its opening."""
    assert whole.written
    value, span, key, shift = whole, whole.written.span, None, 0
    for step in path:
        if value.written and (reused := value.written.reused) and reused.original.written:
            shift += value.written.span[0] - reused.original.written.span[0]
            value = replace(value, data=reused.original.data, written=reused.original.written)
        part = part_at(value, step)
        if part is None:
            return Located(value, opening_of(value, Place(span)).span, is_literal=False)
        key = None
        if isinstance(value.data, v.Entries) and value.written and value.written.keys:
            key = v.moved(value.written.keys[value.data.names.index(step)], shift)
        value = v.inherit(part, value)
        if value.written:
            span = v.moved(value.written.span, shift)
    if on_key and key:
        return Located(value, key, is_literal=True)
    is_quoted = value.written is not None and value.written.form is v.Form.QUOTED
    return Located(value, opening_of(value, Place(span)).span, is_quoted and not on_key)
