"""Each navigation request once on the wire, with wide text before whatever it points at."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.lsp.editor import WIDE, capabilities_of, started, until, write

pytestmark = pytest.mark.asyncio(loop_scope="session")

MAIN = f"""let web = use {{ {WIDE} source = './web' }}
let stage = '本番🚀'
web {{
  {WIDE} label = join('-', [stage, 'web'])
}}
"""
WEB = f"arguments {{\n  {WIDE} label: String\n}}\n"


def open_project(editor, root):
    write(root, {"main.crn": MAIN, "web/main.crn": WEB})
    return editor.open(root / "main.crn"), (root / "web/main.crn").as_uri()


def at(editor, uri, needle):
    return {"text_document": types.TextDocumentIdentifier(uri), "position": editor.range(uri, needle).start}


async def test_definition_references_highlights_and_links(editor, tmp_path):
    uri, module = open_project(editor, tmp_path)
    declared, used = (
        types.Location(module, editor.range_in(WEB, "label")),
        types.Location(uri, editor.range(uri, "label")),
    )
    here = at(editor, uri, "label")
    assert list(await editor.text_document_definition_async(types.DefinitionParams(**here))) == [declared]
    for with_declaration, wanted in ((True, [used, declared]), (False, [used])):
        params = types.ReferenceParams(context=types.ReferenceContext(with_declaration), **here)
        assert list(await editor.text_document_references_async(params)) == wanted
    marks = await editor.text_document_document_highlight_async(
        types.DocumentHighlightParams(**at(editor, uri, "stage"))
    )
    assert [mark.kind for mark in marks] == [types.DocumentHighlightKind.Write, types.DocumentHighlightKind.Read]
    [link] = await editor.text_document_document_link_async(types.DocumentLinkParams(here["text_document"]))
    assert (link.range, link.target) == (editor.range(uri, "'./web'"), module)


async def test_symbols(editor, tmp_path):
    uri, module = open_project(editor, tmp_path)
    params = types.DocumentSymbolParams(types.TextDocumentIdentifier(uri))
    assert [each.name for each in await editor.text_document_document_symbol_async(params)] == ["web", "stage", "web"]
    found = await editor.workspace_symbol_async(types.WorkspaceSymbolParams("labl"))
    assert types.Location(module, editor.range_in(WEB, "label: String")) in [each.location for each in found]


async def test_folding_and_selection(editor, tmp_path):
    uri, _ = open_project(editor, tmp_path)
    document = types.TextDocumentIdentifier(uri)
    [fold] = await editor.text_document_folding_range_async(types.FoldingRangeParams(document))
    assert (fold.start_line, fold.end_line) == (2, 3)
    params = types.SelectionRangeParams(document, [editor.range(uri, "join").start])
    [found] = await editor.text_document_selection_range_async(params)
    assert found.range == editor.range(uri, "join")
    assert found.parent.range == editor.range(uri, "join('-', [stage, 'web'])")


async def test_signature_help(editor, tmp_path):
    uri, _ = open_project(editor, tmp_path)
    found = await editor.text_document_signature_help_async(types.SignatureHelpParams(**at(editor, uri, "[stage")))
    [signature] = found.signatures
    start, end = signature.parameters[found.active_parameter].label
    assert signature.label.startswith("join(")
    assert signature.label[start:end] == signature.label.split(", ")[1].partition(") ->")[0]


def decoded(editor, data):
    legend, line, column, found = editor.offered.semantic_tokens_provider.legend, 0, 0, []
    for lines, columns, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + lines, columns if lines else column + columns
        where = types.Range(types.Position(line, column), types.Position(line, column + length))
        found.append((where, legend.token_types[kind]))
    return found


async def test_semantic_tokens(editor, tmp_path):
    uri, _ = open_project(editor, tmp_path)
    document = types.TextDocumentIdentifier(uri)
    first = await editor.text_document_semantic_tokens_full_async(types.SemanticTokensParams(document))
    tokens = decoded(editor, first.data)
    for needle, kind in (("'本番🚀'", "string"), (WIDE, "comment"), ("join", "function"), ("label", "property")):
        assert (editor.range(uri, needle), kind) in tokens
    params = types.SemanticTokensRangeParams(document, editor.range(uri, "let stage"))
    part = await editor.text_document_semantic_tokens_range_async(params)
    assert decoded(editor, part.data) == [token for token in tokens if token[0].start.line == 1]

    editor.edit(uri, "let stage", f"let more = 1 {WIDE} let stage")
    params = types.SemanticTokensDeltaParams(document, first.result_id)
    [edit] = (await editor.text_document_semantic_tokens_full_delta_async(params)).edits
    patched = [*first.data[: edit.start], *edit.data, *first.data[edit.start + edit.delete_count :]]
    assert len(edit.data) < len(first.data) / 2
    assert (editor.range(uri, "stage"), "variable") in decoded(editor, patched)
    # The result that it names is no longer the last, so the answer is whole.
    assert list((await editor.text_document_semantic_tokens_full_delta_async(params)).data) == patched


async def test_hints_and_tokens_follow_a_sibling_and_the_settings(tmp_path):
    write(tmp_path, {"a.crn": "let stage = 'dev'\n", "b.crn": f"let {WIDE} name = upper(stage)\n"})
    capabilities, refreshes = capabilities_of("vscode"), []
    capabilities.workspace.semantic_tokens = types.SemanticTokensWorkspaceClientCapabilities(refresh_support=True)
    async with started(capabilities) as editor:
        editor.feature(types.WORKSPACE_SEMANTIC_TOKENS_REFRESH)(lambda params: refreshes.append(params))
        first, second = editor.open(tmp_path / "a.crn"), editor.open(tmp_path / "b.crn")
        assert [(hint.position, hint.label) for hint in await editor.hints(second)] == [
            (editor.range(second, "name").end, ": String"),
            (editor.range(second, "stage)").end, "= 'DEV'"),
        ]
        editor.edit(first, "dev", "prod")
        await until(lambda: editor.hint_refreshes)
        for hints, labels in (({"types": False}, ["= 'PROD'"]), ({"values": False}, [": String"])):
            editor.workspace_did_change_configuration(types.DidChangeConfigurationParams({"carina": {"hints": hints}}))
            assert [hint.label for hint in await editor.hints(second)] == labels

        params = types.SemanticTokensParams(types.TextDocumentIdentifier(second))
        await editor.text_document_semantic_tokens_full_async(params)
        editor.edit(first, "stage", "other")
        await until(lambda: refreshes)
        tokens = decoded(editor, (await editor.text_document_semantic_tokens_full_async(params)).data)
        assert (editor.range(second, "stage"), "enumMember") in tokens


async def test_rename(editor, tmp_path):
    uri, module = open_project(editor, tmp_path)
    here = at(editor, uri, "label")
    assert await editor.text_document_prepare_rename_async(types.PrepareRenameParams(**here)) == editor.range(
        uri, "label"
    )
    edit = await editor.text_document_rename_async(types.RenameParams(new_name="title", **here))
    changes = edit.changes or {each.text_document.uri: each.edits for each in edit.document_changes}
    assert {file: list(edits) for file, edits in changes.items()} == {
        uri: [types.TextEdit(editor.range(uri, "label"), "title")],
        module: [types.TextEdit(editor.range_in(WEB, "label"), "title")],
    }
    with pytest.raises(JsonRpcException, match="`web` is already declared") as refusal:
        await editor.text_document_rename_async(types.RenameParams(new_name="web", **at(editor, uri, "stage")))
    assert refusal.value.code == types.LSPErrorCodes.RequestFailed
