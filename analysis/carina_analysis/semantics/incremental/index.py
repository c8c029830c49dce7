"""The units of one directory by what they declare and use, kept up to date from each edit's difference."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document


class Index:
    def __init__(self) -> None:
        self.documents: dict[Path, Document] = {}
        self.tag_styles: Counter[str] = Counter()
        self.certain_instances: Counter[str] = Counter()
        self._units: dict[Chunk, list[Unit]] = {}
        self._declared: defaultdict[Namespace, dict[str, dict[Unit, None]]] = defaultdict(dict)
        self._uses: dict[NameKey, int] = {}

    def add(self, unit: Unit) -> None:
        self._units.setdefault(unit.chunk, []).append(unit)
        for namespace, name in unit.declares:
            self._declared[namespace].setdefault(name, {})[unit] = None
        self._count(unit, 1)

    def remove(self, unit: Unit) -> None:
        self._units.pop(unit.chunk, None)
        for namespace, name in unit.declares:
            del self._declared[namespace][name][unit]
            if not self._declared[namespace][name]:
                del self._declared[namespace][name]
        self._count(unit, -1)

    def _count(self, unit: Unit, change: int) -> None:
        for key in used_by(unit):
            if total := self._uses.get(key, 0) + change:
                self._uses[key] = total
            else:
                del self._uses[key]
        module, times = unit.certain_instances
        self.certain_instances[module] += times * change
        if not self.certain_instances[module]:
            del self.certain_instances[module]
        for style, _ in unit.tag_keys:
            self.tag_styles[style] += change

    def units_in(self, chunk: Chunk) -> list[Unit]:
        return self._units.get(chunk, [])

    def units(self) -> list[Unit]:
        """In Carina's order: files by the bytes of their names, and each from the top."""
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


def used_by(unit: Unit) -> list[NameKey]:
    own = unit.defines
    return [key for key in (*unit.mentions, *unit.uses) if key != own]
