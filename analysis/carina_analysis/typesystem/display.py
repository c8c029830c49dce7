"""Types in annotation syntax and values as a user would write them. A secret's content never appears."""

from decimal import Decimal
from typing import assert_never

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v

_LONGEST_TEXT = 120
_MOST_PARTS = 8
_DEEPEST = 4


def show_type(type_: t.Type, depth: int = _DEEPEST) -> str:
    def inner(other: t.Type) -> str:
        return show_type(other, depth - 1) if depth else "…"

    match type_:
        case t.Top():
            return "Any"
        case t.Never() | t.Null() | t.Bool() | t.Duration():
            return type(type_).__name__
        case t.Str():
            pattern = [f"pattern = {quote(one)}" for one in (type_.pattern, type_.own_pattern) if one is not None]
            return str(type_.identity or _applied("String", pattern + _limits(type_.length, t.ANY_LENGTH)))
        case t.Int() | t.Float():
            return str(type_.identity or _applied(type(type_).__name__, _limits(type_.range, t.UNBOUNDED)))
        case t.Lit():
            return quote(type_.text)
        case t.Enum():
            return str(type_.identity) or "enum"
        case t.List():
            limits = _limits(type_.length, t.ANY_LENGTH) + (["unique"] if type_.unique else [])
            return _applied("list", [inner(type_.element), *limits])
        case t.Map():
            shown_parts = [inner(part) for part in (type_.key, type_.value)][type_.key == t.STRING :]
            return _applied("map", shown_parts + _limits(type_.length, t.ANY_LENGTH))
        case t.Struct():
            if type_.name:
                return type_.name
            fields = [
                f"{field.name}{'' if field.mode is t.Mode.REQUIRED else '?'}: {inner(field.type)}"
                for field in type_.fields[: _MOST_PARTS + 1]
            ]
            return f"struct {{ {_some(fields)} }}" if fields else "struct {}"
        case t.Union():
            shown = [(show_type(member, depth), isinstance(member, t.Function)) for member in type_.members]
            return " | ".join(f"({text})" if enclosed else text for text, enclosed in shown)
        case t.Ref():
            return type_.name
        case t.Handle():
            return type_.resource.name
        case t.Secret():
            return f"Secret({show_type(type_.inner, depth)})"
        case t.Function():
            return f"fn({', '.join(map(inner, type_.parameters))}) -> {inner(type_.result)}"
        case t.Dynamic():
            return "?"
        case _:
            assert_never(type_)


def show_value(value: v.Value, depth: int = _DEEPEST) -> str:
    def inner(part: v.Value) -> str:
        return show_value(part, depth - 1) if depth else "…"

    if value.secret:
        return "(secret)"
    match data := value.data:
        case v.Text():
            return quote(data.text if len(data.text) <= _LONGEST_TEXT else data.text[:_LONGEST_TEXT] + "…")
        case v.Member():
            return quote(data.api)
        case v.Integer() | v.Real() | v.Boolean() | v.Seconds() | v.Word():
            return as_text(data) + (".0" if isinstance(data, v.Real) and data.number.is_integer() else "")
        case v.Nothing():
            return "null"
        case v.Items():
            return f"[{_some([inner(part) for part in data.parts[: _MOST_PARTS + 1]])}]"
        case v.Entries():
            pairs = zip(data.names, data.parts[: _MOST_PARTS + 1], strict=False)
            shown = [f"{name if name.isidentifier() else quote(name)} = {inner(part)}" for name, part in pairs]
            return f"{{ {_some(shown)} }}" if shown else "{}"
        case v.Unknown():
            return "?"
        case _ if isinstance(data, v.Entity):
            return f"({noun(data)})"
        case v.Closure():
            return "(function)"
        case _:
            assert_never(data)


def noun(entity: v.Entity) -> str:
    """What a message calls an entity."""
    match entity:
        case v.ResourceHandle():
            if entity.through:
                return "wait"
            return "data source" if entity.read else "resource"
        case v.ModuleImport():
            return "module import"
        case v.ModuleInstance():
            return "module call"
        case v.Upstream():
            return "upstream state"
        case v.ProviderInstance():
            return "provider instance"
        case v.Absent():
            return "binding whose `if` is false"
        case v.SecretHash():
            return "secret's hash"
        case _:
            assert_never(entity)


def a_noun(entity: v.Entity) -> str:
    """The noun with its indefinite article."""
    word = noun(entity)
    return f"an {word}" if word[0] in "aeiou" else f"a {word}"


def as_text(data: v.Scalar) -> str:
    """What interpolation and `join` make of a scalar."""
    match data:
        case v.Text() | v.Word():
            return data.text
        case v.Member():
            return data.api
        case v.Integer():
            return str(data.number)
        case v.Real():
            return _number(data.number)
        case v.Boolean():
            return "true" if data.flag else "false"
        case v.Seconds(count):
            unit, size = next(pair for pair in (("h", 3600), ("min", 60), ("s", 1)) if count % pair[1] == 0)
            return f"{count // size}{unit}" if count else "0s"
        case v.Nothing():
            return "null"
        case _:
            assert_never(data)


def show_bounds(bounds: t.Bounds) -> str:
    low, high = (None if end is None else _number(end) for end in (bounds.low, bounds.high))
    if low == high:
        return f"exactly {low}"
    if high is None:
        return f"at least {low}"
    return f"at most {high}" if low is None else f"{low} to {high}"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def show_step(step: v.Step) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if step.isidentifier() else f"[{quote(step)}]"


def quote(text: str) -> str:
    escaped = text.replace("\\", "\\\\")
    if text.isprintable():
        return "'" + escaped.replace("'", "\\'") + "'"
    escapes = {'"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    return '"' + "".join(escapes.get(c) or (c if c.isprintable() else f"\\u{{{ord(c):x}}}") for c in escaped) + '"'


def _number(number: float) -> str:
    digits = format(Decimal(repr(number)), "f")
    return digits.removesuffix(".0")


def _limits(bounds: t.Bounds, usual: t.Bounds) -> list[str]:
    ends = (("min", bounds.low, usual.low), ("max", bounds.high, usual.high))
    return [f"{name} = {_number(end)}" for name, end, default in ends if end is not None and end != default]


def _applied(name: str, arguments: list[str]) -> str:
    return f"{name}({', '.join(arguments)})" if arguments else name


def _some(parts: list[str]) -> str:
    return ", ".join(parts if len(parts) <= _MOST_PARTS else [*parts[:_MOST_PARTS], "…"])
