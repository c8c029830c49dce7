"""The stack depth that parsing and checking need."""

import sys

_STACK_FRAMES = 20_000
"""Enough for the deepest nesting of expressions, calls and modules that the limits allow."""


def raise_recursion_limit() -> None:
    """Make room for deeply nested sources. The limit belongs to the process, so its entry point calls this."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _STACK_FRAMES))
