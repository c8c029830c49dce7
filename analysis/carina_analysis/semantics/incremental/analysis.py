"""One directory under one context: every unit's Facts, memoised with what they read.

An edit makes the units that might be affected suspect. A suspect is checked again only when it is asked for, and only
if one of the answers that it read has changed.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, cast

from carina_analysis.semantics.evaluate.check import check
from carina_analysis.semantics.evaluate.context import UnitRun
from carina_analysis.semantics.incremental import links
from carina_analysis.semantics.incremental.cycles import NO_CYCLE_EDGES, CycleEdges, cycle_edges_of, dependencies
from carina_analysis.semantics.incremental.expansion import Memo, module_of
from carina_analysis.semantics.incremental.index import Index, used_by
from carina_analysis.semantics.incremental.name_collisions import NameCollisions
from carina_analysis.semantics.model.entities import Module
from carina_analysis.semantics.model.facts import Facts, Finding
from carina_analysis.semantics.model.graphs import components
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import (
    Answer,
    Declaring,
    Dialect,
    ExportsAt,
    FirstDuplicate,
    LoopTooMany,
    MeaningOf,
    ModuleAt,
    Names,
    Precedes,
    Profile,
    Query,
    RarerTagStyle,
    StateOf,
    Used,
)
from carina_analysis.semantics.model.units import Unit, units_of
from carina_analysis.state.backend import Backend
from carina_analysis.state.model import State, Unreadable
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem import values as v

_STEP = 8
"""Units of a file that someone is waiting for. In the background each is a step, since a request may come."""


class Host(Protocol):
    """The workspace's side, which alone reads files."""

    def linked(self, origin: "DirectoryAnalysis", source: str, as_module: bool) -> "DirectoryAnalysis":
        """The directory that a `source` names. A module shares its caller's context."""

    def analysis(self, directory: Path) -> "DirectoryAnalysis":
        """Under its own context."""

    def state(self, directory: Path, backend: Backend | Unreadable) -> State | None: ...

    def on_invalidated(self, analysis: "DirectoryAnalysis", paths: Iterable[Path]) -> None:
        """What `analysis` has to say about these files may have changed."""


