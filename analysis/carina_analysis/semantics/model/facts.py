"""What checking one unit records. Everything after semantics reads these and judges nothing itself."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from carina_analysis.semantics.model.keys import NameKey
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.checked import FlowRecord, Obligation
from carina_analysis.typesystem.codes import Code, Severity
from carina_analysis.typesystem.slots import Slot
from carina_analysis.typesystem.values import Frozen, Span, Value

if TYPE_CHECKING:
    from carina_analysis.semantics.incremental.name_collisions import Fingerprint
    from carina_analysis.semantics.model.declared import Declared, ProviderRequest


class Site(Frozen, frozen=True):
    unit: Unit
    span: Span


class Definition(Frozen, frozen=True):
    """A declaration by name, which stays valid when it is edited or moved."""

    directory: Path
    key: NameKey


Target: TypeAlias = Site | Definition


class Related(Frozen, frozen=True):
    target: Target
    message: str


class Finding(Frozen, frozen=True):
    code: Code
    message: str
    site: Site
    as_warning: bool = False
    """Only a warning, whatever its code usually is."""
    related: tuple[Related, ...] = ()
    suggestion: str | None = None
    """Text that would probably mend it, in place of its span."""
    expected: t.Type | None = None
    slot: Slot | None = None
    as_module: bool | None = None
    """If set, it holds only while the directory is, or is not, used as a module."""

    @property
    def severity(self) -> Severity:
        usual = self.code.severity
        return Severity.WARNING if self.as_warning and usual is Severity.ERROR else usual


class PlacedObligation(Frozen, frozen=True):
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
    obligations: list[PlacedObligation] = field(default_factory=list)
    """Every obligation, before any state is read."""
    unchecked: list[PlacedObligation] = field(default_factory=list)
    """Those that no state could discharge: the `?` points."""
    stages: dict[Span, str] = field(default_factory=dict)
    values: dict[Span, Value] = field(default_factory=dict)
    """At each expression, and at the name of each local."""
    types: dict[Span, t.Type] = field(default_factory=dict)
    """At each annotation and resource type; a call's name has its signature."""
    flows: dict[Span, FlowRecord] = field(default_factory=dict)
    fields: dict[Span, t.Field] = field(default_factory=dict)
    """At each key that sets one and each access that reads one."""
    origins: dict[Span, Origin] = field(default_factory=dict)
    uses: dict[Span, Target] = field(default_factory=dict)
    declared: "list[Declared]" = field(default_factory=list)
    provider_requests: "list[ProviderRequest]" = field(default_factory=list)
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
        flow_record = self.flows.get(span)
        if flow_record is None:
            return None
        blamed = {
            span,
            *[finding.place.span for finding in flow_record.findings],
            *[o.place.span for o in flow_record.obligations],
        }
        for finding in self.findings:
            if finding.severity is Severity.ERROR and finding.site.unit is self.unit and finding.site.span in blamed:
                return Outcome(finding.expected or flow_record.sink, Status.FAILED, finding.code)
        # A damaged statement reports nothing, and dead code only warns.
        if code := next((finding.code for finding in flow_record.findings if not finding.warning), None):
            return Outcome(flow_record.sink, Status.FAILED, code)
        for obligations in self.unchecked:
            if obligations.site.unit is self.unit and obligations.site.span in blamed:
                sink = (
                    obligations.obligation.sink
                    if obligations.site.span == span and not obligations.obligation.if_false
                    else flow_record.sink
                )
                return Outcome(sink, Status.UNCHECKED, obligations.obligation.reason)
        if flow_record.proven and not flow_record.obligations:
            return Outcome(flow_record.sink, Status.PROVEN)
        return Outcome(flow_record.sink, Status.VALUE_CHECKED, self.stages.get(span, ""))

    def checked_flows(self) -> int:
        flagged = {finding.site.span for finding in self.findings if finding.severity is Severity.ERROR}
        flagged |= {obligations.site.span for obligations in self.unchecked}
        return sum(flow_record.is_leaf and span not in flagged for span, flow_record in self.flows.items())
