"""Normal forms of types."""

from carina_analysis.typesystem import types as t


def secret_of(type_: t.Type) -> t.Type:
    """The secret form of a type. It distributes over unions, is not repeated, and leaves `Any` and `Never` alone."""
    if isinstance(type_, t.Union):
        return t.union_of(map(secret_of, type_.members))
    return type_ if isinstance(type_, t.Top | t.Never | t.Secret) or type_ == t.ERROR else t.Secret(type_)
