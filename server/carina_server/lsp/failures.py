"""Keeps a fault in background work from spreading or repeating."""

import logging
import traceback
from collections.abc import Callable

log = logging.getLogger(__name__)

_MOST_FAILURES = 10


class Failures:
    """Logs each place that fails once, and tells the user of the first, lest a file pass for clean."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._seen: set[tuple[str, int | None]] = set()

    def report(self, doing: str, error: Exception) -> None:
        frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
        if not self._seen:
            self._tell(f"carina-ls failed while {doing}, so findings may be missing. Its log has the details.")
        if (place := (frame.f_code.co_filename, line)) not in self._seen:
            self._seen.add(place)
            log.error("Failed while %s", doing, exc_info=error)


class FailureCount:
    """How often a job has failed in a row. One that keeps failing is given up until something changes."""

    def __init__(self) -> None:
        self._failures = 0

    @property
    def is_too_high(self) -> bool:
        return self._failures >= _MOST_FAILURES

    def record(self) -> None:
        self._failures += 1

    def reset(self) -> None:
        self._failures = 0
