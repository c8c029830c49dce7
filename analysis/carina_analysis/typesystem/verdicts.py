"""Verdicts: what the checker can answer when asked whether something fits."""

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
    """Every value of the source type fits the sink."""


class Accepted(Frozen, frozen=True):
    """Carina accepts the flow and nothing is left to check, as for a secret at a plain sink.

    It is no proof: two such steps in a row need not be accepted, so they stay out of the order of types.
    """


class Deferred(Frozen, frozen=True):
    """The types do not decide, so the value will have to."""

    gap: Gap
    path: str = ""
    reason: Reason | None = None
    """Set if a `?` in one of the types stood in the way."""


class Refuted(Frozen, frozen=True):
    """No value of the source type fits, or this value does not. `path` leads to the part at fault."""

    code: Code
    path: str = ""
    detail: str = ""


Verdict: TypeAlias = Proven | Accepted | Deferred | Refuted

PROVEN, ACCEPTED = Proven(), Accepted()
MISMATCH = Refuted(Code.TYPE_MISMATCH)


def holds(verdict: Verdict) -> bool:
    """Whether the verdict leaves nothing to check."""
    return isinstance(verdict, (Proven, Accepted))


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    """The weakest of the verdicts on the parts of one flow."""
    weakest: Verdict = PROVEN
    for verdict in verdicts:
        if isinstance(verdict, Refuted):
            return verdict
        if not isinstance(verdict, Proven) and holds(weakest):
            weakest = verdict
    return weakest
