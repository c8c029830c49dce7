"""What a workspace has to say about each file."""

from pathlib import Path

from carina_analysis.semantics.api import Finding
from carina_analysis.workspace.analysis_store import AnalysisStore
from carina_analysis.workspace.diagnostics import FileReport
from carina_analysis.workspace.files import read_text
from carina_analysis.workspace.reports import Diagnostic, Unchecked
from carina_analysis.workspace.sources import SourceChange
from carina_analysis.workspace.work_queue import WorkQueue


class Reporter:
    """Gives the diagnostics and unchecked points of a file, after checking whatever they still need."""

    def __init__(self, store: AnalysisStore, queue: WorkQueue) -> None:
        self._store = store
        self._sources = store.sources
        self._queue = queue
        self._referrers: dict[Path, set[Path]] = {}
        """For a file, the files whose diagnostics have related locations in it."""
        self._sources.on_change.append(self._source_changed)

    def files(self) -> list[Path]:
        """Every file that can have diagnostics."""
        sources = {path for analysis in self._queue.module_graph.reported for path in analysis.index.documents}
        return sorted(sources | self._support_problems().keys())

    def diagnostics(self, path: Path) -> list[Diagnostic]:
        if self._sources.document(path) is None:
            return self._support_problems().get(path, [])
        found = self._file_report(path).diagnostics()
        for diagnostic in found:
            for note in diagnostic.related:
                self._referrers.setdefault(note.location.path, set()).add(path)
        return found

    def editor_diagnostics(self, path: Path) -> list[Diagnostic]:
        """The diagnostics of a file and, if it is open, what only the directories of its other names find in it."""
        found = self.diagnostics(path)
        if path not in self._sources.open_files or len(aliases := self._sources.aliases(path)) == 1:
            return found
        by_place = {(diagnostic.location, diagnostic.code): diagnostic for diagnostic in found}
        for alias in aliases:
            for diagnostic in self.diagnostics(alias):
                location = diagnostic.location._replace(path=path)
                message = f"{diagnostic.message} (in {alias.parent.name}/{alias.name})"
                by_place.setdefault(
                    (location, diagnostic.code), diagnostic._replace(location=location, message=message)
                )
        return sorted(by_place.values())

    def findings(self, path: Path) -> list[tuple[Finding, Diagnostic]]:
        """The diagnostics of a source file, each with the finding behind it."""
        return [] if self._sources.document(path) is None else list(self._file_report(path).findings())

    def unchecked(self, path: Path) -> list[Unchecked]:
        return [] if self._sources.document(path) is None else self._file_report(path).unchecked()

    def line_text(self, path: Path, line: int) -> str:
        """A line of any file that has diagnostics. That of a state file is empty, since it may hold secrets."""
        if (document := self._sources.document(path)) is not None:
            return document.line_text(line) if line < document.line_count else ""
        if path in list(self._store.states.watch):
            return ""
        lines = read_text(path)[0].replace("\r\n", "\n").split("\n")
        return lines[line] if line < len(lines) else ""

    def _file_report(self, path: Path) -> FileReport:
        graph = self._queue.module_graph
        for analysis in graph.views(path.parent):
            analysis.ensure_checked(path)
        return FileReport(path, self._sources, graph, self._store.profiles)

    def _support_problems(self) -> dict[Path, list[Diagnostic]]:
        """The diagnostics of settings, schema and state files."""
        reported = self._queue.module_graph.reported
        by_file: dict[Path, list[Diagnostic]] = {}
        for diagnostic in sorted({each for analysis in reported for each in self._store.support_problems(analysis)}):
            by_file.setdefault(diagnostic.location.path, []).append(diagnostic)
        return by_file

    def _source_changed(self, change: SourceChange) -> None:
        self._queue.mark_stale(self._referrers.pop(change.path, ()))
