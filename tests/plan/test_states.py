"""Which state a plan is compared with."""

import json

import pytest

from carina_analysis.state.backend import S3, GitHub
from carina_analysis.state.model import unreadable
from carina_analysis.state.reader import Part, decode_state
from carina_analysis.state.remote import StateRequest
from carina_analysis.workspace.planning import plan_directory, planning_steps, remote_requests
from tests.plan.cloud import codes, outline, row, state

LAN = "let a = acme.net.Lan {}\n"
IN_S3 = "backend s3 {{\n bucket = 'b'\n key = '{}'\n}}\n"
UPSTREAM = "let up = upstream_state {{ source = './up' }}\nlet a = acme.net.Lan {{ note = {} }}\n#- up/main.crn\n"


def later(identity, kind="applied", **attributes):
    current = {"kind": kind, "identifier": "x", "attributes": attributes}
    return {"provider": "acme", "resource_type": "net.Lan", "identity": identity, "current": current}


@pytest.mark.parametrize(("text", "code"), [("{", "state_unreadable"), (state(version=99), "state_too_new")])
def test_a_state_that_cannot_be_read_is_not_an_empty_one(cloud, text, code):
    plan = cloud.plan(f"{LAN}#- carina.state.json\n{text}")
    assert (codes(plan.errors), plan.effects) == ([code], ())


def test_a_given_file_replaces_the_backend(cloud):
    cloud.plan(f"{IN_S3.format('k')}{LAN}#- copy.json\n{state(row('Lan', 'a'))}")
    plan = cloud.plan(state_file=cloud.root / "copy.json")
    assert (outline(plan), plan.state) == ([], "copy.json (version 10)")
    assert codes(cloud.plan(state_file=cloud.root / "typo.json").errors) == ["state_unreadable"]


def lock(kind, **attributes):
    return json.dumps({"backend_type": kind, "attributes": attributes})


@pytest.mark.parametrize("file", ["carina-backend.lock", ".carina/backend-lock.json"])
def test_the_lock_wins_over_the_sources(cloud, file):
    plan = cloud.plan(f"{LAN}#- {file}\n{lock('local', path='old.json')}\n#- old.json\n{state(row('Lan', 'a'))}")
    assert (outline(plan), codes(plan.warnings)) == ([], ["backend_changed"])
    assert plan.warnings[0].message.startswith(f"{file} names old.json")


@pytest.mark.parametrize("file", ["carina-backend.lock", ".carina/backend-lock.json"])
def test_a_new_lock_is_noticed(cloud, file):
    cloud.plan(f"{LAN}#- old.json\n{state(row('Lan', 'a'))}")
    workspace = cloud.workspace()
    assert outline(plan_directory(workspace, cloud.root)) == ["create a"]
    (cloud.root / file).parent.mkdir(exist_ok=True)
    (cloud.root / file).write_text(lock("local", path="old.json"))
    list(workspace.inputs.poll())
    assert outline(plan_directory(workspace, cloud.root)) == []


def test_the_lock_of_an_upstream_plays_no_part(cloud):
    files = f"#- up/carina-backend.lock\n{lock('local', path='old.json')}\n"
    files += (
        f"#- up/old.json\n{state(exports={'name': 'old'})}\n#- up/carina.state.json\n{state(exports={'name': 'new'})}"
    )
    plan = cloud.plan(UPSTREAM.format("up.name") + "exports { name = 'x' }\n" + files)
    assert (plan.effects[0].attributes, plan.warnings) == ({"note": "new"}, ())


def test_an_upstreams_state_may_be_of_any_version(cloud):
    stored = {"version": 30, "exports_version": 1, "resources": {"new": "layout"}, "exports": {"name": "x"}}
    sources = UPSTREAM.format("up.name") + "exports { name = 'y' }\n#- up/carina.state.json\n"
    assert cloud.plan(sources + json.dumps(stored)).effects[0].attributes == {"note": "x"}
    assert codes(cloud.plan(sources + json.dumps(stored | {"exports_version": 2})).errors) == ["state_too_new"]


def test_a_check_reads_the_exports_of_an_upstream_as_a_plan_does(cloud):
    stored = {"version": 30, "exports_version": 1, "resources": 0, "exports": {"range": "no range"}}
    cloud.plan(
        "let up = upstream_state { source = './up' }\nexports { range: Ipv4Cidr = up.range }\n"
        "#- up/main.crn\nexports { range: String = env('RANGE') }\n"
        f"#- up/carina-backend.lock\n{lock('local', path='old.json')}\n#- up/carina.state.json\n{json.dumps(stored)}"
    )
    workspace = cloud.workspace()
    workspace.inputs.add_configurations([cloud.root])
    workspace.queue.finish()
    (diagnostic,) = workspace.reporter.diagnostics(cloud.root / "main.crn")
    assert "no range" in diagnostic.message


