"""The description of a change that a refactoring wants to make."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from carina_analysis.ide.rewrites import Rewrite
from carina_analysis.semantics.api import Definition, Unit


class Reach(Enum):
    """How far the effects of an edit can go, and so how much must be compared."""

    STATEMENTS = auto()
    """Nothing outside the edited statements can tell the difference."""
    SOURCES = auto()
    """Other statements and directories can tell the difference, but no plan can."""
    PLANS = auto()
    """Anything may differ."""


class Written(NamedTuple):
    """A statement that an edit writes: the one at an offset in the text of one of its rewrites."""

    rewrite: Rewrite
    offset: int = 0


class Carried(NamedTuple):
    """Where an edit puts a statement that declares something.

    Either side may begin with the module calls that lead to the statement, if those come or go.
    """

    before: tuple[Unit, ...]
    after: tuple[Unit | Written, ...]
    key: int | str | None = None
    """The round that it becomes, if it is folded into a loop."""


@dataclass(frozen=True)
class Edit:
    """Rewrites that belong together, with what the proof cannot read from their text."""

    rewrites: Sequence[Rewrite]
    """A linked file may be named by any of its aliases. One for a path that does not exist creates the file."""
    renamed: Mapping[Definition, str] = field(default_factory=dict)
    """The new name of each top-level declaration that gets one."""
    reach: Reach = Reach.PLANS
    carried: Sequence[Carried] = ()
    """The statements that are written anew. One that keeps its first or its last character needs no entry."""
    rekeyed: Mapping[Unit, Sequence[str]] = field(default_factory=dict)
    """For each loop that changes from numbers to keys, the key of each number. The others keep their naming."""
