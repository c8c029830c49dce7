"""The requests that rename a name. A refusal is an error response that gives the reason."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from carina_analysis.ide.renaming.rename import prepare, rename
from carina_analysis.ide.rewrites import RefusedError
from carina_server.lsp.edits import workspace_edit
from carina_server.lsp.session import Cursor, Session


def register(session: Session) -> None:
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_failure)

    @session.server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def on_prepare(params: types.PrepareRenameParams) -> types.Range | None:
        if (cursor := session.cursor(params.text_document, params.position)) is None:
            return None
        with _refusing():
            return session.range(prepare(session.workspace, cursor.path, cursor.offset))

    @session.server.feature(types.TEXT_DOCUMENT_RENAME)
    async def on_rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        def edit(cursor: Cursor) -> types.WorkspaceEdit:
            rewrites = rename(session.workspace, cursor.path, cursor.offset, params.new_name)
            return workspace_edit(session, chain.from_iterable(rewrites.values()))

        with _refusing():
            return await session.at_cursor(params, edit)


def _is_failure(record: logging.LogRecord) -> bool:
    """Whether a log record is about anything but a refusal, which pygls would log with a traceback."""
    return not (record.exc_info and record.exc_info[1] and isinstance(record.exc_info[1].__cause__, RefusedError))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except RefusedError as refusal:
        raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed) from refusal
