"""How good a suggestion is. Whether a value fits at all is the checker's verdict."""

from enum import IntEnum, auto

from carina_analysis.semantics.api import LIST, MAP
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.flow import PLAIN, Rules, flow
from carina_analysis.typesystem.judge import judge
from carina_analysis.typesystem.verdicts import Refuted, holds

_PLAIN_SINKS = (t.ANY, t.SCALAR, t.STRING, t.INT, t.FLOAT, t.BOOL, t.DURATION, LIST, MAP)


class Rank(IntEnum):
    """How well a suggestion fits. The best comes first."""

    CHOICE = auto()
    """One of the few things that can stand there, or a required attribute."""
    EXACT = auto()
    """Its type proves that it is what a particular sink wants."""
    FITS = auto()
    SAMPLE = auto()
    POSSIBLE = auto()
    """Unchecked, or accepted with a warning."""
    LEAD = auto()
    """It does not fit, but a part of it may."""
    FUNCTION = auto()
    KEYWORD = auto()
    UNFIT = auto()


def grade(value: v.Value, sink: t.Type, rules: Rules = PLAIN) -> Rank:
    checked = flow(value, sink, (0, 0), rules)
    if checked.rejected:
        return Rank.UNFIT
    if checked.findings or checked.obligations:
        return Rank.POSSIBLE
    if sink not in _PLAIN_SINKS and any(
        holds(judge(piece.type, sink)) for piece in value.evidence if piece.type != t.ERROR
    ):
        return Rank.EXACT
    return Rank.POSSIBLE if v.failed(value) else Rank.FITS


def may_fit(source: t.Type, sink: t.Type) -> bool:
    return not isinstance(judge(source, sink), Refuted)
