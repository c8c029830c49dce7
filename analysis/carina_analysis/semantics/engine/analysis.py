"""One directory under one context: every unit's Facts, memoised with what they read.

An edit makes the units that might be affected suspect. A suspect is checked again only when it is asked for, and only
if one of the answers that it read has changed.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, cast

from carina_analysis.semantics.engine import links
from carina_analysis.semantics.engine.cycles import NO_KNOTS, Knots, dependencies, knots_of
from carina_analysis.semantics.engine.index import Index, used_by
from carina_analysis.semantics.engine.instances import Memo, module_of
from carina_analysis.semantics.engine.namesakes import Namesakes
from carina_analysis.semantics.engine.ordering import components
from carina_analysis.semantics.expressions.walk import Pass
from carina_analysis.semantics.model.facts import Facts, Finding
from carina_analysis.semantics.model.names import Key, Space
from carina_analysis.semantics.model.queries import (
    Answer,
    Context,
    Declaring,
    Dialect,
    ExportsAt,
    LoopTooMany,
    Meaning,
    ModuleAt,
    Names,
    Precedes,
    Query,
    RarerTagStyle,
    Rival,
    StateOf,
    Used,
)
from carina_analysis.semantics.model.things import Module
from carina_analysis.semantics.model.units import Unit, units_of
from carina_analysis.semantics.statements.checking import check
from carina_analysis.state.backend import Backend
from carina_analysis.state.model import State, Unreadable
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document

_STEP = 8
"""Units of a file that someone is waiting for. In the background each is a step, since a request may come."""


class Host(Protocol):
    """The workspace's side, which alone reads files."""

    def linked(self, origin: "Analysis", source: str, as_module: bool) -> "Analysis":
        """The directory that a `source` names. A module shares its caller's context."""

    def analysis(self, directory: Path) -> "Analysis":
        """Under its own context."""

    def state(self, directory: Path, backend: Backend | Unreadable) -> State | None: ...

    def disturbed(self, analysis: "Analysis", paths: Iterable[Path]) -> None:
        """What `analysis` has to say about these files may have changed."""


