import json

import pytest
from argon2.low_level import Type, hash_secret_raw

from carina_analysis.plan.formats.json import as_json
from carina_analysis.plan.formats.markdown import as_markdown
from carina_analysis.plan.formats.text import as_text
from tests.plan.cloud import codes, explicit, outline, row


def marker(value, attribute="password"):
    salt = f"carina:acme.net.Lan:a:{attribute}".encode()
    return "_secret:argon2:" + hash_secret_raw(json.dumps(value).encode(), salt, 2, 19456, 1, 32, Type.ID).hex()


def changed(cloud, body, stored, written=None, type_="acme.net.Lan"):
    provider, _, name = type_.partition(".")
    tree = explicit(stored if written is None else written)
    cloud.store(row("", "a", stored, explicit=tree, provider=provider, resource_type=name))
    return " ".join(outline(cloud.plan(f"let a = {type_} {{\n{body}\n}}"))).removeprefix("update a ")


@pytest.mark.parametrize(
    ("body", "stored", "expected"),
    [
        ("steps = ['a', 'b']", {"steps": ["b", "a"]}, "steps"),
        ("labels = ['a', 'b']", {"labels": ["b", "a"]}, ""),
        ("labels = ['a', 'a']", {"labels": ["b", "a"]}, "labels"),
        ("actions = 'a'", {"actions": ["a"]}, ""),
        ("actions = ['a', 'b']", {"actions": ["b", "a"]}, "actions"),
        ("mode = open", {"mode": "OPEN"}, ""),
        ("mode = open", {"mode": "old.name.Mode.open"}, ""),
        ("mode = open", {"mode": "SHUT"}, "mode"),
        ("size = 2", {"size": 2.0}, ""),
        ("rule { port = 1 }", {"rules": [{"port": 1, "open": False, "note": ""}]}, ""),
        ("rule { port = 1 }", {"rules": [{"port": 1, "open": True}]}, "rules"),
        ("seed = 'x'", {}, ""),
        ("note = 'x'", {}, "note"),
        ("", {"note": "x", "pinned": "x", "zone": "x"}, "note"),
        ("tags = { A = '1' }", {"tags": {"A": "1", "B": "2"}}, "tags"),
        ("note = 'y'\ndirectives { ignore_changes = [note] }", {"note": "x"}, ""),
        ("tags = { A = '2' }\ndirectives { ignore_changes = [tags.A] }", {"tags": {"A": "1"}}, ""),
    ],
)
def test_the_type_decides_what_is_a_change(cloud, body, stored, expected):
    assert changed(cloud, body, stored) == expected


def test_what_the_server_added_is_no_change(cloud):
    stored = {"tags": {"A": "1", "Owner": "cloud"}, "note": "x", "rules": [{"port": 2, "note": "n"}, {"port": 1}]}
    written = {"tags": {"A": "1"}, "rules": [{"port": 2}, {"port": 1}]}
    assert changed(cloud, "tags = { A = '1' }\nrule { port = 1 }\nrule { port = 2 }", stored, written) == ""


def test_a_field_written_in_one_item_may_be_the_servers_in_another(cloud):
    stored = {"rules": [{"port": 1, "note": "mine"}, {"port": 2, "note": "theirs"}]}
    written = {"rules": [{"port": 1, "note": "mine"}, {"port": 2}]}
    assert changed(cloud, "rules = [{ port = 2 }, { port = 1, note = 'mine' }]", stored, written) == ""
    assert changed(cloud, "rules = [{ port = 2 }, { port = 1 }]", stored, written) == "rules"


def test_writing_what_the_server_chose_is_a_change(cloud):
    assert changed(cloud, "note = 'x'", {"note": "x"}, {"size": 1}) == "note"


@pytest.mark.parametrize(
    ("body", "stored", "expected"),
    [
        ("x = [1, 2]", {"x": [2, 1]}, ""),
        ("x = 1", {"x": 1.0}, "x"),
        ("x = true", {"x": 1}, "x"),
        ("x = on", {"x": "on"}, ""),
    ],
)
def test_without_a_schema(cloud, body, stored, expected):
    assert changed(cloud, body, stored, type_="other.a.Thing") == expected


