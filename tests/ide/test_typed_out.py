"""Enter after a value that is typed out makes a new line, because the item that matches best changes nothing."""

import pytest

from carina_analysis.ide.completion.complete import complete
from tests.projects import project


@pytest.mark.parametrize(
    ("before", "word", "after"),
    [
        ("let a = ", "false", ""),
        ("let net = 1\nlet network = 2\nlet a = ", "net", ""),
        ("provider awscc {\n  region = ", "awscc.Region.eu_west_1", "}"),
        ("provider awscc {\n  region = ", "aws.Region.eu_west_1", "}"),
        ("awscc.ec2.Subnet {\n  availability_zone = ", "us_east_1a", "}"),
        ("awscc.ec2.Vpc {\n  instance_tenancy = ", "host", "}"),
        ("awscc.ec2.Vpc {\n  instance_tenancy = ", "InstanceTenancy.host", "}"),
        ("awscc.iam.Role {\n  assume_role_policy_document = {\n    version = ", "Version.2012_10_17", "}}"),
        ("arguments {\n  a: ", "String", "}"),
    ],
)
def test_a_finished_word_is_an_item_as_it_stands(tmp_path, before, word, after):
    made = project(tmp_path, f"{before}{word}$0\n{after}\n")
    items = complete(made.workspace, *made.cursor).items
    replaced = (len(before), len(before + word))
    assert (word, word, replaced) in [(item.filter or item.label, item.plain(), span) for item, span in items]
