"""What has been read from the disk, so that a change can be noticed."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from carina_analysis.workspace.files import Signature, signature


def at_or_below(top: Path, paths: Iterable[Path]) -> list[Path]:
    """The paths that are `top` or lie below it. They are compared as text, since `is_relative_to` is too slow."""
    name = str(top)
    prefix = name.rstrip(os.sep) + os.sep
    return [path for path in paths if (text := str(path)) == name or text.startswith(prefix)]


class Watch:
    """A set of paths with how each looked when it was read, which tells whether it has changed since."""

    def __init__(self) -> None:
        self._signatures: dict[Path, Signature] = {}

    def add(self, path: Path) -> bool:
        """Call this before reading, so that a change in between is not missed. Returns whether the path exists."""
        self._signatures[path] = signature(path)
        return self._signatures[path] is not None

    def discard(self, path: Path) -> None:
        self._signatures.pop(path, None)

    def is_outdated(self, path: Path) -> bool:
        return path in self._signatures and signature(path) != self._signatures[path]

    def at_or_below(self, path: Path) -> list[Path]:
        return at_or_below(path, self._signatures)

    def keep(self, is_wanted: Callable[[Path], bool]) -> None:
        self._signatures = {path: known for path, known in self._signatures.items() if is_wanted(path)}

    def __iter__(self) -> Iterator[Path]:
        return iter(list(self._signatures))
