"""Slots: what a finding inside a module or a function is blamed on, seen from the call.

The callee knows nothing of its caller's text. In `label(name)`, the value of `name` enters with the slot
`ArgumentPart(0)`, and a finding that carries this slot out again is shown at `name`.
"""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias


class ArgumentPart(NamedTuple):
    """An argument of the call, or a part of one, numbered in the order in which they entered."""

    number: int


class ArgumentDefault(NamedTuple):
    """The default of the module's argument of this name, which the call left out."""

    name: str


class Blame(Enum):
    """The slots that stand for no single value."""

    WHOLE_CALL = auto()
    """The call as a whole, as when a `require` fails."""
    IN_PLACE = auto()
    """The place where the finding already is, so no caller moves it."""


Slot: TypeAlias = ArgumentPart | ArgumentDefault | Blame
