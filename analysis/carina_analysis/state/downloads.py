"""What the remote backends share: the outcomes of asking for a state, and the limits of receiving one."""

import time
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias


class Downloaded(NamedTuple):
    """The bytes of a state."""

    data: bytes
    etag: str | None


class Absent(NamedTuple):
    """The backend has confirmed that nothing is stored yet."""

    missing: str
    """What does not exist, for a message."""


class Unchanged:
    """The state is still the one whose ETag was sent."""


Outcome: TypeAlias = Downloaded | Absent | Unchanged


class DownloadError(Exception):
    """A state could not be downloaded. The text gives the cause, and never holds a credential."""


class Deadline:
    """The time by which one read must end."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    def remaining(self) -> float:
        """The seconds that are left. Raises `error()` if there are none."""
        seconds = self._end - time.monotonic()
        if seconds <= 0:
            raise self.error()
        return seconds

    def error(self) -> DownloadError:
        return DownloadError(f"no answer within {self._seconds:g} s")


CHUNK_BYTES = 64 * 1024


def receive(chunks: Iterable[bytes], deadline: Deadline, max_bytes: int, too_large: str) -> bytes:
    """Joins the chunks of a body, and stops at the deadline or the size limit. `too_large` is the latter's message."""
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > max_bytes:
            raise DownloadError(too_large)
        deadline.remaining()
    return bytes(data)
