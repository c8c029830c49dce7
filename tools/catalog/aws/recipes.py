"""Which members of AWS's API models each type of the `aws` provider has.

Attributes are marked `!` required, `~` updatable, `<` read-only and `-` write-only; the rest are optional and
create-only. Where revisions of the provider differ, the more lenient one is followed.
"""

from typing import NamedTuple


class Recipe(NamedTuple):
    """Where in its service's model the attributes of one type are."""

    operation: str
    """The operation that creates it. Its input is searched for an attribute's member first."""
    shapes: str
    """The shapes to search next."""
    attributes: str
    tagged: bool = False


_RULE = "ip_protocol! from_port to_port cidr_ip cidr_ipv6 description source_security_group_name"
_RULE += " source_security_group_owner_id security_group_rule_id<"
_BUCKET_OUTPUTS = "arn< region< bucket_domain_name< bucket_regional_domain_name< hosted_zone_id<"

MANAGED = {
    "acm.Certificate": Recipe(
        "RequestCertificate",
        "CertificateDetail",
        """domain_name! subject_alternative_names validation_method key_algorithm options idempotency_token
        certificate_arn< status< type< renewal_eligibility< renewal_summary< domain_validation_options<""",
        tagged=True,
    ),
    "ec2.EgressOnlyInternetGateway": Recipe(
        "CreateEgressOnlyInternetGateway",
        "EgressOnlyInternetGateway",
        "vpc_id! egress_only_internet_gateway_id<",
        tagged=True,
    ),
    "ec2.Eip": Recipe(
        "AllocateAddress", "Address", "domain address public_ipv4_pool allocation_id< public_ip<", tagged=True
    ),
    "ec2.FlowLog": Recipe(
        "CreateFlowLogs",
        "FlowLog",
        """resource_ids! resource_type! traffic_type log_destination_type log_destination log_group_name log_format
        deliver_logs_permission_arn max_aggregation_interval tag_field_specifications flow_log_id<""",
        tagged=True,
    ),
    "ec2.InternetGateway": Recipe(
        "CreateInternetGateway", "InternetGateway Vpc", "vpc_id internet_gateway_id<", tagged=True
    ),
    "ec2.NatGateway": Recipe(
        "CreateNatGateway",
        "NatGateway",
        """subnet_id allocation_id vpc_id availability_mode availability_zone_addresses connectivity_type
        private_ip_address nat_gateway_id<""",
        tagged=True,
    ),
    "ec2.Route": Recipe("CreateRoute", "", "route_table_id! destination_cidr_block gateway_id~ nat_gateway_id~"),
    "ec2.RouteTable": Recipe("CreateRouteTable", "RouteTable", "vpc_id! route_table_id<", tagged=True),
    "ec2.SecurityGroup": Recipe(
        "CreateSecurityGroup", "SecurityGroup", "description! group_name! vpc_id group_id<", tagged=True
    ),
    "ec2.SecurityGroupEgress": Recipe(
        "AuthorizeSecurityGroupEgress",
        "SecurityGroupRule",
        f"{_RULE} group_id! destination_prefix_list_id destination_security_group_id",
    ),
    "ec2.SecurityGroupIngress": Recipe(
        "AuthorizeSecurityGroupIngress",
        "SecurityGroupRule",
        f"{_RULE} group_id group_name source_prefix_list_id source_security_group_id",
    ),
    "ec2.Subnet": Recipe(
        "CreateSubnet",
        "Subnet",
        """vpc_id! availability_zone availability_zone_id cidr_block ipv6_cidr_block outpost_arn ipv6_native
        ipv4_ipam_pool_id- ipv4_netmask_length ipv6_ipam_pool_id- ipv6_netmask_length assign_ipv6_address_on_creation~
        map_public_ip_on_launch~ enable_dns64~ enable_lni_at_device_index~ private_dns_name_options_on_launch~
        subnet_id<""",
        tagged=True,
    ),
    "ec2.SubnetRouteTableAssociation": Recipe("AssociateRouteTable", "", "route_table_id! subnet_id! public_ipv4_pool"),
    "ec2.TransitGateway": Recipe(
        "CreateTransitGateway", "TransitGateway", "description~ options transit_gateway_id<", tagged=True
    ),
    "ec2.TransitGatewayAttachment": Recipe(
        "CreateTransitGatewayVpcAttachment",
        "TransitGatewayVpcAttachment",
        "transit_gateway_id! vpc_id! subnet_ids! options transit_gateway_attachment_id<",
        tagged=True,
    ),
    "ec2.Vpc": Recipe(
        "CreateVpc",
        "Vpc ModifyVpcAttributeRequest",
        """cidr_block instance_tenancy ipv4_ipam_pool_id- ipv4_netmask_length enable_dns_hostnames~ enable_dns_support~
        vpc_id<""",
        tagged=True,
    ),
    "ec2.VpcEndpoint": Recipe(
        "CreateVpcEndpoint",
        "VpcEndpoint",
        """vpc_id! service_name! vpc_endpoint_type route_table_ids subnet_ids security_group_ids service_network_arn
        resource_configuration_arn service_region policy_document~ private_dns_enabled~ vpc_endpoint_id<""",
        tagged=True,
    ),
    "ec2.VpcGatewayAttachment": Recipe(
        "AttachInternetGateway", "VpnGateway", "vpc_id! internet_gateway_id vpn_gateway_id"
    ),
    "ec2.VpcPeeringConnection": Recipe(
        "CreateVpcPeeringConnection",
        "VpcPeeringConnection",
        "vpc_id! peer_vpc_id! peer_owner_id vpc_peering_connection_id<",
        tagged=True,
    ),
    "ec2.VpnGateway": Recipe(
        "CreateVpnGateway", "VpnGateway", "type! availability_zone amazon_side_asn vpn_gateway_id<", tagged=True
    ),
    "iam.Role": Recipe(
        "CreateRole",
        "Role",
        "role_name! assume_role_policy_document! path description max_session_duration arn< role_id<",
        tagged=True,
    ),
    "logs.LogGroup": Recipe(
        "CreateLogGroup",
        "LogGroup",
        "log_group_name! kms_key_id log_group_class deletion_protection_enabled~ retention_in_days~",
        tagged=True,
    ),
    "organizations.Account": Recipe(
        "CreateAccount",
        "Account",
        """account_name!~ email! role_name- iam_user_access_to_billing- id< arn< name< status< joined_method<
        joined_timestamp<""",
        tagged=True,
    ),
    "organizations.Organization": Recipe(
        "CreateOrganization",
        "Organization",
        "feature_set id< arn< master_account_arn< master_account_id< master_account_email<",
    ),
    "route53.RecordSet": Recipe(
        "ChangeResourceRecordSets",
        "ResourceRecordSet",
        "name! type!~ ttl~ resource_records~ alias_target~ hosted_zone_id",
    ),
    "s3.Bucket": Recipe("CreateBucket", "", f"bucket! bucket_namespace- {_BUCKET_OUTPUTS}", tagged=True),
    "s3.BucketAcl": Recipe("PutBucketAcl", "", "bucket! acl!~"),
    "s3.BucketCorsConfiguration": Recipe("PutBucketCors", "CORSConfiguration", "bucket! cors_rules!~"),
    "s3.BucketLifecycleConfiguration": Recipe("PutBucketLifecycleConfiguration", "", "bucket! rules!~"),
    "s3.BucketLogging": Recipe(
        "PutBucketLogging", "LoggingEnabled", "bucket! target_bucket!~ target_prefix~ target_object_key_format~"
    ),
    "s3.BucketNotificationConfiguration": Recipe(
        "PutBucketNotificationConfiguration",
        "NotificationConfiguration",
        """bucket! topic_configurations~ queue_configurations~ lambda_function_configurations~
        event_bridge_configuration~""",
    ),
    "s3.BucketObjectLockConfiguration": Recipe(
        "PutObjectLockConfiguration", "ObjectLockConfiguration", "bucket! object_lock_enabled!~ rule~"
    ),
    "s3.BucketOwnershipControls": Recipe(
        "PutBucketOwnershipControls", "OwnershipControlsRule", "bucket! object_ownership!~"
    ),
    "s3.BucketPolicy": Recipe("PutBucketPolicy", "", "bucket! policy!~"),
    "s3.BucketPublicAccessBlock": Recipe(
        "PutPublicAccessBlock",
        "PublicAccessBlockConfiguration",
        "bucket! block_public_acls~ ignore_public_acls~ block_public_policy~ restrict_public_buckets~",
    ),
    "s3.BucketReplicationConfiguration": Recipe(
        "PutBucketReplication", "ReplicationConfiguration", "bucket! role!~ rules!~"
    ),
    "s3.BucketServerSideEncryptionConfiguration": Recipe("PutBucketEncryption", "", "bucket! rules!~"),
    "s3.BucketVersioning": Recipe("PutBucketVersioning", "VersioningConfiguration", "bucket! status!~ mfa_delete~"),
    "s3.BucketWebsiteConfiguration": Recipe(
        "PutBucketWebsite", "WebsiteConfiguration", "bucket! index_document~ error_document~ redirect_all_requests_to~"
    ),
    "sqs.Queue": Recipe(
        "CreateQueue",
        "",
        """queue_name! visibility_timeout~ message_retention_period~ delay_seconds~ maximum_message_size~
        receive_message_wait_time_seconds~ kms_data_key_reuse_period_seconds~ content_based_deduplication~
        sqs_managed_sse_enabled~ kms_master_key_id~ policy~ redrive_policy~ redrive_allow_policy~ fifo_queue
        deduplication_scope fifo_throughput_limit queue_arn< approximate_number_of_messages<
        approximate_number_of_messages_delayed< approximate_number_of_messages_not_visible< created_timestamp<
        last_modified_timestamp<""",
        tagged=True,
    ),
}

