from itertools import pairwise

import pytest

from carina_analysis.plan.formats.json import as_json
from tests.plan.cloud import codes, order, outline, row

CHAIN = """
let lan = acme.net.Lan { zone = 'a' }
let inner = acme.net.Lan { parent = lan.id }
let user = acme.net.Lan { peer = inner.id }
"""


def test_a_replacement_that_nothing_depends_on_deletes_first(cloud):
    cloud.apply("let a = acme.net.Lock { zone = 'a' }")
    plan = cloud.plan("let a = acme.net.Lock { zone = 'b' }")
    assert (outline(plan), order(plan)) == (["-/+ a zone"], {("delete a", "create a")})


def test_a_replacement_cascades(cloud):
    cloud.apply(CHAIN)
    plan = cloud.plan(CHAIN.replace("'a'", "'b'"))
    assert outline(plan) == ["+/- inner parent", "+/- lan zone", "update user peer"]
    steps = ["create lan", "create inner", "update user", "delete inner", "delete lan"]
    assert set(pairwise(steps)) <= order(plan)
    assert as_json(plan)["effects"][0]["changes"] == {"peer": {"from": "id-1", "to": {"$unknown": "inner.id"}}}


def test_what_follows_a_replacement_shows_no_id_that_is_going_away(cloud):
    user = row("Lan", "user", {"tags": {"Lan": "id-lan"}})
    user["attributes"]["tags"]["Owner"] = "cloud"
    cloud.store(row("Lan", "lan", {"zone": "a"}), user)
    plan = cloud.plan("""let lan = acme.net.Lan { zone = 'b' }
        let user = acme.net.Lan { tags = { Lan = lan.id } }
        let new = acme.net.Lan { peer = lan.id }""")
    update, create = as_json(plan)["effects"][:2]
    assert update["changes"] == {"tags": {"from": {"Lan": "id-lan"}, "to": {"Lan": {"$unknown": "lan.id"}}}}
    assert create["attributes"] == {"peer": {"$unknown": "lan.id"}}


def test_a_module_is_not_planned_on_its_own(cloud):
    (error,) = cloud.plan("arguments { zone: String }\nacme.net.Lan { zone = zone }").errors
    assert error.code == "config_invalid" and "module" in error.message


def test_calls_that_pass_the_limit_only_together_are_not_planned(cloud):
    text = "let m = use { source = './m0' }\nm {}\nm {}\n"
    for depth in range(15):
        text += f"#- m{depth}/main.crn\nattributes {{ a = 1 }}\n"
        text += f"let m = use {{ source = '../m{depth + 1}' }}\nm {{}}\nm {{}}\n"
    (error,) = cloud.plan(text + "#- m15/main.crn\nattributes { a = 1 }\n").errors
    assert error.code == "config_invalid" and "100,000" in error.message


def test_a_cascade_ends_at_a_type_that_cannot_coexist(cloud):
    text = CHAIN.replace("inner = acme.net.Lan", "inner = acme.net.Lock")
    cloud.apply(text)
    plan = cloud.plan(text.replace("'a'", "'b'"))
    assert [(error.code, error.name) for error in plan.errors] == [("cannot_coexist", "inner")]
    assert {effect.subject.name for effect in plan.effects} == {"lan"}


def test_a_unique_name_is_temporary_and_then_no_change(cloud):
    text = "let a = acme.net.Queue {\n name = 'jobs'\n zone = 'b'\n directives { create_before_destroy = true }\n}"
    cloud.store(row("Queue", "a", {"name": "jobs", "zone": "a"}))
    create = cloud.plan(text).effects[0]
    assert create.attributes["name"] == create.replacement.temporary_name.temporary == "jobs-xxxxxxxx"
    overrides = {"name": {"temp_value": "jobs-1", "original_value": "jobs"}}
    cloud.store(row("Queue", "a", {"name": "jobs-1", "zone": "b"}, name_overrides=overrides))
    assert outline(cloud.plan()) == []
    assert outline(cloud.plan(text.replace("jobs", "tasks"))) == ["update a name"]


