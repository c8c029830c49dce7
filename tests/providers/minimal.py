"""Writes the smallest resource that a schema allows. `env` stands in for a string that must match a pattern."""

import math

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.enums import spelling
from carina_analysis.typesystem.formats import format_of


def minimal_resource(resource):
    return f"{'read ' * resource.data_source}{resource.name} {_value(resource.body)}"


def _value(type_):
    match type_ := t.unfold(type_):
        case t.Struct():
            names = [*type_.required]
            names += [group.fields[0] for group in type_.groups if not set(group.fields) & set(names)]
            return "{\n" + "".join(f"{name} = {_value(type_.by_name[name].type)}\n" for name in names) + "}"
        case t.List():
            return f"[{', '.join(_value(type_.element) for _ in range(int(type_.length.low)))}]"
        case t.Union():
            return _value(type_.members[0])
        case t.Enum(values=(first, *_)):
            return spelling(type_, first)
        case t.Str(pattern=None) if not format_of(type_.identity):
            return f"'{'a' * int(type_.length.low or min(1, type_.length.high or 1))}'"
        case t.Int() | t.Float():
            low, high = type_.range.low, type_.range.high
            number = low if low is not None else min(high, 1) if high is not None else 1
            return str(math.ceil(number)) if isinstance(type_, t.Int) else f"{number:.9f}"
        case t.Bool():
            return "true"
        case t.Map() | t.Dynamic():
            return "{}"
    return "env('VALUE')"
