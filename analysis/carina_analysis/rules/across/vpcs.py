"""Parts of a network that one resource joins must be in one VPC.

Source: the description of each attribute in the API references of EC2, Elastic Load Balancing and the other services.
"""

from collections.abc import Iterator
from typing import NamedTuple

from carina_analysis.rules.across.model import Attribute, Conflict, End, Key, Others, Resource, Rule, Term, owner_of
from carina_analysis.typesystem.codes import Code

SHARED_GROUP = "ec2.SecurityGroupVpcAssociation"
_GATEWAY_ATTACHMENT = "ec2.VpcGatewayAttachment"
_ECS_NETWORK = "network_configuration.awsvpc_configuration"
_TARGET_GROUPS = ("target_group_arn", "forward_config.target_groups.target_group_arn")

_PARENTS = {
    "ec2.Subnet": ("vpc_id",),
    "ec2.SecurityGroup": ("vpc_id",),
    "ec2.RouteTable": ("vpc_id",),
    "ec2.NetworkAcl": ("vpc_id",),
    "ec2.VpcEndpoint": ("vpc_id",),
    "ec2.EgressOnlyInternetGateway": ("vpc_id",),
    "ec2.InternetGateway": ("vpc_id",),
    "ec2.NatGateway": ("subnet_id", "vpc_id"),
    "ec2.NetworkInterface": ("subnet_id",),
    "rds.DbSubnetGroup": ("subnet_ids",),
    "elasticache.SubnetGroup": ("subnet_ids",),
    "elasticloadbalancingv2.LoadBalancer": ("subnets", "subnet_mappings.subnet_id"),
    "elasticloadbalancingv2.Listener": ("load_balancer_arn",),
    "elasticloadbalancingv2.TargetGroup": ("vpc_id",),
    _GATEWAY_ATTACHMENT: ("vpc_id",),
}
"""The attributes that lead from a part towards its VPC."""

_JOINED = {
    "ec2.SubnetRouteTableAssociation": ("subnet_id", "route_table_id"),
    "ec2.SubnetNetworkAclAssociation": ("subnet_id", "network_acl_id"),
    "ec2.Route": (
        "route_table_id", "gateway_id", "nat_gateway_id", "egress_only_internet_gateway_id", "network_interface_id",
        "vpc_endpoint_id",
    ),
    "ec2.VpcEndpoint": ("vpc_id", "subnet_ids", "route_table_ids", "security_group_ids"),
    "ec2.TransitGatewayAttachment": ("vpc_id", "subnet_ids"),
    "ec2.TransitGatewayVpcAttachment": ("vpc_id", "subnet_ids"),
    "ec2.Instance": ("subnet_id", "security_group_ids"),
    "ec2.NetworkInterface": ("subnet_id", "group_set"),
    "ecs.Service": (f"{_ECS_NETWORK}.subnets", f"{_ECS_NETWORK}.security_groups"),
    "efs.MountTarget": ("subnet_id", "security_groups"),
    "eks.Cluster": ("resources_vpc_config.subnet_ids", "resources_vpc_config.security_group_ids"),
    "elasticache.SubnetGroup": ("subnet_ids",),
    "elasticloadbalancingv2.LoadBalancer": ("subnets", "subnet_mappings.subnet_id", "security_groups"),
    "elasticloadbalancingv2.Listener": ("load_balancer_arn", *(f"default_actions.{path}" for path in _TARGET_GROUPS)),
    "elasticloadbalancingv2.ListenerRule": ("listener_arn", *(f"actions.{path}" for path in _TARGET_GROUPS)),
    "lambda.Function": ("vpc_config.subnet_ids", "vpc_config.security_group_ids"),
    "rds.DbSubnetGroup": ("subnet_ids",),
    "rds.DbInstance": ("db_subnet_group_name", "vpc_security_groups"),
    "rds.DbCluster": ("db_subnet_group_name", "vpc_security_group_ids"),
}  # fmt: skip
"""The attributes whose values must all be in one VPC."""

_LONGEST_CHAIN = 4
"""From a listener to its load balancer, a subnet and the VPC."""


class _Located(NamedTuple):
    """An attribute whose VPC is known: a declared one, or an id."""

    attribute: Attribute
    vpc: Resource | str
    ends: tuple[End, ...]

    @property
    def vpc_label(self) -> str:
        return "another VPC" if isinstance(self.vpc, str) else self.vpc.label


def _part_keys(part: Resource) -> Iterator[Key]:
    """An attachment stands for its gateway. Only the `aws` provider's gateway can name its VPC itself."""
    if part.type == _GATEWAY_ATTACHMENT:
        if gateway := owner_of(part.term("internet_gateway_id") or part.term("vpn_gateway_id")):
            yield "part", gateway
    elif part.type != "ec2.InternetGateway" or part.attribute("vpc_id"):
        yield "part", part.address


def _locate(attribute: Attribute, others: Others) -> _Located | None:
    term: Term | None = attribute.term
    ends: list[End] = []
    is_vpc_id = attribute.path == ("vpc_id",)
    for _ in range(_LONGEST_CHAIN):
        if is_vpc_id:
            vpc = term if isinstance(term, str) else others.first(("vpc", owner_of(term)))
            return _Located(attribute, vpc, tuple(ends)) if vpc else None
        part = others.first(("part", owner_of(term)))
        if part is None or _may_be_shared(part, others) or not (parents := part.attributes(*_PARENTS[part.type])):
            return None
        ends.append(End(part, parents[0].path, f"this decides the VPC of `{attribute.path[0]}`"))
        term, is_vpc_id = parents[0].term, parents[0].path == ("vpc_id",)
    return None


def _may_be_shared(part: Resource, others: Others) -> bool:
    """Whether it is a security group that is associated with further VPCs."""
    keys = [("shared group", part.address), ("shared group", None)]
    return part.type == "ec2.SecurityGroup" and any(map(others.first, keys))


def _check(resource: Resource, others: Others) -> Iterator[Conflict]:
    located = [found for each in resource.attributes(*_JOINED[resource.type]) if (found := _locate(each, others))]
    for later in located[1:]:
        first = located[0]
        # A declared VPC may have been imported, so an id cannot be told from it.
        if later.vpc != first.vpc and isinstance(later.vpc, str) == isinstance(first.vpc, str):
            message = f"this is in {later.vpc_label}, unlike `{_dotted(first.attribute)}`"
            ends = (*later.ends, *first.ends)
            has_group = any(end.resource.type == "ec2.SecurityGroup" for end in ends)
            message += ", and AWS will refuse to join parts of different VPCs"
            yield Conflict(Code.MIXED_VPCS, message, later.attribute, ends, rests_on_absence=has_group)


def _dotted(attribute: Attribute) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in attribute.path)[1:]


PARTS = dict.fromkeys(_PARENTS, Rule(_part_keys))
RULES = {
    **dict.fromkeys(_JOINED, Rule(check=_check)),
    SHARED_GROUP: Rule(lambda association: [("shared group", owner_of(association.term("group_id")))]),
}
