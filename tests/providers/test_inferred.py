"""What the types that we derived ourselves accept, leave open and refuse."""

import shutil
from pathlib import Path

import pytest

from carina_analysis.ide.descriptions import resource_type
from carina_analysis.providers.schemas import Schemas
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.judge import judge
from carina_analysis.typesystem.provenance import doubt
from carina_analysis.typesystem.values import Evidence, Source
from carina_analysis.typesystem.verdicts import Refuted, holds
from carina_analysis.workspace import batch
from carina_analysis.workspace.workspace import Options, Workspace
from tools.catalog.owners import Owners
from tools.catalog.resources import unreleased_schema
from tools.catalog.unreleased import UnreleasedProperties

SCHEMAS = Schemas([], catalog=True)
EXAMPLES = Path(__file__).parents[2] / "examples" / "aws"


def attribute(path):
    """Of `awscc` unless it starts with `aws.`. A list stands for its items."""
    provider = "aws" if path.startswith("aws.") else "awscc"
    service, name, *steps = path.removeprefix("aws.").split(".")
    type_ = SCHEMAS.provider(provider).resource(f"{service}.{name}", False).body
    for step in steps:
        type_ = t.unfold(type_.by_name[step].type)
        type_ = t.unfold(type_.element) if isinstance(type_, t.List) else type_
    return type_


@pytest.mark.parametrize(
    ("source", "sink", "expected"),
    [
        ("s3.Bucket.arn", "lambda.Function.role", "refused"),
        ("iam.Role.role_id", "lambda.Function.role", "refused"),
        ("sqs.Queue.arn", "sns.Subscription.topic_arn", "refused"),
        ("apigatewayv2.Api.api_id", "apigateway.Stage.rest_api_id", "refused"),
        ("lambda.Function.arn", "ec2.FlowLog.deliver_logs_permission_arn", "refused"),
        ("aws.ec2.Subnet.subnet_id", "aws.ec2.RouteTable.vpc_id", "refused"),
        ("iam.Role.arn", "lambda.Function.role", "proven"),
        ("aws.iam.Role.arn", "lambda.Function.role", "proven"),
        ("aws.ec2.Vpc.vpc_id", "ec2.Subnet.vpc_id", "proven"),
        ("cognito.UserPool.user_pool_id", "cognito.UserPoolClient.user_pool_id", "proven"),
        # Plain strings.
        ("iam.Role.role_name", "lambda.Function.role", "open"),
        ("ssm.Parameter.value", "ec2.Subnet.vpc_id", "open"),
        ("apigateway.RestApi.root_resource_id", "apigateway.Method.resource_id", "open"),
        # A name or an ARN, and an id or an ARN.
        ("lambda.Function.function_name", "lambda.Permission.function_name", "open"),
        ("lambda.Function.arn", "lambda.Permission.function_name", "proven"),
        ("ecs.Cluster.cluster_name", "ecs.Service.cluster", "open"),
        ("kms.Key.key_id", "sns.Topic.kms_master_key_id", "proven"),
        ("kms.Key.arn", "rds.DbInstance.kms_key_id", "proven"),
        ("connect.Instance.arn", "connect.ApprovedOrigin.instance_id", "proven"),
        # Outputs that are a bare `aws.Arn`.
        (
            "elasticloadbalancingv2.TargetGroup.target_group_arn",
            "ecs.Service.load_balancers.target_group_arn",
            "proven",
        ),
        ("aws.acm.Certificate.certificate_arn", "apigateway.DomainName.certificate_arn", "proven"),
        ("aws.sqs.Queue.queue_arn", "lambda.EventSourceMapping.event_source_arn", "proven"),
        # One kind of id under two names.
        ("lambda.Alias.alias_arn", "lambda.Permission.function_name", "proven"),
        ("iam.ManagedPolicy.policy_arn", "iam.Role.managed_policy_arns", "proven"),
        ("kms.ReplicaKey.arn", "logs.LogGroup.kms_key_id", "proven"),
        ("identitystore.User.user_id", "sso.Assignment.principal_id", "proven"),
        ("ec2.TransitGatewayVpcAttachment.id", "ec2.TransitGatewayRoute.transit_gateway_attachment_id", "proven"),
        ("secretsmanager.Secret.id", "rds.DbProxy.auth.secret_arn", "proven"),
        ("organizations.Account.account_id", "glue.Database.catalog_id", "proven"),
    ],
)
def test_flows(source, sink, expected):
    verdict = judge(attribute(source), attribute(sink))
    assert ("refused" if isinstance(verdict, Refuted) else "proven" if holds(verdict) else "open") == expected
    assert expected == "refused" or doubt((Evidence(attribute(source), Source.SCHEMA),), attribute(sink), False) is None


def test_a_bare_arn_is_left_open_only_where_the_narrower_one_is_our_inference():
    bare = SCHEMAS.identity("aws.Arn")
    inferred, declared = (
        judge(bare, attribute(sink)) for sink in ("lambda.Function.role", "ec2.FlowLog.deliver_logs_permission_arn")
    )
    assert not isinstance(inferred, Refuted) and not holds(inferred)
    assert isinstance(declared, Refuted)


def findings(report):
    return [one.code for one in report.diagnostics if one.code not in ("unused-binding", "unreleased-type")]


