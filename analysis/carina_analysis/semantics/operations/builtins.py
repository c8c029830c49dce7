"""The built-in functions. Each gets arguments that have flowed into its parameter types, known or not."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.scopes import CONDITION_FUNCTIONS, Scope
from carina_analysis.semantics.operations.results import TOO_LARGE, computed, derive, failure, pending
from carina_analysis.semantics.operations.selection import select
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import as_text, show_type
from carina_analysis.typesystem.formats import FORMAT_TYPES
from carina_analysis.typesystem.kinds import kind_of, ruling_out
from carina_analysis.typesystem.operations import BuiltinCall
from carina_analysis.typesystem.projection import parts_of, project, take
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Refuted

Result: TypeAlias = Value | Refuted

LIST, MAP = t.List(t.ANY), t.Map(t.STRING, t.ANY)
SOME_LIST, SOME_MAP = t.List(t.NEVER), t.Map(t.NEVER, t.NEVER)
"""Containers whose elements are judged one by one."""
_NUMBER, _CIDR = t.Union((t.INT, t.FLOAT)), FORMAT_TYPES["Ipv4Cidr"]
_WHITE_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


class _Shown(NamedTuple):
    """A type in a signature. Its text may have letters for types that go together, which `Type` cannot express."""

    type: t.Type
    text: str


def _shown(type_: t.Type) -> _Shown:
    return _Shown(type_, show_type(type_))


@dataclasses.dataclass(frozen=True)
class Builtin:
    """A built-in function: its signature, what users are told of it, and how it is computed."""

    name: str
    takes: Mapping[str, _Shown]
    gives: _Shown
    run: Callable[..., Result]
    summary: str
    opaque: bool = True
    optional: int = 0
    """How many of the last parameters may be left out."""
    conceals: bool = False
    """Whatever is written in its arguments is a secret."""
    is_external: bool = False
    """Its result comes from outside the sources, and its arguments only say from where."""
    is_extension: bool = False
    choices: Callable[..., Sequence[Value]] | None = None
    """Gives the values that a call with these arguments chooses between."""

    @cached_property
    def parameters(self) -> dict[str, t.Type]:
        return {name: shown.type for name, shown in self.takes.items()}

    @property
    def result(self) -> t.Type:
        return self.gives.type

    @property
    def required(self) -> int:
        return len(self.takes) - self.optional

    @property
    def parameter_labels(self) -> list[str]:
        """Each parameter as a signature shows it, like `key?: String`."""
        return [
            f"{name}{'' if position < self.required else '?'}: {shown.text}"
            for position, (name, shown) in enumerate(self.takes.items())
        ]

    @property
    def signature(self) -> str:
        return f"({', '.join(self.parameter_labels)}) -> {self.gives.text}"

    def apply(self, arguments: Sequence[Value]) -> Result:
        result = self.run(*arguments)
        if isinstance(result, Refuted):
            return result
        return replace(derive(result, BuiltinCall(self.name), arguments, self.opaque), via_call=True)


def _on_known(type_: t.Type, function: Callable[..., v.Data | Refuted]) -> Callable[..., Result]:
    """Lift a function of plain Python values, which has to wait until every argument is known."""

    def run(*arguments: Value) -> Result:
        if any(map(v.first_unknown, arguments)):
            return pending(type_, arguments)
        data = function(*map(_plain, arguments))
        return data if isinstance(data, Refuted) else computed(data, type_)

    return run


def _plain(value: Value) -> Any:
    data = value.data
    if isinstance(data, v.Items):
        return [_as_text(part) for part in data.parts]
    return data.number if isinstance(data, v.Integer | v.Real) else _as_text(value)


def _as_text(value: Value) -> str:
    assert isinstance(value.data, v.Scalar)
    return as_text(value.data)


def _replace(old: str, new: str, text: str) -> v.Data | Refuted:
    return TOO_LARGE if text.count(old) * len(new) > limits.VALUE_BYTES else v.Text(text.replace(old, new))


def _split(separator: str, text: str) -> v.Data | Refuted:
    if text.count(separator) * v.PART_BYTES > limits.VALUE_BYTES:
        return TOO_LARGE
    pieces = text.split(separator) if separator else ["", *text, ""]
    return v.items(Value(v.Text(piece)) for piece in pieces)


def _join(separator: str, texts: list[str]) -> v.Data | Refuted:
    return TOO_LARGE if len(separator) * len(texts) > limits.VALUE_BYTES else v.Text(separator.join(texts))


def _cidr_subnet(network: str, bits: int, number: int) -> v.Data | Refuted:
    address, _, length = network.partition("/")
    prefix = int(length) + bits
    if bits < 0 or number < 0:
        return failure("the number of bits and the subnet's number must not be negative")
    if prefix > 32:
        return failure("the subnet's prefix would be longer than /32")
    if number >= 1 << bits:
        return failure(f"the subnet's number must be below {1 << bits}")
    host_bits = 32 - int(length)
    base = int.from_bytes(bytes(int(part) for part in address.split("."))) >> host_bits << host_bits
    return v.Text(f"{'.'.join(map(str, (base | number << (32 - prefix)).to_bytes(4)))}/{prefix}")


def _extreme(pick: Callable[[float, float], float]) -> Callable[..., Result]:
    def run(first: Value, second: Value) -> Result:
        whole = all(isinstance(v.type_of(number), t.Int) for number in (first, second))
        if isinstance(first.data, v.Integer | v.Real) and isinstance(second.data, v.Integer | v.Real):
            number = pick(first.data.number, second.data.number)
            if isinstance(first.data, v.Integer) and isinstance(second.data, v.Integer):
                return computed(v.Integer(int(number)), t.INT)
            return computed(v.Real(float(number)), t.FLOAT)
        fractional = any(isinstance(v.type_of(number), t.Float) for number in (first, second))
        if whole:
            return pending(t.INT, (first, second))
        return pending(t.FLOAT if fractional else None, (first, second))

    return run


def _length(value: Value) -> Result:
    data = value.data
    if isinstance(data, v.Unknown):
        return pending(t.INT, [value])
    size = len(data.parts) if isinstance(data, v.Items | v.Entries) else len(_as_text(value).encode(errors="replace"))
    return computed(v.Integer(size), t.INT)


def _list_of(parts: list[Value], *sources: Value) -> Value:
    """A list of these parts if the sources are known, else one whose elements are among them."""
    if any(isinstance(source.data, v.Unknown) for source in sources):
        return pending(None, sources, v.one_of(parts, SOME_LIST))
    return Value(v.items(parts))


def _placed(whole: Value) -> list[Value]:
    """The parts of an argument. Those that are not written there are blamed on it, or if many on the call."""
    place, parts = whole.written and v.Written(whole.written.span), parts_of(whole)
    if len(parts) > v.MANY_PARTS:
        return parts
    return [part if part.written else replace(part, written=place) for part in parts]


def _concat(tail: Value, base: Value) -> Result:
    if v.measure([tail, base])[0] > limits.VALUE_BYTES + 2 * v.PART_BYTES:
        return TOO_LARGE
    return _list_of(_placed(base) + _placed(tail), base, tail)


def _flatten(lists: Value) -> Result:
    flat, sources = [], [lists]
    for part in map(v.without_untaken, _placed(lists)):
        if not isinstance(part.data, v.Unknown):
            flat += _placed(part) if isinstance(part.data, v.Items) else [ruling_out("list", part)]
            continue
        kinds = {kind_of(option) for option in t.members(v.type_of(part))}
        if "any" in kinds or (part.data.one_of and len(kinds) > 1 and "list" in kinds):
            sources.append(part)
            flat.append(replace(v.unknown(part.data.reason), written=part.written))
        else:
            if "list" in kinds:
                sources.append(part)
                flat += _placed(part)
            if kinds != {"list"}:
                flat.append(ruling_out("list", part))
    return _list_of(flat, *sources)


def _keys(mapping: Value) -> Result:
    declared = t.unfold(v.type_of(mapping))
    type_ = t.List(declared.key if isinstance(declared, t.Map) else t.STRING)
    if isinstance(mapping.data, v.Entries):
        return computed(v.items(Value(v.Text(name)) for name in sorted(mapping.data.names)), type_)
    return pending(type_, [mapping])


def _values(mapping: Value) -> Result:
    parts = _placed(mapping)
    if isinstance(mapping.data, v.Entries):
        parts = [part for _, part in sorted(zip(mapping.data.names, parts, strict=True), key=lambda pair: pair[0])]
    return _list_of(parts, mapping)


def _lookup(mapping: Value, key: Value, fallback: Value) -> Result:
    if isinstance(key.data, v.Unknown):
        return pending(None, (mapping, key), v.one_of([*_placed(mapping), fallback]))
    name = _as_text(key)
    if isinstance(mapping.data, v.Entries):
        found = mapping.data.get(name)
        return take(mapping, found, name) if found else fallback
    selected = select(mapping, name)
    return pending(None, [mapping], v.one_of([fallback] if isinstance(selected, Refuted) else [selected, fallback]))


def _lookup_choices(mapping: Value, _key: Value, fallback: Value) -> list[Value]:
    return [*parts_of(mapping), fallback] if isinstance(mapping.data, v.Entries) else []


def _map(accessor: Value, collection: Value) -> Result:
    if isinstance(accessor.data, v.Unknown):
        return pending(None, (accessor, collection))
    if not (name := _as_text(accessor)).startswith("."):
        return failure("the first argument names a field and starts with a dot, like '.id'")
    projected = []
    for part in parts_of(collection):
        if isinstance(found := select(part, name[1:]), Refuted):
            return Refuted(found.code, path=name, detail="not every element has this field")
        projected.append(replace(found, written=found.written or (part.written and v.Written(part.written.span))))
    if isinstance(collection.data, v.Entries):
        return Value(v.entries(dict(zip(collection.data.names, projected, strict=True))))
    if isinstance(collection.data, v.Items):
        return Value(v.items(projected))
    keyed, indexed = (not isinstance(project(v.type_of(collection), step), Refuted) for step in ("", 0))
    if keyed and indexed:
        return pending(None, [collection])
    return pending(None, [collection], v.one_of(projected, SOME_LIST if indexed else SOME_MAP))


def _external(*_: Value) -> Result:
    """An unknown from outside the sources. The editor's environment is not the deployment's, and we call no cloud."""
    return computed(v.Unknown(t.Reason.EXTERNAL_INPUT), t.STRING)


_STRING, _STRINGS, _INT, _NETWORK = _shown(t.STRING), _shown(t.List(t.STRING)), _shown(t.INT), _shown(_CIDR)
_A, _LIST_OF_A, _MAP_OF_A = _Shown(t.ANY, "A"), _Shown(LIST, "list(A)"), _Shown(MAP, "map(A)")


def _text(name: str, function: Callable[[str], str], summary: str) -> Builtin:
    run = _on_known(t.STRING, lambda text: v.Text(function(text)))
    return Builtin(name, {"text": _STRING}, _STRING, run, summary)


def _number(name: str, pick: Callable[[float, float], float], summary: str) -> Builtin:
    number = _shown(_NUMBER)
    return Builtin(name, {"x": number, "y": number}, number, _extreme(pick), summary)


_ALL = [
    _text("upper", str.upper, "The text in upper case."),
    _text("lower", str.lower, "The text in lower case."),
    _text("trim", lambda text: text.strip(_WHITE_SPACE), "The text without white space at its ends."),
    _number("min", min, "The smaller number. It is an Int if both are."),
    _number("max", max, "The larger number. It is an Int if both are."),
    Builtin(
        "replace",
        {"old": _STRING, "new": _STRING, "text": _STRING},
        _STRING,
        _on_known(t.STRING, _replace),
        "The text with every `old` replaced by `new`.",
    ),
    Builtin(
        "split",
        {"separator": _STRING, "text": _STRING},
        _STRINGS,
        _on_known(t.List(t.STRING), _split),
        "The pieces between the separators, empty ones included.",
    ),
    Builtin(
        "join",
        {"separator": _STRING, "items": _shown(t.List(t.SCALAR))},
        _STRING,
        _on_known(t.STRING, _join),
        "The items as text, with the separator between them.",
    ),
    Builtin(
        "concat",
        {"tail": _LIST_OF_A, "base": _LIST_OF_A},
        _LIST_OF_A,
        _concat,
        "`base` and then `tail`: the second argument comes first.",
        opaque=False,
    ),
    Builtin(
        "flatten",
        {"lists": _Shown(LIST, "list(list(A) | A)")},
        _LIST_OF_A,
        _flatten,
        "The list with each inner list replaced by its elements, one level deep.",
        opaque=False,
    ),
    Builtin(
        "length",
        {"value": _Shown(t.Union((LIST, MAP, t.STRING)), "list(A) | map(A) | String")},
        _INT,
        _length,
        "The number of entries, or of UTF-8 bytes in a string.",
        opaque=False,
    ),
    Builtin("keys", {"map": _MAP_OF_A}, _STRINGS, _keys, "The keys, sorted.", opaque=False),
    Builtin(
        "values",
        {"map": _MAP_OF_A},
        _LIST_OF_A,
        _values,
        "The values, in the order of their sorted keys.",
        opaque=False,
    ),
    Builtin(
        "lookup",
        {"map": _MAP_OF_A, "key": _STRING, "fallback": _A},
        _A,
        _lookup,
        "The value under the key, or the fallback if there is none.",
        opaque=False,
        choices=_lookup_choices,
    ),
    Builtin(
        "map",
        {"field": _STRING, "collection": _Shown(t.Union((LIST, MAP)), "list(A) | map(A)")},
        _Shown(t.Union((SOME_LIST, SOME_MAP)), "list(B) | map(B)"),
        _map,
        "One field of every element. It is named with a leading dot, like `'.id'`.",
        opaque=False,
    ),
    Builtin(
        "cidr_subnet",
        {"network": _NETWORK, "bits": _INT, "number": _INT},
        _NETWORK,
        _on_known(_CIDR, _cidr_subnet),
        "The subnet with that number, among those whose prefix is `bits` longer.",
    ),
    Builtin(
        "env",
        {"name": _STRING},
        _STRING,
        _external,
        "An environment variable, as it is when Carina runs.",
        is_external=True,
    ),
    Builtin(
        "secret",
        {"value": _A},
        _Shown(t.Secret(t.ANY), "Secret(A)"),
        lambda value: replace(value, secret=True),
        "The value, masked in output and stored only as a hash.",
        conceals=True,
    ),
    Builtin(
        "decrypt",
        {"ciphertext": _STRING, "key": _STRING},
        _shown(t.Secret(t.STRING)),
        lambda *_: replace(computed(v.Unknown(t.Reason.EXTERNAL_INPUT), t.STRING), secret=True),
        "The text that AWS KMS decrypts when Carina runs.",
        optional=1,
        is_external=True,
    ),
]
BUILTINS = {builtin.name: builtin for builtin in _ALL}
"""Carina's built-in functions, which no `fn` may redefine."""

UNCHECKED = Builtin(
    "unchecked",
    {"value": _A},
    _shown(t.Dynamic(t.Reason.EXPLICIT)),
    lambda value: value,
    "The value without its type, so that any sink takes it. This is an extension of carina-ls.",
    is_extension=True,
)
"""A declaration of the same name hides it."""

LENGTH = BUILTINS["length"]
_IN_CONDITIONS = {name: dataclasses.replace(LENGTH, name=name) for name in CONDITION_FUNCTIONS}
_ELSEWHERE = BUILTINS | {UNCHECKED.name: UNCHECKED}


def builtins_in(scope: Scope) -> Mapping[str, Builtin]:
    """The built-in functions that can be called in a scope, by name."""
    return _IN_CONDITIONS if scope.is_condition else _ELSEWHERE
