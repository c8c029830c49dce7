"""The units of one directory by what they declare and use, kept up to date from each edit's difference."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from pathlib import Path
from typing import TypeVar, assert_never

from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.loop_naming import ClueKind, LoopClue
from carina_analysis.semantics.model.queries import Declaring, FirstDuplicate, IndexQuery, Names, Precedes, Used
from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document

_Counted = TypeVar("_Counted", bound=Hashable)


class Index:
    """What the syntax of a directory's units declares and uses."""

    def __init__(self) -> None:
        self.documents: dict[Path, Document] = {}
        self.tag_styles: Counter[str] = Counter()
        self.certain_instances: Counter[str] = Counter()
        self._units: dict[Chunk, list[Unit]] = {}
        self._declared: defaultdict[Namespace, dict[str, dict[Unit, None]]] = defaultdict(dict)
        self._uses: Counter[NameKey] = Counter()
        self._loop_clues: defaultdict[ClueKind, Counter[LoopClue]] = defaultdict(Counter)
        self._name_sets: dict[Namespace, frozenset[str]] = {}

    def add(self, unit: Unit) -> None:
        self._units.setdefault(unit.chunk, []).append(unit)
        for namespace, name in unit.declares:
            if name not in self._declared[namespace]:
                self._name_sets.pop(namespace, None)
            self._declared[namespace].setdefault(name, {})[unit] = None
        self._count(unit, 1)

    def remove(self, unit: Unit) -> None:
        self._units.pop(unit.chunk, None)
        for namespace, name in unit.declares:
            del self._declared[namespace][name][unit]
            if not self._declared[namespace][name]:
                del self._declared[namespace][name]
                self._name_sets.pop(namespace, None)
        self._count(unit, -1)

    def move(self, units: list[Unit], moved: list[Unit]) -> None:
        """Give the units of one chunk the positions of their twins, which differ only in comments and blanks."""
        chunk = moved[0].chunk
        assert chunk.shift
        self._units[chunk] = self._units.pop(units[0].chunk)
        for unit, twin in zip(units, moved, strict=True):
            unit.chunk, unit.scopes, unit.tag_keys = chunk, twin.scopes, twin.tag_keys
            unit.shifts += (chunk.shift,)

    def _count(self, unit: Unit, change: int) -> None:
        for key in used_by(unit):
            _add_to_count(self._uses, key, change)
        for clue in unit.loop_clues:
            _add_to_count(self._loop_clues[clue.kind], clue, change)
        module, times = unit.certain_instances
        _add_to_count(self.certain_instances, module, times * change)
        for style, _ in unit.tag_keys:
            self.tag_styles[style] += change

    def units_in(self, chunk: Chunk) -> list[Unit]:
        return self._units.get(chunk, [])

    def units(self) -> list[Unit]:
        """All units in Carina's order: files by the bytes of their names, and each from the top."""
        paths = sorted(self.documents, key=lambda path: os.fsencode(path.name))
        return [unit for path in paths for chunk in self.documents[path].chunks for unit in self._units[chunk]]

    def position(self, unit: Unit) -> tuple[bytes, int]:
        return os.fsencode(unit.path.name), self.documents[unit.path].start_of(unit.chunk) + unit.node.start

    def first(self, key: NameKey) -> Unit | None:
        units = self._declared[key.namespace].get(key.name)
        if units is None:
            return None
        return next(iter(units)) if len(units) == 1 else min(units, key=self.position)

    def declaring(self, key: NameKey) -> Iterable[Unit]:
        return self._declared[key.namespace].get(key.name, ())

    def first_duplicate(self, key: NameKey) -> Unit | None:
        return self.first(key) if len(self._declared[key.namespace].get(key.name, ())) > 1 else None

    def names(self, namespace: Namespace) -> Iterable[str]:
        return self._declared[namespace].keys()

    def firsts(self, namespace: Namespace) -> dict[str, Unit]:
        """The first declaration of each name, in order."""
        found = [(name, unit) for name in self.names(namespace) if (unit := self.first(NameKey(namespace, name)))]
        return dict(sorted(found, key=lambda pair: self.position(pair[1])))

    def has(self, *spaces: Namespace) -> bool:
        return any(self._declared[namespace] for namespace in spaces)

    def declares(self, key: NameKey) -> bool:
        return key.name in self._declared[key.namespace]

    def is_used(self, key: NameKey) -> bool:
        return key in self._uses

    def loop_clues(self, kind: ClueKind) -> Collection[LoopClue]:
        return self._loop_clues[kind].keys()

    def has_loop_clue(self, clue: LoopClue) -> bool:
        return clue in self._loop_clues[clue.kind]

    def answer(self, query: IndexQuery) -> object:
        match query:
            case Names(namespace):
                if namespace not in self._name_sets:
                    self._name_sets[namespace] = frozenset(self.names(namespace))
                return self._name_sets[namespace]
            case FirstDuplicate(key):
                return self.first_duplicate(key)
            case Used(key):
                return self.is_used(key)
            case Declaring(key):
                return self.first(key)
            case Precedes(key, unit):
                other = self.first(key)
                return bool(other and other.path == unit.path and self.position(other) < self.position(unit))
            case _:
                assert_never(query)


def _add_to_count(counts: Counter[_Counted], key: _Counted, change: int) -> None:
    """Keep only the keys whose count is not zero."""
    counts[key] += change
    if not counts[key]:
        del counts[key]


def used_by(unit: Unit) -> list[NameKey]:
    """The names that a unit keeps from being unused. Its own is not among them."""
    own = unit.defines
    return [key for key in (*unit.dependencies, *unit.also_uses) if key != own]
