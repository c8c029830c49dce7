"""Pushed diagnostics follow edits, the disk and the folders."""

import pytest
from lsprotocol import types

from tests.lsp.editor import WIDE, until, write
from tests.lsp.samples import BAD, CALLER, DOWNSTREAM, GOOD, MODULE, NETWORK, PROVIDER, UPSTREAM, VPC, state

pytestmark = pytest.mark.asyncio(loop_scope="session")


def published(editor, uri):
    return [(each.version, len(each.diagnostics)) for each in editor.publications if each.uri == uri]


async def test_a_client_that_cannot_be_told_to_pull_again_is_pushed_to(neovim):
    assert neovim.capabilities.text_document.diagnostic is not None
    assert neovim.offered.diagnostic_provider is None


async def test_tags_and_related_locations_go_to_those_who_take_them(vscode, emacs, tmp_path):
    first = f"{WIDE} let twice = 1\n"
    write(tmp_path, {"a.crn": first, "b.crn": "let twice = 2\nexports {\n  n: Int = twice\n}\n"})
    [found] = await vscode.shows(vscode.open(tmp_path / "b.crn"), "duplicate-declaration")
    [note] = found.related_information
    assert note.message == "first declared here (in a.crn)"
    assert note.location == types.Location((tmp_path / "a.crn").as_uri(), vscode.range_in(first, "twice"))
    [found] = await emacs.shows(emacs.open(tmp_path / "b.crn"), "duplicate-declaration")
    assert not found.related_information
    [found] = await vscode.shows(vscode.open(tmp_path / "other/main.crn", PROVIDER + VPC), "unused-binding")
    assert list(found.tags) == [types.DiagnosticTag.Unnecessary]


async def test_the_same_findings_are_not_published_again(vscode, tmp_path):
    uri = vscode.open(tmp_path / "main.crn", BAD + "# one\n")
    await vscode.shows(uri, "type-mismatch")
    vscode.edit(uri, "one", "two")
    await vscode.hover(uri, "port")
    await vscode.hover(uri, "port")
    vscode.edit(uri, "'八十'", "80")
    await vscode.shows(uri)
    assert published(vscode, uri) == [(1, 1), (3, 0)]


async def test_a_reloaded_buffer_is_told_its_findings_again(neovim, tmp_path):
    write(tmp_path, {"main.crn": BAD})
    neovim.change_folders(added=[tmp_path])
    uri = neovim.open(tmp_path / "main.crn")
    await until(lambda: (1, 1) in published(neovim, uri))
    neovim.close(uri)
    neovim.open(tmp_path / "main.crn")
    await until(lambda: (2, 1) in published(neovim, uri))


async def test_the_edited_file_comes_first_then_open_files_then_the_rest(neovim, tmp_path):
    uses = {f"{name}.crn": f"exports {{\n  {name}: Int = size\n}}\n" for name in "abcd"}
    write(tmp_path, uses | {"size.crn": "let size = true\nexports {\n  own: Int = size\n}\n"})
    neovim.change_folders(added=[tmp_path])
    beside, edited = neovim.open(tmp_path / "c.crn"), neovim.open(tmp_path / "size.crn")
    for name in (*uses, "size.crn"):
        await neovim.shows(tmp_path / name, "type-mismatch")
    await neovim.hover(edited, "own")
    neovim.publications.clear()
    neovim.edit(edited, "true", "1")
    for name in uses:
        await neovim.shows(tmp_path / name)
    assert [each.uri for each in neovim.publications if not each.diagnostics][:2] == [edited, beside]


async def test_closing_a_buffer_goes_back_to_the_disk(neovim, tmp_path):
    write(tmp_path, NETWORK)
    neovim.change_folders(added=[tmp_path])
    uri = neovim.open(tmp_path / "vpc.crn")
    neovim.edit(uri, "let vpc", "let network")
    await neovim.shows(tmp_path / "subnet.crn", "undefined-name")
    neovim.close(uri)
    await neovim.shows(tmp_path / "subnet.crn")
    await neovim.shows(uri)


async def test_editing_a_module_refreshes_its_unopened_caller(neovim, tmp_path):
    write(tmp_path, {"web/main.crn": MODULE, "app/main.crn": CALLER})
    neovim.change_folders(added=[tmp_path])
    uri = neovim.open(tmp_path / "web/main.crn")
    neovim.edit(uri, "port: Int", "port: Bool", "same: Int", "same: Bool")
    await neovim.shows(tmp_path / "app/main.crn", "type-mismatch")
    neovim.edit(uri, "port: Bool", "port: Int", "same: Bool", "same: Int")
    await neovim.shows(tmp_path / "app/main.crn")


async def test_a_module_changes_on_disk_with_no_watcher_and_no_folder(neovim, tmp_path):
    assert types.WORKSPACE_DID_CHANGE_WATCHED_FILES not in neovim.registrations
    write(tmp_path, {"web/main.crn": MODULE.replace("port: Int", "port: Bool"), "app/main.crn": CALLER})
    uri = neovim.open(tmp_path / "app/main.crn")
    await neovim.shows(uri, "type-mismatch")
    await neovim.shows(tmp_path / "web/main.crn", "type-mismatch")
    write(tmp_path, {"web/main.crn": MODULE})
    await neovim.shows(uri)
    await neovim.shows(tmp_path / "web/main.crn")


