"""What AWS's documentation says and its schemas do not. An entry is `owner:kind`, or an owner alone for any kind."""

import re
from collections.abc import Mapping

from carina_analysis.typesystem.identifiers import Identifier, Kind
from tools.catalog.identifiers.strings import String

AWS_TYPES = {"acm.Certificate": "certificatemanager.Certificate"}
"""The types of the `aws` provider that `awscc` calls otherwise."""

COMMON_NOUNS = {
    r"role": "iam.Role",
    r"(?<!table_)(?<!vector_)bucket": "s3.Bucket s3express.DirectoryBucket s3.AccessPoint",
    r"kms(_master)?(_key)?": "kms.Key kms.Alias",
    r"lambda(_function)?": "lambda.Function",
    r"sns(_topic)?": "sns.Topic",
    r"sqs(_queue)?": "sqs.Queue",
    r"subnet": "ec2.Subnet",
    r"vpc": "ec2.Vpc",
    r"(?<!db_)(?<!cache_)(?<!cluster_)security_group": "ec2.SecurityGroup",
    r"allocation": "ec2.Eip",
    r"log_group": "logs.LogGroup",
    r"instance_profile": "iam.InstanceProfile",
    r"managed_policy": "iam.Policy",
    r"acm_certificate": "certificatemanager.Certificate",
    r"auto_?scaling_group": "autoscaling.AutoScalingGroup",
    r"delivery_stream": "kinesisfirehose.DeliveryStream",
    r"event_bus": "events.EventBus",
    r"hosted_zone": "route53.HostedZone",
    r"identity_pool": "cognito.IdentityPool",
    r"ipam_pool": "ec2.IpamPool",
    r"launch_template": "ec2.LaunchTemplate",
    r"load_balancer": "elasticloadbalancingv2.LoadBalancer elasticloadbalancing.LoadBalancer",
    r"log_stream": "logs.LogStream",
    r"state_machine": "stepfunctions.StateMachine",
    r"target_group": "elasticloadbalancingv2.TargetGroup vpclattice.TargetGroup",
    r"user_pool": "cognito.UserPool",
    r"user_pool_client": "cognito.UserPoolClient",
}
"""The last words of a name that mean the same in every service."""

COMMON_ARNS = {
    "function": "lambda.Function",
    "key": "kms.Key kms.Alias",
    "queue": "sqs.Queue",
    "secret": "secretsmanager.Secret",
    "topic": "sns.Topic",
}
"""What `function_arn` and the like mean, besides a type of that name in the service itself."""

OUTPUTS = {
    r"ec2\.Eip allocation_id": "ec2.Eip:id",
    r"ec2\.NatGateway eni_id": "ec2.NetworkInterface:id",
    r"ec2\.NatGateway route_table_id": "ec2.RouteTable:id",
    r"ec2\.Vpc default_network_acl": "ec2.NetworkAcl:id",
    r"ec2\.Vpc default_security_group": "ec2.SecurityGroup:id",
    r"ec2\.SecurityGroup id": "ec2.SecurityGroup:id",
    r"(cloudfront\.\w+|route53\.HostedZone|wafv2\.\w+) id": "",
    r"cloudfront\.Function function_metadata\.function_arn": "cloudfront.Function:ARN",
    r"iam\.Roles arns": "iam.Role:ARN",
    r"iam\.Roles names": "iam.Role:name",
    r"s3\.Bucket bucket": "s3.Bucket:name",
    r"sts\.CallerIdentity arn": ":ARN",
}
"""By a pattern for the type and the path. An empty entry is the resource's own id."""

PROVIDER_ONLY = {
    "cloudfront.Distribution": ("arn",),
    "logs.LogGroup": ("log_group_arn",),
}
"""The outputs that `awscc` adds to AWS's schema."""

