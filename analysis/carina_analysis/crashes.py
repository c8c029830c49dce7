"""Saying that carina-ls itself has failed."""

import logging
import traceback
from pathlib import Path

_log = logging.getLogger(__name__)


def describe_crash(error: Exception) -> str:
    """The message of an `internal-error`. It leaves out the exception's text, which may quote a secret."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = f"{type(error).__name__} in {Path(frame.filename).name}:{frame.lineno}"
    _log.debug("%s\n%s", place, "".join(traceback.format_tb(error.__traceback__, limit=-20)))
    return f"carina-ls failed here ({place}), so this is not checked; the bug is ours, please report it"
