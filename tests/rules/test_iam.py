import json
from fnmatch import fnmatchcase
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from carina_analysis.providers.catalog import Catalog, Edition
from carina_analysis.rules.iam import policies, reference, trust
from carina_analysis.rules.iam.wildcards import SEGMENT, overlap
from carina_analysis.typesystem.types import Struct, nested_types
from tests.ide.editing import applied, fixes_at
from tests.projects import project
from tools.catalog import iam

WORLD = """
let data = awscc.s3.Bucket { bucket_name = 'acme-data' }
let logs = awscc.logs.LogGroup { log_group_name = 'app' }
"""
IDENTITY = "awscc.iam.RolePolicy {\n role_name = 'app'\n policy_name = 'p'\n policy_document = %s\n}\n"
TRUST = "aws.iam.Role {\n role_name = 'app'\n assume_role_policy_document = %s\n}\n"
BUCKET = "aws.s3.BucketPolicy {\n bucket = 'acme-data'\n policy = %s\n}\n"
ENDPOINT = "vpc_id = 'vpc-12345678' service_name = 's'"
ASSUME = "action = 'sts:AssumeRole'\n"


def document(*statements):
    return "{\n" + "".join(f"statement {{\n effect = allow\n{text}\n}}\n" for text in statements) + "}"


def grant(action, resource="'*'"):
    return f"action = {action}\nresource = {resource}\n"


def codes(directory, text):
    return project(directory, text + WORLD).codes()


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (grant("['S3:getobject', 's3:Get?bject', 's3:List*', '*', env('A')]"), ""),
        (grant("'s3:GetObjekt'"), "unknown-action"),
        (grant("'s3:Fetch*'"), "unknown-action"),
        (grant("'s3:[GP]*'"), "unknown-action"),
        (grant("'s3:TeleportObject'"), "unlisted-action"),
        (grant("'teleporter:Beam'"), "unlisted-action"),
        (grant("'iotevents:TagResource'"), "unlisted-action"),
        (grant("'lamda:InvokeFunction'"), "unknown-action"),
        (grant("'logs:DescribeLogGroups'", "'arn:aws:logs:*:*:log-group::log-stream:'"), ""),
        (grant("'logs:DescribeLogGroups'", "'arn:aws:logs:*:*:log-group:app'"), "inapplicable-action"),
        (grant("'cloudformation:Create*'", "'arn:aws:cloudformation:*:aws:transform/Include'"), ""),
        (grant("'codestar-connections:UseConnection'", "'arn:aws:codeconnections:*:*:connection/a'"), ""),
        (grant("['', 'GetObject']"), "malformed-policy malformed-policy"),
        (grant("[]"), "malformed-policy"),
        (grant("secret('s3:GetObjekt')"), ""),
        (grant("'s3:GetObject'", "data.arn"), "inapplicable-action"),
        (grant("'s3:GetObject'", '[data.arn, "${data.arn}/*"]'), ""),
        (grant("'s3:GetObject'", '[logs.arn, "${data.arn}/*"]'), "inapplicable-action"),
        (grant("'s3:GetObject'", "'arn:aws:s3:::acme-*'"), ""),
        (grant("'s3:GetObject'", "\"arn:aws:s3:::${env('B')}\""), ""),
        (grant("'s3:GetObject'", '"arn:aws:s3:::${data.bucket_name}"'), "inapplicable-action"),
        (grant("'s3:ListBucket'", '"${data.arn}/*"'), "inapplicable-action"),
        (grant("['s3:ListBucket', 's3:GetObject']", "data.arn"), "inapplicable-action"),
        (grant("['s3:ListBucket', env('A')]", "[data.arn, logs.arn]"), ""),
        (grant("'s3:*'", "data.arn"), ""),
        (grant("'s3:ListAllMyBuckets'", "data.arn"), "inapplicable-action"),
        (grant("'s3:ListAllMyBuckets'", "'arn:aws:s3:::*'"), ""),
        (grant("'logs:PutLogEvents'", "logs.arn"), ""),
        (grant("'sts:AssumeRole'", "'arn:aws:iam::111122223333:role/x'"), ""),
        (grant("'sts:AssumeRole'", "'arn:aws:iam::111122223333:user/x'"), "inapplicable-action"),
        (grant("'s3:ListBucket'", "data.bucket_name"), "wrong-kind"),
        (grant("'s3:ListBucket'", "'acme-data'"), "malformed-policy"),
        ("action = 's3:GetObject'\nnot_resource = logs.arn", ""),
        ("action = 's3:GetObject'", "malformed-policy"),
        (grant("'*'") + "not_action = 'iam:*'", "malformed-policy"),
        (grant("'*'") + "principal = '*'", "malformed-policy"),
        (grant("'*'") + "sid = 'read-all'", "malformed-policy"),
        (grant("'*'") + "condition = { string_equal = { 'aws:userid' = 'a' } }", "invalid-enum-value"),
    ],
)
def test_a_statement_of_an_identity_policy(tmp_path, statement, expected):
    assert codes(tmp_path, IDENTITY % document(statement)) == expected.split()


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (ASSUME + "principal = { service = ['states.us-east-1.amazonaws.com', 'ec2.amazonaws.com.cn'] }", ""),
        (ASSUME + "principal = { service = 'teleporter.amazonaws.com' }", ""),
        (ASSUME + "principal = { service = 'lamda.amazonaws.com' }", "unknown-principal"),
        (ASSUME + "principal = { service = 'iotevents.amazonaws.com' }", ""),
        (ASSUME + "principal = { service = 'lambda' }", "unknown-principal"),
        (ASSUME + "principal = { aws = ['*', '111122223333', 'arn:aws:iam::111122223333:role/a/b'] }", ""),
        (ASSUME + "principal = { aws = 'arn:aws:iam::111122223333:role/*' }", "unknown-principal"),
        (ASSUME + "principal = { aws = data.arn }", "wrong-kind"),
        (ASSUME + "principal = '*'", "malformed-policy"),
        (ASSUME, "malformed-policy"),
        (ASSUME + "principal = { aws = '*' }\nresource = '*'", "malformed-policy"),
        ("action = 's3:GetObject'\nprincipal = { aws = '*' }", "malformed-policy"),
    ],
)
def test_a_statement_of_a_trust_policy(tmp_path, statement, expected):
    assert codes(tmp_path, TRUST % document(statement)) == expected.split()


