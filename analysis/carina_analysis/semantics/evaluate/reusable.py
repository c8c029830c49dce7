"""What one check of a large statement leaves for the next: the parts of it that were evaluated by themselves."""

from collections.abc import Hashable
from dataclasses import dataclass

from carina_analysis.semantics.evaluate.flow_log import FlowLog
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.queries import Query
from carina_analysis.typesystem.values import ReusedEntry, Span, Value


@dataclass(frozen=True, eq=False, slots=True)
class Part:
    """One round of a long loop, or one entry of a large body or list, with all that evaluating it has recorded."""

    value: Value
    facts: Facts
    flow_log: FlowLog
    unbound_words: set[Span]
    start: int
    """Where its text began then. The spans in it are off by as much as the text has moved."""
    is_plain: bool
    """It has nothing to be taken over but its records by span."""
    entry: ReusedEntry | None = None
    inputs: object = None
    """The variables of a round."""


class Reusable:
    """The parts of one check, by a key that holds all that they were made from, except `inputs` and answers."""

    def __init__(self, earlier: "Reusable | None") -> None:
        self.parts: dict[Hashable, Part] = {}
        self.reads: dict[Query[object], object] = {}
        """What any of the parts has read."""
        self.earlier = earlier
        """Those of the check before, until it has been seen whether their answers still hold."""
        self.earlier_parts: dict[Hashable, Part] = {}
        self.evaluated = 0
        """How many parts could not be reused."""

    def end(self, is_complete: bool) -> "Reusable | None":
        """What the next check may start from. One that was abandoned hands on the parts that it had not reached.

        One that came to no part, as when a loop's map has a syntax error for a moment, hands on all of them.
        """
        if self.earlier:
            return self.earlier
        if not is_complete:
            self.parts = self.earlier_parts | self.parts
        self.earlier, self.earlier_parts = None, {}
        return self if self.parts else None
