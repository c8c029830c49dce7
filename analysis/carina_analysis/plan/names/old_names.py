"""Moving the rows that have names like `_for0[1]` to the anonymous instances that they stand for now."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import ModuleInstance, Resource
from carina_analysis.plan.inventory.rows import RowKey, Rows
from carina_analysis.plan.names.generated import Namer
from carina_analysis.plan.names.identity import IdentityValues, agreement, stored_values, written_values
from carina_analysis.plan.values.hashes import is_hashed
from carina_analysis.plan.values.symbols import name_of
from carina_analysis.semantics.api import readdress
from carina_analysis.state.address import enclosing
from carina_analysis.state.model import Row
from carina_analysis.typesystem import values as v


def adopt_old_rows(inventory: Inventory, resources: list[Resource], rows: Rows, claimed: set[RowKey]) -> Steps[None]:
    """Move to each of the resources the row of its old name, unless their identity or create-only values differ.

    A resource without a binding that is left over finds its row afterwards, like any anonymous resource.
    """
    wanting = [
        resource
        for resource in resources
        if resource.origin and resource.identity
        if not (resource.declared.read or resource.address.key in claimed or rows.of(resource))
        and not rows.is_withheld(resource.identity)
    ]
    if wanting:
        adoption = _Adoption(inventory, rows, claimed)
        yield from adoption.pair_instances(wanting)
        yield from adoption.move_rows(wanting)
        adoption.move_sole_rows(wanting)


class _Adoption:
    def __init__(self, inventory: Inventory, rows: Rows, claimed: set[RowKey]) -> None:
        self._instances = inventory.instances
        self._namer = Namer(inventory)
        self._rows = rows
        self._unavailable = claimed | {resource.address.key for resource in inventory.resources}
        self._prefixes: dict[v.Address, str] = {}
        """The name that the state has for each module instance whose rows are not under its own old name."""
        self._written: dict[Resource, IdentityValues] = {}
        self._stored: dict[RowKey, IdentityValues] = {}

    def pair_instances(self, resources: list[Resource]) -> Steps[None]:
        """Find the stored name of each module instance whose place in its loop has changed, from the outside in."""
        members = defaultdict(list)
        for resource in resources:
            for depth in range(1, len(resource.scope.path) + 1):
                members[resource.scope.path[:depth]].append(resource)
        instances = [each for each in self._instances.values() if each.old_name and each.path in members]
        stored_names = self._stored_old_names()
        for _, level in groupby(sorted(instances, key=lambda each: len(each.path)), lambda each: len(each.path)):
            displaced, taken = [], set()
            for instance in level:
                own = self._stored_path(instance.path)
                verdicts = set(self._verdicts(instance, members[instance.path], own))
                if verdicts and False not in verdicts:
                    taken.add(own)
                else:
                    displaced.append(instance)
                yield
            for instance in displaced:
                free = stored_names[self._stored_path(instance.path[:-1])] - taken
                fitting = [name for name in free if self._fits(instance, members[instance.path], name)]
                if len(fitting) == 1:
                    self._prefixes[instance.path] = fitting[0]
                    taken.add(fitting[0])
                yield
            for instance in displaced:
                if instance.path not in self._prefixes and self._stored_path(instance.path) in taken:
                    self._prefixes[instance.path] = name_of(instance.path)

    def move_rows(self, resources: list[Resource]) -> Steps[None]:
        """Where several resources have one old name, their values must single one out."""
        claimants = defaultdict(list)
        for resource in resources:
            if row := self._row(resource, self._stored_path(resource.scope.path), len(resource.scope.path)):
                claimants[row.address.key].append(resource)
        for key, rivals in claimants.items():
            row = self._rows.get(key)
            assert row is not None
            # A reference inside a module instance finds no row until all of that instance's have been moved.
            verdicts = {each: self._agreement(each, row, with_references=not each.scope.origin) for each in rivals}
            owners = [each for each in rivals if verdicts[each] or (len(rivals) == 1 and verdicts[each] is None)]
            if len(owners) == 1:
                self._rows.move_to(row, owners[0])
            yield

    def move_sole_rows(self, resources: list[Resource]) -> None:
        """Pair the one anonymous resource of a type that is left in a module instance with the one such row."""
        left, spare = defaultdict(list), defaultdict(list)
        for resource in resources:
            if resource.scope.origin and not (resource.binding or self._rows.of(resource)):
                left[resource.declared.type_name, self._stored_path(resource.scope.path)].append(resource)
        for row in self._rows:
            if is_hashed(row.address.identity) and self._is_available(row):
                spare[row.address.type_name, row.address.identity.rpartition(".")[0]].append(row)
        for place, (resource, *others) in left.items():
            if not others and len(spare[place]) == 1:
                (row,) = spare[place]
                if self._agreement(resource, row, with_references=False) is not False:
                    self._rows.move_to(row, resource)

    def _stored_old_names(self) -> dict[str, set[str]]:
        """The old names of module instances in the state, by the name of the instance around them."""
        found: dict[str, set[str]] = defaultdict(set)
        for row in self._rows:
            identity = row.address.identity
            prefixes = [name for name in enclosing(identity)[1:] if identity[len(name)] == "."]
            for outer in ("", *prefixes):
                start = f"{outer}._" if outer else "_"
                found[outer].update(name for name in prefixes if name.startswith(start))
        return found

    def _stored_path(self, path: v.Address) -> str:
        """What the state is taken to call a module instance. Empty for the root."""
        if not path or path in self._prefixes:
            return self._prefixes.get(path, "")
        return _joined(self._stored_path(path[:-1]), self._old_name(path))

    def _old_name(self, path: v.Address) -> str:
        return self._instances[name_of(path)].old_name or path[-1]

    def _row(self, resource: Resource, prefix: str, depth: int) -> Row | None:
        """The row that a resource would have if the state called the `depth` outermost instances around it `prefix`."""
        path = resource.scope.path
        prefixes = {path[:depth]: prefix}
        for end in range(depth + 1, len(path) + 1):
            prefixes[path[:end]] = _joined(prefixes[path[: end - 1]], self._old_name(path[:end]))
        provider, type_name, _ = resource.address.key
        row = self._rows.get((provider, type_name, _joined(prefixes[path], self._old_local_name(resource, prefixes))))
        return row if row and self._is_available(row) else None

    def _old_local_name(self, resource: Resource, prefixes: dict[v.Address, str]) -> str:
        """A resource's old name within its scope. A hash of a reference holds the old names of module instances."""
        if resource.old_name or resource.binding or not (resource.schema and resource.references):
            return resource.old_name or resource.identity.removeprefix(resource.scope.name(""))

        def old_address(address: v.Address) -> v.Address:
            around = address[:-1]
            if name_of(around) not in self._instances:
                return address
            return prefixes.get(around) or self._stored_path(around), address[-1]

        written = {name: readdress(value, old_address) for name, value in resource.written.items()}
        return self._namer.local_name(replace(resource, written=written))

    def _is_available(self, row: Row) -> bool:
        address = row.address
        return not (row.unsettled or address.key in self._unavailable or self._rows.is_withheld(address.identity))

    def _verdicts(self, instance: ModuleInstance, members: list[Resource], prefix: str) -> Iterator[bool | None]:
        """For each of an instance's resources that has a row under the prefix, whether their values agree."""
        for resource in members:
            if row := self._row(resource, prefix, len(instance.path)):
                has_same_hash = not (resource.binding or resource.old_name)
                yield has_same_hash or self._agreement(resource, row, with_references=False)

    def _fits(self, instance: ModuleInstance, members: list[Resource], prefix: str) -> bool:
        has_agreed = False
        for verdict in self._verdicts(instance, members, prefix):
            if verdict is False:
                return False
            has_agreed |= bool(verdict)
        return has_agreed

    def _agreement(self, resource: Resource, row: Row, with_references: bool) -> bool | None:
        if resource.schema is None:
            return None
        if resource not in self._written:
            self._written[resource] = written_values(resource, self._rows if with_references else None)
        if row.address.key not in self._stored:
            self._stored[row.address.key] = stored_values(row, resource.schema)
        return agreement(self._written[resource], self._stored[row.address.key])


def _joined(*names: str) -> str:
    return ".".join(filter(None, names))
