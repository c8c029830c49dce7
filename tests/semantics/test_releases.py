"""What a check says depends on the release of Carina that the project runs."""

import json

import pytest

from tests.projects import project

GROUP = "awscc.logs.LogGroup"
VPC = "let vpc = awscc.ec2.Vpc { cidr_block = '10.0.0.0/16' }\n"
LOOP = f"let groups = for name in ['a', 'b'] {{ {GROUP} {{ log_group_name = name }} }}\n"
MODULE = (
    "let net = use { source = './net' }\nlet main = net {}\n"
    f"#- /net/main.crn\n{VPC}attributes {{\n  vpc = vpc\n  label = 'a'\n}}\n"
)
WAIT = "let ready = wait vpc {{\n  until = vpc.enable_dns_support == true\n  depends_on = [{0}]\n}}\n"
ROW = {"provider": "awscc", "resource_type": "logs.LogGroup", "identifier": "a", "attributes": {}}
DIALECTS = ("2026-08", "auto", "0.15", "latest")


def findings(tmp_path, text, dialect="auto"):
    made = project(tmp_path, f'{text}\n#- /carina-ls.toml\ndialect = "{dialect}"\n')
    found = made.report().diagnostics
    return [
        (d.severity.value, d.code) for d in found if d.severity in ("error", "warning") and d.code != "unused-binding"
    ]


