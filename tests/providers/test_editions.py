"""The catalogue for August's providers, for later ones, and for a project that does not say which it has."""

import pytest

from carina_analysis.providers.catalog import Edition
from carina_analysis.providers.schemas import Schemas
from carina_analysis.typesystem import types as t
from tests import projects
from tests.ide.editing import labels
from tests.providers.builders import attribute, field, resource, struct, write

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


@pytest.mark.parametrize("namespace", ["aws", "awscc"])
def test_completion_keeps_the_namespace_that_was_typed(tmp_path, namespace):
    region = labels(tmp_path, f"provider awscc {{ region = {namespace}.Region.$0 }}")
    annotation = labels(tmp_path, f"provider awscc {{}}\nexports {{ id: {namespace}.ec2.Vpc.$0 = 1 }}")
    assert f"{namespace}.Region.eu_west_1" in region
    assert annotation[0] == f"{namespace}.ec2.Vpc.Id"


def test_what_either_provider_takes_is_no_error(check):
    check("""
        let a = awscc.elasticloadbalancingv2.TargetGroup {
          port = 80  protocol = tcp  vpc_id = 'vpc-0123abcd'  health_check_protocol = https
        }
        let b = awscc.elasticloadbalancingv2.TargetGroup {
          port = 80  protocol = tcp  vpc_id = 'vpc-0123abcd'  health_check_protocol = 'HTTPS'
        }
        let c = awscc.ecs.Cluster { cluster_name = 'a b' }                 # warning: [refused-value]
        let d = awscc.logs.LogGroup { retention_in_days = 31 }             # warning: [refused-value]
        let e = awscc.ecr.Repository { repository_policy_text = { Version = '2012-10-17' } }
        let f = awscc.ecr.Repository { repository_policy_text = {
          statement = { effect = allow, action = '*', principal = '*' }
        } }
        let g = awscc.ec2.SecurityGroupIngress { ip_protocol = IpProtocol.50  cidr_ip = '10.0.0.0/8' }
        let h = awscc.cloudwatch.Alarm {
          metric_name = 'a'
          statistic = 'Sum'
          period = 60
          unit = bytes_second
        }
        """)


def test_a_slip_in_a_value_that_has_two_forms_is_named(report):
    text = """
        awscc.elasticloadbalancingv2.TargetGroup { health_check_protocol = htps }
        awscc.ecr.Repository { repository_policy_text = { statement { effect = alow } } }
        exports { id: awscc.ec2.Vpc.Idd = 'x' }
        """
    protocol, effect, annotation = (one for one in report(text).diagnostics if one.severity == "error")
    assert protocol.code == effect.code == "invalid-enum-value"
    assert "`https`?" in protocol.message and "`allow`?" in effect.message
    assert "`awscc.ec2.Vpc.Id`?" in annotation.message


def test_a_look_ahead_after_a_sign_is_checked(check):
    text = """
        let admins = awscc.sso.PermissionSet {{
          instance_arn = 'arn:aws:sso:::instance/ssoins-0123456789abcdef'
          name = 'admins'
          session_duration = '{}' {}
        }}
        """
    for duration in ("PT8H", "-P1D"):
        check(text.format(duration, ""))
    for duration in ("P", "-PT", "8H"):
        check(text.format(duration, "# error: [constraint-violation]"))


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


KEYED_BUCKETS = """
    let key = awscc.kms.Key {}
    fn encrypted(reference) {
      { server_side_encryption_configuration = [{
        server_side_encryption_by_default = { sse_algorithm = aws_kms, kms_master_key_id = reference }
      }] }
    }
    let a = awscc.s3.Bucket { bucket_encryption = encrypted(key.arn) }
    let b = awscc.s3.Bucket { bucket_encryption = encrypted(key.key_id) }
    let c = awscc.ecr.Repository { encryption_configuration = { encryption_type = kms, kms_key = key.key_id } }
    """


@pytest.mark.parametrize("dialect", ["auto", "2026-08"])
def test_a_bucket_takes_its_keys_arn_or_id(report, tmp_path, dialect):
    (tmp_path / "carina-ls.toml").write_text(f'dialect = "{dialect}"\n')
    assert {one.code for one in report(KEYED_BUCKETS).diagnostics} <= {"unused-binding"}


