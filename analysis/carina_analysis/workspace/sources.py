"""The source files of each directory, with unsaved buffers over the disk."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from carina_analysis.jobs import uninterrupted
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.reader import read_chunks
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.aliases import Aliases
from carina_analysis.workspace.files import (
    SOURCE_BYTES,
    TOO_LARGE,
    FileProblem,
    canonical,
    list_directory,
    parent_of,
    read_text,
    real,
)
from carina_analysis.workspace.watching import Watch


class SourceChange(NamedTuple):
    """The chunks that a file has lost and gained."""

    path: Path
    document: Document | None
    """None once the file has gone."""
    removed: Sequence[Chunk]
    added: Sequence[Chunk]


@dataclass
class Folder:
    """The source files of one directory."""

    documents: dict[Path, Document] = field(default_factory=dict)
    problems: dict[Path, FileProblem] = field(default_factory=dict)
    """Why a file could not be read in full."""
    problem: str | None = None
    """Why the directory cannot be listed."""


class Sources:
    """The parsed text of every source file in the directories that have been loaded.

    A file that is linked into several directories has a document in each, and they all hold the same text.
    """

    def __init__(self) -> None:
        self.watch = Watch()
        self.open_files: set[Path] = set()
        self.on_change: list[Callable[[SourceChange], None]] = []
        self._aliases = Aliases()
        self._folders: dict[Path, Folder] = {}
        self._unparsed: dict[Path, str] = {}
        """The text of each file whose document is a mere stand-in."""
        self._read_ahead: dict[Path, Document] = {}
        """The files that have been parsed of the directory that is being loaded in steps."""

    # Questions

    def folder(self, directory: Path) -> Folder:
        """The files of a directory, which is loaded if need be."""
        if directory not in self._folders:
            self._folders[directory] = Folder()
            with uninterrupted():  # Nobody may see a folder that is half loaded.
                self.rescan(directory)
        return self._folders[directory]

    def loaded(self, directory: Path) -> Folder | None:
        return self._folders.get(directory)

    def document(self, path: Path) -> Document | None:
        folder = self._folders.get(parent_of(path))
        return folder.documents.get(path) if folder else None

    def text(self, path: Path) -> str | None:
        """The text of a loaded file, even if it could not be parsed."""
        document = self.document(path)
        return None if document is None else self._unparsed.get(path, document.text)

    def real(self, path: Path) -> Path:
        """The path with every link followed."""
        return real(path)

    def aliases(self, path: Path) -> list[Path]:
        """Every path that holds the same text as `path`, which is among them, in the loaded directories."""
        return self._aliases.of(path)

    def is_linked(self, path: Path) -> bool:
        """Whether a file also has another path, as far as is known."""
        return self._aliases.is_linked(path)

    def is_link_target(self, path: Path) -> bool:
        """Whether a symbolic link in another loaded directory leads to `path`."""
        return self._aliases.is_link_target(path)

    # Buffers

    def open(self, path: Path, text: str) -> None:
        """Put a buffer's text over the file on disk, under all of its names."""
        self.open_files.add(path)
        self.watch.discard(path)
        self._aliases.update(path)
        problem = FileProblem(Code.LIMIT_EXCEEDED, TOO_LARGE) if len(text) > SOURCE_BYTES else None
        self._set(path, text, problem)
        for alias in self.aliases(path):
            if alias != path:
                self._set(alias, text, problem)

    def edit(self, path: Path, start: int, end: int, text: str) -> None:
        for alias in self.aliases(path):
            if (document := self.document(alias)) is not None and alias not in self._unparsed:
                self._announce(SourceChange(alias, document, *document.edit(start, end, text)))

    def close(self, path: Path) -> None:
        self.open_files.discard(path)
        self.reload(path)

    # The disk

    def load_in_steps(self, directory: Path) -> Iterator[None]:
        """Load a directory, parsing one statement a step. A file that changes meanwhile is parsed again in part."""
        self._read_ahead = {}
        for path in list_directory(directory).sources:
            if directory in self._folders:
                break
            text, readings = read_text(path)[0], []
            for reading in read_chunks(text):
                readings.append(reading)
                yield
            self._read_ahead[path] = Document(text, readings)
        self.folder(directory)
        self._read_ahead = {}

    def reload(self, path: Path) -> None:
        """Read a file again under each of its names, even if it looks unchanged."""
        for alias in self.aliases(path):
            if alias.parent in self._folders:
                self.rescan(alias.parent, forced=alias)

    def rescan(self, directory: Path, forced: Path | None = None) -> None:
        """Bring a loaded directory up to date with the disk. `forced` is read even if it looks unchanged."""
        folder = self._folders[directory]
        self.watch.add(directory)
        listing = list_directory(directory)
        folder.problem = listing.problem
        unlisted = folder.documents.keys() - listing.sources
        # A file that is open stays under the name that it was opened by, if the disk changes the name's case.
        respelled = {canonical(path) for path in unlisted & self.open_files}
        for path in unlisted - self.open_files:
            self._remove(path)
        for path in listing.sources:
            if path in self.open_files:
                self._follow_link(path)
            elif path not in respelled:
                is_relinked = self._aliases.update(path)
                if is_relinked or path not in folder.documents or path == forced or self.watch.is_outdated(path):
                    self._read(path)

    def keep(self, directories: Container[Path]) -> None:
        """Forget the other directories. None of them may have an open file."""
        for directory in [each for each in self._folders if each not in directories]:
            for path in self._folders.pop(directory).documents:
                self._forget(path)
            self.watch.discard(directory)

    def _follow_link(self, path: Path) -> None:
        """If an open file has become another file on disk, move its buffer from the former aliases to the new ones."""
        before = self.aliases(path)
        if self._aliases.update(path):
            for alias in sorted({*before, *self.aliases(path)} - self.open_files):
                self._read(alias)

    def _read(self, path: Path) -> None:
        """Take a closed file's text from the buffer of an alias, or else from the disk."""
        self.watch.add(path)
        for alias in self.aliases(path):
            if alias in self.open_files and (text := self.text(alias)) is not None:
                self._set(path, text, self._folders[alias.parent].problems.get(alias))
                return
        self._set(path, *read_text(path))

    def _set(self, path: Path, text: str, problem: FileProblem | None) -> None:
        folder = self.folder(path.parent)
        folder.problems.pop(path, None)
        self._unparsed.pop(path, None)
        if problem:
            folder.problems[path] = problem
        if problem and problem.code is Code.LIMIT_EXCEEDED:
            self._unparsed[path], text = text, ""
        if (document := folder.documents.get(path)) is not None:
            self._announce(SourceChange(path, document, *document.replace(text)))
            return
        document = self._read_ahead.pop(path) if path in self._read_ahead else Document(text)
        folder.documents[path] = document
        document.replace(text)
        self._announce(SourceChange(path, document, (), document.chunks))

    def _remove(self, path: Path) -> None:
        folder = self._folders[path.parent]
        self._forget(path)
        folder.problems.pop(path, None)
        self._announce(SourceChange(path, None, folder.documents.pop(path).chunks, ()))

    def _forget(self, path: Path) -> None:
        self.watch.discard(path)
        self._aliases.discard(path)
        self._unparsed.pop(path, None)

    def _announce(self, change: SourceChange) -> None:
        for callback in self.on_change:
            callback(change)
