"""`carina-ls plan`."""

import sys
from functools import partial
from pathlib import Path
from typing import Literal, get_args

import click

from carina_analysis.plan.roots import Impact
from carina_analysis.state.remote import RemoteStates
from carina_analysis.workspace import batch
from carina_analysis.workspace.discovery import walk
from carina_analysis.workspace.files import CannotRun, canonical, is_source
from carina_analysis.workspace.git.base import Base, Bases
from carina_analysis.workspace.planning import finished, planning_steps
from carina_analysis.workspace.rollout import PlanOne, plan_roots, roots_among
from carina_analysis.workspace.states import NoStates
from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.cli.formats.plans import Format, rendered_plan, rendered_plans
from carina_server.cli.options import schema_options
from carina_server.cli.status import Status
from carina_server.cli.terminal import relative

Threshold = Literal["destroy", "replace", "change"]


@click.command("plan")
@click.argument("path", default=".", metavar="[DIR]", type=click.Path(readable=False, path_type=Path))
@click.option("-r", "--recursive", is_flag=True, help="Plan every root in or below DIR.")
@click.option("--format", "form", type=click.Choice(get_args(Format)), default="text", show_default=True)
@click.option("--base", "ref", metavar="REF", help="Compare with the sources at this git ref, and read no state.")
@click.option(
    "--state",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Compare with this state file instead of the backend's.",
)
@click.option("--remote-state", is_flag=True, help="Read state that is kept in S3 or on GitHub, with your credentials.")
@click.option(
    "--fail-on",
    type=click.Choice(get_args(Threshold)),
    help="Exit with 1 if a resource is destroyed for good; if one is destroyed or replaced; or if anything changes.",
)
@schema_options
def command(
    path: Path,
    recursive: bool,
    form: Format,
    ref: str | None,
    state: Path | None,
    remote_state: bool,
    fail_on: Threshold | None,
    options: Options,
) -> int:
    """Show what `carina plan --refresh=false` would, without calling a provider or writing anything.

    The exit status is 0 if there is a plan, 1 if it has errors or meets --fail-on, and 2 if the command could not run.
    """
    if ref is not None and (state or remote_state):
        raise CannotRun("--base reads no state, so it cannot go with --state or --remote-state")
    if recursive and state:
        raise CannotRun("--state is the state of one root, so it cannot go with --recursive")
    workspace = Workspace(options, states=None if ref is None else NoStates())
    base = None if ref is None else Bases(workspace).at(_directory_of(path), ref)
    directories = _all_roots(workspace, path, base) if recursive else [_one_root(path, base)]
    remote = RemoteStates().read if remote_state else None
    against_state: PlanOne = partial(planning_steps, workspace, state_file=state, remote=remote)
    roots = finished(plan_roots(workspace, directories, base.planning_steps if base else against_state))
    sys.stdout.write(rendered_plans(roots, form) if recursive else rendered_plan(roots[0].plan, form))
    is_refused = fail_on is not None and any(root.impact >= Impact[fail_on.upper()] for root in roots)
    return Status.FINDINGS if is_refused or any(root.has_errors for root in roots) else Status.FINE


def _one_root(path: Path, base: Base | None) -> Path:
    gone = base.gone_roots(_directory_of(path)) if base and not _has_sources(path) else []
    directory, *others = gone or batch.configurations([path], recursive=False)
    if others and directory != _directory_of(path):
        examples = " or ".join(map(relative, (directory, others[0])))
        raise CannotRun(f"{path} holds {len(others) + 1} configurations; name one, such as {examples}, or pass -r")
    return directory


def _all_roots(workspace: Workspace, path: Path, base: Base | None) -> list[Path]:
    gone = base.gone_roots(_directory_of(path)) if base else []
    if gone and not _has_sources(path):
        return gone
    roots = sorted({*roots_among(workspace, batch.configurations_to_check([path], recursive=True)), *gone})
    if not roots:
        raise CannotRun(f"there are only modules in or below {path}; plan a directory that holds their callers")
    return roots


def _directory_of(path: Path) -> Path:
    return canonical(path.parent if is_source(path) and not path.is_dir() else path)


def _has_sources(path: Path) -> bool:
    return any(listing.sources for _, listing in walk(_directory_of(path), set()))
