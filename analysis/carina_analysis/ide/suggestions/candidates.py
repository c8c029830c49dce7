"""The references in scope that a sink would take, such as `vpc.vpc_id`."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from carina_analysis.ide.suggestions import likeness
from carina_analysis.ide.suggestions.likeness import Clues, Score
from carina_analysis.ide.suggestions.literals import is_name
from carina_analysis.ide.suggestions.ranking import Rank, grade
from carina_analysis.ide.suggestions.visible import VisibleNames, resource_of
from carina_analysis.semantics.api import Unit, member_names, select
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import quote
from carina_analysis.typesystem.projection import Projection, parts_of, project
from carina_analysis.typesystem.values import Value

Distance: TypeAlias = Callable[[str], int | None]
"""How far a text is from what has been typed, or None if it does not match."""

_MOST_ATTRIBUTES = 100
_MOST_VERDICTS = 250
_MOST_INSTANCES = 6
_LEAD_DEPTH, _LEAD_WIDTH = 2, 40
_FAR = 9


class Candidate(NamedTuple):
    """A reference that could be written, with how well it fits and how likely it is."""

    text: str
    value: Value
    rank: Rank
    field: t.Field | None = None
    score: Score = Score()
    is_relayed: bool = False
    """It is an attribute that was only given another binding's value."""
    resource: t.ResourceType | None = None
    """The type that has the field."""


def member(owner: Value, name: str, sink: t.Type, prefix: str = "") -> Candidate | None:
    if not is_name(name) or not isinstance(part := select(owner, name), Value):
        return None
    found = project(v.type_of(owner), name) if owner.evidence else None
    field = found.field if isinstance(found, Projection) else None
    resource = owner.data.schema if isinstance(owner.data, v.ResourceHandle) else None
    return Candidate(prefix + name, part, grade(part, sink), field, resource=resource)


def members(owner: Value, sink: t.Type, prefix: str = "") -> Iterator[Candidate]:
    return filter(None, (member(owner, name, sink, prefix) for name in _names(owner)))


def scored(found: Candidate, owner: Value, name: str, clues: Clues) -> Candidate:
    """The member of this name, with the points that it has as a part of its owner."""
    handle = owner.data if isinstance(owner.data, v.ResourceHandle) else None
    score = found.score.plus(clues.of_attribute(name, handle.type_name if handle else "", found.field))
    if handle:
        score = score.plus(clues.of_type(handle.type_name))
        given = handle.attributes and handle.attributes.get(name)
        if given and given.mentions and not likeness.identifies(name, handle.type_name):
            return found._replace(score=score.plus(likeness.RELAYED), is_relayed=True)
    return found._replace(score=score)


def is_unset(owner: Value, name: str) -> bool:
    """Whether this is an attribute that neither the configuration nor the provider is known to give a value."""
    handle = owner.data
    if not isinstance(handle, v.ResourceHandle) or handle.schema is None or handle.attributes is None or handle.read:
        return False
    field = handle.schema.body.by_name.get(name)
    if field is None or field.mode is not t.Mode.OPTIONAL or name in handle.attributes.names:
        return False
    # A provider makes up the name of a resource that is given none.
    return name != handle.schema.unique_name and not likeness.identifies(name, handle.type_name)


class _Attribute(NamedTuple):
    """What may follow the name of any resource of one type, which may be nothing."""

    suffix: str
    rank: Rank
    points: float
    must_be_written: bool = False


