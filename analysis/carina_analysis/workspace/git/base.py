"""Planning against a commit: comparing the sources with those that it has, as if they had been applied."""

from dataclasses import replace
from pathlib import Path

from carina_analysis.plan.inputs import Baseline, Configuration, PlanStates, Steps, relative_to
from carina_analysis.plan.model import Plan
from carina_analysis.plan.notices import NoPlanError, Notices, notice
from carina_analysis.plan.planner import make_baseline, make_plan, no_plan
from carina_analysis.semantics.api import DirectoryAnalysis, Namespace, Profile, reachable
from carina_analysis.state.model import EMPTY, State
from carina_analysis.workspace.gathering import Gathering, declared_upstreams
from carina_analysis.workspace.git.repository import GitError, Repository
from carina_analysis.workspace.git.snapshot import Snapshot, SnapshotSources
from carina_analysis.workspace.planning import NO_EXPORTS, NOT_COMPARED, NextExports, in_slices
from carina_analysis.workspace.rollout import roots_among
from carina_analysis.workspace.settings import FILE_NAME, parse_settings
from carina_analysis.workspace.states import NoStates
from carina_analysis.workspace.workspace import Workspace

_NOTHING = Baseline(EMPTY, frozenset(), [], {}, {})
"""What a directory that is no root at the base has applied."""


