"""The texts that Carina hashes to name what has no name. One wrong character here is a false replacement."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import groupby

from carina_analysis.plan.values.symbols import name_of, symbol_of
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import as_text
from carina_analysis.typesystem.normal_values import STRING_LIST, part_type, shape_for
from carina_analysis.typesystem.operations import Construct
from carina_analysis.typesystem.values import Value

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\0"}
_COMBINING = ("Mn", "Me")


def quoted(text: str) -> str:
    """A text in quotes, as Rust's `Debug` writes it."""
    if text.isascii() and text.isprintable():
        return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(character: str) -> str:
    visible = character.isprintable() and unicodedata.category(character) not in _COMBINING
    return _ESCAPES.get(character) or (character if visible else f"\\u{{{ord(character):x}}}")


def prefix_text(prefix: str) -> str:
    """The text of an attribute whose value is generated from a prefix."""
    return f"Prefix({quoted(prefix)})"


def hash_text(value: Value, type_: t.Type = t.ANY, in_secret: bool = False) -> str:
    """A value of a resource that has a schema, with its references as references."""
    if value.secret and not (in_secret or value.symbol):
        return f"Secret({hash_text(value, type_, True)})"
    if symbol := symbol_of(value):
        return _symbol(symbol, in_secret)
    data = value.data
    type_ = shape_for(data, type_)
    if type_ is STRING_LIST:
        texts = [part.data for part in data.parts] if isinstance(data, v.Items) else [data]
        if all(isinstance(text, v.Text) for text in texts):
            return f"StringList([{_joined(quoted(text.text) for text in texts if isinstance(text, v.Text))}])"
    if isinstance(data, v.Items):
        return f"List([{_joined(hash_text(part, part_type(type_, 0), in_secret) for part in data.parts)}])"
    if isinstance(data, v.Entries):
        pairs = sorted((name, hash_text(part, part_type(type_, name), in_secret)) for name, part in data.pairs())
        return f"Map({{{_joined(f'{quoted(name)}: {text}' for name, text in pairs)}}})"
    return _scalar(data)


def flattened(path: str, value: Value, type_: t.Type = t.ANY) -> Iterator[tuple[str, str]]:
    """Each leaf with its path."""
    data = value.data
    shape = shape_for(data, type_)
    if value.secret or value.symbol or shape is STRING_LIST or not isinstance(data, (v.Items, v.Entries)):
        yield path, hash_text(value, type_)
    elif isinstance(data, v.Entries):
        for name, part in data.pairs():
            yield from flattened(f"{path}.{name}", part, part_type(shape, name))
    else:
        for index, part in enumerate(data.parts):
            yield from flattened(f"{path}[{index}]", part, part_type(shape, index))


def untyped_hash_text(value: Value) -> str:
    """A value of a resource that has no schema, once the state has supplied what it can."""
    match data := value.data:
        case v.Unknown(recipe=v.Reference(address, (attribute, *rest), stored)):
            segments = _joined(f"Field {{ name: {quoted(str(step))} }}" for step in rest)
            names = f"binding: {quoted(name_of(address))}, attribute: {quoted(str(attribute))}"
            path = f"{{ path: AccessPath {{ {names}, segments: [{segments}] }} }}"
            upstream = isinstance(stored, v.StoredExports)
            return f"Deferred(Unknown(UpstreamRef {path}))" if upstream else f"Deferred(ResourceRef {path})"
        case v.Unknown():
            return f"Deferred({hash_text(value)})"
        case v.Items():
            return f"Concrete(List([{_joined(map(untyped_hash_text, data.parts))}]))"
        case v.Entries():
            pairs = _joined(f"{quoted(name)}: {untyped_hash_text(part)}" for name, part in data.pairs())
            return f"Concrete(Map({{{pairs}}}))"
        case v.Real():
            return f"Concrete(Float({data.number!r}))"
        case v.Seconds():
            return f"Concrete(Duration({data.count}s))"
        case _:
            return f"Concrete({_scalar(data)})"


def _scalar(data: v.Data) -> str:
    match data:
        case v.Text():
            return f"String({quoted(data.text)})"
        case v.Member():
            return f"EnumApiValue({quoted(data.api)})"
        case v.Word():
            return f"EnumIdentifier({quoted(data.text)})"
        case v.Integer():
            return f"Int({data.number})"
        case v.Real():
            return f"Float({as_text(data)})"
        case v.Boolean():
            return f"Bool({as_text(data)})"
        case v.Seconds():
            return f"Duration({data.count})"
        case _:
            return "Unknown"


def _symbol(symbol: v.Symbolic, in_secret: bool) -> str:
    if isinstance(symbol, v.Reference):
        kind = "ResourceRef" if symbol.path else "BindingRef"
        return f"{kind}({name_of(symbol.address)}{''.join(map(_step, symbol.path))})"
    if symbol.operation is not Construct.INTERPOLATE:
        operands = _joined(hash_text(part, t.ANY, in_secret) for part in symbol.operands)
        return f"FunctionCall({symbol.operation}({operands}))"
    pieces = []
    for literal, run in groupby(symbol.operands, lambda part: isinstance(part.data, v.Scalar) and not part.symbol):
        if not literal:
            pieces += [f"Expr({hash_text(part, t.ANY, in_secret)})" for part in run]
        elif text := "".join(as_text(part.data) for part in run if isinstance(part.data, v.Scalar)):
            pieces.append(f"Literal({quoted(text)})")
    return f"Interpolation([{_joined(pieces)}])"


def _step(step: v.Step) -> str:
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if step.isidentifier() else f"[{quoted(step)}]"


def _joined(texts: Iterable[str]) -> str:
    return ", ".join(texts)
