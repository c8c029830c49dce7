"""The check that a fix which is meant to change a plan makes it no worse."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeAlias

from carina_analysis.ide.proof.effects import added_errors
from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.model import AddressList, Delete, Plan
from carina_analysis.workspace.rollout import roots_using
from carina_analysis.workspace.workspace import Workspace

Planning: TypeAlias = Callable[[Workspace, Path], Steps[Plan]]
"""Plans a root of a workspace, against whatever the user compares it with."""


def roots_having(workspace: Workspace, files: Iterable[Path]) -> list[Path]:
    """The roots that have one of these files, by a link or through a module."""
    directories = {alias.parent for path in files for alias in workspace.aliases(path)} - workspace.queue.link_folders
    return roots_using(workspace, sorted(directories), with_upstreams=False)


def addresses_of(root: Path, plan: Plan) -> AddressList:
    """The addresses of a plan. One that an error has stopped proves nothing, so the fix is refused."""
    if plan.addresses is None:
        raise RefusedError(f"The fix cannot be proven, since {root.name} has no plan: {plan.errors[0].message}")
    return plan.addresses


def check_no_harm(root: Path, before: Plan, after: Plan) -> None:
    """Refuse if the plan gains an error, or destroys a resource that it would have kept."""
    if errors := added_errors(before, after):
        raise RefusedError(f"The plan of {root.name} would get an error: {errors[-1].message}")
    refused = [(error.type, error.name) for error in before.errors if error.type and error.name]
    spared = _rows(root, after, _destroyed(after)) - _rows(root, before, [*_destroyed(before), *refused])
    # A row whose physical name was to be overwritten is lost as well.
    spared -= {(move.subject.type, move.subject.name) for move in before.probable_moves if move.needs_new_name}
    if spared:
        raise RefusedError(f"The plan of {root.name} would destroy `{min(spared)[1]}`.")


def _destroyed(plan: Plan) -> list[tuple[str, str]]:
    deletes = (effect for effect in plan.effects if isinstance(effect, Delete) and not effect.deposed)
    return [(effect.subject.type, effect.subject.name) for effect in deletes]


def _rows(root: Path, plan: Plan, names: list[tuple[str, str]]) -> set[tuple[str, str]]:
    """The same resources, as the state calls them."""
    stored = {(each.subject.type, each.subject.name): each.stored for each in addresses_of(root, plan).resources}
    return {(type_name, stored.get((type_name, name)) or name) for type_name, name in names}
