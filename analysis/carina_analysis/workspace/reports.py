"""Results as plain data, placed in files."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.types import Reason


class Position(NamedTuple):
    """A place in a file. Lines and columns count from 0, and columns are code points."""

    line: int
    column: int


class Location(NamedTuple):
    """A stretch of a file."""

    path: Path
    start: Position
    end: Position


class Note(NamedTuple):
    """Another place that helps to understand a diagnostic."""

    location: Location
    message: str


class Diagnostic(NamedTuple):
    """A finding as the user sees it: placed in lines, with its final severity."""

    location: Location
    severity: Severity
    code: str
    message: str
    related: tuple[Note, ...] = ()
    quoted: str = ""
    """The words of the message that show a known value."""


def about_whole(path: Path, code: Code, message: str) -> Diagnostic:
    """A diagnostic about a file or a directory as a whole."""
    return Diagnostic(Location(path, Position(0, 0), Position(0, 0)), code.severity, code, message)


class Unchecked(NamedTuple):
    """A `?` point: a value that could not be checked against the type that is expected of it."""

    location: Location
    reason: Reason
    expected: str


@dataclass(frozen=True)
class Report:
    """The result of checking some configurations."""

    diagnostics: list[Diagnostic]
    unchecked: list[Unchecked]
    flows: dict[Path, int]
    """For each directory, how many flows were proven or checked by value."""

    @property
    def checked(self) -> int:
        return sum(self.flows.values())


REMEDIES = {
    Reason.AFTER_APPLY: "The value exists only after apply. It is checked once the state has it.",
    Reason.DATA_SOURCE: "The value comes from a data source, which only Carina reads.",
    Reason.UPSTREAM_STATE: "The upstream's state does not have this export. It is checked once that is applied.",
    Reason.UPSTREAM_SOURCE: "The upstream's source cannot be read. Its exports get types once it can.",
    Reason.PARAMETER: "The value is a parameter. It is checked at each call.",
    Reason.EXTERNAL_INPUT: "The value comes from `env` or `decrypt`, which only Carina evaluates.",
    Reason.SECRET_HASH: "The state holds only a hash of the value, so it can never be checked here.",
    Reason.LATER: "The value is filled in after creation. Read it through a `wait` on this attribute.",
    Reason.NO_SCHEMA: "There is no schema for this provider. Run `carina init`, or set `schemas` in carina-ls.toml.",
    Reason.BAD_SCHEMA: "The schema has no usable type or pattern here: it takes free-form JSON, or is faulty.",
    Reason.GUESSED_SCHEMA: "AWS has a string here, and a provider may have an enum. If you mean a string, quote it.",
    Reason.PROVIDER_RULE: "The provider has a further rule about this, which cannot be evaluated here.",
    Reason.EXPLICIT: "`unchecked(…)` waives the check. Remove it to have the type checked.",
    Reason.ERROR: "An error hides the type. It is checked once that is mended.",
}
"""Why a point is unchecked and what would resolve it."""
