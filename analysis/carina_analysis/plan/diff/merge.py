"""Telling what the user wrote from what the server added, so that only the first can be a change."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeAlias

from msgspec.structs import replace

from carina_analysis.state.model import LEAF, UNRECORDED, EachItem, EveryItem, Explicit, Fields, Leaf, Unrecorded
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.normal_values import part_type, shape_for
from carina_analysis.typesystem.values import Value

Same: TypeAlias = Callable[[Value, Value, t.Type], bool]
"""Whether a desired value equals a stored one."""


def project(stored: Value, node: Explicit) -> Value:
    """The part of a stored value that the user had written."""
    data = stored.data
    if isinstance(node, Fields) and isinstance(data, v.Entries):
        kept = {name: project(part, node.children[name]) for name, part in data.pairs() if name in node.children}
        return Value(v.entries(kept))
    if isinstance(node, EveryItem | EachItem) and isinstance(data, v.Items):
        element = _element(node)
        return Value(v.items(project(part, element) for part in data.parts))
    return stored


def _element(node: EveryItem | EachItem) -> Explicit:
    return node.element if isinstance(node, EveryItem) else reduce(_union, node.elements or (LEAF,))


def _union(first: Explicit, second: Explicit) -> Explicit:
    if isinstance(first, Fields) and isinstance(second, Fields):
        names = {**first.children, **second.children}
        return Fields({n: _union(first.children.get(n, names[n]), second.children.get(n, LEAF)) for n in names})
    if isinstance(first, EveryItem | EachItem) and isinstance(second, EveryItem | EachItem):
        return EveryItem(_union(_element(first), _element(second)))
    return second if isinstance(first, Leaf | Unrecorded) else first


def merge(desired: Value, projected: Value, stored: Value, node: Explicit, type_: t.Type, same: Same) -> Value:
    """The desired value, with what the server has added inside it."""
    new, old, whole = desired.data, projected.data, stored.data
    type_ = shape_for(new, type_)
    if desired.secret:
        return desired
    if isinstance(new, v.Entries) and isinstance(old, v.Entries) and isinstance(whole, v.Entries):
        written = node.children if isinstance(node, Fields) else {}
        before, unprojected = dict(old.pairs()), dict(whole.pairs())
        parts = {name: part for name, part in before.items() if isinstance(written.get(name, UNRECORDED), Unrecorded)}
        for name, part in new.pairs():
            if name in before:
                inner = written.get(name, UNRECORDED)
                part = merge(part, before[name], unprojected[name], inner, part_type(type_, name), same)
            parts[name] = part
        return replace(desired, data=v.entries(parts))
    if isinstance(new, v.Items) and isinstance(old, v.Items) and isinstance(whole, v.Items) and new.depth > 1:
        element = part_type(type_, 0)
        aligned = node.elements if isinstance(node, EachItem) and len(node.elements) == len(old.parts) else ()
        confirmed = partners(new.parts, whole.parts, element, same) if aligned else {}
        items = list(new.parts)
        for index, partner in partners(new.parts, old.parts, element, same).items():
            inner = aligned[partner] if confirmed.get(index) == partner else UNRECORDED
            items[index] = merge(items[index], old.parts[partner], whole.parts[partner], inner, element, same)
        return replace(desired, data=v.items(items))
    return desired


def partners(desired: Sequence[Value], stored: Sequence[Value], type_: t.Type, same: Same) -> dict[int, int]:
    """For each desired item the stored one that is most like it, the best pairs first."""
    by_score = defaultdict(list)
    for index, item in enumerate(desired):
        for partner, other in enumerate(stored):
            if score := _score(item, other, type_, same):
                by_score[score].append((index, partner))
    found: dict[int, int] = {}
    taken = set()
    for score in sorted(by_score, reverse=True):
        for index, partner in by_score[score]:
            if index not in found and partner not in taken:
                found[index] = partner
                taken.add(partner)
    return found


def _score(item: Value, other: Value, type_: t.Type, same: Same) -> int:
    if item.secret or not (isinstance(item.data, v.Entries) and isinstance(other.data, v.Entries)):
        return same(item, other, type_)
    shape, stored = shape_for(item.data, type_), other.data
    return sum(same(part, old, part_type(shape, name)) for name, part in item.data.pairs() if (old := stored.get(name)))
