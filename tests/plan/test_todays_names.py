"""How Carina 0.15 and later name what has no `let`, and find its rows."""

import pytest

from carina_analysis.plan import model as m
from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.markdown import as_markdown
from carina_analysis.plan.formats.text import as_text
from tests.plan import cloud as august
from tests.plan.cloud import codes, outline
from tests.plan.today import row

LOOP = "for z in ['a', 'b'] { acme.net.Lan { zone = z } }\n"
CALLS = "let site = use { source = './site' }\nfor z in %s { site { place = z } }\n"
SITE = "#- site/main.crn\narguments { place: String }\nlet lan = acme.net.Lan { zone = place }\n"


def names(plan):
    return [effect.subject.name for effect in plan.effects]


def moves(plan):
    """Where each row goes, in a plan that has nothing but moves."""
    assert not plan.errors and all(isinstance(effect, m.Move) for effect in plan.effects), outline(plan)
    return {effect.from_name: effect.subject.name for effect in plan.effects}


@pytest.mark.parametrize(
    ("made", "alone"),
    [
        (LOOP, "acme.net.Lan { zone = 'a' }\nacme.net.Lan { zone = 'b' }"),
        ("for k, z in ({ x = 'a' }) { acme.net.Lan { zone = z } }", "acme.net.Lan { zone = 'a' }"),
        ("if true { acme.net.Lan { zone = 'a' } }", "acme.net.Lan { zone = 'a' }"),
        (CALLS % "['a']" + SITE, "let site = use { source = './site' }\nsite { place = 'a' }"),
    ],
)
def test_an_instance_is_named_as_if_it_stood_alone(today, made, alone):
    first = names(today.plan(made))
    assert first and first == names(today.plan(alone))


def test_a_call_in_a_loop_has_the_name_in_carinas_own_plan(today):
    text = "let network = use { source = './m' }\nfor c in ['10.0.0.0/16'] { network { vpc_cidr = c } }\n"
    text += "#- m/main.crn\narguments { vpc_cidr: String }\nlet lan = acme.net.Lan { zone = vpc_cidr }"
    assert names(today.plan(text)) == ["network_00d000209002f408.lan"]


def test_the_order_of_elements_plays_no_part(today):
    today.create(CALLS % "['a', 'b']" + SITE)
    assert outline(today.plan(CALLS % "['b', 'a']")) == []
    assert [effect.kind for effect in today.plan(CALLS % "['c', 'b', 'a']").effects] == ["create"]


def test_august_keeps_its_positional_names(cloud):
    cloud.store(august.row("Lan", "_for0[0]", {"zone": "a"}))
    assert outline(cloud.plan(LOOP)) == ["create _for0[1]"]


@pytest.mark.parametrize("stored", ["ab", "ba"])
@pytest.mark.parametrize(("text", "old"), [(LOOP, "_for0[{}]"), (CALLS % "['a', 'b']" + SITE, "_for0[{}].lan")])
def test_old_rows_move_to_the_instance_with_their_values(today, text, old, stored):
    new = dict(zip("ab", names(today.plan(text)), strict=True))
    today.store(*[row("Lan", old.format(index), {"zone": zone}) for index, zone in enumerate(stored)])
    assert moves(today.plan()) == {old.format(index): new[zone] for index, zone in enumerate(stored)}


@pytest.mark.parametrize(
    "members",
    [
        "acme.net.Queue { peer = lan.id }",
        'acme.net.Lock { name = "a-${lan.id}" }\nacme.net.Lock { name = "b-${lan.id}" }',
        "other.net.Untyped { peer = lan.id }",
    ],
)
def test_anonymous_resources_of_a_module_are_adopted_although_their_hashes_held_the_old_name(today, members):
    august.Cloud.store(today)
    old = as_json(today.plan(CALLS % "['a', 'b']" + SITE + members))["effects"]
    rows = []
    for effect in old:
        provider, _, type_ = effect["type"].partition(".")
        known = {name: value for name, value in effect["attributes"].items() if isinstance(value, str)}
        rows.append(row(type_, effect["name"], known, provider=provider))
    today.store(*rows)
    plan = today.plan()
    moved = {effect.from_name: effect.subject for effect in plan.effects if isinstance(effect, m.Move)}
    assert moved.keys() == {effect["name"] for effect in old}
    assert all(name.startswith(f"_for0[{subject.origin.key}].") for name, subject in moved.items())
    assert m.summary(plan)["create"] == m.summary(plan)["delete"] == 0


def test_an_old_name_is_enough_where_no_value_can_be_compared(today):
    today.store(row("Lan", "_if0", {"note": "a"}))
    assert list(moves(today.plan("if true { acme.net.Lan { note = 'a' } }"))) == ["_if0"]


def test_the_plan_shows_where_an_instance_comes_from(today):
    plan = today.plan("\n" + LOOP)
    location = {"file": "main.crn", "line": 2, "column": 1}
    assert as_json(plan)["effects"][1]["origin"] == {"construct": "for", "key": 1, "location": location}
    assert "# from element 1 of the `for` at main.crn:2" in as_text(plan)


def test_instances_that_collide_stop_the_plan_only_on_a_release_that_is_known_to_hash_them(today):
    plan = today.plan("for z in ['a', 'b'] { acme.net.Lan {\n zone = 'x'\n note = z\n} }")
    assert (names(plan), codes(plan.warnings)) == (["_for0[0]", "_for0[1]"], ["identity_collision"])
    today.store()
    assert codes(today.plan().errors) == ["identity_collision"]


