"""Refactorings on the wire: listed without an edit, and proven when resolved or run."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.editor import capabilities_of, folder, started, write

TEXT = "exports {\n  a = 'twice'\n  b = 'twice'\n}\n"
EVERYWHERE = "Extract the value into a `let`, wherever it is repeated"


async def listed(editor, uri, where=None, **context):
    place = types.TextDocumentIdentifier(uri), where or editor.range(uri, "'twice'")
    params = types.CodeActionParams(*place, types.CodeActionContext([], **context))
    return list(await editor.text_document_code_action_async(params))


def new_texts(edit):
    return [each.new_text for edits in edit.changes.values() for each in edits]


async def test_the_edit_comes_on_resolve_with_the_name_that_the_client_chose(tmp_path):
    write(tmp_path, {"main.crn": TEXT})
    async with started(capabilities_of("neovim@0.11"), workspace_folders=[folder(tmp_path)]) as editor:
        uri = editor.open(tmp_path / "main.crn")
        action, *_ = await listed(editor, uri, only=["refactor"])
        assert (action.title, action.kind, action.edit) == (EVERYWHERE, "refactor.extract", None)
        assert await listed(editor, uri, only=["refactor.inline", "refactor.ex"]) == []

        start = editor.range(uri, "twice").start
        resting = types.Range(start, start)
        assert await listed(editor, uri, resting, trigger_kind=types.CodeActionTriggerKind.Automatic) == []
        assert await listed(editor, uri, resting, trigger_kind=types.CodeActionTriggerKind.Invoked) != []

        action.data["name"] = "word"
        resolved = await editor.code_action_resolve_async(action)
        assert new_texts(resolved.edit) == ["let word = 'twice'\n\n", "word", "word"]

        action.data["name"] = "no name"
        with pytest.raises(JsonRpcException, match="`no name` is not a name"):
            await editor.code_action_resolve_async(action)

        editor.edit(uri, "exports", "# Moved.\nexports")
        with pytest.raises(JsonRpcException, match="have changed"):
            await editor.code_action_resolve_async(action)

        action.data = {"uri": 1}
        with pytest.raises(JsonRpcException, match="not the data of a refactoring"):
            await editor.code_action_resolve_async(action)


async def test_a_client_that_cannot_resolve_gets_a_command(tmp_path):
    write(tmp_path, {"main.crn": TEXT})
    capabilities, applied = capabilities_of("neovim@0.11"), []
    capabilities.text_document.code_action = None
    async with started(capabilities, workspace_folders=[folder(tmp_path)]) as editor:

        @editor.feature(types.WORKSPACE_APPLY_EDIT)
        def apply(params):
            applied.append(params.edit)
            return types.ApplyWorkspaceEditResult(True)

        command, *_ = await listed(editor, editor.open(tmp_path / "main.crn"))
        await editor.workspace_execute_command_async(types.ExecuteCommandParams(command.command, command.arguments))
        assert list(map(new_texts, applied)) == [["let value = 'twice'\n\n", "value", "value"]]
