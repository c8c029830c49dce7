"""What a written word or string means at a sink, and how to say that it means nothing there."""

import re
from typing import assert_never

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.typesystem.enums import read_text, read_word, spelling, spellings
from carina_analysis.typesystem.judge import misfit_code
from carina_analysis.typesystem.kinds import Kind, kind_of
from carina_analysis.typesystem.member import member
from carina_analysis.typesystem.payloads import QuotedLiteral
from carina_analysis.typesystem.verdicts import Deferred, Gap, Refuted, Verdict

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")
"""A number that reads back as it is written."""


def normal_form(value: v.Value, data: v.Scalar, sink: t.Type) -> v.Scalar:
    """An enum value as its identity and API text. Anything else stays as it is."""
    if not (isinstance(sink, t.Enum) or value.evidence):
        return data
    enum, api = sink, None
    if isinstance(data, v.Word):
        enum = sink if isinstance(sink, t.Enum) or not value.evidence else value.evidence[-1].type
        api = read_word(enum, data.text) if isinstance(enum, t.Enum) else None
    elif isinstance(enum, t.Enum) and isinstance(data, v.Text):
        api = read_text(enum, data.text)
    elif isinstance(enum, t.Enum) and isinstance(data, v.Nothing) and enum.values and value.written:
        api = read_word(enum, value.written.name)
    return v.Member(enum.identity, api) if isinstance(enum, t.Enum) and api is not None else data


def stray_word(value: v.Value, data: v.Scalar, sink: t.Type) -> Verdict | None:
    """The verdict on a qualified word, outside an enum sink, that its own enum could not read."""
    if not isinstance(data, v.Word) or not value.evidence or not isinstance(sink, t.Str | t.Lit):
        return None
    own = value.evidence[-1].type
    return Deferred(Gap.DYNAMIC, reason=own.reason) if isinstance(own, t.Dynamic) else member(data, own)


def kind_of_data(value: v.Value) -> tuple[Kind, Code]:
    """A value's kind, by which a union's members are picked, and the code for a union that has none of that kind."""
    match data := value.data:
        case v.Text() | v.Word() | v.Member():
            return "string", Code.TYPE_MISMATCH
        case _ if isinstance(data, v.Entity):
            return "handle", Code.HANDLE_AS_VALUE
        case v.Items() | v.Entries():
            return "list" if isinstance(data, v.Items) else "map", Code.TYPE_MISMATCH
        case v.Integer() | v.Real() | v.Boolean() | v.Seconds() | v.Nothing() | v.Unknown() | v.Closure():
            one_of = data.one_of if isinstance(data, v.Unknown) else None
            type_ = (one_of and one_of.container) or v.type_of(
                v.Value(data, value.evidence[-1:] if _opaque(data) else ())
            )
            return kind_of(type_), misfit_code(type_)
        case _:
            assert_never(data)


def _opaque(data: v.Data) -> bool:
    return isinstance(data, v.Unknown | v.Closure)


def explain(value: v.Value, sink: t.Type, failure: Refuted, hidden: t.Enum | None) -> tuple[Refuted, str | None]:
    """The failure in terms of how the value was written, and what to write instead.

    `hidden` is an enum of the sink that has a word spelt like the binding which the value came from.
    """
    data, written = value.data, value.written
    if hidden and written:
        word = f"{hidden.identity}.{written.name}"
        detail = f"the binding `{written.name}` hides the enum value of that name, so write `{word}`"
        return Refuted(Code.ENUM_SHADOWED, detail=detail), word
    if written and written.form is v.Form.BLOCKS and any(kind_of(option) == "map" for option in t.members(sink)):
        if failure.code == Code.TYPE_MISMATCH:
            return Refuted(Code.BLOCK_NOT_ALLOWED, detail="blocks make a list, so write `= { … }` instead"), None
    elif isinstance(sink, t.Enum) and isinstance(data, v.Text | v.Word | v.Member) and not value.secret:
        if isinstance(data, v.Member) and failure.code == Code.QUOTED_ENUM:
            word = spelling(sink, data.api)
            return Refuted(failure.code, detail=f"an enum value takes no quotes, so write `{word}`"), word
        if not isinstance(data, v.Member) and failure.code == Code.INVALID_ENUM_VALUE:
            near = _near_member(sink, data.text)
            return Refuted(failure.code, detail=suggesting(failure.detail, near)), near
    return failure, None


def _near_member(enum: t.Enum, text: str) -> str | None:
    for tail in (text, ".".join(text.split(".")[-2:]), text.rpartition(".")[2]):
        if enum.values is not None and (api := read_text(enum, tail)) is not None:
            return spelling(enum, api)
    if enum.values is None:
        return f"{enum.identity}.{text.rpartition('.')[2]}"
    near = nearest(text.rpartition(".")[2], spellings(enum))
    return near and spelling(enum, read_text(enum, near) or near)


def quoted_literal(value: v.Value, sink: t.Type) -> QuotedLiteral | None:
    """The number or Bool in a quoted string, if the sink would take that."""
    is_quoted = value.written is not None and value.written.form is v.Form.QUOTED
    if not isinstance(value.data, v.Text) or not is_quoted or value.secret:
        return None
    meant = _read_literal(value.data.text)
    if meant is None or all(isinstance(member(meant, option), Refuted) for option in t.members(sink)):
        return None
    return QuotedLiteral(value.data.text)


def _read_literal(text: str) -> v.Scalar | None:
    if text in ("true", "false"):
        return v.Boolean(text == "true")
    if not _NUMBER.fullmatch(text):
        return None
    return v.Real(float(text)) if "." in text else v.Integer(int(text))