def test_resources_with_nothing_to_tell_them_apart_are_refused(today):
    plan = today.plan("acme.net.Lan { note = 'a' }\nacme.net.Lan { note = 'b' }")
    assert (len(plan.effects), codes(plan.warnings)) == (2, ["identity_collision"])
    today.store()
    assert codes(today.plan().errors) == ["identity_collision"]


def test_an_edit_that_changes_the_hash_is_a_move(today):
    (old,) = today.create("acme.net.Lan {\n zone = 'a'\n parent = 'p'\n}")
    plan = today.plan("acme.net.Lan {\n zone = 'b'\n parent = 'p'\n}")
    (move,) = [effect for effect in plan.effects if isinstance(effect, m.Move)]
    assert move.from_name == old["identity"]
    assert outline(plan) == [f"-/+ {move.subject.name} zone", f"move {move.subject.name}"]


def test_a_hash_that_differs_without_an_edit_is_no_move(today):
    today.store(row("Lan", "acme_net_lan_12345678", {"zone": "a"}))
    assert outline(today.plan("acme.net.Lan { zone = 'a' }")) == []


def test_only_a_declared_identity_names_a_resource(today):
    text = "acme.net.Record {\n name = '%s'\n zone = '%s'\n}\n"
    assert names(today.plan(text % ("a", "x"))) == names(today.plan(text % ("a", "y")))
    assert codes(today.plan(text % ("a", "x") + text % ("a", "y")).errors) == ["identity_collision"]
    today.store(row("Record", "acme_net_record_12345678", {"name": "a", "zone": "x"}))
    assert outline(today.plan(text % ("a", "y"))) == ["-/+ acme_net_record_12345678 zone"]
    assert [effect.kind for effect in today.plan(text % ("b", "x")).effects] == ["create", "delete"]


def test_a_new_resource_takes_no_row_of_a_loop_that_the_state_expands(today):
    lock = "acme.net.Lock {\n zone = 'z'\n name = %s\n}"
    (made,) = today.create(lock % "'p1'")
    today.store(made, row("Lan", "lan") | {"current": row("Lan", "lan", {"ports": [1]})["current"]})
    loop = "let lan = acme.net.Lan {}\nfor p in lan.ports { %s }\n" % (lock % '"p${p}"')
    assert outline(today.plan(loop)) == []
    assert [effect.kind for effect in today.plan(loop + lock % "'new'").effects] == ["create"]


def test_a_deferred_loop_absorbs_its_hashed_rows(today):
    today.store(row("Lock", "acme_net_lock_12345678", {"name": "p1"}))
    plan = today.plan('let lan = acme.net.Lan {}\nfor p in lan.ports { acme.net.Lock { name = "p${p}" } }')
    assert outline(plan) == ["create lan", "deferred_replace _ports"]


def test_rows_of_a_loop_that_only_carina_can_list_are_left_out(today):
    today.create(LOOP)
    plan = today.plan("for z in split(',', env('ZONES')) { acme.net.Lan { zone = z } }")
    assert (outline(plan), codes(plan.warnings)) == ([], ["input_unverified"])


@pytest.mark.parametrize(("stored", "warnings"), [("v[0]", ["loop_numbered"]), ("v.a", [])])
def test_a_list_loop_keeps_the_naming_of_its_rows(today, stored, warnings):
    today.store(row("Lan", stored, {"zone": "a"}))
    plan = today.plan("let v = for z in ['a'] { acme.net.Lan { zone = z } }")
    assert (outline(plan), codes(plan.warnings)) == ([], warnings)


@pytest.mark.parametrize(("elements", "use"), [("['a', 'a']", ""), ("['a']", "let first = v[0].zone")])
def test_keyed_rows_of_a_loop_that_its_sources_number_get_a_warning(today, elements, use):
    today.store(row("Lan", "v.a", {"zone": "a"}))
    plan = today.plan(f"let v = for z in {elements} {{ acme.net.Lan {{ zone = z }} }}\n{use}")
    assert any("names the instances of `v` by keys" in warning.message for warning in plan.warnings)


def test_a_delete_and_a_create_with_equal_values_get_advice(today):
    today.store(row("Lan", "old", {"zone": "a"}))
    (warning,) = today.plan("let new = acme.net.Lan { zone = 'a' }").warnings
    assert warning.code == "probable_move" and "`new` is probably `old`" in warning.message
    assert today.plan("let new = acme.net.Lan { zone = 'b' }").warnings == ()


def test_a_call_on_a_modules_argument_is_hashed_as_carina_printed(cloud):
    text = """provider awscc { region = aws.Region.ap_northeast_1 }
let m = use { source = './m' }
let a = m { net = '10.0.0.0/8' }
#- m/main.crn
arguments { net: Ipv4Cidr }
awscc.ec2.Vpc { cidr_block = cidr_subnet(net, 8, 1) }
"""
    cloud.store()
    assert names(cloud.plan(text)) == ["a.awscc_ec2_vpc_df626454"]


def test_a_plan_says_which_release_it_assumed_and_why(today):
    today.store()
    plan = today.plan("")
    release = {"name": "latest", "title": "the newest Carina", "reason": "the state has version 21"}
    assert as_json(plan)["release"] == release
    for output in (as_text(plan), as_markdown(plan)):
        assert "Assuming the newest Carina, since the state has version 21.\n" in output
