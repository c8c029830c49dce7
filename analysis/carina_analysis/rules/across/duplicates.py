"""Two resources that AWS would take for one: the same name, the same route, or a second association.

The data file has each type whose CloudFormation `primaryIdentifier` is made of attributes that the user writes. The
table here adds the types that AWS identifies by an id or an ARN, and yet keeps unique by something else.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec

from carina_analysis.rules.across.model import Attribute, Conflict, End, Key, Others, Resource, Rule, earlier_than
from carina_analysis.rules.across.providers import Reach, providers_within
from carina_analysis.typesystem.codes import Code

DATA_FILE = Path(__file__).parents[1] / "data" / "primary_identifiers.json"

_DESTINATIONS = ("destination_cidr_block", "destination_ipv6_cidr_block", "destination_prefix_list_id")
_RECORD = ("hosted_zone_id", "type", "name")
_ALSO_UNIQUE: dict[str, list[tuple[str, ...]]] = {
    "ec2.Route": [("route_table_id", destination) for destination in _DESTINATIONS],
    "ec2.SecurityGroup": [("vpc_id", "group_name")],
    "ec2.SubnetRouteTableAssociation": [("subnet_id",)],
    "ec2.VpcGatewayAttachment": [("internet_gateway_id",), ("vpn_gateway_id",)],
    "elasticloadbalancingv2.ListenerRule": [("listener_arn", "priority")],
    "elasticloadbalancingv2.Listener": [("load_balancer_arn", "port")],
    "elasticloadbalancingv2.LoadBalancer": [("name",)],
    "elasticloadbalancingv2.TargetGroup": [("name",)],
    "iam.ManagedPolicy": [("managed_policy_name",)],
    "iam.OidcProvider": [("url",)],
    "route53.RecordSet": [_RECORD],
    "s3.Bucket": [("bucket",)],
    "secretsmanager.Secret": [("name",)],
    "sns.Topic": [("topic_name",)],
    "sqs.Queue": [("queue_name",)],
    "stepfunctions.StateMachine": [("state_machine_name",)],
    "wafv2.WebAcl": [("scope", "name")],
    "wafv2.WebAclAssociation": [("resource_arn",)],
}
_CONSEQUENCES = {
    "ec2.Route": "a route table has one route for each destination",
    "ec2.SubnetRouteTableAssociation": "a subnet has one route table",
    "ec2.VpcGatewayAttachment": "a gateway is attached to one VPC",
}


@cache
def primary_identifiers() -> dict[str, tuple[str, ...]]:
    """The attributes that make up the id of each type whose id the user writes. Types are without their provider."""
    return msgspec.json.decode(DATA_FILE.read_bytes(), type=dict[str, tuple[str, ...]])


@cache
def _unique_attributes() -> dict[str, list[tuple[str, ...]]]:
    """For each type, the sets of attributes that no two of its resources may share."""
    primary = primary_identifiers()
    return {name: [names] for name, names in primary.items()} | {
        name: [*sets, *filter(None, [primary.get(name)])] for name, sets in _ALSO_UNIQUE.items()
    }


def _reach(resource: Resource) -> Reach:
    if resource.type == "s3.Bucket":
        return Reach.PARTITION
    return Reach.ACCOUNT if resource.type.startswith("iam.") else Reach.REGION


def _identities(resource: Resource) -> Iterator[tuple[list[Attribute], Key]]:
    """Each set of identifying attributes whose values are all known, with its key."""
    for names in _unique_attributes()[resource.type]:
        if names == _RECORD and resource.attribute("set_identifier"):
            continue
        found = resource.attributes(*names)
        if [each.path for each in found] == [(name,) for name in names] and all(each.term for each in found):
            ignores_case = resource.type.startswith("iam.")
            terms = [each.text.lower() if each.text and ignores_case else each.term for each in found]
            yield found, ("identity", resource.type, *terms)


def _keys(resource: Resource) -> Iterator[Key]:
    return ((*key, resource.provider) for _, key in _identities(resource))


def _check(resource: Resource, others: Others) -> Iterator[Conflict]:
    for attributes, key in _identities(resource):
        keys = [(*key, provider) for provider in providers_within(_reach(resource), resource, others)]
        if other := earlier_than(resource, keys, others):
            *first, last = (f"`{each.path[0]}`" for each in attributes)
            names = f"{', '.join(first)} and {last}" if first else last
            why = _CONSEQUENCES.get(resource.type, "AWS keeps only one such resource")
            message = f"{other.label} has the same {names}; {why}, so the second will fail or overwrite the first"
            theirs = next(found for found, their_key in _identities(other) if their_key == key)
            end = End(other, theirs[-1].path, "the other one is here")
            yield Conflict(Code.DUPLICATE_RESOURCE, message, attributes[-1], (end,))
            return


def rules() -> dict[str, Rule]:
    return dict.fromkeys(_unique_attributes(), Rule(_keys, _check))
