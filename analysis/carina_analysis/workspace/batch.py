"""Checking from the command line: the same workspace, asked once."""

from collections.abc import Sequence
from pathlib import Path

from carina_analysis.semantics.api import DirectoryAnalysis
from carina_analysis.workspace.discovery import walk
from carina_analysis.workspace.files import SOURCE_SUFFIX, CannotRun, canonical, is_source, signature
from carina_analysis.workspace.reports import Report
from carina_analysis.workspace.workspace import Workspace


def configurations(paths: Sequence[Path], recursive: bool) -> list[Path]:
    """A file stands for its directory, and a directory with no source of its own for all those below it."""
    found: dict[Path, None] = {}
    for given in paths:
        if signature(given) is None:
            raise CannotRun(f"{given} does not exist")
        path = canonical(given)
        if not (path.is_dir() or is_source(path)):
            raise CannotRun(f"{given} is not a {SOURCE_SUFFIX} file or a directory")
        directory = path if path.is_dir() else path.parent
        below = []
        for place, listing in walk(directory, set()):
            if listing.problem:
                raise CannotRun(f"{given if place == directory else place} {listing.problem}")
            below += [place] if listing.sources else []
            if below == [directory] and not recursive:
                break
        if not below:
            raise CannotRun(f"there is no {SOURCE_SUFFIX} file in or below {given}")
        found |= dict.fromkeys(below)
    return list(found)


def check(workspace: Workspace, directories: Sequence[Path]) -> Report:
    workspace.inputs.add_configurations(directories)
    workspace.queue.finish()
    files = workspace.reporter.files()
    return Report(
        [diagnostic for path in files for diagnostic in workspace.reporter.diagnostics(path)],
        [point for path in files for point in workspace.reporter.unchecked(path)],
        {directory: max(map(_flows, views)) for directory, views in workspace.module_graph.by_directory.items()},
    )


def _flows(analysis: DirectoryAnalysis) -> int:
    return sum(analysis.facts(unit).checked_flows() for unit in analysis.index.units())
