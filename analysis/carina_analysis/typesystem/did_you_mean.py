"""The name that a misspelt one most likely meant."""

from collections.abc import Iterable

_LONG_NAME = 8


def nearest(name: str, known: Iterable[str]) -> str | None:
    from rapidfuzz import process  # Only findings need it, so a clean run starts sooner.
    from rapidfuzz.distance import OSA, Levenshtein

    most_edits = min(1 + len(name) // 3, 3)
    near = process.extract(name, list(known), scorer=Levenshtein.distance, score_cutoff=most_edits, limit=None)
    # Two swapped letters rank as one edit. A tie goes by spelling, never by the order of declaration.
    return min(((OSA.distance(name, other), other) for other, edits, _ in near if edits), default=(0, None))[1]


def is_typo(name: str, known: str) -> bool:
    """A narrower margin than `nearest` has, for names of which the real ones can be close to one another."""
    from rapidfuzz.distance import OSA

    return OSA.distance(name, known) <= (2 if len(known) >= _LONG_NAME and "." not in known else 1)


def suggesting(message: str, suggestion: str | None) -> str:
    return f"{message}; did you mean `{suggestion}`?" if suggestion else message
