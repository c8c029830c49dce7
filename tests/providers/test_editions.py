"""The catalogue for August's providers, for later ones, and for a project that does not say which it has."""

import pytest

from carina_analysis.providers.catalog import Edition
from carina_analysis.providers.schemas import Schemas
from carina_analysis.typesystem import types as t
from tests import projects

AUGUST, LATER = (Schemas([], True, edition=edition) for edition in (Edition.AUGUST, Edition.LATER))


@pytest.fixture
def check(tmp_path):
    def check(text, dialect="auto"):
        rules = '[rules]\nunused-binding = "off"\nunreleased-type = "off"\n'
        (tmp_path / "carina-ls.toml").write_text(f'dialect = "{dialect}"\n{rules}')
        return projects.check(tmp_path, text)

    return check


def test_both_namespaces_are_one_unless_the_setting_is_august(check):
    text = """
        provider awscc {{ region = awscc.Region.eu_west_1 }} {}
        let net = awscc.ec2.Vpc {{
          cidr_block = '10.0.0.0/16'
          instance_tenancy = awscc.ec2.Vpc.InstanceTenancy.dedicated {}
        }}
        exports {{ id: awscc.ec2.Vpc.Id = net.vpc_id }} {}
        """
    check(text.format("", "", ""))
    check(
        text.format("# warning: [region-namespace]", "# error: [invalid-enum-value]", "# error: [unknown-type]"),
        "2026-08",
    )


def test_what_either_provider_takes_is_no_error(check):
    check("""
        let a = awscc.elasticloadbalancingv2.TargetGroup { health_check_protocol = https }
        let b = awscc.elasticloadbalancingv2.TargetGroup { health_check_protocol = 'HTTPS' }
        let c = awscc.elasticloadbalancingv2.TargetGroup { port = 70000 }  # warning: [constraint-violation]
        let d = awscc.logs.LogGroup { retention_in_days = 31 }             # warning: [constraint-violation]
        let e = awscc.ecr.Repository { repository_policy_text = { Version = '2012-10-17' } }
        let f = awscc.ecr.Repository { repository_policy_text = { statement = { effect = allow } } }
        let g = awscc.ec2.SecurityGroupIngress { ip_protocol = IpProtocol.50 }
        let h = awscc.route53.HostedZone { tags = { Team = 'dns' } }
        let i = awscc.wafv2.WebAclAssociation { resource_arn = a.target_group_arn }  # error: [missing-attribute]
        """)


def test_a_keys_arn_and_id_both_fit_where_aws_takes_either(check):
    check("""
        let key = awscc.kms.Key {}
        let role = read aws.sts.CallerIdentity {}
        let a = awscc.ecs.Cluster { configuration = { execute_command_configuration = { kms_key_id = key.arn } } }
        let b = awscc.ecs.Cluster { configuration = { execute_command_configuration = { kms_key_id = key.key_id } } }
        let c = awscc.sqs.Queue { kms_master_key_id = key.key_id }
        let d = awscc.logs.LogGroup { kms_key_id = key.key_id }            # error: [identity-mismatch]
        let e = awscc.sqs.Queue { kms_master_key_id = role.account_id }    # error: [identity-mismatch]
        """)


def test_a_guess_is_never_an_error(check):
    check("""
        let a = awscc.sqs.Queue { delay_seconds = 901 }                    # warning: [constraint-violation]
        let b = awscc.sqs.Queue { queue_name = jobs }                      # unchecked: [guessed-schema]
        let c = awscc.sns.Topic { topic_name = jobs }                      # error: [undefined-name]
        let d = awscc.lambda.LayerVersion { content = { s3_bucket = 'a.b.c', s3_key = 'a' } }
        let e = awscc.lambda.Function {
          role = 'arn:aws:iam::123456789012:role/app'
          code = { s3_bucket = 'code.' }                                   # error: [constraint-violation]
        }
        """)


def test_the_sns_types_take_the_spellings_of_aws_only_without_a_setting(check):
    text = """
        let topic = awscc.sns.Topic {{ data_protection_policy = 'x' }} {}
        let mail = awscc.sns.Subscription {{
          topic_arn = 'arn:aws:sns:eu-west-1:123456789012:news'
          protocol = 'email' {}
        }}
        """
    check(text.format("# error: [unknown-attribute]", "# error: [quoted-enum]"), "latest")
    check(text.format("# unchecked: [bad-schema]", ""))


def test_a_new_buckets_name_is_checked(check):
    check("""
        let a = aws.s3.Bucket { bucket = 'my.bucket-1' }
        let b = aws.s3.Bucket { bucket = 'my_bucket' }   # warning: [constraint-violation]
        let c = aws.s3.Bucket { bucket = 'xn--a' }       # warning: [constraint-violation]
        """)


def test_a_field_that_the_provider_leaves_out_names_its_successor(report):
    rule = "{ status = enabled, noncurrent_version_expiration_in_days = 1 }"
    (found,) = report(f"awscc.s3.Bucket {{ lifecycle_configuration = {{ rules = [{rule}] }} }}\n").diagnostics
    assert found.code == "unknown-attribute"
    assert "deprecated" in found.message and "noncurrent_days" in found.message


@pytest.mark.parametrize(
    ("name", "in_august", "later"),
    [
        ("awscc.route53.HostedZone", "no", "yes"),
        ("awscc.ec2.SecurityGroup", "no", "group_name"),
        ("awscc.s3.BucketPolicy", "bucket", "no"),
        ("awscc.sns.Subscription", "unknown", "no"),
        ("awscc.ecs.TaskDefinition", "yes", "yes"),
        ("awscc.sqs.Queue", "queue_name", "queue_name"),
        ("awscc.efs.FileSystem", "unknown", "unknown"),
        ("aws.route53.RecordSet", "unknown", "no"),
    ],
)
def test_coexistence(name, in_august, later):
    found = [schemas.resource(name, False) for schemas in (AUGUST, LATER)]
    assert [one.unique_name or one.coexistence for one in found] == [in_august, later]


def test_protection_and_declared_identities():
    for name in ("aws.organizations.Account", "awscc.organizations.Account"):
        assert [schemas.resource(name, False).default_prevent_destroy for schemas in (AUGUST, LATER)] == [False, True]
    budget = LATER.resource("awscc.budgets.Budget", False).body.by_name["budget"]
    name = t.unfold(budget.type).by_name["budget_name"]
    assert (budget.create_only, name.create_only, name.identity) == (False, True, "required")


def test_an_unreleased_type_is_replaced_as_cloudformation_replaces_it():
    def fields(name):
        return LATER.resource(f"awscc.{name}", False).body.by_name

    group = fields("ecs.CapacityProvider")["auto_scaling_group_provider"]
    assert not group.create_only
    assert [field.name for field in group.type.fields if field.create_only] == ["auto_scaling_group_arn"]
    assert fields("ec2.Instance")["block_device_mappings"].may_replace
    assert fields("evidently.Segment")["description"].create_only
