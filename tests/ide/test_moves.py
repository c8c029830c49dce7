"""After a rename the planner finds moves and nothing else to do."""

import re

import pytest

from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.plan.formats.json import as_json
from carina_analysis.state.reader import read_state
from carina_analysis.syntax.formatter import format_text
from carina_analysis.workspace.planning import plan_directory
from tests import acme
from tests.ide.applying import TYPES, apply, outcome, plan, store
from tests.ide.marks import opened, renamed

LAN = "let l$0an = acme.net.Lan { cidr = '10.0.0.0/16' }\n"
NET = """
#- /net/main.crn
arguments { range: String }
let lan = acme.net.Lan { cidr = range }
acme.net.Plug { lan = lan.id }
acme.net.Host { lan = lan.id }
attributes { id = lan.id }
"""
INSIDE = NET.replace("let lan", "let l$0an")
HOST, PLUG = "acme_net_host_#", "acme_net_plug_#"
USE = "let net = use { source = './net' }\n"
REMOTE = "#- /backend.crn\nbackend s3 { bucket = 'b'  key = 'k' }\n"

CASES = {
    "a resource": (LAN + "let host = acme.net.Host { lan = lan.id }", ["lan → fresh"]),
    "resources whose hashes hold the name": (
        LAN + "acme.net.Plug { lan = lan.id }\nacme.net.Host { lan = lan.id }",
        ["acme_net_host_# → acme_net_host_#", "acme_net_plug_# → acme_net_plug_#", "lan → fresh"],
    ),
    "a loop": (
        "let l$0ans = for k, c in ({ a = '10.0.0.0/16', 'b-1' = '10.1.0.0/16' }) { acme.net.Lan { cidr = c } }",
        ["lans.a → fresh.a", "lans['b-1'] → fresh['b-1']"],
    ),
    "the value that names a bare loop": (
        "let n$0otes = ['a', 'b']\nfor x in notes { acme.net.Host { note = x } }",
        ["_notes[0] → _fresh[0]", "_notes[1] → _fresh[1]"],
    ),
    "a local in the text that names a bare loop": (
        "let t = { a = ['x'] }\nfor x in t[if true { let k$0 = 'a' k } else { 'a' }] { acme.net.Host { note = x } }",
        [" → ".join(f"_t[if true {{ let {k} = 'a' {k} }} else {{ 'a' }}][0]" for k in ("k", "fresh"))],
    ),
    "a loop over a stored value": (
        "let pool = acme.net.Pool {}\nlet h$0osts = for x in pool.members { acme.net.Host { note = x } }",
        ["hosts[0] → fresh[0]", "hosts[1] → fresh[1]"],
    ),
    "what such a loop runs over": (
        "let p$0ool = acme.net.Pool {}\nlet hosts = for x in pool.members { acme.net.Host { note = x } }",
        ["pool → fresh"],
    ),
    "a module instance": (
        USE + "let d$0ev = net { range = '10.0.0.0/16' }" + NET,
        [f"dev.{name} → fresh.{name}" for name in (HOST, PLUG, "lan")],
    ),
    "the alias of a call without let": (
        USE + "n$0et { range = '10.0.0.0/16' }" + NET,
        [f"net_#.{name} → fresh_#.{name}" for name in (HOST, PLUG, "lan")],
    ),
    "a resource in a module that is called twice": (
        USE + "let a = net { range = '10.0.0.0/16' }\nlet b = net { range = '10.1.0.0/16' }" + INSIDE,
        [f"{m}.{old} → {m}.{new}" for m in "ab" for old, new in [(HOST, HOST), (PLUG, PLUG), ("lan", "fresh")]],
    ),
    "an output that a hash holds": (
        USE + "let a = net { range = '10.0.0.0/16' }\nacme.net.Plug { lan = a.i$0d }" + NET,
        ["acme_net_plug_# → acme_net_plug_#"],
    ),
    "an argument of a call with let": (USE + "let a = net { ra$0nge = '10.0.0.0/16' }" + NET, []),
    "a value": ("let r$0ange = '10.0.0.0/16'\nacme.net.Lan { cidr = range }", []),
    "resources without a schema": (
        "let l$0an = other.net.Lan { a = 1 }\nother.net.Plug { lan = lan.id }\nother.net.Plug { lan = lan.id  b = 1 }",
        ["lan → fresh", *["other_net_plug_# → other_net_plug_#"] * 2],
    ),
}  # fmt: skip


