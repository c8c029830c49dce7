"""The analysis of one directory: every unit's Facts, remembered with the answers that they were made from.

An edit marks the units that it might affect as dirty. A dirty unit is looked at only when it is asked for, and is
checked again only if one of the answers that it read has changed.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Container, Iterable
from contextlib import nullcontext
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, assert_never, cast

from carina_analysis.jobs import pause, uninterrupted
from carina_analysis.semantics.evaluate.check import check, early_facts
from carina_analysis.semantics.evaluate.context import UnitRun
from carina_analysis.semantics.evaluate.reusable import Reusable
from carina_analysis.semantics.incremental.backends import written_backend
from carina_analysis.semantics.incremental.conflicts import Conflicts, Found, findings_of
from carina_analysis.semantics.incremental.constants import Constants
from carina_analysis.semantics.incremental.cycles import dependencies, in_dependency_order
from carina_analysis.semantics.incremental.default_tags import default_tag_keys
from carina_analysis.semantics.incremental.expansion import Memo, module_of
from carina_analysis.semantics.incremental.index import Index, used_by
from carina_analysis.semantics.incremental.links import exports_at, module_at
from carina_analysis.semantics.incremental.loop_budget import loop_too_many
from carina_analysis.semantics.incremental.loop_history import loop_history, name_tree, written_loop_namings
from carina_analysis.semantics.incremental.name_collisions import NameCollisions
from carina_analysis.semantics.incremental.tag_styles import rarer_tag_style
from carina_analysis.semantics.model import queries as q
from carina_analysis.semantics.model.addresses import Undeclared
from carina_analysis.semantics.model.cycles import CycleEdges
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Finding
from carina_analysis.semantics.model.graphs import components, reachable
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.links import Link
from carina_analysis.semantics.model.meanings import Module
from carina_analysis.semantics.model.queries import Answer, Profile, Query
from carina_analysis.semantics.model.releases import Decision, decide_release
from carina_analysis.semantics.model.units import Unit
from carina_analysis.semantics.names.units import units_of
from carina_analysis.state.backend import Backend
from carina_analysis.state.model import EMPTY, State, Unreadable
from carina_analysis.state.reader import Part
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem import values as v

_ABOUT_ONE_NAME = (q.MeaningOf, q.ResourceNamed, q.FirstDuplicate, q.Declaring, q.Precedes)
_STEP = 8
"""Units of a file that someone is waiting for. In the background each is a step, since a request may come."""
_MOST_SHIFTS = 200
"""After so many edits of its comments a unit is replaced, since each of its sites has to follow them all."""


class Host(Protocol):
    """What an analysis needs from the workspace, which alone reads files."""

    def linked(self, origin: "DirectoryAnalysis", source: str, as_module: bool) -> "DirectoryAnalysis":
        """The directory that a `source` names. A module shares its caller's profile."""

    def analysis(self, directory: Path) -> "DirectoryAnalysis":
        """The analysis of a directory under its own profile."""

    def state(self, directory: Path, backend: Backend | Unreadable, part: Part) -> State | None: ...

    def is_being_edited(self) -> bool:
        """Whether edits may come, so that it pays to keep the parts of large statements."""

    def on_invalidated(self, analysis: "DirectoryAnalysis", paths: Iterable[Path]) -> None:
        """What `analysis` has to say about these files may have changed."""


