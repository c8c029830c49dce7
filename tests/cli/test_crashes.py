"""`check` carries on past a bug of ours, and does not pass."""

import pytest

from carina_server.cli.checking import run as checking
from tests.cli.support import BAD_CIDR
from tests.workspace.crashes import CURSED, PLACES, plant


@pytest.mark.parametrize("place", PLACES)
def test_the_other_configurations_are_checked(check, run, monkeypatch, place):
    plant(place, monkeypatch.setattr)
    text = f"#- a/main.crn\n{BAD_CIDR}#- cursed/main.crn\n{CURSED}#- z/main.crn\n{BAD_CIDR}"
    outcome = check(text, "-r", "--format", "json")
    found = {(each["path"].partition("/")[0], each["code"]) for each in outcome.json["diagnostics"]}
    assert found >= {("a", "constraint-violation"), ("cursed", "internal-error"), ("z", "constraint-violation")}
    assert outcome.codes.count("internal-error") == 1
    status, out, err = run("check", "-r")
    assert (status, err) == (1, "")
    assert "error[internal-error]" in out and "hunter2" not in out
    assert "cidr_block =" not in out, "what was not checked may make any text a secret"


def test_no_line_is_quoted_if_secrets_cannot_be_found(check, monkeypatch):
    monkeypatch.setattr(checking, "source_lines", lambda *_: 1 / 0)
    status, out, err = check(BAD_CIDR)
    assert status == 1 and "main.crn:2:16" in out and "cidr_block =" not in out
    assert "no source lines are shown" in err
