"""What has been read from the disk, so that a change can be noticed."""

from collections.abc import Iterator
from pathlib import Path

from carina_analysis.workspace.files import Signature, signature


class Watch:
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
        return (
            [path]
            if path.suffix and path in self._signatures
            else [p for p in self._signatures if p.is_relative_to(path)]
        )

    def __iter__(self) -> Iterator[Path]:
        return iter(list(self._signatures))
