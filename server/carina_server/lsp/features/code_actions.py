"""Code actions: quick fixes, which come with their edits, and refactorings, which are proven once chosen."""

from collections.abc import Sequence

from lsprotocol import types

from carina_analysis.ide.fixes.actions import actions
from carina_analysis.ide.refactor.model import Kind
from carina_server.lsp import refactorings
from carina_server.lsp.action_commands import offered, register_apply_command
from carina_server.lsp.edits import workspace_edit
from carina_server.lsp.session import Cursor, Session
from carina_server.lsp.state_fixes import StateFixes

_FIX = types.CodeActionKind.QuickFix


def register(session: Session, state_fixes: StateFixes) -> None:
    register_apply_command(session)
    refactorings.register(session, state_fixes)
    options = types.CodeActionOptions(code_action_kinds=[_FIX, *map(str, Kind)], resolve_provider=True)

    @session.server.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)
    async def on_action(params: types.CodeActionParams) -> Sequence[types.CodeAction | types.Command]:
        await session.scheduler.checked(session.buffers.path(params.text_document.uri))
        if (cursor := session.cursor(params.text_document, params.range.start)) is None:
            return []
        end, context = session.offset(cursor.document, params.range.end), params.context
        found = _fixes(session, cursor, end, context) if _is_wanted(_FIX, context) else []
        # A light bulb wherever the cursor rests would be noise.
        is_resting = context.trigger_kind is types.CodeActionTriggerKind.Automatic and end == cursor.offset
        if kinds := [kind for kind in Kind if _is_wanted(kind, context) and not is_resting]:
            found += refactorings.listed(session, cursor, end, kinds)
        if _is_wanted(_FIX, context):
            found = await state_fixes.listed(cursor, end, context) + found
        return offered(session, found)


def _is_wanted(kind: str, context: types.CodeActionContext) -> bool:
    """Kinds form a hierarchy: `refactor` asks for `refactor.inline` too, and the empty one for all."""
    return not context.only or any(not each or (kind + ".").startswith(each + ".") for each in context.only)


def _fixes(session: Session, cursor: Cursor, end: int, context: types.CodeActionContext) -> list[types.CodeAction]:
    """They come from the server's own findings, so a client need not send its diagnostics back."""
    found = []
    for diagnostic, fix in actions(session.workspace, cursor.path, cursor.offset, end):
        place = session.range(diagnostic.location)
        mended = [each for each in context.diagnostics if (each.range, each.code) == (place, diagnostic.code)]
        edit = workspace_edit(session, fix.rewrites)
        found.append(
            types.CodeAction(fix.title, _FIX, diagnostics=mended or None, is_preferred=fix.preferred, edit=edit)
        )
    return found
