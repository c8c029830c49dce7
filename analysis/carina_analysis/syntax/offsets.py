"""A rising row of offsets into a text that is being edited."""

from bisect import bisect_right


class Offsets:
    """Offsets in rising order, which an edit moves without touching each one.

    Those before the last edit are stored as they are. Those after it are stored as negative distances from the end of
    the text, which the next edit in the same place leaves true. So an edit costs its distance from the last one.
    """

    def __init__(self, offsets: list[int], length: int) -> None:
        self.stored = offsets
        self._gap = len(offsets)
        self._beyond = length + 1

    def __len__(self) -> int:
        return len(self.stored)

    def __getitem__(self, index: int) -> int:
        return self.resolve(self.stored[index])

    def resolve(self, stored: int) -> int:
        return stored if stored >= 0 else stored + self._beyond

    def count_through(self, offset: int) -> int:
        """How many are at or before `offset`."""
        count = bisect_right(self.stored, offset, 0, self._gap)
        return count if count < self._gap else bisect_right(self.stored, offset - self._beyond, self._gap)

    def splice(self, first: int, stop: int, offsets: list[int], growth: int) -> slice:
        """Replaces those in `first:stop` and moves the later ones by `growth`. Returns which are now stored anew."""
        stored, gap, beyond = self.stored, self._gap, self._beyond
        stored[gap:first] = map(beyond.__add__, stored[gap:first])
        stored[stop:gap] = map(beyond.__rsub__, stored[stop:gap])
        stored[first:stop] = offsets
        self._gap = first + len(offsets)
        self._beyond += growth
        return slice(min(gap, first), self._gap + max(gap - stop, 0))