class Search:
    """A search for the references that fit a sink.

    With `deep`, a name's members are candidates; otherwise the name stands for them.
    """

    def __init__(self, visible: VisibleNames, sink: t.Type, clues: Clues, distance: Distance, deep: bool) -> None:
        self._visible = visible
        self._sink = sink
        self._clues = clues
        self._distance = distance
        self._deep = deep
        self._verdicts = 0

    def run(self) -> list[Candidate]:
        """The candidates, the likeliest first."""
        return sorted(map(self._adjusted, self._candidates()), key=lambda found: -found.score.total)

    def _adjusted(self, found: Candidate) -> Candidate:
        score = found.score
        if found.text in self._clues.listed:
            score = score.plus(likeness.REPEATED)
        if found.rank is Rank.POSSIBLE:
            score = score.plus(likeness.UNCHECKED)
        if self._deep and isinstance(found.value.data, v.Entity):
            score = score.plus(likeness.WHOLE_RESOURCE)
        return found._replace(score=score)

    def _candidates(self) -> Iterator[Candidate]:
        for name, local in reversed(self._visible.locals.items()):
            yield from self._of(name, local, self._clues.of_name(name).plus(likeness.LOCAL))
        resources, others = [], []
        for name, unit in self._visible.bindings():
            if self._deep and (node := resource_of(unit)):
                resources.append((name, unit, node))
            elif (distance := self._distance(name)) is not None or (self._deep and _has_outputs(unit)):
                others.append((_FAR if distance is None else distance, self._clues.of_binding(name, unit), name, unit))
        others.sort(key=lambda entry: (entry[0], not (entry[1].is_related or _has_outputs(entry[3])), -entry[1].total))
        for _, score, name, unit in others:
            if self._is_spent():
                break
            if value := self._visible.quick_value(name, unit):
                yield from self._of(name, value, score)
        yield from self._of_resources(resources)

    def _of(self, name: str, value: Value, score: Score) -> Iterator[Candidate]:
        if isinstance(value.data, v.ModuleImport | v.ProviderInstance):
            return
        self._verdicts += 1
        parts = self._members(name, value, score) if self._deep else []
        if self._distance(name) is not None:
            rank = grade(value, self._sink)
            # What has failed fits everywhere, which is no reason to put it first.
            leads = v.failed(value) or (rank is Rank.UNFIT and not parts and self._leads(value, _LEAD_DEPTH))
            if leads or rank is not Rank.UNFIT:
                yield Candidate(name, value, Rank.LEAD if leads else rank, score=score.plus(likeness.PLAIN_NAME))
        yield from parts
        if self._deep:
            for text, instance in _instances(name, value):
                yield from self._members(text, instance, score)

    def _members(self, name: str, value: Value, score: Score) -> list[Candidate]:
        found = []
        for key in _names(value):
            if is_unset(value, key) or self._distance(f"{name}.{key}") is None or self._is_spent():
                continue
            self._verdicts += 1
            part = member(value, key, self._sink, f"{name}.")
            if part and part.rank is Rank.UNFIT and self._leads(part.value, _LEAD_DEPTH):
                part = part._replace(rank=Rank.LEAD)
            if part and part.rank is not Rank.UNFIT:
                found.append(scored(part._replace(score=score), value, key, self._clues))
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
        by_type: dict[tuple[str, bool], list[_Attribute]] = {}
        promising, scores = [], []
        for position, (name, unit, node) in enumerate(resources):
            if (kind := (node.type.text, node.read)) not in by_type:
                by_type[kind] = self._promising(self._visible.outline(name, unit) or v.FAILED)
            scores.append(self._clues.of_binding(name, unit) if by_type[kind] else Score())
            written = {entry.key.text for entry in node.body.entries if not isinstance(entry, tree.Let)}
            total = scores[-1].total
            for suffix, rank, points, must_be_written in by_type[kind]:
                is_set = not must_be_written or suffix[1:] in written
                if is_set and (far := self._distance(name + suffix)) is not None:
                    promising.append((rank is not Rank.EXACT, far, -points - total, position, suffix, rank))
        self._visible.incomplete |= len(promising) > _MOST_ATTRIBUTES
        for *_, position, suffix, rank in heapq.nsmallest(_MOST_ATTRIBUTES, promising):
            name, unit, _ = resources[position]
            value = self._visible.quick_value(name, unit) or v.FAILED
            if not suffix:
                yield Candidate(name, value, rank, score=scores[position])
            elif (found := member(value, suffix[1:], self._sink, f"{name}.")) and found.rank is not Rank.UNFIT:
                yield scored(found._replace(score=scores[position]), value, suffix[1:], self._clues)

    def _promising(self, outline: Value) -> list[_Attribute]:
        found = []
        for part in members(outline, self._sink):
            if part.rank is not Rank.UNFIT:
                points = scored(part, outline, part.text, self._clues).score.total
                found.append(_Attribute(f".{part.text}", part.rank, points, is_unset(outline, part.text)))
        if (whole := grade(outline, self._sink)) is not Rank.UNFIT:
            return [_Attribute("", whole, 0), *found]
        return found if _names(outline) else [_Attribute("", Rank.LEAD, 0)]


def _instances(name: str, value: Value) -> Iterator[tuple[str, Value]]:
    """The first few resources or module calls that a loop has made, each with the path that selects it."""
    data = value.data
    if isinstance(data, v.Items | v.Entries) and not value.secret:
        steps: Sequence[v.Step] = data.names if isinstance(data, v.Entries) else range(len(data.parts))
        for step, part in zip(steps[:_MOST_INSTANCES], data.parts, strict=False):
            if isinstance(part.data, v.ResourceHandle | v.ModuleInstance):
                yield name + _selector(step), part


def _selector(step: v.Step) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if is_name(step) else f"[{quote(step)}]"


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
    """Whether it is a module call, an upstream or a loop, whose members may match what its name does not."""
    return isinstance(unit.subject, tree.ModuleCall | tree.Upstream) or unit.loop is not None
