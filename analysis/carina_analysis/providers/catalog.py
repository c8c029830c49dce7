"""The embedded schemas. The archive of unreleased types is large, so it is opened only for a name the other lacks."""

import dataclasses
from collections.abc import Collection, Sequence
from functools import cache, cached_property

import msgspec
from msgspec.structs import replace

from carina_analysis.providers.archive import Archive, type_member
from carina_analysis.providers.decode import decode_resource, decode_type
from carina_analysis.typesystem import types as t

PROVIDERS = ("aws", "awscc")
PAGES = "pages.json"
"""In the `aws` archive: from each type to its operation in AWS's API reference."""
_DOCUMENTATION = "https://docs.aws.amazon.com"


class Catalog:
    def __init__(self, provider: str) -> None:
        self._provider = provider
        self._released = Archive(provider)
        self._archives = [self._released, *([Archive("awscc-unreleased")] if provider == "awscc" else [])]
        self._resources: dict[str, t.ResourceType | None] = {}
        self.source = f"the built-in {provider} catalogue"
        self.is_exact = provider == "awscc"
        """Whether its released types were compared with the provider's own, and no type can be missing."""

    @cached_property
    def type_names(self) -> Collection[str]:
        return dict.fromkeys(name for archive in self._archives for name in archive.kinds).keys()

    @cached_property
    def identity_names(self) -> Collection[str]:
        """Without the enums of unreleased types, which are too many to suggest."""
        return dict.fromkeys(name for archive in self._archives for name in archive.identity_names).keys()

    def essentials(self, name: str, data_source: bool) -> Sequence[str] | None:
        archive = self._archive_of(name)
        return archive.kinds[name].get(_kind(data_source)) if archive else None

    def resource(self, name: str, data_source: bool) -> t.ResourceType | None:
        kind, archive = _kind(data_source), self._archive_of(name)
        if archive is None or kind not in archive.kinds[name]:
            return None
        member = type_member(name, kind)
        if member not in self._resources:
            found = decode_resource(msgspec.json.decode(archive.read(member)), self._provider, self.source).resource
            released = archive is self._released
            if found and not (released and self.is_exact):
                found = dataclasses.replace(found, body=_inferred_struct(found.body, set()), released=released)
                if found.coexistence is t.Coexistence.NO:
                    found = dataclasses.replace(found, coexistence=t.Coexistence.UNKNOWN)
            self._resources[member] = found
        return self._resources[member]

    def occurrences(self, identity: str) -> Sequence[t.Type]:
        """Where a released type has the identity, our own readings of it do not count."""
        nodes = next(filter(None, (archive.occurrences(identity) for archive in self._archives)), ())
        return [decode_type(node) for node in nodes]

    def _archive_of(self, name: str) -> Archive | None:
        return next((archive for archive in self._archives if name in archive.kinds), None)


def _kind(data_source: bool) -> str:
    return "data_source" if data_source else "managed"


@cache
def catalog_of(provider: str) -> Catalog:
    """One for the process, or each change of settings would decode the types again and leave the old ones behind."""
    return Catalog(provider)


def reference_page(type_name: str) -> str | None:
    """The address of AWS's page for a type of either provider, wherever its schema came from."""
    match type_name.split("."):
        case ["awscc", service, name] if f"{service}{name}".isalnum() and type_name.isascii():
            page = f"aws-resource-{service}-{name}".lower()
            return f"{_DOCUMENTATION}/AWSCloudFormation/latest/TemplateReference/{page}.html"
        case ["aws", service, name] if operation := _operations().get(f"{service}.{name}"):
            return f"{_DOCUMENTATION}/goto/WebAPI/{operation}"
    return None


@cache
def _operations() -> dict[str, str]:
    return msgspec.json.decode(Archive("aws").read(PAGES), type=dict[str, str])


def _inferred_struct(struct: t.Struct, done: set[str]) -> t.Struct:
    return replace(struct, fields=tuple(replace(one, type=_inferred(one.type, done)) for one in struct.fields))


def _inferred(type_: t.Type, done: set[str]) -> t.Type:
    """With every string marked. The definitions named in `done` have been, in place."""
    match type_:
        case t.Str():
            return replace(type_, inferred=True)
        case t.List():
            return replace(type_, element=_inferred(type_.element, done))
        case t.Map():
            return replace(type_, value=_inferred(type_.value, done))
        case t.Union():
            return t.Union(tuple(_inferred(member, done) for member in type_.members))
        case t.Struct():
            return _inferred_struct(type_, done)
        case t.Ref(name, definitions) if name not in done:
            done.add(name)
            definitions.types[name] = _inferred(definitions.types[name], done)
    return type_
