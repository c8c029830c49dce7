"""Mistakes that other language servers for infrastructure have made."""

import json
import socket

import pytest

from carina_analysis.ide.hover.hover import hover
from carina_analysis.ide.inlay_hints import inlay_hints
from carina_analysis.ide.navigation.ranges import folds, selections
from carina_analysis.ide.navigation.references import definitions, references
from carina_analysis.ide.navigation.symbols import document_symbols
from carina_analysis.ide.semantic_tokens import semantic_tokens
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem.codes import Code
from carina_server.cli.pages import pages
from tests import acme
from tests.ide.applying import apply, outcome, plan
from tests.ide.marks import marked, marks, opened, renamed
from tests.projects import check, project

LAN = "let lan = acme.net.Lan { cidr = '10.0.0.0/16' }\n"


def test_trap_01_every_feature_sees_the_whole_directory(tmp_path):
    text = """
        acme.net.Host { lan = «l$0an».id  port = twice(size) }
        #- /a.crn
        let «lan» = acme.net.Lan { cidr = 'wrong' }
        #- /z.crn
        let size: Port = 2
        fn twice(n: Int) { n * 2 }
        type Port = Int(min = 1)
    """
    made = opened(tmp_path, text)
    assert marked(made, [mark.location for mark in references(made.workspace, *made.cursor)]) == marks(text)
    assert "acme.net.Lan" in hover(made.workspace, *made.cursor).plain
    assert [inlay.label for inlay in inlay_hints(made.workspace, made.cursor[0], 0, 99)] == ["= 4"]
    assert [found.location.path.name for found in made.report().diagnostics] == ["a.crn"]


def test_trap_02_open_buffers_outrank_the_disk(tmp_path):
    text = """
        let mod = use { source = './mod' }
        let up = upstream_state { source = './up' }
        mod { si$0ze = 1 }
        let both = [up.range, near.id]
        #- /near.crn
        let near = acme.net.Lan {}
        #- /mod/main.crn
        arguments { size: Int }
        #- /up/main.crn
        exports { range = 'x' }
    """
    made = opened(tmp_path, text)
    edits = [("mod/main.crn", "size", "count"), ("up/main.crn", "range", "block"), ("near.crn", "near", "far")]
    for edit in edits:
        made.type(*edit)
    assert sorted(made.codes()) == ["missing-argument", "undefined-name", "unknown-argument", "unknown-attribute"]
    assert definitions(made.workspace, *made.cursor) == []
    for name, old, new in edits:
        made.type(name, new, old)
    made.type("mod/main.crn", "arguments", "\n\narguments")
    assert made.codes() == []
    assert [found.start.line for found in definitions(made.workspace, *made.cursor)] == [2]


def test_trap_04_a_module_opened_alone_is_checked_with_its_callers_providers(tmp_path):
    module = "#- /mod/main.crn\narguments { n: Int }\nacme.net.Host { port = 0  na$0me = 'a' }\n"
    caller = "#- /live/main.crn\nlet mod = use { source = '../mod' }\nmod { n = 1 }\n"
    made = project(tmp_path, module + caller + acme.files().replace("#- /", "#- /live/"))
    made.workspace.inputs.add_folder(made.root)
    made.workspace.inputs.open(made.cursor[0], made.texts[made.cursor[0]])
    assert made.codes("mod/main.crn") == ["constraint-violation"]
    assert "pattern" in hover(made.workspace, *made.cursor).plain


def test_trap_05_schemas_are_per_directory(tmp_path):
    newer = [acme.resource("net.Lan", {"range": (acme.STRING, {})})]
    text = "".join(
        f"#- /{name}/main.crn\nacme.net.Lan {{ range = 'x' }}{acme.files(types).replace('#- /', f'#- /{name}/')}"
        for name, types in (("old", acme.TYPES), ("new", newer))
    )
    made = project(tmp_path, text)
    made.workspace.inputs.add_folder(made.root)
    assert (made.codes("old/main.crn"), made.codes("new/main.crn")) == (["unknown-attribute"], [])


def test_trap_06_unknown_is_not_wrong(tmp_path):
    text = f"""{LAN}
let thing = other.net.Thing {{ kind = other.Kind.big }}  # unchecked: [no-schema]
acme.net.Lan {{ cidr = env('RANGE') }}  # unchecked: [external-input]
acme.net.Host {{ name = lan.label }}  # unchecked: [after-apply]
acme.net.Host {{ lan = thing.i$0d }}  # unchecked: [no-schema]
{acme.files()}"""
    check(tmp_path, text)
    made = project(tmp_path, text)
    assert "`schemas` in carina-ls.toml" in hover(made.workspace, *made.cursor).plain


def test_trap_08_ranges_come_from_the_tree(tmp_path):
    text = """
        # 'nope' lans
        acme.net.Host {
          note = 'nope'
          lans = ['lan-1', «'nope'», 'lan-2']
          route { via = 'lan-1'  metric = «100» }
        }
    """
    made = opened(tmp_path, text)
    assert marked(made, [found.location for found in made.report().diagnostics]) == marks(text)


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 17), ("utf-16", 11), ("utf-32", 10)])
def test_trap_09_positions_are_in_the_clients_encoding(encoding, column):
    """tests/lsp has the same for ranges, tokens and edits on the wire."""
    document = Document("/* 日本🚀 */ let a = 1\n")
    assert document.position(document.text.index("let"), encoding) == (0, column)
    assert document.offset(0, column, encoding) == document.text.index("let")
    assert document.offset(0, 999, encoding) == len(document.text) - 1
    assert document.offset(9, 0, encoding) == len(document.text)