_ALARM_ACTIONS = (
    "sns.Topic:ARN lambda.Function:ARN autoscaling.ScalingPolicy applicationautoscaling.ScalingPolicy ssm:ARN "
    "ssmincidents:ARN aiops:ARN"
)
_SUBSCRIBERS = "sqs.Queue:ARN lambda.Function:ARN kinesisfirehose.DeliveryStream:ARN lambda.Url:URL apprunner:URL"
_PROTECTED = (
    "elasticloadbalancingv2.LoadBalancer:ARN apigateway:ARN appsync:ARN cognito.UserPool:ARN apprunner:ARN "
    "ec2.VerifiedAccessInstance amplify:ARN bedrockagentcore:ARN"
)
INPUTS = {
    r"logs\.LogGroup kms_key_id": "kms.Key:ARN",
    r"\S+ \S*kms_(master_)?key_id": "kms.Key kms.Alias",
    r"\S+ \S*redrive_policy\.dead_letter_target_arn": "sqs.Queue:ARN",
    r"\S+ \S*dead_letter_config\.(target_)?arn": "sqs.Queue:ARN sns.Topic:ARN",
    r"\S+ \S*queue_url": "sqs.Queue:URL",
    r"\S+ (\S*\.)?(alarm|ok|insufficient_data)_actions": _ALARM_ACTIONS,
    r"apigateway\.Method integration\.credentials": "iam.Role:ARN",
    r"apigateway\.(Method resource_id|Resource parent_id)": "apigateway.Resource:id",
    r"apigateway\.UsagePlanKey key_id": "apigateway.ApiKey",
    r"apigatewayv2\.ApiMapping api_id": "apigatewayv2.Api:id apigateway.RestApi:id",
    r"apigatewayv2\.ApiMapping stage": "apigatewayv2.Stage apigateway.Stage",
    r"(batch|emr)\.\w+ (\S+\.)?(instance|job_flow)_role": "iam.InstanceProfile iam.Role:name",
    r"cloudfront\.Distribution \S+\.function_arn": "cloudfront.Function:ARN",
    r"cloudfront\.Distribution \S+\.lambda_function_arn": "lambda.Function:ARN",
    r"cloudfront\.Distribution \S+\.web_acl_id": "wafv2.WebAcl:ARN waf.WebAcl",
    r"cloudfront\.Distribution \S+\.target_origin_id": "",
    r"cloudfront\.Distribution \S+\.logging\.bucket": "",
    r"dynamodb\.\w+ \S*kinesis_stream_specification\.stream_arn": "kinesis.Stream:ARN",
    r"ec2\.FlowLog deliver_logs_permission_arn": "iam.Role:ARN",
    r"ec2\.FlowLog log_destination": "s3.Bucket:ARN logs.LogGroup:ARN kinesisfirehose.DeliveryStream:ARN",
    r"ec2\.FlowLog log_group_name": "logs.LogGroup:name",
    r"ec2\.FlowLog resource_ids?": (
        "ec2.Vpc:id ec2.Subnet:id ec2.NetworkInterface:id ec2.TransitGateway:id ec2.TransitGatewayAttachment:id "
        "ec2.NatGateway:id"
    ),
    r"ec2\.Route gateway_id": "ec2.InternetGateway:id ec2.VpnGateway:id ec2.VpcEndpoint:id",
    r"ec2\.SecurityGroup\w+ group_(id|name)": "ec2.SecurityGroup",
    r"elasticloadbalancingv2\.\w+ \S*certificate_arn": "certificatemanager.Certificate:ARN iam.ServerCertificate:ARN",
    r"iam\.\w+ (roles|role_name)": "iam.Role:name",
    r"iam\.\w+ permissions_boundary": "iam.Policy:ARN",
    r"identitystore\.\w+ \S*user_id": "identitystore.User",
    r"lambda\.Function layers": "lambda.LayerVersion:ARN",
    r"lambda\.\w+ (function_name|target_function_arn)": "lambda.Function:name lambda.Function:ARN",
    r"organizations\.Account role_name": "",
    r"pipes\.Pipe source": "sqs:ARN kinesis:ARN dynamodb:ARN msk:ARN amazonmq:ARN",
    r"pipes\.Pipe enrichment": "lambda:ARN stepfunctions:ARN events:ARN apigateway:ARN apigatewayv2:ARN",
    r"route53\.RecordSet\w* \S*hosted_zone_id": "route53.HostedZone:id",
    r"s3\.Bucket\w+ (bucket|target_bucket)": "s3.Bucket:name",
    r"s3\.Bucket logging_configuration\.destination_bucket_name": "s3.Bucket:name",
    r"s3\.Bucket\w* \S*destination\.bucket": "s3.Bucket:ARN",
    r"s3\.Bucket\w* (\S+\.)?role": "iam.Role:ARN",
    r"s3\.Bucket\w* \S+\.(function|lambda_function_arn)": "lambda.Function:ARN",
    r"s3\.Bucket\w* \S+\.queue(_arn)?": "sqs.Queue:ARN",
    r"s3\.Bucket\w* \S+\.topic(_arn)?": "sns.Topic:ARN",
    r"s3\.Bucket \S+\.table_bucket_arn": "s3tables.TableBucket:ARN",
    r"scheduler\.Schedule group_name": "scheduler.ScheduleGroup:name",
    r"sns\.(Subscription |Topic subscription\.)endpoint": _SUBSCRIBERS,
    r"sqs\.Queue redrive_allow_policy\.source_queue_arns": "sqs.Queue:ARN",
    r"sqs\.Queue(Inline)?Policy queues?": "sqs.Queue:URL",
    r"sns\.TopicPolicy topics": "sns.Topic:ARN",
    r"sso\.PermissionSet managed_policies": "iam.Policy:ARN",
    r"wafv2\.\w+ \S+\.ip_set_reference_statement\.arn": "wafv2.IpSet:ARN",
    r"wafv2\.\w+ \S+\.regex_pattern_set_reference_statement\.arn": "wafv2.RegexPatternSet:ARN",
    r"wafv2\.\w+ \S+\.rule_group_reference_statement\.arn": "wafv2.RuleGroup:ARN",
    r"wafv2\.WebAclAssociation resource_arn": _PROTECTED,
}
"""By a pattern for the type and the path. An empty entry means that any string may be right."""


def entry_for(string: String, table: Mapping[str, str]) -> tuple[Identifier, ...] | None:
    """The identifiers that a table lists for a string; None if it says nothing of it."""
    place = f"{string.type_name} {'.'.join(string.path)}"
    entry = next((entry for pattern, entry in table.items() if re.fullmatch(pattern, place)), None)
    return None if entry is None else tuple(map(_identifier, entry.split()))


def _identifier(text: str) -> Identifier:
    owner, _, kind = text.partition(":")
    return Identifier(owner, Kind(kind) if kind else None)
