"""Queries: all that checking a unit can read. Each answer is recorded, and the unit is checked again if one changes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

from msgspec.structs import replace

from carina_analysis.providers.schemas import Schemas
from carina_analysis.semantics.model.addresses import Addressed, Undeclared
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.loop_naming import NO_NAMES, LoopHistory, LoopNaming, NameTree
from carina_analysis.semantics.model.meanings import Meaning, Module, TagKeys
from carina_analysis.semantics.model.releases import NO_VERSIONS, Dialect, ReleaseRange, Versions
from carina_analysis.semantics.model.units import Unit
from carina_analysis.state.model import State
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.values import Entries, Frozen, ResourceHandle, Value, entries

Answer = TypeVar("Answer", covariant=True)


class StateSummary(NamedTuple):
    """What a directory's state shows of the release that wrote it."""

    directory: Path
    version: int | None = None
    carina_version: str | None = None
    rows: NameTree = NO_NAMES


@dataclass(frozen=True, eq=False)
class Profile:
    """The schemas and settings of a root configuration, which also hold for the modules that it uses."""

    schemas: Schemas
    extensions: bool = False
    dialect: Dialect = "auto"
    installed: Versions = NO_VERSIONS
    """The versions of the root's provider lock and plugins."""
    planned_state: StateSummary | None = None
    """Set for a plan against a state that checking does not read, such as a remote one."""


class Query(Frozen, Generic[Answer], frozen=True):
    """A question whose answer has the type `Answer`."""


class MeaningOf(Query[Meaning | None], frozen=True):
    """What a binding, function or alias stands for; None if there is none."""

    key: NameKey
    attribute: str | None = None
    """Set if only this is read of it. A resource then comes without its other attributes, so they may change freely."""

    def of(self, meaning: Meaning | None) -> Meaning | None:
        """The answer, given the whole meaning."""
        if self.attribute is None or not isinstance(meaning, Value):
            return meaning
        resource = meaning.data
        if not isinstance(resource, ResourceHandle) or resource.attributes is None:
            return meaning
        part = resource.attributes.get(self.attribute)
        return replace(meaning, data=replace(resource, attributes=entries({self.attribute: part} if part else {})))


class ResourceNamed(Query[Addressed | Undeclared | None], frozen=True):
    """The resource that has a name in the state, among those of a binding; None if that cannot be told."""

    key: NameKey
    name: str


class Names(Query[frozenset[str]], frozen=True):
    """All that are declared in a namespace."""

    namespace: Namespace


class Declaring(Query[Unit | None], frozen=True):
    """The first unit that declares a name."""

    key: NameKey


class FirstDuplicate(Query[Unit | None], frozen=True):
    """The first unit that declares a name, if there are several."""

    key: NameKey


class Precedes(Query[bool], frozen=True):
    """Whether a name is declared above a unit, in its file."""

    key: NameKey
    unit: Unit


class Used(Query[bool], frozen=True):
    """Whether any other unit refers to a name."""

    key: NameKey


class SourceOf(Query[str | None], frozen=True):
    """The `source` of a unit's `use` or `upstream_state`; None if it cannot be folded from constants."""

    unit: Unit


class Refusal(Frozen, frozen=True):
    """Why a directory cannot be imported."""

    code: Code
    message: str


class ModuleAt(Query[Module | Refusal], frozen=True):
    """The module that a `source` names."""

    source: str


class Exports(Frozen, frozen=True):
    """The exports of an upstream as types without values, or why its source cannot be read."""

    directory: Path
    types: Entries | None
    problem: str | None = None


class ExportsAt(Query[Exports], frozen=True):
    """The exports of the configuration that a `source` names."""

    source: str


class Releases(Query[ReleaseRange], frozen=True):
    """The releases of Carina that the project may be running."""


class WrittenLoopNamings(Query[Mapping[str, LoopNaming]], frozen=True):
    """The naming of each list loop whose subscripts or elements show one."""


class HistoryOfLoops(Query[LoopHistory], frozen=True):
    """What the root's state and `moved` blocks show of the list loops here."""


class RarerTagStyle(Query[str | None], frozen=True):
    """The style that the fewer tag keys have, if the configuration mixes two."""


class DefaultTagKeys(Query[TagKeys], frozen=True):
    """The keys of the `default_tags` of the root's providers, as far as constants give them."""


class LoopTooMany(Query[Unit | None], frozen=True):
    """The loop at which a directory passes the limit of resources."""


class StateOf(Query[State | None], frozen=True):
    """A directory's state, if it can be had without the network."""

    directory: Path


IndexQuery: TypeAlias = Names | Declaring | FirstDuplicate | Precedes | Used
"""The queries that syntax alone answers."""
DirectoryQuery: TypeAlias = (
    Releases | WrittenLoopNamings | HistoryOfLoops | RarerTagStyle | DefaultTagKeys | LoopTooMany | StateOf
)
"""The queries about a directory as a whole. They are cheap and widely read, and their answers rarely change."""
AnyQuery: TypeAlias = MeaningOf | ResourceNamed | SourceOf | ModuleAt | ExportsAt | IndexQuery | DirectoryQuery


class QuerySource(Protocol):
    """What answers a unit's queries: its directory as it stands, or one instance of that as a module."""

    @property
    def directory(self) -> Path: ...

    @property
    def profile(self) -> Profile: ...

    def answer(self, query: Query[Answer]) -> Answer: ...
