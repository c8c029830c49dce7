"""What one check of a large statement leaves for the next: the parts of it that were evaluated by themselves."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import TypeAlias

from carina_analysis.semantics.evaluate.flow_log import FlowLog
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.queries import Query
from carina_analysis.typesystem.values import ReusedEntry, Span, Value


@dataclass(eq=False, slots=True)
class Part:
    """One round of a long loop, or one entry of a large body or list, with all that evaluating it has recorded."""

    value: Value
    facts: Facts
    flow_log: FlowLog
    unbound_words: set[Span]
    start: int
    """Where its text began then. The spans in it are off by as much as the text has moved."""
    is_plain: bool
    """It has nothing to be taken over but its declarations and its records by span."""
    entry: ReusedEntry | None = None
    element: Value | None = None
    """What a round was evaluated for."""


Table: TypeAlias = dict[Hashable, Part]
"""Rounds by their key, or entries by their text."""


class Reusable:
    """The parts of one check, in a table for each setting in which they were evaluated."""

    def __init__(self, earlier: "Reusable | None") -> None:
        self.reads: dict[Query[object], object] = {}
        """What any of the parts has read."""
        self.earlier = earlier
        """Those of the check before, until it has been seen whether their answers still hold."""
        self.evaluated = 0
        """How many parts could not be reused."""
        self._tables: dict[Hashable, Table] = {}
        self._earlier_tables: dict[Hashable, Table] = {}

    def start_from(self, earlier: "Reusable") -> None:
        self._earlier_tables, self.reads = earlier._tables, dict(earlier.reads)

    def tables(self, setting: Hashable) -> tuple[Table, Table]:
        """The parts of the check before, and those of this one."""
        return self._earlier_tables.get(setting, {}), self._tables.setdefault(setting, {})

    def end(self, is_complete: bool) -> "Reusable | None":
        """What the next check may start from. One that was abandoned hands on the parts that it had not reached.

        One that came to no part, as when a loop's map has a syntax error for a moment, hands on all of them.
        """
        if self.earlier:
            return self.earlier
        if not is_complete:
            for setting, table in self._earlier_tables.items():
                self._tables[setting] = table | self._tables.get(setting, {})
        self._earlier_tables = {}
        return self if any(self._tables.values()) else None
