"""Finding the configurations below a directory."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from carina_analysis.crashes import describe_crash
from carina_analysis.workspace.files import Listing, is_directory, is_walked, list_directory, real
from carina_analysis.workspace.watching import Watch, at_or_below

_TRACES_OF_CARINA = (".carina", "carina.state.json", "carina-backend.lock", "carina-providers.lock")


def is_link_folder(directory: Path, sources: Collection[Path], is_link_target: Callable[[Path], bool]) -> bool:
    """Whether a directory is no configuration, but only holds files for other directories to link to.

    Such files may use names that each of those directories supplies, so they are checked only there.
    """
    if not (sources and all(map(is_link_target, sources))):
        return False
    return not any(os.path.lexists(directory / name) for name in _TRACES_OF_CARINA)


def walk(top: Path, seen: set[Path], watch: Watch | None = None) -> Iterator[tuple[Path, Listing]]:
    """Each directory from `top` down that is not in `seen`, with what it holds. Links may form loops."""
    pending = [top]
    seen.add(top)
    while pending:
        directory = pending.pop()
        if watch is not None:
            watch.add(directory)
        try:
            listing = list_directory(directory)
        except Exception as error:
            listing = Listing([], [], f"cannot be listed: {describe_crash(error)}")
        below = [path for path in dict.fromkeys(map(_followed, listing.subdirectories)) if path not in seen]
        seen.update(below)
        pending += reversed(below)
        yield directory, listing


def _followed(subdirectory: Path) -> Path:
    return real(subdirectory) if os.path.islink(subdirectory) else subdirectory  # noqa: PTH114 - it never raises


class Discovery:
    """Searches the editor's folders in small steps, and again where the disk has changed."""

    def __init__(self, prepare: Callable[[Path], Iterator[None]], on_change: Callable[[], None]) -> None:
        self.found: set[Path] = set()
        """The directories with source files.

        A search adds all its finds at once, so that no module is taken for a root while its callers are unknown.
        """
        self.watch = Watch()
        self._prepare = prepare
        self._on_change = on_change
        self._folders: dict[Path, set[Path]] = {}
        """Each folder with the directories seen below it."""
        self._searches: deque[tuple[Path, Iterator[bool]]] = deque()

    def add_folder(self, folder: Path) -> None:
        if folder not in self._folders:
            self._folders[folder] = set()
            self._searches.append((folder, self._search(folder, self._folders[folder])))

    def remove_folder(self, folder: Path) -> None:
        self._searches = deque(search for search in self._searches if search[0] != folder)
        self._lose(self._folders.pop(folder, set()).difference(*self._folders.values()))

    def covers(self, directory: Path) -> bool:
        """Whether a directory is below one of the folders, or was reached from one by a link."""
        return any(directory in seen or directory.is_relative_to(folder) for folder, seen in self._folders.items())

    def disk_changed(self, path: Path) -> None:
        for folder, seen in self._folders.items():
            near = next((place for place in (path, *path.parents) if place in seen), None)
            if near and (near == path or all(map(is_walked, path.relative_to(near).parts[:-1]))):
                gone = {place for place in at_or_below(path, seen) if place != folder and not is_directory(place)}
                seen -= gone
                self._lose(gone)
                if near not in gone:
                    self.watch.add(near)
                    self._searches.append((folder, self._search(near, seen)))

    def step(self) -> bool:
        """Take one small step of a search. Returns False if no search was left."""
        if not self._searches:
            return False
        if not next(self._searches[0][1], False):
            self._searches.popleft()
        return True

    def _search(self, top: Path, seen: set[Path]) -> Iterator[bool]:
        finds = set()
        for directory, listing in walk(top, seen, self.watch):
            yield True
            if listing.sources and directory not in self.found:
                finds.add(directory)
                yield from (True for _ in self._prepare(directory))
        if finds := finds & seen:
            self.found |= finds
            self._on_change()

    def _lose(self, directories: set[Path]) -> None:
        for directory in directories:
            self.watch.discard(directory)
        if not self.found.isdisjoint(directories):
            self.found -= directories
            self._on_change()
