import pytest

from carina_analysis.ide.completion.triggers import opens_list
from carina_analysis.ide.hover.hover import hover
from tests.ide.editing import accepted, labels
from tests.projects import project

POLICY = "awscc.iam.RolePolicy {\n policy_document = {\n  statement {\n   %s\n  }\n }\n}\n"


@pytest.mark.parametrize(
    ("before", "label", "after"),
    [
        ("action = 's$0'", "s3:", "action = 's3:'"),
        ("action = ['s3:geto$0bjekt', 'a']", "s3:GetObject", "action = ['s3:GetObject', 'a']"),
        ("action = 'ec2:$0'", "ec2:AcceptVpcPeeringConnection", "action = 'ec2:AcceptVpcPeeringConnection'"),
        ("action = 'sqs:Se$0", "sqs:SendMessage", "action = 'sqs:SendMessage"),
        (
            "principal = { service = 'ecs-t$0' }",
            "ecs-tasks.amazonaws.com",
            "principal = { service = 'ecs-tasks.amazonaws.com' }",
        ),
        (
            "condition = { bool = { 'sec$0' = 'a' } }",
            "aws:SecureTransport",
            "condition = { bool = { 'aws:SecureTransport' = 'a' } }",
        ),
        ("condition = { string_like = { 's3:pre$0' } }", "s3:prefix", "condition = { string_like = { 's3:prefix' } }"),
    ],
)
def test_an_item_replaces_the_word_in_the_string(tmp_path, before, label, after):
    assert accepted(tmp_path, POLICY % before, label) == POLICY % after


def test_outside_a_policy_only_a_services_prefix_brings_up_actions(tmp_path):
    assert "sqs:SendMessage" in labels(tmp_path, "let actions = ['sqs:$0']\n")
    assert labels(tmp_path, "let rule = { action = 's$0' }\n") == []


@pytest.mark.parametrize(("text", "opens"), [(POLICY % "action = 's3:$0'", True), ("arguments {\n a:$0\n}\n", False)])
def test_a_colon_opens_the_list_only_in_a_policys_word(tmp_path, text, opens):
    made = project(tmp_path, text)
    assert opens_list(made.workspace, *made.cursor, ":") is opens


@pytest.mark.parametrize(
    ("entry", "shown"),
    [
        ("action = 's3:get$0object'", "Applies to object: `arn:${Partition}:s3:::${BucketName}/${ObjectName}`"),
        ("action = 'sqs:Get$0*'", "Read: `GetQueueAttributes`, `GetQueueUrl`"),
        ("action = 's3:ListAll$0MyBuckets'", "only to the resource `*`"),
        ("principal = { service = '$0lambda.amazonaws.com' }", "service principal of AWS Lambda"),
        ("condition = { string_like = { 'aws:Request$0Tag/team' = 'a' } }", "global condition key of type String"),
    ],
)
def test_hover_describes_the_word(tmp_path, entry, shown):
    made = project(tmp_path, POLICY % entry)
    assert shown in hover(made.workspace, *made.cursor).plain


def test_hover_says_nothing_of_a_secret(tmp_path):
    made = project(tmp_path, "let a = secret('s3:Get$0Object')\n")
    found = hover(made.workspace, *made.cursor)
    assert found is None or "GetObject" not in found.plain