def test_state_on_github_is_read_only_when_asked_for(cloud):
    settings = {"repository": "acme/infra", "branch": "state", "path": "app.json"}
    block = "".join(f" {name} = '{text}'\n" for name, text in settings.items())
    for text in (f"backend github {{\n{block}}}\n{LAN}", f"{LAN}#- carina-backend.lock\n{lock('github', **settings)}"):
        plan = cloud.plan(text)
        assert codes(plan.errors) == ["state_unreadable"] and "--remote-state" in plan.errors[0].message
        assert remote_requests(cloud.workspace(), cloud.root) == [StateRequest(GitHub(**settings))]


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("region = aws.Region.cn_north_1", S3("b", "prod/k", "cn-north-1")),
        ("region = 'cn-north-1'", S3("b", "prod/k", "cn-north-1")),
        ("region = cfg.home", S3("b", "prod/k", "eu-west-1")),
        ("region = r", S3("b", "prod/k", "eu-west-2")),
        ("region = cfg.away", S3("b", "prod/k", "eu-west-3")),
        ("region = env('REGION')", S3("b", "prod/k")),
        ("auto_create = cfg.create", S3("b", "prod/k", auto_create=False)),
    ],
)
def test_a_backends_settings_are_expressions(cloud, setting, expected):
    names = (
        "let cfg = { home = 'eu-west-1', away = aws.Region.eu_west_3, create = false, stage = 'prod' }\n"
        "let r = aws.Region.eu_west_2\n"
    )
    cloud.plan(f'backend s3 {{\n bucket = "b"\n key = "${{cfg.stage}}/k"\n {setting}\n}}\n#- names.crn\n{names}')
    assert remote_requests(cloud.workspace(), cloud.root) == [StateRequest(expected)]


def test_remote_state_is_read_only_when_asked_for(cloud):
    plan = cloud.plan(IN_S3.format("own") + UPSTREAM.format("up.name") + IN_S3.format("up") + "exports { name = 'x' }")
    assert codes(plan.errors) == ["state_unreadable"] and "--remote-state" in plan.errors[0].message
    own, up = StateRequest(S3("b", "own")), StateRequest(S3("b", "up"), Part.EXPORTS)
    stored = {own: state(row("Lan", "a", {"note": "x"})), up: state(exports={"name": "x"})}
    assert remote_requests(cloud.workspace(), cloud.root) == list(stored)
    assert outline(cloud.plan(remote=lambda backend: decode_state(stored[backend].encode()))) == []
    denied = cloud.plan(remote=lambda b: unreadable("denied") if b == up else decode_state(stored[b].encode()))
    assert [error.message for error in denied.errors] == ["the upstream `up`: denied"]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("up.names.a", "stored"),
        ("up.undeclared", "also stored"),
        ("up.later", {"$unknown": "up.later"}),
        ("up.names.b ?? 'fallback'", "fallback"),
    ],
)
def test_an_upstreams_values_come_from_its_state_alone(cloud, expression, expected):
    exports = "exports {\n names: map(String) = { a = 'source' }\n later = 'source'\n}\n#- up/carina.state.json\n"
    stored = state(exports={"names": {"a": "stored"}, "undeclared": "also stored"})
    assert cloud.plan(UPSTREAM.format(expression) + exports + stored).effects[0].attributes == {"note": expected}
    assert codes(cloud.plan(UPSTREAM.format("up.names.b") + exports + stored).errors) == ["config_invalid"]


def test_a_loop_over_an_undeclared_export_is_expanded_from_the_state(cloud):
    text = "let up = upstream_state { source = './up' }\nlet a = for x in up.zones { acme.net.Lan { zone = x } }\n"
    assert outline(cloud.plan(text + "#- up/main.crn\nexports { other = 1 }")) == ["deferred_create a"]
    assert outline(cloud.plan(f"#- up/carina.state.json\n{state(exports={'zones': ['x']})}")) == ["create a.x"]


def test_an_upstream_without_a_directory_or_a_state_only_warns(cloud):
    for text in (UPSTREAM.format("up.name").partition("#-")[0], UPSTREAM.format("up.name") + "exports { name = 'x' }"):
        plan = cloud.plan(text)
        assert outline(plan) == ["create a"] and "state_absent" in codes(plan.warnings)


def test_an_unfinished_create_gets_no_effect(cloud):
    cloud.store(later("a", "create_in_flight"), later("gone", "create_in_flight"), version=21)
    plan = cloud.plan(LAN)
    assert (outline(plan), codes(plan.warnings)) == ([], ["state_unsettled", "state_unsettled"])


def test_loops_are_named_as_in_the_state_that_is_compared_with(cloud):
    cloud.plan(f"let a = for _ in ['x'] {{ acme.net.Lan {{}} }}\n#- new.json\n{state(later('a.x'), version=21)}")
    assert outline(cloud.plan(state_file=cloud.root / "new.json")) == []


def test_a_later_state_may_have_hashed_what_we_name_otherwise(cloud):
    rows = [later(f"acme_net_lan_0000000{n}", zone=zone, parent="p") for n, zone in enumerate("bc")]
    cloud.store(*rows, version=21)
    lan = "acme.net.Lan {{\n zone = {}\n parent = 'p'\n}}\n"
    plan = cloud.plan(f"for zone in ['c'] {{ {lan.format('zone')} }}\n" + lan.format("'a'") + lan.format("'b'"))
    assert [(effect.kind, effect.attributes["zone"]) for effect in plan.effects] == [("create", "a")]


def test_unsaved_text_is_planned_in_steps_that_can_be_abandoned(cloud):
    cloud.plan(LAN)
    workspace = cloud.workspace()
    workspace.inputs.open(cloud.root / "main.crn", "".join(f"let r{n} = acme.net.Lan {{}}\n" for n in range(500)))
    next(planning_steps(workspace, cloud.root))
    workspace.inputs.replace(cloud.root / "main.crn", "let b = acme.net.Lan {}")
    assert outline(plan_directory(workspace, cloud.root)) == ["create b"]
