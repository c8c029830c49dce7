"""A file's diagnostics in the protocol's terms. All are sent at each keystroke, so they are built as plain data."""

import os
from pathlib import Path

from lsprotocol import types

from carina_analysis.typesystem.codes import UNNECESSARY, Severity
from carina_analysis.workspace.reports import Diagnostic, Location, Note
from carina_server.lsp.protocol import Json
from carina_server.lsp.session import Session

SOURCE = "carina"
_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error.value,
    Severity.WARNING: types.DiagnosticSeverity.Warning.value,
    Severity.INFO: types.DiagnosticSeverity.Information.value,
    Severity.HINT: types.DiagnosticSeverity.Hint.value,
}


def converted(session: Session, path: Path) -> list[Json]:
    document = session.workspace.document(path)
    is_ascii = document is not None and document.text.isascii()
    diagnostics = session.workspace.reporter.editor_diagnostics(path) + session.plan_diagnostics(path)
    return [_diagnostic(session, found, is_ascii) for found in diagnostics]


def _diagnostic(session: Session, diagnostic: Diagnostic, is_ascii: bool) -> Json:
    item: Json = {
        "range": _range(session, diagnostic.location, is_ascii),
        "message": diagnostic.message,
        "severity": _SEVERITIES[diagnostic.severity],
        "code": diagnostic.code,
        "source": SOURCE,
    }
    if diagnostic.code in UNNECESSARY and types.DiagnosticTag.Unnecessary in session.client.diagnostic_tags:
        item["tags"] = [types.DiagnosticTag.Unnecessary.value]
    if diagnostic.related and session.client.related_information:
        item["relatedInformation"] = [_note(session, note, diagnostic.location.path) for note in diagnostic.related]
    return item


def _note(session: Session, note: Note, origin: Path) -> Json:
    """A note that points into another file names its path, since editors show only names, and most are `main.crn`."""
    message = note.message
    if note.location.path != origin:
        message += f" (in {Path(os.path.relpath(note.location.path, origin.parent)).as_posix()})"
    location = {"uri": session.buffers.uri(note.location.path), "range": _range(session, note.location)}
    return {"location": location, "message": message}


def _range(session: Session, location: Location, is_ascii: bool = False) -> Json:
    """A location as the protocol's range. In ASCII text, all encodings count columns alike."""
    path, start, end = location
    first, last = (start.column, end.column) if is_ascii else (session.column(path, start), session.column(path, end))
    return {"start": {"line": start.line, "character": first}, "end": {"line": end.line, "character": last}}
