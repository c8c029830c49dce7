"""The workspace: it keeps the analyses in step with buffers and disk, and knows whose findings are to be shown."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from carina_analysis.semantics.api import DirectoryAnalysis, Finding, Profile, StateOf, limits
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.workspace.analysis_store import AnalysisStore
from carina_analysis.workspace.diagnostics import Placing
from carina_analysis.workspace.discovery import Explorer
from carina_analysis.workspace.files import read_text
from carina_analysis.workspace.module_graph import ModuleGraph, imports_of
from carina_analysis.workspace.plugins import PluginFiles, has_provider_block
from carina_analysis.workspace.profiles import Options, Profiles
from carina_analysis.workspace.reports import Diagnostic, Unchecked
from carina_analysis.workspace.sources import Sources
from carina_analysis.workspace.states import States

__all__ = ["Options", "Workspace"]

_SWEEP_AFTER = 1_000
"""Edits. Each letter typed in a `source` or a state's `path` leaves a place behind that would be watched for ever."""


class Workspace:
    """All paths are canonical."""

    def __init__(self, options: Options, lender: "Workspace | None" = None) -> None:
        """One that is made for a moment, and never polled, may share the schemas and states of a `lender`."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.STACK_FRAMES))
        self.options = options
        self.sources = Sources(self._source_changed)
        self.plugin_files = PluginFiles()
        self.states: States = lender.states if lender else States()
        self.module_graph = ModuleGraph([], {})
        profiles = lender.profiles if lender else self._new_profiles()
        self._analyses: AnalysisStore = AnalysisStore(self.sources, self.states, profiles, self._on_invalidated)
        self._explorer = Explorer(self._analyses.prepare, self._doubt_roles)
        self._given: set[Path] = set()
        self._roots: dict[Path, DirectoryAnalysis] = {}
        self._imports: dict[DirectoryAnalysis, dict[DirectoryAnalysis, bool]] = {}
        # What is left to do. Dictionaries serve as ordered sets.
        self._unsurveyed: dict[DirectoryAnalysis, None] = {}
        """Those whose imports may have changed."""
        self._unchecked: dict[DirectoryAnalysis, None] = {}
        self._roles_in_doubt = self._links_in_doubt = False
        self._edits_since_sweep = 0
        self._stale: set[Path] = set()
        self._pointing: dict[Path, set[Path]] = {}
        """For a file, those whose diagnostics have related locations in it."""
        self._noted: dict[DirectoryAnalysis, list[Diagnostic]] = {}
        """What was wrong with each one's settings, schema and state files when it was last checked."""

    @property
    def profiles(self) -> Profiles:
        return self._analyses.profiles

    # What the editor or the command line says

    def add_folder(self, path: Path) -> None:
        self._explorer.add_folder(path)

    def remove_folder(self, path: Path) -> None:
        self._explorer.remove_folder(path)

    def add_configurations(self, directories: Iterable[Path]) -> None:
        self._given.update(directories)
        self._arrange()

    def open(self, path: Path, text: str) -> None:
        self.sources.open(path, text)
        self._stale.add(path)
        if path.parent not in self._roots:
            self._arrange()

    def edit(self, path: Path, start: int, end: int, text: str) -> None:
        self.sources.edit(path, start, end, text)

    def replace(self, path: Path, text: str) -> None:
        self.sources.open(path, text)

    def close(self, path: Path) -> None:
        self.sources.close(path)
        self._arrange()

    def disk_changed(self, path: Path) -> None:
        if any(map(self.profiles.watch.is_outdated, [*self.profiles.watch.at_or_below(path), path.parent])):
            self._start_over()
        for file in self.states.watch.at_or_below(path):
            self._state_changed(file)
        for directory in filter(self.sources.loaded, [path.parent, *self.sources.watch.at_or_below(path)]):
            self.sources.rescan(directory, forced=path)
            self._analyses.describe(directory)
        self._explorer.disk_changed(path)
        self._links_in_doubt = True

    def use_plugins(self, allowed: bool) -> None:
        if allowed != self.options.plugins:
            self.options = replace(self.options, plugins=allowed)
            self.plugins_changed()

    def plugins_changed(self) -> None:
        """Call this once plugins have been read in the background."""
        self.plugin_files.unread.clear()
        self._start_over()

    def discard(self) -> None:
        """Let go of every analysis. The garbage collector cannot, since their cycles lead through hidden values."""
        self._analyses.keep(())
        self.module_graph = ModuleGraph([], {})
        for held in (self._roots, self._imports, self._unsurveyed, self._unchecked, self._noted):
            held.clear()

    def poll(self) -> Iterator[None]:
        """Look for changes on disk, in small steps."""
        if self._edits_since_sweep >= _SWEEP_AFTER:
            self._sweep()
        for watch in (self.profiles.watch, self.states.watch, self.sources.watch, self._explorer.watch):
            for path in watch:
                if watch.is_outdated(path):
                    self.disk_changed(path)
                yield
        in_doubt, self._links_in_doubt = self._links_in_doubt, False
        for holds in self._analyses.links_hold() if in_doubt else ():
            if not holds:
                self._start_over()
                return
            yield

    # Checking

    def work(self) -> bool:
        """Do one small step of what nobody is waiting for. False if nothing was left."""
        if self._unsurveyed:
            self._survey(self._unsurveyed.popitem()[0])
        elif self._roles_in_doubt:
            self._arrange()
        elif self._unchecked:
            self._check_more(next(iter(self._unchecked)))
        else:
            return self._explorer.step()
        return True

    def advance(self, path: Path) -> bool:
        """Do one small step of what a file's findings need. False if no more is needed."""
        for analysis in self.views(path.parent):
            if not analysis.is_checked(path):
                analysis.step(path)
                return not self._is_checked(path)
        return False

    def finish(self) -> None:
        """Do all the work that is left."""
        while self.work():
            if not (self._unsurveyed or self._roles_in_doubt):
                for analysis in list(self._unchecked):
                    if analysis in self.module_graph.reported:
                        analysis.ensure_checked()
                    self._check_more(analysis)

    def take_stale(self) -> set[Path]:
        stale, self._stale = self._stale, set()
        return stale

    def is_ready(self, path: Path) -> bool:
        return not (self._unsurveyed or self._roles_in_doubt) and self._is_checked(path)

    def analysis(self, directory: Path, profile: Profile | None = None) -> DirectoryAnalysis:
        return self._analyses.analysis(directory, profile)

    def linked(self, origin: DirectoryAnalysis, source: str, as_module: bool) -> DirectoryAnalysis:
        return self._analyses.linked(origin, source, as_module)

    def views(self, directory: Path) -> list[DirectoryAnalysis]:
        """The analyses whose findings are shown for a directory."""
        return self.module_graph.by_directory.get(directory, [])

    def diagnostics(self, path: Path) -> list[Diagnostic]:
        if self.document(path) is None:
            return self._other_problems().get(path, [])
        found = self._placing(path).diagnostics()
        for diagnostic in found:
            for note in diagnostic.related:
                self._pointing.setdefault(note.location.path, set()).add(path)
        return found

    def findings(self, path: Path) -> list[tuple[Finding, Diagnostic]]:
        """What is behind the diagnostics of a source file."""
        return [] if self.document(path) is None else list(self._placing(path).findings())

    def unchecked(self, path: Path) -> list[Unchecked]:
        return [] if self.document(path) is None else self._placing(path).unchecked()

    def files(self) -> list[Path]:
        """All that can have diagnostics."""
        sources = {path for analysis in self.module_graph.reported for path in analysis.index.documents}
        return sorted(sources | self._other_problems().keys())

    def document(self, path: Path) -> Document | None:
        return self.sources.document(path)

    def line_text(self, path: Path, line: int) -> str:
        """Nothing of a state file is shown, since it may hold secrets."""
        if (document := self.document(path)) is not None:
            return document.line_text(line) if line < document.line_count else ""
        lines = [] if path in list(self.states.watch) else read_text(path)[0].replace("\r\n", "\n").split("\n")
        return lines[line] if line < len(lines) else ""

    def _is_checked(self, path: Path) -> bool:
        return all(analysis.is_checked(path) for analysis in self.views(path.parent))

    def _placing(self, path: Path) -> Placing:
        for analysis in self.views(path.parent):
            analysis.ensure_checked(path)
        return Placing(path, self.sources, self.module_graph, self.profiles)

    def _other_problems(self) -> dict[Path, list[Diagnostic]]:
        by_file: dict[Path, list[Diagnostic]] = {}
        for diagnostic in sorted(
            {each for analysis in self.module_graph.reported for each in self._problems_of(analysis)}
        ):
            by_file.setdefault(diagnostic.location.path, []).append(diagnostic)
        return by_file

    def _problems_of(self, analysis: DirectoryAnalysis) -> list[Diagnostic]:
        analysis.answer(StateOf(analysis.directory))
        return self.profiles.problems(analysis.profile) + self.states.problems(analysis.directory)

    # Keeping up

    def _on_invalidated(self, analysis: DirectoryAnalysis, paths: Iterable[Path]) -> None:
        self._unsurveyed[analysis] = self._unchecked[analysis] = None
        if analysis in self.module_graph.reported:
            self._stale.update(paths)

    def _doubt_roles(self) -> None:
        self._roles_in_doubt = True

    def _source_changed(
        self, path: Path, document: Document | None, removed: Sequence[Chunk], added: Sequence[Chunk]
    ) -> None:
        self._stale |= self._pointing.pop(path, set())
        directory = path.parent
        for analysis in self._analyses.of(directory):
            self._edits_since_sweep += 1
            analysis.update(path, document, removed, added)
        self._analyses.describe(directory)
        if has_provider_block((*removed, *added)) and self.profiles.follow_blocks(directory):
            # The analysis under the former context stays, since the next keystroke may well mend the block.
            for analysis in self._analyses.of(directory):
                self._stale.update(analysis.index.documents)
                analysis.changed()
            self._arrange()

    def _state_changed(self, path: Path) -> None:
        self._stale.add(path)
        for directory in self.states.forget(path):
            for analysis in self._analyses.of(directory):
                self._on_invalidated(analysis, ())
                analysis.changed()

    def _survey(self, analysis: DirectoryAnalysis) -> None:
        if analysis in self.module_graph.reported or analysis is self._roots.get(analysis.directory):
            imports = imports_of(analysis)
            if imports != self._imports.get(analysis, {}):
                self._imports[analysis] = imports
                self._doubt_roles()

    def _check_more(self, analysis: DirectoryAnalysis) -> None:
        is_reported = analysis in self.module_graph.reported
        if is_reported and not analysis.is_checked():
            analysis.step()
            return
        del self._unchecked[analysis]
        before, problems = self._noted.pop(analysis, []), self._problems_of(analysis) if is_reported else []
        if problems:
            self._noted[analysis] = problems
        if problems != before:
            self._stale.update(problem.location.path for problem in before + problems)

    def _arrange(self) -> None:
        self._roles_in_doubt = False
        directories = self._given | self._explorer.found | {path.parent for path in self.sources.open_files}
        former, self._roots = self._roots, {path: self.analysis(path) for path in sorted(directories, key=str)}
        self._unsurveyed |= {root: None for path, root in self._roots.items() if former.get(path) is not root}
        before, self.module_graph = self.module_graph, ModuleGraph(list(self._roots.values()), self._imports)
        for analysis in {**before.reported, **self.module_graph.reported}:
            if before.of(analysis) != self.module_graph.of(analysis):
                self._stale.update(analysis.index.documents, analysis.files_with_findings())
                self._on_invalidated(analysis, ())

    def _new_profiles(self) -> Profiles:
        return Profiles(self.options, self.sources, self.plugin_files)

    def _start_over(self) -> None:
        """Settings and schemas change rarely and bear on everything. The syntax trees stay."""
        self._analyses.keep(())
        self._analyses.profiles = self._new_profiles()
        self._imports = {}
        self._arrange()

    def _sweep(self) -> None:
        self._edits_since_sweep = 0
        needed = {*self._roots.values(), *self.module_graph.reported}
        self._imports = {analysis: imports for analysis, imports in self._imports.items() if analysis in needed}
        directories = self._analyses.keep(needed.union(*self._imports.values()))
        for known in (self.sources, self.profiles, self.states):
            known.keep(directories)
