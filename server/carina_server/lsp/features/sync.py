"""Open documents and their edits."""

from pathlib import Path

from lsprotocol import types

from carina_server.lsp.session import Session


def register(session: Session) -> None:
    def announce(path: Path) -> None:
        for callback in session.on_buffer:
            callback(path)

    @session.server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        path = session.buffers.open(item.uri, item.version, item.text)
        announce(path)
        session.scheduler.edited(path)

    @session.server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if (target := session.buffers.begin_edit(params.text_document.uri, params.text_document.version)) is None:
            return
        path, document = target
        for change in params.content_changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = sorted(session.offset(document, at) for at in (change.range.start, change.range.end))
                session.workspace.inputs.edit(path, start, end, change.text)
            else:
                session.workspace.inputs.replace(path, change.text)
        announce(path)
        session.scheduler.edited(path)

    @session.server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if (path := session.buffers.close(params.text_document.uri)) is not None:
            announce(path)
            session.scheduler.changed(path)
