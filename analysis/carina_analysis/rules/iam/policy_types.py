"""The types of policy, each with what AWS demands of its statements and of its size.

The shapes are those of IAM's policy grammar, and the sizes are the quotas that AWS does not raise.
"""

from typing import NamedTuple


class PolicyType(NamedTuple):
    """What a document is used as."""

    noun: str
    needs: tuple[str, ...] = ()
    """The elements that each statement must have, plain or negated."""
    forbids: tuple[str, ...] = ()
    most_characters: int | None = None
    """For all of a resource's documents of this type together, without white space."""
    is_iams: bool = False
    """Whether IAM itself keeps it, and so wants each `sid` to be unique and alphanumeric."""
    takes_only_arns: bool = False
    """Whether each resource must be an ARN or `*`. Some services have short forms of their own."""


def _identity(noun: str, most_characters: int | None) -> PolicyType:
    forbids = ("principal", "not_principal")
    return PolicyType(noun, ("effect", "action", "resource"), forbids, most_characters, True, True)


def _on_resource(noun: str, most_characters: int | None = None) -> PolicyType:
    return PolicyType(noun, ("effect", "action", "principal", "resource"), (), most_characters, takes_only_arns=True)


TRUST = PolicyType(
    "a trust policy", ("effect", "action", "principal"), ("resource", "not_resource", "not_principal"), 8_192, True
)
_OTHER = PolicyType("a policy")
_RESOURCE_IMPLIED = PolicyType("a resource policy", ("effect", "action", "principal"))
_BY_OWNER = {
    **dict.fromkeys(("iam.Role", "iam.RolePolicy"), _identity("a role's inline policy", 10_240)),
    **dict.fromkeys(("iam.Group", "iam.GroupPolicy"), _identity("a group's inline policy", 5_120)),
    **dict.fromkeys(("iam.User", "iam.UserPolicy"), _identity("a user's inline policy", 2_048)),
    "iam.Policy": _identity("an identity policy", 10_240),
    "iam.ManagedPolicy": _identity("a managed policy", 6_144),
    "sso.PermissionSet": _identity("a permission set's inline policy", 10_240),
    "s3.BucketPolicy": _on_resource("a bucket policy", 20_480),
    **dict.fromkeys(("kms.Key", "kms.ReplicaKey"), _on_resource("a key policy", 32_768)),
    **dict.fromkeys(("dynamodb.Table", "dynamodb.GlobalTable"), _on_resource("a table's policy", 20_480)),
    "secretsmanager.ResourcePolicy": _on_resource("a secret's policy", 20_480),
    "ec2.VpcEndpoint": PolicyType("an endpoint policy", ("effect", "action", "principal"), (), 20_480),
    **dict.fromkeys(("sns.TopicPolicy", "sns.TopicInlinePolicy"), _RESOURCE_IMPLIED),
    # cfn-lint wants a principal here, but ECR is not documented to refuse a statement without one.
    "ecr.Repository": PolicyType("a repository's policy", ("effect", "action")),
    **dict.fromkeys(("sqs.Queue", "sqs.QueuePolicy", "sqs.QueueInlinePolicy"), _RESOURCE_IMPLIED),
}


def policy_type(type_name: str, attribute: str | int) -> PolicyType:
    """The type of the documents in an attribute of a resource type, such as `awscc.iam.Role`."""
    if attribute == "assume_role_policy_document":
        return TRUST
    return _BY_OWNER.get(type_name.partition(".")[2], _OTHER)
