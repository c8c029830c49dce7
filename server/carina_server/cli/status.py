"""Exit statuses, which scripts depend on."""

from enum import IntEnum


class Status(IntEnum):
    """The exit status of a command."""

    FINE = 0
    FINDINGS = 1
    COULD_NOT_RUN = 2
