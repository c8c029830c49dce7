"""The work that is left to do in a workspace, in small steps."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from carina_analysis.jobs import Job, at_once, pause, uninterrupted
from carina_analysis.semantics.api import DirectoryAnalysis
from carina_analysis.workspace.analysis_store import AnalysisStore
from carina_analysis.workspace.discovery import Discovery, is_link_folder
from carina_analysis.workspace.files import parent_of
from carina_analysis.workspace.module_graph import Imports, ModuleGraph, imports_of
from carina_analysis.workspace.reports import Diagnostic


class _Paused(NamedTuple):
    """A task that is half done, and the file that it was begun for, if any."""

    goal: Path | None
    job: Job[bool]


class WorkQueue:
    """Finds the roots and their modules, checks them, and keeps track of the files whose diagnostics are stale.

    A root is a directory that was named, that discovery found, or that has an open file.
    """

    def __init__(self, store: AnalysisStore) -> None:
        self.module_graph = ModuleGraph([], {})
        self.discovery = Discovery(store.load_in_steps, self.outdate_graph)
        self.link_folders: set[Path] = set()
        """The roots that only hold files for other directories to link to. Their own findings are not shown."""
        self.revision = 0
        """How many times the inputs have changed. Work that has paused may go on only while this stays."""
        self._paused: _Paused | None = None
        self._store = store
        self._named: set[Path] = set()
        self._roots: dict[Path, DirectoryAnalysis] = {}
        self._imports: dict[DirectoryAnalysis, Imports] = {}
        self._is_graph_outdated = False
        # These two dictionaries serve as ordered sets.
        self._imports_to_read: dict[DirectoryAnalysis, None] = {}
        self._to_check: dict[DirectoryAnalysis, None] = {}
        self._stale: set[Path] = set()
        self._support_problems: dict[DirectoryAnalysis, list[Diagnostic]] = {}
        """What was wrong with each analysis's settings, schema and state files when it was last checked."""
        store.on_dirty.append(self.enqueue)

    # Doing the work

    def step(self, is_due: Callable[[], bool] = at_once) -> bool:
        """Do one small step of what nobody is waiting for. Returns False if nothing was left."""
        return self._advance(None, self._next_task, is_due)

    def step_towards(self, path: Path, is_due: Callable[[], bool] = at_once) -> bool:
        """Do one small step of what a file's diagnostics need. Returns False if no more is needed."""
        return self._next_to_check(path) is not None and self._advance(path, partial(self._task_for, path), is_due)

    def finish(self) -> None:
        """Do all the work that is left."""
        self._abandon()
        with uninterrupted():
            while self._next_task():
                if self._is_graph_current():
                    for analysis in list(self._to_check):
                        if analysis in self.module_graph.reported:
                            self.check(analysis)
                        self._check_more(analysis)

    def interrupt(self) -> None:
        """Abandon the task that has paused. This must come before every change of the inputs."""
        self.revision += 1
        self._abandon()

    def _abandon(self) -> None:
        paused, self._paused = self._paused, None
        if paused:
            paused.job.abandon()

    def _advance(self, goal: Path | None, task: Callable[[], bool], is_due: Callable[[], bool]) -> bool:
        """Go on with the task that has paused if it has this goal, and otherwise begin one."""
        if self._paused and self._paused.goal != goal:
            self._abandon()
        job = self._paused.job if self._paused else Job(task)
        self._paused = None
        if job.advance(is_due):
            self._paused = _Paused(goal, job)
            return True
        return job.result

    def _next_task(self) -> bool:
        if self._imports_to_read:
            analysis = next(reversed(self._imports_to_read))
            self._read_imports(analysis)
            self._imports_to_read.pop(analysis, None)
        elif self._is_graph_outdated:
            self.update_graph()
        elif self._to_check:
            self._check_more(next(iter(self._to_check)))
        else:
            with uninterrupted():  # A search has steps of its own, and could not go on if it were abandoned.
                return self.discovery.step()
        return True

    def _task_for(self, path: Path) -> bool:
        """Do all that a file's diagnostics need."""
        while waiting := self._next_to_check(path):
            analysis, alias = waiting
            with self._store.isolated(analysis.directory):
                analysis.get_ready(alias)
            pause()
        return False

    def check(self, analysis: DirectoryAnalysis, path: Path | None = None) -> None:
        """Check at once what one file needs, or a whole directory."""
        if not self._is_done(analysis, path):
            with self._store.isolated(analysis.directory):
                analysis.ensure_checked(path)

    def imports(self, analysis: DirectoryAnalysis) -> Imports:
        """The modules that an analysis imports. None are known of one that has failed."""
        if analysis.directory not in self._store.failures:
            with self._store.isolated(analysis.directory):
                return imports_of(analysis)
        return {}

    def is_ready(self, path: Path) -> bool:
        """Whether a file's diagnostics can be had without further work."""
        return self._is_graph_current() and self._next_to_check(path) is None

    def has_early_answer(self, path: Path) -> bool:
        """Whether all that a file still needs is the later rounds of a long loop, which have paused."""
        waiting = [each for each in self.module_graph.views(parent_of(path)) if not self._is_done(each, path)]
        return bool(waiting) and all(analysis.early_facts(path) for analysis in waiting)

    def take_stale(self) -> set[Path]:
        """The files whose diagnostics may have changed since the last call."""
        stale, self._stale = self._stale, set()
        sources = self._store.sources
        return stale | {alias for path in stale for alias in sources.aliases(path) if alias in sources.open_files}

    # Adding to it

    def enqueue(self, analysis: DirectoryAnalysis, paths: Iterable[Path] = ()) -> None:
        """Have an analysis looked at again. What it reports in `paths` may have changed."""
        self._imports_to_read[analysis] = self._to_check[analysis] = None
        if analysis in self.module_graph.reported:
            self._stale.update(paths)

    def mark_stale(self, paths: Iterable[Path]) -> None:
        self._stale.update(paths)

    def add_roots(self, directories: Iterable[Path]) -> None:
        self._named.update(directories)
        self.update_graph()

    def is_root(self, directory: Path) -> bool:
        return directory in self._roots

    def covers(self, directory: Path) -> bool:
        """Whether the users of a directory can be taken to be among the roots.

        They can if the roots were named, or if it is inside a searched folder or inside another root.
        """
        is_inside_root = any(parent in self._roots for parent in directory.parents)
        return bool(self._named) or is_inside_root or self.discovery.covers(directory)

    def update_graph(self) -> None:
        """Make the module graph anew, and enqueue each analysis whose role in it has changed."""
        self._is_graph_outdated = False
        directories = self._named | self.discovery.found | {path.parent for path in self._store.sources.open_files}
        former_roots, self._roots = self._roots, {}
        for directory in sorted(directories, key=str):
            root = self._roots[directory] = self._store.analysis(directory)
            if root is not former_roots.get(directory):
                self._imports_to_read[root] = None
        before, self.module_graph = self.module_graph, ModuleGraph(list(self._roots.values()), self._imports)
        for analysis in before.reported | self.module_graph.reported:
            if before.role(analysis) != self.module_graph.role(analysis):
                self._stale.update(
                    self.files(analysis.directory), analysis.index.documents, analysis.files_with_findings()
                )
                self.enqueue(analysis)
        former, self.link_folders = self.link_folders, set(filter(self.is_link_folder, directories - self._named))
        for directory in former ^ self.link_folders:
            self._stale.update(self.files(directory))

    def outdate_graph(self) -> None:
        """Have the module graph made anew in a later step."""
        self._is_graph_outdated = True

    def files(self, directory: Path) -> list[Path]:
        """The places of a directory's diagnostics: its source files or, if it failed before any was read, itself."""
        files = self._store.files(directory)
        return [directory] if directory in self._store.failures and not files else files

    # Letting go

    def restart(self) -> None:
        """Begin again after the store has dropped its analyses."""
        self._imports = {}
        self.update_graph()

    def prune(self) -> set[DirectoryAnalysis]:
        """Forget the analyses that are neither roots nor reported. Returns those that are still needed."""
        needed = {*self._roots.values(), *self.module_graph.reported}
        self._imports = {analysis: imports for analysis, imports in self._imports.items() if analysis in needed}
        return needed.union(*self._imports.values())

    def is_link_folder(self, directory: Path) -> bool:
        """Whether a directory only holds files for others to link to."""
        if not self.module_graph.imported.isdisjoint(self.module_graph.views(directory)):
            return False
        return is_link_folder(directory, self._store.files(directory), self._store.sources.is_link_target)

    def _is_graph_current(self) -> bool:
        return not (self._imports_to_read or self._is_graph_outdated)

    def _is_done(self, analysis: DirectoryAnalysis, path: Path | None = None) -> bool:
        return analysis.is_ready(path) or analysis.directory in self._store.failures

    def _next_to_check(self, path: Path) -> tuple[DirectoryAnalysis, Path] | None:
        """An analysis that has not finished with a file, and its name for the file."""
        for alias in self._store.sources.aliases(path):
            for analysis in self.module_graph.views(parent_of(alias)):
                if not self._is_done(analysis, alias):
                    return analysis, alias
        return None

    def _read_imports(self, analysis: DirectoryAnalysis) -> None:
        if analysis in self.module_graph.reported or analysis is self._roots.get(analysis.directory):
            imports = self.imports(analysis)
            if imports != self._imports.get(analysis, {}):
                self._imports[analysis] = imports
                self.outdate_graph()

    def _check_more(self, analysis: DirectoryAnalysis) -> None:
        is_reported = analysis in self.module_graph.reported
        if is_reported and not self._is_done(analysis):
            with self._store.isolated(analysis.directory):
                analysis.get_ready()
            return
        del self._to_check[analysis]
        before = self._support_problems.pop(analysis, [])
        problems = self._store.support_problems(analysis) if is_reported else []
        if problems:
            self._support_problems[analysis] = problems
        if problems != before:
            self._stale.update(problem.location.path for problem in before + problems)
