"""Each plugin's answers, in the user's cache directory under the plugin's SHA-256. Losing them only costs time."""

import hashlib
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from carina_analysis.providers.plugins.answers import Answers

DIRECTORY_VARIABLE = "CARINA_LS_CACHE_DIR"


def load(digest: str) -> Answers | None:
    try:
        checksum, _, body = _file(digest).read_bytes().partition(b"\n")
        return msgspec.json.decode(body, type=Answers) if checksum == _checksum(body) else None
    except (OSError, msgspec.DecodeError):
        return None


def store(digest: str, answers: Answers) -> None:
    """A reader sees the whole of an entry or none of it."""
    file, body = _file(digest), msgspec.json.encode(answers)
    draft = file.with_name(f"{uuid.uuid4().hex}.tmp")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(_checksum(body) + b"\n" + body)
        draft.replace(file)
    except OSError:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def claim(digest: str) -> Iterator[None]:
    """Waits for any other process that is running the same plugin. If that one fails, all who waited go on at once."""
    with ExitStack() as held:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                lock = _file(digest).parent.with_name("locks") / digest
                lock.parent.mkdir(parents=True, exist_ok=True)
                file = held.enter_context(lock.open("w+b"))
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    fcntl.flock(file, fcntl.LOCK_SH)
        yield


def _file(digest: str) -> Path:
    return Path(os.environ.get(DIRECTORY_VARIABLE) or user_cache_path("carina-ls", appauthor=False), "plugins", digest)


def _checksum(body: bytes) -> bytes:
    return hashlib.sha256(body).hexdigest().encode()
