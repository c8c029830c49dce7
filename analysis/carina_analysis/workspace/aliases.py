"""Which paths lead to the same file."""

from pathlib import Path

from carina_analysis.workspace.files import Identity, identity


class Aliases:
    """Known paths, grouped by the file that each leads to."""

    def __init__(self) -> None:
        self._identities: dict[Path, Identity] = {}
        self._paths: dict[Identity, set[Path]] = {}

    def of(self, path: Path) -> list[Path]:
        """`path` and the known paths of the same file, in order."""
        file = self._identities.get(path) or identity(path)
        return sorted({path, *self._paths.get(file, ())})

    def is_linked(self, path: Path) -> bool:
        """Whether `path` is a link, or a known link leads to it."""
        return self._identities.get(path, path) != path or len(self.of(path)) > 1

    def is_link_target(self, path: Path) -> bool:
        """Whether a known symbolic link in another directory leads to `path`."""
        return any(link.parent != path.parent for link in self._paths.get(path, ()))

    def update(self, path: Path) -> bool:
        """Look up where a path leads now. Returns whether it was known to lead elsewhere."""
        before, file = self._identities.get(path), identity(path)
        if file != before:
            self.discard(path)
            self._identities[path] = file
            self._paths.setdefault(file, set()).add(path)
        return before is not None and file != before

    def discard(self, path: Path) -> None:
        if (file := self._identities.pop(path, None)) is not None:
            self._paths[file].discard(path)
            if not self._paths[file]:
                del self._paths[file]
