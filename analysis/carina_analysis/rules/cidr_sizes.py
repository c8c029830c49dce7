"""The sizes that AWS allows for the IPv4 range of a VPC or a subnet.

Source: "VPC CIDR blocks" and "Subnet CIDR blocks" in the Amazon VPC User Guide.
"""

from collections.abc import Iterator
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import TypeAlias

from carina_analysis.rules.violation import Violation
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.types import ResourceType

Network: TypeAlias = IPv4Network | IPv6Network

WIDEST, _NARROWEST = 16, 28
_NOUNS = {
    "aws.ec2.Vpc": "VPC",
    "awscc.ec2.Vpc": "VPC",
    "awscc.ec2.VpcCidrBlock": "VPC",
    "aws.ec2.Subnet": "subnet",
    "awscc.ec2.Subnet": "subnet",
}


def network_of(value: v.Value) -> Network | None:
    """The range that a known value stands for. AWS clears any bits past the prefix, and so does this."""
    if not isinstance(value.data, v.Text) or value.secret or v.failed(value) or "/" not in value.data.text:
        return None
    return _parsed(value.data.text)


@lru_cache(maxsize=8192)
def _parsed(text: str) -> Network | None:
    try:
        return ip_network(text, strict=False)
    except ValueError:
        return None


def cidr_sizes(schema: ResourceType, body: v.Value) -> Iterator[Violation]:
    if (noun := _NOUNS.get(schema.name)) is None or not isinstance(body.data, v.Entries):
        return
    network = network_of(body.data.get("cidr_block") or v.FAILED)
    if isinstance(network, IPv4Network) and not WIDEST <= network.prefixlen <= _NARROWEST:
        message = f"AWS will refuse a /{network.prefixlen}: a {noun}'s range is between /{WIDEST} and /{_NARROWEST}"
        yield Violation(Code.CIDR_SIZE, message, ("cidr_block",))
