"""Where provider instances create their resources: the region and the account."""

from collections.abc import Hashable, Iterator
from enum import Enum, auto

from carina_analysis.rules.across.model import PROVIDER, Key, Others, ProviderName, Resource, Rule
from carina_analysis.typesystem import values as v

_ALL = (PROVIDER,)
_NOT_ABOUT_ACCOUNT = ("region", "default_tags", "source", "version", "revision", "forbidden_account_ids")
_OTHER_PARTITIONS = ("cn-", "us-gov-")


class Reach(Enum):
    """How far a name must be unique."""

    REGION = auto()
    ACCOUNT = auto()
    PARTITION = auto()


def provider_of(resource: Resource, others: Others) -> Resource | None:
    return others.first((PROVIDER, resource.provider))


def region_of(provider: Resource) -> str | None:
    region = provider.attribute("region")
    return region.text if region else None


def providers_within(reach: Reach, resource: Resource, others: Others) -> set[ProviderName]:
    """The provider instances that certainly share a resource's region, account or partition."""
    own = provider_of(resource, others)
    if own is None or (place := _place(own, reach)) is None:
        return {resource.provider}
    return {each.provider for each in others.all(_ALL) if _place(each, reach) == place}


def _place(provider: Resource, reach: Reach) -> Hashable:
    """Equal for providers that work in the same place; None if that is not known."""
    if (region := region_of(provider)) is None:
        return None
    partition = tuple(map(region.startswith, _OTHER_PARTITIONS))
    if reach is Reach.PARTITION:
        return partition
    assert isinstance(provider.body.data, v.Entries)
    account = {name: value for name, value in provider.body.data.pairs() if name not in _NOT_ABOUT_ACCOUNT}
    if any(map(v.first_unknown, account.values())):
        return None
    return frozenset(account.items()), region if reach is Reach.REGION else partition


def _keys(provider: Resource) -> Iterator[Key]:
    yield _ALL
    yield PROVIDER, provider.provider


RULES = {PROVIDER: Rule(_keys)}
