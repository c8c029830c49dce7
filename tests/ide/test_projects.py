"""What the editor features see of a project: other files, buffers, modules and schemas."""

import json
import socket

from carina_analysis.ide.hover.hover import hover
from carina_analysis.ide.inlay_hints import inlay_hints
from carina_analysis.ide.navigation.references import definitions, references
from tests import acme
from tests.ide.marks import marked, marks, opened, renamed
from tests.projects import project

LAN = "let lan = acme.net.Lan { cidr = '10.0.0.0/16' }\n"


def test_every_feature_sees_the_whole_directory(tmp_path):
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


def test_open_buffers_outrank_the_disk(tmp_path):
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


def test_a_module_opened_alone_is_checked_with_its_callers_providers(tmp_path):
    module = "#- /mod/main.crn\narguments { n: Int }\nacme.net.Host { port = 0  na$0me = 'a' }\n"
    caller = "#- /live/main.crn\nlet mod = use { source = '../mod' }\nmod { n = 1 }\n"
    made = project(tmp_path, module + caller + acme.files().replace("#- /", "#- /live/"))
    made.workspace.inputs.add_folder(made.root)
    made.workspace.inputs.open(made.cursor[0], made.texts[made.cursor[0]])
    assert made.codes("mod/main.crn") == ["constraint-violation"]
    assert "one or more of `a-z`" in hover(made.workspace, *made.cursor).plain


def test_schemas_are_per_directory(tmp_path):
    newer = [acme.resource("net.Lan", {"range": (acme.STRING, {})})]
    text = "".join(
        f"#- /{name}/main.crn\nacme.net.Lan {{ range = 'x' }}{acme.files(types).replace('#- /', f'#- /{name}/')}"
        for name, types in (("old", acme.TYPES), ("new", newer))
    )
    made = project(tmp_path, text)
    made.workspace.inputs.add_folder(made.root)
    assert (made.codes("old/main.crn"), made.codes("new/main.crn")) == (["unknown-attribute"], [])


def test_no_restart_is_ever_needed(tmp_path):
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


def test_opening_a_file_has_no_side_effects(tmp_path, monkeypatch):
    sockets = []
    monkeypatch.setattr(socket.socket, "__init__", lambda *arguments, **_: sockets.append(arguments))
    backend = "backend s3 { bucket = 'b'  key = 'k' }\nprovider acme { source = 'example.invalid/acme' }\n"
    made = opened(tmp_path, LAN.replace("lan", "l$0an") + backend)
    made.report(), hover(made.workspace, *made.cursor), renamed(made, "core")
    assert sockets == []
    assert {path: path.read_text(encoding="utf-8") for path in made.root.rglob("*") if path.is_file()} == made.texts
