"""`carina-ls fmt`."""

import sys
from pathlib import Path

import click

from carina_analysis.ide.formatting import blocks_in
from carina_analysis.syntax.formatter import FormatError, format_text
from carina_analysis.syntax.utf8 import NotUtf8Error, decode_utf8
from carina_analysis.workspace import batch
from carina_analysis.workspace.files import (
    SOURCE_BYTES,
    TOO_LARGE,
    CannotRun,
    canonical,
    list_directory,
    read_text,
)
from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.cli.leftovers import remove_leftovers
from carina_server.cli.options import schema_options
from carina_server.cli.rewriting import rewrite
from carina_server.cli.status import Status
from carina_server.cli.terminal import printable, relative

_STDIN = "<stdin>"


@click.command("fmt")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
@click.option("-r", "--recursive", is_flag=True, help="Take every configuration below each PATH.")
@click.option("--check", is_flag=True, help="Write nothing, and name the files that would change.")
@click.option("--diff", is_flag=True, help="Write nothing, and show what would change.")
@schema_options
def command(paths: tuple[str, ...], recursive: bool, check: bool, diff: bool, options: Options) -> int:
    """Format files in place, as `carina fmt` does.

    No PATH stands for the current directory, and `-` formats stdin to stdout. The exit status is 1 if a file does not
    parse or, with --check or --diff, would change.
    """
    run = _Run(Workspace(options), writes=not (check or diff))
    if paths == ("-",):
        run.format_stdin()
    elif "-" in paths:
        raise CannotRun("`-` cannot be given together with other paths")
    else:
        files = _files([*map(Path, paths)] or [Path()], recursive)
        if not (check or diff):
            remove_leftovers(files)
        for path in files:
            run.format_file(path)
    if diff and run.changes:
        from carina_server.cli.formats.diff import diff_lines, print_diff

        print_diff(diff_lines(run.workspace, run.changes))
    return run.status


def _files(paths: list[Path], recursive: bool) -> list[Path]:
    """Unlike in a check, a file stands only for itself."""
    found: list[Path] = []
    for given in paths:
        directories = batch.configurations([given], recursive and given.is_dir())
        sources = (path for directory in directories for path in list_directory(directory).sources)
        found += sources if given.is_dir() else [canonical(given)]
    return list(dict.fromkeys(found))


class _Run:
    """Format files. A file that fails does not stop the others."""

    def __init__(self, workspace: Workspace, writes: bool) -> None:
        self.workspace = workspace
        self.status = Status.FINE
        self.changes: dict[Path, tuple[str, str]] = {}
        """The text before and after, of what was not written."""
        self._writes = writes

    def format_file(self, path: Path) -> None:
        name = relative(path)
        text, problem = read_text(path)
        if problem:
            self._say(f"{name}: left alone: {problem.message}", Status.FINDINGS)
        elif (formatted := self._format(path, name, text)) != text and self._writes:
            try:
                rewrite(path, formatted)
            except OSError as error:
                self._say(f"{name}: cannot be written: {error.strerror}", Status.COULD_NOT_RUN)
            else:
                self._say(f"{name}: formatted", Status.FINE)

    def format_stdin(self) -> None:
        """Text that does not parse comes out as it went in, so that an editor which filters a buffer loses nothing."""
        data = sys.stdin.buffer.read(SOURCE_BYTES + 1)
        if len(data) > SOURCE_BYTES:
            raise CannotRun(f"{_STDIN}: {TOO_LARGE}")
        try:
            data = self._format(canonical(Path()) / _STDIN, _STDIN, decode_utf8(data)).encode()
        except NotUtf8Error as error:
            self._say(f"{_STDIN}: left alone: this text {error}", Status.FINDINGS)
        if self._writes:
            click.echo(data, nl=False)

    def _format(self, path: Path, name: str, text: str) -> str:
        try:
            formatted = format_text(text, blocks_in(self.workspace, path.parent))
        except FormatError as error:
            self._say(f"{name}:{error.line}:{error.column}: left alone: {error.reason}", Status.FINDINGS)
            return text
        if formatted != text and not self._writes:
            self.changes[path] = text, formatted
            self._say(f"{name}: would be formatted", Status.FINDINGS)
        return formatted

    def _say(self, message: str, status: Status) -> None:
        click.echo(printable(message), err=True)
        self.status = max(self.status, status)
