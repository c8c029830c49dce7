"""`carina-ls check`."""

from pathlib import Path
from typing import Literal, assert_never, get_args

import click

from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.workspace import batch, sharding
from carina_analysis.workspace.files import CannotRun
from carina_analysis.workspace.reports import Diagnostic, Report
from carina_analysis.workspace.workspace import Options
from carina_server.cli.checking import run
from carina_server.cli.checking.pool import WorkerPool, worker_pool
from carina_server.cli.formats.excerpts import Place, SourceLine
from carina_server.cli.options import schema_options
from carina_server.cli.status import Status

Format = Literal["text", "json", "sarif", "github"]


@click.command("check")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False, path_type=Path))
@click.option("-r", "--recursive", is_flag=True, help="Take every configuration below each PATH.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--unchecked", is_flag=True, help="List the `?` points: what could not be checked, and why.")
@click.option("--format", "form", type=click.Choice(get_args(Format)), default="text", show_default=True)
@click.option(
    "-j",
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    help="Check in N processes. The default is one for each core, as far as there is work for them.",
)
@schema_options
def command(
    paths: tuple[Path, ...],
    recursive: bool,
    strict: bool,
    unchecked: bool,
    form: Format,
    jobs: int | None,
    options: Options,
) -> int:
    """Check configurations and the modules that they use.

    A file stands for its directory, and no PATH for the current one. The exit status is 0 if all is fine, 1 if there
    are findings, and 2 if the check could not run.
    """
    directories = batch.configurations_to_check(paths or [Path()], recursive)
    with worker_pool(run.pool_size(directories, jobs), options) as pool:
        reports = run.check(pool, directories)
        lines = _source_lines(pool, reports, unchecked) if form == "text" else {}
    report = sharding.merge(reports)
    _print(report, lines, form, unchecked)
    return Status.FINDINGS if any(_fails(diagnostic, strict) for diagnostic in report.diagnostics) else Status.FINE


def _source_lines(pool: WorkerPool, reports: list[Report], unchecked: bool) -> dict[Place, SourceLine]:
    """The lines to quote. If a bug of ours keeps us from telling which text is secret, none is quoted."""
    if any(diagnostic.code == Code.INTERNAL_ERROR for report in reports for diagnostic in report.diagnostics):
        return {}
    try:
        return run.source_lines(pool, reports, unchecked)
    except CannotRun:
        raise
    except Exception as error:
        click.echo(f"carina-ls: no source lines are shown, because of a bug of ours ({type(error).__name__})", err=True)
        return {}


def _fails(diagnostic: Diagnostic, strict: bool) -> bool:
    if strict:
        return diagnostic.severity in (Severity.ERROR, Severity.WARNING)
    # A faulty schema is the provider's fault, not the configuration's.
    return diagnostic.severity is Severity.ERROR and diagnostic.code != Code.SCHEMA_DECODE


def _print(report: Report, lines: dict[Place, SourceLine], form: Format, unchecked: bool) -> None:
    """Print a report. Each format is imported only when it is wanted, so that none waits for another's libraries."""
    match form:
        case "text":
            from carina_server.cli.formats.text import print_text

            print_text(report, lines, unchecked)
        case "json":
            from carina_server.cli.formats.json import print_json

            print_json(report)
        case "sarif":
            from carina_server.cli.formats.sarif import print_sarif

            print_sarif(report, unchecked)
        case "github":
            from carina_server.cli.formats.github import print_github

            print_github(report, unchecked)
        case _:
            assert_never(form)
