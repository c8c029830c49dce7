"""Stepping into types and values."""

from typing import NamedTuple, assert_never

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.identifiers import Identifier
from carina_analysis.typesystem.values import Evidence, Source, Step, Value
from carina_analysis.typesystem.verdicts import MISMATCH, Refuted


class Projection(NamedTuple):
    """The type of a part, and the field that it is if the whole is a struct."""

    type: t.Type
    field: t.Field | None = None
    identifier: Identifier | None = None


def project(type_: t.Type, step: Step | None) -> Projection | Refuted:
    """The type at a key or an index, or with no step at any of them."""
    match type_:
        case t.Handle():
            return MISMATCH if step is None else project(type_.resource.body, step)
        case t.Struct():
            if step is None:
                return Projection(t.union_of(field.type for field in type_.fields))
            if isinstance(step, int):
                return MISMATCH
            field = type_.by_name.get(step)
            return Projection(field.type, field, field.identifies) if field else Refuted(Code.UNKNOWN_ATTRIBUTE)
        case t.Ref():
            return project(t.unfold(type_), step)
        case t.Top() | t.Never() | t.Dynamic():
            return Projection(type_)
        case t.List():
            return MISMATCH if isinstance(step, str) else Projection(type_.element)
        case t.Map():
            return MISMATCH if isinstance(step, int) else Projection(type_.value)
        case t.Secret():
            found = project(type_.inner, step)
            return found if isinstance(found, Refuted) else found._replace(type=t.Secret(found.type))
        case t.Union():
            tries = [project(option, step) for option in type_.members]
            fitting = [found for found in tries if isinstance(found, Projection)]
            if not fitting:
                return next((refusal for refusal in tries if refusal != MISMATCH), MISMATCH)
            agree = len({found.identifier for found in fitting}) == 1
            identifier = fitting[0].identifier if agree else None
            return Projection(t.union_of(found.type for found in fitting), fitting[0].field, identifier)
        case t.Null() | t.Bool() | t.Duration() | t.Str() | t.Int() | t.Float() | t.Lit() | t.Enum() | t.Function():
            return MISMATCH
        case _:
            assert_never(type_)


def field_names(type_: t.Type) -> list[str]:
    names = []
    for option in t.members(type_.inner if isinstance(type_, t.Secret) else type_):
        struct = option.resource.body if isinstance(option, t.Handle) else option
        names += list(struct.by_name) if isinstance(struct, t.Struct) else []
    return names


def project_evidence(evidence: tuple[Evidence, ...], step: Step | None) -> tuple[Evidence, ...]:
    """What the evidence of a whole says about one of its parts."""
    projected = []
    for piece in evidence:
        if isinstance(found := project(piece.type, step), Projection):
            source = Source.SCHEMA if isinstance(piece.type, t.Handle) else piece.source
            projected.append(Evidence(found.type, source, found.identifier or piece.identifier))
    return tuple(projected)


def take(whole: Value, part: Value, step: Step | None) -> Value:
    """A part with all that its whole says about it."""
    part = v.inherit(part, whole)
    if not whole.evidence:
        return part
    evidence = tuple(dict.fromkeys(project_evidence(whole.evidence, step) + part.evidence))
    return replace(
        part, evidence=evidence, secret=part.secret or any(isinstance(piece.type, t.Secret) for piece in evidence)
    )


def parts_of(whole: Value) -> list[Value]:
    """The parts of a known collection, or stand-ins for those of an unknown one."""
    match data := whole.data:
        case v.Items() | v.Entries() if not (whole.evidence or v.passes_on(whole)):
            return list(data.parts)
        case v.Items() if len(data.parts) > v.MANY_PARTS:
            taken = {
                id(part): new if (new := take(whole, part, 0)) != part else part for part in v.distinct(data.parts)
            }
            return list(map(taken.__getitem__, map(id, data.parts)))
        case v.Items():
            return [take(whole, part, index) for index, part in enumerate(data.parts)]
        case v.Entries():
            return [take(whole, part, name) for name, part in data.pairs()]
        case v.Unknown(one_of=v.OneOf(choices, container)):
            if container:
                return [take(whole, choice, None) for choice in choices]
            return [take(whole, part, None) for choice in choices for part in parts_of(choice)]
        case v.Unknown():
            return [
                take(
                    whole, Value(v.Unknown(data.reason), written=whole.written and v.Written(whole.written.span)), None
                )
            ]
        case _:
            return []
