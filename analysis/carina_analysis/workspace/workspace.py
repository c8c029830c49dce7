"""The workspace, which puts the parts of this package together."""

from pathlib import Path

from carina_analysis.semantics.api import DirectoryAnalysis, Profile
from carina_analysis.syntax.document import Document
from carina_analysis.workspace.analysis_store import AnalysisStore
from carina_analysis.workspace.inputs import Inputs
from carina_analysis.workspace.module_graph import ModuleGraph
from carina_analysis.workspace.plugins import PluginFiles
from carina_analysis.workspace.profiles import Options, Profiles
from carina_analysis.workspace.reporter import Reporter
from carina_analysis.workspace.sources import Sources
from carina_analysis.workspace.states import States
from carina_analysis.workspace.users import UserIndex, Users
from carina_analysis.workspace.work_queue import WorkQueue

__all__ = ["Options", "Workspace"]


class Workspace:
    """The files of one editor window or one command, and the analyses made from them.

    Changes go in through `inputs`, `queue` does the work that they call for, and `reporter` gives the diagnostics.
    All paths are canonical (see `files.canonical`).
    """

    def __init__(
        self,
        options: Options,
        lender: "Workspace | None" = None,
        states: States | None = None,
        sources: Sources | None = None,
    ) -> None:
        """A short-lived workspace that is never polled may share the schemas of a `lender`.

        `states` and `sources` take the place of those on disk.
        """
        self.sources = sources or Sources()
        self.plugin_files = PluginFiles()
        self.states: States = states or States()
        profiles = lender.profiles if lender else Profiles(options, self.sources, self.plugin_files)
        self._store: AnalysisStore = AnalysisStore(self.sources, self.states, profiles)
        self.queue = WorkQueue(self._store)
        self.inputs = Inputs(options, self.plugin_files, self._store, self.queue)
        self.reporter = Reporter(self._store, self.queue)
        self._user_index = UserIndex(self._store, self.queue)

    @property
    def options(self) -> Options:
        return self.inputs.options

    @property
    def profiles(self) -> Profiles:
        return self._store.profiles

    @property
    def module_graph(self) -> ModuleGraph:
        return self.queue.module_graph

    def document(self, path: Path) -> Document | None:
        return self.sources.document(path)

    def aliases(self, path: Path) -> list[Path]:
        """Every path that holds the same text as `path`, in order: itself, and the links that lead to the same file.

        Only directories that have been loaded are known, which after `queue.finish()` is all of them.
        """
        return self.sources.aliases(path)

    def analysis(self, directory: Path, profile: Profile | None = None) -> DirectoryAnalysis:
        """The analysis of a directory, under its own profile unless another is given."""
        return self._store.analysis(directory, profile)

    def linked(self, origin: DirectoryAnalysis, source: str, as_module: bool) -> DirectoryAnalysis:
        """The analysis of the directory that a `source` names."""
        return self._store.linked(origin, source, as_module)

    def views(self, directory: Path) -> list[DirectoryAnalysis]:
        """The analyses whose findings are shown for a directory: a module has one for each profile of its callers."""
        return self.module_graph.views(directory)

    def users(self) -> Users:
        """The users of each directory. They are all known only once the queue is empty."""
        return self._user_index.current()

    def failure(self, directory: Path) -> str | None:
        """The message of the `internal-error` that keeps a whole directory from being checked, if there is one."""
        return self._store.failures.get(directory)
