"""What a finding tells its quick fix, so that the fix need not work it out again."""

from typing import TypeAlias

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.values import Frozen, Span


class MissingKeys(Frozen, frozen=True):
    """The keys that a body lacks. Adding all the fields of any one choice mends it."""

    choices: tuple[tuple[t.Field, ...], ...]


class LateRead(Frozen, frozen=True):
    """A read of an attribute that may still be empty, written as `resource.attribute`."""

    resource: str
    attribute: str
    resource_span: Span


Payload: TypeAlias = MissingKeys | LateRead
