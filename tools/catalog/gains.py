"""What the 46 types of August's `awscc` provider have gained since, by its reference pages of November 2026.

A project may have either provider. So what only the later one takes is accepted. What only the later one refuses
is among AWS's own rules, which give a warning. The tables are keyed by a type, then by `attribute` or `Struct.field`.
"""

from carina_analysis.providers import wire
from tools.catalog.names import snake_case
from tools.catalog.nodes import STRING, UNTYPED, Node, enum, union
from tools.catalog.policy import POLICY_DOCUMENT


def _each(keys: str, node: Node) -> dict[str, Node]:
    return dict.fromkeys(keys.split(), node)


def _enum(identity: str, values: str) -> wire.ClosedEnum:
    namespace, _, name = f"aws.{identity}".rpartition(".")
    return enum(namespace, name, values.split())


def _aliased(identity: str, words: dict[str, str]) -> wire.ClosedEnum:
    namespace, _, name = f"aws.{identity}".rpartition(".")
    return wire.ClosedEnum(tuple(words), name, namespace, tuple(words.items()))


def _struct(name: str, /, **fields: Node) -> wire.Struct:
    return wire.Struct(name, [wire.Field(key, required=False, field_type=node) for key, node in fields.items()])


_LISTENER = "elasticloadbalancingv2.Listener"
_S3_EVENTS = {
    "ObjectCreated": "* Put Post Copy CompleteMultipartUpload",
    "ObjectRemoved": "* Delete DeleteMarkerCreated",
    "ObjectRestore": "* Post Completed Delete",
    "Replication": """* OperationFailedReplication OperationNotTracked OperationMissedThreshold
        OperationReplicatedAfterThreshold""",
    "LifecycleExpiration": "* Delete DeleteMarkerCreated",
    "ObjectTagging": "* Put Delete",
    "ObjectAnnotation": "* Put Delete",
    "ObjectAcl": "Put",
    "ObjectRetention": "Put",
}
_S3_EVENT_NAMES = [
    *(f"{group}:{event}" for group, events in _S3_EVENTS.items() for event in events.split()),
    *("LifecycleTransition", "IntelligentTiering", "ReducedRedundancyLostObject"),
]
_S3_EVENT = _aliased(
    "s3.Bucket.NotificationConfiguration.Event",
    {f"s3:{name}": snake_case(name.replace("*", "All")) for name in _S3_EVENT_NAMES},
)
_ALPN_POLICY = _aliased(
    f"{_LISTENER}.AlpnPolicy",
    {
        "HTTP1Only": "http1_only",
        "HTTP2Only": "http2_only",
        "HTTP2Optional": "http2_optional",
        "HTTP2Preferred": "http2_preferred",
        "None": "none",
    },
)
_DATA_PROTECTION_POLICY = wire.Map(
    STRING,
    union(_aliased("logs.LogGroup.DataProtectionPolicy.Version", {"2021-06-01": "v2021_06_01"}), UNTYPED),
)
_INDEX_TYPE = _enum("logs.LogGroup.FieldIndexPolicy.FieldIndexConfiguration.Type", "FIELD_INDEX FACET")
_FIELD_INDEX_POLICY = _struct(
    "FieldIndexPolicy",
    fields=wire.List(STRING),
    fields_v2=wire.Map(STRING, _struct("FieldIndexConfiguration", type=_INDEX_TYPE)),
)
_WAF = "wafv2.WebAcl"
_BODY_LIMIT = _struct(
    "RequestBodyAssociatedResourceTypeConfig",
    default_size_inspection_limit=_enum(
        f"{_WAF}.AssociationConfig.RequestBodyAssociatedResourceTypeConfig.SizeInspectionLimit",
        "KB_16 KB_32 KB_48 KB_64",
    ),
)
_BODY_KINDS = "CLOUDFRONT API_GATEWAY COGNITO_USER_POOL APP_RUNNER_SERVICE VERIFIED_ACCESS_INSTANCE"
_RESPONSE_BODY = _struct(
    "CustomResponseBody",
    content=STRING,
    content_type=_enum(f"{_WAF}.CustomResponseBody.ResponseContentType", "TEXT_PLAIN TEXT_HTML APPLICATION_JSON"),
)
_COUNTRY = wire.OpenEnum("CountryCodes", f"aws.{_WAF}.Rule.Statement.GeoMatchStatement", STRING)

