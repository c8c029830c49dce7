"""Refactorings as code actions. Each is listed without its edit, and proven when the client resolves or runs it."""

from collections.abc import Container
from typing import Any
from zlib import crc32

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from carina_analysis.ide.refactor.catalog import carry_out, refactorings
from carina_analysis.ide.refactor.model import Kind
from carina_analysis.syntax.document import Document
from carina_server.lsp.edits import workspace_edit
from carina_server.lsp.progress import progress
from carina_server.lsp.refusals import refusing
from carina_server.lsp.session import Cursor, Session
from carina_server.lsp.state_fixes import StateFixes

_REFACTOR = "carina.refactor"


class _Choice(msgspec.Struct, omit_defaults=True):
    """The `data` of a listed refactoring, from which it is found again."""

    uri: str
    checksum: int
    start: int
    end: int
    title: str
    name: str | None = None
    """The client may put the user's choice in the place of this suggestion."""


def listed(session: Session, cursor: Cursor, end: int, kinds: Container[Kind]) -> list[types.CodeAction]:
    client, found = session.client, []
    if not (client.resolves_edits or client.applies_edits):
        return []
    uri, checksum = session.buffers.uri(cursor.path), _checksum(cursor.document)
    for each in refactorings(session.workspace, cursor.path, cursor.offset, end):
        if each.kind in kinds:
            data = msgspec.to_builtins(_Choice(uri, checksum, cursor.offset, end, each.title, each.name))
            command = None if client.resolves_edits else types.Command(each.title, _REFACTOR, arguments=[data])
            found.append(types.CodeAction(each.title, each.kind.value, data=data, command=command))
    return found


def register(session: Session, state_fixes: StateFixes) -> None:
    @session.server.feature(types.CODE_ACTION_RESOLVE)
    async def on_resolve(action: types.CodeAction) -> types.CodeAction:
        if state_fixes.owns(action.data):
            action.edit = await state_fixes.resolve(action.data)
        elif action.data is not None and action.edit is None:
            action.edit, action.command = await _proven_edit(session, action.data), None
        return action

    if session.client.applies_edits and not session.client.resolves_edits:

        @session.server.command(_REFACTOR)
        async def on_refactor(data: Any) -> None:
            edit = await _proven_edit(session, data)
            await session.server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, data["title"]))


async def _proven_edit(session: Session, data: object) -> types.WorkspaceEdit:
    try:
        choice = msgspec.convert(data, _Choice)
    except msgspec.ValidationError as error:
        raise JsonRpcInvalidParams(f"This is not the data of a refactoring: {error}.") from None
    workspace, path = session.workspace, session.buffers.path(choice.uri)

    def edit() -> types.WorkspaceEdit:
        document = workspace.document(path)
        if document and _checksum(document) == choice.checksum:
            for each in refactorings(workspace, path, choice.start, choice.end):
                if each.title == choice.title:
                    return workspace_edit(session, carry_out(workspace, each, choice.name))
        raise JsonRpcException("The sources have changed since this was offered.", types.LSPErrorCodes.ContentModified)

    async with progress(session, "Checking that the plans stay the same"):
        with refusing():
            return await session.scheduler.run(edit)


def _checksum(document: Document) -> int:
    return crc32(document.text.encode(errors="surrogatepass"))
