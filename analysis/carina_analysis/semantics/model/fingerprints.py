"""Fingerprints: what Carina tells the anonymous resources of one scope apart by."""

from collections.abc import Hashable
from enum import Enum, auto
from typing import assert_never

from carina_analysis.typesystem.values import Frozen


class Clash(Enum):
    """Why two resources with equal fingerprints are refused."""

    SAME_NAME = auto()
    """Their names are made from equal values."""
    AMBIGUOUS = auto()
    """Neither has an identity or create-only value."""
    ACROSS_PROVIDERS = auto()
    """They differ only in their provider instances, which August's Carina leaves out of the name."""


class Fingerprint(Frozen, frozen=True):
    """A key that two anonymous resources, or two calls of a module, must not share."""

    clash: Clash
    type_name: str
    provider_instance: str | None = None
    attributes: tuple[str, ...] = ()
    values: Hashable = ()

    def problem(self) -> str:
        """What is wrong with two that share it, as the end of a sentence about the other one."""
        alike = ", ".join(f"`{name}`" for name in self.attributes)
        same = f"has the same {alike}" if alike else "has no attributes either"
        match self.clash:
            case Clash.SAME_NAME:
                return f"{same}, so both would get one name"
            case Clash.AMBIGUOUS:
                return "has no create-only value either, so Carina 0.15 and later cannot tell them apart"
            case Clash.ACROSS_PROVIDERS:
                return f"{same}, so Carina of August 2026 gives both one name, whatever their providers"
            case _:
                assert_never(self.clash)
