"""Plans against a git commit: what counts as changed, when nothing has really been applied."""

import json

import pytest

from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.text import as_text
from carina_analysis.workspace.git import base
from carina_analysis.workspace.git.base import Bases
from carina_analysis.workspace.planning import finished
from tests.cli.support import write
from tests.plan.history import commit


@pytest.fixture
def compare(cloud):
    """The plan of a text against a commit of the same text, after some replacements."""

    def compare(text, *edits, root="."):
        commit(cloud.root, text)
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        write(cloud.root, text)
        return finished(Bases(cloud.workspace()).planning_steps(cloud.root / root, "main"))

    return compare


def effects(plan):
    assert plan.errors == ()
    shown = as_json(plan)["effects"]
    found = {f"{'replace' if each['replacement'] else each['kind']} {each['name']}" for each in shown}
    return sorted(found) + [f"{export.action} export {export.name}" for export in plan.exports]


LANS = """
let a = acme.net.Lan { zone = 'a' }
let b = acme.net.Lan { zone = 'b' }
let image = read acme.net.Image { }
"""
UNKNOWNS = [
    "a.id",
    "b.id",
    '"${a.id}-x"',
    '"${a.id}-y"',
    '"${a.ports[0]}"',
    '"${a.ports[1]}"',
    '"${length(a.ports)}"',
    '"${length(b.ports)}"',
    "join('-', flatten([a.steps, ['c']]))",
    "join('-', flatten([a.steps, ['d']]))",
    "upper(a.id)",
    "lower(a.id)",
    "lookup({ k = 'p' }, a.id, 'q')",
    "lookup({ k = 'r' }, a.id, 'q')",
    "image.id",
    "env('A')",
    "env('B')",
    "secret(env('A'))",
    "secret(env('B'))",
    "secret(a.id)",
    "secret('hush-one')",
    "secret('hush-two')",
    "'plain'",
]


@pytest.mark.parametrize("old", UNKNOWNS)
def test_a_value_equals_itself_and_no_other(compare, old):
    users = "".join(f"let u{n} = acme.net.Lan {{\n peer = {old} #{n}\n}}\n" for n in range(len(UNKNOWNS)))
    edits = [side for n, new in enumerate(UNKNOWNS) for side in (f"{old} #{n}\n", f"{new} #{n}\n")]
    plan = compare(LANS + users, *edits)
    assert effects(plan) == sorted(
        f"update u{n}" for n, new in enumerate(UNKNOWNS) if new not in (old, f"secret({old})")
    )
    assert "hush" not in as_text(plan) + json.dumps(as_json(plan)) + repr(plan)
    assert plan.warnings == ()


def test_an_unknown_shows_as_what_it_stands_for(compare):
    plan = compare(LANS + "let u = acme.net.Lan { peer = a.id }", "a.id", "b.id")
    assert as_json(plan)["effects"][0]["changes"] == {
        "peer": {"from": {"$unknown": "a.id"}, "to": {"$unknown": "b.id"}}
    }
    assert "as if applied; unknown values of unchanged resources count as unchanged" in plan.state


USERS = LANS + "let child = acme.net.Lan { parent = a.id }\nlet user = acme.net.Lan { peer = child.id }\n"
MOVE = "moved { from = acme.net.Lan 'a' to = acme.net.Lan 'c' }\n"
LOOP = LANS + 'let many = for (i, port) in a.ports { acme.net.Lan { size = port note = "n${i}" } }\n'
BARE_LOOP = LANS + "for port in a.ports { acme.net.Lan { zone = \"z${port}\" note = 'n' } }\n"
PREFIXED = """
let p = acme.net.Queue { name_prefix = 'q-' }
let q = acme.net.Queue { name_prefix = 'q-' }
let u = acme.net.Lan { peer = p.name }
"""
WAIT = """
let a = acme.net.Lan { }
let ready = wait a { until = a.peer == 'up' }
let u = acme.net.Lan { peer = ready.id note = 'x' }
"""
BLOCKS = f"""
let c = acme.net.Lan {{ }}
let d = acme.net.Lan {{ }}
{MOVE}
removed {{ from = acme.net.Lan 'old' }}
import {{ to = acme.net.Lan 'd' id = 'id-d' }}
"""
READ = "let i = read acme.net.Image { name = 'x' }\nlet u = acme.net.Lan { parent = i.id }"
TAGS = "provider awscc { default_tags = { Team = 'a' } }\nlet v = awscc.ec2.Vpc { }\n"
TAGS += "let w = awscc.ec2.Vpc { tags = { Peer = v.vpc_id } }"
UNTYPED = "let t = other.Thing { wait = 5min kind = fast }\nother.Part { of = t.id }\nother.Part { of = t.arn }"


