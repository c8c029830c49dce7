import json
import re

import pytest

from carina_server.cli.formats import plans
from carina_server.cli.group import dispatch
from tests.cli.support import write
from tests.plan.cloud import row, state
from tests.state.test_s3 import _only_our_aws, backend, s3, server  # noqa: F401

EDIT = """\
let lan = acme.net.Lan {
  zone = 'b'
  mode = open
}
let user = acme.net.Lan {
  peer = lan.id
  tags = { Kept = 'x', New = 'y' }
}
"""


@pytest.fixture
def run(cloud, capsys, monkeypatch):
    monkeypatch.chdir(cloud.root)
    user = row("Lan", "user", {"peer": "id-lan", "tags": {"Kept": "x", "Old": "z"}}, dependency_bindings=["lan"])
    cloud.store(row("Lan", "lan", {"zone": "a", "mode": "OPEN"}), user)

    def run(text, *arguments):
        write(cloud.root, text)
        return dispatch(["plan", "--schemas", "schemas", *arguments]), *capsys.readouterr()

    return run


def test_text(run):
    expected = """\
Execution plan:

  +/- acme.net.Lan lan (replace, new one first)
      zone: "a" → "b" (forces replacement)
      # (1 unchanged attribute hidden)
        │
        └─ ~ acme.net.Lan user
               # `peer` refers to `lan`, which is replaced
               peer: "id-lan" → lan.id
               tags:
               + New: "y"
               - Old: "z"
                 # (1 unchanged field hidden)

Plan: 0 to add, 1 to change, 1 to replace, 0 to destroy.
Compared with carina.state.json (version 10).
Assuming Carina of August 2026, since the state has version 10.
"""
    assert run(EDIT) == (0, expected, "")


def test_colour_adds_nothing_but_colour(run, monkeypatch):
    plain = run(EDIT)[1]
    monkeypatch.setattr(plans, "wants_colour", lambda: True)
    coloured = run(EDIT)[1]
    assert "\x1b[35m+/- acme.net.Lan lan" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == plain


def test_json(run):
    plan = json.loads(run(EDIT, "--format", "json")[1])
    replacement = {"group": 0, "strategy": "create_before_destroy", "forced_by": ["zone"], "temporary_name": None}
    assert plan["effects"][1] == {
        "id": 1,
        "kind": "create",
        "type": "acme.net.Lan",
        "name": "lan",
        "after": [],
        "replacement": replacement,
        "attributes": {"mode": "OPEN", "zone": "b"},
        "changes": {"zone": {"from": "a", "to": "b"}},
        "diff": [
            {"mark": "change", "depth": 0, "label": "zone:", "old": '"a"', "text": '"b"', "forces_replacement": True},
            {"mark": "fold", "depth": 0, "text": "1 unchanged attribute"},
        ],
        "location": {"file": "main.crn", "line": 1, "column": 1},
    }
    assert [(effect["kind"], effect["after"]) for effect in plan["effects"][::2]] == [
        ("update", [1]),
        ("delete", [0, 1]),
    ]
    assert {kind: count for kind, count in plan["summary"].items() if count} == {"update": 1, "replace": 1}


def test_mermaid_draws_the_order_of_execution(run):
    assert re.findall(r"e\d --> e\d", run(EDIT, "--format", "mermaid")[1]) == ["e1 --> e0", "e0 --> e2", "e1 --> e2"]


def test_a_name_from_the_state_stays_text_in_every_format(run, cloud):
    cloud.store(row("Lan", 'x"]\n```\n<b>\x1b[2J', {"note": "````"}))
    text, markdown, mermaid = (run("", "--format", form)[1] for form in ("text", "markdown", "mermaid"))
    assert "\x1b" not in text + markdown + mermaid
    assert re.findall(r"^[ +-]*`+\w*$", markdown, re.MULTILINE) == ["`````diff", "`````"]
    assert re.search(r'^  e0\["delete [\w#; ]+<br>acme.net.Lan"\]:::destroy$', mermaid, re.MULTILINE)


@pytest.mark.parametrize("form", ["text", "json", "markdown", "mermaid"])
def test_errors_are_printed_in_every_format_with_status_1(run, form):
    status, out, _ = run("let a = {", "--format", form)
    assert status == 1 and "config_invalid" in out and "No changes" not in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "does not exist"),
        (["--state", "typo.json"], "does not exist"),
        (["two"], "holds 2 configurations"),
    ],
)
def test_what_cannot_run_has_status_2(run, arguments, cause):
    status, out, err = run("#- two/a/main.crn\n#- two/b/main.crn\n", *arguments)
    assert (status, out) == (2, "") and cause in err


def test_remote_state_is_fetched_with_the_flag_and_only_read(run, s3, backend, server):  # noqa: F811
    s3.put_object(Bucket=backend.bucket, Key=backend.key, Body=state(row("Lan", "a")))
    server.requests.clear()
    text = f"backend s3 {{\n bucket = '{backend.bucket}'\n key = '{backend.key}'\n region = 'us-east-1'\n}}\n"
    text += "let a = acme.net.Lan {}"
    assert (run(text)[0], server.requests) == (1, [])
    status, output, _ = run(text, "--remote-state")
    assert (status, output.splitlines()[:2]) == (0, ["No changes.", f"Compared with {backend} (version 10)."])
    assert server.requests == [("GET", 200)]
