"""Converts the scalars and enums of a provider's schema, as `wire.py` decodes them, into types.

A schema may constrain a scalar in several layers: its own, that of its identity, and that of one attribute (the
member layer). A fault is a `ValueError` that says what is wrong.
"""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from carina_analysis.providers import wire
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identity import Identity


def scalar(tag: str, layers: Sequence[wire.Layer]) -> t.Str | t.Int | t.Float:
    """A string or number type under the bounds of all these layers, with the first pattern among them."""
    named = next((identity(layer.identity) for layer in layers if layer.identity), None)
    if tag in ("Int", "Float"):
        range_ = _intersection(t.UNBOUNDED, [layer.range for layer in layers])
        return t.Int(named, range_) if tag == "Int" else t.Float(named, range_)
    return t.Str(
        named,
        next((pattern(layer.pattern) for layer in layers if layer.pattern), None),
        length(*(layer.length for layer in layers)),
        _transform(next((layer.to_dsl for layer in layers if layer.to_dsl), None)),
    )


def layered(node: wire.Scalar) -> t.Str | t.Int | t.Float:
    """The type of a scalar node. Its member layer's pattern belongs to one attribute, not to the identity."""
    member = node.member_layer or wire.Layer()
    lifted = scalar(node.type, [node, node.identity_layer or wire.Layer(), replace(member, pattern=None)])
    if isinstance(lifted, t.Str) and node.inferred:
        lifted = replace(lifted, inferred=True)
    if not (isinstance(lifted, t.Str) and member.pattern):
        return lifted
    if lifted.identity or lifted.pattern:
        return replace(lifted, own_pattern=pattern(member.pattern))
    return replace(lifted, pattern=pattern(member.pattern))


def closed_enum(node: wire.ClosedEnum) -> t.Enum:
    return t.Enum(_enum_identity(node), node.values, node.dsl_aliases)


def open_enum(node: wire.OpenEnum) -> t.Enum:
    return t.Enum(_enum_identity(node), None, transform=_transform(node.dsl_transform))


def length(*limits: wire.Bounds | None) -> t.Bounds:
    """The lengths that all these limits allow."""
    return _intersection(t.ANY_LENGTH, limits)


def _intersection(widest: t.Bounds, limits: Sequence[wire.Bounds | None]) -> t.Bounds:
    pairs = [(widest.low, widest.high), *filter(None, limits)]
    low = max((low for low, _ in pairs if low is not None), default=None)
    high = min((high for _, high in pairs if high is not None), default=None)
    if low is not None and high is not None and low > high:
        raise ValueError(f"the minimum {low} is above the maximum {high}")
    return t.Bounds(low, high)


def identity(written: str | wire.Identity) -> Identity:
    if isinstance(written, str):
        return Identity.parse(written)
    return Identity(written.provider or "", written.segments, written.kind)


def _enum_identity(node: wire.ClosedEnum | wire.OpenEnum) -> Identity:
    return Identity.parse(f"{node.namespace}.{node.name}" if node.namespace else node.name)


def pattern(written: str | wire.Pattern) -> str:
    """A pattern in either of the wire's forms, as one to search for."""
    if isinstance(written, str):
        return written
    return f"^(?:{written.regex})$" if written.mode.kind == "full" else written.regex


def _transform(written: wire.Transform | None) -> t.Transform:
    match written:
        case wire.Transform("HyphenToUnderscore"):
            return t.Transform("HyphenToUnderscore")
        case wire.Transform("StripSuffix", value):
            return t.Transform("StripSuffix", suffix=msgspec.convert(value, str))
        case wire.Transform("ReplaceTable", value):
            return t.Transform("ReplaceTable", table=msgspec.convert(value, tuple[tuple[str, str], ...]))
    return t.NO_TRANSFORM
