"""The reverse of the links: which directories call a module, and which read an upstream's exports."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from carina_analysis.semantics.api import DirectoryAnalysis, reachable
from carina_analysis.workspace.analysis_store import AnalysisStore
from carina_analysis.workspace.module_graph import ModuleGraph
from carina_analysis.workspace.work_queue import WorkQueue


class Users:
    """The users of each directory, among some analyses and all that their links lead to. It never changes."""

    def __init__(self, analyses: Iterable[DirectoryAnalysis]) -> None:
        self.analyses = sorted(reachable(analyses, DirectoryAnalysis.neighbours), key=lambda each: each.directory)
        """Every directory of the workspace, and every other that their links lead to."""
        self._targets = {analysis: (analysis.modules(), analysis.neighbours()) for analysis in self.analyses}
        self._callers: defaultdict[Path, list[Path]] = defaultdict(list)
        self._users: defaultdict[Path, list[Path]] = defaultdict(list)
        for analysis, (modules, neighbours) in self._targets.items():
            for module in modules:
                self._callers[module.directory].append(analysis.directory)
            for neighbour in neighbours:
                self._users[neighbour.directory].append(analysis.directory)
        self.called = frozenset(self._callers)
        """The directories that another imports."""

    def of(self, directories: Iterable[Path], with_upstreams: bool) -> list[Path]:
        """These directories, and then all whose links lead to one of them, however indirectly."""
        edges = self._users if with_upstreams else self._callers
        return reachable(directories, lambda directory: edges.get(directory, ()))

    def includes(self, analysis: DirectoryAnalysis) -> bool:
        return analysis in self._targets

    def holds_for(self, analysis: DirectoryAnalysis) -> bool:
        """Whether the links of an included analysis still lead where they did."""
        return self._targets[analysis] == (analysis.modules(), analysis.neighbours())


class UserIndex:
    """Keeps a workspace's `Users` until a root or a link changes, so that an edit does not cost every directory."""

    def __init__(self, store: AnalysisStore, queue: WorkQueue) -> None:
        self._store = store
        self._queue = queue
        self._users: Users | None = None
        self._made_from: tuple[ModuleGraph, set[Path]] | None = None
        self._changed: set[DirectoryAnalysis] = set()
        store.on_dirty.append(self._note_change)

    def current(self) -> Users:
        graph, found = self._queue.module_graph, self._queue.discovery.found
        users = self._users
        if not users or self._made_from != (graph, found) or not all(map(users.holds_for, list(self._changed))):
            # Directories that import each other in a circle are found, but none of them is reported.
            unreported = [self._store.analysis(directory) for directory in found if not graph.views(directory)]
            users = Users([*graph.reported, *unreported])
            self._users, self._made_from = users, (graph, set(found))
        self._changed.clear()
        return users

    def _note_change(self, analysis: DirectoryAnalysis, _: Iterable[Path]) -> None:
        if self._users and self._users.includes(analysis):
            self._changed.add(analysis)
