"""A second workspace, in which an edit is made while the user's own stays as it is."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from carina_analysis.ide.proof.edit import Edit
from carina_analysis.ide.rewrites import RefusedError, Rewrite, by_file, once_per_file, rewritten, short_name
from carina_analysis.jobs import pausing
from carina_analysis.semantics.api import Definition, DirectoryAnalysis, NameKey, Namespace, Unit, reachable
from carina_analysis.state.backend import Local
from carina_analysis.state.backend_lock import BackendLock
from carina_analysis.state.model import State, Unreadable
from carina_analysis.state.reader import Part
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.workspace.files import signature
from carina_analysis.workspace.states import States
from carina_analysis.workspace.workspace import Workspace


class Trial:
    """The workspace before and after an edit.

    `after` shares the schemas and states of `before`, and checks only what it is asked about.
    """

    def __init__(self, before: Workspace, edit: Edit) -> None:
        self.edit = edit
        self.before = before
        self.after = Workspace(before.options, lender=before, states=_AppliedStates(before.states, edit.renamed))
        self.rewrites: list[Rewrite] = []
        """All that `after` has been given: the edit's own, and those added to it."""
        self._by_file: dict[Path, list[Rewrite]] = {}
        self._edited_chunks = {
            (path, chunk)
            for each in pausing(edit.rewrites)
            for path in before.aliases(each.path)
            for chunk in _touched(before.document(path), each)
        }
        edited = {alias for path in {each.path for each in edit.rewrites} for alias in before.aliases(path)}
        self.new_files = {path for path in edited if before.document(path) is None}
        self.new_directories = {path.parent for path in self.new_files if not _has_sources(before, path.parent)}
        self.directories = sorted({path.parent for path in edited} - self.new_directories)
        """Those that hold an edited file, and held sources before."""
        for path in self.new_files:
            if signature(path):
                raise RefusedError(f"{short_name(path)} exists already.")
            self.after.sources.folder(path.parent).problem = None  # The edit creates the directory too.
        for path in before.sources.open_files:
            if (text := before.sources.text(path)) is not None:
                self.after.sources.open(path, text)
        self.try_with(())

    def try_with(self, added: Iterable[Rewrite]) -> None:
        """Make `after` what the edit and these further rewrites make of `before`, in place of those tried last."""
        former, self.rewrites = self._by_file, once_per_file(self.before, [*self.edit.rewrites, *added])
        files = self._by_file = by_file(self.rewrites)
        for path in former.keys() | files.keys():
            if former.get(path) != files.get(path):
                self.after.sources.open(path, rewritten(self.text(path), files.get(path, ())))

    def rewrites_of(self, path: Path) -> list[Rewrite]:
        """The rewrites of a file in order, under whichever of its names they are made."""
        return next(filter(None, map(self._by_file.get, self.before.aliases(path))), [])

    def text(self, path: Path) -> str:
        """The text of a file before the edit. A new one has none."""
        return "" if path in self.new_files else self.before.sources.folder(path.parent).documents[path].text

    def twin(self, analysis: DirectoryAnalysis) -> DirectoryAnalysis:
        """The analysis of the same directory after the edit."""
        return self.after.analysis(analysis.directory, analysis.profile)

    def affects(self, analysis: DirectoryAnalysis, unit: Unit) -> bool:
        """Whether a statement is edited, or depends on one that is or on an edited module, however indirectly."""
        needed = reachable([unit], lambda each: filter(None, map(analysis.index.first, each.dependencies)))
        if any((each.path, each.chunk) in self._edited_chunks for each in needed):
            return True
        imported = (analysis.target(link) for link in analysis.links() if link.is_module and link.unit in needed)
        modules = reachable(filter(None, imported), DirectoryAnalysis.modules)
        return any(module.directory in self.directories for module in modules)


def _touched(document: Document | None, rewrite: Rewrite) -> Iterator[Chunk]:
    offset = rewrite.start
    while document and offset <= rewrite.end and (chunk := document.chunk_at(offset)):
        yield chunk
        offset = max(offset + 1, document.start_of(chunk) + len(chunk.text))


def _has_sources(workspace: Workspace, directory: Path) -> bool:
    folder = workspace.sources.loaded(directory)
    return bool(folder and folder.documents)


class _AppliedStates(States):
    """The states as they will be once each root has stored its renamed exports."""

    def __init__(self, actual: States, renamed: Mapping[Definition, str]) -> None:
        super().__init__()
        self._actual = actual
        self._renamed = renamed
        self._applied: dict[tuple[Path, Part], State] = {}

    def lock(self, directory: Path) -> BackendLock | None:
        return self._actual.lock(directory)

    def local(self, directory: Path, backend: Local, part: Part = Part.WHOLE) -> State | Unreadable:
        state = self._actual.local(directory, backend, part)
        if isinstance(state, Unreadable) or not state.exports:
            return state
        if (directory, part) not in self._applied:
            exports = {
                self._renamed.get(Definition(directory, NameKey(Namespace.EXPORT, name)), name): value
                for name, value in state.exports.items()
            }
            self._applied[directory, part] = replace(state, exports=exports)
        return self._applied[directory, part]
