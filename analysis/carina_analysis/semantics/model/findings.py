"""Findings and obligations, with the places in the sources that they are about."""

from pathlib import Path
from typing import TypeAlias

from msgspec.structs import force_setattr

from carina_analysis.semantics.model.keys import NameKey
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.checked import Obligation
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.payloads import Payload
from carina_analysis.typesystem.slots import Slot
from carina_analysis.typesystem.values import Frozen, Span


class Site(Frozen, frozen=True):
    """A span in the text of a unit. It stays right when comments or blanks of the unit are edited."""

    unit: Unit
    first_span: Span
    """The span when the site was made."""
    shifts_before: int = 0
    """How many of the unit's shifts had happened by then."""

    def __post_init__(self) -> None:
        if self.unit.shifts:
            force_setattr(self, "shifts_before", len(self.unit.shifts))

    @property
    def span(self) -> Span:
        where = self.first_span
        for shift in self.unit.shifts[self.shifts_before :]:
            where = shift.of(where)
        return where


class Definition(Frozen, frozen=True):
    """A top-level declaration by name, which stays valid when it is edited or moved."""

    directory: Path
    key: NameKey


Target: TypeAlias = Site | Definition
"""What a name refers to: the place of a local's declaration, or a top-level declaration."""


class Related(Frozen, frozen=True):
    """Another place that helps to understand a finding."""

    target: Target
    message: str


class Finding(Frozen, frozen=True):
    """Something that a pass found, before rules and ignore comments make a diagnostic of it."""

    code: Code
    message: str
    site: Site
    as_warning: bool = False
    """It is only a warning, whatever its code usually is."""
    related: tuple[Related, ...] = ()
    suggestion: str | None = None
    """Text that would probably mend it, in place of its span."""
    expected: t.Type | None = None
    slot: Slot | None = None
    as_module: bool | None = None
    """If set, it holds only while the directory is, or is not, used as a module."""
    payload: Payload | None = None
    as_error: bool = False
    """The project's release refuses it, although its code is usually a warning. `as_warning` overrules this."""
    quoted: str = ""
    """The words of the message that show a known value, which may turn out to be part of a secret."""

    @property
    def severity(self) -> Severity:
        usual = Severity.ERROR if self.as_error else self.code.severity
        return Severity.WARNING if self.as_warning and usual is Severity.ERROR else usual


class PlacedObligation(Frozen, frozen=True):
    """An obligation, where its sender is, and the chain of calls that leads to its sink."""

    site: Site
    obligation: Obligation
    related: tuple[Related, ...] = ()
