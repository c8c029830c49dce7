"""Finds the policy documents in a resource's body, and reads their parts in Carina's spelling or in JSON's."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import msgspec

from carina_analysis.rules.iam.arns import pieces_of
from carina_analysis.rules.violation import Path
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.projection import parts_of
from carina_analysis.typesystem.values import Value

_DEEPEST_JSON = 8
"""A policy's deepest part, a value in a condition's list, is at level 6."""
_HOLE = "\N{OBJECT REPLACEMENT CHARACTER}"


class Part(NamedTuple):
    """A value, and the path that leads to it."""

    value: Value
    path: Path = ()

    @property
    def text(self) -> str | None:
        """The string that it is, if that is known and may be shown."""
        data = self.value.data
        return data.text if isinstance(data, v.Text) and not (self.value.secret or v.failed(self.value)) else None

    def fields(self) -> "dict[str, Part]":
        """The entries of a known map that are not null, by their `plain_key`."""
        data = self.value.data
        if not isinstance(data, v.Entries) or self.value.secret:
            return {}
        return {
            plain_key(name): Part(part, (*self.path, name))
            for name, part in data.pairs()
            if not isinstance(part.data, v.Nothing)
        }

    def elements(self) -> "list[Part]":
        """The elements of a known list. Anything else stands for a list of itself alone."""
        if not isinstance(self.value.data, v.Items):
            return [self]
        return [Part(part, (*self.path, place)) for place, part in enumerate(parts_of(self.value))]


def plain_key(key: str) -> str:
    """One spelling for `not_action` and `NotAction`, and for `for_any_value_bool` and `ForAnyValue:Bool`."""
    return key.lower().replace("_", "").replace(":", "")


def statements(document: Part) -> list[Part]:
    found = document.fields().get("statement")
    if found and isinstance(found.value.data, v.Items) and not found.value.secret:
        return [Part(part, (*found.path, place)) for place, part in enumerate(found.value.data.parts)]
    return [found] if found else []


def documents(schema: t.ResourceType, body: Value) -> Iterator[Part]:
    """The policy documents of a resource: all that has statements, in an attribute that is named for a policy."""
    assert isinstance(body.data, v.Entries)
    for name in _attributes_with_policies(schema):
        if value := body.data.get(name):
            yield from _search(Part(value, (name,)), _names_policy(name) or name == "content")


@lru_cache(maxsize=1024)
def _attributes_with_policies(schema: t.ResourceType) -> tuple[str, ...]:
    provider, _, name = schema.name.partition(".")
    if provider not in ("aws", "awscc"):
        return ()
    if name == "organizations.Policy":
        return ("content",)
    return tuple(field.name for field in schema.body.fields if _names_policy(field.name) or _holds_policy(field.type))


def _holds_policy(type_: t.Type) -> bool:
    structs = (inner for inner in t.nested_types(type_) if isinstance(inner, t.Struct))
    return any(_names_policy(field.name) for struct in structs for field in struct.fields)


def _names_policy(key: str) -> bool:
    """A data protection policy has statements too, but in a language of its own."""
    return "polic" in key.lower() and "dataprotection" not in plain_key(key)


def _search(part: Part, is_policy: bool) -> Iterator[Part]:
    if is_policy and (text := _json_text(part.value)):
        part = Part(_parsed(text), part.path)
    if isinstance(part.value.data, v.Items):
        for element in part.elements():
            yield from _search(element, is_policy)
    elif "statement" not in (fields := part.fields()):
        for key, field in fields.items():
            yield from _search(field, _names_policy(key))
    elif is_policy:
        yield part


def _json_text(value: Value) -> str | None:
    """The text of what may be a JSON object, with `_HOLE` for each interpolation that is not known."""
    if value.secret or v.failed(value):
        return None
    pieces = pieces_of(value)
    text = "".join(piece.data.text if isinstance(piece.data, v.Text) else _HOLE for piece in pieces)
    return text if text.lstrip().startswith("{") else None


def _parsed(text: str) -> Value:
    """The value of a document that is given as JSON text."""
    try:
        return _from_json(msgspec.json.decode(text), _DEEPEST_JSON)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return v.FAILED


def _from_json(data: object, levels: int) -> Value:
    if isinstance(data, str) and _HOLE not in data:
        return Value(v.Text(data))
    if isinstance(data, list) and levels:
        return Value(v.items(_from_json(item, levels - 1) for item in data))
    if isinstance(data, dict) and levels and _HOLE not in "".join(data):
        return Value(v.entries({key: _from_json(item, levels - 1) for key, item in data.items()}))
    return v.unknown(t.Reason.NO_SCHEMA)
