"""The disk as it would be with one commit checked out."""

import os
from collections import defaultdict
from pathlib import Path

from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace import files
from carina_analysis.workspace.files import FileProblem
from carina_analysis.workspace.git.repository import Entry, GitError, Kind, Repository
from carina_analysis.workspace.sources import Sources
from carina_analysis.workspace.watching import Watch

_MOST_LINKS = 40
"""As many symbolic links as Linux follows in one path."""


class Snapshot:
    """The files of a commit, under the paths that they have in the work tree.

    A submodule is read at the commit that the snapshot has for it. What is outside the repository is read from disk.
    """

    def __init__(self, repository: Repository, commit: str) -> None:
        self.outside = Watch()
        """What has been read from disk."""
        self._top = repository.top
        self._directories: dict[Path, dict[str, tuple[Repository, Entry]]] = {}
        self._contents: dict[str, bytes] = {}
        self._mount(repository, commit)

    def holds(self, path: Path) -> bool:
        """Whether a path without links is in the repository."""
        return path.is_relative_to(self._top)

    def real(self, path: Path) -> Path:
        """The path with every link followed, as the commit has it."""
        resolved, pending, followed = Path(path.anchor), list(reversed(path.parts[1:])), 0
        while pending:
            name = pending.pop()
            step = resolved.parent if name == ".." else resolved / name
            if followed < _MOST_LINKS and (target := self._link_target(step)):
                followed += 1
                resolved = Path(target.anchor) if target.anchor else resolved
                pending += reversed(target.relative_to(target.anchor).parts)
            else:
                resolved = step
        return resolved

    def exists(self, path: Path) -> bool:
        path = self.real(path)
        return self._entry(path) is not None if self.holds(path) else self.outside.add(path)

    def listing(self, directory: Path) -> files.Listing:
        """The source files and subdirectories of a directory. Links to directories are in neither."""
        place = self.real(directory)
        if not self.holds(place):
            self.outside.add(place)
            return files.list_directory(place)
        if (entries := self._listed(place)) is None:
            return files.Listing([], [], "is not in that commit")
        names = sorted(entries)
        below = [name for name in names if entries[name][1].kind in (Kind.DIRECTORY, Kind.SUBMODULE)]
        sources = [directory / name for name in names if files.is_source(Path(name)) and name not in below]
        return files.Listing(sources, [directory / name for name in below if files.is_walked(name)])

    def configurations(self, top: Path) -> list[Path]:
        """The directories from `top` down that have source files, without those in submodules."""
        found, pending = [], [top]
        while pending:
            listing = self.listing(directory := pending.pop())
            found += [directory] if listing.sources else []
            pending += filter(self._directories.__contains__, listing.subdirectories)
        return sorted(found)

    def texts(self, paths: list[Path]) -> list[tuple[str, FileProblem | None]]:
        """The text of each file, or no text and the reason."""
        places = list(map(self.real, paths))
        self._fetch([found for place in places if (found := self._entry(place)) and found[1].kind is Kind.FILE])
        return list(map(self._text, places))

    def _text(self, place: Path) -> tuple[str, FileProblem | None]:
        if not self.holds(place):
            self.outside.add(place)
            return files.read_text(place)
        found = self._entry(place)
        if found is None or found[1].kind is not Kind.FILE:
            return "", FileProblem(Code.UNREADABLE_FILE, "this is a link to no file of that commit")
        return files.decoded(self._contents[found[1].object_id])

    def _link_target(self, path: Path) -> Path | None:
        if not self.holds(path):
            return path.readlink() if os.path.islink(path) else None  # noqa: PTH114 - it never raises
        found = self._entry(path)
        if found is None or found[1].kind is not Kind.LINK:
            return None
        self._fetch([found])
        return Path(os.fsdecode(self._contents[found[1].object_id]))

    def _entry(self, path: Path) -> tuple[Repository, Entry] | None:
        return (self._listed(path.parent) or {}).get(path.name) if self.holds(path.parent) else None

    def _listed(self, directory: Path) -> dict[str, tuple[Repository, Entry]] | None:
        if directory not in self._directories and (found := self._entry(directory)) and found[1].kind is Kind.SUBMODULE:
            try:
                self._mount(Repository(directory), found[1].object_id)
            except GitError:
                name, commit = directory.relative_to(self._top).as_posix(), found[1].object_id[:7]
                raise GitError(
                    f"the submodule {name} lacks the commit {commit}; initialise it and fetch that"
                ) from None
        return self._directories.get(directory)

    def _mount(self, repository: Repository, commit: str) -> None:
        by_parent: dict[str, dict[str, tuple[Repository, Entry]]] = defaultdict(dict, {"": {}})
        for path, entry in repository.entries(commit).items():
            parent, _, name = path.rpartition("/")
            by_parent[parent][name] = repository, entry
        self._directories |= {repository.top / parent: entries for parent, entries in by_parent.items()}

    def _fetch(self, entries: list[tuple[Repository, Entry]]) -> None:
        wanted = defaultdict(list)
        for repository, entry in entries:
            if entry.object_id not in self._contents:
                wanted[repository].append(entry.object_id)
        for repository, object_ids in wanted.items():
            self._contents.update(zip(object_ids, repository.contents(object_ids), strict=True))


class SnapshotSources(Sources):
    """The source files of a snapshot. They never change."""

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__()
        self._snapshot = snapshot

    def real(self, path: Path) -> Path:
        try:
            return self._snapshot.real(path)
        except GitError:
            return path  # Listing it fails in the same way, and reports why.

    def rescan(self, directory: Path, forced: Path | None = None) -> None:
        folder = self._folders[directory]
        try:
            listing = self._snapshot.listing(directory)
            texts = self._snapshot.texts(listing.sources)
        except GitError as error:
            folder.problem = f"cannot be read, since {error}"
            return
        folder.problem = listing.problem
        for path, (text, problem) in zip(listing.sources, texts, strict=True):
            self._set(path, text, problem)
