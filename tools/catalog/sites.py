"""Where a property stands, and what the tables of overrides say about it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from tools.catalog.names import pascal_case
from tools.catalog.released import RELEASED

T = TypeVar("T")


class Site(NamedTuple):
    """The place of a property in a type."""

    type_name: str
    name: str
    """The property's name."""
    structs: tuple[str, ...] = ()
    """The names of the structs around it, outermost first."""

    @property
    def namespace(self) -> str:
        return ".".join(("aws", self.type_name, *map(pascal_case, self.structs)))

    def member(self, struct: str, name: str) -> "Site":
        return Site(self.type_name, name, (*self.structs, struct))

    def entry(self, table: Mapping[str, Mapping[str, T]]) -> T | None:
        """The most specific entry that a table has for this place."""
        return next((table[scope][key] for scope, key in self._keys() if key in table.get(scope, ())), None)

    def listed(self, table: Mapping[str, str], suffix: str = "") -> bool:
        """Whether this place is among the names that a table lists."""
        return any(key + suffix in table.get(scope, "").split() for scope, key in self._keys())

    def _keys(self) -> Iterator[tuple[str, str]]:
        if self.type_name in RELEASED:
            for scope in (self.type_name, self.type_name.partition(".")[0]):
                for key in (".".join((*self.structs[-1:], self.name)), self.name, "*"):
                    yield scope, key
