"""Open documents and their edits."""

from pathlib import Path

from lsprotocol import types

from carina_server.lsp.session import Session


def register(session: Session) -> None:
    def announce(path: Path) -> None:
        for callback in session.on_buffer:
            callback(path)

    def apply(path: Path, change: types.TextDocumentContentChangeEvent) -> None:
        if not isinstance(change, types.TextDocumentContentChangePartial):
            session.workspace.inputs.replace(path, change.text)
        elif (document := session.workspace.document(path)) is not None:
            start, end = sorted(session.offset(document, at) for at in (change.range.start, change.range.end))
            session.workspace.inputs.edit(path, start, end, change.text)

    @session.server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        path = session.buffers.open(item.uri, item.version, item.text)
        announce(path)
        session.scheduler.edited(path)

    @session.server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if (path := session.buffers.begin_edit(uri, params.text_document.version)) is None:
            return
        for change in params.content_changes:
            apply(path, change)
        session.buffers.end_edit(uri)
        announce(path)
        session.scheduler.typed(path)

    @session.server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if (path := session.buffers.close(params.text_document.uri)) is not None:
            announce(path)
            session.scheduler.changed(path)