@pytest.mark.parametrize("namespace", ["aws", "awscc"])
def test_a_keys_arn_and_id_both_fit_with_a_schema_file(check, tmp_path, namespace):
    arn, id_ = ({"type": "String", "identity": f"{namespace}.kms.Key.{kind}"} for kind in ("Arn", "Id"))
    key = resource(attribute("arn", arn, read_only=True), attribute("key_id", read_only=True), name="kms.Key")
    write(tmp_path / "own", [key, resource(attribute("either", id_), attribute("arn", arn))], "awscc")
    projects.check(
        tmp_path,
        """
        let key = awscc.kms.Key {}
        let a = awscc.net.Thing { either = key.arn }
        let b = awscc.net.Thing { either = key.key_id }
        let c = awscc.net.Thing { arn = key.key_id }  # error: [identity-mismatch]
        #- /carina-ls.toml
        schemas = ["own"]
        """,
    )


def test_a_wait_that_not_every_plugin_demands_is_only_advised(check):
    check("""
        let cdn = awscc.cloudfront.Distribution {
          distribution_config = {
            enabled = true
            default_cache_behavior = { target_origin_id = 'o', viewer_protocol_policy = allow_all }
          }
        }
        let host = cdn.domain_name                                              # warning: [uncovered-wait]
        let a = awscc.ec2.InternetGateway { tags = { Host = host } }
        let b = awscc.ec2.InternetGateway { tags = { Host = cdn.domain_name } }  # warning: [uncovered-wait]
        """)


def test_attributes_that_need_or_exclude_one_another_get_advice(check):
    check("""
        let a = awscc.ec2.Instance { subnet_id = 'subnet-0123abcd' }
        let b = awscc.ec2.Instance {
          subnet_id = 'subnet-0123abcd'                  # warning: [refused-combination]
          network_interface { device_index = '0' }
        }
        let c = awscc.events.Rule {}                     # error: [exclusive-attributes]
        """)


def test_a_type_is_called_unreleased_once_in_a_configuration(tmp_path):
    projects.check(
        tmp_path,
        """
        #- /a.crn
        let first = for name in ['a', 'b'] { awscc.sqs.Queue { queue_name = name } }  # info: [unreleased-type]
        let topic = awscc.sns.Topic {}
        #- /main.crn
        let second = awscc.sqs.Queue {}
        let disk = awscc.efs.FileSystem {}                                           # info: [unreleased-type]
        """,
    )


def test_a_guess_is_never_an_error(check):
    check("""
        let a = awscc.sqs.Queue { delay_seconds = 901 }                    # warning: [constraint-violation]
        let b = awscc.sqs.Queue { queue_name = jobs }                      # unchecked: [guessed-schema]
        let c = awscc.sns.Topic { topic_name = jobs }                      # error: [type-mismatch]
        let d = awscc.lambda.LayerVersion { content = { s3_bucket = 'a.b.c', s3_key = 'a' } }
        let e = awscc.lambda.Function {
          role = 'arn:aws:iam::123456789012:role/app'
          code = { s3_bucket = 'code.' }                                   # error: [constraint-violation]
        }
        """)


def test_the_sns_types_take_the_spellings_of_aws_only_without_a_setting(check):
    text = """
        let topic = awscc.sns.Topic {{ data_protection_policy = {{ Name = 'x' }} }} {}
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
    text = f"awscc.s3.Bucket {{ lifecycle_configuration = {{ rules = [{rule}] }} }}\n"
    (found,) = [one for one in report(text).diagnostics if one.severity == "error"]
    assert found.code == "unknown-attribute"
    assert "deprecated" in found.message and "noncurrent_days" in found.message


def test_a_schema_file_gets_that_advice_too(tmp_path):
    bucket = resource(attribute("rule", struct("Rule", field("id"))), name="s3.Bucket")
    write(tmp_path / "own", [bucket], "awscc")
    (tmp_path / "carina-ls.toml").write_text('schemas = ["own"]\n')
    text = "awscc.s3.Bucket { rule = { noncurrent_version_expiration_in_days = 1 } }\n"
    (found,) = projects.project(tmp_path, text).report().diagnostics
    assert "deprecated" in found.message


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
    accounts = [schemas.resource("aws.organizations.Account", False) for schemas in (AUGUST, LATER)]
    assert [account.default_prevent_destroy for account in accounts] == [False, True]
    record = LATER.resource("aws.route53.RecordSet", False).body
    assert {field.name for field in record.fields if field.identity == "required"} == {"hosted_zone_id", "name", "type"}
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
