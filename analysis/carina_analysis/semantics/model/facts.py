"""Facts: what checking one unit records. Everything after `semantics` reads these and judges nothing itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from carina_analysis.semantics.model.declared import Declared, Expansion, ProviderRequest
from carina_analysis.semantics.model.findings import Finding, PlacedObligation, Target
from carina_analysis.semantics.model.fingerprints import Fingerprint
from carina_analysis.semantics.model.meanings import Meaning
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.checked import FlowRecord
from carina_analysis.typesystem.outcomes import is_success
from carina_analysis.typesystem.values import FAILED, Span, Value


class Origin(StrEnum):
    """Who supplies an attribute's value."""

    USER = "user"
    DEFAULT = "default"
    SERVER = "server"
    PROVIDER = "provider"


@dataclass(eq=False, slots=True)
class Facts:
    """All that one pass over a unit has recorded. Spans count from the start of the unit's chunk."""

    unit: Unit
    meaning: Meaning | None = None
    """What the unit's name stands for."""
    findings: list[Finding] = field(default_factory=list)
    obligations: list[PlacedObligation] = field(default_factory=list)
    """Every obligation, before any state is read."""
    unchecked: list[PlacedObligation] = field(default_factory=list)
    """The obligations that no state could discharge: the `?` points."""
    values: dict[Span, Value] = field(default_factory=dict)
    """The value at each expression, and at the name of each local."""
    types: dict[Span, t.Type] = field(default_factory=dict)
    """The type at each annotation and resource type. A call's name has its signature."""
    flows: dict[Span, FlowRecord] = field(default_factory=dict)
    """The sink and the outcome of each written value that meets a sink."""
    fields: dict[Span, t.Field] = field(default_factory=dict)
    """The field at each key that sets one and each access that reads one."""
    origins: dict[Span, Origin] = field(default_factory=dict)
    uses: dict[Span, Target] = field(default_factory=dict)
    """What each name that was evaluated refers to."""
    declared: list[Declared] = field(default_factory=list)
    expansions: list[Expansion] = field(default_factory=list)
    """Those of its module calls, also the calls that declare nothing. Holding them lets equal calls share them."""
    provider_requests: list[ProviderRequest] = field(default_factory=list)
    fingerprints: Mapping[Fingerprint, bool] = field(default_factory=dict)
    """Those of the anonymous resources that it declares, each with whether the project's release certainly uses it."""
    count: int = 0
    """The resources and module instances that it expands to."""
    refused: bool = False
    """It is past a limit or could not be checked, or calls something that is so. Nothing expands it again."""
    undetermined: bool = False
    """What it declares hangs on something that is not known, such as a condition or an iterable."""
    add_details: Callable[[], None] | None = None
    """Set while the records by span lack those of reused parts. Only editor features and counts need them."""

    def complete(self) -> Self:
        """These Facts, with all their records by span."""
        if self.add_details:
            self.add_details()
            self.add_details = None
        return self

    @property
    def value(self) -> Value:
        """The meaning of a binding or an output, and a failed value for any other unit."""
        return self.meaning if isinstance(self.meaning, Value) else FAILED

    def refuse(self) -> None:
        """Drop what it declares. Why has been reported."""
        self.declared, self.count, self.undetermined, self.refused = [], 0, True, True

    def checked_flows(self) -> int:
        """How many written values have a tick."""
        return sum(record.is_leaf and is_success(record.outcome) for record in self.flows.values())
