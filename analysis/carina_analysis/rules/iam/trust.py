"""A role that is handed to a service must trust that service.

Source: the page on its service role in each service's guide.
"""

from collections.abc import Iterator

from carina_analysis.rules.across.model import Conflict, End, Key, Others, Resource, Rule, owner_of
from carina_analysis.rules.iam.documents import Part, statements
from carina_analysis.rules.iam.principals import DOMAIN, service_name
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code

ASSUMED_BY = {
    "apigateway.Account": {"cloud_watch_role_arn": "apigateway"},
    "apigateway.Authorizer": {"authorizer_credentials": "apigateway"},
    "apigateway.Method": {"integration.credentials": "apigateway"},
    "apigatewayv2.Integration": {"credentials_arn": "apigateway"},
    "appsync.DataSource": {"service_role_arn": "appsync"},
    "backup.BackupSelection": {"backup_selection.iam_role_arn": "backup"},
    "cloudtrail.Trail": {"cloud_watch_logs_role_arn": "cloudtrail"},
    "codebuild.Project": {"service_role": "codebuild"},
    "codepipeline.Pipeline": {"role_arn": "codepipeline"},
    "config.ConfigurationRecorder": {"role_arn": "config"},
    "ec2.FlowLog": {"deliver_logs_permission_arn": "vpc-flow-logs"},
    "ecs.TaskDefinition": {"execution_role_arn": "ecs-tasks", "task_role_arn": "ecs-tasks"},
    "eks.Cluster": {"role_arn": "eks"},
    "eks.FargateProfile": {"pod_execution_role_arn": "eks-fargate-pods"},
    "eks.Nodegroup": {"node_role": "ec2"},
    "eks.PodIdentityAssociation": {"role_arn": "pods.eks"},
    "events.Rule": {"role_arn": "events", "targets.role_arn": "events"},
    "glue.Crawler": {"role": "glue"},
    "glue.Job": {"role": "glue"},
    "kinesisfirehose.DeliveryStream": {
        "extended_s3_destination_configuration.role_arn": "firehose",
        "s3_destination_configuration.role_arn": "firehose",
    },
    "lambda.Function": {"role": "lambda"},
    "logs.SubscriptionFilter": {"role_arn": "logs"},
    "pipes.Pipe": {"role_arn": "pipes"},
    "rds.DbCluster": {"monitoring_role_arn": "monitoring.rds"},
    "rds.DbInstance": {"monitoring_role_arn": "monitoring.rds"},
    "s3.Bucket": {"replication_configuration.role": "s3"},
    "scheduler.Schedule": {"target.role_arn": "scheduler"},
    "sns.Subscription": {"subscription_role_arn": "sns"},
    "stepfunctions.StateMachine": {"role_arn": "states"},
}
"""For each resource type, the attributes that take a role, and the service that assumes it."""

_TRUST_POLICY = "assume_role_policy_document"


def _role_keys(role: Resource) -> Iterator[Key]:
    yield "role", role.address


def _assumers(resource: Resource) -> dict[str, str]:
    """A flow log to Firehose in another account is delivered by a service of its own."""
    if resource.type == "ec2.FlowLog" and resource.attribute("deliver_cross_account_role"):
        return {"deliver_logs_permission_arn": "delivery.logs"}
    return ASSUMED_BY[resource.type]


def _check(resource: Resource, others: Others) -> Iterator[Conflict]:
    for path, service in _assumers(resource).items():
        for attribute in resource.attributes(path):
            role = others.first(("role", owner_of(attribute.term)))
            policy = role.attribute(_TRUST_POLICY) if role else None
            if role and policy and not _may_trust(Part(policy.value), service):
                message = f"{role.label} does not trust `{service}{DOMAIN}`, so AWS cannot use the role here"
                end = End(role, policy.path, "the role's trust policy")
                yield Conflict(Code.UNTRUSTED_SERVICE, message, attribute, (end,))


def _may_trust(policy: Part, service: str) -> bool:
    found = statements(policy)
    return not found or any(_may_admit(statement, service) for statement in found)


def _may_admit(statement: Part, service: str) -> bool:
    """Whether a statement may let a service in. One that is unknown or malformed may."""
    fields = statement.fields()
    if "effect" in fields and isinstance(effect := fields["effect"].value.data, v.Member) and effect.api == "Deny":
        return False
    if not (kinds := fields["principal"].fields() if "principal" in fields else {}):
        return True
    if "aws" in kinds and any(one.text == "*" for one in kinds["aws"].elements()):
        return True
    named = kinds["service"].elements() if "service" in kinds else []
    return any(one.text is None or service_name(one.text) in (service, None) for one in named)


RULES = {"iam.Role": Rule(_role_keys), **dict.fromkeys(ASSUMED_BY, Rule(check=_check))}