def test_prevent_destroy_guards_replacements_and_orphans_but_not_deposed_instances(cloud):
    guarded = {
        "directives": {"prevent_destroy": True},
        "deposed": [{"key": "k", "identifier": "old", "attributes": {}}],
    }
    cloud.store(row("Lan", "a", {"zone": "a"}), row("Lan", "gone", **guarded))
    plan = cloud.plan("let a = acme.net.Lan {\n zone = 'b'\n directives { prevent_destroy = true }\n}")
    assert [(error.code, error.name) for error in plan.errors] == [
        ("prevent_destroy", "a"),
        ("prevent_destroy", "gone"),
    ]
    assert [effect.deposed for effect in plan.effects] == ["old"]


def test_a_delete_waits_for_the_update_that_lets_go_of_it(cloud):
    cloud.apply("let a = acme.net.Lan {}\nlet b = acme.net.Lan { peer = a.id }")
    assert order(cloud.plan("let b = acme.net.Lan {}")) == {("update b", "delete a")}


@pytest.mark.parametrize(
    ("extra", "edges"), [("", set()), ("directives { depends_on = [a] }", {("update a", "update b")})]
)
def test_updates_are_ordered_only_where_it_matters(cloud, extra, edges):
    text = f"let a = acme.net.Lan {{ size = 1 }}\nlet b = acme.net.Lan {{\n size = 1\n peer = a.id\n {extra}\n}}"
    cloud.apply(text)
    assert order(cloud.plan(text.replace("1", "2"))) == edges


def test_a_dependency_leads_through_a_modules_outputs(cloud):
    plan = cloud.plan("""let site = use { source = './site' }
        let one = site {}
        let user = acme.net.Lan { peer = one.id }\n#- site/main.crn
        let lan = acme.net.Lan {}
        attributes { id = lan.id }""")
    assert order(plan) == {("create one.lan", "create user")}
    assert plan.effects[0].subject.location.file == "site/main.crn"


def test_state_blocks_retract_what_was_chosen(cloud):
    cloud.store(row("Lan", "old", {"note": "x"}), row("Lan", "kept"), row("Lan", "there"))
    plan = cloud.plan("""
        let new = acme.net.Lan { note = 'y' }
        let found = acme.net.Lan {}
        let there = acme.net.Lan {}
        moved {\n from = acme.net.Lan 'old'\n to = acme.net.Lan 'new'\n}
        removed { from = acme.net.Lan 'kept' }
        removed { from = acme.net.Lan 'never' }
        import {\n to = acme.net.Lan 'found'\n id = "${there.id}-2"\n}
        import {\n to = acme.net.Lan 'there'\n id = 'x'\n}
    """)
    assert outline(plan) == ["import found", "move new", "remove kept", "update new note"]
    assert [effect.import_id for effect in plan.effects if effect.kind == "import"] == ["id-there-2"]


@pytest.mark.parametrize("moves", [["a a"], ["a b"], ["a x", "a y"], ["a x", "b x"], ["declared x"]])
def test_moves_that_conflict(cloud, moves):
    cloud.store(row("Lan", "a"), row("Lan", "b"), row("Lan", "declared"))
    blocks = ["moved {{\n from = acme.net.Lan '{}'\n to = acme.net.Lan '{}'\n}}\n".format(*m.split()) for m in moves]
    plan = cloud.plan("let declared = acme.net.Lan {}\n" + "".join(blocks))
    assert (codes(plan.errors), plan.effects) == (["state_block_conflict"], ())


@pytest.mark.parametrize(("mode", "expected"), [("OPEN", ["create b"]), ("SHUT", ["create b", "wait ready"])])
def test_a_wait_is_an_effect_only_if_it_may_have_to_wait(cloud, mode, expected):
    cloud.store(row("Lan", "a", {"mode": mode}, explicit={"kind": "leaf"}))
    text = "let a = acme.net.Lan {}\nlet ready = wait a { until = a.mode == open }\n"
    assert outline(cloud.plan(text)) == []
    plan = cloud.plan(text + "let b = acme.net.Lan { peer = ready.id }")
    assert outline(plan) == expected
    assert order(plan) == {("wait ready", "create b") for _ in expected[1:]}


def test_a_deferred_loop(cloud):
    text = "let a = acme.net.Lan {}\nlet each = for port in a.ports { acme.net.Lan { size = port } }\n"
    assert outline(cloud.plan(text)) == ["create a", "deferred_create each"]
    cloud.store(row("Lan", "each[0]", {"size": 1}))
    assert outline(cloud.plan()) == ["create a", "deferred_replace each"]
    cloud.store(row("Lan", "a", {"ports": [1, 2]}, explicit={"kind": "leaf"}), row("Lan", "each[0]", {"size": 1}))
    plan = cloud.plan(text + "let last = acme.net.Lan { size = each[1].size }")
    assert outline(plan) == ["create each[1]", "create last"]
    assert [effect.attributes for effect in plan.effects] == [{"size": 2}] * 2


