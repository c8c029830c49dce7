"""What the 46 types of August's `awscc` provider have gained since, by its reference pages of November 2026.

A project may have either provider. So what only the later one takes is accepted, and what only the later one refuses
is advice, which gives a warning. The tables are keyed by a type, then by `attribute` or `Struct.field`.
"""

from carina_analysis.providers import wire
from tools.catalog import aws_types as aws
from tools.catalog.names import snake_case
from tools.catalog.nodes import STRING, UNTYPED, Node, enum, integer, string, union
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


def _text(pattern: str | None, shortest: int | None, longest: int | None) -> wire.Scalar:
    return string(pattern and f"^(?:{pattern})$", (shortest, longest))


def _numbers(*allowed: int) -> wire.Union:
    return union(*(integer(number, number) for number in allowed))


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

_PORT = integer(1, 65535)
_NETMASK = integer(16, 28)
_RULE_TEXT = _text(r"[a-zA-Z0-9. _:/()#,@\[\]+=\&;{}!$*-]*", None, 255)
_BALANCER_NAME = _text("[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?", 1, 32)
_ATTRIBUTE_KEY = _text("[a-zA-Z0-9._]+", None, 256)
_RETENTION_DAYS = (1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288)

NARROWED: dict[str, dict[str, Node]] = {
    "cloudfront.OriginAccessControl": {"OriginAccessControlConfig.name": _text(None, None, 64)},
    "dynamodb.Table": {"table_name": _text("[a-zA-Z0-9_.-]+", 3, 255)},
    "ec2.FlowLog": {"max_aggregation_interval": _numbers(60, 600)},
    "ec2.IpamPool": _each(
        "allocation_default_netmask_length allocation_max_netmask_length allocation_min_netmask_length", integer(0, 128)
    ),
    "ec2.NatGateway": {"secondary_private_ip_address_count": integer(1, 31)},
    "ec2.SecurityGroup": _each("group_description Egress.description Ingress.description", _RULE_TEXT),
    "ec2.SecurityGroupEgress": {"description": _RULE_TEXT},
    "ec2.SecurityGroupIngress": {"description": _RULE_TEXT},
    "ec2.Subnet": {"ipv4_netmask_length": _NETMASK, "ipv6_netmask_length": _numbers(44, 48, 52, 56, 60, 64)},
    "ec2.TransitGateway": {"amazon_side_asn": union(integer(64512, 65534), integer(4_200_000_000, 4_294_967_294))},
    "ec2.Vpc": {"ipv4_netmask_length": _NETMASK},
    "ecs.Cluster": {
        "cluster_name": _text("[a-zA-Z0-9_-]+", 1, 255),
        "CapacityProviderStrategyItem.base": integer(0, 100_000),
        "CapacityProviderStrategyItem.weight": integer(0, 1000),
    },
    _LISTENER: {
        "port": _PORT,
        "Action.order": integer(1, 50_000),
        **{
            f"AuthenticateOidcConfig.{name}": aws.built_in("HttpsUrl")
            for name in ("authorization_endpoint", "issuer", "token_endpoint", "user_info_endpoint")
        },
    },
    "elasticloadbalancingv2.LoadBalancer": {"name": _BALANCER_NAME, "LoadBalancerAttribute.key": _ATTRIBUTE_KEY},
    "elasticloadbalancingv2.TargetGroup": {
        **_each("port target_control_port TargetDescription.port", _PORT),
        **_each("healthy_threshold_count unhealthy_threshold_count", integer(2, 10)),
        "health_check_interval_seconds": integer(5, 300),
        "health_check_path": _text(None, 1, 1024),
        "health_check_timeout_seconds": integer(2, 120),
        "name": _BALANCER_NAME,
        "TargetDescription.quic_server_id": _text("0x[0-9a-f]{16}", None, None),
        "TargetGroupAttribute.key": _ATTRIBUTE_KEY,
    },
    "iam.OidcProvider": {"url": aws.built_in("HttpsUrl")},
    "iam.Role": {
        "description": _text(r"[\t\n\r -~\xA1-\xFF]*", None, 1000),
        "path": _text("/|/[!-~]+/", 1, 512),
        "role_name": _text("[A-Za-z0-9_+=,.@-]+", 1, 64),
    },
    "logs.LogGroup": {"retention_in_days": _numbers(*_RETENTION_DAYS, 3653)},
    "organizations.Account": {"account_name": _text("[ -~]+", 1, 50)},
    "wafv2.WebAcl": {"name": _text("[A-Za-z0-9_-]+", 1, 128)},
}
"""The narrower type that the later provider gives a scalar field."""

TAG_KEY, TAG_VALUE = _text(None, None, 128), _text(None, None, 256)
"""The later provider bounds the tags of its EC2 types so."""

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
