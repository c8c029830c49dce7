"""The names that Carina gives to resources without `let`."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.names.identity import written_at
from carina_analysis.plan.values.hash_input import flattened, hash_text, prefix_text, untyped_hash_text
from carina_analysis.plan.values.hashes import count_bytes, short_hash, similarity_hash, snake, text_bytes
from carina_analysis.plan.values.symbols import is_unhashable, name_of, symbol_of
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.declared_identity import FieldPath, declared_identity
from carina_analysis.typesystem.normal_values import normalise
from carina_analysis.typesystem.values import Value

_IDENTITY_DOMAIN = "carina-anonymous-identity-v1"
_ATTRIBUTE, _FIELD = b"\0", b"\1"
_WRITTEN, _EXPRESSION, _PREFIX, _ABSENT = b"\0", b"\1", b"\2", b"\4"


def hashed_attributes(resource: Resource) -> list[str]:
    """The written attributes that make the exact hash of a type without a declared identity, sorted."""
    fields = filter(None, map(resource.field, sorted(resource.written)))
    return [field.name for field in fields if field.create_only or field.names_resource]


def is_named_by_similarity(resource: Resource) -> bool:
    """Whether a resource has a schema but no identity or create-only value, so that all its attributes name it."""
    return resource.schema is not None and not (declared_identity(resource.schema) or hashed_attributes(resource))


class Namer:
    """The naming of anonymous resources that have a schema. It looks at no state."""

    def __init__(self, inventory: Inventory) -> None:
        self._settings: dict[str, dict[str, Value]] = {}
        for provider in inventory.providers:
            schemas = inventory.configuration.schemas.provider(provider.kind)
            names = sorted(schemas.naming_settings) if schemas else ()
            found = {name: value for name in names if (value := provider.settings.get(name))}
            self._settings.setdefault(provider.kind, found)

    def name_all(self, resources: Iterable[Resource]) -> Steps[None]:
        for resource in resources:
            if not resource.identity and resource.schema:
                resource.identity = resource.scope.name(self.local_name(resource))
                settings = self._settings.get(resource.address.provider, {})
                hashed = [*settings.values(), *_hashed_values(resource, resource.schema)]
                resource.is_provisional = any(map(is_unhashable, hashed))
                yield

    def similarity(self, resource: Resource) -> int:
        """The hash of all that is written in a resource."""
        entries = self._setting_texts(resource)
        for name, value in resource.written.items():
            if not name.startswith("_"):
                entries.update(flattened(name, value, resource.type_of(name)))
        return similarity_hash(entries)

    def local_name(self, resource: Resource) -> str:
        """The name within its scope of an anonymous resource that has a schema."""
        assert resource.schema is not None
        settings = self._setting_texts(resource)
        if fields := declared_identity(resource.schema):
            suffix = hashlib.sha256(b"".join(_identity_stream(resource, fields, settings))).hexdigest()[:8]
        elif names := hashed_attributes(resource):
            pairs = [*settings.items(), *[(name, _attribute_text(resource, name)) for name in names]]
            suffix = short_hash(text_bytes(text) for pair in pairs for text in pair)
        else:
            suffix = f"{self.similarity(resource):016x}"
        return _with_type(resource, suffix)

    def _setting_texts(self, resource: Resource) -> dict[str, str]:
        """The settings of the provider that go into each name, such as the region."""
        return {name: hash_text(value) for name, value in self._settings.get(resource.address.provider, {}).items()}


def _hashed_values(resource: Resource, schema: t.ResourceType) -> list[Value]:
    if fields := declared_identity(schema):
        return [value for path in fields if (value := written_at(resource, path))]
    return [resource.written[name] for name in hashed_attributes(resource) or resource.written]


def _attribute_text(resource: Resource, name: str) -> str:
    if name in resource.prefixes and resource.is_create_only(name):
        return prefix_text(resource.prefixes[name])
    return hash_text(resource.written[name], resource.type_of(name))


def _identity_stream(resource: Resource, fields: dict[FieldPath, t.Field], settings: dict[str, str]) -> Iterator[bytes]:
    """What Carina hashes for a type with a declared identity."""
    yield _sized(_IDENTITY_DOMAIN) + count_bytes(len(settings))
    for name, text in settings.items():
        yield _sized(name) + _sized(text)
    yield count_bytes(len(fields))
    for path, field in fields.items():
        yield count_bytes(len(path)) + _ATTRIBUTE + _sized(path[0])
        yield from (_FIELD + _sized(name) for name in path[1:])
        value = written_at(resource, path)
        if value is None:
            yield _ABSENT
        elif len(path) == 1 and path[0] in resource.prefixes:
            yield _PREFIX + _sized(prefix_text(resource.prefixes[path[0]]))
        else:
            yield _EXPRESSION if symbol_of(value) else _WRITTEN
            yield _sized(hash_text(normalise(value, field.type), field.type))


def _sized(text: str) -> bytes:
    encoded = text.encode(errors="surrogatepass")
    return count_bytes(len(encoded)) + encoded


def _with_type(resource: Resource, suffix: str) -> str:
    return f"{snake(resource.declared.type_name)}_{suffix}"


def name_untyped(resources: list[Resource], rows: Rows) -> Steps[None]:
    """Name the anonymous resources that have no schema. `resources` are sorted, and their references resolved.

    Such a resource takes the name of the only row of its type, unless it is an instance of a `for` or an `if`.
    """
    used = {(resource.declared.type_name, resource.identity) for resource in resources}
    stored = defaultdict(list)
    for row in rows:
        if row.address.identity:
            stored[row.address.type_name, row.address.provider_instance].append(row.address.identity)
    for position, resource in enumerate(resources):
        if resource.identity:
            continue
        type_name, nameless = resource.declared.type_name, rows.of(resource)
        names = stored[type_name, resource.declared.directives.provider]
        if len(names) == 1 and not resource.origin:
            name = names[0]
        else:
            name = resource.scope.name(_with_type(resource, short_hash(_untyped_stream(resource))))
            resource.is_provisional = any(map(is_unhashable, resource.desired.values()))
        resource.identity = f"{name}_{position}" if (type_name, name) in used else name
        used.add((type_name, resource.identity))
        if nameless and not rows.of(resource):
            rows.rename(nameless, resource.address)
        yield


def _untyped_stream(resource: Resource) -> Iterator[bytes]:
    """What Carina hashes for a resource that has no schema."""
    address, scope, directives = resource.address, resource.scope, resource.declared.directives
    instance = _counted([address.provider_instance] if address.provider_instance else [])
    yield text_bytes(address.provider) + text_bytes(address.type) + instance
    yield count_bytes(bool(scope.path))
    if scope.path:
        yield count_bytes(1) + text_bytes(scope.alias) + text_bytes(name_of(scope.path))
    for name, value in (*resource.desired.items(), ("_type", Value(v.Text(address.type_name)))):
        yield text_bytes(name) + text_bytes(untyped_hash_text(value))
    yield bytes((directives.force_delete, directives.create_before_destroy, bool(directives.prevent_destroy)))
    depends_on = [name.removeprefix(scope.name("")) for name in resource.depends_on]
    yield _counted(depends_on) + instance + _counted(sorted(resource.mentions))


def _counted(names: list[str]) -> bytes:
    return count_bytes(len(names)) + b"".join(map(text_bytes, names))
