"""Checking one set of configurations in several workspaces, with the result that a single one gives.

What is reported of a directory depends on who imports and calls it, and no workspace sees all who do. So each surveys
some of the directories, which is nearly all of the work; the surveys together say what each is to report.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from carina_analysis.semantics.api import reachable
from carina_analysis.workspace.files import is_source
from carina_analysis.workspace.reports import Diagnostic, Location, Report, Unchecked
from carina_analysis.workspace.workspace import Workspace


@dataclass(frozen=True)
class Survey:
    """The modules that one configuration uses."""

    directory: Path
    profile: int
    """Equal within one workspace for directories that have the same settings and schemas."""
    called: set[Path] = field(default_factory=set)
    """The modules that are called, however indirectly."""
    uncalled: set[Path] = field(default_factory=set)
    """The modules that some directory imports without calling them."""


def survey(workspace: Workspace, directory: Path) -> Survey:
    """Check a configuration and its modules, and say which modules those are."""
    root = workspace.analysis(directory)
    found = Survey(directory, id(root.profile))
    for analysis in reachable([root], workspace.queue.imports):
        workspace.queue.check(analysis)
        for module, is_called in workspace.queue.imports(analysis).items():
            (found.called if is_called else found.uncalled).add(module.directory)
    return found


def assign_roots(surveys: Sequence[Sequence[Survey]]) -> list[list[Path]]:
    """The configurations that each workspace is to report, given the surveys that each has made."""
    uncalled = {module for own in surveys for each in own for module in each.uncalled}
    modules = uncalled | {module for own in surveys for each in own for module in each.called}
    roots = [[each for each in own if each.directory not in modules] for own in surveys]
    # A module that is called anywhere has no `?` points of its own, so all workspaces must see one such call.
    callers = {
        (number, each.profile, module): each.directory
        for number, own in enumerate(roots)
        for each in own
        for module in each.called & uncalled
    }
    return [sorted({*(each.directory for each in own), *callers.values()}) for own in roots]


def merge(reports: Sequence[Report]) -> Report:
    """One report from those of several workspaces. Of findings in one place the first is kept, as in one workspace."""
    diagnostics: dict[object, Diagnostic] = {}
    for diagnostic in sorted(each for report in reports for each in report.diagnostics):
        key = (diagnostic.location, diagnostic.code) if is_source(diagnostic.location.path) else diagnostic
        diagnostics.setdefault(key, diagnostic)
    points: dict[Location, Unchecked] = {}
    for point in sorted(each for report in reports for each in report.unchecked):
        points.setdefault(point.location, point)
    flows: dict[Path, int] = {}
    for report in reports:
        flows |= {directory: max(count, flows.get(directory, 0)) for directory, count in report.flows.items()}
    return Report(list(diagnostics.values()), list(points.values()), flows)