class DirectoryAnalysis:
    """One directory under one profile: its index, the Facts of its units, and which of those are dirty."""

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
        self.parts_evaluated = 0
        """How many rounds of long loops and entries of large bodies have been evaluated, and not reused."""
        self._constants = Constants(directory, profile, self.index)
        self._summarised = EMPTY, q.StateSummary(directory)
        self._links: list[Link] | None = None
        self._link_answers: dict[q.ModuleAt | q.ExportsAt, object] = {}
        self._memos: dict[Unit, Memo] = {}
        self._reusable: dict[Unit, Reusable | None] = {}
        self._under_way: dict[Unit, UnitRun] = {}
        """The checks that have begun. One that is here between two steps has paused."""
        self._dirty: dict[Path, dict[Unit, None]] = {}
        self._readers: defaultdict[object, set[Unit]] = defaultdict(set)
        self._reporting_in: defaultdict[Path, set[Unit]] = defaultdict(set)
        """For each file, the units that have findings or `?` points in it."""
        self._collisions = NameCollisions()
        self.conflict_index = Conflicts(self.index.position, partial(host.on_invalidated, self))
        self._directory_answers: dict[Query[Any], object] = {}
        self._dependents: dict[DirectoryAnalysis, set[Query[object]]] = {}
        self._module: Module | None = None

    # Edits

    def update(self, path: Path, document: Document | None, removed: Iterable[Chunk], added: Iterable[Chunk]) -> None:
        """Take in the chunks that an edit of a file has removed and added. `document` is None if the file has gone."""
        index = self.index
        old = [unit for chunk in removed for unit in index.units_in(chunk)]
        earlier = old[0].scopes if old else None
        new = [unit for chunk in added for unit in units_of(path, chunk, earlier)]
        if _is_only_moved(old, new):
            self._move(old, new)
            return
        inherited = self._reusable.get(old[0]) if old else None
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
            for key in unit.dependencies:
                self._readers[key].add(unit)
        if inherited and new:
            self._reusable[new[0]] = inherited
        changed = {key.namespace for key, before in declared.items() if index.declares(key) != before}
        self._links = None
        flipped = [q.Used(key) for key, before in used.items() if index.is_used(key) != before]
        self._mark_dirty([*declared, *map(q.Names, changed), *flipped])
        self.host.on_invalidated(self, [path])
        self.changed()

    def _move(self, units: list[Unit], moved: list[Unit]) -> None:
        """Keep the units of a chunk whose comments or blanks were edited. What others read of them still holds.

        Their readers become dirty all the same, since the marks of a later edit stop at a dirty unit.
        """
        self.index.move(units, moved)
        for unit in units:
            self._constants.forget(unit)
            self._store(unit, None)
            self._dirty.setdefault(unit.path, {})[unit] = None
        self._mark_dirty(unit.defines for unit in units if unit.defines)
        self.host.on_invalidated(self, [units[0].path])

    def changed(self) -> None:
        """Tell all who depend on this directory, however indirectly."""
        seen, pending = {self}, [self]
        while pending:
            analysis = pending.pop()
            analysis._module, analysis._link_answers = None, {}
            analysis._review()
            for dependent, queries in list(analysis._dependents.items()):
                dependent._mark_dirty(queries)
                if dependent not in seen:
                    seen.add(dependent)
                    pending.append(dependent)

    def retire(self) -> None:
        """Take this analysis out of use. Those that follow it ask the host for its directory again."""
        self._directory_answers = {}
        self.changed()
        self._dependents = {}

    def forget_followers(self, gone: Container["DirectoryAnalysis"]) -> None:
        self._dependents = {other: queries for other, queries in self._dependents.items() if other not in gone}

    def follow(self, other: "DirectoryAnalysis", query: Query[object] | None = None) -> None:
        """Note that the answer to `query` depends on another directory. A directory query need not be named."""
        queries = other._dependents.setdefault(self, set())
        if query:
            queries.add(query)

    def _review(self) -> None:
        """Answer the directory queries again, and mark their readers as dirty only where an answer has changed.

        One whose readers are all dirty is left for them to ask, since answering it may take a check.
        """
        before, self._directory_answers = self._directory_answers, {}
        read = [query for query in before if not all(map(self.is_dirty, self._readers.get(query, ())))]
        try:
            changed = [query for query in read if self.answer(query) != before[query]]
        except Exception:
            changed = read  # Checking the readers asks again, and reports the failure.
        self._mark_dirty(changed)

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
        self._constants.forget(unit)
        self._reusable.pop(unit, None)
        self._mark_clean(unit)
        self._store(unit, None)
        self._stop_reading(unit, unit.dependencies)

    def _mark_clean(self, unit: Unit) -> None:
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
            self._stop_reading(unit, set(map(_topic, old.reads)) - unit.dependencies.keys())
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
        self.conflict_index.update(unit, memo.facts if memo else None)
        if paths := paths - {unit.path}:
            self.host.on_invalidated(self, paths)

    # Checking on demand

    def is_checked(self, path: Path | None = None) -> bool:
        return not self._dirty if path is None else path not in self._dirty

    def is_ready(self, path: Path | None = None) -> bool:
        """Whether it is checked, and the rules across resources have caught up too."""
        return self.is_checked(path) and self.conflict_index.is_current(path)

    def ensure_checked(self, path: Path | None = None) -> None:
        """Check what one file needs, or the whole directory."""
        files = list(self._dirty.values()) if path is None else [self._dirty.get(path, {})]
        self._check_in_order([unit for dirty in files for unit in dirty])

    def step(self, path: Path | None = None) -> None:
        """Check a few dirty units of one file, or one of any file, and what they need."""
        dirty = next(iter(self._dirty.values())) if path is None else self._dirty[path]
        self._check_in_order(list(islice(dirty, 1 if path is None else _STEP)))

    def get_ready(self, path: Path | None = None) -> None:
        """Take a step if one is needed. After the last, have the rules across resources catch up."""
        if not self.is_checked(path):
            self.step(path)
        if self.is_checked(path):
            self.conflict_index.catch_up(path)

    def facts(self, unit: Unit) -> Facts:
        return self._memo(unit).facts.complete()

    def value(self, unit: Unit) -> v.Value:
        """The value of a binding or an output. It costs less than all the Facts of a large statement."""
        return self._memo(unit).facts.value

    def _memo(self, unit: Unit) -> Memo:
        if self.is_dirty(unit):
            self._check_in_order([unit])
        return self._memos[unit]

    def early_facts(self, path: Path) -> list[Facts] | None:
        """What the first round has found in the long loop of a file that has just been edited, while the rest run.

        None if there is no such loop, or if any other finding of the file would have to be left out.
        """
        early = []
        for unit in self._dirty.get(path, ()):
            run = self._under_way.get(unit)
            if unit not in self._memos and run and run.early_findings is not None:
                early.append(early_facts(unit, run.early_findings))
            elif unit not in self._memos or unit in self._reporting_in.get(path, ()):
                return None
        return early or None

    def facts_reporting_in(self, path: Path) -> list[Facts]:
        """The Facts with findings or `?` points in a file, which need not be in this directory."""
        return [self._memos[unit].facts for unit in self._reporting_in.get(path, ()) if not self.is_dirty(unit)]

    def collisions(self, path: Path) -> list[Finding]:
        """The findings in a file on anonymous resources of one name. Each takes two units, so no Facts hold it."""
        while outdated := list(filter(self.is_dirty, self._collisions.colliding_units(path))):
            self._check_in_order(outdated)
        return list(self._collisions.findings(path, self.index.position))

    def conflicts(self, path: Path) -> list[Finding]:
        """The findings in a file of the rules across resources. Those that a module has by itself are left to it."""
        if not self.conflict_index.has_found(path) and self.early_facts(path):
            return []
        found = self._settled_conflicts(path)
        modules = []
        if any(each.is_inside_one_call() for each in found):
            modules = reachable(self.modules(), DirectoryAnalysis.modules)
        files = [(module, file) for module in modules for file in module.index.documents]
        return findings_of(found, {each.signature() for one, file in files for each in one._settled_conflicts(file)})

    def _settled_conflicts(self, path: Path) -> list[Found]:
        """The conflicts in a file, once no dirty unit can take one back."""
        while True:
            found = self.conflict_index.found_in(path)
            if outdated := [party.unit for each in found for party in each.parties() if self.is_dirty(party.unit)]:
                self._check_in_order(outdated)
            elif self._dirty and any(each.conflict.rests_on_absence for each in found):
                self.ensure_checked()
            else:
                return found

    def files_with_findings(self) -> list[Path]:
        return list(self._reporting_in)

    def module(self) -> Module:
        self.ensure_checked()
        if self._module is None:
            ordered = components(self.index.units(), lambda unit: dependencies(self.index, unit).values())
            memos = [self._memos[unit] for group in ordered for unit in group]
            self._module = module_of(self, self.index, memos, readable=not self.unreadable)
        return self._module

    def imported_module(self, data: v.Data) -> Module | None:
        """The module behind the value of a `use` of this directory."""
        if not isinstance(data, v.ModuleImport) or data.importer != self.directory:
            return None
        module = self.answer(q.ModuleAt(data.source))
        return module if isinstance(module, Module) else None

    def is_dirty(self, unit: Unit) -> bool:
        return unit in self._dirty.get(unit.path, ())

    def _check_in_order(self, roots: list[Unit]) -> None:
        for group in in_dependency_order(self.index, roots, self.is_dirty):
            # During a pause, someone else may have had these checked. A cycle is checked whole or not at all.
            if self.is_dirty(next(iter(group))):
                with uninterrupted() if any(group.values()) else nullcontext():
                    for unit, cycle_edges in group.items():
                        self._refresh(unit, cycle_edges)
                pause()

    def _refresh(self, unit: Unit, cycle_edges: CycleEdges) -> None:
        memo = self._memos.get(unit)
        if memo and not cycle_edges and self._still_holds(memo):
            if foreign := _paths(memo.facts) - {unit.path}:
                self.host.on_invalidated(self, foreign)
        else:
            checked = self._check(unit, cycle_edges)
            if self.is_dirty(unit):
                self._store(unit, checked)
        self._mark_clean(unit)

    def _check(self, unit: Unit, cycle_edges: CycleEdges) -> Memo:
        self.checks += 1
        run = self._under_way[unit] = UnitRun(self, cycle_edges=cycle_edges)
        if self.host.is_being_edited() and not cycle_edges:
            run.reusable = Reusable(self._reusable.get(unit))
        memo = None
        try:
            memo = Memo(check(unit, run), run.reads, cycle_edges)
            return memo
        finally:
            self._under_way.pop(unit, None)
            if run.reusable:
                self.parts_evaluated += run.reusable.evaluated
                self._reusable[unit] = run.reusable.end(is_complete=memo is not None)

    def _still_holds(self, memo: Memo) -> bool:
        """Whether every query that a unit read has the same answer now."""
        try:
            return not memo.cycle_edges and all(self.answer(query) == seen for query, seen in memo.reads.items())
        except Exception:
            return False  # Checking the unit asks again, and reports the failure.

    # Links and state

    def links(self) -> list[Link]:
        """Each `use` and `upstream_state`, in order. This is the one place that says where their sources lead."""
        if self._links is None:
            units = sorted(self.index.declaring(NameKey(Namespace.LINK)), key=self.index.position)
            self._links = [Link(unit, self._constants.source(unit)) for unit in units]
        return self._links

    def linked(self, source: str, as_module: bool) -> "DirectoryAnalysis":
        """The directory that a `source` names."""
        return self.host.linked(self, source, as_module)

    def target(self, link: Link) -> "DirectoryAnalysis | None":
        """The directory that a link leads to; None if the link is unknown."""
        return None if link.source is None else self.linked(link.source, link.is_module)

    def modules(self) -> list["DirectoryAnalysis"]:
        """The directories that this one imports."""
        return self._targets(link for link in self.links() if link.is_module)

    def neighbours(self) -> list["DirectoryAnalysis"]:
        """The directories that this one imports, or whose state it reads."""
        return self._targets(self.links())

    def _targets(self, links: Iterable[Link]) -> list["DirectoryAnalysis"]:
        return list(dict.fromkeys(filter(None, map(self.target, links))))

    def backend(self) -> Backend | Unreadable:
        """Where the sources say that the state is kept."""
        return written_backend(self.index, self._constants)

    def release(self) -> Decision:
        """The releases of Carina that this configuration may be running, and why."""
        state = self._state_summary()
        versions = self.profile.installed._replace(state=state.version, carina=state.carina_version)
        return decide_release(self.profile.dialect, versions)

    def profile_for(self, state: State) -> Profile:
        """The profile under which to analyse this directory for a plan against a state.

        It is another one only if that state shows something else of the release than the one that checking read.
        """
        summary = _summary(self.directory, state)
        return self.profile if summary == self._state_summary() else _with_planned_state(self.profile, summary)

    def _state_summary(self) -> q.StateSummary:
        planned = self.profile.planned_state
        if planned and planned.directory == self.directory:
            return planned
        state = self.answer(q.StateOf(self.directory)) or EMPTY
        if self._summarised[0] is not state:
            self._summarised = state, _summary(self.directory, state)
        return self._summarised[1]

    # Answers

    def answer(self, query: Query[Answer]) -> Answer:
        return cast(Answer, self._answer(cast(q.AnyQuery, query)))

    def _answer(self, query: q.AnyQuery) -> object:
        match query:
            case q.MeaningOf():
                unit = self.index.first(query.key)
                return unit and query.of(self._memo(unit).facts.meaning)
            case q.ResourceNamed():
                unit = self.index.first(query.key)
                return self._memo(unit).addresses().find(query.name) if unit else Undeclared(None)
            case q.Names() | q.Declaring() | q.FirstDuplicate() | q.Precedes() | q.Used():
                return self.index.answer(query)
            case q.SourceOf():
                return self._constants.source(query.unit)
            case q.ModuleAt() | q.ExportsAt():
                if query not in self._link_answers:
                    found = module_at(self, query) if isinstance(query, q.ModuleAt) else exports_at(self, query)
                    self._link_answers[query] = found
                return self._link_answers[query]
            case _:
                if query not in self._directory_answers:
                    self._directory_answers[query] = self._directory_answer(query)
                return self._directory_answers[query]

    def _directory_answer(self, query: q.DirectoryQuery) -> object:
        match query:
            case q.Releases():
                return self.release().releases
            case q.WrittenLoopNamings():
                return written_loop_namings(self.index)
            case q.HistoryOfLoops():
                return loop_history(self, self._state_summary().rows)
            case q.RarerTagStyle():
                return rarer_tag_style(self)
            case q.DefaultTagKeys():
                return default_tag_keys(self.index, self._constants)
            case q.LoopTooMany():
                return loop_too_many(self)
            case q.StateOf(directory):
                owner = self if directory == self.directory else self.host.analysis(directory)
                self.follow(owner)
                return self.host.state(owner.directory, owner.backend(), Part.WHOLE if owner is self else Part.EXPORTS)
            case _:
                assert_never(query)