def test_exports(cloud):
    cloud.store(row("Lan", "a"), exports={"same": "id-a", "other": 1, "gone": 1, "outside": "x"})
    plan = cloud.plan(
        "let a = acme.net.Lan {}\nexports {\n same = a.id\n other = true\n new = [a.id]\n outside = env('X')\n}"
    )
    assert as_json(plan)["exports"] == [
        {"name": "gone", "action": "remove", "old": 1},
        {"name": "new", "action": "add", "value": ["id-a"]},
        {"name": "other", "action": "modify", "old": 1, "value": True},
    ]
    lines = {name: place and place["line"] for name, place in as_json(plan)["export_locations"].items()}
    assert lines == {"gone": None, "new": 5, "other": 4}


def test_an_obligation_is_run_unless_its_value_is_about_to_be_replaced(cloud):
    text = "let a = acme.net.Lan { zone = 'a' }\nlet b = acme.net.Lan { size = a.ports[0] }"
    owed = [("a.ports[0]", "Int(min = 1, max = 9)", 2)]
    assert [(each.value, each.expected, each.location.line) for each in cloud.plan(text).pending_checks] == owed
    for port, warnings in ((5, []), (50, ["config_errors", "obligation_failed"])):
        cloud.store(row("Lan", "a", {"zone": "a", "ports": [port]}))
        plan = cloud.plan(text)
        assert (plan.pending_checks, plan.errors, codes(plan.warnings)) == ((), (), warnings)
    plan = cloud.plan(text.replace("'a'", "'b'"))
    assert (len(plan.pending_checks), plan.warnings) == (1, ())


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("let a = acme.net.Lan {", "config_invalid"),
        ("let m = use { source = './m' }\n#- m/main.crn\narguments {", "config_invalid"),
        ("let m = use { source = './nowhere' }\nm {}", "config_invalid"),
        ("nothing {}", "config_invalid"),
        ("let a = acme.net.Lan { note = nowhere.id }", "config_invalid"),
        ("let a = acme.net.Lan { note = cidr_subnet('x', 1, 1) }", "config_invalid"),
        ("let a = for x in nowhere.zones { acme.net.Lan { note = x } }", "config_invalid"),
        ("let a = if 1 { acme.net.Lan {} }", "config_invalid"),
        ("let a = [acme.net.Lan {}]", "config_invalid"),
        ("let a = acme.net.Lan {}\nlet a = acme.net.Lock {}", "config_invalid"),
        ("let a = acme.net.Lan { peer = b.id }\nlet b = acme.net.Lan { peer = a.id }", "dependency_cycle"),
        ("let a = acme.net.Lan { peer = a.id }", "dependency_cycle"),
    ],
)
def test_what_stops_a_plan_deletes_nothing(cloud, text, code):
    cloud.store(row("Lan", "a"))
    plan = cloud.plan(text)
    assert (codes(plan.errors), plan.effects) == ([code], ())
    assert plan.errors[0].location


@pytest.mark.parametrize(
    "text",
    [
        "let a = acme.net.Lan { size = 'big' }",
        "let a = acme.net.Lan { mode = 'OPEN' }",
        "let a = acme.net.Lan { colour = 'red' }",
        "let a = acme.net.Lan { directives { depends_on = [a, nobody] } }",
        "let a = other.net.Lan { peer = nowhere.id }",
        "let unused = cidr_subnet('x', 1, 1)\nlet a = acme.net.Lan {}",
    ],
)
def test_other_errors_only_warn(cloud, text):
    plan = cloud.plan(text)
    assert (outline(plan), codes(plan.warnings)) == (["create a"], ["config_errors"])


def test_modules_may_use_each_others_outputs(cloud):
    plan = cloud.plan("""let site = use { source = './site' }
        let one = site { other = two.id }
        let two = site { other = one.id }\n#- site/main.crn
        arguments { other: String }
        let lan = acme.net.Lan {}
        let link = acme.net.Lan { peer = other }
        attributes { id = lan.id }""")
    assert order(plan) == {("create two.lan", "create one.link"), ("create one.lan", "create two.link")}