def test_a_bucket_policy_needs_a_principal_and_takes_any_sid(tmp_path):
    read = grant("'s3:ListBucket'", "data.arn") + "sid = 'Read all'\n"
    assert codes(tmp_path, BUCKET % document(read + "principal = '*'", read)) == ["malformed-policy"]


def test_a_sid_is_unique(tmp_path):
    assert codes(tmp_path, IDENTITY % document(*[grant("'*'") + "sid = 'A'"] * 2)) == ["malformed-policy"]


def test_a_document_in_json_is_checked(tmp_path):
    statement = {"Effect": "Allow", "Principal": "*", "Action": "s3:GetObjekt", "Condition": {"StringEqual": {}}}
    endpoint = "aws.ec2.VpcEndpoint {\n vpc_id = 'vpc-12345678'\n service_name = 's'\n policy_document = '%s'\n}\n"
    assert sorted(codes(tmp_path, endpoint % json.dumps({"Statement": [statement]}))) == [
        "malformed-policy",
        "unknown-action",
    ]
    assert codes(tmp_path, endpoint % ("[" * 5000)) == []


@pytest.mark.parametrize(
    ("action", "expected"), [("s3:GetObject", []), ("s3:GetObjekt", ["unknown-action"]), ("s3:${env('A')}", [])]
)
def test_a_document_in_json_is_checked_around_what_is_not_known(tmp_path, action, expected):
    statement = {"Effect": "Allow", "Principal": "*", "Action": action, "Resource": "${data.arn}/*"}
    text = json.dumps(json.dumps({"Statement": [statement]}))
    assert codes(tmp_path, f"aws.ec2.VpcEndpoint {{ {ENDPOINT} policy_document = {text} }}") == expected


