"""How many of a provider's strings carry an identity. Mixed-up ids are caught only among those."""

from collections.abc import Iterable
from typing import NamedTuple

from carina_analysis.providers.schemas import ProviderSchemas
from carina_analysis.providers.walk import nested_types
from carina_analysis.typesystem import types as t


class Share(NamedTuple):
    identified: int
    strings: int


class Coverage(NamedTuple):
    attributes: Share
    fields: Share
    """A struct that one resource type uses in several places counts once."""


def identity_share(provider: ProviderSchemas) -> Coverage:
    attributes: list[t.Field] = []
    fields: list[t.Field] = []
    for name in provider.type_names:
        for resource in filter(None, (provider.resource(name, False), provider.resource(name, True))):
            attributes += resource.body.fields
            _, *inside = nested_types(resource.body)
            structs = [type_ for type_ in inside if isinstance(type_, t.Struct)]
            fields += {(struct.name, field.name): field for struct in structs for field in struct.fields}.values()
    return Coverage(_share(attributes), _share(fields))


def _share(fields: Iterable[t.Field]) -> Share:
    strings = [type_ for field in fields if isinstance(type_ := t.unfold(field.type), t.Str)]
    return Share(sum(string.identity is not None for string in strings), len(strings))
