"""Values arrive: the only place that substitutes them, and so the place where obligations run."""

from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Checked, FlowFinding, Obligation
from carina_analysis.typesystem.flow import Rules, flow
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Refuted

_ARRIVED = Rules(provenance=False)


class Environment(Protocol):
    """What a later stage knows."""

    def supply(self, reference: v.Reference, type_: t.Type) -> Value | None:
        """The value, if this stage has it. `type_` is what it is declared to be."""

    def compute(self, operation: str, operands: tuple[Value, ...]) -> Value | Refuted:
        """The result of a computation, unknown while an operand that it needs is."""


@dataclass(frozen=True)
class Resolved:
    """A value that holds no unknown and whose obligations have run. Only `resolve` makes one."""

    value: Value


@dataclass(frozen=True)
class Resolution:
    value: Resolved | Checked
    """Still `Checked`, with the obligations that are open, while any part is unknown."""
    findings: tuple[FlowFinding, ...]
    obligations: tuple[Obligation, ...]
    stage: str
    """Where values came from, in words; empty if none did."""


def resolve(checked: Checked, environment: Environment) -> Resolution:
    substitution = _Substitution(environment)
    findings: list[FlowFinding] = []
    obligations: list[Obligation] = []
    for obligation in checked.obligations:
        substitution.run(obligation, findings, obligations)
    value = substitution.fill(checked.value)
    result = Checked(value, checked.sink, obligations=tuple(obligations)) if v.first_unknown(value) else Resolved(value)
    return Resolution(result, tuple(findings), tuple(obligations), substitution.stage)


def discharge(obligation: Obligation, environment: Environment) -> Resolution:
    """Resolve just the part of a value that one obligation is about."""
    return resolve(Checked(obligation.value, obligation.sink, obligations=(obligation,)), environment)


class _Substitution:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._failure: Refuted | None = None
        self.stage = ""

    def run(self, obligation: Obligation, findings: list[FlowFinding], obligations: list[Obligation]) -> None:
        self._failure = None
        value, place = self.fill(obligation.value), obligation.place
        if value is obligation.value or obligation.reason is t.Reason.LATER:
            obligations.append(obligation)
            return
        # The facts have had their say. Now the value has.
        checked = flow(replace(value, written=None), obligation.sink, place.span, _ARRIVED, place.path)
        found = [(finding.code, finding.message) for finding in checked.findings if not finding.warning]
        failure = obligation.if_false if value.data == v.Boolean(False) else self._failure
        found += [(failure.code, failure.detail)] if failure else []
        for code, message in found:
            findings.append(FlowFinding(code, f"{message} (stage: {self.stage})", place, obligation.sink))
        undecided = value.data if obligation.if_false and isinstance(value.data, v.Unknown) else None
        waiting = next((still.reason for still in checked.obligations), undecided and undecided.reason)
        if waiting and waiting is not t.Reason.ERROR and not found:
            kept = obligation.reason in (t.Reason.EXPLICIT, t.Reason.BAD_SCHEMA, t.Reason.PROVIDER_RULE)
            reason = obligation.reason if kept or waiting is t.Reason.PARAMETER else waiting
            obligations.append(replace(obligation, value=value, reason=reason))

    def fill(self, value: Value) -> Value:
        """The value with all that the environment knows put in; the same object if that is nothing."""
        data = value.data
        if isinstance(data, v.Items | v.Entries):
            parts = self._fill_all(data.parts)
            return value if parts is data.parts else replace(value, data=replace(data, parts=parts), evidence=())
        if not isinstance(data, v.Unknown):
            return value
        found = self._follow(data, v.type_of(value))
        if found is None:
            return value
        still = isinstance(found.data, v.Unknown) and not v.failed(found)
        evidence = value.evidence if still and not found.evidence else found.evidence
        return replace(value, data=found.data, evidence=evidence, secret=value.secret or found.secret)

    def _follow(self, data: v.Unknown, type_: t.Type) -> Value | None:
        recipe = data.recipe
        if isinstance(recipe, v.Reference):
            found = self._environment.supply(recipe, type_)
            if found is not None:
                self.stage = "upstream state" if isinstance(recipe.stored, v.StoredExports) else "own state"
            return found
        if recipe is not None:
            if (operands := self._fill_all(recipe.operands)) is recipe.operands:
                return None
            result = self._environment.compute(recipe.operation, operands)
            if isinstance(result, Refuted):
                self._failure = result
                return v.FAILED
            return result
        if data.one_of and (choices := self._fill_all(data.one_of.choices)) is not data.one_of.choices:
            return Value(replace(data, one_of=replace(data.one_of, choices=choices)))
        return None

    def _fill_all(self, values: tuple[Value, ...]) -> tuple[Value, ...]:
        filled = tuple(map(self.fill, values))
        return values if all(new is old for new, old in zip(filled, values, strict=True)) else filled
