"""The rows of the state, under the names that this plan gives them."""

from collections.abc import Iterator
from typing import TypeAlias

from msgspec.structs import replace

from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.state.address import Address, enclosing
from carina_analysis.state.model import Row, State

RowKey: TypeAlias = tuple[str, str, str]


class Rows:
    def __init__(self, state: State) -> None:
        self.state = state
        self._rows = {row.address.key: row for row in state.rows}
        self._stored_names: dict[RowKey, str] = {}
        self.withheld: set[str] = set()
        """Names that get no effect, with all that is under them, since we cannot tell what Carina would do."""

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows.values())

    def get(self, key: RowKey) -> Row | None:
        return self._rows.get(key)

    def of(self, resource: Resource) -> Row | None:
        return self._rows.get(resource.address.key)

    def existing(self, resource: Resource) -> Row | None:
        row = None if resource.declared.read else self.of(resource)
        return row if row and row.identifier is not None else None

    def stored_name(self, resource: Resource) -> str | None:
        """What its row was called before this plan renamed any."""
        return self._stored_names.get(resource.address.key, resource.identity) if self.of(resource) else None

    def rename(self, row: Row, address: Address) -> None:
        self._stored_names[address.key] = self._stored_names.pop(row.address.key, row.address.identity)
        del self._rows[row.address.key]
        self._rows[address.key] = replace(row, address=address)

    def is_withheld(self, name: str) -> bool:
        return bool(self.withheld) and not self.withheld.isdisjoint(enclosing(name))
