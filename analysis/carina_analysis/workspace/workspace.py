"""The workspace: it keeps the analyses in step with buffers and disk, and knows whose findings are to be shown."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from carina_analysis.semantics.engine.analysis import Analysis
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.facts import Finding
from carina_analysis.semantics.model.queries import Context, StateOf
from carina_analysis.state.backend import Backend
from carina_analysis.state.model import State, Unreadable
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.workspace.discovery import walk
from carina_analysis.workspace.files import Listing, is_directory, is_walked, read_text, real
from carina_analysis.workspace.placing import Placing
from carina_analysis.workspace.plugins import PluginFiles, has_provider_block
from carina_analysis.workspace.profiles import Options, Profiles
from carina_analysis.workspace.reports import Diagnostic, Unchecked
from carina_analysis.workspace.roles import Roles, imports_of
from carina_analysis.workspace.sources import Sources
from carina_analysis.workspace.states import States
from carina_analysis.workspace.watching import Watch

__all__ = ["Options", "Workspace"]


class Workspace:
    """All paths are canonical."""

    def __init__(self, options: Options) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.STACK_FRAMES))
        self.options = options
        self.sources = Sources(self._source_changed)
        self.plugin_files = PluginFiles()
        self.profiles = Profiles(options, self.sources, self.plugin_files)
        self.states = States()
        self.roles = Roles([], {})
        self._analyses: dict[Path, dict[Context, Analysis]] = {}
        self._links: dict[tuple[Path, str], Path] = {}
        self._folders: dict[Path, set[Path]] = {}
        """Each workspace folder with the directories seen below it."""
        self._walks: list[tuple[Path, Iterator[tuple[Path, Listing]]]] = []
        self._walked = Watch()
        self._found: set[Path] = set()
        self._roots: set[Path] = set()
        self._imports: dict[Analysis, dict[Analysis, bool]] = {}
        self._disturbed: dict[Analysis, None] = {}
        """Those with checking to do, or whose imports may have changed."""
        self._stale: set[Path] = set()
        self._pointing: dict[Path, set[Path]] = {}
        """For a file, those whose diagnostics have related locations in it."""
        self._other_files: set[Path] = set()
        """Settings, schema and state files that had diagnostics."""

    # What the editor or the command line says

    def add_folder(self, path: Path) -> None:
        if path not in self._folders:
            self._folders[path] = set()
            self._walks.append((path, walk(path, self._folders[path], self._walked)))

    def remove_folder(self, path: Path) -> None:
        gone = self._folders.pop(path, set()).difference(*self._folders.values())
        self._walks = [(folder, steps) for folder, steps in self._walks if folder != path]
        self._found -= gone
        for directory in gone:
            self._walked.discard(directory)
        self._arrange()

    def add_configurations(self, directories: Iterable[Path]) -> None:
        self._found.update(directories)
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
        below = [directory for directory in self.sources.watch.at_or_below(path) if self.sources.loaded(directory)]
        for directory in [path.parent, *below]:
            if self.sources.loaded(directory):
                self.sources.rescan(directory, forced=path)
                for analysis in self._analyses.get(directory, {}).values():
                    self._describe(analysis)
        self._rediscover(path)
        if any(real(origin / source) != target for (origin, source), target in self._links.items()):
            self._start_over()

    def use_plugins(self, allowed: bool) -> None:
        if allowed != self.options.plugins:
            self.options = replace(self.options, plugins=allowed)
            self.plugins_changed()

    def plugins_changed(self) -> None:
        """Call this once plugins have been read in the background."""
        self.plugin_files.unread.clear()
        self._start_over()

    def poll(self) -> Iterator[None]:
        for watch in (self.profiles.watch, self.states.watch, self.sources.watch, self._walked):
            for path in watch:
                if watch.is_outdated(path):
                    self.disk_changed(path)
                yield

    # Checking

    def work(self) -> bool:
        """Do one small step of what nobody is waiting for. False if nothing was left."""
        if self._disturbed:
            analysis = next(iter(self._disturbed))
            if analysis in self.roles.reported and not analysis.is_settled():
                analysis.step()
            else:
                del self._disturbed[analysis]
                self._update_imports(analysis)
        elif self._walks:
            if (step := next(self._walks[0][1], None)) is None:
                del self._walks[0]
            elif step[1].sources and step[0] not in self._found:
                self.add_configurations([step[0]])
        else:
            return False
        return True

    def finish(self) -> None:
        """Do all the work that is left."""
        while self._disturbed or self._walks:
            for analysis in [each for each in self._disturbed if each in self.roles.reported]:
                analysis.settle()
            for _ in range(len(self._disturbed) or 1):
                self.work()

    def take_stale(self) -> set[Path]:
        stale, self._stale = self._stale, set()
        return stale

    def is_ready(self, path: Path) -> bool:
        return all(analysis.is_settled(path) for analysis in self.views(path.parent))

    def views(self, directory: Path) -> list[Analysis]:
        """The analyses whose findings are shown for a directory."""
        return self.roles.by_directory.get(directory, [])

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
        sources = {path for analysis in self.roles.reported for path in analysis.index.documents}
        return sorted(sources | self._other_problems().keys())

    def document(self, path: Path) -> Document | None:
        return self.sources.document(path)

    def line_text(self, path: Path, line: int) -> str:
        """Nothing of a state file is shown, since it may hold secrets."""
        if (document := self.document(path)) is not None:
            return document.line_text(line) if line < document.line_count else ""
        lines = [] if path in list(self.states.watch) else read_text(path)[0].replace("\r\n", "\n").split("\n")
        return lines[line] if line < len(lines) else ""

    def _placing(self, path: Path) -> Placing:
        for analysis in self.views(path.parent):
            analysis.settle(path)
        return Placing(path, self.sources, self.roles, self.profiles)

    def _other_problems(self) -> dict[Path, list[Diagnostic]]:
        found: dict[Diagnostic, None] = {}
        for context in {analysis.context for analysis in self.roles.reported}:
            found |= dict.fromkeys(self.profiles.problems(context))
        for analysis in self.roles.reported:
            found |= dict.fromkeys(self._state_problems(analysis))
        by_file: dict[Path, list[Diagnostic]] = {}
        for diagnostic in sorted(found):
            by_file.setdefault(diagnostic.location.path, []).append(diagnostic)
        return by_file

    def _state_problems(self, analysis: Analysis) -> list[Diagnostic]:
        analysis.answer(StateOf(analysis.directory))
        return self.states.problems(analysis.directory)

    # What an analysis asks of its host

    def analysis(self, directory: Path, context: Context | None = None) -> Analysis:
        context = context or self.profiles.context(directory)
        if context not in self._analyses.get(directory, ()):
            folder = self.sources.folder(directory)
            analysis = self._analyses.setdefault(directory, {})[context] = Analysis(self, directory, context)
            self._describe(analysis)
            for path, document in folder.documents.items():
                analysis.update(path, document, (), document.chunks)
        return self._analyses[directory][context]

    def linked(self, origin: Analysis, source: str, as_module: bool) -> Analysis:
        if (link := (origin.directory, source)) not in self._links:
            self._links[link] = real(origin.directory / source)
        return self.analysis(self._links[link], origin.context if as_module else None)

    def state(self, directory: Path, backend: Backend | Unreadable) -> State | None:
        return self.states.known(directory, backend)

    def disturbed(self, analysis: Analysis, paths: Iterable[Path]) -> None:
        self._disturbed[analysis] = None
        if analysis in self.roles.reported:
            self._stale.update(paths)

    # Keeping up

    def _source_changed(
        self, path: Path, document: Document | None, removed: Sequence[Chunk], added: Sequence[Chunk]
    ) -> None:
        self._stale |= self._pointing.pop(path, set())
        for analysis in list(self._analyses.get(path.parent, {}).values()):
            analysis.update(path, document, removed, added)
            self._describe(analysis)
        if has_provider_block((*removed, *added)) and self.profiles.follow_blocks(path.parent):
            # The analysis under the former context stays, since the next keystroke may well mend the block.
            for analysis in list(self._analyses.get(path.parent, {}).values()):
                self._stale.update(analysis.index.documents)
                analysis.changed()
            self._arrange()

    def _describe(self, analysis: Analysis) -> None:
        folder = self.sources.folder(analysis.directory)
        if (analysis.problem, analysis.unreadable) != (folder.problem, set(folder.problems)):
            analysis.problem, analysis.unreadable = folder.problem, set(folder.problems)
            analysis.changed()

    def _state_changed(self, path: Path) -> None:
        self._stale.add(path)
        for directory in self.states.forget(path):
            for analysis in list(self._analyses.get(directory, {}).values()):
                analysis.changed()

    def _rediscover(self, path: Path) -> None:
        for folder, seen in self._folders.items():
            near = next((place for place in (path, *path.parents) if place in seen), None)
            if near and (near == path or all(map(is_walked, path.relative_to(near).parts[:-1]))):
                seen -= {place for place in seen if place.is_relative_to(path) and not is_directory(place)}
                self._walked.add(near)
                self._walks.append((folder, walk(near, seen, self._walked)))

    def _start_over(self) -> None:
        """Settings and schemas change rarely and bear on everything. The syntax trees stay."""
        self.profiles = Profiles(self.options, self.sources, self.plugin_files)
        for analyses in self._analyses.values():
            for analysis in analyses.values():
                analysis.retire()
        self._analyses, self._links, self._imports, self._disturbed = {}, {}, {}, {}
        self._arrange()

    def _update_imports(self, analysis: Analysis) -> None:
        if analysis in self.roles.reported or analysis.directory in self._roots:
            imports = imports_of(analysis)
            if imports != self._imports.get(analysis, {}):
                self._imports[analysis] = imports
                self._arrange()
        if analysis in self.roles.reported:
            problems = self.profiles.problems(analysis.context) + self._state_problems(analysis)
            fresh = {problem.location.path for problem in problems} - self._other_files
            self._other_files |= fresh
            self._stale |= fresh

    def _arrange(self) -> None:
        self._roots = self._found | {path.parent for path in self.sources.open_files}
        before, self.roles = self.roles, Roles([self.analysis(root) for root in sorted(self._roots)], self._imports)
        for analysis in {**before.reported, **self.roles.reported}:
            if before.of(analysis) != self.roles.of(analysis):
                self._stale.update(analysis.index.documents, analysis.spoken_of(), self._other_files)
                if analysis in self.roles.reported:
                    self._disturbed[analysis] = None
