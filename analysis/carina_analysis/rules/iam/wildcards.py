"""Patterns with IAM's wildcards: `*` for any text and `?` for any character."""

from functools import lru_cache

SEGMENT = "\0"
"""A wildcard of our own, for any text without a slash, such as a bucket's name."""
_RUNS = ("*", SEGMENT)


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text


@lru_cache(maxsize=4096)
def overlap(one: str, other: str) -> bool:
    """Whether some text matches both patterns."""
    seen, pending = {(0, 0)}, [(0, 0)]
    while pending:
        here, there = pending.pop()
        mine, theirs = one[here : here + 1], other[there : there + 1]
        if not (mine or theirs):
            return True
        steps = set()
        if mine in _RUNS:
            steps.add((here + 1, there))
        if theirs in _RUNS:
            steps.add((here, there + 1))
        if mine and theirs and (_admits(mine, theirs) or _admits(theirs, mine)):
            steps.add((here + (mine not in _RUNS), there + (theirs not in _RUNS)))
        pending += steps - seen
        seen |= steps
    return False


def _admits(symbol: str, character: str) -> bool:
    return symbol in (character, "*", "?") or (symbol == SEGMENT and character != "/")
