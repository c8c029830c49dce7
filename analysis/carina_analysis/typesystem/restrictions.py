"""Restrictions: what fits by its type and is still refused by some releases of Carina."""

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Restriction
from carina_analysis.typesystem.codes import Code

RESTRICTIONS = {
    Restriction.STRING_AT_ENUM: (
        Code.QUOTED_ENUM,
        "this is a string, and Carina takes only an enum word here; write the value without quotes where it comes from",
    ),
    Restriction.ENUM_AT_STRING: (
        Code.NOT_PORTABLE,
        'Carina of August 2026 refuses an enum value where a string belongs; "${…}" makes a string of it',
    ),
    Restriction.PUBLISHED_SECRET: (Code.SECRET_EXPOSED, "this publishes a secret, which the newest Carina refuses"),
    Restriction.RESOURCE_TYPE_AS_ID: (
        Code.RESOURCE_TYPE_AS_ID,
        "a resource type stands for the resource itself, and the newest Carina no longer reads it as the id; "
        "annotate with the id's type",
    ),
}
"""The code and the message of each."""


def is_quoted_enum(value: v.Value, sink: t.Type) -> bool:
    """Whether a member of a closed enum is written in quotes, which every release refuses at a provider's attribute."""
    if not isinstance(sink, t.Enum) or sink.values is None or value.via_call:
        return False
    return value.written is not None and value.written.form is v.Form.QUOTED


def restriction_at_attribute(value: v.Value, sink: t.Type) -> Restriction | None:
    """What Carina may hold against a scalar that fits a provider's attribute.

    Carina tells strings from enum words when it loads a configuration. A reference has no value yet, so it passes.
    """
    data = value.data
    if value.mentions or value.symbol:
        return None
    if isinstance(data, v.Word):
        return Restriction.ENUM_AT_STRING if isinstance(sink, t.Str) else None
    if not isinstance(sink, t.Enum) or sink.values is None:
        return None
    is_from_outside = isinstance(data, v.Unknown) and data.reason is t.Reason.EXTERNAL_INPUT
    is_declared_enum = any(isinstance(piece.type, t.Enum | t.Dynamic) for piece in value.evidence)
    is_string = (isinstance(data, v.Text) or is_from_outside) and not is_declared_enum
    return Restriction.STRING_AT_ENUM if is_string else None
