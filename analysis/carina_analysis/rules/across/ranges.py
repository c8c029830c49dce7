"""Address ranges: a subnet lies inside its VPC, and neither subnets nor peered VPCs overlap.

Source: "Subnet CIDR blocks" in the Amazon VPC User Guide, and "VPC peering limitations" in the VPC Peering Guide.
"""

from collections.abc import Iterator
from typing import NamedTuple

from carina_analysis.rules.across.model import (
    Attribute,
    Conflict,
    End,
    Key,
    Others,
    Resource,
    Rule,
    Term,
    earlier_than,
    owner_of,
)
from carina_analysis.rules.cidr_sizes import WIDEST, Network, network_of
from carina_analysis.typesystem.codes import Code

SECONDARY_RANGE = "ec2.VpcCidrBlock"
_WIDEST = {4: WIDEST, 6: 44}
"""The shortest prefix of a subnet, by IP version."""


class _Range(NamedTuple):
    """A known range of a VPC or a subnet."""

    resource: Resource
    attribute: Attribute
    network: Network

    def end(self) -> End:
        return End(self.resource, self.attribute.path, f"{self.resource.label} has {self.network}")


def _ranges(resource: Resource, *names: str) -> list[_Range]:
    found = filter(None, map(resource.attribute, names))
    return [_Range(resource, each, network) for each in found if (network := network_of(each.value))]


def _subnet_ranges(subnet: Resource) -> list[_Range]:
    return _ranges(subnet, "cidr_block", "ipv6_cidr_block")


def _blocks_around(network: Network) -> list[int]:
    """The ranges that hold a range, from the widest that a subnet may have to the range itself.

    Each is a number: the IP version, followed by the bits of the prefix.
    """
    prefix = int(network.network_address) >> (network.max_prefixlen - network.prefixlen)
    own = (network.version << network.prefixlen) | prefix
    return [own >> dropped for dropped in range(max(network.prefixlen - _WIDEST[network.version], 0), -1, -1)]


def _subnet_keys(subnet: Resource) -> Iterator[Key]:
    """Two ranges overlap only if one holds the other, so a few keys find an overlap among any number of subnets."""
    if (vpc := subnet.term("vpc_id")) is not None:
        for own in _subnet_ranges(subnet):
            blocks = _blocks_around(own.network)
            yield "subnet at", vpc, blocks[-1]
            yield from (("subnet inside", vpc, block) for block in blocks[:-1])


def _check_subnet(subnet: Resource, others: Others) -> Iterator[Conflict]:
    if (vpc := subnet.term("vpc_id")) is not None:
        for own in _subnet_ranges(subnet):
            yield from _outside(own, vpc, others)
            yield from _overlap(own, vpc, others)


def _overlap(own: _Range, vpc: Term, others: Others) -> Iterator[Conflict]:
    blocks = _blocks_around(own.network)
    keys = [("subnet inside", vpc, blocks[-1]), *(("subnet at", vpc, block) for block in blocks)]
    if other := earlier_than(own.resource, keys, others):
        theirs = next(each for each in _subnet_ranges(other) if each.network.version == own.network.version)
        message = f"{own.network} overlaps {theirs.network} of {other.label} in the same VPC"
        yield Conflict(Code.CIDR_OVERLAP, f"{message}, so AWS will refuse one of them", own.attribute, (theirs.end(),))


def _outside(own: _Range, vpc_id: Term, others: Others) -> Iterator[Conflict]:
    vpc = others.first(("vpc", owner_of(vpc_id)))
    if vpc is None or own.network.version != 4:
        return
    holders = [vpc, *others.all(("secondary range", vpc.address))]
    ranges = [each for holder in holders for each in _ranges(holder, "cidr_block") if each.network.version == 4]
    if len(ranges) < len(holders) or any(_holds(each.network, own.network) for each in ranges):
        return
    if not others.first(("secondary range", None)):
        ranges.sort(key=lambda each: (each.network.network_address.packed, each.resource.label))
        listed = ", ".join(str(each.network) for each in ranges)
        message = f"{own.network} is not inside its VPC ({listed}), so AWS will refuse this subnet"
        ends = tuple(each.end() for each in ranges)
        yield Conflict(Code.CIDR_OUTSIDE_VPC, message, own.attribute, ends, rests_on_absence=True)


def _holds(outer: Network, inner: Network) -> bool:
    return outer.prefixlen <= inner.prefixlen and inner.network_address in outer


def _secondary_keys(block: Resource) -> Iterator[Key]:
    """A range whose VPC is not known is filed under None, and may belong to any."""
    is_ipv6 = block.attributes("ipv6_cidr_block", "ipv6_pool", "ipv6_ipam_pool_id", "amazon_provided_ipv6_cidr_block")
    if block.attributes("cidr_block", "ipv4_ipam_pool_id") or not is_ipv6:
        vpc = block.attribute("vpc_id")
        if not (vpc and vpc.text):
            yield "secondary range", owner_of(vpc and vpc.term)


def _vpc_ranges(vpc_id: Term | None, others: Others) -> list[_Range]:
    if (vpc := others.first(("vpc", owner_of(vpc_id)))) is None:
        return []
    holders = [vpc, *others.all(("secondary range", vpc.address))]
    ranges = [each for holder in holders for each in _ranges(holder, "cidr_block")]
    return sorted(ranges, key=lambda each: (str(each.network), each.resource.label))


def _check_peering(peering: Resource, others: Others) -> Iterator[Conflict]:
    if (peer := peering.attribute("peer_vpc_id")) is None:
        return
    peer_ranges = _vpc_ranges(peer.term, others)
    for ours in _vpc_ranges(peering.term("vpc_id"), others):
        for theirs in peer_ranges:
            if ours.network.overlaps(theirs.network):
                message = f"AWS will not peer VPCs whose ranges overlap, as {ours.network} and {theirs.network} do"
                yield Conflict(Code.CIDR_OVERLAP, message, peer, (ours.end(), theirs.end()))
                return


def _check_secondary(block: Resource, others: Others) -> Iterator[Conflict]:
    for own in _ranges(block, "cidr_block"):
        for theirs in _vpc_ranges(block.term("vpc_id"), others):
            other = theirs.resource
            is_earlier = other.type != SECONDARY_RANGE or others.earliest([block, other]) is not block
            if is_earlier and own.network.overlaps(theirs.network):
                message = f"the VPC already has {theirs.network}, so AWS will refuse to add {own.network}"
                yield Conflict(Code.CIDR_OVERLAP, message, own.attribute, (theirs.end(),))
                return


RULES = {
    "ec2.Vpc": Rule(lambda vpc: [("vpc", vpc.address)]),
    SECONDARY_RANGE: Rule(_secondary_keys, _check_secondary),
    "ec2.Subnet": Rule(_subnet_keys, _check_subnet),
    "ec2.VpcPeeringConnection": Rule(check=_check_peering),
}
