"""`carina-ls plan`."""

import json
import sys
from pathlib import Path
from typing import Literal, assert_never, get_args

import click

from carina_analysis.plan.formats.details import Tone
from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.markdown import as_markdown
from carina_analysis.plan.formats.mermaid import as_mermaid
from carina_analysis.plan.formats.text import as_text, printable, text_lines
from carina_analysis.plan.model import Plan
from carina_analysis.state.remote import RemoteStates
from carina_analysis.workspace import batch
from carina_analysis.workspace.files import CannotRun
from carina_analysis.workspace.planning import plan_directory
from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.cli.options import schema_options
from carina_server.cli.status import Status
from carina_server.cli.terminal import relative, wants_colour

Format = Literal["text", "json", "markdown", "mermaid"]

_COLOURS: dict[Tone, str] = {
    "add": "green", "change": "yellow", "replace": "magenta", "destroy": "red", "other": "cyan", "error": "red",
}  # fmt: skip


@click.command("plan")
@click.argument("path", default=".", metavar="[DIR]", type=click.Path(readable=False, path_type=Path))
@click.option("--format", "form", type=click.Choice(get_args(Format)), default="text", show_default=True)
@click.option(
    "--state",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Compare with this state file instead of the backend's.",
)
@click.option("--remote-state", is_flag=True, help="Read state that is kept in S3 or on GitHub, with your credentials.")
@schema_options
def command(path: Path, form: Format, state: Path | None, remote_state: bool, options: Options) -> int:
    """Show what `carina plan --refresh=false` would, without calling a provider or writing anything.

    The exit status is 0 if there is a plan, 1 if it has errors, and 2 if the command could not run.
    """
    directory, *others = batch.configurations([path], recursive=False)
    if others:
        examples = " or ".join(map(relative, (directory, others[0])))
        raise CannotRun(f"{path} holds {len(others) + 1} configurations; name one, such as {examples}")
    remote = RemoteStates().read if remote_state else None
    plan = plan_directory(Workspace(options), directory, state_file=state, remote=remote)
    sys.stdout.write(_rendered(plan, form))
    return Status.FINDINGS if plan.errors else Status.FINE


def _rendered(plan: Plan, form: Format) -> str:
    match form:
        case "text":
            return _in_colour(plan) if wants_colour() else as_text(plan)
        case "json":
            return json.dumps(as_json(plan)) + "\n"
        case "markdown":
            return as_markdown(plan)
        case "mermaid":
            return as_mermaid(plan)
        case _:
            assert_never(form)


def _in_colour(plan: Plan) -> str:
    lines = []
    for text, tone, margin in text_lines(plan):
        bold, faint = tone in ("heading", "error") or None, tone == "faint" or None
        lines.append(margin + click.style(printable(text), _COLOURS.get(tone), bold=bold, dim=faint) + "\n")
    return "".join(lines)
