"""Finding the row of something whose generated name has changed, so that an edit is not a delete and a create."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import RowKey, Rows
from carina_analysis.plan.names.generated import Namer
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.hash_input import hash_text
from carina_analysis.plan.values.hashes import is_hashed, nearest, similarity_of
from carina_analysis.plan.values.symbols import name_of, symbol_of, walk
from carina_analysis.semantics.api import from_stored
from carina_analysis.state.address import enclosing
from carina_analysis.state.model import EXACT_VERSION, Row, Stored
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.normal_values import normalise
from carina_analysis.typesystem.values import Value


def restore_prefixed_names(resources: Iterable[Resource], rows: Rows) -> None:
    for resource in resources:
        if resource.prefixes and (row := rows.of(resource)):
            for name, prefix in resource.prefixes.items():
                if row.prefixes.get(name) == prefix and isinstance(stored := row.attributes.get(name), str):
                    resource.written[name] = replace(resource.written[name], data=v.Text(stored))


def instance_renames(inventory: Inventory, rows: Rows, claimed: set[RowKey], notices: Notices) -> dict[str, str]:
    """The name that the state has for each anonymous module instance whose arguments were edited."""
    anonymous = [name for name, instance in inventory.instances.items() if instance.anonymous]
    stored = {prefix for row in rows for prefix in enclosing(row.address.identity)[1:]} if anonymous else set()
    taken = {prefix for *_, identity in claimed for prefix in enclosing(identity)}
    free: dict[str, dict[str, int]] = defaultdict(dict)
    for name in sorted(stored - taken - inventory.instances.keys()):
        if (hashed := similarity_of(name)) is not None:
            free[name.rpartition("_")[0]][name] = hashed
    renames = {}
    for name in anonymous:
        alike = free[name.rpartition("_")[0]]
        if name in stored or name in taken or not alike:
            continue
        if not inventory.instances[name].is_provisional:
            found = nearest(similarity_of(name) or 0, alike)
        elif (found := next(iter(alike))) and len(alike) > 1:
            rows.withheld |= {name, *alike}
            notices.warn("input_unverified", _ambiguity(name, alike))
            continue
        if found:
            renames[name] = found
            del alike[found]
    return renames


def _ambiguity(name: str, rivals: Iterable[str]) -> str:
    return (
        f"the name of `{name}` depends on a value that only Carina has, and it could be any of "
        f"{', '.join(f'`{rival}`' for rival in rivals)} in the state, so the plan leaves them all out"
    )


class _Candidates:
    """The unclaimed rows of one type that no resource has. A set of them is an int with a bit for each."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.free = (1 << len(rows)) - 1
        self.hashed = sum(1 << bit for bit, row in enumerate(rows) if is_hashed(row.address.identity))
        similar = ((1 << bit, similarity_of(row.address.identity)) for bit, row in enumerate(rows))
        self.similar = {one: hashed for one, hashed in similar if hashed is not None}
        self._by_value: dict[str, tuple[int, dict[str, int]]] = {}

    def compare(self, resource: Resource, values: Mapping[str, Value]) -> tuple[int, int, int]:
        """The rows that have one of these values, those that have all of them, and those that have another value."""
        some, every, other = 0, self.free, 0
        for name, value in values.items():
            having, by_text = self._index(name, resource.type_of(name))
            same = by_text.get(_text(value, resource.type_of(name)), 0)
            some, every, other = some | same, every & same, other | (having & ~same)
        return some & self.free, every, other & self.free

    def take(self, chosen: int | None) -> Row | None:
        """The row, if there is exactly one."""
        if not chosen or chosen.bit_count() > 1:
            return None
        self.free &= ~chosen
        self.similar.pop(chosen, None)
        return self.rows[chosen.bit_length() - 1]

    def _index(self, name: str, type_: t.Type) -> tuple[int, dict[str, int]]:
        if name not in self._by_value:
            by_text: dict[str, int] = defaultdict(int)
            for bit, row in enumerate(self.rows):
                if name in row.attributes:
                    by_text[_text(from_stored(row.attributes[name], type_), type_)] |= 1 << bit
            self._by_value[name] = sum(by_text.values()), by_text
        return self._by_value[name]


def _text(value: Value, type_: t.Type) -> str:
    return hash_text(normalise(value, type_), type_)


