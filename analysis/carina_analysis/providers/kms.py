"""Lets a KMS key's ARN and its id both fit where a schema of an AWS provider asks for a key's id.

AWS takes either there, and Carina takes the ARN, but the providers' schemas do not say so.
"""

import dataclasses

from msgspec.structs import replace

from carina_analysis.providers import wire
from carina_analysis.providers.aws_settings import AWS_PROVIDERS
from carina_analysis.typesystem import types as t

KEY_EDGES = tuple(
    wire.Edge(f"{namespace}.kms.Key.{source}", f"{namespace}.kms.Key.{sink}")
    for namespace in AWS_PROVIDERS
    for source, sink in (("Arn", "Reference"), ("Id", "Reference"), ("Reference", "Id"))
)
"""`Reference` is the catalogue's name for a key's id or ARN."""


def with_key_id(resource: t.ResourceType) -> t.ResourceType:
    """The schema of a key with an identity for its `key_id`, if that is a plain String. Other types are unchanged."""
    arn, key_id = resource.body.by_name.get("arn"), resource.body.by_name.get("key_id")
    if resource.name.partition(".")[2] != "kms.Key" or arn is None or key_id is None or key_id.type != t.STRING:
        return resource
    arn_identity = t.identity_of(arn.type)
    if arn_identity is None:
        return resource
    identified = replace(key_id, type=t.Str(replace(arn_identity, kind="Id"), inferred=True))
    fields = tuple(identified if field is key_id else field for field in resource.body.fields)
    return dataclasses.replace(resource, body=replace(resource.body, fields=fields))
