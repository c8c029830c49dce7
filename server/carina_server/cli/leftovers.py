"""The temporary files beside sources: their names, and the removal of those that a killed process has left."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from carina_analysis.workspace.files import real

SUFFIX = ".tmp"
_PREFIX = ".carina-ls-"
_LONGEST_USE = 60
"""Seconds. Another process may still be at work on a younger one."""


def prefix_for(target: Path) -> str:
    return f"{_PREFIX}{crc32(os.fsencode(target.name)):08x}-"


def remove_leftovers(paths: Iterable[Path]) -> None:
    """Remove the temporary files of these files, and any old one beside them."""
    prefixes: dict[Path, list[str]] = {}
    for target in map(real, paths):
        prefixes.setdefault(target.parent, []).append(prefix_for(target))
    for directory, own in prefixes.items():
        for file in directory.glob(f"{_PREFIX}*{SUFFIX}"):
            with suppress(OSError):
                if file.name.startswith(tuple(own)) or time.time() - file.stat().st_mtime > _LONGEST_USE:
                    file.unlink()
