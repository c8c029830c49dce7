"""What a name can stand for besides data."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from carina_analysis.semantics.model.declared import Expansion
from carina_analysis.semantics.model.facts import Site
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.values import Entries, Span


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: t.Type
    required: bool
    site: Site
    description: str | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Module:
    """A directory as its callers see it. An edit there makes a new one."""

    directory: Path
    parameters: dict[str, Parameter]
    outputs: Entries
    """As they are whatever the arguments."""
    complete: bool
    """False while a syntax error may hide an argument or an output."""
    tag_keys: tuple[tuple[str, Site], ...]
    expand: Callable[[Entries, str], Expansion]
    """For these arguments, in this dialect."""


@dataclass(frozen=True, slots=True)
class UserFunction:
    unit: Unit
    parameters: tuple[Parameter, ...]
    result: t.Type | None
    error_spans: frozenset[Span]
    """Where its generic pass found errors, which no call repeats."""
    callable: bool
    """False if it is damaged, recursive or past a limit."""
    recursive: bool

    @property
    def type(self) -> t.Function:
        return t.Function(tuple(parameter.type for parameter in self.parameters), self.result or t.ANY)
