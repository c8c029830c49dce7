"""Checking from the command line: the same workspace, asked once."""

from collections.abc import Sequence
from pathlib import Path

from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.discovery import is_link_folder, walk
from carina_analysis.workspace.files import (
    SOURCE_SUFFIX,
    CannotRun,
    canonical,
    is_source,
    list_directory,
    real,
    signature,
)
from carina_analysis.workspace.reports import Diagnostic, Report, about_whole
from carina_analysis.workspace.workspace import Workspace


def configurations(paths: Sequence[Path], recursive: bool, skipped: list[Diagnostic] | None = None) -> list[Path]:
    """The directories that some arguments name.

    A file stands for its directory, and a directory with no source of its own for all those below it.
    A directory further down that cannot be listed is added to `skipped`. Without that list it raises `CannotRun`.
    """
    found: dict[Path, None] = {}
    for given in paths:
        if signature(given) is None:
            raise CannotRun(f"{given} does not exist")
        path = canonical(given)
        if not (path.is_dir() or is_source(path)):
            raise CannotRun(f"{given} is not a {SOURCE_SUFFIX} file or a directory")
        directory = path if path.is_dir() else path.parent
        below, unlisted = [], []
        for place, listing in walk(directory, set()):
            if listing.problem and (skipped is None or place == directory):
                raise CannotRun(f"{given if place == directory else place} {listing.problem}")
            if listing.problem:
                unlisted.append(about_whole(place, Code.UNREADABLE_FILE, f"this directory {listing.problem}"))
            if listing.sources:
                below.append(place)
            if below == [directory] and not recursive:
                break
        if skipped is not None:
            skipped += unlisted
        if not (below or unlisted):
            raise CannotRun(f"there is no {SOURCE_SUFFIX} file in or below {given}")
        found |= dict.fromkeys(below)
    return list(found)


def configurations_to_check(
    paths: Sequence[Path], recursive: bool, skipped: list[Diagnostic] | None = None
) -> list[Path]:
    """The configurations, without the folders of link targets that were merely found on the way."""
    named = {path if path.is_dir() else path.parent for path in map(canonical, paths)}
    sources = {directory: list_directory(directory).sources for directory in configurations(paths, recursive, skipped)}
    links = {path: real(path) for files in sources.values() for path in files if path.is_symlink()}
    targets = {target for link, target in links.items() if target.parent != link.parent and not target.is_symlink()}
    return [
        directory
        for directory, files in sources.items()
        if directory in named or not is_link_folder(directory, files, targets.__contains__)
    ]


def check(workspace: Workspace, directories: Sequence[Path]) -> Report:
    """Check some configurations and the modules that they use."""
    workspace.inputs.add_configurations(directories)
    workspace.queue.finish()
    reporter, views = workspace.reporter, workspace.module_graph.by_directory
    flows = {directory: max(map(reporter.checked_flows, analyses)) for directory, analyses in views.items()}
    files = reporter.files()
    unchecked = [point for path in files for point in reporter.unchecked(path)]
    # The diagnostics come last, so that they tell of a failure in any of the above.
    return Report([diagnostic for path in files for diagnostic in reporter.diagnostics(path)], unchecked, flows)
