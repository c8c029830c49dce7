"""The source files of each directory, with unsaved buffers over the disk."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Change, Document
from carina_analysis.syntax.reader import read_chunks
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.files import SOURCE_BYTES, TOO_LARGE, FileProblem, list_directory, read_text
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
    documents: dict[Path, Document] = field(default_factory=dict)
    problems: dict[Path, FileProblem] = field(default_factory=dict)
    problem: str | None = None


class Sources:
    def __init__(self) -> None:
        self.watch = Watch()
        self.open_files: set[Path] = set()
        self.on_change: list[Callable[[SourceChange], None]] = []
        self._folders: dict[Path, Folder] = {}
        self._parsed: dict[Path, Document] = {}
        """Of the directory that is being read ahead."""

    def folder(self, directory: Path) -> Folder:
        if directory not in self._folders:
            self._folders[directory] = Folder()
            self.rescan(directory)
        return self._folders[directory]

    def read_ahead(self, directory: Path) -> Iterator[None]:
        """Load a directory, parsing one statement a step. A file that changes meanwhile is parsed again in part."""
        self._parsed = {}
        for path in list_directory(directory).sources:
            text, readings = "" if directory in self._folders else read_text(path)[0], []
            for reading in read_chunks(text):
                readings.append(reading)
                yield
            self._parsed[path] = Document(text, readings)
        self.folder(directory)
        self._parsed = {}

    def keep(self, directories: Container[Path]) -> None:
        """Forget the other directories. None of them may have an open file."""
        self._folders = {directory: folder for directory, folder in self._folders.items() if directory in directories}
        self.watch.keep(lambda path: path in self._folders or self.document(path) is not None)

    def loaded(self, directory: Path) -> Folder | None:
        return self._folders.get(directory)

    def document(self, path: Path) -> Document | None:
        folder = self._folders.get(path.parent)
        return folder.documents.get(path) if folder else None

    def open(self, path: Path, text: str) -> None:
        self.open_files.add(path)
        self.watch.discard(path)
        too_large = len(text) > SOURCE_BYTES
        self._set(path, "" if too_large else text, FileProblem(Code.LIMIT_EXCEEDED, TOO_LARGE) if too_large else None)

    def edit(self, path: Path, start: int, end: int, text: str) -> None:
        if (document := self.document(path)) is not None and path not in self.folder(path.parent).problems:
            self._tell(path, document, document.edit(start, end, text))

    def close(self, path: Path) -> None:
        self.open_files.discard(path)
        if path.parent in self._folders:
            self.rescan(path.parent, forced=path)

    def rescan(self, directory: Path, forced: Path | None = None) -> None:
        """Bring a directory up to date with the disk. `forced` is read even if it looks unchanged."""
        folder = self._folders[directory]
        self.watch.add(directory)
        listing = list_directory(directory)
        folder.problem = listing.problem
        for path in folder.documents.keys() - listing.sources - self.open_files:
            self.watch.discard(path)
            folder.problems.pop(path, None)
            self._announce(SourceChange(path, None, folder.documents.pop(path).chunks, ()))
        for path in listing.sources:
            stale = path not in folder.documents or path == forced or self.watch.is_outdated(path)
            if stale and path not in self.open_files:
                self.watch.add(path)
                self._set(path, *read_text(path))

    def _set(self, path: Path, text: str, problem: FileProblem | None) -> None:
        folder = self.folder(path.parent)
        folder.problems.pop(path, None)
        if problem:
            folder.problems[path] = problem
        if (document := folder.documents.get(path)) is not None:
            self._tell(path, document, document.replace(text))
        else:
            document = folder.documents[path] = self._parsed.pop(path) if path in self._parsed else Document(text)
            document.replace(text)
            self._announce(SourceChange(path, document, (), document.chunks))

    def _tell(self, path: Path, document: Document, change: Change) -> None:
        self._announce(SourceChange(path, document, change.removed, change.added))

    def _announce(self, change: SourceChange) -> None:
        for callback in self.on_change:
            callback(change)
