"""`carina-ls check`."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, assert_never, get_args

import click

from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.messages import without_value
from carina_analysis.workspace import batch, sharding
from carina_analysis.workspace.files import CannotRun
from carina_analysis.workspace.reports import Diagnostic, Report, about_whole
from carina_analysis.workspace.workspace import Options
from carina_server.cli.checking import run
from carina_server.cli.checking.jobs import WorkerLostError
from carina_server.cli.checking.plans import Against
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
@click.option("--fix", is_flag=True, help="First apply the fixes that are safe, to all their files or to none.")
@click.option("--diff", is_flag=True, help="Write nothing, and show what --fix would change.")
@click.option("--remote-state", is_flag=True, help="Look for probable moves in remote state, with your credentials.")
@click.option("--base", "ref", metavar="REF", help="Look for probable moves since this git ref, in place of any state.")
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
    fix: bool,
    diff: bool,
    remote_state: bool,
    ref: str | None,
    form: Format,
    jobs: int | None,
    options: Options,
) -> int:
    """Check configurations and the modules that they use.

    A file stands for its directory, and no PATH for the current one. The exit status is 0 if all is fine, 1 if there
    are findings, and 2 if the check could not run.
    """
    if ref is not None and remote_state:
        raise CannotRun("--base reads no state, so it cannot go with --remote-state")
    skipped: list[Diagnostic] = []
    directories = batch.configurations_to_check(paths or [Path()], recursive, skipped)
    against, more_keys, would_fix = Against(remote_state, ref), {}, False
    if fix or diff:
        from carina_server.cli.checking import fixing

        fixes = fixing.fix(directories, options, against, writes=not diff)
        more_keys, would_fix = fixes.as_json(), bool(fixes.diff)
        if form != "json":
            fixes.print(is_text=form == "text")
        if diff and form == "text" and not skipped:
            return Status.FINDINGS if would_fix else Status.FINE
    size = run.pool_size(directories, jobs)
    while True:
        try:
            with worker_pool(size, options) as pool:
                reports = run.check(pool, directories, against)
                report = sharding.merge([*reports, Report(skipped, [], {})])
                report, lines = _without_secrets(pool, report, reports if form == "text" else [], unchecked)
            break
        except WorkerLostError as lost:
            if not isinstance(lost.argument, Path):
                raise
            # What the worker had done is lost with it, so the check starts again without this configuration.
            directories.remove(lost.argument)
            skipped.append(about_whole(lost.argument, Code.INTERNAL_ERROR, str(lost)))
    _print(report, lines, form, unchecked, more_keys)
    if skipped:
        raise CannotRun("; ".join(f"{each.location.path} was not checked: {each.message}" for each in skipped))
    fails = would_fix or any(_fails(diagnostic, strict) for diagnostic in report.diagnostics)
    return Status.FINDINGS if fails else Status.FINE


def _without_secrets(
    pool: WorkerPool, report: Report, to_excerpt: list[Report], unchecked: bool
) -> tuple[Report, dict[Place, SourceLine]]:
    """The report with no secret in a message, and the source lines to show for the workers' reports in `to_excerpt`.

    If a bug of ours keeps us from telling which text is secret, neither a line nor a value is shown.
    """
    quoting = [diagnostic for diagnostic in report.diagnostics if diagnostic.quoted]
    if not any(diagnostic.code == Code.INTERNAL_ERROR for diagnostic in report.diagnostics):
        try:
            lines = run.source_lines(pool, to_excerpt, unchecked) if to_excerpt else {}
            return _hide_values(report, run.may_quote_secrets(pool, quoting)), lines
        except CannotRun:
            raise
        except Exception as error:
            cause = type(error).__name__
            click.echo(f"carina-ls: no source lines are shown, because of a bug of ours ({cause})", err=True)
    return _hide_values(report, set(quoting)), {}


def _hide_values(report: Report, hidden: set[Diagnostic]) -> Report:
    diagnostics = [
        each._replace(message=without_value(each.message, each.quoted)) if each in hidden else each
        for each in report.diagnostics
    ]
    return replace(report, diagnostics=diagnostics)


def _fails(diagnostic: Diagnostic, strict: bool) -> bool:
    if strict:
        return diagnostic.severity in (Severity.ERROR, Severity.WARNING)
    # A faulty schema is the provider's fault, not the configuration's.
    return diagnostic.severity is Severity.ERROR and diagnostic.code != Code.SCHEMA_DECODE


def _print(
    report: Report, lines: dict[Place, SourceLine], form: Format, unchecked: bool, more_keys: dict[str, object]
) -> None:
    """Print a report. Each format is imported only when it is wanted, so that none waits for another's libraries."""
    match form:
        case "text":
            from carina_server.cli.formats.text import print_text

            print_text(report, lines, unchecked)
        case "json":
            from carina_server.cli.formats.json import print_json

            print_json(report, more_keys)
        case "sarif":
            from carina_server.cli.formats.sarif import print_sarif

            print_sarif(report, unchecked)
        case "github":
            from carina_server.cli.formats.github import print_github

            print_github(report, unchecked)
        case _:
            assert_never(form)
