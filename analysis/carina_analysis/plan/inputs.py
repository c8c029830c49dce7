"""All that a plan is a function of."""

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias, TypeVar

from carina_analysis.plan.model import Location
from carina_analysis.providers.schemas import Schemas
from carina_analysis.semantics.api import Decision, Facts, Finding, ReleaseRange, Site, Unit
from carina_analysis.state.model import State
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.values import Value

_Result = TypeVar("_Result")
Steps: TypeAlias = Generator[None, None, _Result]
"""Work that pauses often, so that a server can do something else or give it up."""


@dataclass
class Configuration:
    """A root directory that has been checked."""

    directory: Path
    schemas: Schemas
    facts: Sequence[Facts]
    """The root's, in Carina's order."""
    documents: Mapping[Path, Document]
    """Of the root and of its modules."""
    errors: Sequence[Finding]
    """In the root and in its modules."""
    decision: Decision
    """The releases of Carina that it may be running, and why."""
    silences: Callable[[Code, Location], bool] = lambda code, location: False
    """Whether a rule or an ignore comment silences a code at the statement that starts at a place."""
    _files: dict[Path, str] = field(default_factory=dict)
    _labels: dict[Path, dict[Chunk, str]] = field(default_factory=dict)

    @property
    def releases(self) -> ReleaseRange:
        return self.decision.releases

    def locate(self, site: Site) -> Location:
        path = site.unit.path
        if path not in self._files:
            self._files[path] = relative_to(path, self.directory)
        document = self.documents[path]
        line, column = document.position(document.start_of(site.unit.chunk) + site.span[0])
        return Location(self._files[path], line + 1, column + 1)

    def locate_declaration(self, site: Site) -> Location:
        """The place where the statement around a site starts."""
        return self.locate(Site(site.unit, (site.unit.node.start, site.unit.node.end)))

    def label(self, unit: Unit) -> str:
        """The binding that Carina makes up for a `for` or an `if` without `let`. Empty for anything else."""
        if not isinstance(unit.node, tree.For | tree.If):
            return ""
        if unit.path not in self._labels:
            self._labels[unit.path] = labels_in(self.documents[unit.path])
        return self._labels[unit.path][unit.chunk]


@dataclass(frozen=True)
class Baseline:
    """What applying an earlier version of a configuration is assumed to have left."""

    state: State
    known: frozenset[str]
    """A digest of each data source, each `import`, and each loop over a value that the sources lack."""
    values: Sequence[Value]
    """The values in those sources, whose secrets stay hidden."""
    secret_loops: Mapping[str, list[str]]
    providers: Mapping[str, Mapping[str, str | None]]
    """For each provider, a digest of each of its settings."""


@dataclass(frozen=True)
class PlanStates:
    """The state that a configuration is compared with, and those of its upstreams."""

    own: State
    description: str
    """In words, where `own` comes from."""
    upstreams: Mapping[Path, State]
    """By the upstream's directory."""
    is_assumed: bool = False
    """Whether the states are worked out from sources, and so have placeholders for all that an apply supplies."""
    baseline: Baseline | None = None
    """What else is known of an assumed `own`. None while that is being worked out."""


def relative_to(path: Path, directory: Path) -> str:
    try:
        return Path(os.path.relpath(path, directory)).as_posix()
    except ValueError:  # Windows has no relative path to another drive.
        return path.as_posix()


def labels_in(document: Document) -> dict[Chunk, str]:
    """The binding that Carina makes up for each `for` and `if` without `let`."""
    labels, loops, conditions = {}, 0, 0
    for chunk in document.chunks:
        if isinstance(node := chunk.statement, tree.If):
            labels[chunk] = f"_if{conditions}"
            conditions += 1
        elif isinstance(node, tree.For):
            head = node.iterable
            while isinstance(head, tree.Field | tree.Index):
                head = head.target
            last = chunk.text[node.iterable.start : node.iterable.end].rpartition(".")[2]
            labels[chunk] = f"_{last}" if isinstance(head, tree.Name | tree.Dotted) else f"_for{loops}"
            loops += 1
    return labels
