"""Exit statuses, which scripts depend on."""

from enum import IntEnum


class Status(IntEnum):
    FINE = 0
    FINDINGS = 1
    COULD_NOT_RUN = 2
