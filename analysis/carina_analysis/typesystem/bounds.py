"""Bounds on numbers and on lengths."""

from msgspec import Struct


class Bounds(Struct, frozen=True, cache_hash=True):
    """A range of numbers, with both ends included. None is an open end."""

    low: float | None = None
    high: float | None = None

    def holds(self, number: float) -> bool:
        return (self.low is None or self.low <= number) and (self.high is None or number <= self.high)

    def within(self, other: "Bounds") -> bool:
        above = other.low is None or (self.low is not None and other.low <= self.low)
        below = other.high is None or (self.high is not None and self.high <= other.high)
        return above and below

    def overlaps(self, other: "Bounds") -> bool:
        lows = [low for low in (self.low, other.low) if low is not None]
        highs = [high for high in (self.high, other.high) if high is not None]
        return not lows or not highs or max(lows) <= min(highs)


UNBOUNDED = Bounds()
ANY_LENGTH = Bounds(0, None)
"""A length always has a minimum, so that equal lengths compare equal."""
