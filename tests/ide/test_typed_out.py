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


@pytest.mark.parametrize(
    ("typed", "wanted"), [("ec2.vpc", {"awscc.ec2.Vpc"}), ("aws.ec2.vpc", {"aws.ec2.Vpc", "awscc.ec2.Vpc"})]
)
def test_an_unused_provider_is_no_rival_until_it_is_typed(tmp_path, typed, wanted):
    made = project(tmp_path, f"provider awscc {{}}\nlet a = {typed}$0\n")
    labels = {item.label for item, _ in complete(made.workspace, *made.cursor).items}
    assert {label for label in labels if label.endswith(".ec2.Vpc")} == wanted


@pytest.mark.parametrize("word", ["for", "if", "use", "read", "wait", "upstream_state"])
def test_a_keyword_that_is_typed_out_still_has_its_snippet(tmp_path, word):
    made = project(tmp_path, f"let a = 1\n\nlet b = {word}$0")
    assert word in [item.label for item, _ in complete(made.workspace, *made.cursor).items]


@pytest.mark.parametrize("key", ["tags", "subnet_ids", "service_name"])
def test_no_item_stays_in_the_list_after_an_opening_bracket(tmp_path, key):
    made = project(tmp_path, f"let a = awscc.ec2.Subnet {{}}\nawscc.ec2.VpcEndpoint {{\n  {key} = $0\n}}\n")
    items = [item for item, _ in complete(made.workspace, *made.cursor).items]
    assert items and not [item.label for item in items if (item.filter or item.label)[0] in "{[('\""]


def test_a_module_goes_by_the_providers_of_the_workspace(tmp_path):
    caller = "provider awscc {}\nlet m = use { source = './m' }\n"
    made = project(tmp_path, caller + "#- /m/main.crn\narguments {}\nlet a = ec2.vpc$0\n")
    labels = [item.label for item, _ in complete(made.workspace, *made.cursor).items]
    assert [label for label in labels if label.endswith(".ec2.Vpc")] == ["awscc.ec2.Vpc"]
