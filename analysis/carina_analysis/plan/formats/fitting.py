"""Finding how much of a plan fits a size that its reader limits."""

from bisect import bisect_left
from collections.abc import Callable


def most_that_fit(render: Callable[[int], str], least: int, most: int, size: int) -> int:
    """The greatest count from `least` to `most` whose text has at most `size` bytes, or `least` if none has."""
    first_too_large = bisect_left(range(least, most + 1), True, key=lambda count: size_of(render(count)) > size)
    return least + max(first_too_large - 1, 0)


def size_of(text: str) -> int:
    """The size in UTF-8, which is no less than the number of characters however they are counted."""
    return len(text.encode())