IN_JSON = json.dumps({"Statement": {"Effect": "Allow", "Action": "s3:GetObject", "Resource": "arn:aws:s3:::a"}})


@pytest.mark.parametrize(
    "text",
    [
        f"awscc.iam.ManagedPolicy {{ policy_document = $0'{IN_JSON}' }}",
        "let all = { arns = [data.arn] }\n" + IDENTITY % document(grant("'s3:GetObject'", "all.$0arns")),
    ],
)
def test_no_suffix_is_added_to_what_only_holds_the_arn(tmp_path, text):
    (only,) = fixes_at(project(tmp_path, text + WORLD))
    assert only.diagnostic.code == "inapplicable-action" and "gnore" in only.fix.title


@pytest.mark.parametrize(
    ("parameter", "use", "argument", "expected"),
    [
        ("String", "target", "data.$0bucket_name", ["Use its `arn`"]),
        ("awscc.s3.Bucket", "target.bucket_name", "$0data", []),
    ],
)
def test_an_argument_of_the_wrong_kind_has_a_fix(tmp_path, parameter, use, argument, expected):
    module = f"arguments {{ target: {parameter} }}\n" + IDENTITY % document(grant("'s3:ListBucket'", use))
    call = f"let reader = use {{ source = './reader' }}\nlet a = reader {{ target = {argument} }}\n"
    offered = fixes_at(project(tmp_path, f"{call}{WORLD}#- /reader/main.crn\n{module}"))
    assert [each.fix.title for each in offered if each.fix.title.startswith("Use")] == expected


def test_the_inline_policies_of_a_role_count_together(tmp_path):
    inline = "policy {\n policy_name = '%s'\n policy_document = %s\n}\n"
    large = document(grant("'*'", f"'arn:aws:s3:::{'a' * 6000}'"))
    trust = document(ASSUME + "principal = { aws = '*' }")
    role = f"awscc.iam.Role {{\n role_name = 'a'\n assume_role_policy_document = {trust}\n%s}}\n"
    assert codes(tmp_path, role % (inline % ("a", large))) == []
    assert codes(tmp_path, role % (inline % ("a", large) + inline % ("b", large))) == ["policy-too-large"]


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        (IDENTITY % document(grant("'s3:$0getobjekt'")), "'s3:GetObject'"),
        (IDENTITY % document(grant("'$0stepfunctions:StartExecution'")), "'states:StartExecution'"),
        (IDENTITY % document(grant("'s3:GetObject'", "'arn:aws:s3:::$0a'")), "'arn:aws:s3:::a/*'"),
        (IDENTITY % document(grant("'s3:GetObject'", "data.$0arn")), '"${data.arn}/*"'),
        (IDENTITY % document(grant("'s3:ListBucket'", "data.$0bucket_name")), "resource = data.arn"),
        (TRUST % document(ASSUME + "principal = { service = '$0lamda.amazonaws.com' }"), "'lambda.amazonaws.com'"),
    ],
)
def test_the_first_fix_mends_it(tmp_path, text, mended):
    made = project(tmp_path, text + WORLD)
    applied(made, fixes_at(made)[0].fix)
    assert mended in made.workspace.document(made.cursor[0]).text
    assert made.codes() == []


def test_a_modules_caller_is_blamed_for_its_arguments(tmp_path):
    module = "arguments {\n actions: list(String)\n target: String\n}\n" + IDENTITY % document(
        grant("actions", "target")
    )
    calls = """
let reader = use { source = './reader' }
let a = reader { actions = ['s3:ListBuckt']  target = data.arn }
let b = reader { actions = ['s3:ListBucket']  target = logs.arn }
let c = reader { actions = ['s3:ListBucket']  target = data.arn }
"""
    made = project(tmp_path, f"{calls}{WORLD}#- /reader/main.crn\n{module}")
    found = [(d.location.path.parent, d.location.start.line, d.code) for d in made.report().diagnostics]
    assert [each[1:] for each in found if each[0] == made.root and "action" in each[2]] == [
        (1, "unknown-action"),
        (2, "inapplicable-action"),
    ]


