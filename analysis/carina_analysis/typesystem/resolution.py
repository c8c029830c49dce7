"""Putting in the values that a later stage knows, and running the obligations that waited for them."""

from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import FlowFinding, Obligation
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.flow_options import Rules
from carina_analysis.typesystem.operations import Operation
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Refuted

_ARRIVED = Rules(provenance=False)
_LASTING_REASONS = (t.Reason.EXPLICIT, t.Reason.BAD_SCHEMA, t.Reason.GUESSED_SCHEMA, t.Reason.PROVIDER_RULE)
"""Reasons that lie in the sink or the text, so that no value changes them."""


class Environment(Protocol):
    """What a later stage knows."""

    def supply(self, reference: v.Reference, type_: t.Type) -> Value | None:
        """The value, if this stage has it. `type_` is what it is declared to be."""

    def compute(self, operation: Operation, operands: tuple[Value, ...]) -> Value | Refuted:
        """The result of a computation, unknown while an operand that it needs is."""


@dataclass(frozen=True)
class Resolved:
    """A value with all that a later stage knows put in. It says nothing of whether the value fits anywhere."""

    value: Value
    stage: str
    """Where values came from, in words; empty if none did."""

    @property
    def is_known(self) -> bool:
        return v.first_unknown(self.value) is None


@dataclass(frozen=True)
class Discharge:
    """What came of running an obligation with the values of a later stage."""

    findings: tuple[FlowFinding, ...]
    obligations: tuple[Obligation, ...]
    """The obligation again, if a part of its value is still unknown."""
    is_met: bool
    """Whether the value has come, and fits."""
    stage: str
    """Where values came from, in words; empty if none did."""


def resolve(value: Value, environment: Environment) -> Resolved:
    """Put in what the environment knows of a value."""
    substitution = _Substitution(environment)
    return Resolved(substitution.fill(value), substitution.stage)


def discharge(obligation: Obligation, environment: Environment) -> Discharge:
    """Run a check that was put off, as far as the environment knows its value."""
    return _Substitution(environment).run(obligation)


class _Substitution:
    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._failure: Refuted | None = None
        self.stage = ""

    def run(self, obligation: Obligation) -> Discharge:
        value, place = self.fill(obligation.value), obligation.place
        if value is obligation.value or obligation.reason is t.Reason.LATER:
            return Discharge((), (obligation,), False, self.stage)
        # The evidence has been judged, so only the value is checked now.
        checked = flow(replace(value, written=None), obligation.sink, place.span, _ARRIVED, place.path)
        errors = [(finding.code, finding.message) for finding in checked.findings if not finding.warning]
        if failure := obligation.if_false if value.data == v.Boolean(False) else self._failure:
            errors.append((failure.code, failure.detail))
        suffix = f" (stage: {self.stage})"
        if errors:
            findings = tuple(FlowFinding(code, message + suffix, place, obligation.sink) for code, message in errors)
            return Discharge(findings, (), False, self.stage)
        warnings = tuple(
            FlowFinding(finding.code, finding.message + suffix, place, obligation.sink, warning=True)
            for finding in checked.findings
            if finding.code is Code.CONSTRAINT_VIOLATION
        )
        undecided = value.data if obligation.if_false and isinstance(value.data, v.Unknown) else None
        waiting = next((still.reason for still in checked.obligations), undecided and undecided.reason)
        if waiting is t.Reason.ERROR or v.failed(value):
            return Discharge(warnings, (), False, self.stage)
        if not waiting:
            return Discharge(warnings, (), True, self.stage)
        keeps_reason = obligation.reason in _LASTING_REASONS or waiting is t.Reason.PARAMETER
        remaining = replace(obligation, value=value, reason=obligation.reason if keeps_reason else waiting)
        return Discharge(warnings, (remaining,), False, self.stage)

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
