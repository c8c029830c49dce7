"""Plans one root as the editor's settings say: against its state, or against git if that is remote and not read."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.model import Plan
from carina_analysis.state.model import State, Unreadable, unreadable
from carina_analysis.state.remote import StateRequest
from carina_analysis.workspace.git.base import Bases
from carina_analysis.workspace.planning import NextExports, planning_steps, remote_requests
from carina_analysis.workspace.workspace import Workspace
from carina_server.lsp.refs import Refs
from carina_server.lsp.remotes import Freshness, Remotes
from carina_server.lsp.session import Session

REMOTE_STATE = "carina.remoteState"
BASE_REF = "carina.baseRef"


class Comparison(NamedTuple):
    """What a root's sources are compared with."""

    remote_states: dict[StateRequest, State | Unreadable]
    base: str | None = None
    """A git ref, which takes the place of every state."""


class RootPlanner:
    """The planner of single roots. It calls `on_change` when a remote state or a git ref that it used has changed."""

    def __init__(self, session: Session, on_change: Callable[[], None]) -> None:
        self.refs = Refs(on_change)
        self.remotes = Remotes(on_change)
        self._session = session
        self._bases = Bases(session.workspace)

    async def comparisons(self, roots: list[Path]) -> dict[Path, Comparison]:
        """All the waiting that the plans of some roots need."""
        session = self._session
        requests = {root: remote_requests(session.workspace, root) for root in roots}
        wanted = [request for each in requests.values() for request in each]
        if wanted:
            await session.settings_known.wait()
        if session.settings.remote_state:
            return dict.fromkeys(roots, Comparison(await self.remotes.read(wanted)))
        comparisons = dict.fromkeys(roots, Comparison({}))
        for root in roots:
            if requests[root] and (ref := session.settings.base_ref):
                await self.refs.watch(root, ref)
                comparisons[root] = Comparison({}, ref)
        return comparisons

    def steps(
        self, root: Path, comparison: Comparison, next_exports: NextExports, trial: Workspace | None = None
    ) -> Steps[Plan]:
        """The making of a plan. If git cannot stand in for the state, the errors say both why and what is missing."""

        def remote(request: StateRequest) -> State | Unreadable:
            return comparison.remote_states.get(request) or _not_read(request)

        workspace = trial or self._session.workspace
        if comparison.base is None:
            return (yield from planning_steps(workspace, root, next_exports, remote=remote))
        plan = yield from self._bases.planning_steps(root, comparison.base, next_exports, workspace)
        if not is_without_base(plan):
            return plan
        without_git = yield from planning_steps(workspace, root, next_exports, remote=remote)
        return replace(plan, errors=without_git.errors + plan.errors)

    def freshness(self, root: Path) -> Freshness | None:
        """How far the remote states of a root can be trusted. None if it reads none."""
        requests = self._read_for(root)
        return self.remotes.freshness(requests) if requests else None

    async def refresh(self, root: Path) -> None:
        await self.remotes.refresh(self._read_for(root))

    def _read_for(self, root: Path) -> list[StateRequest]:
        return remote_requests(self._session.workspace, root) if self._session.settings.remote_state else []


def is_without_base(plan: Plan) -> bool:
    """Whether git could not give the commit that a plan was to be made against."""
    return any(error.code == "base_unreadable" for error in plan.errors)


def _not_read(request: StateRequest) -> Unreadable:
    return unreadable(f"the state is in {request.backend}, which is read only if you ask: turn on `{REMOTE_STATE}`")
