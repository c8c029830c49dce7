"""What a finding tells its quick fix, so that the fix need not work it out again."""

from enum import Enum
from typing import TypeAlias

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identifiers import Identifier
from carina_analysis.typesystem.values import Frozen, Span


class MissingKeys(Frozen, frozen=True):
    """The keys that a body lacks. Adding all the fields of any one choice mends it."""

    choices: tuple[tuple[t.Field, ...], ...]


class MissingResource(Frozen, frozen=True):
    """A resource that is imported but not declared."""

    type_name: str
    name: str


class LateRead(Frozen, frozen=True):
    """A read of an attribute that may still be empty, written as `resource.attribute`."""

    resource: str
    attribute: str
    resource_span: Span


class QuotedLiteral(Frozen, frozen=True):
    """A number or a Bool that is written as a string, and that would fit without its quotes."""

    text: str


class MissingSuffix(Frozen, frozen=True):
    """The text that a string lacks at its end."""

    text: str


class LoopHeader(Frozen, frozen=True):
    """The variables of a loop as they must be written for what it runs over, and where they stand."""

    text: str
    span: Span


class TakenIdentifiers(Frozen, frozen=True):
    """The identifiers that an input takes. Another attribute of the same resource may be one."""

    takes: tuple[Identifier, ...]


class Unused(Enum):
    """What an unused name stands for. The value is what a message calls it."""

    RESOURCE = "resource"
    VALUE = "value"
    ARGUMENT = "argument"
    FUNCTION = "function"
    IMPORT = "import"


Payload: TypeAlias = (
    MissingKeys | MissingSuffix | MissingResource | LateRead | QuotedLiteral | LoopHeader | TakenIdentifiers | Unused
)
