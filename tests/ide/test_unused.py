"""Which names are faded as unused, and when a resource may lose its `let`."""

import pytest

from carina_analysis.workspace import batch
from carina_analysis.workspace.workspace import Options, Workspace
from tests import acme
from tests.ide.editing import fixes_at
from tests.projects import check, project

LAN = "acme.net.Lan { cidr = '10.0.0.0/8' }\n"
ROUTE = "awscc.apigatewayv2.Route {{ api_id = 'abc123'  route_key = '{}' }}\n"
STATE = "#- /carina.state.json\n"


def test_what_is_faded_in_a_root_and_its_module(tmp_path):
    check(
        tmp_path,
        """
        let idle = 'a'                                    # hint: [unused-binding]
        let doubled = if true { 1 } else { 2 }                # hint: [unused-binding]
        fn spare(x) { x }                                 # hint: [unused-binding]
        let other = use { source = './mod' }              # hint: [unused-binding]
        let lan = acme.net.Lan { cidr = '10.0.0.0/8' }    # hint: [unused-binding]
        let _ = 1
        let stage = 'dev'
        fn inner(x) { x }
        fn outer(x) { inner(x) }
        let m = use { source = './mod' }
        let call = m { note = "${stage |> outer()}"  least = 1  spare = 2  on = true }
        let none = if false { acme.net.Host {} }
        let many = for _ in [1] { acme.net.Host {} }
        let peers = read acme.net.Peers {}
        #- /mod/main.crn
        arguments {
          note: String
          least: Int
          on: Bool
          spare: Int                                      # hint: [unused-binding]
        }
        require least > 0, 'too few'
        let idle = 1                                      # hint: [unused-binding]
        let shown = note
        let lan = acme.net.Lan { cidr = '10.1.0.0/16' }
        let host = if on { acme.net.Host {} }
        #- /mod/outputs.crn
        attributes { text = shown }
        #- /carina-ls.toml
        schemas = ["schemas"]
        #- /schemas/acme.json
        """
        + acme.files().rpartition("acme.json\n")[2].replace("\n", ""),
    )


def test_the_hint_follows_edits_in_another_file(tmp_path):
    made = project(tmp_path, "let stage = 'dev'\nfn f(x) { x }\n#- /uses.crn\nexports { a = 1 }\n")
    for old, new, hints in [("1", "stage", 1), ("stage", "f(stage)", 0), ("f(stage)", "1", 2)]:
        made.type("uses.crn", old, new)
        assert made.codes(ignore=()) == ["unused-binding"] * hints
        assert made.report().diagnostics == made.fresh_report().diagnostics


@pytest.mark.parametrize(
    "damage", ["exports { a = f(stage ", 'exports { a = "${f(stage)', "exports { a = = f(stage) }", "f(stage)"]
)
def test_a_use_in_a_damaged_statement_counts(tmp_path, damage):
    made = project(tmp_path, f"let stage = 'dev'\nfn f(x) {{ x }}\n#- /uses.crn\n{damage}\n")
    assert made.codes(ignore=()) == []


@pytest.mark.parametrize("directories", [["dev", "prod"], ["prod"]])
def test_a_linked_file_has_no_hints(tmp_path, directories):
    root = project(tmp_path, "#- /dev/shared.crn\nlet a = 1\nlet b = 2\n#- /prod/main.crn\nexports { b = b }\n").root
    (root / "dev/main.crn").write_text("exports { a = a }\n", encoding="utf-8")
    (root / "prod/shared.crn").symlink_to(root / "dev/shared.crn")
    assert list(batch.check(Workspace(Options()), [root / name for name in directories]).diagnostics) == []


@pytest.mark.parametrize(
    ("text", "tail", "is_offered"),
    [
        (LAN, "", True),
        (LAN + "acme.net.Lan { cidr = '10.1.0.0/16' }\n", "", True),
        (LAN + f"let twin = {LAN}", "", True),
        (LAN, STATE + acme.state([("net.Host", "host", {})]), True),
        (LAN + LAN, "", False),
        (LAN + "acme.net.Lan { cidr = env('CIDR') }\n", "", False),
        (LAN + "acme.net.Lan { cidr = \n", "", False),
        (LAN, STATE + acme.state([("net.Lan", "it", {})]), False),
        (LAN, STATE + "{", False),
        (LAN + "backend s3 { bucket = 'b'  key = 'k' }\n", "", False),
        (ROUTE.format("GET /a") + ROUTE.format("PUT /a"), "", False),
    ],
)
def test_a_resource_loses_its_let_only_where_that_is_safe(tmp_path, text, tail, is_offered):
    titles = [action.fix.title for action in fixes_at(project(tmp_path, f"let $0it = {text}{acme.files()}{tail}"))]
    assert titles == ["Remove `let it =`"] * is_offered + ["Ignore `unused-binding` on this line"]