@pytest.mark.parametrize(
    ("text", "edits", "expected"),
    [
        (USERS, ["zone = 'a'", "zone = 'z'"], ["replace a", "replace child", "update user"]),
        (USERS, ["zone = 'a'", "zone = 'a' note = 'n'"], ["update a"]),
        (USERS, ["let a ", MOVE + "let c ", "a.id", "c.id"], ["move c"]),
        (USERS, ["let a ", "let c ", "a.id", "c.id"], ["create c", "delete a", "replace child", "update user"]),
        (USERS, ["a = acme.net.Lan", "a = acme.net.Queue"], ["create a", "delete a", "replace child", "update user"]),
        (LOOP, [], []),
        (LOOP, ['"n$', '"m$'], ["update many[?]"]),
        (LOOP, ["size = port", "size = i"], ["update many[?]"]),
        (LOOP, ["a.ports", "b.ports"], ["deferred_replace many"]),
        (LOOP, ["let many", "# let many"], ["delete many[?]"]),
        (LOOP.replace("let many", "# let many"), ["# let many", "let many"], ["deferred_create many"]),
        (LOOP + "let u = acme.net.Lan { peer = many[0].id }", [], []),
        (BARE_LOOP, [], []),
        (LANS + "let u = acme.net.Lan { peer = a.zone }", ["zone = 'a'", ""], []),
        (PREFIXED, [], []),
        (PREFIXED, ["p.name", "q.name"], ["update u"]),
        (WAIT, ["'x'", "'y'"], ["update u"]),
        (BLOCKS, [], []),
        (BLOCKS.replace("let d", "# let d"), [], []),
        (BLOCKS.replace("let d", "# let d"), ["# let d", "let d"], ["import d"]),
        (READ, [], []),
        (READ, ["'x'", "'y'"], ["read i", "replace u"]),
        (TAGS, ["'a'", "'b'"], ["update v", "update w"]),
        (UNTYPED, [], []),
        (UNTYPED, ["5min", "6min"], ["update t"]),
        (LANS + 'exports { x = "${a.id}/x" y = b.id }', [], []),
        (LANS + 'exports { x = "${a.id}/x" y = b.id }', ["a.id", "b.id"], ["modify export x"]),
    ],
    ids=lambda each: " ".join(each) if isinstance(each, list) else "",
)
def test_effects(compare, text, edits, expected):
    assert effects(compare(text, *edits)) == expected


UPSTREAM = """\
#- net/main.crn
let a = acme.net.Lan { zone = 'a' }
exports {
  id = a.id
  same = a.id
  zone = a.zone
  both = { id = a.id, zone = a.zone }
}
#- app/main.crn
let net = upstream_state { source = '../net' }
let u = acme.net.Lan { peer = net.id note = net.zone parent = upper(net.both.id) }
"""


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([], []),
        (["net.id", "net.same", "net.zone", "'a'", "net.both.id", "net.id"], []),
        (["net.zone", "'b'"], ["update u"]),
        (["net.both.id", "net.both.zone"], ["replace u"]),
    ],
)
def test_an_upstream_has_the_exports_of_the_same_commit(compare, edits, expected):
    assert effects(compare(UPSTREAM, *edits, root="app")) == expected


