"""What a workspace has to say about each file."""

from pathlib import Path

from carina_analysis.crashes import describe_crash
from carina_analysis.semantics.api import DirectoryAnalysis, Finding
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.analysis_store import AnalysisStore
from carina_analysis.workspace.diagnostics import FileReport
from carina_analysis.workspace.files import parent_of, read_text
from carina_analysis.workspace.reports import Diagnostic, Unchecked, about_whole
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
        sources = {path for directory in self._queue.module_graph.by_directory for path in self._queue.files(directory)}
        return sorted(sources | self._support_problems().keys())

    def diagnostics(self, path: Path, may_be_early: bool = False) -> list[Diagnostic]:
        """The diagnostics of a source, settings, schema or state file, in order.

        With `may_be_early`, a long loop that has just been edited counts with its first round while the rest run.
        """
        if path in self._store.failures and self._queue.files(path) == [path]:
            return [_internal_error(path, self._store.failures[path])]
        if self._sources.document(path) is None:
            return self._support_problems().get(path, [])
        if path.parent in self._queue.link_folders:
            return []
        report = self._file_report(path, may_be_early)
        if report is None:
            is_reported = bool(self._queue.module_graph.views(parent_of(path)))
            return [_internal_error(path, self._store.failures[path.parent])] if is_reported else []
        try:
            found = report.diagnostics()
        except Exception as error:
            return [_internal_error(path, describe_crash(error))]
        for diagnostic in found:
            for note in diagnostic.related:
                self._referrers.setdefault(note.location.path, set()).add(path)
        return found

    def editor_diagnostics(self, path: Path) -> list[Diagnostic]:
        """The diagnostics of a file and, if it is open, what only the directories of its other names find in it."""
        found = self.diagnostics(path, may_be_early=True)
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
        report = self._file_report(path)
        found = list(report.findings()) if report else []
        if path.parent in self._queue.link_folders:
            shown = {(diagnostic.location, diagnostic.code) for diagnostic in self.editor_diagnostics(path)}
            return [(finding, each) for finding, each in found if (each.location, each.code) in shown]
        return found

    def unchecked(self, path: Path) -> list[Unchecked]:
        """The `?` points of a source file, in order."""
        if report := self._file_report(path):
            with self._store.isolated(path.parent):
                return report.unchecked()
        return []

    def checked_flows(self, analysis: DirectoryAnalysis) -> int:
        """How many flows of a directory were proven or checked by value."""
        if analysis.directory not in self._store.failures:
            with self._store.isolated(analysis.directory):
                return sum(analysis.facts(unit).checked_flows() for unit in analysis.index.units())
        return 0

    def line_text(self, path: Path, line: int) -> str:
        """A line of any file that has diagnostics. That of a state file is empty, since it may hold secrets."""
        if (document := self._sources.document(path)) is not None:
            return document.line_text(line) if line < document.line_count else ""
        if path in list(self._store.states.watch):
            return ""
        lines = read_text(path)[0].replace("\r\n", "\n").split("\n")
        return lines[line] if line < len(lines) else ""

    def _file_report(self, path: Path, may_be_early: bool = False) -> FileReport | None:
        """The report of a checked file. None if it is no source file, or if its directory has failed."""
        if self._sources.document(path) is None:
            return None
        graph = self._queue.module_graph
        if not (may_be_early and self._queue.has_early_answer(path)):
            for analysis in graph.views(parent_of(path)):
                self._queue.check(analysis, path)
        return None if path.parent in self._store.failures else FileReport(path, self._store, graph)

    def _support_problems(self) -> dict[Path, list[Diagnostic]]:
        """The diagnostics of settings, schema and state files."""
        reported = self._queue.module_graph.reported
        by_file: dict[Path, list[Diagnostic]] = {}
        for diagnostic in sorted({each for analysis in reported for each in self._store.support_problems(analysis)}):
            by_file.setdefault(diagnostic.location.path, []).append(diagnostic)
        return by_file

    def _source_changed(self, change: SourceChange) -> None:
        self._queue.mark_stale(self._referrers.pop(change.path, ()))


def _internal_error(path: Path, message: str) -> Diagnostic:
    return about_whole(path, Code.INTERNAL_ERROR, message)
