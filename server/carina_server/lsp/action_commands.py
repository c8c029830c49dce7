"""Code actions for a client that takes only commands. Running the command sends the action's edit back to it."""

from collections.abc import Sequence
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from carina_server.lsp.session import Session

_APPLY_EDIT = "carina.applyEdit"


def offered(session: Session, actions: list[types.CodeAction]) -> Sequence[types.CodeAction | types.Command]:
    """The actions in the form that the client takes. One that takes no edit at all is offered none."""
    if session.client.takes_action_literals:
        return actions
    if not session.client.applies_edits:
        return []
    plain = session.server.protocol.plain
    return [each.command or types.Command(each.title, _APPLY_EDIT, arguments=[plain(each.edit)]) for each in actions]


def register_apply_command(session: Session) -> None:
    if session.client.takes_action_literals or not session.client.applies_edits:
        return

    @session.server.command(_APPLY_EDIT)
    async def apply_edit(edit: Any) -> None:
        if not isinstance(edit, dict):
            raise JsonRpcInvalidParams(f"{_APPLY_EDIT} takes a workspace edit.")
        params = session.server.protocol.structure({"edit": edit}, types.ApplyWorkspaceEditParams)
        await session.server.workspace_apply_edit_async(params)
