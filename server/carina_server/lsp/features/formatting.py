"""Formatting a document or a part of it. The editor's indentation options are ignored, as by `carina fmt`."""

from lsprotocol import types

from carina_analysis.ide.formatting import format_file, format_selection
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.formatter import FormatError, Replacement
from carina_server.lsp.session import Session


def register(session: Session) -> None:
    def edits(document: Document, found: list[Replacement]) -> list[types.TextEdit]:
        return [types.TextEdit(session.span(document, start, end), text) for start, end, text in found]

    @session.server.feature(types.TEXT_DOCUMENT_FORMATTING)
    def on_document(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
        path = session.buffers.path(params.text_document.uri)
        if (document := session.workspace.document(path)) is None:
            return []
        try:
            return edits(document, format_file(session.workspace, path))
        except FormatError as error:
            # The error is on show as a diagnostic, and a pop-up at each save would only nag.
            message = f"{path.name} was not formatted: {error}"
            session.server.window_log_message(types.LogMessageParams(types.MessageType.Info, message))
            return []

    @session.server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)
    def on_range(params: types.DocumentRangeFormattingParams) -> list[types.TextEdit]:
        if (cursor := session.cursor(params.text_document, params.range.start)) is None:
            return []
        end = session.offset(cursor.document, params.range.end)
        return edits(cursor.document, format_selection(session.workspace, cursor.path, cursor.offset, end))
