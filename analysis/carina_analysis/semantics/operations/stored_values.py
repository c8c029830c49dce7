"""State files as a stage that supplies values."""

from collections.abc import Callable
from pathlib import Path

from carina_analysis.semantics.operations.compute import recompute
from carina_analysis.state.model import Row, State, Stored, StoredEnum, StoredSecret
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.equality import still_holds
from carina_analysis.typesystem.operations import Operation
from carina_analysis.typesystem.projection import Projection, project
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Refuted


def from_stored(stored: Stored, type_: t.Type = t.ANY, hashed: Callable[[StoredSecret], v.Data] | None = None) -> Value:
    """The value that a state's JSON stands for.

    The type only tells a duration, which is stored as seconds, from a number. A secret is unknown, or `hashed`.
    """

    def inner(step: v.Step, part: Stored) -> Value:
        found = project(type_, step)
        return from_stored(part, found.type if isinstance(found, Projection) else t.ANY, hashed)

    match stored:
        case bool():
            return Value(v.Boolean(stored))
        case int():
            options = t.members(type_)
            timed = t.DURATION in options and not any(isinstance(option, t.Int | t.Float) for option in options)
            return Value(v.Seconds(stored) if timed else v.Integer(stored))
        case float():
            return Value(v.Real(stored))
        case str() | StoredEnum():
            return Value(v.Text(stored if isinstance(stored, str) else stored.api_value))
        case StoredSecret():
            return Value(hashed(stored) if hashed else v.Unknown(t.Reason.SECRET_HASH), secret=True)
        case list():
            return Value(v.items(inner(index, part) for index, part in enumerate(stored)))
        case dict():
            return Value(v.entries({name: inner(name, part) for name, part in stored.items()}))


def stored_at(stored: Stored, path: tuple[v.Step, ...]) -> Stored | None:
    for step in path:
        if isinstance(stored, dict) and step in stored:
            stored = stored[str(step)]
        elif isinstance(stored, list) and isinstance(step, int) and step < len(stored):
            stored = stored[step]
        elif not isinstance(stored, StoredSecret):
            return None
    return stored


class StoredValues:
    """The environment in which `resolve` discharges obligations: a configuration's own state and its upstreams'."""

    def __init__(self, directory: Path, state_of: Callable[[Path], State | None]) -> None:
        self._directory = directory
        self._state_of = state_of

    def supply(self, reference: v.Reference, type_: t.Type) -> Value | None:
        found: Stored | None = None
        if isinstance(reference.stored, v.StoredExports):
            state = self._state_of(Path(reference.stored.directory))
            found = stored_at(dict(state.exports), reference.path) if state else None
        elif reference.stored and (row := self._row(reference.address, reference.stored)):
            found = stored_at(dict(row.attributes), reference.path)
        return None if found is None else from_stored(found, type_)

    def compute(self, operation: Operation, operands: tuple[Value, ...]) -> Value | Refuted:
        return recompute(operation, operands)

    def _row(self, address: v.Address, stored: v.StoredRow) -> Row | None:
        """A resource's row; None if it has none, or will be replaced by one with other values."""
        provider, _, type_name = stored.type_name.partition(".")
        state = self._state_of(self._directory)
        row = state.row(provider, type_name, ".".join(address)) if state else None
        if row is None or row.identifier is None:
            return None
        for field, value in stored.create_only:
            if field.name not in row.attributes:
                if not field.write_only:
                    return None
            elif not still_holds(value, from_stored(row.attributes[field.name], field.type), field.type):
                return None
        return row
