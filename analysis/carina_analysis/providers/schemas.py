"""All the schemas that are available to a configuration: the way into this layer."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import Protocol

from carina_analysis.providers.aws_settings import AWS_PROVIDERS, NAMING_SETTINGS, aws_settings
from carina_analysis.providers.catalog import PROVIDERS, Catalog, Edition, catalog_of
from carina_analysis.providers.files import SchemaFile, SchemaProblem, read_schema_file
from carina_analysis.providers.identifiers import with_identifiers
from carina_analysis.providers.identities import by_identity, merge
from carina_analysis.providers.plugins.plugin import Plugin
from carina_analysis.typesystem import types as t


class Store(Protocol):
    """The schemas of one provider: a file, or a catalogue."""

    @property
    def source(self) -> str:
        """Where they come from, in words for a user."""

    @property
    def type_names(self) -> Collection[str]: ...

    @property
    def identity_names(self) -> Collection[str]: ...

    def resource(self, name: str, data_source: bool) -> t.ResourceType | None:
        """The schema of a type, as the same object each time."""

    def occurrences(self, identity: str) -> Sequence[t.Type]:
        """The distinct types that carry an identity."""


class ProviderSchemas:
    """The types, identities and settings of one provider."""

    def __init__(self, name: str, store: Store, settings: t.Struct | None, naming_settings: tuple[str, ...]) -> None:
        self.name = name
        self.source = store.source
        """Where the schemas come from, in words for a user."""
        self.settings = settings
        """The provider block's attributes, if they are known."""
        self.naming_settings = naming_settings
        """The settings that feed the generated names of anonymous resources."""
        self.is_complete = not isinstance(store, Catalog) or store.is_complete
        """Whether a type that it lacks is known not to exist."""
        self.is_from_catalog = isinstance(store, Catalog)
        self._store = store
        self._setting_identities = by_identity(t.nested_types(settings)) if settings else {}

    @property
    def type_names(self) -> Collection[str]:
        """Its types, without the provider's prefix. One with no `resource` of either kind could not be read."""
        return self._store.type_names

    def resource(self, name: str, data_source: bool) -> t.ResourceType | None:
        """The schema of a type. It is decoded when first asked for, and is the same object from then on."""
        resource = self._store.resource(name, data_source)
        return with_identifiers(resource) if resource and self.name in AWS_PROVIDERS else resource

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
    """The schemas of all providers.

    The first file named after a provider speaks for it, even if unreadable; then its plugin; then the catalogue.
    """

    def __init__(
        self, files: Sequence[Path], catalog: bool, plugins: Collection[Plugin] = (), edition: Edition = Edition.EITHER
    ) -> None:
        self._files: dict[str, SchemaFile | SchemaProblem] = {}
        for path in files:
            if path.stem not in self._files:
                self._files[path.stem] = read_schema_file(path)
        stores: dict[str, Store] = {name: file for name, file in self._files.items() if isinstance(file, SchemaFile)}
        if catalog:
            stores |= {name: catalog_of(name, edition) for name in PROVIDERS if name not in self._files}
        self._providers = {name: _provider(name, store, catalog) for name, store in stores.items()}
        self._providers |= {one.provider: _installed(one) for one in plugins if one.provider not in self._files}
        awscc = self._providers.get("awscc")
        self._has_both_namespaces = edition is not Edition.AUGUST and awscc is not None and awscc.is_from_catalog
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
        """What is wrong with the schema files, each of which is decoded in full for it."""
        problems = []
        for file in self._files.values():
            problems += file.problems if isinstance(file, SchemaFile) else [file]
        return problems

    def canonical(self, dotted: str) -> str:
        """The name of an identity or an enum value as the schemas spell it.

        Later `awscc` providers write `awscc.` where August's wrote `aws.`, so the catalogue takes both as one name.
        """
        if self._has_both_namespaces and dotted.startswith("awscc."):
            return dotted.replace("awscc.", "aws.", 1)
        return dotted

    def identity(self, dotted: str) -> t.Type | None:
        """One type for all the occurrences of an identity, whichever resource types have been read so far."""
        dotted = self.canonical(dotted)
        if dotted not in self._identities:
            found = [one for provider in self._providers.values() for one in provider.occurrences(dotted)]
            if found:
                self._identities[dotted] = merge(found)
        return self._identities.get(dotted)

    @cached_property
    def identity_names(self) -> Collection[str]:
        return dict.fromkeys(name for provider in self._providers.values() for name in provider.identity_names).keys()

    def spelt_like(self, name: str, written: str) -> str:
        """An identity or an enum value in the namespace of a name that the user wrote, if the catalogue takes both."""
        if self.canonical(written) != written and name.startswith("aws."):
            return name.replace("aws.", "awscc.", 1)
        return name

    def identity_names_like(self, written: str) -> list[str]:
        """The names of all identities, each spelt like a name that the user wrote."""
        return [self.spelt_like(name, written) for name in self.identity_names]

    def uses_namespace(self, first_part: str) -> bool:
        """Whether a provider has this name, or an identity starts with it."""
        return first_part in self._providers or first_part in self._namespaces

    @cached_property
    def _namespaces(self) -> set[str]:
        return {name.partition(".")[0] for name in self.identity_names if "." in name}


def _installed(plugin: Plugin) -> ProviderSchemas:
    settings = plugin.settings or _known_settings(plugin.provider, plugin.store)
    return ProviderSchemas(plugin.provider, plugin.store, settings, plugin.naming_settings)


def _provider(name: str, store: Store, catalog: bool) -> ProviderSchemas:
    naming_settings = NAMING_SETTINGS if catalog and name in AWS_PROVIDERS else ()
    return ProviderSchemas(name, store, _known_settings(name, store), naming_settings)


def _known_settings(name: str, store: Store) -> t.Struct | None:
    """The settings of an AWS provider, with its region in the namespace that its schemas use."""
    if name not in AWS_PROVIDERS:
        return None
    has_own = isinstance(store, SchemaFile) and any(one.startswith(f"{name}.") for one in store.identity_names)
    return aws_settings(name if has_own else "aws")
