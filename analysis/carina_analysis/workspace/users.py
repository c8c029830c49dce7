"""The reverse of the links: which directories call a module, and which read an upstream's exports."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from carina_analysis.semantics.api import DirectoryAnalysis, reachable
from carina_analysis.workspace.workspace import Workspace


class Users:
    """The users of each directory. They are all known only once the workspace's queue is empty."""

    def __init__(self, workspace: Workspace) -> None:
        reported = workspace.module_graph.reported
        # Directories that import each other in a circle are found, but none of them is reported.
        unreported = [workspace.analysis(each) for each in workspace.queue.discovery.found if not workspace.views(each)]
        known = reachable([*reported, *unreported], DirectoryAnalysis.neighbours)
        self.analyses = sorted(known, key=lambda analysis: analysis.directory)
        """Every directory of the workspace, and every other that their links lead to."""
        self._callers: defaultdict[Path, list[Path]] = defaultdict(list)
        self._users: defaultdict[Path, list[Path]] = defaultdict(list)
        for analysis in self.analyses:
            for module in analysis.modules():
                self._callers[module.directory].append(analysis.directory)
            for neighbour in analysis.neighbours():
                self._users[neighbour.directory].append(analysis.directory)

    def of(self, directories: Iterable[Path], with_upstreams: bool) -> list[Path]:
        """These directories, and then all whose links lead to one of them, however indirectly."""
        edges = self._users if with_upstreams else self._callers
        return reachable(directories, edges.__getitem__)
