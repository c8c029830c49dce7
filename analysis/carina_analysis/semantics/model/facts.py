"""What checking one unit records. Everything after semantics reads these and judges nothing itself."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from carina_analysis.semantics.model.codes import SEVERITIES, Severity
from carina_analysis.semantics.model.names import Key
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.checked import Arrival, Obligation
from carina_analysis.typesystem.values import Frozen, Raw, Span

if TYPE_CHECKING:
    from carina_analysis.semantics.engine.namesakes import Fingerprint
    from carina_analysis.semantics.model.declared import Declared, Route


class Site(Frozen, frozen=True):
    unit: Unit
    span: Span


class Definition(Frozen, frozen=True):
    """A declaration by name, which stays valid when it is edited or moved."""

    directory: Path
    key: Key


Target: TypeAlias = Site | Definition


class Related(Frozen, frozen=True):
    target: Target
    message: str


class Finding(Frozen, frozen=True):
    code: str
    message: str
    site: Site
    softened: bool = False
    """Only a warning, whatever its code usually is."""
    related: tuple[Related, ...] = ()
    suggestion: str | None = None
    """Text that would probably mend it, in place of its span."""
    expected: t.Type | None = None
    slot: int | None = None
    as_module: bool | None = None
    """If set, it holds only while the directory is, or is not, used as a module."""

    @property
    def severity(self) -> Severity:
        usual = SEVERITIES[self.code]
        return Severity.WARNING if self.softened and usual is Severity.ERROR else usual


class Owed(Frozen, frozen=True):
    """An obligation, where its sender is, and the chain of calls that leads to its sink."""

    site: Site
    obligation: Obligation
    related: tuple[Related, ...] = ()


class Origin(StrEnum):
    """Who supplies an attribute's value."""

    USER = "user"
    DEFAULT = "default"
    SERVER = "server"
    PROVIDER = "provider"


class Status(StrEnum):
    PROVEN = "proven"
    VALUE_CHECKED = "value checked"
    UNCHECKED = "unchecked"
    FAILED = "failed"


class Outcome(NamedTuple):
    """How a flow ended. `detail` is the code, the reason, or the stage that supplied the value."""

    sink: t.Type
    status: Status
    detail: str = ""


@dataclass(eq=False, slots=True)
class Facts:
    unit: Unit
    meaning: object = None
    """What the unit's name stands for. It holds no position, so that moving text about changes nothing."""
    findings: list[Finding] = field(default_factory=list)
    owed: list[Owed] = field(default_factory=list)
    """Every obligation, before any state is read."""
    open: list[Owed] = field(default_factory=list)
    """Those that no state could discharge: the `?` points."""
    stages: dict[Span, str] = field(default_factory=dict)
    values: dict[Span, Raw] = field(default_factory=dict)
    """At each expression, and at the name of each local."""
    types: dict[Span, t.Type] = field(default_factory=dict)
    """At each annotation and resource type; a call's name has its signature."""
    arrivals: dict[Span, Arrival] = field(default_factory=dict)
    fields: dict[Span, t.Field] = field(default_factory=dict)
    """At each key that sets one and each access that reads one."""
    origins: dict[Span, Origin] = field(default_factory=dict)
    uses: dict[Span, Target] = field(default_factory=dict)
    declared: "list[Declared]" = field(default_factory=list)
    routes: "list[Route]" = field(default_factory=list)
    fingerprint: "Fingerprint | None" = None
    """What the generated name is made of, if the unit is a resource without `let`."""
    count: int = 0
    """The resources and module instances that it expands to."""
    refused: bool = False
    """It is past a limit or calls something that is. That has been reported, and nothing expands it again."""
    undetermined: bool = False
    """What it declares hangs on a condition or an iterable that is not known."""

    def refuse(self) -> None:
        """Drop what it declares, which is past the limit."""
        self.declared, self.count, self.undetermined, self.refused = [], 0, True, True

    def outcome(self, span: Span) -> Outcome | None:
        arrival = self.arrivals.get(span)
        if arrival is None:
            return None
        blamed = {span, *[issue.place.span for issue in arrival.issues], *[o.place.span for o in arrival.obligations]}
        for finding in self.findings:
            if finding.severity is Severity.ERROR and finding.site.unit is self.unit and finding.site.span in blamed:
                return Outcome(finding.expected or arrival.sink, Status.FAILED, finding.code)
        # A damaged statement reports nothing, and dead code only warns.
        if code := next((issue.code for issue in arrival.issues if not issue.warning), None):
            return Outcome(arrival.sink, Status.FAILED, code)
        for owed in self.open:
            if owed.site.unit is self.unit and owed.site.span in blamed:
                sink = owed.obligation.sink if owed.site.span == span and not owed.obligation.if_false else arrival.sink
                return Outcome(sink, Status.UNCHECKED, owed.obligation.reason)
        if arrival.proven and not arrival.obligations:
            return Outcome(arrival.sink, Status.PROVEN)
        return Outcome(arrival.sink, Status.VALUE_CHECKED, self.stages.get(span, ""))

    def checked_flows(self) -> int:
        flagged = {finding.site.span for finding in self.findings if finding.severity is Severity.ERROR}
        flagged |= {owed.site.span for owed in self.open}
        return sum(arrival.is_leaf and span not in flagged for span, arrival in self.arrivals.items())
