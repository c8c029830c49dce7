"""The report as GitHub Actions workflow commands, which become annotations."""

from carina_analysis.typesystem.codes import Severity
from carina_analysis.workspace.reports import Location, Note, Report
from carina_server.cli.formats.summary import findings_of, summary
from carina_server.cli.terminal import printable, relative

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice", Severity.HINT: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def print_github(report: Report, unchecked: bool) -> None:
    for diagnostic in findings_of(report, unchecked):
        message = "\n".join([diagnostic.message, *map(_note, diagnostic.related)])
        print(_command(_COMMANDS[diagnostic.severity], diagnostic.location, diagnostic.code, message))
    print(summary(report))


def _note(note: Note) -> str:
    path, start, _ = note.location
    return f"{relative(path)}:{start.line + 1}:{start.column + 1}: {note.message}"


def _command(name: str, location: Location, title: str, message: str) -> str:
    path, start, end = location
    properties = {"file": relative(path), "line": start.line + 1, "endLine": end.line + 1}
    if start.line == end.line:  # GitHub takes columns only within one line.
        properties |= {"col": start.column + 1, "endColumn": end.column + 1}
    properties["title"] = title
    listed = ",".join(f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items())
    return printable(f"::{name} {listed}::{message.translate(_IN_MESSAGE)}")
