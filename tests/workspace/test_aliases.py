"""One file under several names: through links, and on a disk that ignores case."""

import io
import os
from pathlib import Path

import pytest

from carina_analysis.workspace.batch import configurations_to_check
from carina_analysis.workspace.files import canonical
from tests.projects import project

NAMES = ["dev/common.crn", "prod/common.crn", "shared/common.crn"]
USER = "exports { port: Int = net.port }\n"


@pytest.fixture(params=[Path.symlink_to, Path.hardlink_to])
def linked(request, tmp_path):
    made = project(
        tmp_path, f"#- /shared/common.crn\nlet net = {{ port = 80 }}\n#- /dev/main.crn\n{USER}#- /prod/main.crn\n{USER}"
    )
    for name in NAMES[:2]:
        request.param(made.root / name, made.root / NAMES[2])
    made.workspace.inputs.add_folder(made.root)
    return made


def users(made):
    return made.codes("dev/main.crn"), made.codes("prod/main.crn")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("is_loaded_first", [True, False])
def test_an_unsaved_edit_reaches_every_directory_that_holds_the_file(linked, name, is_loaded_first):
    if is_loaded_first:
        assert users(linked) == ([], [])
    linked.type(name, "net", "other")
    assert users(linked) == (["undefined-name"], ["undefined-name"])
    assert linked.workspace.aliases(linked.root / name) == [linked.root / each for each in NAMES]
    linked.workspace.inputs.close(linked.root / name)
    assert users(linked) == ([], [])


def test_a_save_under_one_name_is_read_under_all(linked):
    assert users(linked) == ([], [])
    (linked.root / NAMES[2]).write_text("let net = { port = true }\n")
    linked.workspace.inputs.disk_changed(linked.root / NAMES[2])
    assert users(linked) == (["type-mismatch"], ["type-mismatch"])


@pytest.mark.parametrize(
    ("opened", "expected"), [(NAMES[2], ([], ["undefined-name"])), (NAMES[0], (["undefined-name"], []))]
)
def test_a_link_that_is_replaced_by_a_copy_no_longer_shares_edits(linked, opened, expected):
    linked.type(opened, "net", "other")
    assert users(linked) == (["undefined-name"], ["undefined-name"])
    (linked.root / NAMES[0]).unlink()
    (linked.root / NAMES[0]).write_text("let net = { port = 80 }\n")
    linked.workspace.inputs.disk_changed(linked.root / NAMES[0])
    assert users(linked) == expected


@pytest.fixture
def ignoring_case(monkeypatch):
    """Makes the disk find a name in any case, and list it as it was created, as those of macOS do."""
    listdir = os.listdir

    def stored(path):
        found = Path(Path(path).anchor)
        for name in Path(path).parts[1:]:
            try:
                found /= next(each for each in listdir(found) if each.lower() == name.lower())
            except (OSError, StopIteration):
                found /= name
        return found

    def folding(usual):
        def call(path, *rest, **options):
            is_absolute = isinstance(path, str | Path) and os.path.isabs(path)  # noqa: PTH117
            return usual(stored(path) if is_absolute else path, *rest, **options)

        return call

    for module, name in ((os, "stat"), (os, "lstat"), (os, "scandir"), (os, "listdir"), (io, "open")):
        monkeypatch.setattr(module, name, folding(getattr(module, name)))
    monkeypatch.setattr(os.path, "lexists", folding(os.path.lexists))


def test_a_file_opened_in_another_case_is_the_same_file(tmp_path, ignoring_case):
    made = project(tmp_path, "let net = { port = 80 }\n" + USER)
    made.workspace.inputs.open(canonical(made.root / "Main.crn"), "let net = { port = true }\n" + USER)
    assert made.codes() == ["type-mismatch"]
    assert made.workspace.reporter.files() == [made.root / "main.crn"]


def test_an_open_file_whose_name_changes_case_counts_once(tmp_path, ignoring_case):
    made = project(tmp_path, "let net = { port = 80 }\n" + USER)
    made.type("main.crn", "80", "81")
    (made.root / "main.crn").rename(made.root / "Main.crn")
    made.workspace.inputs.disk_changed(made.root / "Main.crn")
    assert made.codes() == []
    made.workspace.inputs.close(made.root / "main.crn")
    assert made.workspace.reporter.files() == [made.root / "Main.crn"]


def test_a_module_named_in_another_case_is_the_same_directory(tmp_path, ignoring_case):
    made = project(
        tmp_path, "let m = use { source = './Network' }\nm { n = 1 }\n#- /network/main.crn\narguments { n: Int }\n"
    )
    assert made.codes() == []
    made.type("network/main.crn", "Int", "Bool")
    assert made.codes() == ["type-mismatch"]


def test_names_that_differ_in_case_are_two_files_where_the_disk_says_so(tmp_path):
    made = project(tmp_path, "let net = { port = 80 }\n" + USER + "#- /Main.crn\nlet net = { port = 81 }\n")
    if (made.root / "Main.crn").samefile(made.root / "main.crn"):
        pytest.skip("this disk ignores case")
    assert canonical(made.root / "Main.crn") == made.root / "Main.crn"
    assert made.codes() == ["duplicate-declaration"]


@pytest.fixture
def fragment(tmp_path):
    """A linked file that uses a name which each of its users supplies."""
    made = project(tmp_path, "#- /dev/main.crn\nlet net = { port = 80 }\n#- /shared/common.crn\n" + USER)
    (made.root / "dev/common.crn").symlink_to("../shared/common.crn")
    made.workspace.inputs.disk_changed(made.root / "dev/common.crn")
    made.workspace.inputs.add_folder(made.root)
    return made


def to_check(*paths):
    return [directory.name for directory in configurations_to_check(paths, recursive=True)]


def test_a_folder_of_link_targets_is_checked_only_through_its_users(fragment):
    assert fragment.codes(NAMES[2]) == []
    assert to_check(fragment.root) == ["dev"]
    assert to_check(fragment.root, fragment.root / "shared") == ["dev", "shared"]
    fragment.type(NAMES[2], "Int", "Bool")
    assert [each.code for each in fragment.workspace.reporter.editor_diagnostics(fragment.root / NAMES[2])] == [
        "type-mismatch"
    ]


@pytest.mark.parametrize("name", ["own.crn", "carina-backend.lock"])
def test_a_folder_with_more_than_link_targets_is_a_configuration(fragment, name):
    assert fragment.codes(NAMES[2]) == []
    fragment.workspace.queue.take_stale()
    (fragment.root / "shared" / name).touch()
    fragment.workspace.inputs.disk_changed(fragment.root / "shared" / name)
    assert fragment.codes(NAMES[2]) == ["undefined-name"]
    assert fragment.root / NAMES[2] in fragment.workspace.queue.take_stale()
    assert to_check(fragment.root) == ["dev", "shared"]