def in_each_dialect(tmp_path, text):
    return [findings(tmp_path / dialect, text, dialect) for dialect in DIALECTS]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("missing-else", "let name = if true { 'a' }"),
        ("handle-as-value", VPC + "let all = [vpc]"),
        ("handle-as-value", VPC + "let all = { main = vpc }"),
        ("type-mismatch", VPC + "let id = vpc.vpc_id ?? secret('a')"),
        ("type-mismatch", "let word = lookup({ a = secret('a') }, 'a', 'b')"),
        (
            "invalid-condition",
            'arguments { a: String { validation { condition = a != "${a}-x" } } }',
        ),
        ("invalid-condition", 'arguments {\n  a: String\n  require a != "x", "not ${a}"\n}'),
        ("invalid-wait", "let me = read aws.sts.CallerIdentity {}\nlet w = wait me { until = me.user_id == 'a' }"),
        ("invalid-directive", VPC + GROUP + " { directives { prevent_destroy = vpc.enable_dns_support } }"),
        ("invalid-provider", "let v = '1'\nprovider awscc { version = v }"),
        (
            "invalid-source",
            "let at = 'u'\nlet up = upstream_state { source = at }\n#- /u/main.crn\nexports { a = 1 }",
        ),
        ("invalid-dependency", VPC + WAIT.format("main") + MODULE),
        ("invalid-iterable", VPC + "let each = for _ in vpc.cidr_block_associations { net {} }\n" + MODULE),
    ],
)
def test_a_rule_of_the_newest_carina_is_an_error_only_there(tmp_path, code, text):
    warning = [("warning", code)]
    august, *later = in_each_dialect(tmp_path, text)
    assert later == [warning, warning, [("error", code)]]
    assert [found for _, found in august if found != "not-portable"] == []


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("secret-exposed", "exports { token: String = secret('t') }"),
        ("resource-type-as-id", VPC + "exports { id: awscc.ec2.Vpc = vpc.vpc_id }"),
        ("type-mismatch", GROUP + " { directives { prevent_destroy = 'yes' } }"),
    ],
)
def test_a_warning_becomes_an_error_in_the_newest_carina(tmp_path, code, text):
    assert in_each_dialect(tmp_path, text) == [[("warning", code)]] * 3 + [[("error", code)]]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("handle-as-value", LOOP + "let count = length(groups)"),
        ("misplaced-block", "arguments { size: Int }\nrequire size > 0, 'positive'"),
        ("invalid-iterable", f"let groups = for days in [7, 30] {{ {GROUP} {{ retention_in_days = days }} }}"),
        ("invalid-iterable", VPC + f"let groups = for id in [vpc.vpc_id] {{ {GROUP} {{ tags = {{ Vpc = id }} }} }}"),
    ],
)
def test_sources_that_show_an_older_release_get_no_warning(tmp_path, code, text):
    assert in_each_dialect(tmp_path, text) == [[], [], [], [("error", code)]]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("invalid-backend", "backend gcs {}"),
        ("missing-attribute", "backend s3 { bucket = 'a' }"),
        ("unknown-attribute", "backend local { file = 'a' }"),
        ("type-mismatch", "backend s3 {\n bucket = 'a'\n key = 'b'\n encrypt = 'yes' }"),
        ("invalid-backend", "backend s3 {\n bucket = secret('a')\n key = 'b' }"),
        ("invalid-backend", "backend s3 {\n bucket = 'a'\n key = 'b'\n region = 1 }"),
        ("invalid-backend", VPC + "backend s3 {\n bucket = vpc.cidr_block\n key = 'b' }"),
        ("invalid-backend", "backend github {\n repository = 'a'\n branch = 'b'\n path = 'c' }"),
        ("identity-collision", f"{GROUP} {{ retention_in_days = 1 }}\n{GROUP} {{ retention_in_days = 3 }}"),
        ("identity-collision", f"for days in [1, 3] {{ {GROUP} {{ retention_in_days = days }} }}"),
        ("identity-collision", f"for _ in [1, 3] {{ {GROUP} {{ log_group_name = 'a' }} }}"),
        ("identity-collision", f"{GROUP} {{ log_group_name = 'a' }}\nif true {{ {GROUP} {{ log_group_name = 'a' }} }}"),
        ("identity-collision", "for _ in [1, 2] { net {} }\n" + MODULE),
        ("invalid-state-block", f"moved {{\n from = {GROUP} 'a'\n to = {GROUP} '_for0[1]' }}"),
    ],
)
def test_a_rule_of_0_15_is_a_warning_where_the_release_is_unknown(tmp_path, code, text):
    august, *later = in_each_dialect(tmp_path, text)
    assert ("error", code) not in august
    assert [[pair for pair in found if pair[1] != "state-unreadable"] for found in later] == [
        [("warning", code)],
        [("error", code)],
        [("error", code)],
    ]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("not-portable", LOOP + GROUP + " { directives { depends_on = [groups] } }"),
        ("not-portable", GROUP + " { directives { depends_on = [main] } }\n" + MODULE),
        ("not-portable", VPC + "exports { id: String = vpc.vpc_id }"),
        ("not-portable", "exports { region: aws.Region = aws.Region.us_east_1 }"),
        ("not-portable", GROUP + " { tags = { Region = aws.Region.us_east_1 } }"),
        (
            "identity-collision",
            "provider awscc {}\nlet us = provider awscc {}\n"
            f"{GROUP} {{ log_group_name = 'a' }}\n{GROUP} {{ log_group_name = 'a'\n directives {{ provider = us }} }}",
        ),
    ],
)
def test_what_only_august_is_known_to_refuse_is_a_warning_until_a_later_release_shows(tmp_path, code, text):
    assert in_each_dialect(tmp_path, text) == [[("warning", code)], [("warning", code)], [], []]


