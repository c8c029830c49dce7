"""The catalogue: the schemas of `aws` and `awscc` that ship with carina-ls, read from archives as they are needed."""

import dataclasses
from collections.abc import Collection, Sequence
from enum import Enum, auto
from functools import cache, cached_property

import msgspec
from msgspec.structs import replace

from carina_analysis.providers.archive import Archive, type_member
from carina_analysis.providers.decode import decode_resource, decode_type
from carina_analysis.providers.edges import Edges
from carina_analysis.providers.kms import KEY_EDGES
from carina_analysis.typesystem import types as t

PROVIDERS = ("aws", "awscc")
PAGES = "pages.json"
"""In the `aws` archive: from each type to its operation in AWS's API reference."""
_DOCUMENTATION = "https://docs.aws.amazon.com"


class Edition(Enum):
    """The releases of the providers that the catalogue describes."""

    AUGUST = auto()
    """Those of August 2026."""
    LATER = auto()
    """Those after August 2026."""
    EITHER = auto()
    """The later ones, for a project that does not say which it has. Its `sns` types also take AWS's own spellings."""


_UNRELEASED = "awscc-unreleased"
_EXACT = ("awscc", "awscc-2026-08")
"""The archives whose strings were compared with the provider's own, one by one."""
_ARCHIVES = {
    ("aws", Edition.AUGUST): ("aws-2026-08",),
    ("aws", Edition.LATER): ("aws",),
    ("aws", Edition.EITHER): ("aws",),
    ("awscc", Edition.AUGUST): ("awscc-2026-08", _UNRELEASED),
    ("awscc", Edition.LATER): ("awscc", "awscc-new", _UNRELEASED),
    ("awscc", Edition.EITHER): ("awscc", "awscc-new-lenient", "awscc-new", _UNRELEASED),
}
"""The first that has a name speaks for it. The last is large, and is opened only for a name that the others lack."""
_EDGES = Edges(KEY_EDGES)


class Catalog:
    """One provider's schemas, in one edition of the catalogue."""

    def __init__(self, provider: str, edition: Edition) -> None:
        self._provider = provider
        self._archives = [Archive(name) for name in _ARCHIVES[provider, edition]]
        self._resources: dict[str, t.ResourceType | None] = {}
        self.source = f"the built-in {provider} catalogue"
        self.is_complete = provider == "awscc"
        """Whether it has every type that the provider could have."""

    @cached_property
    def type_names(self) -> Collection[str]:
        return dict.fromkeys(name for archive in self._archives for name in archive.kinds).keys()

    @cached_property
    def identity_names(self) -> Collection[str]:
        """All its identities but the enums of unreleased types, which are too many to suggest."""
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
            self._resources[member] = self._decode(archive, member)
        return self._resources[member]

    def occurrences(self, identity: str) -> Sequence[t.Type]:
        """The types that carry an identity. Where a released type has it, our guesses at it do not count."""
        nodes = next(filter(None, (archive.occurrences(identity) for archive in self._archives)), ())
        return [decode_type(node, _EDGES) for node in nodes]

    def _archive_of(self, name: str) -> Archive | None:
        return next((archive for archive in self._archives if name in archive.kinds), None)

    def _decode(self, archive: Archive, member: str) -> t.ResourceType | None:
        node = msgspec.json.decode(archive.read(member))
        resource = decode_resource(node, self._provider, self.source, _EDGES).resource
        if resource is None or archive.name in _EXACT:
            return resource
        is_stated = "unique_name_attribute" in node
        released = archive.name != _UNRELEASED
        return dataclasses.replace(
            resource,
            body=_Marker(released).struct(resource.body),
            coexistence=resource.coexistence if is_stated else t.Coexistence.UNKNOWN,
            released=released,
        )


def _kind(data_source: bool) -> str:
    return "data_source" if data_source else "managed"


@cache
def catalog_of(provider: str, edition: Edition) -> Catalog:
    """The process's one catalogue of a provider, so that a change of settings does not decode the types again."""
    return Catalog(provider, edition)


def reference_page(type_name: str, attribute: t.Field | None = None) -> str | None:
    """The address of AWS's page for a type of either provider, wherever its schema came from.

    With a top-level attribute of an `awscc` type, it leads to that attribute's place on the page.
    """
    match type_name.split("."):
        case ["awscc", service, name] if f"{service}{name}".isalnum() and type_name.isascii():
            slug = f"{service}-{name}".lower()
            anchor = _anchor(slug, attribute) if attribute else ""
            return f"{_DOCUMENTATION}/AWSCloudFormation/latest/TemplateReference/aws-resource-{slug}.html{anchor}"
        case ["aws", service, name] if operation := _operations().get(f"{service}.{name}"):
            return f"{_DOCUMENTATION}/goto/WebAPI/{operation}"
    return None


def _anchor(slug: str, attribute: t.Field) -> str:
    if attribute.mode is t.Mode.PROVIDER_SET:
        return f"#aws-resource-{slug}-return-values"
    return f"#cfn-{slug}-{(attribute.provider_name or attribute.name).replace('_', '').lower()}"


@cache
def _operations() -> dict[str, str]:
    return msgspec.json.decode(Archive("aws").read(PAGES), type=dict[str, str])


class _Marker:
    """Marks the scalars of one resource type as our reading of AWS's schema, so that they are checked leniently."""

    def __init__(self, released: bool) -> None:
        self._released = released
        self._marked_definitions: set[str] = set()

    def struct(self, struct: t.Struct) -> t.Struct:
        return replace(struct, fields=tuple(replace(field, type=self._type(field.type)) for field in struct.fields))

    def _type(self, type_: t.Type, beside_enum: bool = False) -> t.Type:
        match type_:
            case t.Str():
                return replace(type_, inferred=True, may_be_enum=not (self._released or beside_enum or type_.identity))
            case t.Int() | t.Float() if not self._released and type_.range != t.UNBOUNDED:
                return replace(type_, range_may_grow=True)
            case t.List():
                return replace(type_, element=self._type(type_.element))
            case t.Map():
                return replace(type_, value=self._type(type_.value))
            case t.Union():
                has_enum = any(isinstance(member, t.Enum) for member in type_.members)
                return t.Union(tuple(self._type(member, has_enum) for member in type_.members))
            case t.Struct():
                return self.struct(type_)
            case t.Ref(name, definitions) if name not in self._marked_definitions:
                self._marked_definitions.add(name)
                definitions.types[name] = self._type(definitions.types[name])
        return type_
