"""A hand-made edit that would destroy and recreate resources is noticed, and its fix leaves only moves."""

import json
import re

import pytest

from carina_analysis.ide.rewrites import RefusedError, by_file, rewritten
from carina_analysis.ide.state_fixes.keeping import deleted_resources, keep
from carina_analysis.ide.state_fixes.moves import move_fix, prove_moves
from carina_analysis.plan.formats.markdown import as_markdown
from carina_analysis.plan.formats.text import as_text
from carina_analysis.workspace.plan_findings import findings_of
from carina_analysis.workspace.planning import finished, plan_directory, planning_steps
from tests import acme
from tests.ide.applying import FIXED, TYPES, apply, outcome, plan, store
from tests.ide.marks import opened
from tests.plan.cloud import explicit

NOTE = {
    "members": ({"type": "list", "element_type": acme.STRING}, acme.OUTPUT),
    "note": (acme.STRING, {}),
    "id": (acme.STRING, acme.OUTPUT),
}
ALL_TYPES = [
    *TYPES,
    acme.resource("net.Bin", {"bin_name": (acme.STRING, FIXED), "zone": (acme.STRING, FIXED), **NOTE}),
    acme.resource("net.Gate", NOTE),
    acme.resource("net.Api", {"name": (acme.STRING, {}), **NOTE}),
    acme.resource("net.Link", {"a": (acme.STRING, FIXED), "b": (acme.STRING, FIXED), **NOTE}),
]
SITE = """let gate = acme.net.Gate {}
let bin = acme.net.Bin { bin_name = NAME }
let link = acme.net.Link { a = bin.id  b = gate.id }
let left = acme.net.Link { a = bin.id }
let right = acme.net.Link { a = bin.id }
acme.net.Link { b = link.id }
"""
MODULE = "\n#- /site/main.crn\narguments { name: String }\n" + SITE.replace("NAME", "name")
USE = "let site = use { source = './site' }\n"
PARTS = ("acme_net_link_#", "bin", "gate", "left", "link", "right")


def bin_(binding, name, more=""):
    return f"let {binding} = acme.net.Bin {{ bin_name = '{name}' {more} }}\n"


def loop(items, head="let v = "):
    return f"{head}for x in {list(items)} {{ acme.net.Bin {{ bin_name = x }} }}\n"


def sites(items):
    return USE + f"let v = for x in {list(items)} {{ site {{ name = x }} }}\n"


def moved(old, new):
    return f"moved {{\n  from = acme.net.Bin '{old}'\n  to = acme.net.Bin '{new}'\n}}\n"


def edited(tmp_path, before, after, version=10, settings=""):
    made = opened(tmp_path, before + MODULE, ALL_TYPES, settings)
    rows = apply(made, version=version)
    written = ({name: value for name, value in row["attributes"].items() if name not in NOTE} for row in rows)
    store(made, [row | {"explicit": explicit(each)} for row, each in zip(rows, written, strict=True)], version=version)
    made.workspace.inputs.open(made.root / "main.crn", after)
    made.workspace.queue.finish()
    return made


def make(made, rewrites):
    for path, of_file in by_file(rewrites).items():
        made.workspace.inputs.open(path, rewritten(made.workspace.document(path).text, of_file))
    made.workspace.queue.finish()


def fixed(made, directory="."):
    root = made.root / directory
    fix = move_fix(made.workspace, {root: plan_directory(made.workspace, root)}, may_rename=True)
    make(made, finished(prove_moves(made.workspace, fix, planning_steps)))
    assert plan(made, directory)["probable_moves"] == []
    return sorted(re.sub("_[0-9a-f]{8,16}", "_#", line) for line in outcome(made, directory))


def findings(made):
    return [
        each.diagnostic for each in findings_of(made.workspace, made.root, plan_directory(made.workspace, made.root))
    ]


