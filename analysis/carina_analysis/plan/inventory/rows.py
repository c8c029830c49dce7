"""The rows of the state, under the names that this plan gives them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from msgspec.structs import replace

from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.model import Move, Subject
from carina_analysis.state.address import Address, enclosing
from carina_analysis.state.model import Row, State

RowKey: TypeAlias = tuple[str, str, str]
"""The provider, the type and the identity."""


class Rows:
    """A state's rows, and the moves that the plan has made among them."""

    def __init__(self, state: State, is_assumed: bool) -> None:
        self.state = state
        self.is_assumed = is_assumed
        """Whether the planner named the rows itself, so that no doubt about a name is a reason to withhold one."""
        self.moves: dict[RowKey, Move] = {}
        """Each move, by the row's new name."""
        self.withheld: set[str] = set()
        """Names that get no effect, with all that is under them, since we cannot tell what Carina would do."""
        self._rows = {row.address.key: row for row in state.rows}
        self._stored_names: dict[RowKey, str] = {}
        self._by_binding: dict[str | None, list[Row]] = defaultdict(list)
        for row in state.rows:
            self._by_binding[row.binding].append(row)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows.values())

    def get(self, key: RowKey) -> Row | None:
        return self._rows.get(key)

    def of(self, resource: Resource) -> Row | None:
        return self._rows.get(resource.address.key)

    def existing(self, resource: Resource) -> Row | None:
        """The row of a managed resource that exists in the cloud."""
        row = None if resource.declared.read else self.of(resource)
        return row if row and row.identifier is not None else None

    def bound_to(self, binding: str) -> Row | None:
        """The one row that was applied with this binding, or that a resource with it has been found to own."""
        rows = self._by_binding.get(binding, ())
        return rows[0] if len(rows) == 1 else None

    def stored_name(self, resource: Resource) -> str | None:
        """What a resource's row was called before this plan renamed any."""
        row = self.of(resource)
        return self.name_as_read(row) if row else None

    def name_as_read(self, row: Row) -> str:
        """What a row was called before this plan renamed any."""
        return self._stored_names.get(row.address.key, row.address.identity)

    def rename(self, row: Row, address: Address) -> None:
        """Give a row another name, with no effect in the plan."""
        self._stored_names[address.key] = self._stored_names.pop(row.address.key, row.address.identity)
        del self._rows[row.address.key]
        self._rows[address.key] = replace(row, address=address)

    def move(self, row: Row, address: Address, subject: Subject) -> None:
        """Give a row another name, and record that as an effect."""
        self.rename(row, address)
        self.moves[address.key] = Move(subject=subject, from_name=row.address.identity)

    def move_to(self, row: Row, resource: Resource) -> None:
        """Move a row to the resource that has been found to own it."""
        self.move(row, resource.address, resource.subject)
        if resource.binding:
            self._by_binding[resource.binding] = [row]

    def is_withheld(self, name: str) -> bool:
        return bool(self.withheld) and not self.withheld.isdisjoint(enclosing(name))
