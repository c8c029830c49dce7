"""What a top-level name can stand for: a value, a function or a type alias. Also a module, as its callers see it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.semantics.model.declared import Expansion
from carina_analysis.semantics.model.findings import Site
from carina_analysis.semantics.model.loop_naming import LoopHistory
from carina_analysis.semantics.model.releases import ReleaseRange
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.values import Entries, Value


@dataclass(frozen=True, slots=True)
class Parameter:
    """A parameter of a function, or an argument that a module declares."""

    name: str
    type: t.Type
    required: bool
    site: Site = field(compare=False)
    """Left out of comparisons, so that a comment in a function changes nothing for its callers."""
    description: str | None = None


@dataclass(frozen=True, slots=True)
class UserFunction:
    """A function that `fn` declares."""

    unit: Unit
    parameters: tuple[Parameter, ...]
    result: t.Type | None
    error_sites: frozenset[Site]
    """Where its generic pass found errors, which no call repeats."""
    callable: bool
    """False if it is damaged, recursive or past a limit."""
    recursive: bool

    @property
    def type(self) -> t.Function:
        return t.Function(tuple(parameter.type for parameter in self.parameters), self.result or t.ANY)


@dataclass(frozen=True, slots=True)
class Alias:
    """A type that `type` declares. Each use lifts the definition again, with its own type arguments."""

    unit: Unit
    sound: bool
    expansion: t.Type
    """With `Any` for its parameters. It changes when an alias that it uses does."""


Meaning: TypeAlias = Value | UserFunction | Alias
"""A unit that could not be checked at all means a failed value, whatever it declares."""


TagKeys: TypeAlias = tuple[tuple[str, str], ...]
"""Pairs of a provider's kind and a key of its `default_tags`."""


class Instantiation(NamedTuple):
    """All that one instance of a module gets from its caller. Equal instantiations share an expansion."""

    arguments: Entries
    releases: ReleaseRange
    loop_history: LoopHistory
    default_tag_keys: TagKeys


@dataclass(frozen=True, eq=False)
class Module:
    """A directory as its callers see it. An edit there makes a new one."""

    directory: Path
    parameters: dict[str, Parameter]
    outputs: Entries
    """As they are whatever the arguments."""
    complete: bool
    """False while a syntax error may hide an argument or an output."""
    tag_keys: tuple[tuple[str, Site], ...]
    expand: Callable[[Instantiation], Expansion]

    @cached_property
    def argument_type(self) -> t.Struct:
        """The body of a call."""
        return t.Struct(tuple(map(_as_field, self.parameters.values())))


def _as_field(parameter: Parameter) -> t.Field:
    mode = t.Mode.REQUIRED if parameter.required else t.Mode.OPTIONAL
    return t.Field(parameter.name, parameter.type, mode, description=parameter.description)