async def test_a_state_file_changes_on_disk_with_no_watcher(neovim, tmp_path):
    write(tmp_path, {"base/main.crn": UPSTREAM, "app/main.crn": DOWNSTREAM})
    uri = neovim.open(tmp_path / "app/main.crn")
    assert len(await neovim.hints(uri)) == 1
    refreshes = neovim.hint_refreshes
    write(tmp_path, {"base/carina.state.json": state(block="not a block")})
    await neovim.shows(uri, "constraint-violation")
    write(tmp_path, {"base/carina.state.json": state(block="10.0.0.0/16")})
    await neovim.shows(uri)
    await until(lambda: neovim.hint_refreshes > refreshes)
    assert await neovim.hints(uri) == []


async def test_watched_files_come_and_go(vscode, tmp_path):
    watchers = vscode.registrations[types.WORKSPACE_DID_CHANGE_WATCHED_FILES]["watchers"]
    assert {"**/*.crn", "**/*.json", "**/carina-ls.toml"} <= {watcher["globPattern"] for watcher in watchers}

    def report(path, change):
        event = types.FileEvent(path.as_uri(), change)
        vscode.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    vscode.change_folders(added=[tmp_path])
    file = tmp_path / "new/main.crn"
    write(tmp_path, {"new/main.crn": BAD})
    report(file, types.FileChangeType.Created)
    await vscode.shows(file, "type-mismatch")
    file.unlink()
    report(file, types.FileChangeType.Deleted)
    await vscode.shows(file)


async def test_a_removed_folder_takes_its_findings_along(vscode, tmp_path):
    write(tmp_path, {"one/main.crn": BAD, "two/deep/main.crn": BAD})
    vscode.change_folders(added=[tmp_path / "one", tmp_path / "two"])
    await vscode.shows(tmp_path / "one/main.crn", "type-mismatch")
    await vscode.shows(tmp_path / "two/deep/main.crn", "type-mismatch")
    vscode.change_folders(removed=[tmp_path / "two"])
    await vscode.shows(tmp_path / "two/deep/main.crn")
    assert vscode.codes(tmp_path / "one/main.crn") == ["type-mismatch"]


async def test_files_behind_a_link_keep_the_clients_names(vscode, tmp_path):
    write(tmp_path / "real", {"環境 #1/a b.crn": BAD, "環境 #1/c.crn": BAD.replace("port:", "size:")})
    link = tmp_path / "link"
    link.symlink_to(tmp_path / "real", target_is_directory=True)
    vscode.change_folders(added=[link])
    await vscode.shows(link / "環境 #1/a b.crn", "type-mismatch")
    await vscode.shows(link / "環境 #1/c.crn", "type-mismatch")
    # The same file under another spelling is shown once.
    spelled = vscode.open((link / "環境 #1").as_uri() + "/%61%20b.crn", BAD)
    await vscode.shows(spelled, "type-mismatch")
    assert vscode.codes(link / "環境 #1/a b.crn") == []
    assert not any(uri.startswith((tmp_path / "real").as_uri()) for uri in vscode.diagnostics)


async def test_two_buffers_of_one_file_keep_their_own_texts(vscode, tmp_path):
    write(tmp_path, {"real/main.crn": GOOD})
    (tmp_path / "link").symlink_to(tmp_path / "real", target_is_directory=True)
    real, linked = vscode.open(tmp_path / "real/main.crn"), vscode.open(tmp_path / "link/main.crn", "\n\n" + GOOD)
    for uri in (real, linked):
        vscode.edit(uri, "8080", "true")
        [found] = await vscode.shows(uri, "type-mismatch")
        assert found.range == vscode.range(uri, "true")
    await vscode.shows(real)
    vscode.close(linked)
    await vscode.shows(real, "type-mismatch")
    await vscode.shows(linked)


def linked_twice(root):
    write(root, {"shared/common.crn": "let net = { port = 80 }\n"})
    for name in ("dev", "prod"):
        write(root, {f"{name}/main.crn": "exports { port: Int = net.port }\n"})
        (root / name / "common.crn").symlink_to("../shared/common.crn")


async def test_a_linked_file_shows_what_its_users_find_under_the_name_that_was_opened(vscode, tmp_path):
    linked_twice(tmp_path)
    write(tmp_path, {"prod/a.crn": "let size = 1\n"})
    vscode.change_folders(added=[tmp_path])
    shared = vscode.open(tmp_path / "shared/common.crn")
    vscode.edit(shared, "net", "size")
    for name in ("dev", "prod"):
        await vscode.shows(tmp_path / name / "main.crn", "undefined-name")
    [found] = await vscode.shows(shared, "duplicate-declaration")
    assert found.message.endswith("(in prod/common.crn)")


async def test_opening_another_name_of_a_file_keeps_its_unsaved_edits(vscode, tmp_path):
    linked_twice(tmp_path)
    vscode.change_folders(added=[tmp_path])
    dev = vscode.open(tmp_path / "dev/common.crn")
    vscode.edit(dev, "80", "true")
    await vscode.shows(tmp_path / "prod/main.crn", "type-mismatch")
    prod = vscode.open(tmp_path / "prod/common.crn")
    formatting = types.DocumentFormattingParams(types.TextDocumentIdentifier(prod), types.FormattingOptions(2, True))
    vscode.edit(dev, "let net", "let   other")
    await vscode.shows(tmp_path / "prod/main.crn", "undefined-name")
    assert not await vscode.text_document_formatting_async(formatting), "these edits would be for the other text"
    vscode.close(dev)
    for name in ("dev", "prod"):
        await vscode.shows(tmp_path / name / "main.crn")


async def test_untitled_buffers_stand_alone(vscode):
    first, second = vscode.open("untitled:Untitled-1", BAD), vscode.open("untitled:Untitled-2", BAD)
    await vscode.shows(first, "type-mismatch")
    await vscode.shows(second, "type-mismatch")
    vscode.close(first)
    await vscode.shows(first)
