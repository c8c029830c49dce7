"""`check --fix` and `check --diff`: working out the fixes, and telling of them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import click

from carina_analysis.ide.fixes.batch import BatchFixer, Outcome
from carina_analysis.workspace.files import canonical
from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.cli.checking.plans import Against, Planner
from carina_server.cli.formats.diff import diff_lines, print_diff
from carina_server.cli.leftovers import remove_leftovers
from carina_server.cli.rewriting import rewrite_all
from carina_server.cli.terminal import printable, relative


class Fixes(NamedTuple):
    """The fixes of one run."""

    fixed: list[Outcome]
    refused: list[Outcome]
    diff: list[str] | None
    """The lines of a unified diff, if the files were left as they are."""

    def as_json(self) -> dict[str, object]:
        """The keys that are added to the JSON report."""
        fixes = [_start(each) | {"code": each.code, "title": each.text} for each in self.fixed]
        refused = [_start(each) | {"code": each.code, "reason": each.text} for each in self.refused]
        diff = {} if self.diff is None else {"diff": "".join(self.diff)}
        return {"fixes": fixes, "refused_fixes": refused, **diff}

    def print(self, is_text: bool) -> None:
        """Print the diff and the list. Beside another format or a diff, stdout is not theirs."""
        print_diff(self.diff or [], to_stderr=not is_text)
        lines = [_line("fixed" if self.diff is None else "would fix", each) for each in self.fixed]
        lines += [_line("not fixed", each) for each in self.refused]
        for line in lines or ["nothing to fix"]:
            click.echo(printable(line), err=not is_text or self.diff is not None)


def fix(directories: Sequence[Path], options: Options, against: Against, writes: bool) -> Fixes:
    """Work out the safe fixes of some configurations, and write either all the files or none."""
    workspace = Workspace(options)
    workspace.inputs.add_configurations(directories)
    planner = Planner(workspace, against)
    fixer, add_folder = BatchFixer(workspace, planner.steps), cache(workspace.inputs.add_folder)
    fixer.fix_sources()
    for root in planner.roots(directories):
        fixer.fix_moves(root, lambda each: add_folder(_project_around(each)))
    if writes:
        remove_leftovers(fixer.changes)
        rewrite_all(fixer.changes)
    return Fixes(fixer.fixed, fixer.refused, None if writes else list(diff_lines(workspace, fixer.changes)))


def _project_around(root: Path) -> Path:
    """Where other roots may link to the files of this one: its git work tree, or else the current directory."""
    trees = [place for place in (root, *root.parents) if (place / ".git").exists()]
    current = canonical(Path())
    return next(iter(trees), current if root.is_relative_to(current) else root)


def _start(outcome: Outcome) -> dict[str, object]:
    path, start, _ = outcome.location
    return {"path": relative(path), "line": start.line + 1, "column": start.column + 1}


def _line(verb: str, outcome: Outcome) -> str:
    path, start, _ = outcome.location
    return f"{verb}[{outcome.code}]: {relative(path)}:{start.line + 1}:{start.column + 1}: {outcome.text}"
