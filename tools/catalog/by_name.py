"""Tells from a string property's name what it holds."""

import re

from tools.catalog import aws_types as aws
from tools.catalog.nodes import Node
from tools.catalog.sites import Site

_BY_NAME: dict[str, Node] = {
    "DefaultSecurityGroup": aws.EC2_IDS["SecurityGroup"],
    "DefaultNetworkAcl": aws.EC2_IDS["NetworkAcl"],
    "IpamId": aws.EC2_IDS["Ipam"],
    "Locale": aws.REGION,
    **dict.fromkeys(("DeliverCrossAccountRole", "DeliverLogsPermissionArn", "PeerRoleArn"), aws.arn_of("iam.Role")),
    **dict.fromkeys(("PermissionsBoundary", "ManagedPolicyArns"), aws.arn_of("iam.Policy")),
    **dict.fromkeys(("KmsKeyId", "KmsKeyArn"), aws.arn_of("kms.Key")),
    **dict.fromkeys(("KMSMasterKeyID", "ReplicaKmsKeyID"), aws.KEY_ID),
}
_EC2_ID_ENDING = re.compile(
    "(vpc|subnet|securitygroup|gateway|routetable|allocation|networkinterface|eni|instance|endpoint|connection"
    "|prefixlist)id$"
)
_EC2_ID_BY_WORD = {name.lower(): id_ for name, id_ in aws.EC2_IDS.items()} | {
    "peeringconnection": aws.EC2_IDS["VpcPeeringConnection"],
    "eni": aws.EC2_IDS["NetworkInterface"],
    "allocation": aws.ALLOCATION_ID,
}


def guess(site: Site) -> Node | None:
    """The type that a property's name suggests to the provider.

    Its rules suit the types that it has. Elsewhere they misfire: a `UserPoolId` is no IPAM pool's.
    """
    type_name, name = site.type_name, site.name
    if name in _BY_NAME:
        return _BY_NAME[name]
    word = _word(name)
    family = "Ipv6" if "ipv6" in word else "Ipv4"
    if "cidr" in word:
        return aws.built_in(f"{family}Cidr")
    if re.search("ipaddress|ip$", word) and not re.search("count|type", word):
        return aws.built_in(f"{family}Address")
    if word in ("availabilityzone", "availabilityzones"):
        return aws.ZONE_NAME
    if word == "availabilityzoneid":
        return aws.ZONE_ID
    if word.endswith("region") or word == "regionname":
        return aws.REGION
    if word.endswith("arn"):
        return aws.ARN
    if id_ := _ec2_id(type_name, word):
        return id_
    if word.endswith(("ownerid", "accountid")):
        return aws.ACCOUNT_ID
    return aws.built_in("Email") if word == "email" or word.endswith("emailaddress") else None


def _word(name: str) -> str:
    return re.sub("(?<=Id)s$|(?<=Arn)s$", "", name).lower()


def _ec2_id(type_name: str, word: str) -> Node | None:
    if re.search("owner|availabilityzone", word):
        return None
    if word.endswith("poolid"):
        return aws.EC2_IDS["IpamPool"]
    if word == "groupid" and type_name.startswith("ec2.SecurityGroup"):
        return aws.EC2_IDS["SecurityGroup"]
    if not _EC2_ID_ENDING.search(word):
        return None
    named = [resource for resource in _EC2_ID_BY_WORD if word.endswith(f"{resource}id")]
    return _EC2_ID_BY_WORD[max(named, key=len)] if named else aws.RESOURCE_ID
