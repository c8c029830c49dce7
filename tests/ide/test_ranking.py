"""Which completion comes first, and which are left out."""

import json

import pytest
from click.testing import CliRunner

from tests.ide.editing import MODULE, NETWORK, accepted, labels, offered
from tests.projects import project
from tools.ranking.__main__ import main

WORLD = f"""{NETWORK}{MODULE}
#- /shop.crn
let uploads = awscc.s3.Bucket {{ bucket_name = 'acme-data' }}
let app = awscc.iam.Role {{ assume_role_policy_document = {{}} }}
let queues = for q in ['a', 'b'] {{ awscc.sqs.Queue {{ queue_name = q }} }}
let topics = for k, _ in ({{ red = 1, 'dark-blue' = 2 }}) {{ awscc.sns.Topic {{ topic_name = k }} }}
let m = use {{ source = './mod' }}
let call = m {{ network = vpc.vpc_id  size = 'small' }}
"""
POLICY = "awscc.iam.RolePolicy {\n  policy_document = {\n    statement {\n"
SUBNET = "awscc.ec2.Subnet {\n"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("awscc.iam.RolePolicy { role_name = $0 }", "app.role_name"),
        ("awscc.s3.Bucket { replication_configuration = { role = $0 } }", "app.arn"),
        ("awscc.s3.Bucket { replication_configuration = { rule { destination = { bucket = $0 } } } }", "uploads.arn"),
        ("awscc.iam.RolePolicy { role_name = app.$0 }", "role_name"),
        ("awscc.iam.InstanceProfile { roles = [$0] }", "app.role_name"),
        ("awscc.s3.BucketPolicy { bucket = $0 }", "uploads.bucket_name"),
        (POLICY + "action = 's3:GetObject'\nresource = $0\n}}}", "uploads.arn"),
        (POLICY + "action = 's3:GetObject'\nresource = \"${$0}/*\"\n}}}", "uploads.arn"),
        (POLICY + 'resource = "arn:aws:s3:::${$0}"\n}}}', "uploads.bucket_name"),
        (POLICY + "action = 'sqs:SendMessage'\nresource = [queues[0].arn, $0]\n}}}", "queues[1].arn"),
        ('exports {\n  site = "https://${$0}"\n}', "uploads.domain_name"),
        (
            "let api = awscc.appsync.GraphQlApi {}\nlet key = awscc.appsync.ApiKey { api_id = api.api_id }\n"
            "awscc.appsync.Resolver { api_id = $0 }",
            "api.api_id",
        ),
        ("exports {\n  role_arn = $0\n}", "app.arn"),
        (SUBNET + "vpc_id = $0\n}", "vpc.vpc_id"),
        ("for range in ['10.0.1.0/24'] {\n" + SUBNET + "cidr_block = $0\n}}", "range"),
        ("awscc.ec2.SecurityGroupIngress { from_port = $0 }", "port"),
        ("awscc.ec2.SecurityGroup { group_description = $0 }", "'…'"),
        ("awscc.sqs.Queue { delay_seconds = $0 }", "number"),
        ("let broken = absent\nawscc.sqs.Queue { delay_seconds = $0 }", "number"),
        (
            "awscc.sqs.Queue { delay_seconds = $0 }\n"
            "let nets = for c in ['a'] {\n" + SUBNET + "vpc_id = vpc.vpc_id\ncidr_block =\n}\n}",
            "number",
        ),
        (
            "let blue = awscc.ec2.Vpc {}\nlet green = awscc.ec2.Vpc {}\nlet blue_a = " + SUBNET + "vpc_id = $0}",
            "blue.vpc_id",
        ),
    ],
)
def test_what_comes_first(tmp_path, text, first):
    found = labels(tmp_path, text + WORLD)
    assert found[0] == first, found


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        (
            "awscc.lambda.EventSourceMapping { event_source_arn = $0 }",
            "queues[0].arn queues[1].arn topics.red.topic_arn topics['dark-blue'].topic_arn",
            "uploads.bucket_name_prefix app.permissions_boundary queues[0].kms_master_key_id",
        ),
        ("awscc.ec2.SecurityGroupIngress { from_port = $0 }", "min max length", "vpc.ipv4_netmask_length map"),
        ("awscc.ec2.SecurityGroupIngress { from_port = vpc.$0 }", "ipv4_netmask_length", ""),
        (SUBNET + "vpc_id = $0\n}", "lookup", "min max map"),
        (SUBNET + "map_public_ip_on_launch = $0\n}", "lookup", "min max map"),
        (SUBNET + "tags = $0\n}", "map", "min max"),
        ("let a = " + SUBNET + "vpc_id = $0\n}\nlet b = a.vpc_id\nlet c = b", "vpc.vpc_id", "b c"),
    ],
)
def test_what_is_offered(tmp_path, text, present, absent):
    found = set(labels(tmp_path, text + WORLD))
    assert set(present.split()) <= found and found.isdisjoint(absent.split()), found