def test_a_secret_that_only_the_base_has_stays_hidden(compare):
    text = "let v = for k, x in secret({ hushkey = 'hushvalue' }) { acme.net.Lan { password = x } }"
    plan = compare(text, text, "")
    assert effects(plan) == ["delete v[secret 1]"]
    assert "hush" not in json.dumps(as_json(plan))


def test_the_base_has_its_own_dialect(compare):
    text = "#- carina-ls.toml\ndialect = '0.15'\n#- main.crn\nlet v = for x in ['k'] { acme.net.Lan { } }"
    assert effects(compare(text, "0.15", "latest")) == ["create v.k", "delete v[0]"]


def test_a_base_that_has_no_plan_is_an_error(compare):
    plan = compare("let a = {", "{", "1")
    assert [error.code for error in plan.errors] == ["base_invalid"]
    assert "main.crn:1" in plan.errors[0].message and "No changes" not in as_text(plan)


def test_a_change_of_backend_is_a_warning(compare):
    plan = compare("backend local { path = 'one.json' }", "one", "two")
    assert [warning.code for warning in plan.warnings] == ["backend_changed"]


def test_a_commit_is_analysed_once_until_the_ref_moves(cloud, monkeypatch):
    made, make = [], base.make_baseline
    monkeypatch.setattr(base, "make_baseline", lambda *arguments: made.append(1) or make(*arguments))
    commit(cloud.root, "let a = acme.net.Lan { note = 'x' }")
    workspace = cloud.workspace()
    bases = Bases(workspace)
    for note, expected in (("x", []), ("y", ["update a"])):
        workspace.inputs.open(cloud.root / "main.crn", f"let a = acme.net.Lan {{ note = '{note}' }}")
        assert effects(finished(bases.planning_steps(cloud.root, "HEAD"))) == expected
    assert len(made) == 1
    commit(cloud.root, "let a = acme.net.Lan { note = 'y' }")
    assert (effects(finished(bases.planning_steps(cloud.root, "HEAD"))), len(made)) == ([], 2)


def test_without_a_repository_the_plan_is_an_error(cloud, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(cloud.root.parent))
    write(cloud.root, LANS)
    (error,) = finished(Bases(cloud.workspace()).planning_steps(cloud.root, "HEAD")).errors
    assert error.code == "base_unreadable" and "not in a git repository" in error.message


@pytest.mark.parametrize(
    "text",
    [
        "".join(f'for (i, _) in {n}.ports {{ acme.net.Lan {{ zone = "old{n}${{i}}" }} }}\n' for n in "ab"),
        "".join(f"acme.net.Lan {{ zone = \"old{n}${{env('E')}}\" }}\n" for n in "ab"),
        "".join(f"acme.net.Lan {{ zone = env('old{n}') }}\n" for n in "ab"),
        "let m = use { source = './m' }\nm { x = env('olda') }\nm { x = env('oldb') }\n"
        "#- m/main.crn\narguments { x: String }\nlet r = acme.net.Lan { zone = x }",
    ],
)
def test_no_resource_is_left_out_for_having_an_unknown_in_its_name(compare, text):
    text = f"#- main.crn\n{LANS}{text}"
    assert effects(compare(text)) == []
    kinds = [effect.kind for effect in compare(text, "old", "new").effects]
    assert (kinds.count("create"), kinds.count("delete")) == (2, 2)


PROVIDERS = """
provider awscc { region = awscc.Region.eu_west_1 }
let far = provider awscc { region = awscc.Region.us_east_1 }
let logs = awscc.logs.LogGroup { log_group_name = 'logs' }
"""


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("eu_west_1", "eu_west_2", ["`region` of the provider `awscc` changes"]),
        ("us_east_1", "us_east_2", ["`region` of the provider `far` changes"]),
        ("'logs' }", "'logs'\n directives { provider = far } }", ["it gets another provider"]),
        ("let logs", "# A comment.\nlet logs", []),
    ],
)
def test_another_region_or_provider_is_not_passed_over(compare, old, new, said):
    warnings = compare(PROVIDERS, old, new).warnings
    assert [each.message.partition(",")[0] for each in warnings if each.code == "provider_changed"] == said
