"""AWS's rules within one resource."""

import pytest

from carina_analysis.rules.constraint_data import FILE, constraints_of
from tests import projects
from tests.providers.builders import attribute, resource, write
from tools.catalog.rules.build import constraints
from tools.catalog.rules.logic import cases, simplified
from tools.catalog.rules.wording import stored_rule

QUIET = '[rules]\nunused-binding = "off"\nunreleased-type = "off"\n'


@pytest.fixture
def check(tmp_path):
    (tmp_path / "carina-ls.toml").write_text(f"extensions = true\n{QUIET}")
    return lambda text: projects.check(tmp_path, text)


@pytest.fixture
def messages(tmp_path):
    def messages(text):
        found = projects.project(tmp_path, text).report().diagnostics
        return [one.message.removeprefix("AWS will refuse this: ") for one in found if "refused" in one.code]

    return messages


def demands(schema):
    rules = [stored_rule(case) for case in simplified(cases(schema, keeps=False))]
    return [f"{rule.tests[-1].path[0]} {rule.demand}" for rule in rules if rule]


def test_the_committed_constraints_are_what_the_generator_makes():
    is_current = constraints() == FILE.read_bytes()
    assert is_current, "run `python -m tools.catalog`"
    assert FILE.stat().st_size < 500_000


def test_another_provider_has_none():
    assert constraints_of("aws.ec2.Route") and constraints_of("demo.ec2.Route") is None


def test_both_branches_of_a_condition_become_rules():
    given = {"required": ["A"], "properties": {"A": {"const": "x"}}}
    assert demands({"if": given, "then": {"required": ["B"]}, "else": {"properties": {"B": False}}}) == [
        "b must be set when `a` is 'x'",
        "b must be left out when `a` is not 'x'",
        "b must be left out when `a` is not set",
    ]


@pytest.mark.parametrize("branch", ["then", "else"])
def test_a_condition_that_is_not_understood_gives_no_rule(branch):
    assert demands({"if": {"strange": 1}, branch: {"required": ["B"]}}) == []


def test_a_test_that_does_not_matter_is_never_blamed():
    either = {"anyOf": [{"required": ["B"]}, {"not": {"required": ["B"]}}]}
    assert demands({"not": {"allOf": [{"required": ["A"]}, either]}}) == ["a must be left out"]


@pytest.mark.parametrize("provider", ["aws", "awscc"])
def test_ports_and_sources(check, provider):
    check(f"""
        let a = {provider}.ec2.SecurityGroupIngress {{
          group_id = 'sg-0a1b2c3d'  ip_protocol = icmp  from_port = 8  to_port = 0  cidr_ip = '10.0.0.0/8'
        }}
        let b = {provider}.ec2.SecurityGroupIngress {{
          group_id = 'sg-0a1b2c3d'  ip_protocol = tcp  from_port = 443
          to_port = 80                              # warning: [refused-value]
          cidr_ip = '10.0.0.0/8'
          source_security_group_id = 'sg-0a1b2c3e'  # warning: [refused-combination]
        }}
        """)


def test_messages_say_what_aws_takes(messages):
    assert messages("""
        awscc.ec2.SecurityGroupIngress { group_id = 'sg-0a1b2c3d'  ip_protocol = udp  cidr_ip = '10.0.0.0/8' }
        aws.ec2.Route { route_table_id = 'rtb-0a1b2c3d'  destination_cidr_block = '0.0.0.0/0' }
        awscc.elasticloadbalancingv2.TargetGroup { target_type = lambda  healthy_threshold_count = 11 }
        """) == [
        "`from_port` and `to_port` must be set when `ip_protocol` is 'tcp', 'udp', 6 or 17",
        "exactly 1 of `gateway_id`, `nat_gateway_id` must be set",
        "`healthy_threshold_count` must be 2 to 10",
    ]


def test_what_is_null_empty_or_unknown_breaks_nothing(check):
    check("""
        let a = awscc.ec2.Subnet {
          vpc_id = 'vpc-0a1b2c3d'  cidr_block = '10.0.0.0/24'
          availability_zone = null  availability_zone_id = 'use1-az1'
        }
        let b = awscc.elasticloadbalancingv2.LoadBalancer {
          type = network  subnets = ['subnet-0a1b2c3d']  subnet_mappings = []
        }
        let c = awscc.ecs.Cluster { cluster_name = env('NAME') }
        """)


