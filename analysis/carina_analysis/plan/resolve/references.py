"""What a reference finds while planning: written values first, then the state's, and upstream exports."""

from collections.abc import Collection, Iterable
from pathlib import Path

from msgspec.structs import replace

from carina_analysis.plan.inputs import PlanStates
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.values.symbols import name_of, symbol_of, walk
from carina_analysis.semantics.api import from_stored, recompute, select, stored_at
from carina_analysis.state.address import keyed
from carina_analysis.state.model import Fields, Placeholder, Stored
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_step
from carina_analysis.typesystem.operations import Construct, Operation
from carina_analysis.typesystem.resolution import resolve
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Refuted

_MAX_DEPTH = 50
"""Resources are resolved in order of dependency, so only a circle gets this deep."""


class ReferenceResolver:
    """An environment for `resolve`. The stored values of `replaced` resources are hidden."""

    def __init__(
        self, inventory: Inventory, rows: Rows, states: PlanStates, replaced: Collection[Resource] = ()
    ) -> None:
        self._inventory = inventory
        self._rows = rows
        self._states = states
        self.replaced = replaced
        self._resources = {resource.binding: resource for resource in inventory.resources}
        self._resolved: dict[tuple[str, str], Value | None] = {}
        self._depth = 0
        self.failure: str | None = None
        """Why the last value that was asked for could not be had."""

    def value(self, value: Value) -> Value:
        if not v.first_unknown(value):
            return value
        self.failure = None
        resolved = resolve(value, self).value
        if self.failure and any(_has_fallback(symbol_of(part)) for part in walk(value)):
            self.failure = None
        return resolved

    def written(self, resource: Resource, name: str) -> Value:
        value = self.value(resource.written[name])
        if resource.binding:
            self._resolved[resource.binding, name] = value
        return value

    def supply(self, reference: v.Reference, type_: t.Type) -> Value | None:
        name, path = name_of(reference.address), reference.path
        if upstream := self._inventory.upstreams.get(name):
            return self._export(reference, Path(upstream.directory), type_)
        if self._rows.is_withheld(name) and name not in self._resources:
            return Value(v.Unknown(t.Reason.EXTERNAL_INPUT))
        # Between bindings that wait for each other, a reference still names the loop and not its instance.
        if path and name not in self._resources and name not in self._inventory.instances:
            name, path = keyed(name, path[0]), path[1:]
        resource, instance = self._resources.get(name), self._inventory.instances.get(name)
        table = instance.outputs if instance else {}
        if resource:
            table = resource.written
        if resource and path and path[0] in resource.prefixes and self._states.is_assumed:
            return None
        if path and isinstance(path[0], str) and path[0] in table:
            return self._within(self._own(name, path[0], table[path[0]]), path[1:])
        if self._states.is_assumed:
            before = self.written_before(resource, path) if resource else None
            return None if before is None else _supplied(before, reference, type_)
        row = resource and resource not in self.replaced and self._rows.existing(resource)
        stored = stored_at(dict(row.attributes), path) if row and path else None
        return None if stored is None else from_stored(stored, type_)

    def written_before(self, resource: Resource, path: tuple[v.Step, ...]) -> Stored | None:
        """The stored value of an attribute that was written at the last apply, and is not now."""
        row = None if resource in self.replaced else self._rows.existing(resource)
        if row and path and isinstance(row.explicit, Fields) and path[0] not in resource.written:
            return stored_at(dict(row.attributes), path) if path[0] in row.explicit.children else None
        return None

    def compute(self, operation: Operation, operands: tuple[Value, ...]) -> Value | Refuted:
        result = recompute(operation, operands)
        if isinstance(result, Refuted):
            self.failure = result.detail
        return result

    def _own(self, owner: str, name: str, value: Value) -> Value | None:
        if (owner, name) not in self._resolved and self._depth < _MAX_DEPTH:
            self._resolved[owner, name] = None
            self._depth += 1
            self._resolved[owner, name] = resolve(value, self).value
            self._depth -= 1
        return self._resolved.get((owner, name))

    def _within(self, value: Value | None, path: tuple[v.Step, ...]) -> Value | None:
        for step in path:
            part = value and select(value, step)
            value = part if isinstance(part, Value) else None
        return value

    def _export(self, reference: v.Reference, directory: Path, type_: t.Type) -> Value | None:
        binding, path = name_of(reference.address), reference.path
        exports = dict(self._states.upstreams[directory].exports)
        if not path:
            return None
        if (stored := stored_at(exports, path)) is not None:
            return _supplied(stored, reference, type_)
        for end in range(len(path) - 1, 0, -1):
            if isinstance(holder := stored_at(exports, path[:end]), dict):
                if t.NULL not in t.members(type_):
                    where = binding + "".join(map(show_step, path[:end]))
                    self.failure = f"`{where}` has no key `{path[end]}` in the upstream's state"
                return Value(v.Nothing())
            if holder is not None:
                break
        return None


def _supplied(stored: Stored, reference: v.Reference, type_: t.Type) -> Value | None:
    return None if isinstance(stored, Placeholder) else _with_unknowns(from_stored(stored, type_), reference)


def _with_unknowns(value: Value, reference: v.Reference) -> Value:
    """A stored value with each placeholder as an unknown, so that nothing is computed from its text."""
    data = value.data
    if isinstance(data, v.Text) and isinstance(data.text, Placeholder):
        return Value(v.Unknown(t.Reason.UPSTREAM_STATE, reference))
    if not isinstance(data, v.Items | v.Entries):
        return value
    steps: Iterable[v.Step] = data.names if isinstance(data, v.Entries) else range(len(data.parts))
    inner = (replace(reference, path=(*reference.path, step)) for step in steps)
    return replace(value, data=replace(data, parts=tuple(map(_with_unknowns, data.parts, inner))))


def _has_fallback(symbol: v.Symbolic | None) -> bool:
    return isinstance(symbol, v.Computation) and symbol.operation is Construct.COALESCE
