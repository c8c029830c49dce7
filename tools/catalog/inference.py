"""The identities of strings in unreleased types. A wrong one is a false error, so each rule asks for evidence."""

import re
from collections.abc import Iterator

from carina_analysis.providers import wire
from tools.catalog import aws_types as aws
from tools.catalog.cloudformation import Schema, alternatives
from tools.catalog.owners import Kind, Owners, split_name
from tools.catalog.sites import Site

_BY_FORMAT = {
    "AWS::EC2::SecurityGroup.Id": aws.EC2_IDS["SecurityGroup"],
    "AWS::EC2::Subnet.Id": aws.EC2_IDS["Subnet"],
    "AWS::EC2::VPC.Id": aws.EC2_IDS["Vpc"],
    "AWS::IAM::Role.Arn": aws.arn_of("iam.Role"),
}
"""Where one of these is the only format, literals are held to its pattern too."""
_KEY = ("kms.Key.Arn", "kms.Key.Id")
_BY_NAME = {
    r"(.+_)?role_arn": ("iam.Role.Arn",),
    r"(.+_)?kms_(master_)?(key_)?(id|arn)": _KEY,
    r"(.+_)?(sns_topic|sns)_arn": ("sns.Topic.Arn",),
    r"(.+_)?(lambda|lambda_function)_arn": ("lambda.Function.Arn",),
    r"((peer|source|target)_)?vpc_id": ("ec2.Vpc.Id",),
    r"((vpc|source|target)_)?subnet_id": ("ec2.Subnet.Id",),
    r"((vpc|ec2|source|destination)_)?security_group_id": ("ec2.SecurityGroup.Id",),
    r"(aws_|owner_)?account_id": ("AccountId",),
}
"""Names that mean the same in every service."""
_BY_HAND = {
    ("ecs.Service", "Cluster"): ("ecs.Cluster.Arn",),
    ("ecs.Service", "TaskDefinition"): ("ecs.TaskDefinition.Arn",),
    ("ecs.TaskSet", "Cluster"): ("ecs.Cluster.Arn",),
    ("lambda.Function", "Role"): ("iam.Role.Arn",),
    ("lambda.Function", "Layers"): ("lambda.LayerVersion.Arn",),
    ("rds.DbInstance", "VPCSecurityGroups"): ("ec2.SecurityGroup.Id",),
    **{
        (f"lambda.{name}", "FunctionName"): ("lambda.Function.Arn",)
        for name in ("Alias", "EventInvokeConfig", "EventSourceMapping", "Permission", "Version")
    },
}
"""Properties whose names do not tell. A name is a plain string, so it passes wherever an ARN or a name will do."""
_TOO_VAGUE = re.compile(
    r"(resource|source|target|destination|certificate|queue|ipam_scope)_arn|(source|target|catalog|directory)_id"
)
"""These take many kinds, another service's, or a kind that a released type gives out as a bare `aws.Arn`."""
_EC2_IDS = {split_name(name)[0]: f"ec2.{name}.Id" for name in aws.EC2_IDS} | {"allocation": "ec2.Eip.AllocationId"}


def known_format(schema: Schema) -> wire.Scalar | None:
    return _BY_FORMAT.get(schema.get("format", ""))


class Inference:
    """Works out the identities of one unreleased type's strings."""

    def __init__(self, resource: Schema, owners: Owners) -> None:
        self._resource = resource
        self._owners = owners

    def output(self, site: Site) -> tuple[str, ...]:
        """The identity of an output, if any. It is never a bare `Arn`, which no narrower ARN would take."""
        own = None if site.structs else self._owners.output(site.type_name, site.name)
        if own:
            return (own.identity,)
        named = _by_name(site.name)
        return named if len(named) == 1 else ()

    def input(self, site: Site, schema: Schema) -> tuple[str, ...]:
        """Every identity that the property may be given."""
        stem, kind = split_name(site.name)
        formats = set(_formats(schema))
        if not site.structs and (chosen := _BY_HAND.get((site.type_name, site.name))):
            return chosen
        if "AWS::KMS::Key.Arn" in formats:
            return _KEY
        if kind is None:
            return ()
        if named := _by_name(site.name):
            return named
        # The schema itself says that it takes several kinds.
        is_mixed = sum("relationshipRef" in branch for branch in alternatives(schema)) > 1
        sibling = () if is_mixed else self._sibling(site, schema, stem, kind)
        return sibling or _any_arn(schema, kind)

    def _sibling(self, site: Site, schema: Schema, stem: str, kind: Kind) -> tuple[str, ...]:
        """`RestApiId` names the service's `RestApi`. One word is too little to go by, unless the schema agrees."""
        service = site.type_name.partition(".")[0]
        if site.structs or _TOO_VAGUE.fullmatch(f"{stem}_{kind}".lower()):
            return ()
        if service == "ec2" and kind == "Id" and (id_ := _EC2_IDS.get(stem)):
            return (id_,)
        named = self._owners.named(service, stem)
        own = next((one for one in named if one.kind == kind), None)
        if own is None:
            return ()
        pointer = f"/properties/{site.name}"
        is_parent = pointer in self._resource.get("primaryIdentifier", ()) or (
            pointer in self._resource.get("createOnlyProperties", ())
            and site.name in self._resource.get("required", ())
        )
        if not ("_" in stem or is_parent or (own.pattern and own.pattern == schema.get("pattern"))):
            return ()
        # Many services take a resource's ARN for its id, and a few the other way round.
        kinds = ("Arn",) if kind == "Arn" and not _takes_more(schema) else ("Arn", "Id")
        akin = [one.identity for one in (own, *self._owners.akin(service, stem, site.name)) if one.kind in kinds]
        return tuple(dict.fromkeys(akin))


def _by_name(key: str) -> tuple[str, ...]:
    name = "{}_{}".format(*split_name(key)).lower()
    return next((found for names, found in _BY_NAME.items() if re.fullmatch(names, name)), ())


def _any_arn(schema: Schema, kind: Kind) -> tuple[str, ...]:
    return ("Arn",) if kind == "Arn" and not _takes_more(schema) else ()


def _takes_more(schema: Schema) -> bool:
    """Whether a property that is named for an ARN seems to take an id as well."""
    pattern, about = schema.get("pattern", ""), schema.get("description", "")
    says_so = re.search(r"(?i)\b(id|identifier)s?\b", about) and re.search(r"\bor\b", about)
    return bool(says_so or ("arn" in pattern and not re.match(r"[\^(?:]*arn", pattern)))


def _formats(schema: Schema) -> Iterator[str]:
    return (one["format"] for one in (schema, *alternatives(schema)) if "format" in one)
