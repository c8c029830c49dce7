"""The description of a change that a refactoring wants to make."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from carina_analysis.ide.rewrites import Rewrite
from carina_analysis.semantics.api import Definition


class Reach(Enum):
    """How far the effects of an edit can go, and so how much must be compared."""

    STATEMENTS = auto()
    """Nothing outside the edited statements can tell the difference."""
    SOURCES = auto()
    """Other statements and directories can tell the difference, but no plan can."""
    PLANS = auto()
    """Anything may differ."""


@dataclass(frozen=True)
class Edit:
    """Rewrites that belong together, with what the proof cannot read from their text."""

    rewrites: Sequence[Rewrite]
    """A linked file may be named by any of its aliases."""
    renamed: Mapping[Definition, str] = field(default_factory=dict)
    """The new name of each top-level declaration that gets one."""
    reach: Reach = Reach.PLANS
