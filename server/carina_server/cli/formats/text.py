"""The report for people."""

import sys
from collections.abc import Iterator, Mapping

import click

from carina_analysis.typesystem.codes import Severity
from carina_analysis.workspace.reports import REMEDIES, Diagnostic, Location, Report, Unchecked
from carina_server.cli.formats.excerpts import Place, SourceLine, excerpt
from carina_server.cli.formats.summary import doubt, summary
from carina_server.cli.terminal import printable, relative, wants_colour

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.INFO: "cyan", Severity.HINT: "cyan"}
_UNCHECKED_COLOUR = "magenta"
_FRAME_COLOUR = "blue"


def print_text(report: Report, lines: Mapping[Place, SourceLine], unchecked: bool) -> None:
    writer = _Writer(lines, getattr(sys.stdout, "encoding", None) or "utf-8")
    colour = wants_colour()
    paragraphs = [
        *map(writer.diagnostic, report.diagnostics),
        *map(writer.unchecked, report.unchecked if unchecked else ()),
    ]
    click.echo("".join("\n".join([*each, "", ""]) for each in paragraphs), color=colour, nl=False)
    hint = " (--unchecked lists them)" if report.unchecked and not unchecked else ""
    click.echo(click.style(summary(report), bold=True) + hint, color=colour)


class _Writer:
    def __init__(self, lines: Mapping[Place, SourceLine], encoding: str) -> None:
        self._lines = lines
        self._encoding = encoding

    def diagnostic(self, diagnostic: Diagnostic) -> Iterator[str]:
        colour = _COLOURS[diagnostic.severity]
        yield self._heading(f"{diagnostic.severity}[{diagnostic.code}]", diagnostic.message, colour)
        yield from self._excerpt(diagnostic.location, colour)
        for note in diagnostic.related:
            yield self._remark(diagnostic.location, f"{_place(note.location)}: {note.message}")

    def unchecked(self, point: Unchecked) -> Iterator[str]:
        yield self._heading(f"?[{point.reason}]", doubt(point), _UNCHECKED_COLOUR)
        yield from self._excerpt(point.location, _UNCHECKED_COLOUR)
        yield self._remark(point.location, REMEDIES[point.reason])

    def _heading(self, label: str, message: str, colour: str) -> str:
        return click.style(label, fg=colour, bold=True) + click.style(f": {self._shown(message)}", bold=True)

    def _excerpt(self, location: Location, colour: str) -> Iterator[str]:
        path, start, end = location
        yield f"{_margin(location)}{_frame('-->')} {self._shown(_place(location))}"
        if (line := self._lines.get((path, start.line))) and line.text:
            columns = range(start.column, end.column if end.line == start.line else len(line.text))
            shown = excerpt(line, columns, self._encoding)
            carets = click.style("^" * shown.width, fg=colour, bold=True)
            yield f"{_frame(f' {start.line + 1} |')} {shown.text}"
            yield f"{_margin(location)} {_frame('|')} {' ' * shown.indent}{carets}"

    def _remark(self, location: Location, message: str) -> str:
        return f"{_margin(location)} {_frame('=')} {self._shown(message)}"

    def _shown(self, text: str) -> str:
        return printable(text, self._encoding)


def _place(location: Location) -> str:
    return f"{relative(location.path)}:{location.start.line + 1}:{location.start.column + 1}"


def _margin(location: Location) -> str:
    return " " * len(f" {location.start.line + 1}")


def _frame(text: str) -> str:
    return click.style(text, fg=_FRAME_COLOUR)
