"""What the queries that reach across directories need to know of each one."""

from pathlib import Path
from typing import Protocol, Self

from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model.links import Link
from carina_analysis.semantics.model.meanings import Module
from carina_analysis.semantics.model.queries import Query, QuerySource
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem.values import Value


class Directory(QuerySource, Protocol):
    """The part of `DirectoryAnalysis` that the answers to its queries are worked out from."""

    index: Index
    problem: str | None
    unreadable: set[Path]

    def value(self, unit: Unit) -> Value: ...

    def module(self) -> Module: ...

    def links(self) -> list[Link]: ...

    def linked(self, source: str, as_module: bool) -> Self: ...

    def modules(self) -> list[Self]: ...

    def neighbours(self) -> list[Self]: ...

    def follow(self, other: Self, query: Query[object] | None = None) -> None: ...