def without_hashes(lines):
    return [re.sub("_[0-9a-f]{8,16}", "_#", line) for line in lines]


@pytest.mark.parametrize(("text", "moves"), CASES.values(), ids=CASES)
def test_the_plan_only_moves(tmp_path, text, moves):
    made = opened(tmp_path, text, TYPES)
    apply(made)
    renamed(made, "fresh")
    assert without_hashes(outcome(made)) == moves
    assert [each.code for each in made.report().diagnostics if each.severity == "error"] == []


def test_an_argument_of_a_call_without_let_destroys_nothing(tmp_path):
    made = opened(tmp_path, USE + "net { ra$0nge = '10.0.0.0/16' }" + NET, TYPES)
    apply(made)
    renamed(made, "fresh")
    assert all("→" in line for line in outcome(made))


def test_each_root_that_calls_the_module_gets_its_own_blocks(tmp_path):
    roots = [f"#- /{name}/main.crn\nlet m = use {{ source = '../outer' }}\nlet {name} = m {{}}\n" for name in "abc"]
    outer = "#- /outer/main.crn\nlet net = use { source = '../net' }\nlet n = net { range = '10.0.0.0/16' }\n"
    made = opened(tmp_path, "".join(roots) + outer + "attributes { id = n.id }" + INSIDE, TYPES)
    apply(made, "a"), apply(made, "b")
    assert sorted(renamed(made, "fresh")) == ["a/main.crn", "b/main.crn", "net/main.crn"]
    for name in "ab":
        assert outcome(made, name)[-1] == f"{name}.n.lan → {name}.n.fresh"
        assert plan(made, name)["summary"]["move"] == len(outcome(made, name)) == 3


def test_the_block_is_formatted_and_renaming_back_removes_it(tmp_path):
    text = "let l$0an = acme.net.Lan {\n  cidr = '10.0.0.0/16'\n}"
    made = opened(tmp_path, text)
    apply(made)
    after = renamed(made, "core")["main.crn"]
    assert after.endswith("}\n\nmoved {\n  from = acme.net.Lan 'lan'\n  to = acme.net.Lan 'core'\n}\n")
    assert format_text(after) == after
    assert renamed(made, "edge")["main.crn"] == after.replace("core", "edge")
    assert renamed(made, "lan")["main.crn"] == text.replace("$0", "") + "\n"


def test_renaming_back_inside_a_module_removes_the_blocks_of_its_callers(tmp_path):
    made = opened(tmp_path, USE + "let a = net { range = '10.0.0.0/16' }" + INSIDE, TYPES)
    apply(made)
    renamed(made, "core")
    assert renamed(made, "lan")["main.crn"] == made.texts[made.root / "main.crn"]


@pytest.mark.parametrize("new", ["old", "fresh"])
def test_a_move_that_was_applied_is_not_in_the_way(tmp_path, new):
    made = opened(tmp_path, LAN + "moved { from = acme.net.Lan 'old'  to = acme.net.Lan 'lan' }")
    (row,) = apply(made)
    renamed(made, new)
    assert outcome(made) == [f"lan → {new}"]
    store(made, [{**row, "identity": new, "binding": new}])
    assert outcome(made) == []


def test_an_import_follows_and_nothing_moves_without_a_state(tmp_path):
    made = opened(tmp_path, LAN + "import { to = acme.net.Lan 'lan'  id = 'lan-1' }")
    assert "moved" not in renamed(made, "fresh")["main.crn"]
    assert [(effect["kind"], effect["name"]) for effect in plan(made)["effects"]] == [("import", "fresh")]


