"""The rules that plans have gained from later releases and their schemas."""

import pytest

from carina_analysis.plan import model as m
from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.mermaid import as_mermaid
from carina_analysis.plan.formats.text import as_text
from tests.plan import cloud as august
from tests.plan.cloud import codes, order, outline
from tests.plan.today import row

AWSCC = "provider awscc { region = aws.Region.us_east_1 }\n"


def directive(setting):
    return "" if setting is None else f"directives {{ prevent_destroy = {str(setting).lower()} }}"


def counted(plan):
    return {total: count for total, count in m.summary(plan).items() if count}


@pytest.mark.parametrize(("setting", "errors"), [(None, ["prevent_destroy"]), (True, ["prevent_destroy"]), (False, [])])
def test_only_an_explicit_false_lifts_the_schemas_protection(today, setting, errors):
    today.store(row("Account", "a", {"name": "old"}, setting))
    assert codes(today.plan("").errors) == errors
    assert codes(today.plan(f"let a = acme.net.Account {{\n name = 'new'\n {directive(setting)}\n}}").errors) == errors


def test_a_resource_that_its_schema_protects_can_leave_the_state(today):
    today.store(row("Account", "a"))
    assert outline(today.plan("removed { from = acme.net.Account 'a' }")) == ["remove a"]


@pytest.mark.parametrize(("old", "new"), [(None, True), (True, False), (False, None)])
def test_a_changed_directive_is_a_state_only_update(today, old, new):
    today.store(row("Lan", "a", protection=old))
    plan = today.plan(f"let a = acme.net.Lan {{ {directive(new)} }}")
    shown = {None: "unspecified", True: True, False: False}
    assert counted(plan) == {"state_update": 1}
    assert as_json(plan)["effects"][0]["changes"] == {"prevent_destroy": {"from": shown[old], "to": shown[new]}}
    assert "1 to update in the state only" in as_text(plan)
    assert outline(today.plan(f"let a = acme.net.Lan {{ {directive(old)} }}")) == []


def test_a_protection_that_only_carina_can_evaluate_is_a_warning(today):
    today.store(row("Account", "a", {"name": "old"}, protection=True))
    text = "let on = lookup({ prod = true }, env('STAGE'), false)\n"
    text += "let a = acme.net.Account {\n name = '%s'\n directives { prevent_destroy = on }\n}"
    assert outline(today.plan(text % "old")) == []
    plan = today.plan(text % "new")
    assert (outline(plan), codes(plan.warnings)) == (["-/+ a name"], ["input_unverified"])


def test_august_has_no_state_only_update(cloud):
    cloud.store(august.row("Lan", "a"))
    assert outline(cloud.plan(f"let a = acme.net.Lan {{ {directive(True)} }}")) == []


def test_an_entry_that_is_left_out_of_a_keyed_list_is_released(today):
    pool = row("Pool", "p", {"options": [{"key": key, "value": "1"} for key in ("kept", "dropped", "servers")]})
    pool["explicit"]["children"]["options"]["elements"][2] = {"kind": "unrecorded"}
    today.store(pool)
    text = "let p = acme.net.Pool { options = [{ key = 'kept', value = '%s' }] }"
    plan = today.plan(text % "1")
    (effect,) = as_json(plan)["effects"]
    assert counted(plan) == {"entry_release": 1}
    assert (effect["attribute"], effect["key"], effect["attributes"]) == ("options", "dropped", {"value": "1"})
    assert "! acme.net.Pool p" in as_text(plan) and "entry_release p" in as_mermaid(plan)
    assert counted(today.plan(text % "2")) == {"update": 1, "entry_release": 1}


def test_ignored_differences_are_counted_without_an_effect(today):
    today.store(row("Lan", "a", {"note": "old", "peer": "same"}))
    body = "note = 'new'\n peer = 'same'\n directives { ignore_changes = [note, peer] }"
    plan = today.plan(f"let a = acme.net.Lan {{\n {body}\n}}")
    assert (outline(plan), as_json(plan)["ignored"][0]["paths"]) == ([], ["note"])
    assert "acme.net.Lan a: 1 difference (note)" in as_text(plan)


