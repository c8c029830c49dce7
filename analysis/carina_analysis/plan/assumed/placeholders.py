"""Placeholders for the values that only an apply, a data source or the environment supplies.

A placeholder is a digest of where its value comes from. So two are equal if they are computed in the same way from the
same resources, whatever those are called now, and the planner can compare them like any stored strings.
"""

import hashlib
from pathlib import Path

from msgspec.structs import replace

from carina_analysis.plan.inputs import PlanStates
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import LoopEntry, Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.values.display import expression, plain
from carina_analysis.plan.values.symbols import name_of
from carina_analysis.semantics.api import stored_at
from carina_analysis.state.model import Placeholder, Stored
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value


class _NoOriginError(Exception):
    """A value comes from a resource that does not exist yet, or nothing says where it comes from."""


def digest(*parts: object) -> str:
    """The text of the placeholder for a value whose origin these parts describe."""
    return "unknown" + hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def import_digest(type_name: str, name: str) -> str:
    return digest("import", type_name, name)


class Placeholders:
    """Gives placeholders to the unknown values of one configuration that is planned against an assumed state."""

    def __init__(self, inventory: Inventory, rows: Rows, states: PlanStates, resolver: ReferenceResolver) -> None:
        self.outputs: dict[str, dict[str, Placeholder]] = {}
        """For each resource, the attributes that others have read without its writing them."""
        self._inventory = inventory
        self._rows = rows
        self._states = states
        self._resolver = resolver
        self._resources = {resource.binding: resource for resource in inventory.resources}
        self._reads: dict[Resource, str | None] = {}
        self._in_template = False

    def fill(self, value: Value, owner: Resource | None = None) -> Value:
        """A resolved value with a placeholder for each unknown part that existed at the last apply."""
        self._in_template = owner is not None and owner.is_template
        return self._filled(value, in_secret=False)

    def of_loop(self, loop: LoopEntry, iterable: Value) -> str | None:
        """What tells whether a loop whose elements are not known has the same instances as at the last apply."""
        origin = self._origin_if_any(iterable)
        return origin and digest("loop", loop.declared.binding and loop.name, origin)

    def of_read(self, read: Resource) -> str | None:
        """What tells whether a data source is asked the same as at the last apply."""
        if read not in self._reads:
            self._reads[read] = None
            arguments = self._origin_if_any(self._resolver.value(Value(v.entries(read.written))))
            self._reads[read] = arguments and digest(read.declared.type_name, read.address.provider_instance, arguments)
        return self._reads[read]

    def of_providers(self) -> dict[str, dict[str, str | None]]:
        """What tells, setting by setting, whether each provider is configured as at the last apply."""
        return {
            provider.instance or provider.kind: {
                name: self._origin_if_any(self._resolver.value(value)) for name, value in provider.settings.pairs()
            }
            for provider in self._inventory.providers
        }

    def _filled(self, value: Value, in_secret: bool) -> Value:
        data, in_secret = value.data, in_secret or value.secret
        if isinstance(data, v.Items | v.Entries):
            return replace(value, data=replace(data, parts=tuple(self._filled(part, in_secret) for part in data.parts)))
        if isinstance(data, v.Seconds):
            return replace(value, data=v.Integer(data.count))  # As in a state, where only a schema tells them apart.
        if isinstance(data, v.Scalar):
            return value
        if (text := self._origin_if_any(value)) is None:
            return value
        return Value(v.Text(text if in_secret else Placeholder(text, expression(value))), secret=value.secret)

    def _origin(self, value: Value) -> str:
        match data := value.data:
            case v.Items():
                return digest("list", *map(self._origin, data.parts))
            case v.Entries():
                return digest("map", *sorted((name, self._origin(part)) for name, part in data.pairs()))
            case v.Unknown():
                return self._unknown_origin(data)
            case v.ResourceHandle():
                return self._reference_origin(v.Reference(data.address, ()))
            case v.ModuleInstance():
                return digest("call", data.address, self._origin(Value(data.outputs)))
            case v.Closure():
                return digest("function", *[(step.builtin, *map(self._origin, step.given)) for step in data.steps])
        if not isinstance(data, v.Scalar):
            raise _NoOriginError
        return digest("constant", plain(value))

    def _unknown_origin(self, data: v.Unknown) -> str:
        if isinstance(data.recipe, v.Reference):
            return self._reference_origin(data.recipe)
        choices = data.one_of.choices if data.one_of else ()
        if data.recipe:
            # A loop's instances are operands by name only, so what is read from one shows just among the choices.
            known_choices = sorted(filter(None, map(self._origin_if_any, choices)))
            return digest(str(data.recipe.operation), *map(self._origin, data.recipe.operands), known_choices)
        if data.one_of and data.one_of.container:
            return digest("result of a loop", *map(self._origin, choices))
        if self._in_template:
            return digest("key of a loop")
        raise _NoOriginError

    def _origin_if_any(self, value: Value) -> str | None:
        try:
            return self._origin(value)
        except _NoOriginError:
            return None

    def _reference_origin(self, reference: v.Reference) -> str:
        name, path = name_of(reference.address), reference.path
        if upstream := self._inventory.upstreams.get(name):
            return self._export_origin(Path(upstream.directory), path)
        directory, resource = str(self._inventory.configuration.directory), self._resources.get(name)
        if resource is None:
            return digest("undeclared", directory, name, path)
        owner = self.of_read(resource) if resource.declared.read else self._stored_name(resource)
        if owner is None:
            raise _NoOriginError
        if (written := self._resolver.written_before(resource, path)) is not None:
            return _stored_origin(written, ())
        attribute = str(path[0]) if path else ""
        text = digest(directory, owner, path, *filter(None, [resource.prefixes.get(attribute)]))
        if len(path) == 1:
            self.outputs.setdefault(name, {})[attribute] = Placeholder(text, f"{name}.{attribute}")
        return text

    def _stored_name(self, resource: Resource) -> str | None:
        if self._states.baseline is None:
            return resource.identity
        return None if resource in self._resolver.replaced else self._rows.stored_name(resource)

    def _export_origin(self, directory: Path, path: tuple[v.Step, ...]) -> str:
        exports = dict(self._states.upstreams[directory].exports)
        for end in range(len(path), 0, -1):
            if (stored := stored_at(exports, path[:end])) is not None:
                return _stored_origin(stored, path[end:])
        return digest(str(directory), path)


def _stored_origin(stored: Stored, rest: tuple[v.Step, ...]) -> str:
    """The origin of a stored value, or of the part at a path into one that is not known."""
    return str(stored) if isinstance(stored, Placeholder) and not rest else digest(stored, rest)