def test_an_edit_checks_only_its_own_statement_of_a_large_policy(tmp_path, monkeypatch):
    statements = [grant("'s3:GetObject'", f"'arn:aws:s3:::b{number}/*'") for number in range(40)]
    made = project(tmp_path, IDENTITY % document(*statements))
    made.type("main.crn", "b7/*", "b7/a")
    assert made.codes() == []
    checked, check_shape = [], policies.check_shape
    monkeypatch.setattr(policies, "check_shape", lambda *given: checked.append(given) or check_shape(*given))
    made.type("main.crn", "b7/a", "b7")
    assert (made.codes(), len(checked)) == (["inapplicable-action"], 1)


@given(st.text("ab/*?", max_size=6), st.text("ab/", max_size=6))
def test_a_pattern_overlaps_a_text_that_it_matches(pattern, text):
    assert overlap(pattern, text) == overlap(text, pattern) == fnmatchcase(text, pattern)


def test_a_segment_holds_no_slash():
    assert overlap(SEGMENT, "a*") and not overlap(SEGMENT, "*/*")


def test_the_archive_is_current_and_small():
    with ZipFile(reference.PATH) as archive:
        is_current = {name: archive.read(name) for name in archive.namelist()} == iam.members()
    assert is_current, "run `python -m tools.catalog`"
    assert reference.PATH.stat().st_size < 700_000


FLOW_LOG = """
let role = %s
let flows = use { source = './flows' }
let made = flows { role_arn = role.arn }
#- /flows/main.crn
arguments { role_arn: aws.iam.Role.Arn }
let log = awscc.ec2.FlowLog {
  resource_id = 'vpc-0123456789abcdef0'
  resource_type = vpc
  deliver_logs_permission_arn = role_arn
}
"""


@pytest.mark.parametrize(
    ("principal", "is_trusted"),
    [
        ("{ service = ['ec2.amazonaws.com', 'vpc-flow-logs.amazonaws.com'] }", True),
        ("{ service = env('SERVICE') }", True),
        ("{ aws = '*' }", True),
        ("{ aws = '111122223333' }", False),
        ("{ service = 'ec2.amazonaws.com' }", False),
    ],
)
def test_a_role_must_trust_the_service_that_it_is_handed_to(tmp_path, principal, is_trusted):
    made = project(tmp_path, FLOW_LOG % (TRUST % document(f"{ASSUME}principal = {principal}")))
    assert ("untrusted-service" not in [found.code for found in made.report().diagnostics]) is is_trusted


@pytest.mark.parametrize(("service", "expected"), [("delivery.logs", []), ("vpc-flow-logs", ["untrusted-service"])])
def test_a_flow_log_to_another_account_is_delivered_by_another_service(tmp_path, service, expected):
    text = FLOW_LOG % (TRUST % document(f"{ASSUME}principal = {{ service = '{service}.amazonaws.com' }}"))
    crossing = "= role_arn\n  deliver_cross_account_role = 'arn:aws:iam::111122223333:role/delivery'"
    assert project(tmp_path, text.replace("= role_arn", crossing)).codes() == expected


def test_mending_the_trust_policy_clears_the_warning(tmp_path):
    made = project(tmp_path, FLOW_LOG % (TRUST % document(ASSUME + "principal = { service = 'ec2.amazonaws.com' }")))
    assert made.codes() == ["untrusted-service"]
    made.type("main.crn", "'ec2.", "'vpc-flow-logs.")
    assert made.codes() == []


def test_each_role_attribute_and_its_service_exist():
    provider = Catalog("awscc", Edition.LATER)
    for name, uses in trust.ASSUMED_BY.items():
        for path, service in uses.items():
            found = provider.resource(name, False).body
            for step in path.split("."):
                found = next(one for one in nested_types(found) if isinstance(one, Struct)).by_name[step].type
            assert f"{service}.amazonaws.com" in reference.index().principals, service
