"""The backend lock: the file in which `carina init` records a directory's backend."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from carina_analysis.state.backend import S3, Backend, backend_of
from carina_analysis.state.json_files import BadFileError, decode, read_file, validated
from carina_analysis.state.model import Unreadable, unreadable

LOCK_FILES = ("carina-backend.lock", ".carina/backend-lock.json")
"""Where Carina looks for the lock, in order. Early releases wrote the second."""


class BackendLock(Struct, frozen=True):
    """What a directory's lock says."""

    file: str
    """Which of `LOCK_FILES` it is."""
    backend: Backend | Unreadable


class _LockJson(Struct):
    backend_type: str
    attributes: dict[str, Any]


def read_lock(directory: Path) -> BackendLock | None:
    """The directory's lock, or None if it has none."""
    for file in LOCK_FILES:
        try:
            data = read_file(directory / file)
            if data is None:
                continue
            lock = decode(validated(data), _LockJson)
        except BadFileError as error:
            return BackendLock(file, unreadable(f"{file} {error}"))
        backend = backend_of(lock.backend_type, lock.attributes, directory)
        if isinstance(backend, Unreadable):
            backend = unreadable(f"{file}: {backend.message}")
        return BackendLock(file, backend)
    return None


def backend_in_use(lock: BackendLock | None, written: Backend | Unreadable) -> Backend | Unreadable:
    """The backend that Carina plans a directory against: the locked one, whatever the sources say now."""
    if lock is None:
        return written
    locked = lock.backend
    if isinstance(locked, S3) and isinstance(written, S3) and locked.bucket == written.bucket:
        # Carina of August locks a region that is written as an enum word as null.
        return replace(locked, region=locked.region or written.region)
    return locked
