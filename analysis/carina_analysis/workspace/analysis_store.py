"""The analysis of each directory under each profile that it is met in: made on demand, dropped when out of reach."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from carina_analysis.crashes import describe_crash
from carina_analysis.semantics.api import DirectoryAnalysis, Profile, StateOf, reachable
from carina_analysis.state.backend import Backend
from carina_analysis.state.model import State, Unreadable
from carina_analysis.state.reader import Part
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.policy import effective_severity
from carina_analysis.workspace.profiles import Profiles
from carina_analysis.workspace.reports import Diagnostic
from carina_analysis.workspace.sources import SourceChange, Sources
from carina_analysis.workspace.states import States

_BATCH = 50
"""Chunks indexed in one step."""


class _Batch(NamedTuple):
    """Some chunks of a file that are still to be indexed."""

    path: Path
    document: Document
    chunks: Sequence[Chunk]


class AnalysisStore:
    """Makes and keeps the analyses. It is their `Host`: they reach files and one another through it."""

    def __init__(self, sources: Sources, states: States, profiles: Profiles) -> None:
        self.profiles = profiles
        self.sources = sources
        self.states = states
        self.on_dirty: list[Callable[[DirectoryAnalysis, Iterable[Path]], None]] = []
        """Called with an analysis that has work to do, and the files in which its findings may have changed."""
        self.failures: dict[Path, str] = {}
        """The directories in which a bug of ours struck outside any statement, each with the message that says so."""
        self._by_directory: dict[Path, dict[Profile, DirectoryAnalysis]] = {}
        self._backlogs: dict[DirectoryAnalysis, deque[_Batch]] = {}
        self._links: dict[tuple[Path, str], Path] = {}

    def analysis(self, directory: Path, profile: Profile | None = None) -> DirectoryAnalysis:
        return self._indexed(self._created(directory, profile or self._profile(directory)))

    @contextmanager
    def isolated(self, directory: Path) -> Iterator[None]:
        """Let an exception in the block cost only this directory, which is set aside until one of its files changes."""
        try:
            yield
        except Exception as error:
            if directory not in self.failures:
                self.failures[directory] = describe_crash(error)
                for analysis in self._by_directory.get(directory, {}).values():
                    self.on_invalidated(analysis, [directory, *self.files(directory)])
                    self._update_problems(analysis)

    def files(self, directory: Path) -> list[Path]:
        """The source files that have been loaded of a directory."""
        folder = self.sources.loaded(directory)
        return list(folder.documents) if folder else []

    def linked(self, origin: DirectoryAnalysis, source: str, as_module: bool) -> DirectoryAnalysis:
        if (link := (origin.directory, source)) not in self._links:
            self._links[link] = self.sources.real(origin.directory / source)
        return self.analysis(self._links[link], origin.profile if as_module else None)

    def state(self, directory: Path, backend: Backend | Unreadable, part: Part) -> State | None:
        return self.states.known(directory, backend, part)

    def is_being_edited(self) -> bool:
        return bool(self.sources.open_files)

    def on_invalidated(self, analysis: DirectoryAnalysis, paths: Iterable[Path]) -> None:
        for callback in self.on_dirty:
            callback(analysis, paths)

    def existing(self, directory: Path) -> list[DirectoryAnalysis]:
        """The analyses that have been made of a directory, one for each profile."""
        return [self._indexed(analysis) for analysis in self._by_directory.get(directory, {}).values()]

    def load_in_steps(self, directory: Path) -> Iterator[None]:
        """Parse and index a directory in small steps. It may be asked for, or edited, between any two."""
        with self.isolated(directory):
            yield from self.sources.load_in_steps(directory)
        analysis = self._created(directory, self._profile(directory))
        while self._index_more(analysis):
            yield

    def apply(self, change: SourceChange) -> None:
        """Pass a file's change on to the analyses of its directory."""
        for analysis in self.existing(change.path.parent):
            with self.isolated(analysis.directory):
                analysis.update(*change)
            self._update_problems(analysis)

    def update_problems(self, directory: Path) -> None:
        """Tell the analyses of a directory which of its files cannot be read."""
        for analysis in self.existing(directory):
            self._update_problems(analysis)

    def support_problems(self, analysis: DirectoryAnalysis) -> list[Diagnostic]:
        """What is wrong with the settings, schema and state files that an analysis uses."""
        problems = []
        with self.isolated(analysis.directory):
            analysis.answer(StateOf(analysis.directory))
            rules = self.profiles.settings(analysis.profile).rules
            for problem in self.profiles.problems(analysis.profile) + self.states.problems(analysis.directory):
                if severity := effective_severity(rules, Code(problem.code), problem.severity):
                    problems.append(problem._replace(severity=severity))
        return problems

    def links_hold(self) -> Iterator[bool]:
        """For each `source`, whether it still leads where it did. A symbolic link on the way may have changed."""
        return (self.sources.real(origin / source) == target for (origin, source), target in list(self._links.items()))

    def keep(self, needed: Iterable[DirectoryAnalysis]) -> set[Path]:
        """Drop all but these and what they lead to. Returns the directories that remain."""
        self._links = {}
        kept = set(reachable(needed, self._neighbours))
        known = {analysis for analyses in self._by_directory.values() for analysis in analyses.values()}
        dropped = known - kept
        self._by_directory, self._backlogs = {}, {}
        for analysis in kept:
            self._by_directory.setdefault(analysis.directory, {})[analysis.profile] = analysis
        for analysis in known:
            analysis.forget_followers(dropped)
        for analysis in dropped:
            analysis.retire()
        self.failures = {place: message for place, message in self.failures.items() if place in self._by_directory}
        return set(self._by_directory)

    def _profile(self, directory: Path) -> Profile:
        if directory not in self.failures:
            with self.isolated(directory):
                return self.profiles.profile(directory)
        return self.profiles.default()

    def _neighbours(self, analysis: DirectoryAnalysis) -> list[DirectoryAnalysis]:
        with self.isolated(analysis.directory):
            return analysis.neighbours()
        return []

    def _created(self, directory: Path, profile: Profile) -> DirectoryAnalysis:
        if profile not in self._by_directory.get(directory, ()):
            with self.isolated(directory):
                self.sources.folder(directory)
            documents = self.sources.folder(directory).documents
            analysis = self._by_directory.setdefault(directory, {})[profile] = DirectoryAnalysis(
                self, directory, profile
            )
            self._update_problems(analysis)
            self._backlogs[analysis] = deque(
                _Batch(path, document, document.chunks[first : first + _BATCH])
                for path, document in documents.items()
                for first in range(0, len(document.chunks) or 1, _BATCH)
            )
        return self._by_directory[directory][profile]

    def _indexed(self, analysis: DirectoryAnalysis) -> DirectoryAnalysis:
        while self._index_more(analysis):
            pass
        return analysis

    def _index_more(self, analysis: DirectoryAnalysis) -> bool:
        if not (backlog := self._backlogs.get(analysis)):
            self._backlogs.pop(analysis, None)
            return False
        batch = backlog.popleft()
        with self.isolated(analysis.directory):
            analysis.update(batch.path, batch.document, (), batch.chunks)
        return True

    def _update_problems(self, analysis: DirectoryAnalysis) -> None:
        folder = self.sources.folder(analysis.directory)
        # The index of a failed directory may lack declarations, which its users must not take for absent.
        unreadable = set(folder.documents if analysis.directory in self.failures else folder.problems)
        if (analysis.problem, analysis.unreadable) != (folder.problem, unreadable):
            analysis.problem, analysis.unreadable = folder.problem, unreadable
            self.on_invalidated(analysis, folder.documents)
            analysis.changed()
