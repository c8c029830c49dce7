"""What the checker can answer."""

from collections.abc import Iterable
from enum import StrEnum
from typing import TypeAlias

from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.types import Reason
from carina_analysis.typesystem.values import Frozen


class Gap(StrEnum):
    """What a value will have to decide."""

    REFINEMENT = "refinement"
    IDENTITY = "identity"
    SHAPE = "shape"
    DYNAMIC = "dynamic"


class Proven(Frozen, frozen=True):
    pass


class Deferred(Frozen, frozen=True):
    gap: Gap
    path: str = ""
    settled: bool = False
    """No proof, which keeps the order lawful, and yet nothing is left to check."""
    reason: Reason | None = None
    """Set if a `?` in one of the types stood in the way."""


class Refuted(Frozen, frozen=True):
    code: Code
    path: str = ""
    detail: str = ""


Verdict: TypeAlias = Proven | Deferred | Refuted

PROVEN = Proven()
MISMATCH = Refuted(Code.TYPE_MISMATCH)


def holds(verdict: Verdict) -> bool:
    """Whether the verdict leaves nothing to check."""
    return isinstance(verdict, Proven) or (isinstance(verdict, Deferred) and verdict.settled)


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    weakest: Verdict = PROVEN
    for verdict in verdicts:
        if isinstance(verdict, Refuted):
            return verdict
        if isinstance(verdict, Deferred) and holds(weakest):
            weakest = verdict
    return weakest