@pytest.mark.parametrize("text", ["awscc.ec2.SecurityGroup {\n  $0\n}", "let keys = 1\nlet a = $0", POLICY + "$0}}}"])
def test_no_label_comes_twice(tmp_path, text):
    found = labels(tmp_path, text + WORLD)
    assert found and len(found) == len(set(found))


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("awscc.ec2.Vpc { cidr_block = '10.1.0.0/16'  instance_tenancy = $0 }", "dedicated"),
        ("let host = 1\nawscc.ec2.Vpc { cidr_block = '10.1.0.0/16'  instance_tenancy = $0 }", "InstanceTenancy.host"),
        ("awscc.iam.Role { assume_role_policy_document = { version = $0 } }", "Version.2012_10_17"),
        ("let us = provider awscc { region = $0 }", "aws.Region.us_east_1"),
    ],
)  # fmt: skip
def test_an_enum_is_inserted_in_its_shortest_valid_spelling(tmp_path, text, label):
    result = accepted(tmp_path / "before", text + NETWORK, label)
    found = project(tmp_path / "after", result + NETWORK).report().diagnostics
    assert [each.code for each in found if each.code not in ("unused-binding", "refused-combination")] == []


def stored(*rows):
    common = {"provider": "awscc", "identifier": "x", "attributes": {}}
    resources = [{**common, "resource_type": kind, "identity": name} for kind, name in rows]
    state = {"version": 10, "serial": 1, "lineage": "l", "carina_version": "0", "resources": resources}
    return f"#- /carina.state.json\n{json.dumps(state)}\n"


STATE = stored(("ec2.Vpc", "vpc"), ("ec2.Vpc", "old"), ("ec2.Subnet", "web"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("moved { from = awscc.ec2.Vpc '$0' }", ["old", "vpc"]),
        ("removed { from = awscc.ec2.Vpc 'o$0' }", ["old"]),
        ("moved { to = awscc.ec2.Subnet '$0' }", ["call.inner", "web"]),
        ("import { to = awscc.sqs.Queue 'queues$0' }", ["queues[0]", "queues[1]"]),
    ],
)
def test_names_in_state_blocks(tmp_path, text, expected):
    assert labels(tmp_path, text + WORLD + STATE) == expected


def test_a_whole_address_is_inserted(tmp_path):
    assert labels(tmp_path, "removed { from = $0 }" + WORLD + STATE)[0] == "awscc.ec2.Vpc 'old'"
    result = accepted(tmp_path, "import { to = awscc.sns.Topic 'to$0p' }" + WORLD, "topics['dark-blue']")
    assert result == "import { to = awscc.sns.Topic 'topics[\\'dark-blue\\']' }\n"


@pytest.mark.parametrize("text", ["moved { from = $0 }", "moved { to = $0 }", "exports { queue_arn = $0 }"])
def test_the_keys_of_a_secret_map_are_not_offered(tmp_path, text):
    loop = "\nlet all = for k, _ in secret({ hunter2 = 1 }) { awscc.sqs.Queue {} }"
    items = offered(tmp_path, text + loop + NETWORK + stored(("sqs.Queue", "all.hunter2"), ("ec2.Vpc", "vpc")))[1].items
    assert items and not any("hunter2" in item.label for item, _ in items)


def test_the_measuring_tool_tells_a_hit_from_a_miss(tmp_path):
    twins = "let a = awscc.ec2.Vpc {}\nlet b = awscc.ec2.Vpc {}\n"
    project(tmp_path, twins + "exports {\n  a_vpc_id = a.vpc_id\n  b_vpc_id = a.vpc_id\n}\n")
    output = CliRunner().invoke(main, [str(tmp_path), "--misses"]).output
    assert "b_vpc_id = a.vpc_id lost to b.vpc_id" in output
    assert "2 references,  50% first, 100% in the first three" in output
