"""What a flow leaves behind: its findings, its obligations and the outcome of each written part."""

from enum import Enum, auto

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.outcomes import Outcome
from carina_analysis.typesystem.payloads import Payload
from carina_analysis.typesystem.slots import Slot
from carina_analysis.typesystem.values import Frozen, Span, Value, moved
from carina_analysis.typesystem.verdicts import Gap, Refuted


class Place(Frozen, frozen=True):
    """What a flow blames: the sender as written and, in an expansion, the argument that it came from."""

    span: Span
    slot: Slot | None = None
    path: str = ""

    def moved(self, shift: int) -> "Place":
        return replace(self, span=moved(self.span, shift))


class Restriction(Enum):
    """Something that fits by its type, and that some releases of Carina refuse all the same."""

    STRING_AT_ENUM = auto()
    """A member of a closed enum that reaches an attribute as a string, and is not written there in quotes."""
    ENUM_AT_STRING = auto()
    """A qualified enum value at an attribute that is a plain string."""
    PUBLISHED_SECRET = auto()
    RESOURCE_TYPE_AS_ID = auto()


class FlowFinding(Frozen, frozen=True):
    """Something that a flow found wrong, or doubtful."""

    code: Code
    message: str
    place: Place
    sink: t.Type
    warning: bool = False
    suggestion: str | None = None
    payload: Payload | None = None
    restriction: Restriction | None = None
    """Set if the release decides how serious it is. The flow itself takes it for a warning."""
    quoted: str = ""
    """The words of the message that show a known value."""


class Obligation(Frozen, frozen=True):
    """A check that is put off until `value` is known."""

    value: Value
    sink: t.Type
    place: Place
    gap: Gap
    reason: t.Reason
    if_false: Refuted | None = None
    """Set for a condition, which must also be true."""
    visible: bool = True
    """Whether it is a `?` point while it is open."""


class FlowRecord(Frozen, frozen=True):
    """One written value at its sink, and how that ended."""

    span: Span
    sink: t.Type
    outcome: Outcome
    is_leaf: bool
    """Whether no written value inside it has a record of its own. Only leaves are counted."""
    waits_for: frozenset[Span] = frozenset()
    """The places of the obligations that keep it unchecked, if nothing else does."""

    def moved(self, shift: int) -> "FlowRecord":
        if not shift:
            return self
        waits_for = self.waits_for and frozenset(moved(where, shift) for where in self.waits_for)
        return FlowRecord(moved(self.span, shift), self.sink, self.outcome, self.is_leaf, waits_for)


class Checked(Frozen, frozen=True):
    """A value that has met its sink. It may hold unknowns, each with its obligations. Only `flow` makes one."""

    value: Value
    """With enums in normal form and blocks under their attribute's name."""
    sink: t.Type
    findings: tuple[FlowFinding, ...] = ()
    obligations: tuple[Obligation, ...] = ()
    flows: tuple[FlowRecord, ...] = ()
    keys: tuple[tuple[Span, t.Field], ...] = ()
    """The field that each written key sets."""
    reused: "tuple[tuple[Checked, int], ...]" = ()
    """The earlier flows of entries, whose `flows` and `keys` count too, each with how far its text has moved."""

    @property
    def rejected(self) -> bool:
        return any(not finding.warning for finding in self.findings)

    def without_flows(self) -> "Checked":
        """The same without its outcomes, for a value that no written text stands for."""
        return replace(self, flows=())

    def without_obligations(self) -> "Checked":
        """The result of a flow between two types, which no value takes yet. Each later call has its own obligations."""
        return replace(self, obligations=(), flows=())
