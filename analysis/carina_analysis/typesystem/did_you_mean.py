"""The name that a misspelt one most likely meant."""

from collections.abc import Iterable


def nearest(name: str, known: Iterable[str]) -> str | None:
    from rapidfuzz import process  # Only findings need it, so a clean run starts sooner.
    from rapidfuzz.distance import Levenshtein

    most_edits = min(1 + len(name) // 3, 3)
    near = process.extract(name, list(known), scorer=Levenshtein.distance, score_cutoff=most_edits, limit=None)
    # A tie goes by spelling, never by the order of declaration.
    return min(((edits, other) for other, edits, _ in near if edits), default=(0, None))[1]


def suggesting(message: str, suggestion: str | None) -> str:
    return f"{message}; did you mean `{suggestion}`?" if suggestion else message
