"""The changes that reach a workspace from outside: buffers, the disk, folders and options."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from carina_analysis.workspace.analysis_store import AnalysisStore
from carina_analysis.workspace.plugins import PluginFiles, has_provider_block
from carina_analysis.workspace.profiles import Options, Profiles
from carina_analysis.workspace.sources import SourceChange
from carina_analysis.workspace.work_queue import WorkQueue

_SWEEP_AFTER = 1_000
"""The number of edits after which directories and state files that nothing names any more are forgotten.

Each letter typed in a `source` or in a state's `path` names a place, which would otherwise be watched for ever.
"""


class Inputs:
    """Takes in each change, and invalidates what depends on it. The work queue does the checking, later."""

    def __init__(self, options: Options, plugin_files: PluginFiles, store: AnalysisStore, queue: WorkQueue) -> None:
        self.options = options
        self._plugin_files = plugin_files
        self._store = store
        self._sources = store.sources
        self._queue = queue
        self._links_may_have_changed = False
        self._edits_since_sweep = 0
        self._sources.on_change.append(self._source_changed)

    # Folders and options

    def add_folder(self, path: Path) -> None:
        """Have every configuration below a directory found and checked."""
        self._queue.interrupt()
        self._queue.discovery.add_folder(path)

    def remove_folder(self, path: Path) -> None:
        self._queue.interrupt()
        self._queue.discovery.remove_folder(path)

    def add_configurations(self, directories: Iterable[Path]) -> None:
        """Have just these directories checked, with the modules that they use."""
        self._queue.interrupt()
        self._queue.add_roots(directories)

    def use_plugins(self, allowed: bool) -> None:
        if allowed != self.options.plugins:
            self.options = replace(self.options, plugins=allowed)
            self.plugins_changed()

    def plugins_changed(self) -> None:
        """Take up the plugins that have been read in the background."""
        self._plugin_files.unread.clear()
        self._start_over()

    # Buffers

    def open(self, path: Path, text: str) -> None:
        self._queue.interrupt()
        self._sources.open(path, text)
        self._queue.mark_stale([path])
        if not self._queue.is_root(path.parent):
            self._queue.update_graph()

    def edit(self, path: Path, start: int, end: int, text: str) -> None:
        self._queue.interrupt()
        self._sources.edit(path, start, end, text)

    def replace(self, path: Path, text: str) -> None:
        """Replace the whole text of an open file."""
        self._queue.interrupt()
        self._sources.open(path, text)

    def close(self, path: Path) -> None:
        self._queue.interrupt()
        self._sources.close(path)
        self._queue.update_graph()

    # The disk

    def disk_changed(self, path: Path) -> None:
        """Read again whatever is at or below a path."""
        self._queue.interrupt()
        profile_files = self._store.profiles.watch
        if any(map(profile_files.is_outdated, [*profile_files.at_or_below(path), path.parent])):
            self._start_over()
        for file in self._store.states.watch.at_or_below(path):
            self._state_changed(file)
        with self._store.isolated(path.parent):
            self._sources.reload(path)
        for directory in filter(self._sources.loaded, self._sources.watch.at_or_below(path)):
            with self._store.isolated(directory):
                self._sources.rescan(directory)
            self._store.update_problems(directory)
        self._store.update_problems(path.parent)
        self._queue.discovery.disk_changed(path)
        self._queue.outdate_graph()
        self._links_may_have_changed = True

    def poll(self) -> Iterator[None]:
        """Look for changes on disk, in small steps."""
        if self._edits_since_sweep >= _SWEEP_AFTER:
            self._sweep()
        store = self._store
        for watch in (store.profiles.watch, store.states.watch, self._sources.watch, self._queue.discovery.watch):
            for path in watch:
                if watch.is_outdated(path):
                    self.disk_changed(path)
                yield
        if self._links_may_have_changed:
            self._links_may_have_changed = False
            for holds in store.links_hold():
                if not holds:
                    self._start_over()
                    return
                yield

    # Invalidation

    def _source_changed(self, change: SourceChange) -> None:
        directory = change.path.parent
        self._edits_since_sweep += len(self._store.existing(directory))
        if directory in self._store.failures and self._store.existing(directory):
            # The failure may have left an analysis half updated, so the change is not applied to it.
            self._queue.mark_stale([directory, change.path])
            self._store.keep(())
            self._queue.restart()
            return
        self._store.apply(change)
        if has_provider_block((*change.removed, *change.added)):
            with self._store.isolated(directory):
                self._provider_changed(directory)

    def _provider_changed(self, directory: Path) -> None:
        if self._store.profiles.update_plugins(directory):
            # The analysis under the former profile stays, since the next keystroke may well mend the block.
            for analysis in self._store.existing(directory):
                self._queue.mark_stale(analysis.index.documents)
                analysis.changed()
            self._queue.update_graph()

    def _state_changed(self, path: Path) -> None:
        self._queue.mark_stale([path])
        for directory in self._store.states.forget(path):
            for analysis in self._store.existing(directory):
                self._queue.enqueue(analysis)
                analysis.changed()

    def _start_over(self) -> None:
        """Drop every analysis, since settings and schemas bear on everything. The syntax trees stay."""
        self._queue.interrupt()
        self._store.keep(())
        self._store.profiles = Profiles(self.options, self._sources, self._plugin_files)
        self._queue.restart()

    def _sweep(self) -> None:
        """Forget the directories that no root leads to."""
        self._queue.interrupt()
        self._edits_since_sweep = 0
        directories = self._store.keep(self._queue.prune())
        for cache in (self._sources, self._store.profiles, self._store.states):
            cache.keep(directories)
