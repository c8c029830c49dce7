"""The attributes whose types the provider writes out itself, and does not take from the models.

One is `UNTYPED` where some revisions of the provider have a string and others an enum.
"""

from typing import NamedTuple

from carina_analysis.providers import wire
from tools.catalog import aws_types as aws
from tools.catalog import nodes
from tools.catalog.names import pascal_case
from tools.catalog.nodes import BOOL, STRING, UNTYPED, Node, union
from tools.catalog.policy import POLICY_DOCUMENT
from tools.catalog.sites import Site


class Enum(NamedTuple):
    """An enum, which is named after the place where it is used."""

    name: str
    values: str
    structs: tuple[str, ...] | None = None
    """Another place's, to name it after."""


class Struct(NamedTuple):
    """A struct, whose enums are named after their places in it."""

    name: str
    fields: "dict[str, Written]"
    """A key may end in `!` for required, then in `@` and a block name, by default its own."""


class Many(NamedTuple):
    """A list."""

    element: "Written"


Written = Node | Enum | Struct | Many


def node(written: Written, site: Site) -> Node:
    match written:
        case Enum(name, values, structs):
            place = site if structs is None else site._replace(structs=structs)
            return nodes.enum(place.namespace, name, values.split())
        case Many(element):
            return wire.List(node(element, site))
        case Struct(name, fields):
            return wire.Struct(name, [_field(key, type_, site.member(name, key)) for key, type_ in fields.items()])
    return written


def _field(key: str, written: Written, site: Site) -> wire.Field:
    marked, is_block, block_name = key.partition("@")
    name = marked.removesuffix("!")
    return wire.Field(
        name,
        required=name != marked,
        field_type=node(written, site),
        block_name=(block_name or name) if is_block else None,
        provider_name=pascal_case(name),
    )


def _each(keys: str, written: Written) -> dict[str, Written]:
    return dict.fromkeys(keys.split(), written)


def _notifications(target: str) -> Many:
    rule = Struct("FilterRule", {"name!": UNTYPED, "value!": STRING})
    filter_ = Struct("NotificationFilter", {"filter_rules": Many(rule)})
    fields = {**_each(f"id {target}_arn!", STRING), "events!": Many(UNTYPED), "filter": filter_}
    return Many(Struct(f"{pascal_case(target)}Configuration", fields))


_INT = wire.Scalar(type="Int")
_STRINGS = Many(STRING)
_STATUS = Enum("Status", "Enabled Disabled")
_TAG = Struct("FilterTag", _each("key! value!", STRING))
_COLD = "GLACIER STANDARD_IA ONEZONE_IA INTELLIGENT_TIERING DEEP_ARCHIVE GLACIER_IR"
_COLD_CLASS = Enum("StorageClass", _COLD, ("LifecycleRule", "LifecycleTransition"))
_SIZES = _each("object_size_greater_than object_size_less_than", _INT)
_NONCURRENT = _each("noncurrent_days newer_noncurrent_versions", _INT)
_LIFECYCLE_AND = Struct("LifecycleRuleAndOperator", {"prefix": STRING, "tags@tag": Many(_TAG), **_SIZES})
_LIFECYCLE_RULE = Struct(
    "LifecycleRule",
    {
        "id": STRING,
        "status!": _STATUS,
        "filter@": Struct("LifecycleRuleFilter", {"prefix": STRING, "tag@": _TAG, **_SIZES, "and@": _LIFECYCLE_AND}),
        "expiration@": Struct(
            "LifecycleExpiration", {"days": _INT, "date": STRING, "expired_object_delete_marker": BOOL}
        ),
        "transitions@transition": Many(
            Struct("LifecycleTransition", {"days": _INT, "date": STRING, "storage_class!": _COLD_CLASS})
        ),
        "noncurrent_version_expiration@": Struct("NoncurrentVersionExpiration", _NONCURRENT),
        "noncurrent_version_transitions@noncurrent_version_transition": Many(
            Struct("NoncurrentVersionTransition", {**_NONCURRENT, "storage_class!": _COLD_CLASS})
        ),
        "abort_incomplete_multipart_upload@": Struct("AbortIncompleteMultipartUpload", {"days_after_initiation": _INT}),
    },
)
_REPLICATION_AND = Struct("ReplicationRuleAndOperator", {"prefix": STRING, "tags@tag": Many(_TAG)})
_REPLICA_CLASS = Enum("StorageClass", f"STANDARD REDUCED_REDUNDANCY {_COLD}")
_REPLICATION_RULE = Struct(
    "ReplicationRule",
    {
        "id": STRING,
        "priority": _INT,
        "status!": _STATUS,
        "filter@": Struct("ReplicationRuleFilter", {"prefix": STRING, "tag@": _TAG, "and@": _REPLICATION_AND}),
        "delete_marker_replication@": Struct("DeleteMarkerReplication", {"status!": _STATUS}),
        "destination!@": Struct(
            "ReplicationDestination", {**_each("bucket! account", STRING), "storage_class": _REPLICA_CLASS}
        ),
    },
)
_SSE_DEFAULT = Struct(
    "SseByDefault",
    {"sse_algorithm!": Enum("SseAlgorithm", "AES256 aws:kms aws:kms:dsse"), "kms_master_key_id": STRING},
)
_SSE_RULE = Struct("SseRule", {"apply_server_side_encryption_by_default@": _SSE_DEFAULT, "bucket_key_enabled": BOOL})
_CORS_RULE = Struct(
    "CorsRule",
    {
        "id": STRING,
        "allowed_methods!": Many(UNTYPED),
        **_each("allowed_origins! allowed_headers expose_headers", _STRINGS),
        "max_age_seconds": _INT,
    },
)
_PERIODS = [
    wire.Struct(f"Retention{unit.title()}", [wire.Field(unit, True, field_type=_INT)]) for unit in ("days", "years")
]
_RETENTION = Struct(
    "DefaultRetention",
    {"mode!": Enum("ObjectLockRetentionMode", "GOVERNANCE COMPLIANCE"), "retention_period!": union(*_PERIODS)},
)
_KEY = union(aws.KEY_ID, aws.arn_of("kms.Key"))

