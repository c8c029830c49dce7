"""The one diff that all formats show, the causes of a change, and losses of data."""

import json
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carina_analysis.plan.diff.pairing import Pairing
from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.markdown import as_markdown
from carina_analysis.plan.formats.text import as_text
from carina_analysis.semantics.api import from_stored
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.equality import equal
from tests.plan.cloud import row
from tests.plan.test_diff import marker

SIGNS = {"add": "+", "remove": "-", "change": "~"}


def marked(lines):
    """The lines of a diff that are coloured."""
    keys = ("label", "old", "text", "note")
    return [
        " ".join([SIGNS[line["mark"]], *[line[key] for key in keys if key in line]])
        for line in lines
        if line["mark"] in SIGNS
    ]


def diff_of(cloud, body, stored):
    cloud.store(row("Lan", "a", stored))
    (effect,) = as_json(cloud.plan(f"let a = acme.net.Lan {{\n{body}\n}}"))["effects"]
    return effect["diff"]


@pytest.mark.parametrize(
    ("body", "stored", "expected"),
    [
        ("steps = ['a', 'x', 'b']", {"steps": ["a", "b"]}, ['+ "x"']),
        ("steps = ['b', 'a']", {"steps": ["a", "b", "a"]}, ['- "a"']),
        ("steps = ['b', 'c', 'a']", {"steps": ["a", "b", "c"]}, ['- "a"', '+ "a"']),
        ("labels = ['c', 'b', 'a']", {"labels": ["a", "b"]}, ['+ "c"']),
        ("labels = ['a', 'a']", {"labels": ["a"]}, ['+ "a"']),
        ("actions = ['a', 'b']", {"actions": "a"}, ['+ "b"']),
        ("tags = { C = '3', B = '2', A = '1' }", {"tags": {"A": "1", "B": "2"}}, ['+ C: "3"']),
        ("tags = { '$x' = '2' }", {"tags": {"$x": "1"}}, ['~ $x: "1" "2"']),
        ("tags = {}", {"tags": {"A": "1"}}, ['- A: "1"']),
        ("note = 'x'", {"peer": "y"}, ['+ note: "x"', '- peer: "y"']),
        (
            "rule { port = 2\n note = 'new' }\nrule { port = 1 }",
            {"rules": [{"port": 1, "open": False}, {"port": 2, "note": "old"}]},
            ['~ note: "old" "new"'],
        ),
        ("rule { port = 2\n open = false }", {"rules": [{"port": 1}]}, ["~ port: 1 2"]),
        ('note = \'{"b": 1, "a": 2}\'', {"note": '{"a":2,"b":1}'}, ["~ note: the same JSON, written differently"]),
        ('note = "a\\nb\\nc"', {"note": "a\nc"}, ["+ b"]),
        (
            f"note = '{'a' * 99}X{'b' * 99}'",
            {"note": "a" * 99 + "b" * 99},
            [f'- …"{"a" * 24}{"b" * 24}"…', f'+ …"{"a" * 24}X{"b" * 24}"…'],
        ),
    ],
)
def test_only_what_differs_is_marked(cloud, body, stored, expected):
    assert marked(diff_of(cloud, body, stored)) == expected


def test_a_secret_is_marked_only_if_it_differs(cloud):
    stored = {"tags": {"Same": marker("one", "tags"), "Other": marker("two", "tags")}}
    body = "tags = { Same = secret('one'), Other = secret('three') }"
    assert marked(diff_of(cloud, body, stored)) == ["~ Other: (secret) (secret)"]
    assert marked(diff_of(cloud, "steps = [secret('one'), 'x']", {"steps": [marker("one", "steps")]})) == ['+ "x"']


def test_no_line_of_a_text_that_holds_a_secret_is_shown(cloud):
    body = 'password = secret("hunter2\\nhunter3")\nnote = "a\\nb"'
    assert "hunter" not in json.dumps(diff_of(cloud, body, {"note": "a\nhunter2\nhunter3"}))


def statements(*more):
    actions = {"Read": ["s3:GetObject"], "Logs": ["logs:PutLogEvents"]}
    actions |= {"Queue": ["sqs:SendMessage", "sqs:ReceiveMessage", *more], "Keys": ["kms:Decrypt"], "Mail": ["ses:*"]}
    return [{"sid": sid, "effect": "Allow", "action": action, "resource": "*"} for sid, action in actions.items()]


def test_one_added_action_is_one_added_line_in_every_format(cloud):
    stored = {"description": "x", "policy_document": {"version": "2012-10-17", "statement": statements()}}
    cloud.store(row("", "app", stored, provider="awscc", resource_type="iam.ManagedPolicy"))
    written = ", ".join(
        "{ " + ", ".join(f"{key} = {part!r}" for key, part in statement.items()) + " }"
        for statement in statements("sqs:DeleteMessage")
    )
    plan = cloud.plan(f"""
        let app = awscc.iam.ManagedPolicy {{
          description = 'x'
          policy_document = {{ statement = [{written}], version = '2012-10-17' }}
        }}
    """)
    assert dedent(as_text(plan).split("\n\n")[1]) + "\n" == dedent("""\
        ~ awscc.iam.ManagedPolicy app
            policy_document:
              statement:
                # (2 unchanged items hidden)
                [2]
                  sid: "Queue"
                  effect: Allow
                  action:
                    # (1 unchanged item hidden)
                    "sqs:ReceiveMessage"
                  + "sqs:DeleteMessage"
                  # (1 unchanged field hidden)
                # (2 unchanged items hidden)
              # (1 unchanged field hidden)
            # (1 unchanged attribute hidden)
    """)
    assert marked(as_json(plan)["effects"][0]["diff"]) == ['+ "sqs:DeleteMessage"']
    assert [line.split() for line in as_markdown(plan).splitlines() if line.startswith(("+", "-"))] == [
        ["+", "+", '"sqs:DeleteMessage"']
    ]


