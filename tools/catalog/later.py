"""The `awscc` provider of today: August's types with what they have gained, and nine more."""

import re
from copy import deepcopy

from msgspec.structs import replace

from carina_analysis.providers import wire
from tools.catalog import aws_types as aws
from tools.catalog import gains
from tools.catalog.editing import add_rule, all_fields, fields_of, find, flag_nested, set_type, type_of
from tools.catalog.names import enum_alias
from tools.catalog.nodes import STRING_MAP, Node, enum, string, union
from tools.catalog.policy import AUGUST_POLICY_DOCUMENT, POLICY_DOCUMENT

_COEXISTING = [
    "ec2.EgressOnlyInternetGateway",
    "ec2.InternetGateway",
    "ec2.Route",
    "ec2.RouteTable",
    "ec2.TransitGateway",
    "ec2.TransitGatewayAttachment",
    "ec2.Vpc",
    "ec2.VpnGateway",
    "iam.OidcProvider",
    "identitystore.GroupMembership",
    "kms.Key",
    "route53.HostedZone",
    "sso.Assignment",
]
_UNIQUE_NAMES = {
    "cloudfront.Function": "name",
    "cloudwatch.Alarm": "alarm_name",
    "dynamodb.Table": "table_name",
    "ec2.SecurityGroup": "group_name",
    "ecr.Repository": "repository_name",
    "ecs.Cluster": "cluster_name",
    "elasticloadbalancingv2.TargetGroup": "name",
    "iam.Role": "role_name",
    "iam.RolePolicy": "policy_name",
    "identitystore.Group": "display_name",
    "logs.LogGroup": "log_group_name",
    "s3.Bucket": "bucket_name",
    "scheduler.Schedule": "name",
    "scheduler.ScheduleGroup": "name",
    "ssm.Parameter": "name",
    "sso.PermissionSet": "name",
    "wafv2.WebAcl": "name",
}
_ONCE_STRINGS = ("budgets.Budget", "cloudwatch.Alarm")
"""The new types whose enums were Strings in their first revisions, so that an API value in quotes is taken too."""

_MATCH_OPTIONS = """MatchOptions EQUALS ABSENT STARTS_WITH ENDS_WITH CONTAINS GREATER_THAN_OR_EQUAL CASE_SENSITIVE
    CASE_INSENSITIVE"""
_HEADERS = "ResponseHeadersPolicyConfig.SecurityHeadersConfig"
_NOTIFICATION = "NotificationWithSubscribers.Notification"
_NEW_ENUMS: dict[str, dict[str, str]] = {
    "budgets.Budget": {
        "AutoAdjustData.auto_adjust_type": "BudgetData.AutoAdjustData.AutoAdjustType HISTORICAL FORECAST",
        "BudgetData.budget_type": """BudgetData.BudgetType USAGE COST RI_UTILIZATION RI_COVERAGE
            SAVINGS_PLANS_UTILIZATION SAVINGS_PLANS_COVERAGE""",
        "BudgetData.metrics": """BudgetData.Metrics BlendedCost UnblendedCost AmortizedCost NetUnblendedCost
            NetAmortizedCost UsageQuantity NormalizedUsageAmount Hours""",
        "BudgetData.time_unit": "BudgetData.TimeUnit DAILY MONTHLY QUARTERLY ANNUALLY CUSTOM",
        **{
            f"{struct}.match_options": f"BudgetData.Expression.{struct}.{_MATCH_OPTIONS}"
            for struct in ("CostCategoryValues", "ExpressionDimensionValues", "TagValues")
        },
        "ExpressionDimensionValues.key": """BudgetData.Expression.ExpressionDimensionValues.Key AZ INSTANCE_TYPE
            LINKED_ACCOUNT LINKED_ACCOUNT_NAME OPERATION PURCHASE_TYPE REGION SERVICE SERVICE_CODE USAGE_TYPE
            USAGE_TYPE_GROUP RECORD_TYPE OPERATING_SYSTEM TENANCY SCOPE PLATFORM SUBSCRIPTION_ID LEGAL_ENTITY_NAME
            INVOICING_ENTITY DEPLOYMENT_OPTION DATABASE_ENGINE CACHE_ENGINE INSTANCE_TYPE_FAMILY BILLING_ENTITY
            RESERVATION_ID RESOURCE_ID RIGHTSIZING_TYPE SAVINGS_PLANS_TYPE SAVINGS_PLAN_ARN PAYMENT_OPTION
            RESERVATION_MODIFIED TAG_KEY COST_CATEGORY_NAME""",
        "Notification.comparison_operator": f"{_NOTIFICATION}.ComparisonOperator GREATER_THAN LESS_THAN EQUAL_TO",
        "Notification.notification_type": f"{_NOTIFICATION}.NotificationType ACTUAL FORECASTED",
        "Notification.threshold_type": f"{_NOTIFICATION}.ThresholdType PERCENTAGE ABSOLUTE_VALUE",
        "Subscriber.subscription_type": "NotificationWithSubscribers.Subscriber.SubscriptionType SNS EMAIL",
    },
    "cloudfront.Function": {"FunctionConfig.runtime": "FunctionConfig.Runtime cloudfront-js-1.0 cloudfront-js-2.0"},
    "cloudfront.ResponseHeadersPolicy": {
        "FrameOptions.frame_option": f"{_HEADERS}.FrameOptions.FrameOption DENY SAMEORIGIN",
        "ReferrerPolicy.referrer_policy": f"""{_HEADERS}.ReferrerPolicy.ReferrerPolicy no-referrer
            no-referrer-when-downgrade origin origin-when-cross-origin same-origin strict-origin
            strict-origin-when-cross-origin unsafe-url""",
    },
    "cloudwatch.Alarm": {
        "comparison_operator": """ComparisonOperator GreaterThanOrEqualToThreshold GreaterThanThreshold
            LessThanThreshold LessThanOrEqualToThreshold LessThanLowerOrGreaterThanUpperThreshold
            LessThanLowerThreshold GreaterThanUpperThreshold""",
        "evaluate_low_sample_count_percentile": "EvaluateLowSampleCountPercentile evaluate ignore",
        "treat_missing_data": "TreatMissingData breaching notBreaching ignore missing",
    },
    "scheduler.Schedule": {
        "state": "ScheduleState ENABLED DISABLED",
        "PlacementStrategy.field": "Target.EcsParameters.PlacementStrategy.Field instanceId cpu memory",
    },
    "scheduler.ScheduleGroup": {"state": "ScheduleGroupState ACTIVE DELETING"},
    "sns.Subscription": {
        "filter_policy_scope": "FilterPolicyScope MessageAttributes MessageBody",
        "protocol": "Protocol http https email email-json sms sqs application lambda firehose",
    },
    "sns.Topic": {
        "fifo_throughput_scope": "FifoThroughputScope Topic MessageGroup",
        "signature_version": "SignatureVersion 1 2",
        "tracing_config": "TracingConfig PassThrough Active",
    },
    "ssm.Parameter": {"data_type": "DataType text aws:ec2:image"},
}
"""The nine new types, and those of their enums that AWS's schemas do not give: the name, and then the values."""
NEW_TYPES = frozenset(_NEW_ENUMS)

