"""How good a suggestion is. Whether a value fits at all is the checker's verdict."""

from enum import IntEnum, auto
from functools import lru_cache

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.flow_options import PLAIN, Rules
from carina_analysis.typesystem.judge import judge
from carina_analysis.typesystem.verdicts import Refuted, holds


class Rank(IntEnum):
    """How well a suggestion fits. The best comes first."""

    CHOICE = auto()
    """One of the few things that can stand there, or a required attribute."""
    EXACT = auto()
    """Its type proves that it is what a particular sink wants."""
    FITS = auto()
    SAMPLE = auto()
    POSSIBLE = auto()
    """Unchecked, accepted with a warning, or a plain value that nothing ties to the place."""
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
    if is_particular(sink) and any(holds(judge(piece.type, sink)) for piece in value.evidence if piece.type != t.ERROR):
        return Rank.EXACT
    return Rank.POSSIBLE if v.failed(value) else Rank.FITS


@lru_cache(maxsize=1024)
def is_particular(sink: t.Type) -> bool:
    """Whether a type says what its values mean, and not only how long or how large they are."""
    return any(
        t.identity_of(each) or isinstance(each, t.Struct | t.Handle | t.Lit | t.Function)
        for each in t.nested_types(sink)
    )


def may_fit(source: t.Type, sink: t.Type) -> bool:
    """Whether any of the alternatives of a type may fit."""
    return any(not isinstance(judge(option, sink), Refuted) for option in t.members(source))