@pytest.mark.parametrize(
    ("text", "said", "unsaid"),
    [
        ("acme.net.Host { tags = { po$0rt = 'a' } }", "String", "65535"),
        ("let port = 'a'\nacme.net.Host { note = po$0rt }", "String", "65535"),
        ("let join = 1\nlet a = jo$0in", "Int", "separator"),
        ("exports { a: ma$0p(String) = {} }", "map(String)", "collection"),
        ("acme.net.Host { tags = { prov$0ider = 'a' } }", "String", "Configures"),
        ("let n = 'a'\nacme.net.Host { let n = 1  port = $0n }", "Int", "'a'"),
        ("acme.net.Host { note = 'us-e$0ast-1' }", "String", "Virginia"),
    ],
)
def test_trap_10_hover_resolves_the_name(tmp_path, text, said, unsaid):
    made = opened(tmp_path, text)
    found = hover(made.workspace, *made.cursor).plain
    assert said in found
    assert unsaid not in found


def test_trap_15_no_restart_is_ever_needed(tmp_path):
    made = opened(tmp_path, "let mod = use { source = './mod' }\nacme.net.Lan { range = near.label }\n")

    def codes_after(name, text):
        path = made.root / name
        path.parent.mkdir(exist_ok=True)
        path.unlink() if text is None else path.write_text(text, encoding="utf-8")
        list(made.workspace.inputs.poll())
        return sorted(made.codes())

    assert sorted(made.codes()) == ["invalid-source", "undefined-name", "unknown-attribute"]
    assert codes_after("mod/main.crn", "attributes { a = 1 }") == ["undefined-name", "unknown-attribute"]
    assert codes_after("near.crn", "let near = { label = 'x' }") == ["unknown-attribute"]
    assert codes_after("schemas/acme.json", json.dumps([acme.resource("net.Lan", {"range": (acme.STRING, {})})])) == []
    assert codes_after("near.crn", None) == ["undefined-name"]


def test_trap_16_opening_a_file_has_no_side_effects(tmp_path, monkeypatch):
    sockets = []
    monkeypatch.setattr(socket.socket, "__init__", lambda *arguments, **_: sockets.append(arguments))
    backend = "backend s3 { bucket = 'b'  key = 'k' }\nprovider acme { source = 'example.invalid/acme' }\n"
    made = opened(tmp_path, LAN.replace("lan", "l$0an") + backend)
    made.report(), hover(made.workspace, *made.cursor), renamed(made, "core")
    assert sockets == []
    assert {path: path.read_text(encoding="utf-8") for path in made.root.rglob("*") if path.is_file()} == made.texts


@pytest.mark.parametrize(
    "text",
    [
        "type Tree = struct { children: list(Tr$0ee) }\nexports { t: Tree = { children = [] } }",
        "arguments { n: Int }\nlet b = use { source = './b' }\n$0b { n = n }\n"
        "#- /b/main.crn\narguments { n: Int }\nlet a = use { source = '..' }\na { n = n }",
        "let a = b\nlet b = $0a",
        "fn f(n) { $0f(n) }",
        "let a = 1\nlet deep = " + "[" * 190 + "$0a" + "]" * 190,
        "let $0a = 1\nlet deeper = " + "[" * 5000 + "1" + "]" * 5000,
    ],
    ids=["recursive type", "cyclic modules", "cyclic bindings", "recursive function", "deep", "too deep"],
)
def test_trap_17_one_failing_request_fails_alone(tmp_path, text):
    """tests/lsp/test_failures.py has what the server does when a request raises all the same."""
    made = opened(tmp_path, text)
    workspace, (path, offset) = made.workspace, made.cursor
    document = workspace.document(path)
    assert len(definitions(workspace, path, offset)) == 1
    assert references(workspace, path, offset)
    assert document_symbols(workspace, path)
    assert selections(document, offset)
    assert folds(document) == []
    assert semantic_tokens(workspace.analysis(path.parent), document.chunk_at(offset))
    hover(workspace, path, offset), inlay_hints(workspace, path, 0, len(document.text))


def test_trap_18_a_renamed_resource_keeps_its_place_in_the_state(tmp_path):
    made = opened(tmp_path, LAN.replace("lan", "l$0an") + "#- /host.crn\nlet host = acme.net.Host { lan = lan.id }")
    apply(made)
    assert "lan = core.id" in renamed(made, "core")["host.crn"]
    assert outcome(made) == ["lan → core"]


def test_trap_19_a_plan_hides_nothing(tmp_path):
    text = f"""{LAN}
let fed = acme.net.Host {{ lan = lan.id }}
let peers = read acme.net.Peers {{}}
let later = for id in peers.ids {{ acme.net.Host {{ lan = id }} }}
let maybe = if lookup({{ a = true }}, env('WHICH'), false) {{ acme.net.Host {{}} }}
"""
    found = plan(opened(tmp_path, text))
    effects = {effect["name"]: effect for effect in found["effects"]}
    assert effects["fed"]["attributes"] == {"lan": {"$unknown": "lan.id"}}
    assert effects["later"]["kind"] == "deferred_create"
    assert any("`maybe`" in warning["message"] for warning in found["warnings"])


def test_trap_20_a_finding_has_a_code_an_explanation_and_a_way_out(tmp_path):
    made = opened(tmp_path, "acme.net.Lan { range = 'x' }\n")
    (code,) = made.codes()
    assert code == "unknown-attribute"
    assert set(Code) <= pages().keys()
    made.type("main.crn", "}", f"}}  # carina-ls: ignore[{code}]")
    assert made.codes() == []
