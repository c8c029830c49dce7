"""The id by which a type is imported, where its form tells it from the ids of other types.

Source: the `primaryIdentifier` of each CloudFormation schema, and the forms of ids in the EC2 API reference.
"""

import re

from carina_analysis.providers.aws_settings import AWS_PROVIDERS
from carina_analysis.rules.across.duplicates import primary_identifiers

_PREFIXES = {
    "ec2.EgressOnlyInternetGateway": "eigw",
    "ec2.FlowLog": "fl",
    "ec2.Instance": "i",
    "ec2.InternetGateway": "igw",
    "ec2.Ipam": "ipam",
    "ec2.IpamPool": "ipam-pool",
    "ec2.LaunchTemplate": "lt",
    "ec2.NatGateway": "nat",
    "ec2.NetworkAcl": "acl",
    "ec2.NetworkInterface": "eni",
    "ec2.RouteTable": "rtb",
    "ec2.SecurityGroup": "sg",
    "ec2.Subnet": "subnet",
    "ec2.TransitGateway": "tgw",
    "ec2.TransitGatewayAttachment": "tgw-attach",
    "ec2.TransitGatewayRouteTable": "tgw-rtb",
    "ec2.Volume": "vol",
    "ec2.Vpc": "vpc",
    "ec2.VpcEndpoint": "vpce",
    "ec2.VpcPeeringConnection": "pcx",
    "ec2.VpnGateway": "vgw",
}
_OWNERS = {prefix: name for name, prefix in _PREFIXES.items()}
_BY_NAME = ("dynamodb.Table", "iam.Role", "logs.LogGroup", "s3.Bucket")
_EC2_ID = re.compile(r"([a-z-]+)-[0-9a-f]+")


def attributes_in_id(type_name: str, given: str) -> dict[str, str]:
    """The values of attributes that an import's id spells. Cloud Control joins the parts of an id with `|`."""
    kind, _, name = type_name.partition(".")
    names, parts = primary_identifiers().get(name, ()), given.split("|")
    if kind not in AWS_PROVIDERS or len(names) != len(parts) or import_id_problem(type_name, given):
        return {}
    return dict(zip(names, parts, strict=True))


def import_id_problem(type_name: str, given: str) -> str | None:
    """Why AWS will find no resource of a type under an id."""
    kind, _, name = type_name.partition(".")
    if kind not in AWS_PROVIDERS:
        return None
    is_arn = given.startswith("arn:")
    if name in _BY_NAME and is_arn:
        return f"this is an ARN, but `{type_name}` is imported by its name"
    if (prefix := _PREFIXES.get(name)) is None:
        return None
    wanted = f"`{type_name}` is imported by an id like `{prefix}-…`"
    if is_arn:
        return f"this is an ARN, but {wanted}"
    parsed = _EC2_ID.fullmatch(given)
    owner = _OWNERS.get(parsed[1], name) if parsed else name
    if owner != name:
        return f"this is the id of an `{owner}`, but {wanted}"
    return None if given.startswith(f"{prefix}-") else wanted