class DirectoryAnalysis:
    def __init__(self, host: Host, directory: Path, profile: Profile) -> None:
        self.host = host
        self.directory = directory
        self.profile = profile
        self.index = Index()
        self.problem: str | None = None
        """Why the directory cannot be listed."""
        self.unreadable: set[Path] = set()
        self.checks = 0
        """How many times a unit has been checked."""
        self.busy = False
        self._memos: dict[Unit, Memo] = {}
        self._dirty: dict[Path, dict[Unit, None]] = {}
        self._readers: defaultdict[object, set[Unit]] = defaultdict(set)
        self._reporting_in: defaultdict[Path, set[Unit]] = defaultdict(set)
        """For each file, the units that have findings or `?` points in it."""
        self._collisions = NameCollisions()
        self._directory_answers: dict[Query[Any], object] = {}
        self._names: dict[Namespace, frozenset[str]] = {}
        self._dependents: dict[DirectoryAnalysis, set[Query[object]]] = {}
        self._module: Module | None = None

    # Edits

    def update(self, path: Path, document: Document | None, removed: Iterable[Chunk], added: Iterable[Chunk]) -> None:
        """`document` is None if the file has gone."""
        index = self.index
        old = [unit for chunk in removed for unit in index.units_in(chunk)]
        new = [unit for chunk in added for unit in units_of(path, chunk)]
        declared = {key: index.declares(key) for unit in old + new for key in unit.declares}
        used = {key: index.is_used(key) for unit in old + new for key in used_by(unit)} if self._memos else {}
        for unit in old:
            self._forget(unit)
        if document is None:
            index.documents.pop(path, None)
        else:
            index.documents[path] = document
        for unit in new:
            index.add(unit)
            self._dirty.setdefault(path, {})[unit] = None
            for key in unit.mentions:
                self._readers[key].add(unit)
        changed = {key.namespace for key, before in declared.items() if index.declares(key) != before}
        for namespace in changed:
            self._names.pop(namespace, None)
        flipped = [Used(key) for key, before in used.items() if index.is_used(key) != before]
        self._mark_dirty([*declared, *map(Names, changed), *flipped])
        self.host.on_invalidated(self, [path])
        self.changed()

    def changed(self) -> None:
        """Tell all who depend on this directory, however indirectly."""
        seen, pending = {self}, [self]
        while pending:
            analysis = pending.pop()
            analysis._module = None
            analysis._review()
            for dependent, queries in list(analysis._dependents.items()):
                dependent._mark_dirty(queries)
                if dependent not in seen:
                    seen.add(dependent)
                    pending.append(dependent)

    def retire(self) -> None:
        """Whoever still follows it asks the host again."""
        self._directory_answers = {}
        self.changed()
        # Values are hidden from the garbage collector, so it cannot free a cycle that leads through a module.
        self._module, self._dependents = None, {}

    def forget_followers(self, gone: Container["DirectoryAnalysis"]) -> None:
        self._dependents = {other: queries for other, queries in self._dependents.items() if other not in gone}

    def follow(self, other: "DirectoryAnalysis", query: Query[object]) -> None:
        """The answer to `query` depends on another directory."""
        other._dependents.setdefault(self, set()).add(query)

    def _review(self) -> None:
        """Overviews are cheap and widely read, so their readers are disturbed only by a real change."""
        before, self._directory_answers = self._directory_answers, {}
        self._mark_dirty([query for query in before if query in self._readers and self.answer(query) != before[query]])

    def _mark_dirty(self, topics: Iterable[object]) -> None:
        pending, paths = list(topics), set()
        while pending and self._memos:
            for unit in self._readers.get(pending.pop(), ()):
                dirty = self._dirty.setdefault(unit.path, {})
                if unit not in dirty:
                    dirty[unit] = None
                    paths.add(unit.path)
                    if key := unit.defines:
                        pending.append(key)
        if paths:
            self.host.on_invalidated(self, paths)

    def _forget(self, unit: Unit) -> None:
        self.index.remove(unit)
        self._clear(unit)
        self._store(unit, None)
        self._stop_reading(unit, unit.mentions)

    def _clear(self, unit: Unit) -> None:
        if (dirty := self._dirty.get(unit.path)) is not None:
            dirty.pop(unit, None)
            if not dirty:
                del self._dirty[unit.path]

    def _stop_reading(self, unit: Unit, topics: Iterable[object]) -> None:
        for topic in topics:
            readers = self._readers[topic]
            readers.discard(unit)
            if not readers:
                del self._readers[topic]

    def _store(self, unit: Unit, memo: Memo | None) -> None:
        paths = set()
        if old := self._memos.pop(unit, None):
            self._stop_reading(unit, set(map(_topic, old.reads)) - unit.mentions.keys())
            paths = _paths(old.facts)
            for path in paths:
                self._reporting_in[path].discard(unit)
                if not self._reporting_in[path]:
                    del self._reporting_in[path]
        if memo:
            self._memos[unit] = memo
            for query in memo.reads:
                self._readers[_topic(query)].add(unit)
            for path in _paths(memo.facts):
                self._reporting_in[path].add(unit)
                paths.add(path)
        paths |= self._collisions.update(unit, old.facts if old else None, memo.facts if memo else None)
        if paths := paths - {unit.path}:
            self.host.on_invalidated(self, paths)

    # Checking on demand

    def is_checked(self, path: Path | None = None) -> bool:
        return not self._dirty if path is None else path not in self._dirty

    def ensure_checked(self, path: Path | None = None) -> None:
        """Check what one file needs, or the whole directory."""
        files = list(self._dirty.values()) if path is None else [self._dirty.get(path, {})]
        self._check_in_order([unit for dirty in files for unit in dirty])

    def step(self, path: Path | None = None) -> None:
        """Check a few suspects of one file, or one of any, and what they need."""
        dirty = next(iter(self._dirty.values())) if path is None else self._dirty[path]
        self._check_in_order(list(islice(dirty, 1 if path is None else _STEP)))

    def facts(self, unit: Unit) -> Facts:
        if self.is_dirty(unit):
            self._check_in_order([unit])
        return self._memos[unit].facts

    def facts_reporting_in(self, path: Path) -> list[Facts]:
        """The Facts with findings or `?` points in a file, which need not be in this directory."""
        return [self._memos[unit].facts for unit in self._reporting_in.get(path, ()) if not self.is_dirty(unit)]

    def collisions(self, path: Path) -> list[Finding]:
        """They belong to no one unit's Facts, since each takes two."""
        while outdated := list(filter(self.is_dirty, self._collisions.colliding_units(path))):
            self._check_in_order(outdated)
        return list(self._collisions.findings(path, self.index.position))

    def files_with_findings(self) -> list[Path]:
        return list(self._reporting_in)

    def module(self) -> Module:
        if self._module is None:
            self.ensure_checked()
            ordered = components(self.index.units(), lambda unit: dependencies(self.index, unit).values())
            memos = [self._memos[unit] for group in ordered for unit in group]
            self._module = module_of(self, self.index, memos, readable=not self.unreadable)
        return self._module

    def imported_module(self, data: v.Data) -> Module | None:
        """The module behind the value of a `use` of this directory."""
        if not isinstance(data, v.ModuleImport) or data.importer != self.directory:
            return None
        module = self.answer(ModuleAt(data.source))
        return module if isinstance(module, Module) else None

    def is_dirty(self, unit: Unit) -> bool:
        return unit in self._dirty.get(unit.path, ())

    def _check_in_order(self, roots: list[Unit]) -> None:
        looped = set()

        def needs(unit: Unit) -> list[Unit]:
            found = [other for other in dependencies(self.index, unit).values() if self.is_dirty(other)]
            if unit in found:
                looped.add(unit)
            return found

        was_busy, self.busy = self.busy, True
        try:
            for group in components(roots, needs):
                cycle_edges = cycle_edges_of(self.index, group) if len(group) > 1 or group[0] in looped else {}
                for unit in group:
                    self._refresh(unit, cycle_edges.get(unit, NO_CYCLE_EDGES))
        finally:
            self.busy = was_busy

    def _refresh(self, unit: Unit, cycle_edges: CycleEdges) -> None:
        memo = self._memos.get(unit)
        if (
            memo
            and not (cycle_edges or memo.cycle_edges)
            and all(self.answer(query) == seen for query, seen in memo.reads.items())
        ):
            if foreign := _paths(memo.facts) - {unit.path}:
                self.host.on_invalidated(self, foreign)
        else:
            shared = UnitRun(self, cycle_edges=cycle_edges)
            self.checks += 1
            self._store(unit, Memo(check(unit, shared), shared.reads, cycle_edges))
        self._clear(unit)

    # Answers

    def answer(self, query: Query[Answer]) -> Answer:
        return cast(Answer, self._answer(cast(Query[object], query)))

    def _answer(self, query: Query[object]) -> object:
        index = self.index
        if isinstance(query, MeaningOf):
            unit = index.first(query.key)
            return unit and self.facts(unit).meaning
        if isinstance(query, Names):
            if query.namespace not in self._names:
                self._names[query.namespace] = frozenset(index.names(query.namespace))
            return self._names[query.namespace]
        if isinstance(query, FirstDuplicate):
            return index.first_duplicate(query.key)
        if isinstance(query, Used):
            return index.is_used(query.key)
        if isinstance(query, Declaring):
            return index.first(query.key)
        if isinstance(query, Precedes):
            unit = index.first(query.key)
            return bool(unit and unit.path == query.unit.path and index.position(unit) < index.position(query.unit))
        if isinstance(query, ModuleAt):
            return links.module_at(self, query)
        if isinstance(query, ExportsAt):
            return links.exports_at(self, query)
        assert isinstance(query, Dialect | LoopTooMany | RarerTagStyle | StateOf)
        if query not in self._directory_answers:
            self._directory_answers[query] = links.directory_query(self, query)
        return self._directory_answers[query]


def _topic(query: Query[object]) -> object:
    """Every question about who declares a name is reopened when that changes."""
    key: NameKey | None = query.key if isinstance(query, (MeaningOf, FirstDuplicate, Declaring, Precedes)) else None
    return key or query


def _paths(facts: Facts) -> set[Path]:
    return {finding.site.unit.path for finding in facts.findings} | {
        placed.site.unit.path for placed in facts.unchecked
    }