@pytest.mark.parametrize(
    "text",
    [
        "let t = 'dedicated'\nawscc.ec2.Vpc { cidr_block = '10.0.0.0/16', instance_tenancy = t }",
        "awscc.ec2.Vpc { cidr_block = '10.0.0.0/16', instance_tenancy = lower('DEDICATED') }",
        "awscc.ec2.Vpc { cidr_block = '10.0.0.0/16', instance_tenancy = env('TENANCY') }",
        "provider awscc { region = 'us-east-1' }",
        "let m = use { source = './m' }\nm { t = 'dedicated' }\n#- /m/main.crn\narguments { t: String }\n"
        "awscc.ec2.Vpc { cidr_block = '10.0.0.0/16', instance_tenancy = t }",
    ],
)
def test_a_string_is_refused_at_a_closed_enum_however_it_gets_there(tmp_path, text):
    error = [("error", "quoted-enum")]
    assert in_each_dialect(tmp_path, text.replace(", instance", "\n instance")) == [
        error,
        [("warning", "quoted-enum")],
        error,
        error,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "let t = dedicated\nawscc.ec2.Vpc {\n cidr_block = '10.0.0.0/16'\n instance_tenancy = t }",
        "let key = 'a'\nbackend s3 {\n bucket = env('B')\n key = key\n region = aws.Region.us_east_1 }",
        VPC + WAIT.format("main.vpc") + GROUP + " { directives { depends_on = [main.vpc] } }\n" + MODULE,
        VPC + "let ids = [vpc.vpc_id] ?? []\nlet word = lookup({ a = secret('a') }, 'a', secret('b'))",
        f"for name in ['a', 'b'] {{ {GROUP} {{ log_group_name = name }} }}",
    ],
)
def test_sound_programs_of_the_newest_carina(tmp_path, text):
    assert [pair for pair in findings(tmp_path, text, "latest") if pair[1] != "state-unreadable"] == []


def test_a_value_that_a_module_hands_out_is_no_dependency(tmp_path):
    assert findings(tmp_path, VPC + WAIT.format("main.label") + MODULE) == [("error", "invalid-dependency")]


@pytest.mark.parametrize(
    ("evidence", "release"),
    [
        ("", "latest"),
        ("#- /carina-providers.lock\nversion = 3\n", "2026-08"),
        ("#- /carina-providers.lock\nversion = 5\n", "latest"),
    ],
)
def test_the_provider_lock_is_evidence(tmp_path, evidence, release):
    made = project(tmp_path, VPC + evidence)
    decision = made.workspace.analysis(made.root).release()
    assert (decision.releases.assumed.name, "provider lock" in decision.reason) == (release, bool(evidence))


def state(version, *names):
    rows = [{**ROW, "identity": name} for name in names]
    content = {"version": version, "serial": 1, "lineage": "a", "carina_version": "0.1.0", "resources": rows}
    return f"#- /carina.state.json\n{json.dumps(content)}\n"


@pytest.mark.parametrize(
    ("rest", "names"),
    [
        ("", ["groups.a", "groups.b"]),
        ("let first = groups[0].arn", ["groups[0]", "groups[1]"]),
        ("let first = groups['a'].arn\n" + state(10), ["groups.a", "groups.b"]),
        (f"moved {{\n from = {GROUP} 'old'\n to = {GROUP} 'groups[0]' }}", ["groups[0]", "groups[1]"]),
        (state(10), ["groups[0]", "groups[1]"]),
        (state(10, "groups.a"), ["groups.a", "groups.b"]),
        ('#- /carina-ls.toml\ndialect = "0.15"', ["groups[0]", "groups[1]"]),
        (f"let more = for n in [1] {{ {GROUP} {{ retention_in_days = n }} }}", ["groups[0]", "groups[1]"]),
    ],
)
def test_a_list_loop_is_named_as_the_project_shows(tmp_path, rest, names):
    made = project(tmp_path, LOOP + rest)
    analysis = made.workspace.analysis(made.root)
    declared = analysis.facts(analysis.index.units()[0]).declared
    assert [each.naming.instance for each in declared] == names


def test_a_certificates_records_need_no_wait(tmp_path):
    text = """
let cert = aws.acm.Certificate {
  domain_name       = 'shop.example.com'
  validation_method = dns
}
let ready = wait cert { until = cert.status == issued }
let record = cert.domain_validation_options[0].resource_record
awscc.logs.LogGroup { log_group_name = record.name }
"""
    assert findings(tmp_path, text) == []


def test_a_wait_that_only_the_catalogue_asks_for_is_a_warning(tmp_path):
    text = """
let site = awscc.cloudfront.Distribution {
  distribution_config = {
    enabled                = true
    default_cache_behavior = { target_origin_id = 'o', viewer_protocol_policy = allow_all }
  }
}
awscc.logs.LogGroup { tags = { Domain = site.domain_name } }
"""
    assert findings(tmp_path, text) == [("warning", "uncovered-wait")]
