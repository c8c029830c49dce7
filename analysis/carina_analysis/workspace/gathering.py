"""Gathering the Facts of a root and of its modules for the planner."""

import os
from functools import cache
from pathlib import Path

from carina_analysis.plan.inputs import Configuration, Steps, relative_to
from carina_analysis.plan.model import Location
from carina_analysis.plan.notices import NoPlanError, Notices, notice
from carina_analysis.semantics.api import (
    DeclaredUpstream,
    DirectoryAnalysis,
    Facts,
    Finding,
    NameKey,
    Namespace,
    Site,
    limits,
)
from carina_analysis.state.model import State
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.workspace.module_graph import imports_of
from carina_analysis.workspace.policy import effective_severity
from carina_analysis.workspace.workspace import Workspace


def declared_upstreams(configuration: Configuration) -> list[DeclaredUpstream]:
    return [each for facts in configuration.facts for each in facts.declared if isinstance(each, DeclaredUpstream)]


def statement_at(workspace: Workspace, root: Path, location: Location) -> Site:
    """The statement at a place in the plan of a root."""
    path = Path(os.path.normpath(root / location.file))
    index = workspace.analysis(path.parent, workspace.analysis(root).profile).index
    document = index.documents[path]
    chunk = document.chunk_at(document.offset(location.line - 1, location.column - 1))
    assert chunk is not None
    unit = index.units_in(chunk)[0]
    return Site(unit, (unit.node.start, unit.node.end))


def severity_at(workspace: Workspace, root: Path, code: Code, site: Site) -> Severity | None:
    """The severity of what the plan of a root finds at a site, or None if that is silenced."""
    rules = workspace.profiles.settings(workspace.analysis(root).profile).rules
    return effective_severity(rules, code, code.severity, site)


def _errors(count: int) -> str:
    return "1 error" if count == 1 else f"{count} errors"


class Gathering:
    """The checking of one root for a plan. Whatever rules a plan out raises `NoPlanError`."""

    def __init__(self, workspace: Workspace, directory: Path, notices: Notices) -> None:
        self._workspace = workspace
        self._directory = directory
        self._notices = notices

    def refuse_non_root(self, analysis: DirectoryAnalysis) -> None:
        """Stop at a directory that cannot be read or parsed, or that is a module."""
        self._refuse_damage(analysis)
        if analysis.index.has(Namespace.ARGUMENT):
            message = "this directory has `arguments`, so it is a module: plan a configuration that calls it"
            raise NoPlanError(notice("config_invalid", message))

    def configuration(self, checked: DirectoryAnalysis, state: State) -> Steps[Configuration]:
        """The root as it is for a plan against a state, which may show another release than checking assumed."""
        root = self._workspace.analysis(self._directory, checked.profile_for(state))
        analyses, errors = [root], []
        everything: dict[DirectoryAnalysis, list[Facts]] = {}
        for analysis in analyses:
            self._refuse_damage(analysis)
            while not analysis.is_checked():
                analysis.step()
                yield
            everything[analysis] = []
            for unit in analysis.index.units():
                everything[analysis].append(facts := analysis.facts(unit))
                errors += [
                    finding
                    for finding in facts.findings
                    if finding.severity is Severity.ERROR and finding.as_module in (None, analysis is not root)
                ]
                yield
            analyses += [module for module in imports_of(analysis) if module not in analyses]
        for error in errors:
            if error.code is Code.INTERNAL_ERROR:
                name = relative_to(error.site.unit.path, self._directory)
                raise NoPlanError(notice("config_invalid", f"in {name}: {error.message}"))
        if sum(facts.count for facts in everything[root]) > limits.INSTANCES:
            raise NoPlanError(notice("config_invalid", limits.TOO_MANY))
        documents = {path: document for each in analyses for path, document in each.index.documents.items()}
        schemas = root.profile.schemas
        configuration = Configuration(
            self._directory, schemas, everything[root], documents, errors, root.release(), cache(self._silences)
        )
        if errors:
            message = f"the sources have {self._describe(errors)}, so Carina may refuse to plan"
            self._notices.warn("config_errors", message, configuration.locate(errors[0].site))
        return configuration

    def _silences(self, code: Code, location: Location) -> bool:
        site = statement_at(self._workspace, self._directory, location)
        return severity_at(self._workspace, self._directory, code, site) is None

    def _describe(self, errors: list[Finding]) -> str:
        """How many errors there are, and which of them `check` lists. Silencing one does not make Carina accept it."""
        rules = self._workspace.profiles.settings(self._workspace.analysis(self._directory).profile).rules
        places = {(error.site, error.code) for error in errors}
        silenced = sum(effective_severity(rules, code, Severity.ERROR, site) is None for site, code in places)
        parts = []
        if listed := len(places) - silenced:
            parts.append(f"{_errors(listed)}, which `carina-ls check` lists")
        if silenced:
            parts.append(f"{_errors(silenced)} that a rule or an ignore comment silences")
        return ", and ".join(parts)

    def _refuse_damage(self, analysis: DirectoryAnalysis) -> None:
        name = relative_to(analysis.directory, self._directory)
        if failure := self._workspace.failure(analysis.directory):
            raise NoPlanError(notice("config_invalid", f"in the directory `{name}`: {failure}"))
        if analysis.problem:
            raise NoPlanError(notice("config_invalid", f"the directory `{name}` {analysis.problem}"))
        for path, fault in sorted(self._workspace.sources.folder(analysis.directory).problems.items()):
            location = Location(relative_to(path, self._directory), 1, 1)
            raise NoPlanError(notice("config_invalid", fault.message, location))
        for unit in sorted(analysis.index.declaring(NameKey(Namespace.DAMAGED)), key=analysis.index.position):
            document, first = analysis.index.documents[unit.path], next(iter(unit.chunk.problems), None)
            line, column = document.position(document.start_of(unit.chunk) + (first.start if first else 0))
            location = Location(relative_to(unit.path, self._directory), line + 1, column + 1)
            raise NoPlanError(notice("config_invalid", first.message if first else "this does not parse", location))
