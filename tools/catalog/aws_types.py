"""The named types that both AWS providers share: ids, ARNs, regions and zones."""

from carina_analysis.providers import wire
from tools.catalog.nodes import STRING, string, union

_EC2_ID_PREFIXES = {
    "CarrierGateway": "cagw", "EgressOnlyInternetGateway": "eigw", "FlowLog": "fl", "Instance": "i",
    "InternetGateway": "igw", "Ipam": "ipam", "IpamPool": "ipam-pool", "LocalGateway": "lgw", "NatGateway": "nat",
    "NetworkAcl": "acl", "NetworkInterface": "eni", "PrefixList": "pl", "RouteTable": "rtb", "SecurityGroup": "sg",
    "SecurityGroupRule": "sgr", "Subnet": "subnet", "SubnetRouteTableAssociation": "rtbassoc", "TransitGateway": "tgw",
    "TransitGatewayAttachment": "tgw-attach", "TransitGatewayRouteTable": "tgw-rtb", "Vpc": "vpc",
    "VpcCidrBlockAssociation": "vpc-cidr-assoc", "VpcEndpoint": "vpce", "VpcPeeringConnection": "pcx",
    "VpnGateway": "vgw",
}  # fmt: skip
_ARN_TAILS = {
    "cloudfront.Distribution": "cloudfront::[^:]*:distribution/.+",
    "dynamodb.Table": "dynamodb:[^:]*:[^:]*:table/.+",
    "ecs.Cluster": "ecs:[^:]*:[^:]*:cluster/.+",
    "iam.OidcProvider": "iam::[^:]*:oidc-provider/.+",
    "iam.Policy": "iam::[^:]*:policy/.+",
    "iam.Role": "iam::[^:]*:role/.+",
    "kms.Key": "kms:[^:]*:[^:]*:key/.+",
    "logs.LogGroup": "logs:[^:]*:[^:]*:log-group:.+",
    "s3.Bucket": "s3:::.+",
    "sso.Instance": "sso:::instance/.+",
    "sso.PermissionSet": "sso:::permissionSet/.+",
}
_SERVICES_WITH_ARNS = ("cloudfront", "dynamodb", "ec2", "ecs", "iam", "kms", "logs", "organizations", "s3", "wafv2")
_ARN_START = "arn:(aws|aws-cn|aws-us-gov|aws-iso|aws-iso-[bef]|aws-eusc):"
_UUID = "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"


def _named(identity: str, whole: str, length: wire.Bounds | None = None) -> wire.Scalar:
    return string(f"^{whole}$", length, f"aws.{identity}")


def _hex_id(identity: str, prefix: str) -> wire.Scalar:
    return _named(identity, prefix + "-[0-9a-f]{8,}")


def built_in(kind: str) -> wire.Scalar:
    """A format that Carina itself knows by name."""
    return string(identity=kind)


def arn_of(type_name: str) -> wire.Scalar:
    service = type_name.partition(".")[0]
    tail = _ARN_TAILS.get(type_name, f"{service}:.*" if service in _SERVICES_WITH_ARNS else None)
    return _named(f"{type_name}.Arn", _ARN_START + tail) if tail else ARN


EC2_IDS = {name: _hex_id(f"ec2.{name}.Id", prefix) for name, prefix in _EC2_ID_PREFIXES.items()}
ALLOCATION_ID = _hex_id("ec2.Eip.AllocationId", "eipalloc")
GATEWAY_ID = union(EC2_IDS["InternetGateway"], EC2_IDS["VpnGateway"])
RESOURCE_ID = _hex_id("ResourceId", "[a-z-]+")
ACCOUNT_ID = _named("AccountId", "[0-9]{12}", (12, 12))
ROLE_ID = _named("iam.Role.Id", "AROA[A-Z0-9]+")
KEY_ID = _named("kms.Key.Id", f"({_UUID}|alias/.+|{_ARN_START}kms:[^:]*:[^:]*:(key|alias)/.+)")
KEY_REFERENCE = _named(
    "kms.Key.Reference", f"({_UUID}|mrk-[0-9a-fA-F]{{32}}|alias/.+|{_ARN_START}kms:[^:]*:[^:]*:(key|alias)/.+)"
)
STORE_ID = _named("identitystore.Store.Id", f"(d-[0-9a-fA-F]{{10}}|{_UUID})")
PRINCIPAL_ID = _named("sso.Principal.Id", ".{1,64}")
ZONE_ID = _named("AvailabilityZone.ZoneId", "[a-z]+[0-9]+-az[0-9]+")
ARN = _named("Arn", _ARN_START + "[^:]+:.*")
ANY_CIDR = union(built_in("Ipv4Cidr"), built_in("Ipv6Cidr"))
REGION = wire.OpenEnum("Region", "aws", STRING, wire.Transform("HyphenToUnderscore"))
ZONE_NAME = wire.OpenEnum("ZoneName", "aws.AvailabilityZone", STRING, wire.Transform("HyphenToUnderscore"))
