"""Moving files and directories keeps every path leading to the same thing."""

import pytest

from carina_analysis.ide.file_moves import mend_paths
from carina_analysis.ide.rewrites import by_file, rewritten
from carina_analysis.workspace.workspace import Options, Workspace
from tests.lsp.editor import write
from tests.lsp.samples import MODULE, state

LOCK = '{"backend_type": "local", "attributes": {"path": "../states/app.json"}}'


def use(source, keyword="use"):
    return f"let it = {keyword} {{ source = {source} }}\n"


def local(path):
    return f"backend local {{ path = {path} }}\n"


def mended(root, files, moves):
    """The new text of each file that changes, and the warnings."""
    root = root.resolve()
    write(root, {"web/main.crn": MODULE, **files})
    workspace = Workspace(Options())
    workspace.inputs.add_folder(root)
    workspace.queue.finish()
    rewrites, warnings = mend_paths(workspace, {root / old: root / new for old, new in moves.items()})
    changed = by_file(rewrites).items()
    return {path.relative_to(root).as_posix(): rewritten(path.read_text(), each) for path, each in changed}, warnings


@pytest.mark.parametrize("keyword", ["use", "upstream_state"])
@pytest.mark.parametrize(
    ("before", "moves", "after"),
    [
        ("'../web'", {"web": "site"}, "'../site'"),
        ('"../web/"', {"web": "app/web"}, '"./web/"'),
        ('"../web"', {"web": "it's ${x}"}, r"'../it\'s ${x}'"),
        ("'parts/db'", {"app/parts": "app/modules"}, "'modules/db'"),
        ("'../web'", {"app": "live/app"}, "'../../web'"),
        ("'../web'", {"app/main.crn": "main.crn"}, "'./web'"),
        ("'../web'", {"web/main.crn": "site/main.crn"}, "'../site'"),
        ("'../web'", {"app": "live/app", "web": "live/web"}, None),
        ("'./parts/db'", {"app": "live/app"}, None),
        ("'../web'", {"web/main.crn": "web/other.crn"}, None),
        ("'../web'", {"we": "site"}, None),
        ("'../../web'", {"app": "live/app"}, None),
    ],
)
def test_a_literal_source_follows(tmp_path, keyword, before, moves, after):
    files = {"app/main.crn": use(before, keyword), "app/parts/db/main.crn": MODULE}
    assert mended(tmp_path, files, moves) == ({"app/main.crn": use(after, keyword)} if after else {}, [])


def test_an_absolute_source_stays_absolute(tmp_path):
    root = tmp_path.resolve().as_posix()
    changes, _ = mended(tmp_path, {"app/main.crn": use(f"'{root}/web'")}, {"web": "site", "app": "live/app"})
    assert changes == {"app/main.crn": use(f"'{root}/site'")}


@pytest.mark.parametrize(("moves", "after"), [({"link": "other"}, "'../other'"), ({"web": "site"}, "'../site'")])
def test_a_source_through_a_link(tmp_path, moves, after):
    (tmp_path / "link").symlink_to("web")
    assert mended(tmp_path, {"app/main.crn": use("'../link'")}, moves) == ({"app/main.crn": use(after)}, [])


@pytest.mark.parametrize(
    ("moves", "warnings"),
    [
        ({"shared": "common"}, ["The link dev/names.crn will break; make it lead to '../common/names.crn'."]),
        ({"dev": "live/test"}, ["The link test/names.crn will break; make it lead to '../../shared/names.crn'."]),
        ({"dev": "test"}, []),
        ({"dev": "live/dev", "shared": "live/shared"}, []),
    ],
)
def test_a_link_that_would_break_is_named(tmp_path, moves, warnings):
    write(tmp_path, {"shared/names.crn": "let stage = 'dev'\n", "dev/main.crn": ""})
    (tmp_path / "dev/names.crn").symlink_to("../shared/names.crn")
    assert mended(tmp_path, {}, moves) == ({}, warnings)


def test_a_shared_file_is_mended_only_if_that_suits_every_directory(tmp_path):
    write(tmp_path, {"dev/uses.crn": use("'../web'")})
    (tmp_path / "prod").mkdir()
    (tmp_path / "prod/uses.crn").hardlink_to(tmp_path / "dev/uses.crn")
    assert mended(tmp_path, {}, {"web": "site"}) == ({"dev/uses.crn": use("'../site'")}, [])
    changes, [warning] = mended(tmp_path, {}, {"prod": "live/prod"})
    assert not changes and "need different ones" in warning


@pytest.mark.parametrize(
    ("text", "moves", "warning"),
    [
        ("let up = '..'\n" + use('"${up}/web"'), {"web": "site"}, "app/main.crn:2 is computed, and was not changed"),
        (use("env('WEB')"), {"web": "site"}, "app/main.crn:1 is not known"),
        (local("env('STATE')"), {"app": "live/app"}, "app/main.crn:1 is not known"),
        ("let a = 1\n", {"app/main.crn": "shop/main.crn"}, "app/carina.state.json stays behind"),
    ],
)
def test_what_cannot_be_mended_is_named(tmp_path, text, moves, warning):
    changes, [given] = mended(tmp_path, {"app/main.crn": text, "app/carina.state.json": state()}, moves)
    assert not changes and warning in given


@pytest.mark.parametrize(
    ("before", "moves", "after"),
    [
        ("'../states/app.json'", {"app": "live/app"}, "'../../states/app.json'"),
        ("'../states/app.json'", {"states": "stored"}, "'../stored/app.json'"),
        ("'../states/app.json'", {"app": "shop"}, None),
        ("'own.json'", {"app": "live/app"}, None),
    ],
)
def test_a_local_backend_keeps_its_state(tmp_path, before, moves, after):
    files = {"app/main.crn": local(before), "states/app.json": state(), "app/own.json": state()}
    assert mended(tmp_path, files, moves) == ({"app/main.crn": local(after)} if after else {}, [])


def test_a_lock_with_the_old_path_is_named(tmp_path):
    files = {"app/main.crn": local("'../states/app.json'"), "app/carina-backend.lock": LOCK}
    changes, [warning] = mended(tmp_path, files, {"app": "live/app"})
    assert list(changes) == ["app/main.crn"] and "backend lock" in warning
