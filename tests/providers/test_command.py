"""`carina-ls schema`."""

import json
import re

import pytest

from carina_server.cli.group import dispatch


@pytest.fixture
def schema(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def schema(*arguments):
        status, (out, err) = dispatch(["schema", *arguments]), capsys.readouterr()
        return status, [re.split(r"  +", line.strip()) for line in out.splitlines()], err

    return schema


def test_list_names_each_kind_and_source(schema):
    assert schema("list", "aws.s3.Bucket")[1] == [
        ["aws.s3.Bucket", kind, "the built-in aws catalogue"] for kind in ("managed", "data source")
    ]
    assert ["awscc.sqs.Queue", "managed", "the built-in awscc catalogue, unreleased"] in schema("list", "awscc.sqs")[1]


def test_show_has_attributes_structs_and_enums(schema):
    status, lines, _ = schema("show", "awscc.lambda.Function")
    assert (status, lines[0]) == (0, ["awscc.lambda.Function (unreleased)"])
    assert ["role: aws.iam.Role.Arn (required)"] in lines
    assert lines[lines.index(["TracingConfig:"]) + 1][0].startswith("mode: aws.lambda.Function.TracingConfig.Mode")
    assert ["Values: `active`, `pass_through`."] in lines


def test_show_has_an_identity(schema):
    assert "^vpc-" in schema("show", "aws.ec2.Vpc.Id")[1][-1][0]


def test_the_projects_schemas_count(schema, tmp_path):
    attributes = {
        "id": {"name": "id", "required": False, "attr_type": {"type": "String", "identity": "demo.net.Network.Id"}},
        "name": {"name": "name", "required": False, "attr_type": {"type": "String"}},
    }
    (tmp_path / "demo.json").write_text(json.dumps([{"resource_type": "net.Network", "attributes": attributes}]))
    (tmp_path / "carina-ls.toml").write_text('schemas = ["."]')
    assert schema("list", "--no-catalog")[1] == [["demo.net.Network", "managed", "the schema file demo.json"]]
    assert schema("coverage", "demo")[1][1:] == [
        [label, "1", "1/2 (50%)", "-", "1/1 (100%)"] for label in ("demo.net", "demo, total")
    ]


def test_coverage_sets_unreleased_types_apart(schema):
    labels = [row[0] for row in schema("coverage", "awscc.kms")[1][1:]]
    assert labels == ["awscc.kms", "awscc, released", "awscc, unreleased", "awscc, total"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["show", "awscc.sqs.Queu"], "did you mean `awscc.sqs.Queue`?"),
        (["show", "..."], "there is no type `...`"),
        (["list", "awscc.nothing"], "no type's name starts with `awscc.nothing.`"),
        (["coverage", "--no-catalog"], "there are no schemas"),
    ],
)
def test_a_bad_request_is_explained(schema, arguments, message):
    status, lines, err = schema(*arguments)
    assert (status, lines) == (2, []) and message in err
