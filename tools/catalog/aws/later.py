"""The `aws` provider of today: August's types with their protection, identities and input rules."""

from copy import deepcopy

from carina_analysis.providers import wire
from tools.catalog.editing import add_rule, find

_CONFLICTING = ("organizations.Account", "route53.RecordSet")
_RECORD_IDENTITY = ("hosted_zone_id", "name", "type")
_RESERVED_PREFIXES = ("xn--", "sthree-", "amzn-s3-demo-")
_RESERVED_SUFFIXES = ("-s3alias", "--ol-s3", ".mrap", "--x-s3", "--table-s3")


def _characters(*ranges: str) -> wire.Characters:
    return wire.Characters([wire.CharacterRange(ord(one[0]), ord(one[-1])) for one in ranges])


_BUCKET_NAME = (
    wire.Tagged("length", wire.Length(3, 63)),
    wire.Tagged("allowed_chars", _characters("az", "09", ".", "-")),
    wire.Tagged("first_char", _characters("az", "09")),
    wire.Tagged("last_char", _characters("az", "09")),
    wire.Tagged("no_substring", ".."),
    wire.Tagged("not_ipv4"),
    *(wire.Tagged("no_prefix", prefix) for prefix in _RESERVED_PREFIXES),
    *(wire.Tagged("no_suffix", suffix) for suffix in _RESERVED_SUFFIXES),
)


def with_gains(august: wire.Resource) -> wire.Resource:
    resource = deepcopy(august)
    name = resource.resource_type
    if name in _CONFLICTING:
        resource.unique_name_attribute = wire.UniqueName("conflicting")
    resource.default_prevent_destroy = name == "organizations.Account"
    if name == "route53.RecordSet":
        for key in _RECORD_IDENTITY:
            ((_, field),) = find(resource, key)
            field.identity, field.create_only = "required", True
    if name == "s3.Bucket" and resource.kind == "managed":
        for predicate in _BUCKET_NAME:
            add_rule(resource, wire.InputRule("create_only", wire.Target("value", "bucket"), "bucket name", predicate))
    return resource