@pytest.mark.parametrize("case", ["a resource", "resources whose hashes hold the name", "a loop", "a module instance"])
def test_a_remote_state_may_hold_anything_that_is_declared(tmp_path, case):
    text, moves = CASES[case]
    local, made = opened(tmp_path / "local", text, TYPES), opened(tmp_path / "remote", f"{text}\n{REMOTE}", TYPES)
    apply(local)
    renamed(made, "fresh")
    state = read_state(local.root / "carina.state.json")
    effects = as_json(plan_directory(made.workspace, made.root, remote=lambda _: state))["effects"]
    assert without_hashes(sorted(f"{effect['from_name']} → {effect['name']}" for effect in effects)) == moves


LOOP = "let h$0s = for x in ['a', 'b'] { acme.net.Host { note = x } }\n"
BARE_LOOP = "let n$0otes = ['10.0.0.0/16', '10.1.0.0/16']\nfor x in notes { acme.net.Lan { cidr = x } }\n"
BARE_CALLS = USE + "for x in ['10.0.0.0/16', '10.1.0.0/16'] { net { range = x } }"
BARE_CALLS += INSIDE.replace("acme.net.Host { lan = lan.id }\n", "")


def with_dialect(tmp_path, text, dialect):
    return opened(tmp_path, text, TYPES, f'dialect = "{dialect}"')


def targets(text):
    return re.findall("to = [a-zA-Z.]+ '(.*)'", text)


@pytest.mark.parametrize("text", [LOOP, BARE_LOOP, BARE_CALLS])
def test_names_that_depend_on_an_unknown_release_are_not_guessed(tmp_path, text):
    with pytest.raises(RefusedError, match="set `dialect`"):
        renamed(opened(tmp_path, text + REMOTE, TYPES), "fresh")


@pytest.mark.parametrize(
    ("text", "dialect", "wanted"),
    [
        (LOOP, "0.15", ["fresh[0]", "fresh[1]"]),
        (LOOP, "latest", ["fresh.a", "fresh.b"]),
        (LOOP + "let first = hs[0].id\n", "auto", ["fresh[0]", "fresh[1]"]),
        (BARE_LOOP, "2026-08", ["_fresh[0]", "_fresh[1]"]),
        (BARE_LOOP, "0.15", []),
    ],
)
def test_a_remote_state_is_named_as_the_release_or_the_sources_say(tmp_path, text, dialect, wanted):
    assert targets(renamed(with_dialect(tmp_path, text + REMOTE, dialect), "fresh")["main.crn"]) == wanted


@pytest.mark.parametrize(("dialect", "steps"), [("0.15", ["[0]", "[1]"]), ("latest", [".a", ".b"])])
@pytest.mark.parametrize("in_module", [False, True])
def test_a_loop_keeps_the_naming_that_only_its_rows_show(tmp_path, dialect, steps, in_module):
    text, prefix = LOOP, ""
    if in_module:
        text, prefix = USE + "let m = net {}\n#- /net/main.crn\nattributes { a = 1 }\n" + LOOP, "m."
    rows = apply(with_dialect(tmp_path / "applied", text, dialect), version=21)
    made = opened(tmp_path / "auto", text, TYPES)
    store(made, rows, version=21)
    renamed(made, "fresh")
    assert outcome(made) == [f"{prefix}hs{step} → {prefix}fresh{step}" for step in steps]


@pytest.mark.parametrize("text", [BARE_LOOP, BARE_CALLS])
def test_rows_with_positional_names_never_move_to_positional_names(tmp_path, text):
    made = opened(tmp_path, text, TYPES)
    rows = apply(made)
    store(made, rows, version=21)
    written = renamed(made, "fresh")
    assert [name for text in written.values() for name in targets(text) if name.startswith("_")] == []
    assert all("→" in line for line in outcome(made))


def test_a_bare_loop_over_a_stored_value_follows_its_resource(tmp_path):
    text = "let p$0ool = acme.net.Pool {}\nfor x in pool.members { acme.net.Key { value = x } }"
    made = opened(tmp_path, text, TYPES)
    apply(made, version=21)
    renamed(made, "fresh")
    assert outcome(made) == ["pool → fresh"]