def _is_only_moved(old: list[Unit], new: list[Unit]) -> bool:
    """Whether the new units are the old ones with other comments or blanks. Line breaks decide which tags count."""
    if not new or len(old) != len(new) or new[0].chunk.shift is None or new[0].chunk is not new[-1].chunk:
        return False
    if new[0].chunk.statement is not old[0].chunk.statement or len(old[0].shifts) >= _MOST_SHIFTS:
        return False
    return all(len(before.tag_keys) == len(after.tag_keys) for before, after in zip(old, new, strict=True))


def _topic(query: Query[object]) -> object:
    """What a change of the answer is announced under. All questions about one name share its key."""
    return query.key if isinstance(query, _ABOUT_ONE_NAME) else query


def _paths(facts: Facts) -> set[Path]:
    """The files in which a unit has findings or `?` points."""
    return {each.site.unit.path for each in facts.findings} | {each.site.unit.path for each in facts.unchecked}


def _summary(directory: Path, state: State) -> q.StateSummary:
    rows = name_tree(row.address.identity for row in state.rows)
    return q.StateSummary(directory, state.version, state.carina_version, rows)


@lru_cache(maxsize=64)
def _with_planned_state(profile: Profile, state: q.StateSummary) -> Profile:
    """The same object each time, so that the workspace keeps one analysis for it."""
    return dataclasses.replace(profile, planned_state=state)
