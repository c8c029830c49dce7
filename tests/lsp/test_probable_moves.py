"""The diagnostics and fixes that come from plans, on the wire."""

import pytest
from lsprotocol import types

from tests.cli.support import write
from tests.cli.test_fix import BLOCK, BUCKET, CALL, PROJECT, STATE
from tests.lsp.editor import capabilities_of, folder, started
from tests.lsp.planning import command
from tests.plan.history import commit

EXPORTED = "\nexports {\n  arn = data.arn\n}\n"
APPLIED = "\nmoved {\n  from = awscc.s3.Bucket 'old'\n  to = awscc.s3.Bucket 'data'\n}\n"


def editing(root, resolves=True):
    capabilities = capabilities_of("visual-studio-code")
    if not resolves:
        capabilities.text_document.code_action.resolve_support = None
    return started(capabilities, workspace_folders=[folder(root)])


async def fixes(editor, uri, diagnostic):
    context = types.CodeActionContext([diagnostic], only=["quickfix"])
    params = types.CodeActionParams(types.TextDocumentIdentifier(uri), diagnostic.range, context)
    return await editor.text_document_code_action_async(params)


def new_texts(edit):
    return {each.text_document.uri: "".join(part.new_text for part in each.edits) for each in edit.document_changes}


@pytest.mark.parametrize("resolves", [True, False])
async def test_a_modules_file_has_the_warning_and_the_fix_of_every_root(tmp_path, resolves):
    write(tmp_path, PROJECT)
    async with editing(tmp_path, resolves) as editor:
        uri = editor.open(tmp_path / "store/main.crn")
        [warning] = await editor.shows(uri, "probable-move")
        assert warning.message.endswith("(in dev, prod)")
        fix, ignore = await fixes(editor, uri, warning)
        assert (fix.title, fix.edit is None) == ("Add `moved` blocks for `m.data`", resolves)
        assert ignore.title == "Ignore `probable-move` on this line"
        fix = await editor.code_action_resolve_async(fix)
        assert new_texts(fix.edit) == {(tmp_path / root / "main.crn").as_uri(): BLOCK for root in ("dev", "prod")}
        for root in ("dev", "prod"):
            editor.open(tmp_path / root / "main.crn", CALL + BLOCK)
        await editor.shows(uri)


async def test_the_warning_is_never_shown_for_another_text(tmp_path):
    write(tmp_path, f"#- main.crn\n{BUCKET}{EXPORTED}#- carina.state.json\n{STATE}")
    async with editing(tmp_path) as editor:
        uri = editor.open(tmp_path / "main.crn")
        editor.edit(uri, "let data", "let logs", "data.arn", "logs.arn")
        await editor.shows(uri, "probable-move")
        told = len(editor.publications)
        editor.edit(uri, "let logs", "\nlet logs")
        await editor.shows(uri)
        await editor.shows(uri, "probable-move")
        assert {found.range.start.line for each in editor.publications[told:] for found in each.diagnostics} == {1}
        write(tmp_path, "#- carina.state.json\n" + STATE.replace('"data"', '"logs"'))
        await editor.shows(uri)


async def test_with_remote_state_the_comparison_is_with_git(tmp_path):
    backend = "backend s3 {\n  bucket = 'states'\n  key = 'k'\n  region = 'eu-west-1'\n}\n"
    commit(tmp_path, f"#- main.crn\n{BUCKET}{EXPORTED}#- backend.crn\n{backend}")
    async with editing(tmp_path) as editor:
        uri = editor.open(tmp_path / "main.crn")
        editor.edit(uri, "let data", "let logs", "data.arn", "logs.arn")
        [warning] = await editor.shows(uri, "probable-move")
        fix = await editor.code_action_resolve_async((await fixes(editor, uri, warning))[0])
        assert new_texts(fix.edit) == {uri: BLOCK.replace("m.data", "logs")}


async def test_an_applied_block_fades_once_every_root_has_applied_it(tmp_path):
    states = f"#- dev/carina.state.json\n{STATE}\n#- prod/carina.state.json\n" + STATE.replace('"data"', '"old"')
    write(tmp_path, f"#- dev/main.crn\n{BUCKET}{APPLIED}{EXPORTED}{states}")
    (tmp_path / "prod/main.crn").symlink_to("../dev/main.crn")
    async with editing(tmp_path) as editor:
        uri = editor.open(tmp_path / "dev/main.crn")
        place = types.Diagnostic(editor.range(uri, "moved"), "", code="applied-block")
        assert not await fixes(editor, uri, place)
        write(tmp_path, f"#- prod/carina.state.json\n{STATE}")
        [hint] = await editor.shows(uri, "applied-block")
        assert (hint.severity, list(hint.tags)) == (types.DiagnosticSeverity.Hint, [types.DiagnosticTag.Unnecessary])
        [edit] = (await fixes(editor, uri, hint))[0].edit.document_changes[0].edits
        assert (edit.range, edit.new_text) == (editor.range(uri, "\n" + APPLIED.rstrip()), "")


async def test_a_lens_keeps_a_deleted_resource(tmp_path):
    write(tmp_path, f"#- main.crn\n# Empty.\n#- carina.state.json\n{STATE}")
    async with editing(tmp_path) as editor:
        edits = []

        @editor.feature(types.WORKSPACE_APPLY_EDIT)
        def on_edit(params):
            edits.append(params.edit)
            return types.ApplyWorkspaceEditResult(True)

        uri = editor.open(tmp_path / "main.crn")
        await command(editor, "carina.plans", {"uri": uri})
        _, lens = await editor.text_document_code_lens_async(types.CodeLensParams(types.TextDocumentIdentifier(uri)))
        assert lens.command.title == "Keep data: add a removed block"
        await command(editor, lens.command.command, *lens.command.arguments)
        assert list(map(new_texts, edits)) == [{uri: "\nremoved {\n  from = awscc.s3.Bucket 'data'\n}\n"}]
