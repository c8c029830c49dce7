"""Planning a directory: reading the states that it needs, for the pure planner."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import TypeAlias, TypeVar

from carina_analysis.jobs import pause
from carina_analysis.plan.inputs import PlanStates, Steps, relative_to
from carina_analysis.plan.model import Location, Plan
from carina_analysis.plan.notices import NoPlanError, Notices, notice
from carina_analysis.plan.planner import make_plan, no_plan
from carina_analysis.semantics.api import (
    DeclaredUpstream,
    DirectoryAnalysis,
)
from carina_analysis.state.backend import Backend, Local, RemoteBackend
from carina_analysis.state.model import EMPTY, State, Stored, Unreadable, unreadable
from carina_analysis.state.reader import Part, read_state
from carina_analysis.state.remote import StateRequest
from carina_analysis.workspace.gathering import Gathering, declared_upstreams
from carina_analysis.workspace.workspace import Workspace

Remote: TypeAlias = Callable[[StateRequest], State | Unreadable]
NextExports: TypeAlias = Mapping[Path, Mapping[str, Stored]]
"""The exports that some upstreams will have once they are applied, by directory. They stand in for the stored ones."""
NO_EXPORTS: NextExports = MappingProxyType({})

_Result = TypeVar("_Result")
_SLICE_SECONDS = 0.001
NOT_COMPARED = "no state was compared"


def plan_directory(
    workspace: Workspace, directory: Path, *, state_file: Path | None = None, remote: Remote | None = None
) -> Plan:
    """The plan of a directory.

    `state_file` stands in for the directory's own state. Without `remote`, remote state is an error.
    """
    workspace.analysis(directory).ensure_checked()
    return finished(planning_steps(workspace, directory, state_file=state_file, remote=remote))


def planning_steps(
    workspace: Workspace,
    directory: Path,
    next_exports: NextExports = NO_EXPORTS,
    *,
    state_file: Path | None = None,
    remote: Remote | None = None,
) -> Steps[Plan]:
    """The making of a plan, with a pause about every millisecond.

    Once the workspace has changed it must be abandoned, not resumed.
    """
    return in_slices(_Planning(workspace, directory, next_exports, remote).plan(state_file))


def finished(steps: Steps[_Result]) -> _Result:
    """The result of some steps. Inside a job it gives way between them."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: _Result = end.value
            return result
        pause()


def in_slices(steps: Steps[_Result]) -> Steps[_Result]:
    """The same work, with a pause only about every millisecond."""
    while True:
        pause = time.perf_counter() + _SLICE_SECONDS
        try:
            next(steps)
            while time.perf_counter() < pause:
                next(steps)
        except StopIteration as end:
            result: _Result = end.value
            return result
        yield


def remote_requests(workspace: Workspace, directory: Path) -> list[StateRequest]:
    """The states that a plan of this directory will ask `remote` for: its own and its upstreams'."""
    analysis = workspace.analysis(directory)
    upstreams = filter(None, (analysis.target(link) for link in analysis.links() if not link.is_module))
    reads = [(workspace.states.backend(directory, analysis.backend()), Part.WHOLE)]
    reads += [(upstream.backend(), Part.EXPORTS) for upstream in upstreams]
    return [StateRequest(backend, part) for backend, part in dict.fromkeys(reads) if isinstance(backend, RemoteBackend)]


class _Planning:
    def __init__(self, workspace: Workspace, directory: Path, next_exports: NextExports, remote: Remote | None) -> None:
        self._workspace = workspace
        self._directory = directory
        self._next_exports = next_exports
        self._remote = remote
        self._notices = Notices()

    def plan(self, state_file: Path | None) -> Steps[Plan]:
        analysis = self._workspace.analysis(self._directory)
        gathering = Gathering(self._workspace, self._directory, self._notices)
        try:
            gathering.refuse_non_root(analysis)
            state, description = self._own_state(analysis, state_file)
            yield
            configuration = yield from gathering.configuration(analysis, state)
            upstreams = {}
            for declared in declared_upstreams(configuration):
                upstreams[Path(declared.directory)] = self._upstream(declared, configuration.locate(declared.site))
                yield
        except NoPlanError as stop:
            return no_plan(stop, NOT_COMPARED, self._notices)
        return (yield from make_plan(configuration, PlanStates(state, description, upstreams), self._notices))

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
        if (exports := self._next_exports.get(Path(declared.directory))) is not None:
            return State(None, exports=exports)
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
            return unreadable(f"the state is in {backend}, which is read only if you ask: pass `--remote-state`")
        return self._remote(StateRequest(backend, part))

    def _place(self, backend: Backend | Unreadable) -> str:
        return relative_to(backend.path, self._directory) if isinstance(backend, Local) else str(backend)
