"""From a state file, or its bytes, to a `State`."""

from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import assert_never

from carina_analysis.state import wire
from carina_analysis.state.json_files import BadFileError, decode, read_file, validated
from carina_analysis.state.migration import migrate_row
from carina_analysis.state.model import EMPTY, NEWEST_VERSION, Note, Row, State, Unreadable, unreadable
from carina_analysis.state.values import stored_entries


class Part(Enum):
    """How much of a state is read."""

    WHOLE = auto()
    EXPORTS = auto()
    """All that is needed of an upstream. No row is decoded, so the state may be of any version."""


def read_state(path: Path, part: Part = Part.WHOLE) -> State | Unreadable:
    """The state in a file. A file that does not exist is `EMPTY`."""
    try:
        data = read_file(path)
    except BadFileError as error:
        return unreadable(f"{path.name} {error}")
    return EMPTY if data is None else decode_state(data, path.name, part)


def decode_state(data: bytes, name: str = "the state", part: Part = Part.WHOLE) -> State | Unreadable:
    """The state in these bytes. `name` is what messages call the file."""
    try:
        data = validated(data)
        header = decode(data, wire.Header)
        if reason := _why_too_new(header, part):
            return Unreadable("state_too_new", f"{name} {reason}")
        match part:
            case Part.WHOLE:
                return _whole_state(decode(data, wire.File), header.version)
            case Part.EXPORTS:
                exports = decode(data, wire.Exports).exports
                return State(header.version, exports=stored_entries(exports, header.version))
            case _:
                assert_never(part)
    except BadFileError as error:
        return unreadable(f"{name} {error}")


def _why_too_new(header: wire.Header, part: Part) -> str | None:
    # Without an `exports_version`, only the state's own version says how the exports are encoded.
    version_matters = part is Part.WHOLE or header.exports_version is None
    if version_matters and header.version > NEWEST_VERSION:
        return f"has version {header.version}, and carina-ls reads up to {NEWEST_VERSION}"
    if (header.exports_version or 0) > wire.NEWEST_EXPORTS_VERSION:
        return f"has exports version {header.exports_version}, and carina-ls reads up to {wire.NEWEST_EXPORTS_VERSION}"
    return None


def _whole_state(file: wire.File, version: int) -> State:
    migrated = (migrate_row(row, version) for row in file.resources)
    rows = tuple(row for row in migrated if row.identifier is not None or row.deposed or row.unsettled)
    state = State(version, rows, stored_entries(file.exports, version), tuple(_notes(rows)), file.carina_version)
    for row in rows:
        if state.row(*row.address.key) is not row:
            raise BadFileError(f"has two rows for {row.address}")
    return state


def _notes(rows: tuple[Row, ...]) -> Iterator[Note]:
    for row in rows:
        if row.unsettled:
            message = f"the state does not record a finished create of {row.address}, so the plan leaves it out"
            yield Note("state_unsettled", message, row.address)
