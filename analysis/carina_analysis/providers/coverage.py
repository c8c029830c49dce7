"""How many of a provider's strings carry an identity. Mixed-up ids are caught only among those."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from carina_analysis.providers.schemas import ProviderSchemas
from carina_analysis.typesystem import types as t

_REFERENCE = re.compile("(^|_)(id|arn)s?$")


class Share(NamedTuple):
    """How many of some strings carry an identity."""

    identified: int
    strings: int


class Coverage(NamedTuple):
    """The share of strings with an identity, by where they stand."""

    attributes: Share
    fields: Share
    """A struct that one resource type uses in several places counts once."""
    references: Share
    """The attributes that are named for ids or ARNs, be they strings, unions of strings or lists of either."""


def resource_types(provider: ProviderSchemas, names: Iterable[str]) -> list[t.ResourceType]:
    """The types of these names, each of which may be both a managed type and a data source."""
    return [found for name in names for read in (False, True) if (found := provider.resource(name, read))]


def identity_share(resources: Iterable[t.ResourceType]) -> Coverage:
    attributes: list[t.Field] = []
    fields: list[t.Field] = []
    for resource in resources:
        attributes += resource.body.fields
        _, *inside = t.nested_types(resource.body)
        structs = [type_ for type_ in inside if isinstance(type_, t.Struct)]
        fields += {(struct.name, field.name): field for struct in structs for field in struct.fields}.values()
    return Coverage(
        _share([t.unfold(field.type)] for field in attributes),
        _share([t.unfold(field.type)] for field in fields),
        _share(_alternatives(field.type) for field in attributes if _REFERENCE.search(field.name)),
    )


def _alternatives(type_: t.Type) -> list[t.Type]:
    type_ = t.unfold(type_)
    return t.members(type_.element if isinstance(type_, t.List) else type_)


def _share(alternatives: Iterable[list[t.Type]]) -> Share:
    strings = [options for options in alternatives if all(isinstance(option, t.Str) for option in options)]
    return Share(sum(all(map(t.identity_of, options)) for options in strings), len(strings))
