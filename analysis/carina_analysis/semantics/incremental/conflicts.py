"""Conflicts between resources, from an index that takes in each statement's difference.

A resource is checked when its file's findings are asked for, and again only after a key that it read has changed.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias, cast

from carina_analysis.rules.across.model import Conflict, Key, Resource
from carina_analysis.semantics.incremental.instances import Instance, instances_of, sources_of
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Finding, Related
from carina_analysis.semantics.model.units import Unit

Position: TypeAlias = Callable[[Unit], tuple[bytes, int]]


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


class _Source(NamedTuple):
    """The instances of one declaration. Holding that keeps its key, which has its identity, from being reused."""

    declaration: object
    keys: dict[Instance, set[Key]]


class Conflicts:
    """One directory's resources under the keys of the rules across them, with the conflicts that those have found."""

    def __init__(self, position: Position) -> None:
        self.filed = 0
        """How many instances have been taken in."""
        self.checked = 0
        """How many times an instance has been checked."""
        self._position = position
        self._sources: dict[Unit, dict[Hashable, _Source]] = {}
        self._groups: dict[Key, set[Instance]] = {}
        self._firsts: dict[Key, Instance] = {}
        self._reads: dict[Instance, set[Key]] = {}
        self._readers: dict[Key, set[Instance]] = {}
        self._reading: set[Key] = set()
        """The keys that the check under way has read."""
        self._unchecked: defaultdict[Path, set[Instance]] = defaultdict(set)
        self._found: defaultdict[Path, dict[Instance, list[Conflict]]] = defaultdict(dict)

    # Edits

    def update(self, unit: Unit, facts: Facts | None) -> set[Path]:
        """Take in a unit's new Facts. Returns the files whose conflicts may have changed."""
        before, after = self._sources.pop(unit, {}), sources_of(facts) if facts else {}
        changed: set[Key] = set()
        for gone in before.keys() - after.keys():
            for instance, keys in before.pop(gone).keys.items():
                self._remove(instance, keys)
                changed |= keys
        for new in after.keys() - before.keys():
            before[new] = _Source(after[new], {each: self._add(each) for each in instances_of(after[new])})
            changed.update(*before[new].keys.values())
        if before:
            self._sources[unit] = before
        paths = set()
        for key in changed:
            self._firsts.pop(key, None)
            for reader in list(self._readers.get(key, ())):
                self._forget_check(reader)
                self._unchecked[reader.unit.path].add(reader)
                paths.add(reader.unit.path)
        return paths

    def _add(self, instance: Instance) -> set[Key]:
        self.filed += 1
        keys = {key for rule in instance.rules for key in rule.keys(instance)}
        for key in keys:
            self._groups.setdefault(key, set()).add(instance)
        self._unchecked[instance.unit.path].add(instance)
        return keys

    def _remove(self, instance: Instance, keys: set[Key]) -> None:
        _discard(self._groups, keys, instance)
        self._forget_check(instance)
        self._unchecked[instance.unit.path].discard(instance)

    def _forget_check(self, instance: Instance) -> None:
        _discard(self._readers, self._reads.pop(instance, ()), instance)
        self._found[instance.unit.path].pop(instance, None)

    # Checking on demand

    def found_in(self, path: Path) -> list[Found]:
        """The conflicts of the instances that a file's statements make, in order."""
        unchecked, found = self._unchecked[path], self._found[path]
        while unchecked:
            self._check(unchecked.pop())
        return [Found(each, conflict) for each in sorted(found, key=self._order) for conflict in found[each]]

    def _check(self, instance: Instance) -> None:
        self.checked += 1
        self._reading = self._reads[instance] = set()
        if conflicts := [conflict for rule in instance.rules for conflict in rule.check(instance, self)]:
            self._found[instance.unit.path][instance] = conflicts
        for key in self._reading:
            self._readers.setdefault(key, set()).add(instance)

    def _order(self, resource: Resource) -> tuple[object, ...]:
        instance = cast(Instance, resource)
        return self._position(instance.unit), instance.rank

    # What the rules see

    def all(self, key: Key) -> Collection[Resource]:
        self._reading.add(key)
        return self._groups.get(key, ())

    def first(self, key: Key) -> Resource | None:
        if (group := self.all(key)) and key not in self._firsts:
            self._firsts[key] = cast(Instance, self.earliest(group))
        return self._firsts.get(key)

    def earliest(self, resources: Iterable[Resource]) -> Resource:
        distinct = set(resources)
        return distinct.pop() if len(distinct) == 1 else min(distinct, key=self._order)


def _discard(table: dict[Key, set[Instance]], keys: Iterable[Key], instance: Instance) -> None:
    for key in keys:
        table[key].discard(instance)
        if not table[key]:
            del table[key]


def findings_of(found: list[Found], known_to_modules: Collection[Hashable]) -> list[Finding]:
    """One finding for each declaration, attribute and code, however many rounds of a loop have the conflict."""
    firsts: dict[Hashable, Found] = {}
    for each in found:
        instance, conflict = each
        if not (each.is_inside_one_call() and each.signature() in known_to_modules):
            slot = conflict.attribute.value.slot
            firsts.setdefault((instance.unit, instance.site, conflict.attribute.path, slot, conflict.code), each)
    return [each.finding() for each in firsts.values()]
