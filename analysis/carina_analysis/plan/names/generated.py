"""The names that Carina gives to resources without `let`."""

from collections import defaultdict
from collections.abc import Iterator

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.notices import NoPlanError, notice
from carina_analysis.plan.values.hash_input import flattened, hash_text, quoted, untyped_hash_text
from carina_analysis.plan.values.hashes import count_bytes, short_hash, similarity_hash, snake, text_bytes
from carina_analysis.plan.values.symbols import is_unhashable, name_of
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value


class Namer:
    """For resources that have a schema. It looks at no state."""

    def __init__(self, inventory: Inventory) -> None:
        self._settings: dict[str, dict[str, Value]] = {}
        for provider in inventory.providers:
            schemas = inventory.configuration.schemas.provider(provider.kind)
            names = sorted(schemas.naming_settings) if schemas else ()
            found = {name: value for name in names if (value := provider.settings.get(name))}
            self._settings.setdefault(provider.kind, found)

    def name(self, resource: Resource) -> None:
        settings = self._settings.get(resource.address.provider, {})
        naming_values = {
            name: resource.written[name]
            for name in sorted(resource.written)
            if (field := resource.field(name)) and (field.create_only or field.names_resource)
        }
        if naming_values:
            pairs = [(name, hash_text(value)) for name, value in settings.items()]
            pairs += [(name, _naming_text(resource, name)) for name in naming_values]
            suffix = short_hash(text_bytes(text) for pair in pairs for text in pair)
        else:
            suffix = f"{self.similarity(resource):016x}"
        resource.identity = _identity(resource, suffix)
        resource.is_provisional = any(
            map(is_unhashable, [*settings.values(), *(naming_values or resource.written).values()])
        )

    def similarity(self, resource: Resource) -> int:
        entries = {name: hash_text(value) for name, value in self._settings.get(resource.address.provider, {}).items()}
        for name, value in resource.written.items():
            if not name.startswith("_"):
                entries.update(flattened(name, value, resource.type_of(name)))
        return similarity_hash(entries)


def _naming_text(resource: Resource, name: str) -> str:
    if name in resource.prefixes and resource.is_create_only(name):
        return f"Prefix({quoted(resource.prefixes[name])})"
    return hash_text(resource.written[name], resource.type_of(name))


def _identity(resource: Resource, suffix: str) -> str:
    return resource.scope.name(f"{snake(resource.declared.type_name)}_{suffix}")


def name_typed(resources: list[Resource], namer: Namer) -> Steps[None]:
    for resource in resources:
        if not resource.identity and resource.schema:
            namer.name(resource)
            yield


def refuse_collisions(resources: list[Resource]) -> Steps[None]:
    first: dict[tuple[str, str], Resource] = {}
    notices = []
    for position, resource in enumerate(resources):
        yield
        # A `let` name is taken whatever the type, except for `_`.
        bound = _has_let(resource) and resource.declared.naming.binding != "_"
        other = first.setdefault(("" if bound else resource.declared.type_name, resource.identity), resource)
        if other is resource or not resource.identity or (resource.declared.read and resource.binding and not bound):
            continue
        if resource.is_provisional:
            resource.identity += f"_{position}"
            continue
        where = f"{other.location.file}:{other.location.line}"
        if other.declared.site.unit is not resource.declared.site.unit and bound:
            notices.append(notice("config_invalid", f"this name is already declared at {where}", resource.subject))
        else:
            message = f"this resource gets the same name as the one at {where}; give one its own with `let`"
            notices.append(notice("identity_collision", message, resource.subject))
    if notices:
        raise NoPlanError(*notices)


def _has_let(resource: Resource) -> bool:
    return isinstance(resource.declared.site.unit.node, tree.Let)


def name_untyped(resources: list[Resource], rows: Rows) -> Steps[None]:
    """`resources` are sorted, and their references resolved."""
    used = {(resource.declared.type_name, resource.identity) for resource in resources}
    stored = defaultdict(list)
    for row in rows:
        if row.address.identity:
            stored[row.address.type_name, row.address.provider_instance].append(row.address.identity)
    for position, resource in enumerate(resources):
        if resource.identity:
            continue
        type_name, nameless = resource.declared.type_name, rows.of(resource)
        known = stored[type_name, resource.declared.directives.provider]
        name = known[0] if len(known) == 1 else _identity(resource, short_hash(_untyped_stream(resource)))
        resource.identity = f"{name}_{position}" if (type_name, name) in used else name
        resource.is_provisional = len(known) != 1 and any(map(is_unhashable, resource.desired.values()))
        used.add((type_name, resource.identity))
        if nameless and not rows.of(resource):
            rows.rename(nameless, resource.address)
        yield


def _untyped_stream(resource: Resource) -> Iterator[bytes]:
    address, scope, directives = resource.address, resource.scope, resource.declared.directives
    instance = _counted([address.provider_instance] if address.provider_instance else [])
    yield text_bytes(address.provider) + text_bytes(address.type) + instance
    yield count_bytes(bool(scope.path))
    if scope.path:
        yield count_bytes(1) + text_bytes(scope.alias) + text_bytes(name_of(scope.path))
    for name, value in (*resource.desired.items(), ("_type", Value(v.Text(address.type_name)))):
        yield text_bytes(name) + text_bytes(untyped_hash_text(value))
    yield bytes((directives.force_delete, directives.create_before_destroy, directives.prevent_destroy))
    yield _counted(list(resource.depends_on)) + instance + _counted(sorted(resource.mentions))


def _counted(names: list[str]) -> bytes:
    return count_bytes(len(names)) + b"".join(map(text_bytes, names))
