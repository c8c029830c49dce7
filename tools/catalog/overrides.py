"""Where August's provider departs from the rules, by its own choice or because it was made from older schemas.

The tables of properties are keyed by a type or a whole service, then by `Property`, `Struct.Property` or `*`.
"""

from carina_analysis.providers import wire
from tools.catalog import aws_types as aws
from tools.catalog.nodes import STRING, Node, integer, string
from tools.catalog.policy import AUGUST_POLICY_DOCUMENT


def _each(names: str, type_: Node) -> dict[str, Node]:
    return dict.fromkeys(names.split(), type_)


_KNOWN_BY_BARE_ID = """EgressOnlyInternetGateway FlowLog SecurityGroup SubnetRouteTableAssociation TransitGateway
    TransitGatewayAttachment VpcEndpoint VpcPeeringConnection"""
_TIMESTAMP = r"^\d{4}-(0\d|1[0-2])-([0-2]\d|3[01])T([01]\d|2[0-4]):[0-5]\d:[0-6]\d(\.\d{3})?Z$"
_LABEL = string("^[0-9A-Za-z_:-]{1,1024}$")

TYPES: dict[str, dict[str, Node]] = {
    **{f"ec2.{name}": {"Id": aws.EC2_IDS[name]} for name in _KNOWN_BY_BARE_ID.split()},
    "cloudfront": {"Locations": STRING},
    "dynamodb": {"SSEType": STRING},
    "ec2": {
        **_each("FromPort ToPort", integer(-1, 65535)),
        **_each(
            "AssociationDefaultRouteTableId PropagationDefaultRouteTableId", aws.EC2_IDS["TransitGatewayRouteTable"]
        ),
        **_each("ProvisionedCidr.Cidr TransitGatewayCidrBlocks", aws.ANY_CIDR),
        "AmazonSideAsn": integer(1, 2**32 - 2),
        "CidrBlockAssociations": aws.EC2_IDS["VpcCidrBlockAssociation"],
        "GatewayId": aws.GATEWAY_ID,
        "Ipv4NetmaskLength": integer(0, 32),
        "Ipv6NetmaskLength": integer(0, 128),
        "LogDestination": aws.ARN,
    },
    "ec2.Eip": _each("Address TransferAddress", aws.built_in("Ipv4Address")),
    "ec2.IpamPool": {"SourceResource.ResourceType": STRING},
    "ec2.NatGateway": {"SecondaryPrivateIpAddressCount": integer(1, None)},
    "elasticloadbalancingv2.Listener": {
        **{
            f"RedirectConfig.{part}": aws.built_in(f"Redirect{part}")
            for part in ("Host", "Path", "Port", "Protocol", "Query")
        },
        **_each("AdvertiseTrustStoreCaNames AlpnPolicy Format OnUnauthenticatedRequest", STRING),
        "FixedResponseConfig.StatusCode": aws.built_in("HttpResponseStatusCode"),
    },
    "elasticloadbalancingv2.TargetGroup": {"HealthCheckProtocol": STRING},
    "iam.Role": {"RoleId": aws.ROLE_ID, "MaxSessionDuration": integer(3600, 43200)},
    "identitystore": {"GroupId": aws.PRINCIPAL_ID, "IdentityStoreId": aws.STORE_ID},
    "kms.Key": {"KeyPolicy": AUGUST_POLICY_DOCUMENT},
    "route53.HostedZone": {
        "Name": wire.Scalar(type="String", length=(None, 1024), to_dsl=wire.Transform("StripSuffix", ".")),
    },
    "s3.Bucket": {
        **_each("Function Queue Topic", aws.ARN),
        **_each("ExpirationDate TransitionDate", string(_TIMESTAMP)),
        "ReplicationConfiguration.Role": aws.arn_of("iam.Role"),
        "ReplicationDestination.Account": aws.ACCOUNT_ID,
    },
    "sso": {
        "IdentityStoreId": aws.STORE_ID,
        "InstanceArn": aws.arn_of("sso.Instance"),
        "PermissionSetArn": aws.arn_of("sso.PermissionSet"),
        "PrincipalId": aws.PRINCIPAL_ID,
        "TargetId": aws.ACCOUNT_ID,
    },
    "wafv2.WebAcl": {
        **_each("LabelNamespace Label.Name LabelMatchStatement.Key Namespace", _LABEL),
        "CountryCodes": string(length=(1, 2)),
        "CustomResponseBodyKey": string(r"^[\w\-]+$"),
        "HeaderName": string("^[a-zA-Z0-9-]+$"),
        "IncludedPaths": string("^/+([^~]|~[01])*$"),
        "MetricName": string(length=(1, 128)),
    },
}
"""The type of a property or, if it is a list, of its items."""

