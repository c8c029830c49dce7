"""Outcomes: how a flow ended. One is recorded for every flow, so no reader has to infer success."""

from enum import StrEnum
from typing import TypeAlias, assert_never

from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.types import Reason
from carina_analysis.typesystem.values import Frozen


class ProvenByType(Frozen, frozen=True):
    """Every value of the sender's type fits."""


class ValueChecked(Frozen, frozen=True):
    """The value is known, and fits."""

    stage: str = ""
    """The state that supplied the value, in words; empty if the sources have it."""


class CheckedAtEachCall(Frozen, frozen=True):
    """The value depends on a parameter, and each call of the function or module checks its own."""


class Skipped(StrEnum):
    """Why code is not evaluated."""

    DEAD_CODE = "dead code"
    SYNTAX_ERROR = "syntax error"


class NotEvaluated(Frozen, frozen=True):
    """The flow will never run as it is written, so nothing is claimed of it."""

    why: Skipped


class Unchecked(Frozen, frozen=True):
    """Neither the type nor the value decides the flow."""

    reason: Reason


class Failed(Frozen, frozen=True):
    """The value does not fit."""

    code: Code


Outcome: TypeAlias = ProvenByType | ValueChecked | CheckedAtEachCall | NotEvaluated | Unchecked | Failed

PROVEN_BY_TYPE, VALUE_CHECKED = ProvenByType(), ValueChecked()


def is_success(outcome: Outcome) -> bool:
    """Whether the flow gets a tick, and counts as checked."""
    return isinstance(outcome, ProvenByType | ValueChecked)


def badness(outcome: Outcome) -> int:
    """The order in which outcomes win where one text flows several times, as in a loop."""
    match outcome:
        case ProvenByType():
            return 0
        case ValueChecked():
            return 1
        case NotEvaluated():
            return 2
        case CheckedAtEachCall():
            return 3
        case Unchecked():
            return 4
        case Failed():
            return 5
        case _:
            assert_never(outcome)
