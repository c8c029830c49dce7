"""Membership of a known scalar in a type that is no union. `flow` walks collections and unions down to here."""

from typing import assert_never

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.display import quote, show_bounds
from carina_analysis.typesystem.enums import read_text, read_word, spellings
from carina_analysis.typesystem.formats import POSITIVE_INT, format_of
from carina_analysis.typesystem.patterns import pattern_matches
from carina_analysis.typesystem.verdicts import MISMATCH, PROVEN, Deferred, Gap, Refuted, Verdict, all_of

_MOST_SPELLINGS = 12


def member(data: v.Scalar, sink: t.Type) -> Verdict:
    """Whether a known scalar belongs to a type.

    Text has no identity, so a well-formed literal fits an identified type.
    """
    match data:
        case v.Text():
            return _text(data.text, sink)
        case v.Member():
            return _text(data.api, sink)
        case v.Word(text):
            if isinstance(sink, t.Str) and sink.may_be_enum:
                return Deferred(Gap.DYNAMIC, reason=t.Reason.GUESSED_SCHEMA)
            if not isinstance(sink, t.Enum):
                return MISMATCH
            return _no_such_value(sink) if read_word(sink, text) is None else PROVEN
        case v.Integer(number):
            return _number(number, sink) if isinstance(sink, t.Int | t.Float) else MISMATCH
        case v.Real():
            return _number(data.number, sink) if isinstance(sink, t.Float) else MISMATCH
        case v.Boolean():
            return PROVEN if isinstance(sink, t.Bool) else MISMATCH
        case v.Seconds():
            return PROVEN if isinstance(sink, t.Duration) else MISMATCH
        case v.Nothing():
            return PROVEN if isinstance(sink, t.Null) else Refuted(Code.NULLABLE_VALUE)
        case _:
            assert_never(data)


def _text(text: str, sink: t.Type) -> Verdict:
    if isinstance(sink, t.Str):
        return _string(text, sink)
    if isinstance(sink, t.Enum):
        return _no_such_value(sink) if read_text(sink, text) is None else PROVEN
    return PROVEN if isinstance(sink, t.Lit) and sink.text == text else MISMATCH


def _string(text: str, sink: t.Str) -> Verdict:
    if not sink.length.holds(len(text)):
        return violation(f"its length must be {show_bounds(sink.length)}")
    if (format_ := format_of(sink.identity)) and not format_.accepts(text):
        return violation(f"it must be {format_.expects}")
    if sink.pattern is None and sink.own_pattern is None:
        return PROVEN
    return all_of(_matching(text, pattern) for pattern in (sink.pattern, sink.own_pattern) if pattern is not None)


def _matching(text: str, pattern: str) -> Verdict:
    matches = pattern_matches(pattern, text)
    if matches is None:
        return Deferred(Gap.DYNAMIC, reason=t.Reason.BAD_SCHEMA)
    return PROVEN if matches else violation(f"it must match {quote(pattern)}")


def _number(number: float, sink: t.Int | t.Float) -> Verdict:
    if sink.identity == POSITIVE_INT and number <= 0:
        return violation("it must be above 0")
    return PROVEN if sink.range.holds(number) else violation(f"it must be {show_bounds(sink.range)}")


def violation(detail: str) -> Refuted:
    return Refuted(Code.CONSTRAINT_VIOLATION, detail=detail)


def _no_such_value(enum: t.Enum) -> Refuted:
    words = spellings(enum)
    listed = ", ".join(words[:_MOST_SPELLINGS]) + (", …" if len(words) > _MOST_SPELLINGS else "")
    closed = enum.values is not None
    return Refuted(Code.INVALID_ENUM_VALUE, detail=f"its values are {listed}" if closed else "the qualifier differs")
