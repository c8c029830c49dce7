"""Planning a directory: gathering its Facts and the states that it needs, for the pure planner."""

import time
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TypeAlias

from carina_analysis.plan.inputs import Configuration, PlanStates, Steps, relative_to
from carina_analysis.plan.model import Location, Plan
from carina_analysis.plan.notices import NoPlanError, Notices, notice
from carina_analysis.plan.planner import make_plan, no_plan
from carina_analysis.semantics.api import (
    DeclaredUpstream,
    DirectoryAnalysis,
    Facts,
    Finding,
    NameKey,
    Namespace,
    limits,
)
from carina_analysis.state.backend import Backend, Local, RemoteBackend
from carina_analysis.state.model import EMPTY, State, Unreadable, unreadable
from carina_analysis.state.reader import Part, read_state
from carina_analysis.state.remote import StateRequest
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.workspace.module_graph import imports_of
from carina_analysis.workspace.policy import effective_severity
from carina_analysis.workspace.workspace import Workspace

Remote: TypeAlias = Callable[[StateRequest], State | Unreadable]

_SLICE_SECONDS = 0.001
_NOT_COMPARED = "no state was compared"


def plan_directory(
    workspace: Workspace, directory: Path, *, state_file: Path | None = None, remote: Remote | None = None
) -> Plan:
    """The plan of a directory.

    `state_file` stands in for the directory's own state. Without `remote`, remote state is an error.
    """
    workspace.analysis(directory).ensure_checked()
    steps = planning_steps(workspace, directory, state_file=state_file, remote=remote)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            plan: Plan = end.value
            return plan


def planning_steps(
    workspace: Workspace, directory: Path, *, state_file: Path | None = None, remote: Remote | None = None
) -> Generator[None, None, Plan]:
    """The making of a plan, with a pause about every millisecond.

    Once the workspace has changed it must be abandoned, not resumed.
    """
    steps = _Gathering(workspace, directory, remote).plan(state_file)
    while True:
        pause = time.perf_counter() + _SLICE_SECONDS
        try:
            next(steps)
            while time.perf_counter() < pause:
                next(steps)
        except StopIteration as end:
            plan: Plan = end.value
            return plan
        yield


def remote_requests(workspace: Workspace, directory: Path) -> list[StateRequest]:
    """The states that a plan of this directory will ask `remote` for: its own and its upstreams'."""
    analysis = workspace.analysis(directory)
    upstreams = filter(None, (analysis.target(link) for link in analysis.links() if not link.is_module))
    reads = [(workspace.states.backend(directory, analysis.backend()), Part.WHOLE)]
    reads += [(upstream.backend(), Part.EXPORTS) for upstream in upstreams]
    return [StateRequest(backend, part) for backend, part in dict.fromkeys(reads) if isinstance(backend, RemoteBackend)]


def _errors(count: int) -> str:
    return "1 error" if count == 1 else f"{count} errors"


class _Gathering:
    def __init__(self, workspace: Workspace, directory: Path, remote: Remote | None) -> None:
        self._workspace = workspace
        self._directory = directory
        self._remote = remote
        self._notices = Notices()

    def plan(self, state_file: Path | None) -> Steps[Plan]:
        analysis = self._workspace.analysis(self._directory)
        try:
            self._refuse_damage(analysis)
            if analysis.index.has(Namespace.ARGUMENT):
                message = "this directory has `arguments`, so it is a module: plan a configuration that calls it"
                raise NoPlanError(notice("config_invalid", message))
            state, description = self._own_state(analysis, state_file)
            yield
            configuration = yield from self._configuration(
                self._workspace.analysis(self._directory, analysis.profile_for(state))
            )
            upstreams = {}
            for declared in (each for facts in configuration.facts for each in facts.declared):
                if isinstance(declared, DeclaredUpstream):
                    upstreams[Path(declared.directory)] = self._upstream(declared, configuration.locate(declared.site))
                    yield
        except NoPlanError as stop:
            return no_plan(stop, _NOT_COMPARED, self._notices)
        return (yield from make_plan(configuration, PlanStates(state, description, upstreams), self._notices))

    def _configuration(self, root: DirectoryAnalysis) -> Steps[Configuration]:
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
        configuration = Configuration(self._directory, schemas, everything[root], documents, errors, root.release())
        if errors:
            message = f"the sources have {self._describe(errors)}, so Carina may refuse to plan"
            self._notices.warn("config_errors", message, configuration.locate(errors[0].site))
        return configuration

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

    def _own_state(self, analysis: DirectoryAnalysis, state_file: Path | None) -> tuple[State, str]:
        backend = Local(state_file) if state_file else self._backend(analysis)
        state = read_state(state_file) if state_file else self._read(self._directory, backend, Part.WHOLE)
        if state_file and state is EMPTY:
            state = unreadable(f"{state_file.name} does not exist")
        if isinstance(state, Unreadable):
            raise NoPlanError(notice(state.code, state.message))
        place = self._place(backend)
        if state.version is None:
            return state, f"an empty state, since {place} does not exist"
        return state, f"{place} (version {state.version})"

    def _upstream(self, declared: DeclaredUpstream, location: Location) -> State:
        owner, name = self._workspace.analysis(Path(declared.directory)), f"the upstream `{declared.binding}`"
        state = EMPTY if owner.problem else self._read(owner.directory, owner.backend(), Part.EXPORTS)
        if isinstance(state, Unreadable):
            raise NoPlanError(notice(state.code, f"{name}: {state.message}", location))
        if state.version is None:
            why = f"its directory {owner.problem}" if owner.problem else "it has no state"
            self._notices.warn("state_absent", f"the exports of {name} are not known, since {why}", location)
        return state

    def _backend(self, analysis: DirectoryAnalysis) -> Backend | Unreadable:
        written = analysis.backend()
        backend = self._workspace.states.backend(analysis.directory, written)
        lock = self._workspace.states.lock(analysis.directory)
        if lock is None or isinstance(backend, Unreadable):
            return backend
        locked = f"{lock.file} names {self._place(backend)}, which Carina uses"
        if isinstance(written, Unreadable):
            self._notices.warn("backend_unknown", f"{locked}; the sources may not agree, since {written.message}")
        elif str(backend) != str(written):
            message = f"{locked}, but the sources {self._place(written)}"
            self._notices.warn("backend_changed", message)
        return backend

    def _read(self, directory: Path, backend: Backend | Unreadable, part: Part) -> State | Unreadable:
        if isinstance(backend, Local):
            return self._workspace.states.local(directory, backend, part)
        if isinstance(backend, Unreadable):
            return backend
        if self._remote is None:
            return unreadable(
                f"the state is in {backend}, which is read only if you ask: "
                "pass `--remote-state`, or turn on remote state in the editor's settings"
            )
        return self._remote(StateRequest(backend, part))

    def _place(self, backend: Backend | Unreadable) -> str:
        return relative_to(backend.path, self._directory) if isinstance(backend, Local) else str(backend)
