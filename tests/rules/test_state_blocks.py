"""What `import`, `moved` and `removed` address."""

import pytest

from carina_analysis.ide.fixes.actions import actions
from tests.projects import project

DECLARED = """
let uploads = awscc.s3.Bucket { bucket_name = 'acme-uploads' }
let main = awscc.ec2.Vpc { cidr_block = '10.0.0.0/16' }
let existing = read aws.s3.Bucket { bucket = 'theirs' }
let store = use { source = './store' }
let prod = store { name = 'acme-prod' }
let names = { eu = 'acme-eu', 'us-1' = 'acme-us' }
let sites = for _, name in names { store { name = name } }
let later = for (_, name) in split(',', env('NAMES')) { awscc.s3.Bucket { bucket_name = name } }
"""
STORE = """
#- /store/main.crn
arguments { name: String }
let bucket = awscc.s3.Bucket { bucket_name = name }
"""


def moved(source, target, type_name="awscc.s3.Bucket"):
    return f'moved {{ from = {type_name} "{source}" to = {type_name} "{target}" }}\n'


def imported(type_name, name, given):
    return f"import {{ to = {type_name} '{name}' id = '{given}' }}\n"


def found(tmp_path, blocks):
    made = project(tmp_path, DECLARED + blocks + STORE)
    findings = [finding for finding, _ in made.workspace.reporter.findings(made.root / "main.crn")]
    return [(each.code, each.suggestion) for each in findings if each.severity in ("warning", "error")]


@pytest.mark.parametrize(
    "blocks",
    [
        moved("old", "uploads"),
        moved("old", "prod.bucket"),
        moved("old", "sites.eu.bucket"),
        moved("old", "sites['us-1'].bucket"),
        moved("old", "later[3]"),
        moved("old", "awscc_s3_bucket_0a1b2c3d"),
        moved("old", "store_00d000209002f408.bucket"),
        moved("old", "network", "awscc.ec2.Vpc") + "awscc.ec2.Vpc { cidr_block = '10.1.0.0/16' }",
        moved("oldest", "old") + moved("old", "uploads"),
        imported("awscc.s3.Bucket", "old", "acme") + "removed { from = awscc.s3.Bucket 'old' }",
        "removed { from = aws.s3.Bucket 'uploads' }",
        "removed { from = aws.s3.Bucket 'existing' }",
        imported("awscc.ec2.Vpc", "main", "vpc-0a1b2c3d"),
        imported("awscc.s3.Bucket", "uploads", "vpc-0a1b2c3d"),
    ],
)
def test_a_block_that_may_be_right_is_left_alone(tmp_path, blocks):
    assert found(tmp_path, blocks) == []


@pytest.mark.parametrize(
    ("blocks", "code", "suggestion"),
    [
        (moved("old", "upload"), "undeclared-target", "'uploads'"),
        (moved("old", "prod.buckett"), "undeclared-target", "'prod.bucket'"),
        (moved("old", "prd.bucket"), "undeclared-target", "'prod.bucket'"),
        (moved("old", "sites['us-2'].bucket"), "undeclared-target", "\"sites['us-1'].bucket\""),
        (moved("old", "mains"), "undeclared-target", None),
        (moved("old", "main"), "undeclared-target", None),
        (moved("prod.bucket", "uploads"), "still-declared", None),
        ("removed { from = awscc.s3.Bucket 'uploads' }", "still-declared", None),
        (imported("awscc.s3.Bukcet", "uploads", "acme"), "unknown-resource-type", "awscc.s3.Bucket"),
        (imported("awscc.ec2.Vpc", "main", "subnet-0a1b2c3d"), "wrong-import-id", None),
        (imported("awscc.s3.Bucket", "uploads", "arn:aws:s3:::acme"), "wrong-import-id", None),
    ],
)
def test_a_block_that_misses_is_reported(tmp_path, blocks, code, suggestion):
    assert found(tmp_path, blocks) == [(code, suggestion)]


def test_a_block_follows_an_edit_inside_a_module(tmp_path):
    made = project(tmp_path, DECLARED + moved("old", "prod.bucket") + STORE)
    made.type("store/main.crn", "let bucket", "let data")
    assert "undeclared-target" in made.codes()
    made.type("store/main.crn", "let data", "let bucket")
    assert "undeclared-target" not in made.codes()


def test_a_name_is_no_id(tmp_path):
    vpc = "let main = awscc.ec2.Vpc { cidr_block = '10.0.0.0/16' }\n"
    assert project(tmp_path, vpc + imported("awscc.ec2.Vpc", "main", "main-vpc")).codes() == ["wrong-import-id"]


@pytest.mark.parametrize(
    ("type_name", "left"),
    [
        ("awscc.s3.Bucket", []),
        ("awscc.ec2.Subnet", ["refused-combination"]),
        ("awscc.ec2.Vpc", []),
        ("aws.iam.Role", ["refused-value"]),
    ],
)
def test_a_fix_declares_the_imported_resource(tmp_path, type_name, left):
    """What only the user knows is left to fill in: how a subnet gets its range, and a role's name."""
    block = imported(type_name, "legacy", f"{type_name.rpartition('.')[2].lower()}-12345678")
    made = project(tmp_path, block)
    offered = actions(made.workspace, made.root / "main.crn", 0, len(block))
    ((edit,),) = [each.fix.rewrites for each in offered if each.fix.title == "Declare `legacy`"]
    made.type("main.crn", block.strip(), block.strip() + edit.text)
    assert made.codes() == left


@pytest.mark.parametrize(
    ("type_name", "given", "lines"),
    [
        ("awscc.s3.Bucket", "acme-data", ["bucket_name = 'acme-data'"]),
        ("awscc.s3.Bucket", "arn:aws:s3:::acme-data", []),
        ("awscc.ec2.InternetGateway", "igw-1", []),
        ("awscc.iam.RolePolicy", "read|app", ["policy_name = 'read'", "role_name   = 'app'"]),
    ],
)
def test_the_declared_resource_has_what_its_id_spells(tmp_path, type_name, given, lines):
    block = imported(type_name, "legacy", given)
    made = project(tmp_path, block)
    offered = actions(made.workspace, made.root / "main.crn", 0, len(block))
    ((edit,),) = [each.fix.rewrites for each in offered if each.fix.title == "Declare `legacy`"]
    assert [line.strip() for line in edit.text.strip().splitlines()[1:-1]] == lines
