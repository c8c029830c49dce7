"""The cache: files that only save time. One that is missing, damaged or cannot be written is no error."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

DIRECTORY_VARIABLE = "CARINA_LS_CACHE_DIR"


def directory() -> Path:
    """Where everything is cached: `$CARINA_LS_CACHE_DIR`, or else the user's cache directory."""
    return Path(os.environ.get(DIRECTORY_VARIABLE) or user_cache_path("carina-ls", appauthor=False))


def read(file: Path) -> bytes | None:
    """The body of an entry, or None if it is missing or fails its checksum."""
    try:
        expected, _, body = file.read_bytes().partition(b"\n")
    except OSError:
        return None
    return body if expected == _checksum(body) else None


def write(file: Path, body: bytes) -> None:
    """Stores an entry, so that a reader sees the whole of it or none of it."""
    draft = file.with_name(f"{os.urandom(8).hex()}.tmp")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_bytes(_checksum(body) + b"\n" + body)
        draft.replace(file)
    except OSError:
        with suppress(OSError):
            draft.unlink()


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()
