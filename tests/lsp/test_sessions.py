"""What depends on how the client introduces itself. Each test starts a server."""

from lsprotocol import types

from tests.lsp.editor import capabilities_of, folder, started, until, write
from tests.lsp.samples import BAD, DOWNSTREAM, GOOD, UPSTREAM


async def test_pulled_findings_are_never_pushed_as_well(tmp_path):
    user = "exports {\n  n: Int = size\n}\n"
    write(tmp_path, {"one/main.crn": BAD, "two/size.crn": "let size = 1\n", "two/user.crn": user, "two/z.crn": BAD})
    folders = [folder(tmp_path / "one"), folder(tmp_path / "two")]
    async with started(capabilities_of("vscode"), workspace_folders=folders) as editor:
        offered = editor.offered.diagnostic_provider
        assert offered.inter_file_dependencies and offered.workspace_diagnostics
        unopened = (tmp_path / "two/z.crn").as_uri()
        await editor.shows(unopened, "type-mismatch")
        await editor.shows(tmp_path / "one/main.crn", "type-mismatch")

        main = editor.open(tmp_path / "one/main.crn")
        first = await editor.pull(main)
        assert [found.range for found in first.items] == [editor.range(main, "'八十'")]
        assert editor.codes(main) == []
        assert (await editor.pull(main, first.result_id)).kind == "unchanged"
        editor.edit(main, "'八十'", "80")
        assert list((await editor.pull(main, first.result_id)).items) == []
        editor.close(main)
        await editor.shows(main, "type-mismatch")

        size, user = editor.open(tmp_path / "two/size.crn"), editor.open(tmp_path / "two/user.crn")
        clean = await editor.pull(user)
        assert editor.diagnostic_refresh_count == 0
        editor.edit(size, "1", "true")
        await until(lambda: editor.diagnostic_refresh_count == 1)
        assert [found.code for found in (await editor.pull(user, clean.result_id)).items] == ["type-mismatch"]

        reports = await editor.pull_all()
        assert {uri: report.version for uri, report in reports.items()} == {main: None, unopened: None, user: 1}
        assert not any(editor.diagnostics.values())
        (tmp_path / "two/z.crn").unlink()
        await until(lambda: editor.diagnostic_refresh_count == 2)
        again = await editor.pull_all(reports.values())
        assert {uri: report.kind for uri, report in again.items()} == {
            main: "full",
            user: "full",
            unopened: "full",
        }
        assert list(again[unopened].items) == []
        assert {report.kind for report in (await editor.pull_all(again.values())).values()} == {"unchanged"}
        assert not any(editor.diagnostics.values())


async def test_a_client_with_a_root_uri_and_next_to_no_capabilities(tmp_path):
    write(tmp_path, {"deep/main.crn": BAD + "# one\n"})
    versions = types.PublishDiagnosticsClientCapabilities(version_support=True)
    capabilities = types.ClientCapabilities(
        text_document=types.TextDocumentClientCapabilities(publish_diagnostics=versions)
    )
    async with started(capabilities, root_uri=tmp_path.as_uri()) as editor:
        await editor.shows(tmp_path / "deep/main.crn", "type-mismatch")
        uri = editor.open(tmp_path / "deep/main.crn", GOOD + "# one\n")
        await editor.shows(uri)
        found = await editor.hover(uri, "8080")
        assert (found.contents.kind, found.range) == (types.MarkupKind.PlainText, editor.range(uri, "8080"))
        assert "```" not in found.contents.value
        assert editor.registrations == {}
        # It may have dropped the last publication as outdated, so each version gets one.
        editor.edit(uri, "one", "two")
        await until(lambda: editor.publications[-1].version == 2)


async def test_settings(tmp_path):
    def configure(settings):
        editor.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))

    write(tmp_path, {"base/main.crn": UPSTREAM, "app/main.crn": DOWNSTREAM})
    capabilities = capabilities_of("vscode")
    options = {"carina": {"hints": {"unchecked": "no"}, "server": {"path": "the editor's own"}}}
    async with started(capabilities, initialization_options=options) as editor:
        uri = editor.open(tmp_path / "app/main.crn")
        assert len(await editor.hints(uri)) == 1
        assert types.WORKSPACE_DID_CHANGE_CONFIGURATION in editor.registrations

        editor.set_configuration({"hints": {"unchecked": False}}, section="carina")
        configure(None)
        await until(lambda: editor.hint_refreshes == 1)
        assert await editor.hints(uri) == []

        configure({"carina": {"hints": {"unchecked": True}}})
        await until(lambda: editor.hint_refreshes == 2)
        assert len(await editor.hints(uri)) == 1
        [warning] = editor.messages
        assert "carina.hints.unchecked" in warning.message