_GATEWAY_SWITCHES = """AutoAcceptSharedAttachments DefaultRouteTableAssociation DefaultRouteTablePropagation DnsSupport
    EncryptionSupportState MulticastSupport SecurityGroupReferencingSupport VpnEcmpSupport"""

ENUMS: dict[str, dict[str, str]] = {
    "cloudfront.Distribution": {
        "AllowedMethods": "GET HEAD OPTIONS PUT PATCH POST DELETE",
        "CachedMethods": "GET HEAD OPTIONS",
        "Forward": "all none whitelist",
        "FunctionAssociation.EventType": "viewer-request viewer-response",
        "LambdaFunctionAssociation.EventType": "viewer-request origin-request origin-response viewer-response",
        "OriginProtocolPolicy": "http-only https-only match-viewer",
        "OriginSSLProtocols": "SSLv3 TLSv1 TLSv1.1 TLSv1.2",
        "ViewerProtocolPolicy": "allow-all redirect-to-https https-only",
    },
    "dynamodb.Table": {"InputFormat": "CSV DYNAMODB_JSON ION", "KeyType": "HASH RANGE"},
    "ec2": {"IpProtocol": "tcp udp icmp icmpv6 -1"},
    "ec2.Eip": {"Domain": "vpc standard"},
    "ec2.IpamPool": {"AddressFamily": "IPv4 IPv6"},
    "ec2.Subnet": {
        "HostnameType": "ip-name resource-name",
        "InternetGatewayBlockMode": "off block-bidirectional block-ingress",
    },
    "ec2.TransitGateway": dict.fromkeys(_GATEWAY_SWITCHES.split(), "enable disable"),
    "ec2.VpnGateway": {"Type": "ipsec.1"},
    "ecs.Cluster": {"ClusterSettings.Value": "enhanced enabled disabled"},
    "elasticloadbalancingv2": {
        "ContentType": "text/plain text/css text/html application/javascript application/json",
        "EnforceSecurityGroupInboundRulesOnPrivateLinkTraffic": "on off",
        "MutualAuthentication.Mode": "off passthrough verify",
        "ProtocolVersion": "GRPC HTTP1 HTTP2",
    },
}
"""The values of enums that the source leaves as strings."""

UNCONSTRAINED: dict[str, str] = {
    "cloudfront": "* *[]",
    "dynamodb.Table": """AttributeName IndexName KeySchema[] NonKeyAttributes ReadCapacityUnits TableName
        WriteCapacityUnits""",
    "ec2.Ipam": "OperatingRegions[]",
    "ec2.IpamPool": "*",
    "ec2.SecurityGroup": "GroupDescription",
    "ecs.Cluster": "*",
    "elasticloadbalancingv2": "* *[]",
    "iam.Role": "*",
    "iam.RolePolicy": "*",
    "kms.Key": "KeyId",
    "s3.Bucket": "Bucket BucketName ExpirationInDays",
    "wafv2.WebAcl": """AsnList[] CountryCodes[] CreationPath CustomHTTPHeader.Name ExcludedRules[] FailureCodes
        FieldKeys FieldKeys[] IncludedPaths[] RegistrationPagePath SingleHeader.Name SingleQueryArgument.Name
        SuccessCodes TextTransformations[] VendorName""",
}
"""Where the source has patterns and bounds that the provider lacks. `Property[]` is the length of a list."""

LONGEST_LISTS = {"sso.PermissionSet": {"CustomerManagedPolicyReferences": 20, "ManagedPolicies": 20}}
UNORDERED = {"cloudfront.Distribution": "AllowedMethods CachedMethods"}
NEWER = {
    "elasticloadbalancingv2.Listener": "ClientCertificateIdentityFilters",
    "route53.HostedZone": "ChangeGuardrails",
    "s3.Bucket": "AnnotationTableConfiguration",
}
"""Fields that the provider lacks, and that would otherwise change the block names or enum names around them."""
CREATE_ONLY = {"ec2.VpcPeeringConnection": "AssumeRoleRegion PeerRoleArn"}
POPULATED_LATE = {"cloudfront.Distribution": "DomainName"}
"""The provider declares these late, but its plugin of August does not pass that on to Carina."""

ADDED_ARN = ("cloudfront.Distribution",)
COEXISTING = ("ec2.TransitGatewayAttachment", "ec2.Vpc")
TAGS_UNCHECKED = ("elasticloadbalancingv2.Listener",)
EXCLUSIVE = {
    "ec2.Vpc": ("cidr_block", "ipv4_ipam_pool_id"),
    "ec2.VpcGatewayAttachment": ("internet_gateway_id", "vpn_gateway_id"),
}
