"""An index of the rows that an anonymous resource may take."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from carina_analysis.plan.names.identity import IdentityValues, stored_values
from carina_analysis.plan.values.hashes import is_hashed, nearest, similarity_of
from carina_analysis.state.model import Row
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.declared_identity import FieldPath

RowSet: TypeAlias = int
"""A set of candidates, with one bit for each."""


class Matches(NamedTuple):
    """How the free candidates compare with the values of one resource."""

    some_equal: RowSet
    all_equal: RowSet
    some_different: RowSet

    @property
    def full(self) -> RowSet:
        """The rows that have an equal value and no different one."""
        return self.some_equal & ~self.some_different


class Candidates:
    """The rows of one type that no resource has and no state block claims."""

    def __init__(self, rows: list[Row], schema: t.ResourceType | None) -> None:
        self._rows = rows
        self.free: RowSet = (1 << len(rows)) - 1
        self.hashed: RowSet = 0
        """The rows whose names end in a hash."""
        self._similarity: dict[RowSet, int] = {}
        self._with_field: dict[FieldPath, RowSet] = defaultdict(int)
        self._with_value: dict[tuple[FieldPath, str], RowSet] = defaultdict(int)
        for position, row in enumerate(rows):
            bit = 1 << position
            if is_hashed(row.address.identity):
                self.hashed |= bit
            if (similarity := similarity_of(row.address.identity)) is not None:
                self._similarity[bit] = similarity
            values = stored_values(row, schema) if schema else {}
            for path, text in values.items():
                self._with_field[path] |= bit
                self._with_value[path, text] |= bit

    def compare(self, values: IdentityValues) -> Matches:
        some_equal, all_equal, some_different = 0, self.free, 0
        for path, text in values.items():
            equal = self._with_value.get((path, text), 0)
            some_equal |= equal
            all_equal &= equal
            some_different |= self._with_field.get(path, 0) & ~equal
        return Matches(some_equal & self.free, all_equal, some_different & self.free)

    def nearest(self, similarity: int | None) -> RowSet:
        """The one free row whose name has the nearest similarity hash, or no row."""
        if similarity is None:
            return 0
        return nearest(similarity, self._similarity) or 0

    def each(self, chosen: RowSet) -> Iterator[tuple[RowSet, Row]]:
        """The rows of a set, each with the set of it alone."""
        while chosen:
            bit = chosen & -chosen
            chosen ^= bit
            yield bit, self._rows[bit.bit_length() - 1]

    def take(self, chosen: RowSet) -> Row | None:
        """The row of a set of exactly one, which is no longer free afterwards."""
        if chosen.bit_count() != 1:
            return None
        self.free &= ~chosen
        self._similarity.pop(chosen, None)
        return self._rows[chosen.bit_length() - 1]
