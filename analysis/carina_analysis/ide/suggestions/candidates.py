"""The references in scope that a sink would take, such as `vpc.vpc_id`."""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from carina_analysis.ide.suggestions.literals import is_name
from carina_analysis.ide.suggestions.ranking import Rank, grade
from carina_analysis.ide.suggestions.visible import VisibleNames, resource_of
from carina_analysis.semantics.api import Unit, member_names, select
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.projection import Projection, parts_of, project
from carina_analysis.typesystem.values import Value

Distance: TypeAlias = Callable[[str], int | None]
"""How far a text is from what has been typed, or None if it does not match."""

_MOST_ATTRIBUTES = 100
_MOST_VERDICTS = 250
_LEAD_DEPTH, _LEAD_WIDTH = 2, 40
_FAR = 9


class Candidate(NamedTuple):
    """A reference that could be written, with how well it fits."""

    text: str
    value: Value
    rank: Rank
    field: t.Field | None = None


def member(owner: Value, name: str, sink: t.Type, prefix: str = "") -> Candidate | None:
    if not is_name(name) or not isinstance(part := select(owner, name), Value):
        return None
    found = project(v.type_of(owner), name) if owner.evidence else None
    return Candidate(prefix + name, part, grade(part, sink), found.field if isinstance(found, Projection) else None)


def members(owner: Value, sink: t.Type, prefix: str = "") -> Iterator[Candidate]:
    return filter(None, (member(owner, name, sink, prefix) for name in _names(owner)))


class Search:
    """A search for the references that fit a sink.

    With `deep`, a name's members are candidates; otherwise the name stands for them.
    """

    def __init__(self, visible: VisibleNames, sink: t.Type, distance: Distance, deep: bool) -> None:
        self._visible = visible
        self._sink = sink
        self._distance = distance
        self._deep = deep
        self._verdicts = 0

    def run(self) -> Iterator[Candidate]:
        for name, local in reversed(self._visible.locals.items()):
            yield from self._of(name, local)
        resources, others = [], []
        for name, unit in self._visible.bindings():
            if self._deep and (node := resource_of(unit)):
                resources.append((name, unit, node))
            elif (distance := self._distance(name)) is not None or (self._deep and _has_outputs(unit)):
                others.append((_FAR if distance is None else distance, not _has_outputs(unit), name, unit))
        for *_, name, unit in sorted(others, key=lambda entry: entry[:2]):
            if self._is_spent():
                break
            if value := self._visible.quick_value(name, unit):
                yield from self._of(name, value)
        yield from self._of_resources(resources)

    def _of(self, name: str, value: Value) -> Iterator[Candidate]:
        if isinstance(value.data, v.ModuleImport | v.ProviderInstance):
            return
        self._verdicts += 1
        parts = self._members(name, value) if self._deep else []
        if self._distance(name) is not None:
            rank = grade(value, self._sink)
            leads = rank is Rank.UNFIT and not parts and self._leads(value, _LEAD_DEPTH)
            if leads or rank is not Rank.UNFIT:
                yield Candidate(name, value, Rank.LEAD if leads else rank)
        yield from parts

    def _members(self, name: str, value: Value) -> list[Candidate]:
        found = []
        for key in _names(value):
            if self._distance(f"{name}.{key}") is None or self._is_spent():
                continue
            self._verdicts += 1
            part = member(value, key, self._sink, f"{name}.")
            if part and part.rank is not Rank.UNFIT:
                found.append(part)
            elif part and self._leads(part.value, _LEAD_DEPTH):
                found.append(part._replace(rank=Rank.LEAD))
        return found

    def _leads(self, value: Value, depth: int) -> bool:
        if isinstance(value.data, v.ResourceHandle) and value.data.schema is None:
            return True
        parts = []
        for part in _inner(value):
            self._verdicts += 1
            if grade(part, self._sink) is not Rank.UNFIT:
                return True
            parts.append(part)
        return depth > 1 and any(not self._is_spent() and self._leads(part, depth - 1) for part in parts)

    def _is_spent(self) -> bool:
        spent = self._verdicts >= _MOST_VERDICTS
        self._visible.incomplete |= spent
        return spent

    def _of_resources(self, resources: list[tuple[str, Unit, tree.Resource]]) -> Iterator[Candidate]:
        """Each type is judged once, and only the best attributes are then judged with their own values."""
        by_type: dict[tuple[str, bool], list[tuple[Rank, str]]] = {}
        promising = []
        for position, (name, unit, node) in enumerate(resources):
            if (kind := (node.type.text, node.read)) not in by_type:
                by_type[kind] = self._promising(self._visible.outline(name, unit) or v.FAILED)
            for rank, suffix in by_type[kind]:
                if (distance := self._distance(name + suffix)) is not None:
                    promising.append((rank, distance, position, suffix))
        self._visible.incomplete |= len(promising) > _MOST_ATTRIBUTES
        for rank, _, position, suffix in heapq.nsmallest(_MOST_ATTRIBUTES, promising):
            name, unit, _ = resources[position]
            value = self._visible.quick_value(name, unit) or v.FAILED
            found = member(value, suffix[1:], self._sink, f"{name}.") if suffix else Candidate(name, value, rank)
            if found and found.rank is not Rank.UNFIT:
                yield found

    def _promising(self, outline: Value) -> list[tuple[Rank, str]]:
        """What may follow the resource's name, which may be nothing."""
        parts = members(outline, self._sink, ".")
        found: list[tuple[Rank, str]] = [(part.rank, part.text) for part in parts if part.rank is not Rank.UNFIT]
        if (whole := grade(outline, self._sink)) is not Rank.UNFIT:
            return [(whole, ""), *found]
        return found if _names(outline) else [(Rank.LEAD, "")]


def _names(value: Value) -> list[str]:
    """The names of a value's members. The keys of a secret are secret too, unless a type declares them."""
    declared = tuple(piece for piece in value.evidence if piece.source is not v.Source.COMPUTED)
    return member_names(replace(value, evidence=declared) if value.secret else value)


def _inner(value: Value) -> Iterator[Value]:
    """Its members, or one element for all."""
    if names := _names(value):
        yield from (part for name in names[:_LEAD_WIDTH] if isinstance(part := select(value, name), Value))
    elif any(isinstance(type_, t.List | t.Map) for type_ in t.members(v.type_of(value))):
        yield from parts_of(value)[:1]


def _has_outputs(unit: Unit) -> bool:
    return isinstance(unit.node, tree.Let) and isinstance(unit.node.value, tree.ModuleCall | tree.Upstream)
