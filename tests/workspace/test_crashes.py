"""A bug of ours costs one statement, file or directory, and that only until the text changes."""

import pytest

from carina_analysis.workspace import discovery
from carina_analysis.workspace.planning import plan_directory
from tests.projects import project
from tests.workspace.crashes import CURSED, plant

BAD = "exports { port: Int = true }\n"


@pytest.mark.parametrize("place", ["checker", "parser"])
def test_the_other_statements_are_checked(tmp_path, monkeypatch, place):
    plant(place, monkeypatch.setattr)
    assert project(tmp_path, CURSED).codes() == ["internal-error", "type-mismatch"]


@pytest.mark.parametrize("place", ["checker", "parser", "index", "order", "links", "report"])
def test_typing_into_a_crash_and_out_again(tmp_path, monkeypatch, place):
    plant(place, monkeypatch.setattr)
    made = project(
        tmp_path,
        "let m = use { source = './m' }\nm { n = true }\n#- /m/main.crn\nlet _ = 1\narguments { n: Int }\n",
    )
    made.type("m/main.crn", "_", "cursed")
    assert made.codes("m/main.crn") == ["internal-error"]
    assert set(made.codes()) <= {"type-mismatch", "internal-error"}
    made.workspace.queue.take_stale()
    made.type("m/main.crn", "cursed", "_")
    assert (made.codes(), made.codes("m/main.crn")) == (["type-mismatch"], [])
    assert made.root / "m/main.crn" in made.workspace.queue.take_stale()


@pytest.mark.parametrize("place", ["checker", "parser", "index", "settings"])
def test_what_was_not_checked_is_not_planned(tmp_path, monkeypatch, place):
    plant(place, monkeypatch.setattr)
    made = project(tmp_path / "cursed", CURSED)
    [error] = plan_directory(made.workspace, made.root).errors
    assert "the bug is ours" in error.message


def test_the_search_goes_on_past_a_directory_that_it_fails_on(tmp_path, monkeypatch):
    made = project(tmp_path, f"#- /cursed/main.crn\n{BAD}#- /z/main.crn\n{BAD}")
    usual = discovery.list_directory
    monkeypatch.setattr(discovery, "list_directory", lambda path: 1 / 0 if path.name == "cursed" else usual(path))
    made.workspace.inputs.add_folder(made.root)
    assert made.codes("z/main.crn") == ["type-mismatch"]
