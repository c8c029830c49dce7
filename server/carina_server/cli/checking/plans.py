"""The part of a check that needs plans: what each root is compared with, and what that shows."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from carina_analysis.crashes import describe_crash
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.model import Plan
from carina_analysis.state.remote import RemoteStates
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.files import CannotRun, list_directory, real
from carina_analysis.workspace.git.base import Bases
from carina_analysis.workspace.plan_findings import PlanFinding, findings_of, is_deployed, merged
from carina_analysis.workspace.planning import finished, planning_steps, remote_requests
from carina_analysis.workspace.reports import Diagnostic, about_whole
from carina_analysis.workspace.rollout import roots_among
from carina_analysis.workspace.workspace import Workspace


class Against(NamedTuple):
    """What the user has asked to compare with, besides local state."""

    remote_state: bool = False
    ref: str | None = None


class Planner:
    """Plans the roots of one workspace, and of the trials that are made from it."""

    def __init__(self, workspace: Workspace, against: Against) -> None:
        self._workspace = workspace
        self._ref = against.ref
        self._bases = Bases(workspace)
        self._remote = cache(RemoteStates().read) if against.remote_state else None

    def roots(self, directories: Sequence[Path]) -> list[Path]:
        """The directories that have something to be compared with."""
        workspace = self._workspace
        roots = roots_among(workspace, [each for each in directories if not workspace.failure(each)])
        return [
            root
            for root in roots
            if self._ref or is_deployed(workspace, root) or (self._remote and remote_requests(workspace, root))
        ]

    def steps(self, workspace: Workspace, root: Path) -> Steps[Plan]:
        """The making of a plan. If what the user has asked for cannot be read, that raises `CannotRun`."""
        if self._ref:
            return (yield from self._bases.at(root, self._ref).planning_steps(root, head=workspace))
        plan = yield from planning_steps(workspace, root, remote=self._remote)
        for error in plan.errors:
            if self._remote and error.code in ("state_unreadable", "state_too_new"):
                raise CannotRun(f"{root.name}: {error.message}")
        return plan


def plan_findings(workspace: Workspace, task: tuple[Sequence[Path], Against]) -> list[PlanFinding]:
    """A worker's job: the findings in the plans of the directories that it has checked."""
    directories, against = task
    planner, found = Planner(workspace, against), []
    for root in planner.roots(directories):
        try:
            found += findings_of(workspace, root, finished(planner.steps(workspace, root)))
        except CannotRun:
            raise
        except Exception as error:
            file = min(workspace.analysis(root).index.documents)
            found.append(PlanFinding(root, about_whole(file, Code.INTERNAL_ERROR, describe_crash(error))))
    return found


def diagnostics_of(findings: list[PlanFinding], directories: Sequence[Path]) -> list[Diagnostic]:
    """The findings of all workers. A block in a linked file is left out, since other roots may still need it."""
    if not findings:
        return []
    linked = {real(path) for each in directories for path in list_directory(each).sources if path.is_symlink()}
    return [
        each for each in merged(findings) if each.code != Code.APPLIED_BLOCK or real(each.location.path) not in linked
    ]
