"""Quick fixes. They come from the server's own findings, so a client need not send its diagnostics back."""

from collections.abc import Sequence

from lsprotocol import types

from carina_analysis.ide.fixes.actions import actions
from carina_server.lsp.action_commands import offered, register_apply_command
from carina_server.lsp.edits import workspace_edit
from carina_server.lsp.session import Session

_KIND = types.CodeActionKind.QuickFix


def register(session: Session) -> None:
    register_apply_command(session)

    @session.server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[_KIND]))
    async def on_action(params: types.CodeActionParams) -> Sequence[types.CodeAction | types.Command]:
        await session.scheduler.checked(session.buffers.path(params.text_document.uri))
        cursor, only = session.cursor(params.text_document, params.range.start), params.context.only
        if cursor is None or (only and not {_KIND, types.CodeActionKind.Empty} & set(only)):
            return []
        found = []
        end = session.offset(cursor.document, params.range.end)
        for diagnostic, fix in actions(session.workspace, cursor.path, cursor.offset, end):
            place = session.range(diagnostic.location)
            mended = [
                each for each in params.context.diagnostics if (each.range, each.code) == (place, diagnostic.code)
            ]
            edit = workspace_edit(session, fix.rewrites)
            found.append(
                types.CodeAction(fix.title, _KIND, diagnostics=mended or None, is_preferred=fix.preferred, edit=edit)
            )
        return offered(session, found)
