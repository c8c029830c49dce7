"""Completion, quick fixes and formatting on the wire."""

import pytest
from lsprotocol import types

from tests.lsp.editor import WIDE, capabilities_of, started

pytestmark = pytest.mark.asyncio(loop_scope="session")
OPTIONS = types.FormattingOptions(tab_size=8, insert_spaces=False)


async def test_an_item_replaces_the_dotted_name_and_gets_its_documentation_later(editor, tmp_path):
    uri = editor.open(tmp_path / "main.crn", f"{WIDE} awscc.ec2.Subn")
    found = await editor.complete(uri, "Subn")
    item = found.items[0]
    assert (item.label, item.documentation, found.is_incomplete) == ("awscc.ec2.Subnet", None, False)
    assert item.text_edit.range == editor.range(uri, "awscc.ec2.Subn")
    assert "vpc_id: aws.ec2.Vpc.Id" in str((await editor.completion_item_resolve_async(item)).documentation)


@pytest.mark.parametrize("snippets", [True, False])
async def test_snippets_and_the_command_to_go_on_reach_only_clients_that_have_them(tmp_path, snippets):
    capabilities = capabilities_of("visual-studio-code")
    capabilities.text_document.completion.completion_item.snippet_support = snippets
    name = types.ClientInfo("Visual Studio Code" if snippets else "Other")
    async with started(capabilities, client_info=name) as editor:
        uri = editor.open(tmp_path / "main.crn", "for x in [1] {\n  awscc.ec2.Subn\n}\n")
        item = (await editor.complete(uri, "Subn")).items[0]
    body = "{\n  vpc_id = ${1}\n}" if snippets else "{\n    vpc_id = \n  }"
    assert item.text_edit.new_text == f"awscc.ec2.Subnet {body}"
    assert (item.insert_text_format == types.InsertTextFormat.Snippet, item.command is not None) == (snippets, snippets)


async def test_a_quick_fix_names_its_diagnostic_and_edits_the_value(editor, tmp_path):
    text = f"awscc.ec2.Vpc {{\n  cidr_block = '10.0.0.0/16'\n  {WIDE} instance_tenancy = 'host'\n}}\n"
    uri = editor.open(tmp_path / "main.crn", text)
    shown, place = list(await editor.shows(uri, "quoted-enum")), editor.range(uri, "'host'")

    async def ask(only=None):
        params = types.CodeActionParams(types.TextDocumentIdentifier(uri), place, types.CodeActionContext(shown, only))
        return list(await editor.text_document_code_action_async(params))

    action = (await ask())[0]
    assert (action.kind, action.is_preferred, list(action.diagnostics)) == ("quickfix", True, shown)
    edits = action.edit.changes[uri] if action.edit.changes else action.edit.document_changes[0].edits
    assert [(edit.range, edit.new_text) for edit in edits] == [(place, "host")]
    assert await ask([types.CodeActionKind.SourceOrganizeImports]) == []


async def test_a_document_is_formatted_in_one_edit_unless_it_does_not_parse(editor, tmp_path):
    text = f"let a = {{\nb=1\n}}\nlet  c='{WIDE}'"
    uri = editor.open(tmp_path / "main.crn", text)
    params = types.DocumentFormattingParams(types.TextDocumentIdentifier(uri), OPTIONS)
    tidy = f"let a = {{\n  b = 1\n}}\n\nlet c = '{WIDE}'\n"
    assert list(await editor.text_document_formatting_async(params)) == [types.TextEdit(editor.range(uri, text), tidy)]
    editor.edit(uri, "b=1", "b=")
    assert not await editor.text_document_formatting_async(params)


async def test_a_range_formats_the_statements_that_it_touches(editor, tmp_path):
    uri = editor.open(tmp_path / "main.crn", f"let  a=1\n{WIDE} let  b=2\n")
    params = types.DocumentRangeFormattingParams(types.TextDocumentIdentifier(uri), editor.range(uri, "b="), OPTIONS)
    edits = await editor.text_document_range_formatting_async(params)
    assert list(edits) == [types.TextEdit(editor.range(uri, "let  b=2"), "let b = 2")]