class Bases:
    """The commits that a workspace is compared with. Each is analysed once, and kept until its ref moves on."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._bases: dict[tuple[Repository, str], Base] = {}

    def at(self, path: Path, ref: str) -> "Base":
        """What a ref names now in the repository around a path. It raises `GitError` if that cannot be told."""
        repository = Repository.around(path)
        commit, known = repository.commit(ref), self._bases.get((repository, ref))
        if known is None or known.commit != commit or known.is_outdated():
            self._bases[repository, ref] = Base(self._workspace, repository, ref, commit)
        return self._bases[repository, ref]

    def planning_steps(
        self, directory: Path, ref: str, next_exports: NextExports = NO_EXPORTS, head: Workspace | None = None
    ) -> Steps[Plan]:
        """The making of a plan against a ref. If git cannot give that, the plan has the error `base_unreadable`."""
        try:
            base = self.at(directory, ref)
        except GitError as error:
            return no_plan(NoPlanError(notice("base_unreadable", str(error))), NOT_COMPARED, Notices())
        return (yield from base.planning_steps(directory, next_exports, head))


class Base:
    """One commit, with the state that applying each of its roots would have left.

    Its sources are read with today's schemas, and with the `dialect` that the commit sets.
    """

    def __init__(self, head: Workspace, repository: Repository, ref: str, commit: str) -> None:
        self.commit = commit
        self.snapshot = Snapshot(repository, commit)
        self.workspace = Workspace(head.options, head, NoStates(), SnapshotSources(self.snapshot))
        self._head = head
        self._name = commit[:7] if commit.startswith(ref) else f"{ref} ({commit[:7]})"
        self._profiles: dict[tuple[Path, Profile], Profile] = {}
        self._baselines: dict[DirectoryAnalysis, Baseline] = {}

    def is_outdated(self) -> bool:
        """Whether the settings, the schemas or something outside the repository have changed since it was read."""
        outside = self.snapshot.outside
        return self.workspace.profiles is not self._head.profiles or any(map(outside.is_outdated, outside))

    def planning_steps(
        self, directory: Path, next_exports: NextExports = NO_EXPORTS, head: Workspace | None = None
    ) -> Steps[Plan]:
        """The making of a root's plan, with pauses as in `planning.planning_steps`. `head` may be a trial."""
        return in_slices(self._plan(head or self._head, directory, next_exports))

    def gone_roots(self, top: Path) -> list[Path]:
        """The directories from `top` down that are roots in the commit, and now are empty, missing or modules."""
        roots = roots_among(self.workspace, self.snapshot.configurations(top))
        return [root for root in roots if not _is_root(self._head.analysis(root))]

    def _plan(self, head: Workspace, directory: Path, next_exports: NextExports) -> Steps[Plan]:
        notices = Notices()
        try:
            baseline = yield from self._baseline(directory, ())
            configuration = yield from self._head_configuration(head, directory, baseline, notices)
            upstreams = yield from self._upstreams(configuration, (directory,), notices)
        except GitError as error:
            return no_plan(NoPlanError(notice("base_unreadable", str(error))), NOT_COMPARED, notices)
        except NoPlanError as stop:
            return no_plan(stop, NOT_COMPARED, notices)
        upstreams |= {place: State(None, exports=exports) for place, exports in next_exports.items()}
        self._warn_of_outside(configuration, notices)
        states = PlanStates(baseline.state, self._description(baseline), upstreams, True, baseline)
        return (yield from make_plan(configuration, states, notices))

    def _description(self, baseline: Baseline) -> str:
        if baseline is _NOTHING:
            return f"an empty state, since {self._name} has no such root"
        return f"the sources at {self._name}, as if applied; unknown values of unchanged resources count as unchanged"

    def _head_configuration(
        self, head: Workspace, directory: Path, baseline: Baseline, notices: Notices
    ) -> Steps[Configuration]:
        analysis = head.analysis(directory)
        is_unlisted = analysis.problem is not None and directory.is_dir()
        if baseline is not _NOTHING and not (is_unlisted or _is_root(analysis)):
            message = "this root is gone, but its resources stay in the cloud until `carina destroy` is run on it"
            notices.warn("root_gone", message)
            return Configuration(directory, analysis.profile.schemas, [], {}, [], analysis.release())
        gathering = Gathering(head, directory, notices)
        gathering.refuse_non_root(analysis)
        if baseline is not _NOTHING and str(self._analysis(directory).backend()) != str(analysis.backend()):
            message = f"the backend is another than at {self._name}; the plan assumes that the state is moved to it"
            notices.warn("backend_changed", message)
        return (yield from gathering.configuration(analysis, baseline.state))

    def _baseline(self, directory: Path, consumers: tuple[Path, ...]) -> Steps[Baseline]:
        """`consumers` are the roots whose baselines wait for this one."""
        analysis = self._analysis(directory)
        if analysis not in self._baselines:
            if not self.snapshot.listing(directory).sources or analysis.index.has(Namespace.ARGUMENT):
                return _NOTHING
            try:
                gathering = Gathering(self.workspace, directory, Notices())
                gathering.refuse_non_root(analysis)
                configuration = yield from gathering.configuration(analysis, EMPTY)
                upstreams = yield from self._upstreams(configuration, (*consumers, directory), Notices())
                self._baselines[analysis] = yield from make_baseline(configuration, upstreams)
            except NoPlanError as stop:
                message = f"the sources at {self._name} have no plan: {_cause(analysis, stop)}"
                raise NoPlanError(notice("base_invalid", message)) from None
        return self._baselines[analysis]

    def _upstreams(
        self, configuration: Configuration, consumers: tuple[Path, ...], notices: Notices
    ) -> Steps[dict[Path, State]]:
        """The assumed state of each upstream. One that has none is empty, and its exports count as unchanged."""
        states = {}
        for declared in declared_upstreams(configuration):
            directory, baseline, why = Path(declared.directory), _NOTHING, f"{self._name} has no such root"
            if directory in consumers:
                why = "it reads this root's exports"
            else:
                try:
                    baseline = yield from self._baseline(directory, consumers)
                except NoPlanError as stop:
                    why = stop.notices[0].message
            if baseline is _NOTHING:
                message = f"the exports of the upstream `{declared.binding}` are not known, since {why}"
                notices.warn("state_absent", message, configuration.locate(declared.site))
            states[directory] = baseline.state
        return states

    def _analysis(self, directory: Path) -> DirectoryAnalysis:
        profile = self._head.analysis(directory).profile
        if (directory, profile) not in self._profiles:
            candidates = (place / FILE_NAME for place in (directory, *directory.parents))
            file = next(filter(self.snapshot.exists, candidates), None)
            dialect = parse_settings(file, *self.snapshot.texts([file])[0]).dialect if file else "auto"
            is_same = dialect in ("auto", profile.dialect)
            self._profiles[directory, profile] = profile if is_same else replace(profile, dialect=dialect)
        return self.workspace.analysis(directory, self._profiles[directory, profile])

    def _warn_of_outside(self, configuration: Configuration, notices: Notices) -> None:
        places = {self._head.sources.real(path).parent for path in configuration.documents}
        places |= {Path(declared.directory) for declared in declared_upstreams(configuration)}
        for place in sorted(place for place in places if not self.snapshot.holds(place)):
            name = relative_to(place, configuration.directory)
            notices.warn("base_incomplete", f"`{name}` is outside the repository, so its files count as unchanged")


def _cause(root: DirectoryAnalysis, stop: NoPlanError) -> str:
    """Why a root of the base has no plan. `check` sees only the work tree, so it cannot name a missing module."""
    for user in reachable([root], DirectoryAnalysis.modules):
        for link in user.links():
            if link.is_module and (module := user.target(link)) and module.problem:
                return f"the module `{relative_to(module.directory, root.directory)}` {module.problem}"
    first = stop.notices[0]
    return f"{first.location.file}:{first.location.line}: {first.message}" if first.location else first.message


def _is_root(analysis: DirectoryAnalysis) -> bool:
    return bool(analysis.index.documents) and not analysis.index.has(Namespace.ARGUMENT)
