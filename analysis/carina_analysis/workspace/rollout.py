"""Planning several roots, and following the exports that will change into the roots that read them."""

from collections.abc import Callable, Container, Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from carina_analysis.plan.assumed.storing import unpacked
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.model import Plan
from carina_analysis.plan.roots import RootPlan
from carina_analysis.semantics.api import DirectoryAnalysis, Namespace, components, reachable
from carina_analysis.state.backend import DEFAULT_STATE_FILE, Local
from carina_analysis.workspace.planning import NO_EXPORTS, NextExports
from carina_analysis.workspace.workspace import Workspace

PlanOne: TypeAlias = Callable[[Path, NextExports], Steps[Plan]]
"""Plans a root as if some of its upstreams had these exports."""


def plan_roots(workspace: Workspace, directories: Iterable[Path], plan_one: PlanOne) -> Steps[list[RootPlan]]:
    """The plan of each root, in the order given. Only the exports of these roots are followed."""
    upstreams = {directory: _upstreams(workspace, directory) for directory in directories}
    planned: dict[Path, RootPlan] = {}
    for group in components(list(upstreams), lambda directory: filter(upstreams.__contains__, upstreams[directory])):
        for directory in group:
            root = RootPlan(directory, (yield from plan_one(directory, NO_EXPORTS)))
            last = {place: planned[place].plans[-1] for place in upstreams[directory] if place in planned}
            changing = {place: unpacked(plan.next_exports) for place, plan in last.items() if plan.next_exports}
            if changing and _differ(root.plan, later := (yield from plan_one(directory, changing))):
                root = RootPlan(directory, root.plan, later, tuple(changing))
            planned[directory] = root
    return [planned[directory] for directory in upstreams]


def roots_among(workspace: Workspace, directories: Sequence[Path]) -> list[Path]:
    """The directories that are no modules. One that another calls counts only if it has a backend or a state."""
    users = reachable(map(workspace.analysis, directories), DirectoryAnalysis.modules)
    return _roots(workspace, directories, {module.directory for user in users for module in user.modules()})


def roots_using(workspace: Workspace, directories: Iterable[Path], with_upstreams: bool) -> list[Path]:
    """The roots among these directories and all whose links lead to them."""
    users = workspace.users()
    return _roots(workspace, users.of(directories, with_upstreams), users.called)


def all_roots(workspace: Workspace) -> list[Path]:
    """Every root of the workspace, and every other that its links lead to."""
    users = workspace.users()
    return _roots(workspace, (analysis.directory for analysis in users.analyses), users.called)


def _roots(workspace: Workspace, directories: Iterable[Path], called: Container[Path]) -> list[Path]:
    return [
        analysis.directory
        for analysis in map(workspace.analysis, directories)
        if not analysis.index.has(Namespace.ARGUMENT) and (analysis.directory not in called or _has_state(analysis))
    ]


def _has_state(analysis: DirectoryAnalysis) -> bool:
    default = analysis.directory / DEFAULT_STATE_FILE
    return analysis.backend() != Local(default) or default.exists()


def _upstreams(workspace: Workspace, directory: Path) -> list[Path]:
    analysis = workspace.analysis(directory)
    targets = (analysis.target(link) for link in analysis.links() if not link.is_module)
    return sorted({target.directory for target in targets if target})


def _differ(now: Plan, later: Plan) -> bool:
    return any(getattr(now, part) != getattr(later, part) for part in ("effects", "exports", "errors", "next_exports"))
