"""The local state files and backend locks that a workspace has read."""

from collections.abc import Container
from pathlib import Path

from carina_analysis.state.backend import Backend, Local
from carina_analysis.state.backend_lock import LOCK_FILES, BackendLock, backend_in_use, read_lock
from carina_analysis.state.model import State, Unreadable
from carina_analysis.state.reader import Part, read_state
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.files import canonical
from carina_analysis.workspace.reports import Diagnostic, Location, Position
from carina_analysis.workspace.watching import Watch


class States:
    """The cache of local state files and backend locks, with the means to notice that one has changed."""

    def __init__(self) -> None:
        self.watch = Watch()
        self._locks: dict[Path, BackendLock | None] = {}
        self._files: dict[Path, dict[Part, State | Unreadable]] = {}
        self._canonical: dict[Path, Path] = {}
        self._used: dict[tuple[Path, Part], Path] = {}
        """The file from which each directory's state is read. A lock can make it differ between the parts."""

    def lock(self, directory: Path) -> BackendLock | None:
        if directory not in self._locks:
            exists = [self.watch.add(path) for path in _lock_paths(directory)]
            self._locks[directory] = read_lock(directory) if any(exists) else None
        return self._locks[directory]

    def backend(self, directory: Path, written: Backend | Unreadable, part: Part = Part.WHOLE) -> Backend | Unreadable:
        """The backend that Carina reads, given the one in the sources. An upstream's lock plays no part."""
        if part is Part.EXPORTS:
            return written
        return backend_in_use(self.lock(directory), written)

    def local(self, directory: Path, backend: Local, part: Part = Part.WHOLE) -> State | Unreadable:
        """The state in a directory's local backend."""
        if backend.path not in self._canonical:
            self._canonical[backend.path] = canonical(backend.path)
        path = self._used[directory, part] = self._canonical[backend.path]
        if path not in self._files:
            self.watch.add(path)
            self._files[path] = {}
        if part not in self._files[path]:
            self._files[path][part] = read_state(path, part)
        return self._files[path][part]

    def known(self, directory: Path, written: Backend | Unreadable, part: Part = Part.WHOLE) -> State | None:
        """A directory's state, or None if it is remote or cannot be read."""
        backend = self.backend(directory, written, part)
        self._used.pop((directory, part), None)
        if not isinstance(backend, Local):
            return None
        state = self.local(directory, backend, part)
        return state if isinstance(state, State) else None

    def forget(self, path: Path) -> list[Path]:
        """Drops a state file or a lock that has changed, and returns the directories that it concerns."""
        self.watch.discard(path)
        self._files.pop(path, None)
        locked = [directory for directory in path.parents[:2] if path in _lock_paths(directory)]
        for directory in locked:
            self._locks.pop(directory, None)
        readers = [directory for (directory, _), used in self._used.items() if used == path]
        return list(dict.fromkeys(locked + readers))

    def keep(self, directories: Container[Path]) -> None:
        """Forgets the files that none of these directories uses."""
        self._locks = {directory: lock for directory, lock in self._locks.items() if directory in directories}
        self._used = {
            (directory, part): path for (directory, part), path in self._used.items() if directory in directories
        }
        wanted = {*self._used.values(), *(path for directory in self._locks for path in _lock_paths(directory))}
        self._files = {path: parts for path, parts in self._files.items() if path in wanted}
        self._canonical = {written: path for written, path in self._canonical.items() if path in wanted}
        self.watch.keep(wanted.__contains__)

    def problems(self, directory: Path) -> list[Diagnostic]:
        path = self._used.get((directory, Part.WHOLE))
        if path is None or not isinstance(state := self._files.get(path, {}).get(Part.WHOLE), Unreadable):
            return []
        location = Location(path, Position(0, 0), Position(0, 0))
        message = f"{state.message}; values from it stay unchecked"
        return [Diagnostic(location, Code.STATE_UNREADABLE.severity, Code.STATE_UNREADABLE, message)]


class NoStates(States):
    """The states of a workspace that reads none."""

    def known(self, directory: Path, written: Backend | Unreadable, part: Part = Part.WHOLE) -> State | None:
        return None


def _lock_paths(directory: Path) -> list[Path]:
    return [directory / file for file in LOCK_FILES]