CASES = {
    "a new name": (bin_("a", "x"), bin_("b", "x", "note = 'n'"), ["a → b", "update"]),
    "a name that can change in place": (
        "let a = acme.net.Api { name = 'x' }", "let b = acme.net.Api { name = 'x' }", ["a → b"],
    ),
    "the physical name alone": (
        bin_("a", "x", "zone = '1'"), bin_("b", "x", "zone = '2'"), ["a → b", "create", "delete"],
    ),
    "with a dependent that stays": (
        bin_("a", "x") + "let l = acme.net.Link { a = a.id }", bin_("b", "x") + "let l = acme.net.Link { a = b.id }",
        ["a → b"],
    ),
    "into a module": (
        SITE.replace("NAME", "'x'"), USE + "let m = site { name = 'x' }", [f"{each} → m.{each}" for each in PARTS],
    ),
    "out of a module": (
        USE + "let m = site { name = 'x' }", SITE.replace("NAME", "'x'"), [f"m.{each} → {each}" for each in PARTS],
    ),
    "two module instances": (
        USE + "let a = site { name = 'x' }\nlet b = site { name = 'y' }",
        USE + "let d = site { name = 'y' }\nlet c = site { name = 'x' }",
        [f"{old}.{each} → {new}.{each}" for old, new in ("ac", "bd") for each in PARTS],
    ),
    "an item in front": (loop("ab"), loop("xab"), ["create", "v[0] → v_2[1]", "v[1] → v_2[2]"]),
    "the first item gone": (loop("abc"), loop("bc"), ["delete", "v[1] → v_2[0]", "v[2] → v_2[1]"]),
    "a reordered loop": (loop("abc"), loop("bac"), ["v[0] → v_2[1]", "v[1] → v_2[0]", "v[2] → v_2[2]"]),
    "a loop without let": (
        loop("ab", ""), loop("xab", ""), ["_for0[0] → bins_2[1]", "_for0[1] → bins_2[2]", "create"],
    ),
    "a loop of modules": (
        sites("ab"), sites("xab"),
        ["create"] * 6 + [f"v[{n}].{each} → v_2[{n + 1}].{each}" for n in (0, 1) for each in PARTS],
    ),
    "a swap": (bin_("a", "x") + bin_("b", "y"), bin_("a", "y") + bin_("b", "x"), ["a → b_2", "b → a_2"]),
    "a chain": (bin_("a", "x") + bin_("b", "y"), bin_("b", "x") + bin_("c", "y"), ["a → b_2", "b → c"]),
    "after a move that is pending": (bin_("a", "x"), bin_("c", "x") + moved("a", "b"), ["a → c"]),
    "after a move that was applied": (bin_("b", "x"), bin_("c", "x") + moved("a", "b"), ["b → c"]),
    "with a loop over a stored value": (
        bin_("a", "x") + "let v = for m in a.members { acme.net.Link { a = m } }",
        bin_("b", "x") + "let w = for m in b.members { acme.net.Link { a = m } }",
        ["a → b", "v[0] → w[0]", "v[1] → w[1]"],
    ),
}  # fmt: skip


@pytest.mark.parametrize(("before", "after", "effects"), CASES.values(), ids=CASES)
def test_the_fix_moves_what_has_moved(tmp_path, before, after, effects):
    made = edited(tmp_path, before, after)
    assert "probable-move" in {each.code for each in findings(made)}
    assert fixed(made) == sorted(effects)


@pytest.mark.parametrize("name", ["a new name", "into a module", "two module instances", "a swap", "a chain"])
def test_the_same_holds_for_a_later_release(tmp_path, name):
    before, after, effects = CASES[name]
    assert fixed(edited(tmp_path, before, after, version=21)) == sorted(effects)


def test_a_release_that_keys_loops(tmp_path):
    text = sites("ab") + "let g = for x in ['q', 'p'] { acme.net.Gate {} }\n"
    made = edited(tmp_path, text, text)
    assert findings(made) == []
    (made.root / "carina-ls.toml").write_text((made.root / "carina-ls.toml").read_text() + "\ndialect = 'latest'\n")
    made.workspace.inputs.disk_changed(made.root / "carina-ls.toml")
    made.workspace.queue.finish()
    parts = [f"v[{number}].{each} → v.{key}.{each}" for number, key in enumerate("ab") for each in PARTS]
    assert fixed(made) == ["g[0] → g.q", "g[1] → g.p", *parts]


NO_MOVES = {
    "another name": (bin_("a", "x"), bin_("b", "y")),
    "a replacement": (bin_("a", "x"), bin_("a", "y")),
    "no values at all": ("let a = acme.net.Gate {}", "let b = acme.net.Gate {}"),
    "a name that is dropped": (bin_("a", "x", "zone = '1'"), "let b = acme.net.Bin { zone = '1' }"),
    "an item at the end": (loop("ab"), loop("abc")),
    "a block that is there": (bin_("a", "x"), bin_("b", "x") + moved("a", "b")),
    "a row that is forgotten": (bin_("a", "x"), bin_("b", "x") + "removed { from = acme.net.Bin 'a' }"),
    "an import": (bin_("a", "x"), bin_("b", "x") + "import { to = acme.net.Bin 'b'  id = 'x' }"),
    "an ignore comment": (bin_("a", "x"), "# carina-ls: ignore[probable-move]\n" + bin_("b", "x")),
}


@pytest.mark.parametrize(("before", "after"), NO_MOVES.values(), ids=NO_MOVES)
def test_what_is_no_move(tmp_path, before, after):
    made = edited(tmp_path, before, after)
    assert (findings(made), plan(made)["probable_moves"]) == ([], [])


@pytest.mark.parametrize(("rule", "severities"), [("off", []), ("error", ["error"])])
def test_a_rule_applies(tmp_path, rule, severities):
    made = edited(tmp_path, bin_("a", "x"), bin_("b", "x"), settings=f"[rules]\nprobable-move = '{rule}'\n")
    assert [each.severity for each in findings(made)] == severities


