"""The order of execution, derived from the effects."""

from collections import defaultdict
from collections.abc import Sequence

from carina_analysis.plan.model import DeferredReplace, Delete, Effect, Update, replacement_of
from carina_analysis.semantics.api import components


def denotations(effects: Sequence[Effect]) -> dict[str, int]:
    """The effect that each name stands for."""
    found: dict[str, int] = {}
    for deletes in (False, True):
        for index, effect in enumerate(effects):
            if isinstance(effect, Delete) == deletes and not (isinstance(effect, Delete) and effect.deposed):
                found.setdefault(effect.subject.name, index)
    return found


def predecessors(effects: Sequence[Effect]) -> list[list[int]]:
    """For each effect, the positions of those that it directly comes after. They never form a circle."""
    denoted = denotations(effects)
    sources = _by_sources(effects, denoted)
    history = _by_history(effects, denoted)
    edges = [first | second for first, second in zip(sources, history, strict=True)]
    # An edit can reverse a dependency, so that the state and the sources disagree. Then the sources win.
    for group in components(range(len(effects)), edges.__getitem__):
        members = set(group)
        rings = components(sorted(group), lambda index: sorted(sources[index] & members))  # noqa: B023
        ranks = {index: rank for rank, index in enumerate(index for ring in rings for index in ring)}
        for index in group:
            edges[index] = {other for other in edges[index] if ranks.get(other, -1) < ranks[index]}
    return [sorted(found) for found in edges]


def _by_sources(effects: Sequence[Effect], denoted: dict[str, int]) -> list[set[int]]:
    edges = []
    halves: dict[int, int] = {}
    for index, effect in enumerate(effects):
        found = {denoted[n] for n in effect.needs if n in denoted and not _is_indifferent(effect, effects[denoted[n]])}
        if replacement := replacement_of(effect):
            found.add(halves.setdefault(replacement.group, index))
            if isinstance(effect, Delete):
                found.update(denoted[name] for name in replacement.consumers if name in denoted)
        edges.append(found - {index})
    return edges


def _is_indifferent(later: Effect, earlier: Effect) -> bool:
    """An update need not wait for another that changes nothing which it reads."""
    if not (isinstance(later, Update) and isinstance(earlier, Update)):
        return False
    read = later.reads.get(earlier.subject.name)
    return read is not None and earlier.changes.keys().isdisjoint(read)


def _by_history(effects: Sequence[Effect], denoted: dict[str, int]) -> list[set[int]]:
    """Nothing is deleted while what depended on it at the last apply still does."""
    edges: list[set[int]] = [set() for _ in effects]
    deletes = defaultdict(list)
    for index, effect in enumerate(effects):
        if isinstance(effect, Delete):
            for name in {effect.subject.name, effect.binding}:
                deletes[name].append(index)
    for index, effect in enumerate(effects):
        if isinstance(effect, DeferredReplace):
            edges[index].update(denoted[name] for name in effect.needed if name in denoted)
            continue
        for name in set(effect.needed).difference(effect.needs):
            for delete in deletes.get(name, ()):
                edges[delete].add(index)
    return edges
