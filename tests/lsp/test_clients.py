"""Clients that are newer, older or more talkative than most."""

import json
import subprocess
import sys

import pytest
from lsprotocol import types

from carina_server.lsp.protocol import Server
from tests.lsp.editor import PATIENCE, SERVER, capabilities_of, folder, started, until, write
from tests.lsp.samples import BAD, GOOD

MISSPELT = "let capacity = 1\nexports {\n  n: Int = capasity\n}\n"


async def fixes(editor, uri, diagnostics=()):
    place = types.TextDocumentIdentifier(uri), editor.range(uri, "capasity")
    return await editor.text_document_code_action_async(
        types.CodeActionParams(*place, types.CodeActionContext(diagnostics))
    )


async def test_unknown_values_of_enumerations_are_ignored(tmp_path):
    capabilities = capabilities_of("visual-studio-code")
    capabilities.workspace.symbol.symbol_kind.value_set = [1, 27]
    capabilities.workspace.workspace_edit.resource_operations = ["create", "copy"]
    capabilities.text_document.publish_diagnostics.tag_support.value_set = [1, 2, 3]
    capabilities.text_document.hover.content_format = ["asciidoc", "markdown"]
    async with started(capabilities, trace="compact") as editor:
        uri = editor.open(tmp_path / "main.crn", MISSPELT)
        await until(lambda: editor.codes(uri))
        [found] = [each for each in editor.diagnostics[uri] if each.range == editor.range(uri, "capasity")]
        found.tags = [3]
        assert "capacity" in (await fixes(editor, uri, [found]))[0].title
        assert (await editor.hover(uri, "capacity")).contents.kind == types.MarkupKind.Markdown


async def test_a_client_without_action_literals_gets_commands(tmp_path):
    applied = []
    capabilities = types.ClientCapabilities(workspace=types.WorkspaceClientCapabilities(apply_edit=True))
    async with started(capabilities) as editor:

        @editor.feature(types.WORKSPACE_APPLY_EDIT)
        def apply(params):
            applied.append(params.edit)
            return types.ApplyWorkspaceEditResult(True)

        uri = editor.open(tmp_path / "main.crn", MISSPELT)
        fix, *_ = await fixes(editor, uri)
        assert fix.command in editor.offered.execute_command_provider.commands
        await editor.workspace_execute_command_async(types.ExecuteCommandParams(fix.command, fix.arguments))
        assert [each.new_text for edit in applied for each in edit.changes[uri]] == ["capacity"]


async def test_a_client_that_takes_no_edit_gets_no_fixes(tmp_path):
    async with started(types.ClientCapabilities()) as editor:
        assert list(await fixes(editor, editor.open(tmp_path / "main.crn", MISSPELT))) == []


async def test_findings_are_cleared_though_the_client_has_forgotten_their_id(tmp_path):
    write(tmp_path, {"main.crn": GOOD})
    async with started(capabilities_of("vscode"), workspace_folders=[folder(tmp_path)]) as editor:
        await editor.pull_all()
        uri = editor.open(tmp_path / "main.crn", BAD)
        assert (await editor.pull(uri)).items
        editor.close(uri)
        reports = {}
        # The client may drop the first report and keep its id.
        for kind in ("full", "full", "unchanged"):
            reports = await editor.pull_all(reports.values())
            assert reports[uri].kind == kind and not getattr(reports[uri], "items", ())


def test_polling_for_diagnostics_is_no_activity():
    protocol = Server("0").protocol
    for method, is_activity in ((types.WORKSPACE_DIAGNOSTIC, False), (types.TEXT_DOCUMENT_HOVER, True)):
        protocol.last_activity = 0
        protocol.receive(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method}).encode())
        assert (protocol.last_activity > 0) == is_activity


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no harmless signal")
def test_the_server_ends_with_the_process_on_its_command_line():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        command = [SERVER, "--stdio", f"--clientProcessId={editor.pid}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            server.stdin.write(b"Content-Length: 2\r\n\r\n[]")
            server.stdin.flush()
            assert server.stdout.readline().startswith(b"Content-Length")
            editor.communicate(b"\n")
            assert server.wait(PATIENCE) == 1
