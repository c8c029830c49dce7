"""How a law states what it demands, and how it fails."""


class BrokenLawError(Exception):
    """The product has done what a law forbids."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise BrokenLawError(message)


def require_equal(first: object, second: object, message: str) -> None:
    """The error shows the two sides from where they begin to differ."""
    if first != second:
        texts = repr(first), repr(second)
        at = next((at for at, pair in enumerate(zip(*texts, strict=False)) if pair[0] != pair[1]), 0)
        raise BrokenLawError("\n  ".join([message, *(text[max(at - 200, 0) : at + 300] for text in texts)]))