ALSO_TAKES: dict[str, dict[str, Node]] = {
    "dynamodb.Table": {
        "ImportSourceSpecification.input_compression_type": _enum(
            "dynamodb.Table.ImportSourceSpecification.InputCompressionType", "GZIP ZSTD NONE"
        ),
        "SSESpecification.sse_type": _enum("dynamodb.Table.SseSpecification.SseType", "AES256 KMS"),
    },
    "ec2.IpamPool": {"SourceResource.resource_type": _enum("ec2.IpamPool.SourceResource.ResourceType", "vpc")},
    "ecr.Repository": {"repository_policy_text": POLICY_DOCUMENT},
    "ecs.Cluster": {"ClusterSettings.name": _enum("ecs.Cluster.ClusterSettings.Name", "containerInsights")},
    _LISTENER: {
        "alpn_policy": _ALPN_POLICY,
        **{
            f"{config}.on_unauthenticated_request": _enum(
                f"{_LISTENER}.Action.{config}.OnUnauthenticatedRequest", "deny allow authenticate"
            )
            for config in ("AuthenticateCognitoConfig", "AuthenticateOidcConfig")
        },
        "JwtValidationActionAdditionalClaim.format": _enum(
            f"{_LISTENER}.Action.JwtValidationConfig.JwtValidationActionAdditionalClaim.Format",
            "single-string string-array space-separated-values",
        ),
        "MutualAuthentication.advertise_trust_store_ca_names": _enum(
            f"{_LISTENER}.MutualAuthentication.AdvertiseTrustStoreCaNames", "on off"
        ),
    },
    "elasticloadbalancingv2.TargetGroup": {
        "health_check_protocol": _enum("elasticloadbalancingv2.TargetGroup.HealthCheckProtocol", "HTTP HTTPS TCP"),
    },
    "logs.LogGroup": {"data_protection_policy": _DATA_PROTECTION_POLICY, "field_index_policies": _FIELD_INDEX_POLICY},
    "route53.HostedZone": {
        "VPC.vpc_region": wire.OpenEnum(
            "VPCRegion", "aws.route53.HostedZone", STRING, wire.Transform("HyphenToUnderscore")
        ),
    },
    "s3.Bucket": {
        **_each("LambdaConfiguration.event QueueConfiguration.event TopicConfiguration.event", _S3_EVENT),
        "Destination.format": _enum("s3.Bucket.AnalyticsDestination.Format", "CSV"),
        "FilterRule.name": _enum(
            "s3.Bucket.NotificationConfiguration.LambdaConfiguration.NotificationFilter.S3KeyFilter.FilterRule.Name",
            "prefix suffix",
        ),
        "S3TablesDestination.table_namespace": _enum(
            "s3.Bucket.MetadataTableConfiguration.S3TablesDestination.TableNamespace", "aws_s3_metadata"
        ),
    },
    "sso.PermissionSet": {"inline_policy": POLICY_DOCUMENT},
    _WAF: {
        "AssociationConfig.request_body": wire.Map(
            _enum(f"{_WAF}.AssociationConfig.RequestBody", _BODY_KINDS), _BODY_LIMIT
        ),
        "custom_response_bodies": wire.Map(STRING, _RESPONSE_BODY),
        "GeoMatchStatement.country_codes": _COUNTRY,
    },
}
"""The later type of a field or, if the field is a list, of its items."""

_PROTOCOL_NUMBERS = " ".join(map(str, range(256)))
MORE_VALUES: dict[str, dict[str, str]] = {
    "ec2.SecurityGroup": dict.fromkeys(("Egress.ip_protocol", "Ingress.ip_protocol"), _PROTOCOL_NUMBERS),
    "ec2.SecurityGroupEgress": {"ip_protocol": _PROTOCOL_NUMBERS},
    "ec2.SecurityGroupIngress": {"ip_protocol": _PROTOCOL_NUMBERS},
    "ec2.TransitGateway": {"encryption_support_state": "enabling enabled disabling disabled"},
}
"""The values that an enum has gained."""

ANY_KEY_REFERENCE = {
    "ecs.Cluster": "ExecuteCommandConfiguration.kms_key_id ManagedStorageConfiguration.kms_key_id",
    "kms.Key": "key_id",
    "s3.Bucket": "ServerSideEncryptionByDefault.kms_master_key_id EncryptionConfiguration.replica_kms_key_id",
}
"""The fields at which AWS takes a key's id as well as its ARN, and the attribute that gives the id."""

NEW_IDENTITIES: list[wire.Scalar] = [
    *(
        wire.Scalar(f"aws.{name}", type="String", inferred=True)
        for name in [
            "iam.Policy.Name",
            "iam.Role.Name",
            "identitystore.Group.DisplayName",
            "logs.LogGroup.LogGroupName",
            "organizations.Account.Email",
            "organizations.Account.RoleName",
            "route53.HostedZone.Id",
            "s3.Bucket.LifecycleDate",
            "scheduler.Schedule.GroupName",
            "scheduler.Schedule.ScheduleExpression",
            "sso.PermissionSet.SessionDuration",
            "elasticloadbalancingv2.TargetGroup.GrpcCode",
            "elasticloadbalancingv2.TargetGroup.HttpCode",
        ]
    ),
    wire.Scalar("aws.ec2.FlowLog.MaxAggregationInterval", type="Int"),
    wire.Scalar("aws.logs.LogGroup.RetentionInDays", type="Int"),
]
"""Names that an annotation may use. No attribute demands them, since August's provider has none of them."""