_LEFT_OUT = {
    "budgets.Budget": {"resource_tags": "write `tags` instead"},
    "sns.Subscription": {"filter_policy": ""},
    "sns.Topic": {"data_protection_policy": "", "subscription": "declare an `awscc.sns.Subscription` instead"},
}


def with_gains(august: wire.Resource) -> wire.Resource:
    """One of August's types, as both that provider and later ones take it."""
    resource = _copy(august)
    name = resource.resource_type
    for key, node in gains.ALSO_TAKES.get(name, {}).items():
        for _, field in find(resource, key):
            _set_item_type(field, union(node, _item_type(field)))
    for key, values in gains.MORE_VALUES.get(name, {}).items():
        for _, field in find(resource, key):
            set_type(field, _with_values(type_of(field), values.split()))
    for key in gains.ANY_KEY_REFERENCE.get(name, "").split():
        for _, field in find(resource, key):
            set_type(field, aws.KEY_REFERENCE)
    return _with_lifecycle(resource)


def as_released(guessed: wire.Resource) -> wire.Resource:
    """One of the nine new types, from what AWS's schema suggested."""
    resource = _with_enums(guessed, may_be_quoted=guessed.resource_type in _ONCE_STRINGS)
    for name, instead in _LEFT_OUT.get(resource.resource_type, {}).items():
        del resource.attributes[name]
        resource.omitted_fields[name] = instead
    if resource.resource_type == "budgets.Budget":
        resource.attributes["tags"] = wire.Field("tags", required=False, attr_type=STRING_MAP)
        assert flag_nested(resource, "/properties/Budget/BudgetName", "create_only")
        for _, field in find(resource, "BudgetData.budget_name"):
            field.identity = "required"
    if resource.resource_type == "scheduler.Schedule":
        only_default = wire.Tagged("matches", "^default$")
        add_rule(resource, wire.InputRule("every_write", wire.Target("value", "group_name"), "group", only_default))
    return resource


def as_released_or_guessed(guessed: wire.Resource) -> wire.Resource:
    """One of the nine new types, for a project that may have been written against AWS's schema instead."""
    return _with_enums(guessed, may_be_quoted=True)


def _with_enums(guessed: wire.Resource, may_be_quoted: bool) -> wire.Resource:
    resource = _copy(guessed)
    for key, written in _NEW_ENUMS[resource.resource_type].items():
        identity, *values = written.split()
        namespace, _, name = f"aws.{resource.resource_type}.{identity}".rpartition(".")
        for _, field in find(resource, key):
            _set_item_type(field, enum(namespace, name, values))
    if may_be_quoted:
        for field in all_fields(resource):
            if isinstance(closed := _item_type(field), wire.ClosedEnum):
                _set_item_type(field, union(closed, string(f"^(?:{'|'.join(map(re.escape, closed.values))})$")))
    return _with_lifecycle(resource)


def _copy(resource: wire.Resource) -> wire.Resource:
    """A copy that may be edited, in which August's policy document has become today's."""
    return deepcopy(resource, {id(AUGUST_POLICY_DOCUMENT): POLICY_DOCUMENT})


def _with_lifecycle(resource: wire.Resource) -> wire.Resource:
    name = resource.resource_type
    assert _UNIQUE_NAMES.get(name) in (None, *(field.name for field in fields_of(resource)))
    unique_name = wire.UniqueName("coexisting") if name in _COEXISTING else _UNIQUE_NAMES.get(name)
    return replace(resource, unique_name_attribute=unique_name or wire.UniqueName("conflicting"))


def _item_type(field: wire.Field) -> object:
    """The type of a field or, if it is a list, of its items."""
    holder = type_of(field)
    return holder.element_type if isinstance(holder, wire.List) else holder


def _set_item_type(field: wire.Field, node: Node) -> None:
    """Set the type of a field or, if it is a list, of its items."""
    holder = type_of(field)
    set_type(field, replace(holder, element_type=node) if isinstance(holder, wire.List) else node)


def _with_values(closed: object, values: list[str]) -> wire.ClosedEnum:
    assert isinstance(closed, wire.ClosedEnum)
    aliases = tuple((value, enum_alias(closed.name, value)) for value in values)
    return replace(closed, values=(*closed.values, *values), dsl_aliases=closed.dsl_aliases + aliases)
