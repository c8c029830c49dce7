"""Gives a member of one of botocore's models the type that the provider would give it."""

import gzip
import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from carina_analysis.providers import wire
from tools.catalog import aws_types as aws
from tools.catalog.aws.recipes import POPULATED_LATE, UNORDERED
from tools.catalog.by_name import guess
from tools.catalog.cloudformation import Schema
from tools.catalog.names import pascal_case, snake_case
from tools.catalog.nodes import BOOL, STRING, STRING_MAP, UNTYPED, Node, bounds, enum, union
from tools.catalog.sites import Site

_RANGES = {"FromPort": (-1, 65535), "ToPort": (-1, 65535), "Ipv4NetmaskLength": (0, 32), "Ipv6NetmaskLength": (0, 128)}
_ENUMS = {"IpProtocol": "tcp udp icmp icmpv6 -1", "HostnameType": "ip-name resource-name"}
_RENAMED_ENUMS = (("route53.RecordSet", "Type"),)
"""Later revisions name these otherwise, and share them with other types."""
_BY_MEMBER: dict[str, Node] = {
    "GatewayId": aws.GATEWAY_ID,
    "LogDestination": aws.ARN,
    "SecurityGroupRuleId": aws.EC2_IDS["SecurityGroupRule"],
    "TransitGatewayAttachmentId": aws.EC2_IDS["TransitGatewayAttachment"],
    "TransitGatewayCidrBlocks": aws.ANY_CIDR,
    "ValidationEmails": aws.built_in("Email"),
    # Revisions of the provider differ in how this enum is named.
    "HostedZoneId": UNTYPED,
}


@cache
def model(service: str) -> Schema:
    root = Path(str(distribution("botocore").locate_file(f"botocore/data/{service}")))
    found: Schema = json.loads(gzip.decompress(max(root.glob("*/service-2.json.gz")).read_bytes()))
    return found


def member_type(shape_name: str, site: Site) -> Node:
    shape = model(site.type_name.partition(".")[0])["shapes"][shape_name]
    match "boolean" if shape_name == "AttributeBooleanValue" else shape["type"]:
        case "boolean":
            return BOOL
        case "integer" | "long":
            return wire.Scalar(type="Int", range=bounds(shape.get("min"), shape.get("max")) or _RANGES.get(site.name))
        case "float" | "double":
            return wire.Scalar(type="Float")
        case "list":
            return wire.List(member_type(shape["member"]["shape"], site), ordered=site.name not in UNORDERED)
        case "map":
            return STRING_MAP
        case "structure":
            members = sorted(shape["members"])
            return wire.Struct(shape_name, [_field(shape, site.member(shape_name, name)) for name in members])
    if values := shape.get("enum") or _ENUMS.get(site.name, "").split():
        closed = enum(site.namespace, pascal_case(site.name), values)
        return union(closed, UNTYPED) if (site.type_name, site.name) in _RENAMED_ENUMS else closed
    return _BY_MEMBER.get(site.name) or guess(site) or STRING


def is_late(site: Site) -> bool:
    return (site.type_name, *site.structs, site.name) in POPULATED_LATE


def _field(struct: Schema, site: Site) -> wire.Field:
    return wire.Field(
        snake_case(site.name),
        site.name in struct.get("required", ()),
        field_type=member_type(struct["members"][site.name]["shape"], site),
        deferred_populate=is_late(site),
        provider_name=site.name,
    )
