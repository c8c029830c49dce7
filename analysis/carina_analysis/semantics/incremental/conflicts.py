"""Conflicts between resources, from an index that takes in each statement's difference.

An edit only notes the difference. Resources are filed and checked later, a few between two pauses, and
checked again only after a key that they read has changed.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

from carina_analysis.jobs import pause
from carina_analysis.rules.across.model import Conflict, Key, Resource
from carina_analysis.semantics.incremental.instances import Instance, Rank, instances_of, sources_of
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Finding, Related
from carina_analysis.semantics.model.units import Unit

Position: TypeAlias = Callable[[Unit], tuple[bytes, int]]
_STEP = 8
"""Instances that are filed, removed or checked between two pauses."""


class Found(NamedTuple):
    """A conflict, with the instance that is blamed for it."""

    instance: Instance
    conflict: Conflict

    def parties(self) -> list[Instance]:
        return [self.instance, *(cast(Instance, end.resource) for end in self.conflict.ends)]

    def signature(self) -> Hashable:
        """What it has in common with the same conflict as a module finds it by itself."""
        return self.conflict.code, *((each.site.unit, each.site.span) for each in self.parties())

    def is_inside_one_call(self) -> bool:
        return all(each.calls and each.scope[0] == self.instance.scope[0] for each in self.parties())

    def finding(self) -> Finding:
        instance, (code, message, attribute, ends, _) = self
        related = []
        if instance.calls:
            alias = instance.calls[0].alias
            message = f"in `{alias}`: {message}"
            related.append(Related(instance.written_at(attribute.path), f"inside `{alias}`"))
        for end, other in zip(ends, self.parties()[1:], strict=True):
            part = next((each for each in other.attributes(*map(str, end.path[:1])) if each.path == end.path), None)
            related.append(Related(other.blamed_at(end.path, part.value.slot if part else None), end.message))
        site = instance.blamed_at(attribute.path, attribute.value.slot)
        return Finding(code, message, site, related=tuple(related))


@dataclass(eq=False, slots=True)
class _Source:
    """The instances of one declaration. Holding the declaration keeps its identity from being reused."""

    declaration: object
    unfiled: Iterator[Instance]
    filed: dict[Instance, set[Key]] = field(default_factory=dict)


class Conflicts:
    """One directory's resources under the keys of the rules across them, with the conflicts that those have found."""

    def __init__(self, position: Position, on_changed: Callable[[set[Path]], None]) -> None:
        """`on_changed` is told of the files whose conflicts may have changed."""
        self.filed = 0
        """How many instances have been taken in."""
        self.checked = 0
        """How many times an instance has been checked."""
        self._position = position
        self._on_changed = on_changed
        self._positions: dict[Unit, tuple[bytes, int]] = {}
        self._sources: dict[Unit, dict[int, _Source]] = {}
        self._leaving: dict[_Source, None] = {}
        self._arriving: dict[_Source, None] = {}
        """These two serve as ordered sets, of the sources with instances yet to be taken out or in."""
        self._groups: defaultdict[Key, set[Instance]] = defaultdict(set)
        self._firsts: dict[Key, Instance] = {}
        self._read_whole: set[Key] = set()
        """These two are about keys that have readers: the first of each, and those of which more than that was read."""
        self._reads: dict[Instance, set[Key]] = {}
        self._readers: defaultdict[Key, set[Instance]] = defaultdict(set)
        self._reading: set[Key] = set()
        """The keys that the check under way has read."""
        self._unchecked: defaultdict[Path, set[Instance]] = defaultdict(set)
        self._found: defaultdict[Path, dict[Instance, list[Conflict]]] = defaultdict(dict)

    # Edits

    def update(self, unit: Unit, facts: Facts | None) -> None:
        """Note what a unit has gained and lost with its new Facts."""
        sources, declared = self._sources.pop(unit, {}), sources_of(facts) if facts else {}
        self._positions.clear()
        for gone in map(sources.pop, sources.keys() - declared.keys()):
            self._arriving.pop(gone, None)
            if gone.filed:
                self._leaving[gone] = None
        for new in declared.keys() - sources.keys():
            source = sources[new] = _Source(declared[new], instances_of(declared[new]))
            self._arriving[source] = None
        if sources:
            self._sources[unit] = sources

    # Catching up

    def is_current(self, path: Path | None) -> bool:
        """Whether every difference has been taken in, and the instances of a file, if one is given, are checked."""
        return not (self._leaving or self._arriving or (path and self._unchecked.get(path)))

    def catch_up(self, path: Path | None) -> None:
        """Work until `is_current`. Removals go first, since an instance that has gone has no place in the order."""
        done = 0
        while not self.is_current(path):
            if self._leaving:
                self._remove_one(next(reversed(self._leaving)))
            elif self._arriving:
                self._add_one(next(reversed(self._arriving)))
            elif path:
                self._check(self._unchecked[path].pop())
            if (done := done + 1) % _STEP == 0:
                pause()

    def _add_one(self, source: _Source) -> None:
        if (instance := next(source.unfiled, None)) is None:
            del self._arriving[source]
            return
        self.filed += 1
        keys = source.filed[instance] = {key for rule in instance.rules for key in rule.keys(instance)}
        self._unchecked[instance.unit.path].add(instance)
        for key in keys:
            self._groups[key].add(instance)
        self._changed(keys, lambda first: self._order(instance) < self._order(first))

    def _remove_one(self, source: _Source) -> None:
        instance, keys = source.filed.popitem()
        if not source.filed:
            del self._leaving[source]
        _discard(self._groups, keys, instance)
        self._forget_check(instance)
        self._unchecked[instance.unit.path].discard(instance)
        self._changed(keys, lambda first: first is instance)

    def _changed(self, keys: set[Key], displaces: Callable[[Instance], bool]) -> None:
        """Have the readers of some keys checked again, except where they read only a first that stays so."""
        paths = set()
        for key in keys & self._readers.keys():
            first = self._firsts.get(key)
            if first is None or key in self._read_whole or displaces(first):
                for reader in list(self._readers.get(key, ())):
                    self._forget_check(reader)
                    self._unchecked[reader.unit.path].add(reader)
                    paths.add(reader.unit.path)
        if paths:
            self._on_changed(paths)

    def _forget_check(self, instance: Instance) -> None:
        for unread in _discard(self._readers, self._reads.pop(instance, ()), instance):
            self._firsts.pop(unread, None)
            self._read_whole.discard(unread)
        self._found[instance.unit.path].pop(instance, None)

    # Checking on demand

    def has_found(self, path: Path) -> bool:
        """Whether a file had a conflict when its instances were last checked."""
        return bool(self._found.get(path))

    def found_in(self, path: Path) -> list[Found]:
        """The conflicts of the instances that a file's statements make, in order."""
        self.catch_up(path)
        found = self._found[path]
        return [Found(each, conflict) for each in sorted(found, key=self._order) for conflict in found[each]]

    def _check(self, instance: Instance) -> None:
        self.checked += 1
        self._reading = self._reads[instance] = set()
        if conflicts := [conflict for rule in instance.rules for conflict in rule.check(instance, self)]:
            self._found[instance.unit.path][instance] = conflicts
        for key in self._reading:
            self._readers[key].add(instance)

    def _order(self, resource: Resource) -> tuple[tuple[bytes, int], Rank]:
        instance = cast(Instance, resource)
        if (unit := instance.unit) not in self._positions:
            self._positions[unit] = self._position(unit)
        return self._positions[unit], instance.rank

    # What the rules see

    def all(self, key: Key) -> Collection[Resource]:
        self._reading.add(key)
        self._read_whole.add(key)
        return self._groups.get(key, ())

    def first(self, key: Key) -> Resource | None:
        self._reading.add(key)
        if (group := self._groups.get(key)) is None:
            return None
        if key not in self._firsts:
            self._firsts[key] = cast(Instance, self.earliest(group))
        return self._firsts[key]

    def earliest(self, resources: Iterable[Resource]) -> Resource:
        distinct = set(resources)
        return distinct.pop() if len(distinct) == 1 else min(distinct, key=self._order)


def _discard(table: dict[Key, set[Instance]], keys: Iterable[Key], instance: Instance) -> list[Key]:
    """Take an instance out of some groups. Returns the keys of those that it was the last of."""
    emptied = []
    for key in keys:
        group = table[key]
        group.discard(instance)
        if not group:
            del table[key]
            emptied.append(key)
    return emptied


def findings_of(found: list[Found], known_to_modules: Collection[Hashable]) -> list[Finding]:
    """One finding for each declaration, attribute and code, however many rounds of a loop have the conflict."""
    firsts: dict[Hashable, Found] = {}
    for each in found:
        instance, conflict = each
        if not (each.is_inside_one_call() and each.signature() in known_to_modules):
            slot = conflict.attribute.value.slot
            firsts.setdefault((instance.unit, instance.site, conflict.attribute.path, slot, conflict.code), each)
    return [each.finding() for each in firsts.values()]
