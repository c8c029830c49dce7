"""The findings of one file as diagnostics: placed in lines, with rules and ignore comments applied."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from carina_analysis.semantics.api import Definition, DirectoryAnalysis, Finding, NameKey, Namespace, Site, Target
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import show_type
from carina_analysis.workspace.analysis_store import AnalysisStore
from carina_analysis.workspace.files import parent_of
from carina_analysis.workspace.module_graph import ModuleGraph
from carina_analysis.workspace.policy import NOT_CHECKED, cannot_be_silenced, effective_severity, ignore_comment
from carina_analysis.workspace.reports import Diagnostic, Location, Note, Position, Unchecked
from carina_analysis.workspace.sources import Sources

_ABOUT_ABSENCE = frozenset(
    {
        Code.UNDEFINED_NAME,
        Code.UNKNOWN_FUNCTION,
        Code.UNKNOWN_MODULE,
        Code.UNKNOWN_TYPE,
        Code.UNKNOWN_PROVIDER_INSTANCE,
        Code.UNUSED_BINDING,
        Code.UNDECLARED_TARGET,
        Code.CIDR_OUTSIDE_VPC,
    }
)
"""The codes which say that no file of the directory declares, or uses, some name."""


def between(path: Path, document: Document, start: int, end: int) -> Location:
    return Location(path, Position(*document.position(start)), Position(*document.position(end)))


def site_of(analysis: DirectoryAnalysis, target: Target) -> Site | None:
    """Where a target is declared now, or None if its declaration has gone."""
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


def _rests_on_absence(analysis: DirectoryAnalysis, finding: Finding) -> bool:
    """Whether a finding holds only if a name is in no file. A bare word that nothing declares is taken as text."""
    if finding.code in NOT_CHECKED:
        return False
    return finding.code in _ABOUT_ABSENCE or any(
        (name.start, name.end) == finding.site.span
        and not use.local
        and not analysis.index.declares(NameKey(Namespace.BINDING, name.text))
        for name, use in finding.site.unit.scopes.uses.items()
    )


def _with_conflicts(findings: list[Finding], conflicts: list[Finding]) -> list[Finding]:
    """A copy of a resource without `let` is a duplicate too, but is reported only as a collision."""
    copies = {(each.site.unit, Code.DUPLICATE_RESOURCE) for each in findings if each.code is Code.IDENTITY_COLLISION}
    return findings + [each for each in conflicts if (each.site.unit, each.code) not in copies]


class FileReport:
    """The diagnostics and unchecked points of one source file that has been checked."""

    def __init__(self, path: Path, store: AnalysisStore, module_graph: ModuleGraph) -> None:
        self._path = path
        self._sources = store.sources
        self._folder = store.sources.folder(path.parent)
        self._document = self._folder.documents[path]
        self._views = module_graph.views(parent_of(path))
        self._graph = module_graph
        self._profiles = store.profiles
        self._reporting = [
            each for each in module_graph.reporting_in(path.parent) if each.directory not in store.failures
        ]

    def diagnostics(self) -> list[Diagnostic]:
        found: dict[object, Diagnostic] = {}
        of_files = [*self._file_problem(), *self._plugin_notices()]
        for diagnostic in sorted([*of_files, *(shown for _, shown in self.findings())]):
            found.setdefault((diagnostic.location, diagnostic.code), diagnostic)
        return list(found.values())

    def unchecked(self) -> list[Unchecked]:
        """The `?` points of the file. A module that is called has none of its own, since each call has them."""
        points = [
            Unchecked(self._locate(placed.site), placed.obligation.reason, show_type(placed.obligation.sink))
            for analysis in self._reporting
            if analysis not in self._graph.called
            for facts in analysis.facts_reporting_in(self._path)
            for placed in facts.unchecked
            if placed.site.unit.path == self._path
        ]
        return sorted({point.location: point for point in sorted(points, reverse=True)}.values())

    def findings(self) -> Iterator[tuple[Finding, Diagnostic]]:
        conflicts = {analysis: analysis.conflicts(self._path) for analysis in self._views}
        collisions = {analysis: analysis.collisions(self._path) for analysis in self._views}
        for analysis in self._reporting:
            reporting = analysis.facts_reporting_in(self._path) + (analysis.early_facts(self._path) or [])
            findings = [finding for facts in reporting for finding in facts.findings]
            if findings := _with_conflicts(collisions.get(analysis, []) + findings, conflicts.get(analysis, [])):
                yield from self._shown(analysis, findings)

    def _shown(self, analysis: DirectoryAnalysis, findings: list[Finding]) -> Iterator[tuple[Finding, Diagnostic]]:
        rules, is_module = self._profiles.settings(analysis.profile).rules, analysis in self._graph.imported
        for finding in findings:
            site, code = finding.site, finding.code
            if site.unit.path != self._path or finding.as_module not in (None, is_module):
                continue
            if self._folder.problems and _rests_on_absence(analysis, finding):
                continue  # The file that cannot be read may well have the name.
            if code is Code.UNUSED_BINDING and self._is_linked:
                continue  # Another directory that holds the file may well use the name.
            if severity := effective_severity(rules, code, finding.severity, site):
                notes = self._notes(analysis, finding) if finding.related else ()
                yield finding, Diagnostic(self._locate(site), severity, code, finding.message, notes, finding.quoted)
            if code in NOT_CHECKED and (comment := ignore_comment(site, code)):
                place = Site(site.unit, (comment.start, comment.end))
                yield from self._shown(analysis, [Finding(Code.INVALID_SETTING, cannot_be_silenced(code), place)])

    @cached_property
    def _is_linked(self) -> bool:
        return self._sources.is_linked(self._path)

    def _locate(self, site: Site) -> Location:
        return _within(self._path, self._document, site)

    def _plugin_notices(self) -> Iterator[Diagnostic]:
        for provider, (code, usual, message) in self._profiles.installed(self._path.parent).notices.items():
            for analysis in self._views:
                unit = analysis.index.first(NameKey(Namespace.PROVIDER, provider))
                if unit is None or unit.path != self._path:
                    continue
                site, rules = Site(unit, unit.name_span), self._profiles.settings(analysis.profile).rules
                if severity := effective_severity(rules, code, usual, site):
                    yield Diagnostic(self._locate(site), severity, code, message)

    def _file_problem(self) -> Iterator[Diagnostic]:
        if (problem := self._folder.problems.get(self._path)) and self._views:
            location = between(self._path, self._document, 0, 1)
            yield Diagnostic(location, problem.code.severity, problem.code, problem.message)

    def _notes(self, analysis: DirectoryAnalysis, finding: Finding) -> tuple[Note, ...]:
        sites = [(site_of(analysis, related.target), related.message) for related in finding.related]
        return tuple(dict.fromkeys(Note(locate(self._sources, site), message) for site, message in sites if site))
