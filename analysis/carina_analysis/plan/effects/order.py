"""The order of execution, derived from the effects."""

from collections import defaultdict
from collections.abc import Sequence

from carina_analysis.plan.model import (
    DeferredReplace,
    Delete,
    Effect,
    EntryRelease,
    StateUpdate,
    Update,
    replacement_of,
)
from carina_analysis.semantics.api import components


def effects_by_name(effects: Sequence[Effect]) -> dict[str, int]:
    """The effect that each name stands for."""
    found: dict[str, int] = {}
    for index, effect in enumerate(effects):
        if not isinstance(effect, Delete | StateUpdate | EntryRelease):
            found.setdefault(effect.subject.name, index)
    for index, effect in enumerate(effects):
        if isinstance(effect, Delete) and not effect.deposed:
            found.setdefault(effect.subject.name, index)
    return found


def predecessors(effects: Sequence[Effect]) -> list[list[int]]:
    """For each effect, the positions of those that it directly comes after. They never form a circle."""
    by_name = effects_by_name(effects)
    sources = _by_sources(effects, by_name)
    history = _by_history(effects, by_name)
    edges = [first | second for first, second in zip(sources, history, strict=True)]
    # An edit can reverse a dependency, so that the state and the sources disagree. Then the sources win.
    for group in components(range(len(effects)), edges.__getitem__):
        members = set(group)
        cycles = components(sorted(group), lambda index: sorted(sources[index] & members))  # noqa: B023
        ranks = {index: rank for rank, index in enumerate(index for cycle in cycles for index in cycle)}
        for index in group:
            edges[index] = {other for other in edges[index] if ranks.get(other, -1) < ranks[index]}
    return [sorted(found) for found in edges]


def _by_sources(effects: Sequence[Effect], by_name: dict[str, int]) -> list[set[int]]:
    edges = []
    halves: dict[int, int] = {}
    for index, effect in enumerate(effects):
        found = {
            by_name[n] for n in effect.dependencies if n in by_name and not _is_independent(effect, effects[by_name[n]])
        }
        if replacement := replacement_of(effect):
            found.add(halves.setdefault(replacement.group, index))
            if isinstance(effect, Delete):
                found.update(by_name[name] for name in replacement.consumers if name in by_name)
        edges.append(found - {index})
    return edges


def _is_independent(later: Effect, earlier: Effect) -> bool:
    """An update need not wait for another that changes nothing which it reads."""
    if not (isinstance(later, Update) and isinstance(earlier, Update)):
        return False
    read = later.reads.get(earlier.subject.name)
    return read is not None and earlier.changes.keys().isdisjoint(read)


def _by_history(effects: Sequence[Effect], by_name: dict[str, int]) -> list[set[int]]:
    """Nothing is deleted while what depended on it at the last apply still does."""
    edges: list[set[int]] = [set() for _ in effects]
    deletes = defaultdict(list)
    for index, effect in enumerate(effects):
        if isinstance(effect, Delete):
            for name in {effect.subject.name, effect.binding}:
                deletes[name].append(index)
    for index, effect in enumerate(effects):
        if isinstance(effect, DeferredReplace):
            edges[index].update(by_name[name] for name in effect.stored_dependencies if name in by_name)
            continue
        for name in set(effect.stored_dependencies).difference(effect.dependencies):
            for delete in deletes.get(name, ()):
                edges[delete].add(index)
    return edges