def test_default_tags_fill_in_what_is_not_written(cloud):
    provider = "provider awscc {\n region = aws.Region.us_east_1\n default_tags = { A = 'default', B = 'default' }\n}\n"
    plan = cloud.plan(provider + "let a = awscc.ec2.Vpc { tags = { A = 'own' } }\nlet b = awscc.ec2.Vpc {}")
    tags = [effect.attributes["tags"] for effect in plan.effects]
    assert tags == [{"A": "own", "B": "default"}, {"A": "default", "B": "default"}]


def test_a_secret_is_compared_by_its_hash(cloud):
    stored = {"password": marker("swordfish"), "tags": {"Key": marker("swordfish", "tags")}}
    assert changed(cloud, "password = secret('swordfish')\ntags = { Key = secret('swordfish') }", stored) == ""
    assert changed(cloud, "password = secret('swordfish')\ntags = { Key = secret('tuna') }", stored) == "tags"


@pytest.mark.parametrize("zone", ["a", "b"], ids=["update", "replacement"])
def test_no_output_has_a_secret_its_hash_or_its_earlier_plain_value(cloud, zone):
    stored = {"zone": "a", "password": marker("fish-1"), "note": "fish-2", "steps": ["fish-3"], "tags": {"K": "fish-4"}}
    cloud.store(row("Lan", "a", stored), exports={"out": "fish-5"})
    plan = cloud.plan(f"""
        let b = acme.net.Lan {{ note = "${{secret('fish-6')}}-${{a.ports[0]}}" }}
        let a = acme.net.Lan {{
          zone = '{zone}'
          password = secret('fish-7')
          note = secret('fish-8')
          steps = [secret('fish-3'), 'x']
          tags = {{ K = secret('fish-4'), L = 'x' }}
        }}
        exports {{ out = secret('fish-9') }}
    """)
    assert len(outline(plan)) == 2
    for output in (repr(plan), json.dumps(as_json(plan)), as_text(plan), as_markdown(plan)):
        assert "fish" not in output and marker("fish-1")[-20:] not in output


def test_a_hash_of_an_unknown_form_counts_as_unchanged(cloud):
    cloud.store(row("Lan", "a", {"password": "_secret:argon2-next:abc"}))
    plan = cloud.plan("let a = acme.net.Lan { password = secret('x') }")
    assert (outline(plan), codes(plan.warnings)) == ([], ["secret_unverified"])


def test_an_outside_input_counts_as_unchanged_but_hides_no_other_change(cloud):
    stored = {"zone": "z-1", "labels": ["a", "x"], "password": marker("x"), "tags": {"A": "1", "B": "2"}}
    body = "zone = \"z-${env('Z')}\"\nlabels = [env('L'), 'a']\npassword = secret(env('P'))\n"
    assert changed(cloud, body + "tags = { A = env('A'), B = '2' }", stored) == ""
    assert codes(cloud.plan().warnings) == ["input_unverified"]
    assert changed(cloud, body + "tags = { A = env('A'), B = '3' }", stored) == "tags"


def test_the_result_of_a_data_source_equals_nothing(cloud):
    cloud.store(row("Lan", "a", {"zone": "id-1"}))
    plan = cloud.plan("let image = read acme.net.Image {}\nlet a = acme.net.Lan { zone = image.id }")
    assert (outline(plan), codes(plan.warnings)) == (["-/+ a zone", "read image"], ["data_source_unread"])


def test_a_new_provider_instance_deletes_the_old_row(cloud):
    cloud.store(row("Lan", "a", {"note": "x"}))
    text = "let eu = provider acme {}\nlet a = acme.net.Lan {\n note = 'y'\n directives { provider = eu }\n}"
    assert outline(cloud.plan(text)) == ["delete a", "update a note"]