TYPES: dict[str, dict[str, Written]] = {
    "ec2.FlowLog": {"flow_log_id": aws.EC2_IDS["FlowLog"]},
    "ec2.SecurityGroupEgress": {
        "destination_prefix_list_id": aws.EC2_IDS["PrefixList"],
        "destination_security_group_id": aws.EC2_IDS["SecurityGroup"],
    },
    "ec2.SecurityGroupIngress": {
        "source_prefix_list_id": aws.EC2_IDS["PrefixList"],
        "source_security_group_id": aws.EC2_IDS["SecurityGroup"],
    },
    "ec2.VpcEndpoint": {"policy_document": union(POLICY_DOCUMENT, STRING)},
    "iam.Role": {"assume_role_policy_document": POLICY_DOCUMENT, "arn": aws.arn_of("iam.Role"), "role_id": aws.ROLE_ID},
    "iam.Roles": {
        "name_regex": STRING,
        "arns": wire.List(aws.arn_of("iam.Role"), ordered=False),
        "names": wire.List(STRING, ordered=False),
    },
    "identitystore.User": {"emails": STRING},
    "logs.LogGroup": {"kms_key_id": _KEY},
    "organizations.Account": {"id": aws.ACCOUNT_ID},
    "route53.RecordSet": {"resource_records": _STRINGS, "hosted_zone_id": STRING},
    "s3.Bucket": {
        "arn": aws.arn_of("s3.Bucket"),
        **_each("region bucket_domain_name bucket_regional_domain_name hosted_zone_id", STRING),
    },
    "s3.BucketCorsConfiguration": {"cors_rules": Many(_CORS_RULE)},
    "s3.BucketLifecycleConfiguration": {"rules": Many(_LIFECYCLE_RULE)},
    "s3.BucketNotificationConfiguration": {
        f"{target}_configurations": _notifications(target) for target in ("topic", "queue", "lambda_function")
    },
    "s3.BucketObjectLockConfiguration": {"rule": Struct("ObjectLockRule", {"default_retention@": _RETENTION})},
    "s3.BucketPolicy": {"policy": POLICY_DOCUMENT},
    "s3.BucketReplicationConfiguration": {"rules": Many(_REPLICATION_RULE)},
    "s3.BucketServerSideEncryptionConfiguration": {"rules": Many(_SSE_RULE)},
    "s3.BucketVersioning": {
        "status": Enum("VersioningStatus", "Enabled Suspended"),
        "mfa_delete": Enum("MFADelete", "Enabled Disabled"),
    },
    "sqs.Queue": {
        **_each(
            """visibility_timeout message_retention_period delay_seconds maximum_message_size created_timestamp
            receive_message_wait_time_seconds kms_data_key_reuse_period_seconds approximate_number_of_messages
            approximate_number_of_messages_delayed approximate_number_of_messages_not_visible
            last_modified_timestamp""",
            _INT,
        ),
        **_each("content_based_deduplication sqs_managed_sse_enabled fifo_queue", BOOL),
        **_each("deduplication_scope fifo_throughput_limit", UNTYPED),
        "kms_master_key_id": _KEY,
        "policy": POLICY_DOCUMENT,
        "queue_arn": aws.ARN,
        "redrive_policy": Struct("RedrivePolicy", {"dead_letter_target_arn!": aws.ARN, "max_receive_count!": _INT}),
        "redrive_allow_policy": Struct(
            "RedriveAllowPolicy",
            {
                "redrive_permission!": Enum("RedrivePermission", "allowAll denyAll byQueue"),
                "source_queue_arns": Many(aws.ARN),
            },
        ),
    },
    "sts.CallerIdentity": {"account_id": aws.ACCOUNT_ID},
}
