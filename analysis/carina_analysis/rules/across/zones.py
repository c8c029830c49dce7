"""Availability zones: each is in its provider's region, and some resources take one subnet in each.

Source: CreateLoadBalancer in the API reference of Elastic Load Balancing, and CreateVpcEndpoint and
CreateTransitGatewayVpcAttachment in that of EC2.
"""

import re
from collections.abc import Iterator

from carina_analysis.rules.across.model import Attribute, Conflict, End, Others, Resource, Rule, Term, owner_of
from carina_analysis.rules.across.providers import provider_of, region_of
from carina_analysis.typesystem.codes import Code

_ZONE = re.compile(r"(?P<region>[a-z]{2}(?:-[a-z]+)+-[0-9]+)(?:[a-z]|(?P<local>-[a-z0-9-]+))")
_ZONE_ID = re.compile(r"(?P<region>[a-z]+[0-9]+)(?:-[a-z0-9]+)*-az[0-9]+")
_REGION = re.compile(r"([a-z]{2})-(?:(n)orth|(s)outh)?(?:(e)ast|(w)est|(c)entral)?-([0-9]+)")
"""Its groups make the start of a zone's id, as `apne1` of `ap-northeast-1`."""
_LOAD_BALANCER = "elasticloadbalancingv2.LoadBalancer"
_ZONES = {
    "autoscaling.AutoScalingGroup": "availability_zones",
    "ec2.CapacityReservation": "availability_zone",
    "ec2.Host": "availability_zone",
    "ec2.Instance": "availability_zone",
    "ec2.NatGateway": "availability_zone_addresses.availability_zone",
    "ec2.Subnet": "availability_zone",
    "ec2.Volume": "availability_zone",
    "efs.FileSystem": "availability_zone_name",
    "elasticache.CacheCluster": "preferred_availability_zone",
    "rds.DbCluster": "availability_zones",
    "rds.DbInstance": "availability_zone",
    "redshift.Cluster": "availability_zone",
}
_ONE_SUBNET_A_ZONE = {
    _LOAD_BALANCER: ("subnets", "subnet_mappings.subnet_id"),
    "ec2.TransitGatewayAttachment": ("subnet_ids",),
    "ec2.TransitGatewayVpcAttachment": ("subnet_ids",),
    "ec2.VpcEndpoint": ("subnet_ids",),
}


def _check_region(resource: Resource, others: Others) -> Iterator[Conflict]:
    for zone in resource.attributes(_ZONES[resource.type], "availability_zone_id"):
        provider = provider_of(resource, others) if zone.text else None
        if zone.text and provider and (region := region_of(provider)) and _is_outside(zone.text, region):
            message = f"{zone.text} is no zone of {region}, where this resource is created, so AWS will refuse it"
            yield Conflict(Code.WRONG_ZONE, message, zone, (End(provider, ("region",), "the region is set here"),))


def _is_outside(zone: str, region: str) -> bool:
    """Whether a zone's name or id is certainly of another region."""
    if named := _ZONE.fullmatch(zone):
        return named["region"] != region
    zone_id, parts = _ZONE_ID.fullmatch(zone), _REGION.fullmatch(region)
    return bool(zone_id and parts and zone_id["region"] != "".join(parts.groups("")))


def _subnet(given: Attribute, others: Others) -> Resource | None:
    part = others.first(("part", owner_of(given.term)))
    return part if part and part.type == "ec2.Subnet" else None


def _zone_end(subnet: Resource, zone: Attribute) -> End:
    return End(subnet, zone.path, f"the zone of {subnet.label}")


def _check_spread(resource: Resource, others: Others) -> Iterator[Conflict]:
    given = resource.attributes(*_ONE_SUBNET_A_ZONE[resource.type])
    taken: dict[Term, End] = {}
    for each in given:
        subnet = _subnet(each, others)
        zones = subnet.attributes("availability_zone", "availability_zone_id") if subnet else []
        if subnet and zones and zones[0].term is not None:
            end = _zone_end(subnet, zones[0])
            first = taken.setdefault(zones[0].term, end)
            if first.resource is not subnet:
                message = f"this subnet is in the same zone as {first.resource.label}, and AWS takes only one a zone"
                yield Conflict(Code.WRONG_ZONE, message, each, (first, end))
    if resource.type == _LOAD_BALANCER and len(given) == 1 and _is_application(resource):
        subnet = _subnet(given[0], others)
        if subnet and _is_in_region_itself(subnet):
            message = "AWS will refuse an application load balancer without subnets in at least two zones"
            yield Conflict(Code.WRONG_ZONE, message, given[0], (End(subnet, (), "its only subnet"),))


def _is_application(balancer: Resource) -> bool:
    kind = balancer.attribute("type")
    return kind is None or kind.text == "application"


def _is_in_region_itself(subnet: Resource) -> bool:
    """Whether it is neither on an Outpost nor in a Local Zone, where one subnet is enough."""
    if subnet.attribute("outpost_arn"):
        return False
    if zone_id := subnet.attribute("availability_zone_id"):
        return zone_id.text is not None and zone_id.text.count("-") == 1
    if (zone := subnet.attribute("availability_zone")) is None:
        return True
    parsed = _ZONE.fullmatch(zone.text or "")
    return parsed is not None and not parsed["local"]


REGION_RULES = dict.fromkeys(_ZONES, Rule(check=_check_region))
SPREAD_RULES = dict.fromkeys(_ONE_SUBNET_A_ZONE, Rule(check=_check_spread))
