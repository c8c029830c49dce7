"""From a state file, or its bytes, to a `State`."""

from collections.abc import Iterator
from pathlib import Path

from carina_analysis.state import wire
from carina_analysis.state.json_files import BadFileError, decode, read_file, validated
from carina_analysis.state.migration import migrate_row
from carina_analysis.state.model import EMPTY, NEWEST_VERSION, Note, Row, State, Unreadable, unreadable
from carina_analysis.state.values import stored_entries


def read_state(path: Path) -> State | Unreadable:
    """The state in a file. A file that does not exist is `EMPTY`."""
    try:
        data = read_file(path)
    except BadFileError as error:
        return unreadable(f"{path.name} {error}")
    return EMPTY if data is None else decode_state(data, path.name)


def decode_state(data: bytes, name: str = "the state") -> State | Unreadable:
    """The state in these bytes. `name` is what messages call the file."""
    try:
        data = validated(data)
        header = decode(data, wire.Header)
        return _too_new(header, name) or _state(decode(data, wire.File), header.version)
    except BadFileError as error:
        return unreadable(f"{name} {error}")


def _too_new(header: wire.Header, name: str) -> Unreadable | None:
    for what, found, newest in (
        ("version", header.version, NEWEST_VERSION),
        ("exports version", header.exports_version or 0, wire.NEWEST_EXPORTS_VERSION),
    ):
        if found > newest:
            return Unreadable("state_too_new", f"{name} has {what} {found}, and carina-ls reads up to {newest}")
    return None


def _state(file: wire.File, version: int) -> State:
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