@pytest.mark.parametrize(
    ("spec", "expected"),
    [("kind = 'a', size = '2'", "update d spec"), ("kind = 'b', size = '1'", "-/+ d spec")],
)
def test_a_nested_create_only_field_forces_a_replacement_only_by_changing(today, spec, expected):
    today.store(row("Disk", "d", {"spec": {"kind": "a", "size": "1"}}))
    assert outline(today.plan(f"let d = acme.net.Disk {{ spec = {{ {spec} }} }}")) == [expected]


def test_an_update_that_may_replace_says_so(today):
    today.store(row("Disk", "d", {"image": "a"}))
    assert codes(today.plan("let d = acme.net.Disk { image = 'b' }").warnings) == ["replacement_possible"]
    assert today.plan("let d = acme.net.Disk {\n image = 'a'\n note = 'n'\n}").warnings == ()


def test_a_create_only_rule_binds_only_what_is_created(today):
    text = "let b = acme.net.Bin {\n name = 'Old'\n %s\n}\n"
    assert codes(today.plan(text % "").errors) == ["input_rule"]
    assert outline(today.plan(text % "" + "import {\n to = acme.net.Bin 'b'\n id = 'Old'\n}")) == ["import b"]
    today.store(row("Bin", "b", {"name": "Old"}))
    assert outline(today.plan(text % "note = 'n'")) == ["update b note"]
    assert codes(today.plan(text % "zone = 'z'").errors) == ["input_rule"]


@pytest.mark.parametrize(
    ("type_", "attribute", "warnings"),
    [
        ("ecs.TaskDefinition", "family", []),
        ("sqs.Queue", "queue_name", []),
        ("apigateway.Resource", "path_part", ["coexistence_unknown"]),
    ],
)
def test_a_type_that_is_not_known_to_conflict_is_replaced_under_its_users(today, type_, attribute, warnings):
    today.store(row(type_, "a", {attribute: "old"}, provider="awscc"))
    user = "let user = acme.net.Lan { directives { depends_on = [a] } }"
    plan = today.plan(f"{AWSCC}let a = awscc.{type_} {{ {attribute} = 'new' }}\n{user}")
    assert outline(plan) == [f"+/- a {attribute}", "create user"]
    assert [code for code in codes(plan.warnings) if code != "config_errors"] == warnings


def test_a_wait_that_is_read_through_nested_module_outputs_is_planned(cloud):
    plan = cloud.plan("""let outer = use { source = './outer' }
let a = outer {}
let user = acme.net.Lan { peer = a.id }
#- outer/main.crn
let inner = use { source = '../inner' }
let b = inner {}
attributes { id = b.id }
#- inner/main.crn
let lan = acme.net.Lan {}
let ready = wait lan { until = lan.note == 'up' }
attributes { id = ready.id }
""")
    assert order(plan) == {("create a.b.lan", "wait a.b.ready"), ("wait a.b.ready", "create user")}


@pytest.mark.parametrize(("written", "shown"), [("/* in use */ p", "p"), ("( i,p )", "(i, p)")])
def test_a_deferred_loops_header_is_made_from_its_tree(cloud, written, shown):
    plan = cloud.plan(f"let a = acme.net.Lan {{}}\nlet r = for {written} in a.ports {{ acme.net.Lan {{ size = p }} }}")
    assert plan.effects[-1].header == f"for {shown} in a.ports"


def test_depends_on_a_modules_output_is_an_edge_to_that_resource(today):
    today.store()
    plan = today.plan("""let m = use { source = './m' }
let a = m {}
let lan = acme.net.Lan {}
let ready = wait lan {
  until = lan.note == 'up'
  depends_on = [a.handed]
}
let first = acme.net.Lan { directives { depends_on = [a.handed] } }
let second = acme.net.Lan { peer = ready.id }
#- m/main.crn
let other = acme.net.Lan {}
let inner = acme.net.Lan { directives { depends_on = [other] } }
attributes { handed = inner }
""")
    assert order(plan) == {
        ("create a.other", "create a.inner"),
        ("create a.inner", "create first"),
        ("create a.inner", "wait ready"),
        ("create lan", "wait ready"),
        ("wait ready", "create second"),
    }
