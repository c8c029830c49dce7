"""Finding the configurations below a directory."""

from collections.abc import Iterator
from pathlib import Path

from carina_analysis.workspace.files import Listing, list_directory, real
from carina_analysis.workspace.watching import Watch


def walk(top: Path, seen: set[Path], watch: Watch | None = None) -> Iterator[tuple[Path, Listing]]:
    """Each directory from `top` down that is not in `seen`, with what it holds. Links may form loops."""
    pending = [top]
    seen.add(top)
    while pending:
        directory = pending.pop()
        if watch is not None:
            watch.add(directory)
        listing = list_directory(directory)
        below = [path for path in dict.fromkeys(map(real, listing.subdirectories)) if path not in seen]
        seen.update(below)
        pending += reversed(below)
        yield directory, listing
