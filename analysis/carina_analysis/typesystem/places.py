"""Which part of a written value a flow blames for a finding."""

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
