"""Identities: the names that tell a subnet's id from a network's."""

from msgspec import Struct


class Identity(Struct, frozen=True, cache_hash=True):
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
        """The partial order that `judge` uses: `other` may leave an axis open, this one may not."""
        widens = (self.kind, other.kind) == ("DomainName", "WildcardDomainName")
        return (
            (self.kind == other.kind or widens)
            and other.provider in ("", self.provider)
            and other.segments in ((), self.segments)
        )
