"""Giving each flow of a unit its final outcome."""

from collections.abc import Iterable

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.checked import FlowRecord
from carina_analysis.typesystem.outcomes import Failed, Outcome, badness, is_success
from carina_analysis.typesystem.values import Span, moved


class FlowLog:
    """The flows of one pass, and what has become of the obligations that they left.

    A flow that left obligations stays unchecked until every one of them is concluded, so losing one can never give a
    tick.
    """

    def __init__(self) -> None:
        self.records: dict[Span, FlowRecord] = {}
        self._conclusions: dict[Span, tuple[Outcome, t.Type | None]] = {}

    def add(self, records: Iterable[FlowRecord]) -> None:
        """Where one text flows several times, as in a loop, the worst outcome is kept."""
        for record in records:
            earlier = self.records.setdefault(record.span, record)
            if earlier is not record:
                worst = max(record, earlier, key=_rank)
                both_wait = record.waits_for and earlier.waits_for
                self.records[record.span] = (
                    replace(worst, waits_for=record.waits_for | earlier.waits_for) if both_wait else worst
                )

    def conclude(self, where: Span, outcome: Outcome, sink: t.Type | None = None) -> None:
        """Say how a check of the text at `where` has ended. `sink` is its type, if that is not the flow's own."""
        earlier = self._conclusions.get(where)
        if earlier is None or badness(outcome) > badness(earlier[0]):
            self._conclusions[where] = outcome, sink

    def merge(self, other: "FlowLog", shift: int) -> None:
        """Take in the log of a part whose text has moved by `shift`."""
        self.add(record.moved(shift) for record in other.records.values())
        for where, (outcome, sink) in other._conclusions.items():
            self.conclude(moved(where, shift), outcome, sink)

    def final(self) -> dict[Span, FlowRecord]:
        """Each record with the conclusions taken into account."""
        if not self._conclusions:
            return self.records
        return {where: self._concluded(record) for where, record in self.records.items()}

    def all_as(self, outcome: Outcome) -> dict[Span, FlowRecord]:
        """Each record with this outcome in place of its own, unless that is a failure."""
        return {
            where: record if isinstance(record.outcome, Failed) else replace(record, outcome=outcome)
            for where, record in self.records.items()
        }

    def _concluded(self, record: FlowRecord) -> FlowRecord:
        outcome = record.outcome
        if record.waits_for:
            ends = [self._conclusions.get(where, (outcome, None))[0] for where in sorted(record.waits_for)]
            outcome = max(ends, key=badness)
        # The same text may also be blamed for a check elsewhere, as an argument is for a flow inside its callee.
        own, sink = self._conclusions.get(record.span, (outcome, None))
        if not is_success(own) and badness(own) >= badness(outcome):
            return replace(record, outcome=own, sink=sink or record.sink)
        return record if outcome is record.outcome else replace(record, outcome=outcome)


def _rank(record: FlowRecord) -> tuple[int, bool]:
    """Of two successes, the one with a real sink says more. What no conclusion can mend ranks above what one can."""
    if is_success(record.outcome):
        return (-1, False) if isinstance(record.sink, t.Top) else (badness(record.outcome), False)
    return badness(record.outcome), not record.waits_for
