"""Values as an apply would store them."""

from collections.abc import Mapping

from carina_analysis.plan.assumed.placeholders import digest
from carina_analysis.plan.model import ExportValues, PlanValue
from carina_analysis.plan.values.display import SECRET, display_key, expression, plain
from carina_analysis.state.model import LEAF, EachItem, Explicit, Fields, Placeholder, Stored, StoredEnum, StoredSecret
from carina_analysis.state.secrets import hash_secret
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value


def to_stored(value: Value) -> Stored:
    """A value with each secret hashed. A part that is still unknown gets a placeholder that no origin has."""
    data = value.data
    if value.secret:
        return StoredSecret(None) if v.first_unknown(value) else hash_secret(plain(value))
    if isinstance(data, v.Entries):
        return to_stored_entries(dict(data.pairs()))
    if isinstance(data, v.Items):
        return [to_stored(part) for part in data.parts if not isinstance(part.data, v.Nothing)]
    if not isinstance(data, v.Scalar):
        return Placeholder(digest("pending", expression(value)), expression(value))
    scalar: bool | int | float | str = plain(value)
    return StoredEnum(str(scalar)) if isinstance(data, v.Member | v.Word) else scalar


def to_stored_entries(values: Mapping[str, Value]) -> dict[str, Stored]:
    return {name: to_stored(values[name]) for name in sorted(values) if not isinstance(values[name].data, v.Nothing)}


def packed(exports: Mapping[str, Stored]) -> ExportValues:
    """Exports as the plain JSON that a plan may hold, without the hashes of secrets."""
    return ExportValues({name: _packed(stored) for name, stored in exports.items()})


def unpacked(exports: ExportValues) -> dict[str, Stored]:
    return {name: _unpacked(value) for name, value in exports.values.items()}


def _packed(stored: Stored) -> PlanValue:
    match stored:
        case Placeholder():
            return {"$unknown": stored.expression, "$origin": str(stored)}
        case StoredSecret():
            return dict(SECRET)
        case StoredEnum():
            return {"$enum": stored.api_value}
        case list():
            return list(map(_packed, stored))
        case dict():
            return {display_key(name): _packed(part) for name, part in stored.items()}
    return stored


def _unpacked(value: PlanValue) -> Stored:
    match value:
        case {"$unknown": shown, "$origin": origin}:
            return Placeholder(origin, shown)
        case {"$secret": True}:
            return StoredSecret(None)
        case {"$enum": api_value}:
            return StoredEnum(api_value)
        case list():
            return list(map(_unpacked, value))
        case dict():
            return {name.removeprefix("$"): _unpacked(part) for name, part in value.items()}
    scalar: Stored = value
    return scalar


def all_written(stored: Stored) -> Explicit:
    """The record that the user wrote all of a value, and the cloud added nothing."""
    if isinstance(stored, dict):
        return Fields({name: all_written(part) for name, part in stored.items()})
    return EachItem(tuple(map(all_written, stored))) if isinstance(stored, list) else LEAF
