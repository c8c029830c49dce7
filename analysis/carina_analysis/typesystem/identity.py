"""Identities: the names that tell a subnet's id from a network's."""

from msgspec import Struct


class Identity(Struct, frozen=True, cache_hash=True):
    """The name of a kind of value, such as `aws.ec2.Vpc.Id`: a provider, segments and a kind."""

    provider: str
    """Empty for a built-in format."""
    segments: tuple[str, ...]
    kind: str

    @staticmethod
    def parse(dotted: str) -> "Identity":
        *qualifiers, kind = dotted.split(".")
        return Identity(qualifiers[0] if qualifiers else "", tuple(qualifiers[1:]), kind)

    def __str__(self) -> str:
        return ".".join(part for part in (self.provider, *self.segments, self.kind) if part)

    def usable_as(self, other: "Identity") -> bool:
        """Whether a value of this identity fits where `other` is wanted. Only `other` may leave an axis open."""
        widens = (self.kind, other.kind) == ("DomainName", "WildcardDomainName")
        return (
            (self.kind == other.kind or widens)
            and other.provider in ("", self.provider)
            and other.segments in ((), self.segments)
        )
