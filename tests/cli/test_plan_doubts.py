"""What a plan says where it cannot know a name or a value."""

import json

import pytest

from tests.cli.support import write
from tests.plan.today import row

START = "provider awscc { region = awscc.Region.us_east_1 }\nlet a = awscc.logs.LogGroup { log_group_name = 'a' }\n"
LOOP = "let v = for x in %s { awscc.logs.LogGroup { tags = { Key = x } } }\n"
MODULE = (
    "let m = use { source = './m' }\nlet i = m { xs = %s }\n#- m/main.crn\narguments { xs: list(String) }\n"
    + LOOP % "xs"
)
LATEST = '#- carina-ls.toml\ndialect = "latest"\n'


def plan(project, run, text):
    write(project, START + text)
    return json.loads(run("plan", "--format", "json").out)


@pytest.mark.parametrize("loop", [LOOP, MODULE])
@pytest.mark.parametrize("elements", ["[a.arn, 'b']", "['b', 'b']"])
def test_the_newest_carina_refuses_a_loop_whose_elements_are_no_keys(project, run, loop, elements):
    found = plan(project, run, loop % elements + LATEST)
    (error,) = found["errors"]
    assert (error["code"], found["effects"]) == ("config_invalid", [])
    assert "instances are named by these elements" in error["message"]


@pytest.mark.parametrize("loop", [LOOP, MODULE])
def test_an_element_that_the_state_has_is_no_error(project, run, loop):
    attributes = {"log_group_name": "a", "arn": "arn:aws:logs:us-east-1:123456789012:log-group:a"}
    stored = row("Lan", "a", attributes) | {"provider": "awscc", "resource_type": "logs.LogGroup"}
    state = {"version": 21, "exports_version": 1, "serial": 1, "lineage": "x", "carina_version": "0.15.0"}
    (project / "carina.state.json").write_text(json.dumps(state | {"resources": [stored]}))
    found = plan(project, run, loop % "[a.arn]" + LATEST)
    assert (found["errors"], [warning["code"] for warning in found["warnings"]]) == ([], ["input_unverified"])
    assert run("check").status == 0


def test_keys_that_only_carina_has_are_not_shown_as_numbers(project, run):
    found = plan(project, run, LOOP % "[env('KEY')]" + LATEST)
    assert [effect["name"] for effect in found["effects"]] == ["a"]
    assert [warning["code"] for warning in found["warnings"]] == ["input_unverified"]


def test_a_pending_input_rule_names_the_value_that_it_waits_for(project, run):
    text = "provider aws { region = aws.Region.us_east_1 }\naws.s3.Bucket { bucket = a.log_group_arn }\n"
    (owed,) = plan(project, run, text)["owed"]
    assert (owed["value"], owed["expected"]) == ("a.log_group_arn", "accepted by the provider's rule `bucket name`")