class Analysis:
    def __init__(self, host: Host, directory: Path, context: Context) -> None:
        self.host = host
        self.directory = directory
        self.context = context
        self.index = Index()
        self.problem: str | None = None
        """Why the directory cannot be listed."""
        self.unreadable: set[Path] = set()
        self.checks = 0
        """How many times a unit has been checked."""
        self.busy = False
        self._memos: dict[Unit, Memo] = {}
        self._suspects: dict[Path, dict[Unit, None]] = {}
        self._readers: defaultdict[object, set[Unit]] = defaultdict(set)
        self._speaking: defaultdict[Path, set[Unit]] = defaultdict(set)
        """For each file, the units that have findings or `?` points in it."""
        self._namesakes = Namesakes()
        self._overviews: dict[Query[Any], object] = {}
        self._names: dict[Space, frozenset[str]] = {}
        self._dependents: dict[Analysis, set[Query[object]]] = {}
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
            self._suspects.setdefault(path, {})[unit] = None
            for key in unit.mentions:
                self._readers[key].add(unit)
        changed = {key.space for key, before in declared.items() if index.declares(key) != before}
        for space in changed:
            self._names.pop(space, None)
        flipped = [Used(key) for key, before in used.items() if index.is_used(key) != before]
        self._suspect([*declared, *map(Names, changed), *flipped])
        self.host.disturbed(self, [path])
        self.changed()

    def changed(self) -> None:
        """Tell all who depend on this directory, however indirectly."""
        seen, pending = {self}, [self]
        while pending:
            analysis = pending.pop()
            analysis._module = None
            analysis._review()
            for dependent, queries in list(analysis._dependents.items()):
                dependent._suspect(queries)
                if dependent not in seen:
                    seen.add(dependent)
                    pending.append(dependent)

    def retire(self) -> None:
        """Whoever still follows it asks the host again."""
        self._overviews = {}
        self.changed()
        # Values are hidden from the garbage collector, so it cannot free a cycle that leads through a module.
        self._module, self._dependents = None, {}

    def forget_followers(self, gone: Container["Analysis"]) -> None:
        self._dependents = {other: queries for other, queries in self._dependents.items() if other not in gone}

    def follow(self, other: "Analysis", query: Query[object]) -> None:
        """The answer to `query` depends on another directory."""
        other._dependents.setdefault(self, set()).add(query)

    def _review(self) -> None:
        """Overviews are cheap and widely read, so their readers are disturbed only by a real change."""
        before, self._overviews = self._overviews, {}
        self._suspect([query for query in before if query in self._readers and self.answer(query) != before[query]])

    def _suspect(self, topics: Iterable[object]) -> None:
        pending, paths = list(topics), set()
        while pending and self._memos:
            for unit in self._readers.get(pending.pop(), ()):
                suspects = self._suspects.setdefault(unit.path, {})
                if unit not in suspects:
                    suspects[unit] = None
                    paths.add(unit.path)
                    if key := unit.defines:
                        pending.append(key)
        if paths:
            self.host.disturbed(self, paths)

    def _forget(self, unit: Unit) -> None:
        self.index.remove(unit)
        self._clear(unit)
        self._store(unit, None)
        self._stop_reading(unit, unit.mentions)

    def _clear(self, unit: Unit) -> None:
        if (suspects := self._suspects.get(unit.path)) is not None:
            suspects.pop(unit, None)
            if not suspects:
                del self._suspects[unit.path]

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
                self._speaking[path].discard(unit)
                if not self._speaking[path]:
                    del self._speaking[path]
        if memo:
            self._memos[unit] = memo
            for query in memo.reads:
                self._readers[_topic(query)].add(unit)
            for path in _paths(memo.facts):
                self._speaking[path].add(unit)
                paths.add(path)
        paths |= self._namesakes.update(unit, old.facts if old else None, memo.facts if memo else None)
        if paths := paths - {unit.path}:
            self.host.disturbed(self, paths)

    # Checking on demand

    def is_settled(self, path: Path | None = None) -> bool:
        return not self._suspects if path is None else path not in self._suspects

    def settle(self, path: Path | None = None) -> None:
        """Check what one file needs, or the whole directory."""
        files = list(self._suspects.values()) if path is None else [self._suspects.get(path, {})]
        self._settle([unit for suspects in files for unit in suspects])

    def step(self, path: Path | None = None) -> None:
        """Check a few suspects of one file, or one of any, and what they need."""
        suspects = next(iter(self._suspects.values())) if path is None else self._suspects[path]
        self._settle(list(islice(suspects, 1 if path is None else _STEP)))

    def facts(self, unit: Unit) -> Facts:
        if self.is_suspect(unit):
            self._settle([unit])
        return self._memos[unit].facts

    def speaking_of(self, path: Path) -> list[Facts]:
        """The Facts with findings or `?` points in a file, which need not be in this directory."""
        return [self._memos[unit].facts for unit in self._speaking.get(path, ()) if not self.is_suspect(unit)]

    def collisions(self, path: Path) -> list[Finding]:
        """They belong to no one unit's Facts, since each takes two."""
        while outdated := list(filter(self.is_suspect, self._namesakes.rivals(path))):
            self._settle(outdated)
        return list(self._namesakes.findings(path, self.index.position))

    def spoken_of(self) -> list[Path]:
        return list(self._speaking)

    def module(self) -> Module:
        if self._module is None:
            self.settle()
            ordered = components(self.index.units(), lambda unit: dependencies(self.index, unit).values())
            memos = [self._memos[unit] for group in ordered for unit in group]
            self._module = module_of(self, self.index, memos, readable=not self.unreadable)
        return self._module

    def is_suspect(self, unit: Unit) -> bool:
        return unit in self._suspects.get(unit.path, ())

    def _settle(self, roots: list[Unit]) -> None:
        looped = set()

        def needs(unit: Unit) -> list[Unit]:
            found = [other for other in dependencies(self.index, unit).values() if self.is_suspect(other)]
            if unit in found:
                looped.add(unit)
            return found

        was_busy, self.busy = self.busy, True
        try:
            for group in components(roots, needs):
                knots = knots_of(self.index, group) if len(group) > 1 or group[0] in looped else {}
                for unit in group:
                    self._refresh(unit, knots.get(unit, NO_KNOTS))
        finally:
            self.busy = was_busy

    def _refresh(self, unit: Unit, knots: Knots) -> None:
        memo = self._memos.get(unit)
        if memo and not (knots or memo.knots) and all(self.answer(query) == seen for query, seen in memo.reads.items()):
            if foreign := _paths(memo.facts) - {unit.path}:
                self.host.disturbed(self, foreign)
        else:
            shared = Pass(self, knots=knots)
            self.checks += 1
            self._store(unit, Memo(check(unit, shared), shared.reads, knots))
        self._clear(unit)

    # Answers

    def answer(self, query: Query[Answer]) -> Answer:
        return cast(Answer, self._answer(cast(Query[object], query)))

    def _answer(self, query: Query[object]) -> object:
        index = self.index
        if isinstance(query, Meaning):
            unit = index.first(query.key)
            return unit and self.facts(unit).meaning
        if isinstance(query, Names):
            if query.space not in self._names:
                self._names[query.space] = frozenset(index.names(query.space))
            return self._names[query.space]
        if isinstance(query, Rival):
            return index.rival(query.key)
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
        if query not in self._overviews:
            self._overviews[query] = links.overview(self, query)
        return self._overviews[query]


def _topic(query: Query[object]) -> object:
    """Every question about who declares a name is reopened when that changes."""
    key: Key | None = query.key if isinstance(query, (Meaning, Rival, Declaring, Precedes)) else None
    return key or query


def _paths(facts: Facts) -> set[Path]:
    return {finding.site.unit.path for finding in facts.findings} | {debt.site.unit.path for debt in facts.open}
