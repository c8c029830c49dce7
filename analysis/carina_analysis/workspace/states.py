"""The state files that have been read."""

from collections.abc import Container
from pathlib import Path

from carina_analysis.state.backend import LOCK_FILE, Backend, Local, read_lock
from carina_analysis.state.model import State, Unreadable
from carina_analysis.state.reader import read_state
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.files import canonical
from carina_analysis.workspace.reports import Diagnostic, Location, Position
from carina_analysis.workspace.watching import Watch


class States:
    def __init__(self) -> None:
        self.watch = Watch()
        self._locks: dict[Path, Backend | Unreadable | None] = {}
        self._files: dict[Path, State | Unreadable] = {}
        self._canonical: dict[Path, Path] = {}
        self._used: dict[Path, Path] = {}
        """The state file of each directory that has a local one."""

    def backend(self, directory: Path, written: Backend | Unreadable) -> Backend | Unreadable:
        """Carina goes by the backend of the last `carina init`, whatever the sources say now."""
        if directory not in self._locks:
            self._locks[directory] = read_lock(directory) if self.watch.add(directory / LOCK_FILE) else None
        return self._locks[directory] or written

    def local(self, directory: Path, backend: Local) -> State | Unreadable:
        if backend.path not in self._canonical:
            self._canonical[backend.path] = canonical(backend.path)
        path = self._used[directory] = self._canonical[backend.path]
        if path not in self._files:
            self.watch.add(path)
            self._files[path] = read_state(path)
        return self._files[path]

    def known(self, directory: Path, written: Backend | Unreadable) -> State | None:
        """The state, if it can be had without the network."""
        backend = self.backend(directory, written)
        self._used.pop(directory, None)
        state = self.local(directory, backend) if isinstance(backend, Local) else None
        return state if isinstance(state, State) else None

    def forget(self, path: Path) -> list[Path]:
        """Returns the directories whose state this file was about."""
        self.watch.discard(path)
        self._files.pop(path, None)
        if path.name == LOCK_FILE:
            self._locks.pop(path.parent, None)
            return [path.parent]
        return [directory for directory, used in self._used.items() if used == path]

    def keep(self, directories: Container[Path]) -> None:
        """Forget the files that none of these directories uses."""
        self._locks = {directory: lock for directory, lock in self._locks.items() if directory in directories}
        self._used = {directory: path for directory, path in self._used.items() if directory in directories}
        wanted = {*self._used.values(), *(directory / LOCK_FILE for directory in self._locks)}
        self._files = {path: state for path, state in self._files.items() if path in wanted}
        self._canonical = {written: path for written, path in self._canonical.items() if path in wanted}
        self.watch.keep(wanted.__contains__)

    def problems(self, directory: Path) -> list[Diagnostic]:
        path = self._used.get(directory)
        if path is None or not isinstance(state := self._files.get(path), Unreadable):
            return []
        location = Location(path, Position(0, 0), Position(0, 0))
        message = f"{state.message}; values from it stay unchecked"
        return [Diagnostic(location, Code.STATE_UNREADABLE.severity, Code.STATE_UNREADABLE, message)]
