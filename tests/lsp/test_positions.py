"""Every feature that takes or gives a position, in each encoding."""

import pytest
from lsprotocol import types

from carina_analysis.typesystem.types import Reason
from carina_analysis.workspace.reports import REMEDIES
from tests.lsp.editor import WIDE, write
from tests.lsp.samples import BAD, DOWNSTREAM, GOOD, NETWORK, UPSTREAM

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_each_editor_gets_its_first_choice_of_encoding(vscode, neovim, emacs):
    assert [each.offered.position_encoding for each in (vscode, neovim, emacs)] == ["utf-16", "utf-8", "utf-32"]
    assert vscode.offered.text_document_sync.change == types.TextDocumentSyncKind.Incremental


async def test_an_edit_makes_and_mends_an_error(editor, tmp_path):
    uri = editor.open(tmp_path / "main.crn", GOOD)
    editor.edit(uri, "8080", "'八十🚀'")
    [found] = await editor.shows(uri, "type-mismatch")
    assert (found.range, found.source) == (editor.range(uri, "'八十🚀'"), "carina")
    assert found.severity == types.DiagnosticSeverity.Error
    assert [each.version for each in editor.publications if each.uri == uri] == [2]
    editor.edit(uri, "'八十🚀'", "80")
    await editor.shows(uri)


async def test_changes_apply_in_order_and_only_real_line_breaks_count(editor, tmp_path):
    uri = editor.open(tmp_path / "main.crn", "# a\u2028b\x0cc\r\n" + GOOD.replace("\n", "\r\n"))
    editor.edit(uri, "exports", "\r\n\r\nexports", "🌏", "🌏🌏é", "8080", "true")
    [found] = await editor.shows(uri, "type-mismatch")
    assert found.range == editor.range(uri, "true")
    editor.change(uri, types.TextDocumentContentChangeWholeDocument(GOOD))
    await editor.shows(uri)


async def test_an_unopened_file_is_measured_in_the_same_units(editor, tmp_path):
    write(tmp_path, {"main.crn": BAD})
    editor.change_folders(added=[tmp_path])
    [found] = await editor.shows(tmp_path / "main.crn", "type-mismatch")
    assert found.range == editor.range_in(BAD, "'八十'")


async def test_hover(editor, tmp_path):
    write(tmp_path, NETWORK)
    uri = editor.open(tmp_path / "subnet.crn")
    found = await editor.hover(uri, "cidr_block")
    assert found.range == editor.range(uri, "cidr_block")
    assert found.contents.kind == types.MarkupKind.Markdown
    assert "cidr_block" in found.contents.value


async def test_completion_replaces_what_is_typed(editor, tmp_path):
    write(tmp_path, NETWORK)
    uri = editor.open(tmp_path / "subnet.crn")
    assert "." in editor.offered.completion_provider.trigger_characters
    editor.edit(uri, "vpc.vpc_id", "vpc.")
    edits = {item.label: item.text_edit for item in (await editor.complete(uri, "vpc.")).items}
    end = editor.range(uri, "vpc.").end
    assert edits["vpc_id"] == types.TextEdit(types.Range(end, end), "vpc_id")
    editor.edit(uri, "vpc.", "vpc.vpc_i")
    edits = {item.label: item.text_edit for item in (await editor.complete(uri, "vpc.vpc_i")).items}
    assert edits["vpc_id"].range == types.Range(end, editor.range(uri, "vpc.vpc_i").end)


async def test_a_hint_follows_each_unchecked_point(editor, tmp_path):
    write(tmp_path, {"base/main.crn": UPSTREAM, "app/main.crn": DOWNSTREAM})
    uri = editor.open(tmp_path / "app/main.crn")
    [hint] = await editor.hints(uri)
    assert (hint.label, hint.position) == ("?", editor.range(uri, "base.block").end)
    for part in ("upstream-state", "Ipv4Cidr", REMEDIES[Reason.UPSTREAM_STATE]):
        assert part in hint.tooltip
    assert await editor.hints(uri, within=WIDE) == []


async def test_a_position_past_the_end_is_clamped(neovim, tmp_path):
    uri = neovim.open(tmp_path / "main.crn", "exports {\n  port: Int = \n")
    for line, text in ((1, "true"), (99, "}")):
        past = types.Position(line, 999)
        neovim.change(uri, types.TextDocumentContentChangePartial(range=types.Range(past, past), text=text))
    [found] = await neovim.shows(uri, "type-mismatch")
    assert found.range == types.Range(types.Position(1, 14), types.Position(1, 18))
