"""The findings of one file as diagnostics: placed in lines, with rules and ignore comments applied."""

from collections.abc import Iterator
from pathlib import Path

from carina_analysis.semantics.api import Definition, DirectoryAnalysis, Finding, NameKey, Namespace, Site, Target
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem.display import show_type
from carina_analysis.workspace.module_graph import ModuleGraph
from carina_analysis.workspace.profiles import Profiles
from carina_analysis.workspace.reports import Diagnostic, Location, Note, Position, Unchecked
from carina_analysis.workspace.sources import Sources
from carina_analysis.workspace.suppressions import is_ignored


def between(path: Path, document: Document, start: int, end: int) -> Location:
    return Location(path, Position(*document.position(start)), Position(*document.position(end)))


def site_of(analysis: DirectoryAnalysis, target: Target) -> Site | None:
    if isinstance(target, Definition):
        owner = analysis if target.directory == analysis.directory else analysis.host.analysis(target.directory)
        unit = owner.index.first(target.key)
        return Site(unit, unit.name_span) if unit else None
    return target


def locate(sources: Sources, site: Site) -> Location:
    document = sources.document(site.unit.path)
    assert document is not None
    return _within(site.unit.path, document, site)


def _within(path: Path, document: Document, site: Site) -> Location:
    start = document.start_of(site.unit.chunk)
    return between(path, document, start + site.span[0], start + site.span[1])


class FileReport:
    """The diagnostics and unchecked points of one source file that has been checked."""

    def __init__(self, path: Path, sources: Sources, module_graph: ModuleGraph, profiles: Profiles) -> None:
        self._path = path
        self._sources = sources
        self._folder = sources.folder(path.parent)
        self._document = self._folder.documents[path]
        self._views = module_graph.views(path.parent)
        self._graph = module_graph
        self._profiles = profiles

    def diagnostics(self) -> list[Diagnostic]:
        found: dict[object, Diagnostic] = {}
        of_files = [*self._file_problem(), *self._plugin_notices()]
        for diagnostic in sorted([*of_files, *(shown for _, shown in self.findings())]):
            found.setdefault((diagnostic.location, diagnostic.code), diagnostic)
        return list(found.values())

    def unchecked(self) -> list[Unchecked]:
        """A module that is called owes nothing itself: its calls do."""
        points = [
            Unchecked(self._locate(placed.site), placed.obligation.reason, show_type(placed.obligation.sink))
            for analysis in self._graph.reporting_in(self._path.parent)
            if analysis not in self._graph.called
            for facts in analysis.facts_reporting_in(self._path)
            for placed in facts.unchecked
            if placed.site.unit.path == self._path
        ]
        return sorted({point.location: point for point in sorted(points, reverse=True)}.values())

    def findings(self) -> Iterator[tuple[Finding, Diagnostic]]:
        collisions = {analysis: analysis.collisions(self._path) for analysis in self._views}
        for analysis in self._graph.reporting_in(self._path.parent):
            findings = [finding for facts in analysis.facts_reporting_in(self._path) for finding in facts.findings]
            if findings := collisions.get(analysis, []) + findings:
                yield from self._shown(analysis, findings)

    def _shown(self, analysis: DirectoryAnalysis, findings: list[Finding]) -> Iterator[tuple[Finding, Diagnostic]]:
        rules, imported = self._profiles.settings(analysis.profile).rules, analysis in self._graph.imported
        for finding in findings:
            site, severity = finding.site, rules.get(finding.code, finding.severity)
            applies = site.unit.path == self._path and finding.as_module in (None, imported)
            if severity and applies and not is_ignored(site.unit.chunk, site.span[0], finding.code):
                notes = self._notes(analysis, finding) if finding.related else ()
                yield finding, Diagnostic(self._locate(site), severity, finding.code, finding.message, notes)

    def _locate(self, site: Site) -> Location:
        return _within(self._path, self._document, site)

    def _plugin_notices(self) -> Iterator[Diagnostic]:
        for provider, (code, usual, message) in self._profiles.installed(self._path.parent).notices.items():
            for analysis in self._views:
                unit = analysis.index.first(NameKey(Namespace.PROVIDER, provider))
                severity = self._profiles.settings(analysis.profile).rules.get(code, usual)
                if severity and unit and unit.path == self._path and not is_ignored(unit.chunk, unit.node.start, code):
                    yield Diagnostic(self._locate(Site(unit, unit.name_span)), severity, code, message)

    def _file_problem(self) -> Iterator[Diagnostic]:
        if (problem := self._folder.problems.get(self._path)) and self._views:
            location = between(self._path, self._document, 0, 1)
            yield Diagnostic(location, problem.code.severity, problem.code, problem.message)

    def _notes(self, analysis: DirectoryAnalysis, finding: Finding) -> tuple[Note, ...]:
        sites = [(site_of(analysis, related.target), related.message) for related in finding.related]
        return tuple(dict.fromkeys(Note(locate(self._sources, site), message) for site, message in sites if site))
