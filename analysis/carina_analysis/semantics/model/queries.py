"""All that checking a unit can read. Each answer is recorded, and the unit is checked again only if one changes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Literal, Protocol, TypeAlias, TypeVar

from carina_analysis.providers.schemas import Schemas
from carina_analysis.semantics.model.entities import Module
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.units import Unit
from carina_analysis.state.model import State
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.values import Entries, Frozen

Answer = TypeVar("Answer")
DialectName: TypeAlias = Literal["auto", "2026-08", "latest"]


@dataclass(frozen=True, eq=False)
class Profile:
    """What a root configuration decides for itself and the modules that it uses."""

    schemas: Schemas
    extensions: bool = False
    dialect: DialectName = "auto"


class Query(Frozen, Generic[Answer], frozen=True):
    pass


class MeaningOf(Query[object], frozen=True):
    """What a binding, function or alias stands for; None if there is none."""

    key: NameKey


class Names(Query[frozenset[str]], frozen=True):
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
    key: NameKey


class Dialect(Query[DialectName], frozen=True):
    """`auto` if neither the settings nor a state file say."""


class RarerTagStyle(Query[str | None], frozen=True):
    pass


class LoopTooMany(Query[Unit | None], frozen=True):
    """The loop at which a directory passes the limit of resources."""


class Refusal(Frozen, frozen=True):
    code: Code
    message: str


class ModuleAt(Query[Module | Refusal], frozen=True):
    source: str


class Exports(Frozen, frozen=True):
    directory: Path
    types: Entries | None
    problem: str | None = None


class ExportsAt(Query[Exports], frozen=True):
    source: str


class StateOf(Query[State | None], frozen=True):
    directory: Path


class QuerySource(Protocol):
    """Where a unit is checked: in its directory as it stands, or in one instance of it as a module."""

    @property
    def directory(self) -> Path: ...

    @property
    def profile(self) -> Profile: ...

    def answer(self, query: Query[Answer]) -> Answer: ...
