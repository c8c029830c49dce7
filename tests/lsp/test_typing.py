"""What the list of completions does unasked, and what moving a folder does."""

import pytest
from lsprotocol import types

from tests.lsp.editor import folder, write
from tests.lsp.samples import CALLER, MODULE

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize(
    ("line", "opens"),
    [
        ("provider awscc {", False),
        ("provider awscc { ", False),
        ("provider awscc {\n  ", False),
        ("let a = 1\nlet b = [a, ", False),
        ("let a = 1\nlet b = join( ", False),
        ("let a = 1 ", False),
        ("provider ", True),
        ("provider awscc {\n  region = ", True),
        ("arguments {\n  name: ", True),
        ("let a = [1]\nfor b in ", True),
        ("awscc.", True),
        ("let a = use { source = '../", True),
    ],
)
async def test_no_list_opens_where_a_line_can_end(vscode, tmp_path, line, opens):
    uri = vscode.open(tmp_path / "main.crn", line)
    context = types.CompletionContext(types.CompletionTriggerKind.TriggerCharacter, trigger_character=line[-1])
    place = types.TextDocumentIdentifier(uri), vscode.range(uri, line).end
    answer = await vscode.text_document_completion_async(types.CompletionParams(*place, context=context))
    assert bool(answer.items) == opens
    vscode.close(uri)


async def test_renaming_a_folder_mends_an_unopened_caller(vscode, tmp_path):
    write(tmp_path, {"web/main.crn": MODULE, "app/main.crn": CALLER})
    vscode.change_folders(added=[tmp_path])
    assert vscode.offered.workspace.file_operations.will_rename.filters
    move = types.RenameFilesParams([types.FileRename(folder(tmp_path / "web").uri, folder(tmp_path / "site").uri)])
    [change] = (await vscode.workspace_will_rename_files_async(move)).document_changes
    assert change.text_document.uri == (tmp_path / "app/main.crn").as_uri()
    assert [(each.range, each.new_text) for each in change.edits] == [
        (vscode.range_in(CALLER, "'../web'"), "'../site'")
    ]
    vscode.change_folders(removed=[tmp_path])