@pytest.mark.parametrize(("old", "new", "words"), [("ab", "c", "one of `a`, `b`"), ("a", "bc", "but so may another")])
def test_an_ambiguous_match_lists_the_candidates_and_has_no_fix(tmp_path, old, new, words):
    before, after = ("".join(f"let {name} = acme.net.Link {{ a = 'x' }}\n" for name in names) for names in (old, new))
    made = edited(tmp_path, before, after)
    assert [words in each.message for each in findings(made)] == [True] * len(new)
    assert move_fix(made.workspace, {made.root: plan_directory(made.workspace, made.root)}, may_rename=True) is None


def test_the_warning_is_on_the_declaration_that_is_new(tmp_path):
    made = edited(tmp_path / "a", *CASES["into a module"][:2])
    assert {each.location.path.parent.name for each in findings(made)} == {"site"}
    made = edited(tmp_path / "b", USE + "let a = site { name = 'x' }", USE + "let b = site { name = 'x' }")
    assert (findings(made)[0].location.path, findings(made)[0].location.start) == (made.root / "main.crn", (1, 4))


def test_every_format_of_the_plan_tells(tmp_path):
    made = edited(tmp_path, bin_("a", "x"), bin_("b", "x"))
    for render in (as_text, as_markdown):
        assert "is probably" in render(plan_directory(made.workspace, made.root))
    [move] = plan(made)["probable_moves"]
    assert (move["name"], move["from_names"], move["certain"], move["needs_new_name"]) == ("b", ["a"], True, False)


def test_a_secret_key_is_neither_shown_nor_written(tmp_path):
    text = "let NAME = for k, x in secret({ hush_key = 'q' }) { acme.net.Bin { bin_name = 'x' } }"
    made = opened(tmp_path, text.replace("NAME", "v").replace("secret", ""), ALL_TYPES)
    apply(made)
    made.workspace.inputs.open(made.root / "main.crn", text.replace("NAME", "w"))
    assert plan(made)["probable_moves"] and "hush_key" not in str((plan(made), findings(made)))
    with pytest.raises(RefusedError):
        fixed(made)


def test_a_new_name_in_a_linked_file_gives_every_root_its_blocks(tmp_path):
    text = "#- /dev/main.crn\n" + loop("ab").replace("['a', 'b']", "items")
    text += "".join(f"#- /{root}/items.crn\nlet items = ['a', 'b']\n" for root in ("dev", "prod"))
    made = opened(tmp_path, text, ALL_TYPES)
    (made.root / "prod/main.crn").symlink_to("../dev/main.crn")
    made.workspace.inputs.disk_changed(made.root / "prod/main.crn")
    apply(made, "dev"), apply(made, "prod")
    made.type("dev/items.crn", "'a'", "'x', 'a'")
    made.workspace.queue.finish()
    assert fixed(made, "dev") == ["create", "v[0] → v_2[1]", "v[1] → v_2[2]"]
    assert outcome(made, "prod") == ["v[0] → v_2[0]", "v[1] → v_2[1]"]


def test_applied_blocks(tmp_path):
    blocks = moved("a", "b") + moved("b", "c") + moved("d", "e") + moved("y", "z")
    blocks += "import { to = acme.net.Bin 'c'  id = 'x' }\nimport { to = acme.net.Bin 'f'  id = 'x' }\n"
    made = edited(tmp_path, bin_("c", "1") + bin_("d", "2"), blocks + bin_("c", "1") + bin_("e", "2") + bin_("f", "3"))
    assert [(each.code, each.location.start.line) for each in findings(made)] == [
        ("applied-block", n) for n in (0, 4, 16)
    ]


def test_a_deleted_resource_can_be_kept(tmp_path):
    made = edited(tmp_path, bin_("a", "x") + bin_("b", "y"), bin_("c", "x"))
    assert [each.name for each in deleted_resources(plan_directory(made.workspace, made.root))] == ["b"]
    with pytest.raises(RefusedError, match="change nothing"):
        finished(keep(made.workspace, made.root, [("acme.net.Bin", "z")], planning_steps))
    make(made, finished(keep(made.workspace, made.root, [("acme.net.Bin", "b")], planning_steps)))
    assert outcome(made) == ["create", "delete", "remove"]


def test_a_shifted_loop_stays_numbered_where_only_its_rows_say_so(tmp_path):
    made = edited(tmp_path, loop("ab"), loop("xab"))
    state = json.loads((made.root / "carina.state.json").read_text())
    store(made, state["resources"], version=21)
    made.workspace.queue.finish()
    assert fixed(made) == ["create", "v[0] → v_2[1]", "v[1] → v_2[2]"]


def test_among_many_alike_only_names_decide(tmp_path):
    def links(names):
        return "".join(f"let {name} = acme.net.Link {{ a = 'x' }}\n" for name in names)

    def looped(name, count):
        return f"let {name} = for _ in {[f'k{n}' for n in range(count)]} {{ acme.net.Link {{ a = 'x' }} }}\n"

    made = edited(tmp_path, looped("v", 31) + links("abc"), looped("w", 31) + links("d"))
    certain = {move["name"]: move["from_names"] for move in plan(made)["probable_moves"] if move["certain"]}
    assert certain == {f"w[{n}]": [f"v[{n}]"] for n in range(31)}
