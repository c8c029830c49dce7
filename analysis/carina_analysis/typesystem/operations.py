"""The operations that a value can wait for. `semantics.operations` carries them out."""

from enum import StrEnum
from typing import NamedTuple, TypeAlias


class Construct(StrEnum):
    """A construct of the language that makes one value from others."""

    INTERPOLATE = "interpolate"
    SELECT = "select"
    """A field, key or index of a value."""
    EACH = "each"
    """A loop variable that stands for every element at once."""
    COALESCE = "??"
    CHOOSE = "if"
    CALL = "call"
    """A call of a function value. The function is the first operand."""
    PREFIX = "prefix"
    """A name that the provider makes from a prefix and a random suffix."""


class Arithmetic(StrEnum):
    """An operator on two Ints."""

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    REMAINDER = "%"


class Comparison(StrEnum):
    """An operator that compares two values in a condition."""

    EQUAL = "=="
    UNEQUAL = "!="
    LESS = "<"
    AT_MOST = "<="
    GREATER = ">"
    AT_LEAST = ">="

    @property
    def is_ordering(self) -> bool:
        return self not in (Comparison.EQUAL, Comparison.UNEQUAL)


class Logic(StrEnum):
    """An operator on the Bools of a condition."""

    AND = "&&"
    OR = "||"
    NOT = "!"


class BuiltinCall(NamedTuple):
    """A call of the built-in function of this name."""

    name: str

    def __str__(self) -> str:
        return self.name


Operation: TypeAlias = Construct | Arithmetic | Comparison | Logic | BuiltinCall
