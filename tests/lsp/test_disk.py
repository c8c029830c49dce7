"""Files that are deleted, renamed or locked while the server runs leave no stale finding."""

import os
import shutil

import pytest
from lsprotocol import types

from tests.lsp.editor import SERVER, capabilities_of, folder, started, write
from tests.lsp.samples import BAD

CALLER = "let site = use { source = './site' }\nsite { size = 'x' }\n"
MODULE = "arguments { size: Int }\nattributes { twice = size * 2 }\n"
SIDE_FILES = {
    "carina-ls.toml": ("schemas = ['schemas']\nnonsense = 1\n", "invalid-setting"),
    "schemas/acme.json": ("[", "schema-decode"),
    "carina.state.json": ("{", "state-unreadable"),
}
IS_ROOT = os.name == "posix" and os.geteuid() == 0
BOUND_BY_PERMISSIONS = ("setpriv", "--bounding-set=-dac_override,-dac_read_search", SERVER) if IS_ROOT else (SERVER,)

session_wide = pytest.mark.asyncio(loop_scope="session")


def report(editor, *paths):
    events = [types.FileEvent(path.as_uri(), types.FileChangeType.Changed) for path in paths]
    editor.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))


@session_wide
@pytest.mark.parametrize("name", ["stack/inner/main.crn", "stack/inner", "stack"])
async def test_findings_follow_a_rename(vscode, tmp_path, name):
    file, old = tmp_path / "stack/inner/main.crn", tmp_path / name
    write(tmp_path, {"stack/inner/main.crn": BAD})
    vscode.change_folders(added=[tmp_path])
    await vscode.shows(file, "type-mismatch")
    new = old.rename(old.with_name(f"基盤 {old.name}"))
    report(vscode, old, new)
    await vscode.shows(file)
    await vscode.shows(new / file.relative_to(old), "type-mismatch")


@session_wide
@pytest.mark.parametrize("name", SIDE_FILES)
async def test_a_broken_side_file_is_deleted_and_comes_back(vscode, tmp_path, name):
    files = {"main.crn": BAD} | {each: text for each, (text, _) in SIDE_FILES.items()}
    file, code = tmp_path / name, SIDE_FILES[name][1]
    write(tmp_path, files)
    vscode.change_folders(added=[tmp_path])
    await vscode.shows(file, code)
    file.unlink()
    report(vscode, file)
    await vscode.shows(file)
    write(tmp_path, {name: files[name]})
    report(vscode, file)
    await vscode.shows(file, code)


@session_wide
async def test_the_whole_folder_goes_and_nobody_says_so(neovim, tmp_path):
    root = tmp_path / "project"
    write(root, {"main.crn": BAD} | {name: text for name, (text, _) in SIDE_FILES.items()})
    neovim.change_folders(added=[root])
    for name, (_, code) in SIDE_FILES.items():
        await neovim.shows(root / name, code)
    shutil.rmtree(root)
    for name in ("main.crn", *SIDE_FILES):
        await neovim.shows(root / name)
    write(root, {"again/main.crn": BAD})
    await neovim.shows(root / "again/main.crn", "type-mismatch")


@session_wide
async def test_a_buffer_outlives_its_file(vscode, tmp_path):
    file = tmp_path / "stack/main.crn"
    write(tmp_path, {"stack/main.crn": "", "other/main.crn": ""})
    vscode.change_folders(added=[tmp_path])
    uri = vscode.open(file)
    shutil.rmtree(file.parent)
    report(vscode, file.parent)
    vscode.edit(uri, "", BAD)
    await vscode.shows(file, "type-mismatch")
    vscode.close(uri)
    await vscode.shows(file)


@pytest.mark.skipif(os.name != "posix" or (IS_ROOT and not shutil.which("setpriv")), reason="needs file permissions")
async def test_permissions_are_taken_away_and_given_back(tmp_path):
    write(tmp_path, {"main.crn": CALLER, "site/main.crn": MODULE, "other/deep/main.crn": BAD})
    caller, module, deep = tmp_path / "main.crn", tmp_path / "site/main.crn", tmp_path / "other/deep/main.crn"
    steps = [
        (module, {module: ["unreadable-file"], caller: []}),
        (module.parent, {caller: ["invalid-source"]}),
        (tmp_path / "other", {deep: []}),
    ]
    capabilities = capabilities_of("visual-studio-code")
    async with started(capabilities, BOUND_BY_PERMISSIONS, workspace_folders=[folder(tmp_path)]) as editor:
        for locked, expected in [*steps, (tmp_path, {})]:
            for file, codes in {module: [], caller: ["type-mismatch"], deep: ["type-mismatch"]}.items():
                await editor.shows(file, *codes)
            locked.chmod(0)
            try:
                report(editor, locked)
                for file, codes in expected.items():
                    await editor.shows(file, *codes)
            finally:
                locked.chmod(0o700)
            report(editor, locked)
        assert editor.messages == []
