"""From the JSON of an attribute or export to a `Stored` value."""

from typing import Any

from carina_analysis.state.json_files import BadFileError
from carina_analysis.state.model import Stored, StoredEnum
from carina_analysis.state.secrets import MARKER_PREFIXES, parse_marker
from carina_analysis.state.wire import FIRST_WITH_DOLLAR_TAGS

_INT_LIMIT = 2**63


def stored_entries(raw: dict[str, Any], version: int) -> dict[str, Stored]:
    """Attributes or exports by name. The names themselves are never tagged or escaped."""
    return {key: _stored(raw[key], version) for key in sorted(raw) if raw[key] is not None}


def _stored(raw: Any, version: int) -> Stored:
    if isinstance(raw, str):
        # Later versions tag their secrets, but can have kept an old marker as a string. It is a hash all the same.
        return parse_marker(raw) if raw.startswith(MARKER_PREFIXES) else raw
    if isinstance(raw, list):
        return [_stored(item, version) for item in raw if item is not None]
    if isinstance(raw, dict):
        if len(raw) == 1 and (tagged := _tagged(raw, version)) is not None:
            return tagged
        if version >= FIRST_WITH_DOLLAR_TAGS:
            raw = {key[1:] if key.startswith("$$") else key: part for key, part in raw.items()}
        return {key: _stored(raw[key], version) for key in sorted(raw) if raw[key] is not None}
    if isinstance(raw, int):
        return raw if -_INT_LIMIT <= raw < _INT_LIMIT else _nearest_float(raw)
    return float(raw)


def _nearest_float(number: int) -> float:
    try:
        return float(number)
    except OverflowError:
        raise BadFileError("holds a number that is out of range") from None


def _tagged(raw: dict[str, Any], version: int) -> Stored | None:
    has_dollar_tags = version >= FIRST_WITH_DOLLAR_TAGS
    match raw:
        case {"Enum": {"identity": {"kind": str()}, "api_value": str(api_value)}} if not has_dollar_tags:
            return StoredEnum(api_value)
        case {"$enum": {"api_value": str(api_value)}} if has_dollar_tags:
            return StoredEnum(api_value)
        case {"$secret": marker} if has_dollar_tags:
            return parse_marker(marker if isinstance(marker, str) else "")
    return None
