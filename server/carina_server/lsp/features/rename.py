"""The requests that rename a name. A refusal is an error response that gives the reason."""

from itertools import chain

from lsprotocol import types

from carina_analysis.ide.renaming.rename import prepare, rename
from carina_server.lsp.edits import workspace_edit
from carina_server.lsp.refusals import refusing
from carina_server.lsp.session import Cursor, Session


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    def on_prepare(params: types.PrepareRenameParams) -> types.Range | None:
        if (cursor := session.cursor(params.text_document, params.position)) is None:
            return None
        with refusing():
            return session.range(prepare(session.workspace, cursor.path, cursor.offset))

    @session.server.feature(types.TEXT_DOCUMENT_RENAME)
    async def on_rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        def edit(cursor: Cursor) -> types.WorkspaceEdit:
            rewrites = rename(session.workspace, cursor.path, cursor.offset, params.new_name)
            return workspace_edit(session, chain.from_iterable(rewrites.values()))

        with refusing():
            return await session.at_cursor(params, edit)
