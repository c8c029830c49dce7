"""Each plugin's answers, in the user's cache directory under the plugin's SHA-256. Losing them only costs time."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec

from carina_analysis import caching
from carina_analysis.providers.plugins.answers import Answers


def load(digest: str) -> Answers | None:
    body = caching.read(_file(digest))
    try:
        return msgspec.json.decode(body, type=Answers) if body else None
    except msgspec.DecodeError:
        return None


def store(digest: str, answers: Answers) -> None:
    caching.write(_file(digest), msgspec.json.encode(answers))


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
    return caching.directory() / "plugins" / digest