DATA_SOURCES = {
    "iam.Roles": Recipe("ListRoles", "", "path_prefix~ name_regex~ arns< names<"),
    "identitystore.User": Recipe(
        "DescribeUser", "User", "identity_store_id!~ user_id~ user_name~ display_name< emails<"
    ),
    "s3.Bucket": Recipe("HeadBucket", "", f"bucket!~ {_BUCKET_OUTPUTS}"),
    "sts.CallerIdentity": Recipe("GetCallerIdentity", "GetCallerIdentityResponse", "account_id< arn< user_id<"),
}

UNIQUE_NAMES = {"ec2.SecurityGroup": "group_name", "iam.Role": "role_name", "logs.LogGroup": "log_group_name"}
COEXISTING = {
    "acm.Certificate",
    *(f"ec2.{name}" for name in ("EgressOnlyInternetGateway", "InternetGateway", "Route", "RouteTable")),
    "ec2.TransitGateway",
    *(name for name in MANAGED if name.startswith("s3.Bucket") and name != "s3.Bucket"),
}
UNORDERED = ("ResourceIds", "SubjectAlternativeNames")
POPULATED_LATE = (("acm.Certificate", "Status"), ("acm.Certificate", "DomainValidation", "ResourceRecord"))
"""Each is a type, the structs on the way and a member."""
NAMING = (("route53.RecordSet", "type"),)