class Reconciler:
    def __init__(self, resources: list[Resource], rows: Rows, claimed: set[RowKey], namer: Namer) -> None:
        self._rows = rows
        self._namer = namer
        owned = claimed | {resource.address.key for resource in resources}
        spare, self._bound = defaultdict(list), defaultdict(list)
        for row in rows:
            self._bound[row.binding].append(row)
            if not (row.address.key in owned or row.unsettled or rows.is_withheld(row.address.identity)):
                spare[row.address.type_name].append(row)
        self._candidates = {type_name: _Candidates(found) for type_name, found in spare.items()}
        self._without_row = [
            resource
            for resource in resources
            if resource.declared.type_name in spare
            and not (resource.declared.read or resource.address.key in claimed or rows.of(resource))
        ]

    def match_anonymous(self, notices: Notices) -> Steps[None]:
        anonymous = [resource for resource in self._without_row if resource.schema and not resource.binding]
        if (self._rows.state.version or 0) > EXACT_VERSION:
            yield from self._match_exactly()
            anonymous = [resource for resource in anonymous if not self._rows.of(resource)]
        for resource in sorted(anonymous, key=lambda resource: resource.is_provisional):
            candidates, values = self._candidates[resource.declared.type_name], self._fixed_values(resource)
            if resource.is_provisional:
                self.match_provisional(resource, notices)
            elif values:
                some, _, other = candidates.compare(resource, values)
                if row := candidates.take(some & ~other or some):
                    resource.identity = row.address.identity
            elif (hashed := similarity_of(resource.identity)) is not None and (
                row := candidates.take(nearest(hashed, candidates.similar))
            ):
                self._rows.rename(row, replace(row.address, identity=resource.identity))
            yield

    def _match_exactly(self) -> Steps[None]:
        """A later Carina hashes otherwise, and also the instances of a loop without `let`, so names say less."""
        for resource in self._without_row:
            if resource.schema and not (resource.declared.naming.binding or resource.is_provisional):
                candidates = self._candidates[resource.declared.type_name]
                some, _, other = candidates.compare(resource, self._fixed_values(resource))
                if row := candidates.take(some & ~other & candidates.hashed):
                    resource.identity = row.address.identity
                yield

    def match_provisional(self, resource: Resource, notices: Notices) -> None:
        """Its name tells nothing, so it takes the one row that nothing known speaks against."""
        if (candidates := self._candidates.get(resource.declared.type_name)) is None:
            return
        fitting = candidates.free & candidates.hashed & ~candidates.compare(resource, self._fixed_values(resource))[2]
        if row := candidates.take(fitting):
            resource.identity = row.address.identity
            restore_prefixed_names([resource], self._rows)
        elif fitting:
            rivals = [row.address.identity for bit, row in enumerate(candidates.rows) if fitting >> bit & 1]
            self._rows.withheld |= {resource.identity, *rivals}
            notices.warn("input_unverified", _ambiguity(resource.identity, rivals), resource.subject)

    def match_named(self) -> Steps[list[tuple[Row, Resource]]]:
        """The resources that have been given a `let`, each with the row that it had without one."""
        found = []
        for resource in self._without_row:
            if not (resource.schema and resource.binding) or self._rows.of(resource):
                continue
            candidates = self._candidates[resource.declared.type_name]
            texts = {
                name: value
                for name, value in resource.written.items()
                if resource.is_create_only(name) and isinstance(value.data, v.Text) and _is_concrete(value)
            }
            if texts:
                row = candidates.take(candidates.compare(resource, texts)[1] & candidates.hashed)
            else:
                row = candidates.take(nearest(self._namer.similarity(resource), candidates.similar))
            if row:
                self._rows.rename(row, resource.address)
                found.append((row, resource))
            yield
        return found

    def _fixed_values(self, resource: Resource) -> dict[str, Value]:
        values = {}
        for name, value in resource.written.items():
            if not resource.is_create_only(name):
                continue
            if _is_concrete(value):
                values[name] = value
            elif (stored := self._referred(symbol_of(value))) is not None:
                values[name] = from_stored(stored, resource.type_of(name))
        return values

    def _referred(self, symbol: v.Symbolic | None) -> Stored | None:
        if not isinstance(symbol, v.Reference) or len(symbol.path) != 1:
            return None
        rows = self._bound.get(name_of(symbol.address), ())
        return rows[0].attributes.get(str(symbol.path[0])) if len(rows) == 1 else None


def _is_concrete(value: Value) -> bool:
    return not any(part.secret or part.symbol or isinstance(part.data, v.Unknown) for part in walk(value))