def test_a_misspelt_attribute_is_not_also_missing(check):
    check("""
        awscc.ec2.SecurityGroupIngress {
          group_id = 'sg-0a1b2c3d'  ip_protocol = tcp  from_port = 1  cidr_ip = '10.0.0.0/8'
          to_prot = 2  # error: [unknown-attribute]
        }
        """)


def test_a_call_is_blamed_for_its_argument_and_not_for_the_module(check):
    check("""
        #- /logs/main.crn
        arguments { days: Int }
        let own = awscc.logs.LogGroup { retention_in_days = 2 }  # warning: [refused-value]
        let group = awscc.logs.LogGroup { retention_in_days = days }
        #- /main.crn
        let logs = use { source = './logs' }
        let good = logs { days = 30 }
        let bad = logs {
          days = 31  # warning: [refused-value]
        }
        """)


def test_a_block_among_many_is_found(check):
    rules = "".join(
        f"  security_group_ingress {{ ip_protocol = tcp  from_port = {port}  to_port = 99  cidr_ip = '10.0.0.0/8' }}\n"
        for port in range(40)
    )
    check(
        f"awscc.ec2.SecurityGroup {{\n  vpc_id = 'vpc-0a1b2c3d'\n  group_description = 'web'\n{rules}"
        "  security_group_ingress {\n    ip_protocol = tcp  cidr_ip = '10.0.0.0/8'  from_port = 90\n"
        "    to_port = 80  # warning: [refused-value]\n  }\n}\n"
    )


def test_the_rules_lie_over_a_schema_file(tmp_path):
    write(tmp_path / "own", [resource(attribute("role_name"), name="iam.Role")], "awscc")
    (tmp_path / "carina-ls.toml").write_text('schemas = ["own"]\n')
    projects.check(tmp_path, "awscc.iam.Role { role_name = 'a b' }  # warning: [refused-value]\n")


@pytest.mark.parametrize(
    ("expression", "problem"),
    [
        ("cron(0/15 8-17 ? JAN,jul MON-FRI *)", None),
        ("cron(0 18 ? * 6#3 2030)", None),
        ("cron(0 18 LW * ? *)", None),
        ("cron(*/5 * ? * 2L *)", None),
        ("rate(1 hour)", None),
        ("cron(0 12 * * *)", "six fields"),
        ("cron(0 12 * * * *)", "must be `?`"),
        ("cron(0 24 * * ? *)", "hours field"),
        ("cron(0 0 ? * 0 *)", "day of week field"),
        ("rate(0 minutes)", "above 0"),
        ("rate(1 hours)", "singular"),
    ],
)
def test_schedules(messages, expression, problem):
    found = messages(f"awscc.events.Rule {{ schedule_expression = '{expression}' }}\n")
    assert [problem in message for message in found] == ([True] if problem else [])


@pytest.mark.parametrize(
    ("expression", "problem"),
    [("at(2031-01-01T00:00:00)", None), ("rate(1 hours)", None), ("at(2031-02-30)", "date"), ("daily", "is written")],
)
def test_the_scheduler_takes_more(messages, expression, problem):
    found = messages(f"awscc.scheduler.Schedule {{ schedule_expression = '{expression}' }}\n")
    assert [problem in message for message in found] == ([True] if problem else [])


def test_a_table_defines_exactly_its_keys(check):
    check("""
        let a = awscc.dynamodb.Table {
          billing_mode = pay_per_request
          attribute_definition { attribute_name = 'owner'  attribute_type = s }
          key_schema { attribute_name = 'ownr'  key_type = hash }               # warning: [refused-combination]
        }
        let b = awscc.dynamodb.Table {
          billing_mode = pay_per_request
          attribute_definition { attribute_name = 'id'  attribute_type = s }
          attribute_definition { attribute_name = 'note'  attribute_type = s }  # warning: [refused-combination]
          key_schema { attribute_name = 'id'  key_type = hash }
        }
        """)
