"""A check from start to end: how many processes take part, and what each is asked."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from carina_analysis.ide.secrets import SecretText
from carina_analysis.workspace import batch, sharding
from carina_analysis.workspace.files import list_directory
from carina_analysis.workspace.reports import Diagnostic, Report
from carina_analysis.workspace.workspace import Workspace
from carina_server.cli.checking.plans import Against, diagnostics_of, plan_findings
from carina_server.cli.checking.pool import WorkerPool
from carina_server.cli.checking.progress import progress
from carina_server.cli.formats.excerpts import Place, SourceLine

BYTES_PER_PROCESS = 100_000
"""Checking this much source takes about as long as starting a process."""
_MOST_PROCESSES = 60
"""Windows cannot wait for many more at once."""


def pool_size(directories: Sequence[Path], jobs: int | None) -> int:
    """How many processes to check in: `jobs`, or one for each core that has enough configurations to check."""
    most = min(jobs or cores(), len(directories), _MOST_PROCESSES)
    if jobs or most <= 1:
        return max(most, 1)
    sizes = [_source_bytes(directory) for directory in directories]
    return min(most, 1 + (sum(sizes) - max(sizes)) // BYTES_PER_PROCESS)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check(pool: WorkerPool, directories: Sequence[Path], against: Against) -> list[Report]:
    """The report of each worker. The first also has what the plans of all show."""
    with progress(len(directories)) as advance:
        surveys = pool.distribute(sharding.survey, directories, advance)
        first, *others = pool.run_on_each(batch.check, sharding.assign_roots(surveys))
        found = pool.run_on_each(plan_findings, [([each.directory for each in own], against) for own in surveys])
    from_plans = diagnostics_of([finding for own in found for finding in own], directories)
    return [replace(first, diagnostics=first.diagnostics + from_plans), *others]


def source_lines(pool: WorkerPool, reports: Sequence[Report], unchecked: bool) -> dict[Place, SourceLine]:
    """The lines on which findings start. Each is asked of a worker that reported it, and so has read it."""
    found = [[*report.diagnostics, *(report.unchecked if unchecked else ())] for report in reports]
    places = [{(each.location.path, each.location.start.line) for each in own} for own in found]
    hidden = _secret_columns(pool, set().union(*places))
    texts = {place: text for own in pool.run_on_each(_texts, places) for place, text in own.items()}
    return {place: SourceLine(text, hidden.get(place, [])) for place, text in texts.items()}


def may_quote_secrets(pool: WorkerPool, diagnostics: Sequence[Diagnostic]) -> set[Diagnostic]:
    """Those of some diagnostics whose values may be ones that a secret is made from."""
    return set().union(*pool.run_on_each(_may_quote_secrets, [diagnostics] * pool.size)) if diagnostics else set()


def _may_quote_secrets(workspace: Workspace, diagnostics: Sequence[Diagnostic]) -> set[Diagnostic]:
    secrets = SecretText(workspace)
    return {diagnostic for diagnostic in diagnostics if _is_near_secret(diagnostic, secrets)}


def _is_near_secret(diagnostic: Diagnostic, secrets: SecretText) -> bool:
    """Whether it is on secret text. If its value came through a name or a call, anywhere in the statement counts."""
    path, start, end = diagnostic.location
    if diagnostic.related:
        return secrets.is_in_statement(path, *start)
    hidden = secrets.columns(path, start.line)
    return any(start.column < columns.stop and (start.line, columns.start) < end for columns in hidden)


def _secret_columns(pool: WorkerPool, places: set[Place]) -> dict[Place, list[range]]:
    """The secret columns of each line. Every worker is asked, since any may hold the call that makes one secret."""
    found = pool.run_on_each(_secret_columns_in, [places] * pool.size)
    return {place: [columns for own in found for columns in own[place]] for place in places}


def _secret_columns_in(workspace: Workspace, places: set[Place]) -> dict[Place, list[range]]:
    secrets = SecretText(workspace)
    return {place: secrets.columns(*place) for place in places}


def _texts(workspace: Workspace, places: set[Place]) -> dict[Place, str]:
    return {place: workspace.reporter.line_text(*place) for place in places}


def _source_bytes(directory: Path) -> int:
    total = 0
    for path in list_directory(directory).sources:
        with suppress(OSError):
            total += path.stat().st_size
    return total