@pytest.mark.parametrize("new", ["a", "block", "fresh", "network", "span"])
def test_similar_calls_without_let_each_keep_their_own_rows(tmp_path, new):
    calls = "".join(f"net {{ range = '10.{n}.0.0/16'  a1 = 1  a2 = 2 }}\n" for n in range(4))
    module = (
        "#- /net/main.crn\narguments { ra$0nge: String  a1: Int  a2: Int }\nlet lan = acme.net.Lan { cidr = range }"
    )
    made = opened(tmp_path, USE + calls + module, TYPES)
    apply(made, version=21)
    assert renamed(made, new)
    assert [line for line in outcome(made) if "→" not in line] == []


def test_positional_rows_of_a_release_that_may_hash_are_left_alone(tmp_path):
    made = opened(tmp_path, BARE_LOOP, TYPES)
    store(made, apply(made), version=15)
    with pytest.raises(RefusedError, match="set `dialect`"):
        renamed(made, "fresh")


def test_a_consumer_keeps_the_loop_that_is_named_after_an_export(tmp_path):
    text = "let up = upstream_state { source = './up' }\nfor x in up.na$0mes { acme.net.Host { note = x } }\n"
    upstream = "#- /up/main.crn\nexports { names = ['a'] }\n#- /up/carina.state.json\n"
    upstream += acme.state(exports={"names": ["a"]})
    made = opened(tmp_path, text + upstream)
    apply(made)
    renamed(made, "fresh")
    (made.root / "up/carina.state.json").write_text(acme.state(exports={"fresh": ["a"]}), encoding="utf-8")
    made.workspace.inputs.disk_changed(made.root / "up/carina.state.json")
    assert outcome(made) == ["_names[0] → _fresh[0]"]


@pytest.mark.parametrize(("attribute", "is_create_only"), [("value", True), ("note", False)])
def test_an_export_is_not_renamed_if_a_consumer_would_be_replaced_meanwhile(tmp_path, attribute, is_create_only):
    resource = "Key" if is_create_only else "Host"
    text = f"let up = upstream_state {{ source = './up' }}\nlet a = acme.net.{resource} {{ {attribute} = up.$0n }}\n"
    upstream = "#- /up/main.crn\nexports { n = 'a' }\n#- /up/carina.state.json\n" + acme.state(exports={"n": "a"})
    made = opened(tmp_path, text + upstream, TYPES)
    apply(made)
    if is_create_only:
        with pytest.raises(RefusedError, match=r"Until the upstream is applied.* would destroy `a`"):
            renamed(made, "fresh")
    else:
        assert sorted(renamed(made, "fresh")) == ["main.crn", "up/main.crn"]


def stored(*rows):
    return f"\n#- /carina.state.json\n{acme.state(rows)}\n"


IN_STATE = ("net.Lan", "lan", {"cidr": "10.0.0.0/16"})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (LAN + stored(IN_STATE, ("net.Lan", "fresh", {})), "both ends of this move are in the state"),
        (LAN + "removed { from = acme.net.Lan 'fresh' }" + stored(IN_STATE), "takes `fresh` out of the state"),
        (LAN + "let broken = [" + stored(IN_STATE), "cannot be planned"),
        (LAN + "#- /carina.state.json\n{", "cannot be planned"),
        ("let k$0ey = acme.net.Key { value = secret('s') }" + stored(("net.Key", "key", {})), "the stored `value`"),
        ("let k$0ey = acme.net.Key { value_prefix = 'key-' }\n" + REMOTE, "does not recognise the stored `value`"),
        (
            "let e$0ast = provider acme {}\nlet a = acme.net.Lan { directives { provider = east } }\n" + REMOTE,
            "provider instance",
        ),
        (LAN + "acme.net.Plug { lan = lan.id  slot = length(env('A')) }\n" + REMOTE, "only Carina has"),
        (CASES["a loop over a stored value"][0] + "\n" + REMOTE, "What `hosts` declares is not known"),
    ],
)  # fmt: skip
def test_a_rename_that_could_destroy_is_refused(tmp_path, text, reason):
    with pytest.raises(RefusedError, match=reason):
        renamed(opened(tmp_path, text, TYPES), "fresh")
