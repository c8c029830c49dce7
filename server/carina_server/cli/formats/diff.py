"""What `fmt` or `check --fix` would change, as a unified diff in which secrets are masked."""

import difflib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from carina_analysis.ide.secrets import SecretText
from carina_analysis.workspace.workspace import Workspace
from carina_server.cli.terminal import printable, relative

_MASK = "***"


def diff_lines(workspace: Workspace, changes: dict[Path, tuple[str, str]]) -> Iterator[str]:
    """Changes as a unified diff, each line with its end. `changes` has each file's text before and after."""
    before = _masked(workspace, {path: texts[0] for path, texts in changes.items()})
    after = _masked(workspace, {path: texts[1] for path, texts in changes.items()})
    for path in changes:
        name = printable(relative(path))
        for line in difflib.unified_diff(before[path], after[path], name, name):
            yield from [line] if line.endswith("\n") else [f"{line}\n", "\\ No newline at end of file\n"]


def print_diff(lines: Iterable[str], to_stderr: bool = False) -> None:
    is_terminal = (sys.stderr if to_stderr else sys.stdout).isatty()
    for line in lines:
        content = line.removesuffix("\n")
        click.echo(printable(content) if is_terminal else content.encode(), err=to_stderr)


def _masked(workspace: Workspace, texts: dict[Path, str]) -> dict[Path, list[str]]:
    for path, text in texts.items():
        workspace.inputs.open(path, text)
    workspace.queue.finish()
    secrets = SecretText(workspace)
    return {
        path: [_mask(line.decode(), secrets.columns(path, number)) for number, line in enumerate(_lines(text))]
        for path, text in texts.items()
    }


def _lines(text: str) -> list[bytes]:
    """Unlike strings, bytes split only at the line breaks that Carina has."""
    return text.encode().splitlines(keepends=True)


def _mask(line: str, hidden: list[range]) -> str:
    pieces, position = [], 0
    for columns in sorted(hidden, key=lambda columns: columns.start):
        if columns.start >= position:
            pieces += [line[position : columns.start], _MASK]
        position = max(position, columns.stop)
    return "".join(pieces) + line[position:]
