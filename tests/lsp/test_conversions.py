"""URIs and settings, without a server."""

from pathlib import PureWindowsPath

import pytest

from carina_server.lsp import uris
from carina_server.lsp.settings import Hints, Settings, overlay


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr("pygls.uris.IS_WIN", True)
    monkeypatch.setattr(uris, "Path", PureWindowsPath)
    monkeypatch.setattr(uris, "canonical", lambda path: path)


@pytest.mark.parametrize(
    ("root", "directory"),
    [
        ("file:///c%3A/My%20Work", r"C:\My Work"),
        ("file:///C:/My%20Work/", r"C:\My Work"),
        ("file:///d%3A/", "D:\\"),
        ("file://nas/share/infra", r"\\nas\share\infra"),
    ],
)
def test_windows_files_are_spelled_like_their_folder(windows, root, directory):
    assert uris.path_of(root) == PureWindowsPath(directory)
    names = uris.ClientUris()
    names.learn(root)
    file = PureWindowsPath(directory, "本番", "a#b.crn")
    assert names.uri_of(file) == root.removesuffix("/") + "/%E6%9C%AC%E7%95%AA/a%23b.crn"
    assert uris.path_of(names.uri_of(file)) == file


@pytest.mark.parametrize("name", ["a b.crn", "100%.crn", "a;b+c.crn", "日本語🚀.crn"])
def test_a_name_survives_the_round_trip(tmp_path, name):
    uri = uris.ClientUris().uri_of(tmp_path / name)
    assert uris.path_of(uri) == uris.path_of(uri.replace("file://", "file://localhost")) == tmp_path / name


@pytest.mark.parametrize(
    ("given", "unchecked", "named"),
    [
        ({"hints": {"unchecked": True}}, True, None),
        ({"hints": {"unchecked": None}, "other": 1}, False, None),
        ({"hints": []}, False, None),
        ({"hints": {"unchecked": 1}}, False, "carina.hints.unchecked"),
        ({"hints": True}, False, "carina.hints"),
        ("on", False, "carina"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(given, unchecked, named):
    problems = []
    assert overlay(Settings(Hints(unchecked=False)), given, problems) == Settings(Hints(unchecked))
    assert [problem.split()[2] for problem in problems] == ([named] if named else [])
