"""Identifiers: whose name, id, ARN or URL a string is.

An identity is the provider's word, and Carina enforces it. An identifier is what we know of AWS besides, so a wrong one
is only a warning.
"""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    """The way in which a string refers to a resource."""

    NAME = "name"
    ID = "id"
    ARN = "ARN"
    URL = "URL"


class Identifier(Struct, frozen=True, cache_hash=True, array_like=True):
    """What a string refers to and how, such as the ARN of an `s3.Bucket`."""

    owner: str
    """A resource type without its provider, spelt as `awscc` does. A service alone or nothing leaves the type open."""
    kind: Kind | None
    """None where AWS does not say, as for many an `Id` that is really a name or an ARN."""
    tail: str = ""
    """The text that is interpolated after it, with `*` for each part that is not known."""

    def __str__(self) -> str:
        noun = self.kind or "identifier"
        if self.owner:
            return f"{self.owner} {noun}"
        return f"an {noun}" if self.kind in (Kind.ARN, Kind.ID, None) else f"a {noun}"

    def admits(self, given: "Identifier") -> bool:
        """Whether `given` may be what an input that takes this identifier needs."""
        if self.kind and given.kind and self.kind is not given.kind:
            return False
        if not (self.owner and given.owner):
            return True
        # A longer ARN can name another resource of the service, such as a table's stream.
        if given.tail or "." not in self.owner:
            return self.owner.partition(".")[0] == given.owner.partition(".")[0]
        return self.owner == given.owner


SOME_ARN = Identifier("", Kind.ARN)
_MOST_OWNERS_SHOWN = 4


def is_taken(given: Identifier, takes: Iterable[Identifier]) -> bool:
    return any(taken.admits(given) for taken in takes)


def show_taken(takes: Iterable[Identifier]) -> str:
    """What an input takes, in words: `kms.Key ARN or id, or kms.Alias name`."""
    by_owner: dict[str, list[Identifier]] = {}
    for taken in takes:
        by_owner.setdefault(taken.owner, []).append(taken)
    words = [
        " or ".join([str(first), *(one.kind or "identifier" for one in rest)]) for first, *rest in by_owner.values()
    ]
    if len(words) > _MOST_OWNERS_SHOWN:
        words[_MOST_OWNERS_SHOWN - 1 :] = ["the like"]
    return ", or ".join(words)