def test_a_plain_output_is_doubted_only_where_the_provider_has_the_identity(report):
    zone = "let zone = awscc.route53.HostedZone {}\n"
    site = "let site = awscc.s3.Bucket {}\n"
    found = report(site + "awscc.lambda.Function {\n code = {}\n role = site.website_url\n}")
    assert (findings(found), [point.reason for point in found.unchecked]) == ([], ["after-apply"])
    assert findings(report(zone + "awscc.ec2.RouteTable { vpc_id = zone.id }")) == ["missing-identity"]


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("awscc.events.Rule { event_pattern = { detail = { state = ['up'], size = 1 } } }", []),
        ("awscc.sns.Topic { tags = { Team = 'web' } }", []),
        ("awscc.ecs.Service { cluster = 'web' }", []),
        ("awscc.ecs.Service { launch_type = 'FARGATE' }", []),
        ("awscc.ecs.Service { scheduling_strategy = deamon }", ["invalid-enum-value"]),
        ("awscc.ec2.Instance { instance_type = 'z99.huge' }", []),
        ("awscc.ec2.Instance { subnet_id = 'vpc-0123abcd' }", ["constraint-violation"]),
        ("awscc.sqs.Queue { delay_second = 1 }", ["unknown-attribute"]),
        ("awscc.sqs.Nothing {}", ["unknown-resource-type"]),
        ("aws.ec2.Vpc { cidr_block = '10.0.0.0/16'  instance_tenancy = 'default' }", ["quoted-enum"]),
        ("arguments { url: aws.sqs.Queue.Url }", []),
        ("arguments { arn: aws.acm.Certificate.Arn }", []),
        ("arguments { arn: aws.sqs.Queue.Arm }", ["unknown-type"]),
        ("aws.ec2.Vpcs {}", ["unknown-resource-type"]),
        ("aws.sns.Subscription { anything = 1 }", []),
        ("aws.sts.CallerIdentity {}", ["wrong-resource-kind"]),
        ("let b = read aws.s3.Bucket { bucket = 'logs' }\naws.s3.Bucket { bucket = b.region }", []),
        ("aws.sqs.Queue {\n queue_name = 'a.fifo'\n fifo_queue = true\n deduplication_scope = message_group\n}", []),
        ("aws.sqs.Queue {\n queue_name = 'a.fifo'\n fifo_queue = true\n deduplication_scope = 'messageGroup'\n}", []),
        ("aws.s3.BucketAcl {\n bucket = 'a'\n acl = aws.s3.BucketAcl.Acl.public_read\n}", []),
    ],
)
def test_resources(report, text, codes):
    assert findings(report(text + "\n")) == codes


def test_a_certificate_is_validated_through_its_records(report):
    text = """
let cert = aws.acm.Certificate { domain_name = 'example.com' }
for option in cert.domain_validation_options {
  aws.route53.RecordSet {
    name = option.resource_record.name
    type = option.resource_record.type
  }
}
"""
    assert [one.message for one in report(text).diagnostics if one.severity == "error"] == []


@pytest.mark.parametrize(
    ("schema", "kept"),
    [
        ({"pattern": r"^\d+$"}, True),
        ({"pattern": r"^[\\\w]+$"}, True),
        ({"pattern": r"^\\d+$"}, False),
        ({"pattern": "/^a+$/"}, False),
        ({"pattern": "^a+$", "default": "b"}, False),
    ],
)
def test_a_faulty_pattern_is_dropped(schema, kept):
    resource = {"typeName": "AWS::Demo::Thing", "handlers": {}, "properties": {"Name": {"type": "string", **schema}}}
    properties = UnreleasedProperties(resource, Owners([resource]), set())
    assert unreleased_schema(resource, properties).attributes["name"].attr_type.pattern == (
        schema["pattern"] if kept else None
    )


def test_hover_links_to_the_page():
    markup = resource_type(SCHEMAS.provider("awscc").resource("sqs.Queue", False))
    page = "https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/aws-resource-sqs-queue.html"
    assert markup.markdown.endswith(f"catalogue. [AWS's reference]({page})")
    assert markup.plain.endswith(f"catalogue. AWS's reference: {page}")


def diagnostics(directory):
    return batch.check(Workspace(Options()), batch.configurations([directory], False)).diagnostics


@pytest.mark.parametrize(
    ("example", "right", "wrong"),
    [
        ("lambda-api", "runner.arn", "artifacts.arn"),
        ("lambda-api", "function_name = handler.arn", "function_name = orders.arn"),
        ("lambda-api", "= api.api_id\n  route_key", "= proxy.integration_id\n  route_key"),
        ("ecs-service", "[apps.subnet_id]", "[vpc.vpc_id]"),
        ("ecs-service", "[tasks.group_id]", "[apps.subnet_id]"),
        ("ecs-service", "starter.arn", "logs.arn"),
        ("ecs-service", "cluster.arn", "web.task_definition_arn"),
        ("rds-database", "second.subnet_id", "vpc.vpc_id"),
        ("rds-database", "clients.group_id", "first.subnet_id"),
        ("rds-database", "storage_key.arn", "monitor.arn"),
        ("rds-database", "monitor.arn", "storage_key.arn"),
    ],
)
def test_an_example_is_clean_until_an_id_is_mixed_up(tmp_path, example, right, wrong):
    shutil.copytree(EXAMPLES, tmp_path / "aws")
    main = tmp_path / "aws" / example / "main.crn"
    assert diagnostics(main.parent) == []
    text = main.read_text(encoding="utf-8")
    main.write_text(text.replace(right, wrong), encoding="utf-8")
    errors = [(one.code, one.location.start.line) for one in diagnostics(main.parent) if one.severity == "error"]
    assert errors == [("identity-mismatch", text[: text.index(right)].count("\n"))]
