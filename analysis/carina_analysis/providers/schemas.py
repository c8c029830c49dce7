"""All the schemas that are available to a configuration: the way into this layer."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path

from carina_analysis.providers.aws_settings import AWS_PROVIDERS, AWS_SETTINGS, NAMING_SETTINGS
from carina_analysis.providers.catalog import PROVIDERS, Catalog, catalog_of
from carina_analysis.providers.files import SchemaFile, SchemaProblem, read_schema_file
from carina_analysis.providers.identities import by_identity, merge
from carina_analysis.providers.plugins.plugin import Plugin
from carina_analysis.providers.store import Store
from carina_analysis.providers.walk import nested_types
from carina_analysis.typesystem import types as t


class ProviderSchemas:
    def __init__(self, name: str, store: Store, settings: t.Struct | None, naming_settings: tuple[str, ...]) -> None:
        self.name = name
        self.source = store.source
        """Where the schemas come from, in words for a user."""
        self.settings = settings
        """The provider block's attributes, if they are known."""
        self.naming_settings = naming_settings
        """The settings that feed the generated names of anonymous resources."""
        self.is_complete = not isinstance(store, Catalog) or store.is_exact
        """Whether a type that it lacks is known not to exist."""
        self._store = store
        self._setting_identities = by_identity(nested_types(settings)) if settings else {}

    @property
    def type_names(self) -> Collection[str]:
        """Without the provider's prefix. A name with no `resource` of either kind has a schema beyond reading."""
        return self._store.type_names

    def resource(self, name: str, data_source: bool) -> t.ResourceType | None:
        """Decoded when first asked for, and the same object from then on."""
        return self._store.resource(name, data_source)

    def essentials(self, name: str, data_source: bool) -> Sequence[str] | None:
        """The attributes that must be written; None if there is no such type. The catalogue decodes nothing for it."""
        if isinstance(self._store, Catalog):
            return self._store.essentials(name, data_source)
        resource = self.resource(name, data_source)
        return resource.body.essentials if resource else None

    @property
    def identity_names(self) -> Collection[str]:
        return [*self._setting_identities, *self._store.identity_names]

    def occurrences(self, identity: str) -> Sequence[t.Type]:
        return [*self._setting_identities.get(identity, ()), *self._store.occurrences(identity)]


class Schemas:
    """The first file named after a provider speaks for it, even if unreadable; then its plugin; then the catalogue."""

    def __init__(self, files: Sequence[Path], catalog: bool, plugins: Collection[Plugin] = ()) -> None:
        self._files: dict[str, SchemaFile | SchemaProblem] = {}
        for path in files:
            if path.stem not in self._files:
                self._files[path.stem] = read_schema_file(path)
        stores: dict[str, Store] = {name: file for name, file in self._files.items() if isinstance(file, SchemaFile)}
        if catalog:
            stores |= {name: catalog_of(name) for name in PROVIDERS if name not in self._files}
        self._providers = {name: _provider(name, store, catalog) for name, store in stores.items()}
        self._providers |= {one.provider: _installed(one) for one in plugins if one.provider not in self._files}
        self._identities: dict[str, t.Type] = {}
        self.from_files: Collection[str] = self._files.keys()
        self.providers: Sequence[str] = sorted(self._providers)

    def provider(self, name: str) -> ProviderSchemas | None:
        return self._providers.get(name)

    def resource(self, full_name: str, data_source: bool | None) -> t.ResourceType | None:
        """The schema of a type such as `awscc.ec2.Vpc`. With None for `data_source`, of either kind, managed first."""
        if data_source is None:
            return self.resource(full_name, False) or self.resource(full_name, True)
        provider_name, _, name = full_name.partition(".")
        provider = self._providers.get(provider_name)
        return provider.resource(name, data_source) if provider else None

    @cached_property
    def problems(self) -> Sequence[SchemaProblem]:
        """Decodes every file in full. The catalogue has no problems to report."""
        each = (file.problems if isinstance(file, SchemaFile) else [file] for file in self._files.values())
        return [problem for problems in each for problem in problems]

    def identity(self, dotted: str) -> t.Type | None:
        """One type for all the occurrences of an identity, whichever resource types have been read so far."""
        if dotted not in self._identities:
            found = [one for provider in self._providers.values() for one in provider.occurrences(dotted)]
            self._identities |= {dotted: merge(found)} if found else {}
        return self._identities.get(dotted)

    @cached_property
    def identity_names(self) -> Collection[str]:
        return dict.fromkeys(name for provider in self._providers.values() for name in provider.identity_names).keys()

    def uses_namespace(self, first_part: str) -> bool:
        """Whether a provider has this name, or an identity starts with it."""
        return first_part in self._providers or first_part in self._namespaces

    @cached_property
    def _namespaces(self) -> set[str]:
        return {name.partition(".")[0] for name in self.identity_names if "." in name}


def _installed(plugin: Plugin) -> ProviderSchemas:
    settings = plugin.settings or (AWS_SETTINGS if plugin.provider in AWS_PROVIDERS else None)
    return ProviderSchemas(plugin.provider, plugin.store, settings, plugin.naming_settings)


def _provider(name: str, store: Store, catalog: bool) -> ProviderSchemas:
    if name in AWS_PROVIDERS:
        return ProviderSchemas(name, store, AWS_SETTINGS, NAMING_SETTINGS if catalog else ())
    return ProviderSchemas(name, store, None, ())