def test_one_added_action_in_json_text_is_one_added_line(cloud):
    lines = diff_of(cloud, f"note = '{json.dumps(statements('sqs:*'))}'", {"note": json.dumps(statements(), indent=1)})
    assert [line["mark"] for line in lines] == ["plain", "fold", *["context"] * 3, "add", *["context"] * 3, "fold"]
    assert marked(lines)[0].split() == ["+", '"sqs:*"']


def test_a_replacement_marks_only_the_parts_that_refer_to_it(cloud):
    text = """
        let a = acme.net.Lan { zone = 'ZONE' }
        let b = acme.net.Lan {}
        let user = acme.net.Lan { tags = { A = a.id, B = b.id } }
    """
    cloud.apply(text.replace("ZONE", "one"))
    effects = as_json(cloud.plan(text.replace("ZONE", "two")))["effects"]
    (diff,) = [effect["diff"] for effect in effects if effect["name"] == "user"]
    assert marked(diff) == [f'~ A: "{cloud.rows["Lan", "a"]["attributes"]["id"]}" a.id']
    assert [line.get("is_unknown") for line in diff] == [None, True, None]


def test_an_item_that_becomes_unknown_is_one_changed_line(cloud):
    cloud.store(row("Lan", "a", {"steps": ["x", "old"]}))
    plan = as_json(cloud.plan("let b = acme.net.Lan {}\nlet a = acme.net.Lan { steps = ['x', b.id] }"))
    assert [line for effect in plan["effects"] for line in marked(effect["diff"])] == ['~ "old" b.id']


def test_the_order_of_an_exported_list_counts(cloud):
    cloud.store(exports={"out": ["a", "b", "c"]})
    assert marked(as_json(cloud.plan("exports { out = ['b', 'c', 'a'] }"))["export_diffs"]["out"]) == ['- "a"', '+ "a"']


ITEMS = st.lists(st.sampled_from("abc") | st.dictionaries(st.sampled_from("xyz"), st.integers(0, 2)), max_size=7)


@given(ITEMS, ITEMS, st.booleans())
def test_pairs_cover_each_item_once_and_show_every_difference(old, new, ordered):
    type_ = t.List(t.ANY, ordered=ordered)
    before, after = from_stored(old), from_stored(new)
    pairs = Pairing(equal).change(before, after, type_).pairs
    assert sorted(pair.old for pair in pairs if pair.old is not None) == list(range(len(old)))
    assert [pair.new for pair in pairs if pair.new is not None] == list(range(len(new)))
    assert all(old[pair.old] == new[pair.new] for pair in pairs if pair.is_same)
    assert all(pair.is_same for pair in pairs) == equal(after, before, type_)


def test_causes_lead_back_to_the_edit(cloud):
    text = """
        let m = use { source = './m' }
        let a = acme.net.Lan { zone = 'ZONE' }
        let b = acme.net.Lan { parent = a.id }
        let c = acme.net.Lan { peer = b.id }
        let inner = m { note = 'ZONE' }
        let d = acme.net.Lan { note = inner.note }
        let e = acme.net.Lan { note = "in ${d.note}" }
        let edited = acme.net.Lan { steps = [c.id, 'ZONE'] }
        #- m/main.crn
        arguments { note: String }
        let lan = acme.net.Lan { note = note }
        attributes { note = lan.note }
    """
    cloud.apply(dedent(text).replace("ZONE", "one"))
    effects = as_json(cloud.plan(dedent(text).replace("ZONE", "two")))["effects"]
    assert {
        (effect["name"], cause["attribute"], effects[cause["effect"]]["name"], cause["reason"])
        for effect in effects
        for cause in effect.get("causes", [])
    } == {
        ("b", "parent", "a", "replaced"),
        ("c", "peer", "b", "replaced"),
        ("d", "note", "inner.lan", "changed"),
        ("e", "note", "d", "changed"),
    }


def test_the_loss_of_data_is_called_out(cloud):
    cloud.store(
        row("", "files", {"bucket_name": "old"}, provider="awscc", resource_type="s3.Bucket"),
        row("", "logs", provider="awscc", resource_type="logs.LogGroup"),
        row("", "kept", provider="awscc", resource_type="sqs.Queue"),
        row("", "vpc", provider="awscc", resource_type="ec2.Vpc"),
    )
    plan = cloud.plan("""
        let files = awscc.s3.Bucket { bucket_name = 'new' }
        let kept = awscc.sqs.Queue { delay_seconds = 1 }
        let fresh = awscc.s3.Bucket {}
    """)
    lost = {each["name"]: each["data_loss"] for each in as_json(plan)["effects"] if "data_loss" in each}
    assert lost == {"files": "its objects", "logs": "its log events"}
    assert as_text(plan).count("Data loss: awscc.s3.Bucket files is destroyed, with its objects.") == 1
    assert "DATA LOSS: its log events" in as_markdown(plan)
