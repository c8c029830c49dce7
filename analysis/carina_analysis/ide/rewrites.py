"""Changes to several files, and a workspace in which to try them out."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from carina_analysis.semantics.api import Site
from carina_analysis.workspace.diagnostics import locate
from carina_analysis.workspace.workspace import Workspace


class RefusedError(Exception):
    """The message gives the user the reason."""


class Rewrite(NamedTuple):
    path: Path
    start: int
    end: int
    text: str


def rewrite(workspace: Workspace, site: Site, text: str) -> Rewrite:
    document = workspace.document(site.unit.path)
    assert document is not None
    base = document.start_of(site.unit.chunk)
    return Rewrite(site.unit.path, base + site.span[0], base + site.span[1], text)


def by_file(rewrites: Iterable[Rewrite]) -> dict[Path, list[Rewrite]]:
    found: dict[Path, list[Rewrite]] = {}
    for each in sorted(set(rewrites)):
        found.setdefault(each.path, []).append(each)
    return found


def rewritten(text: str, rewrites: Iterable[Rewrite]) -> str:
    """They must be in order."""
    pieces, position = [], 0
    for each in rewrites:
        pieces += [text[position : each.start], each.text]
        position = each.end
    return "".join(pieces) + text[position:]


@contextmanager
def trial(workspace: Workspace, rewrites: Iterable[Rewrite]) -> Iterator[Workspace]:
    """The workspace as it would be. It shares the schemas and states, and checks only what it is asked about."""
    copy, files = Workspace(workspace.options, lender=workspace), by_file(rewrites)
    # Rewritten files come last, since opening a file sets the text of its aliases too.
    for path in [*(workspace.sources.open_files - files.keys()), *files]:
        if document := workspace.document(path):
            copy.sources.open(path, rewritten(document.text, files.get(path, ())))
    try:
        yield copy
    finally:
        copy.discard()


def try_out(workspace: Workspace, copy: Workspace, rewrites: Iterable[Rewrite], directory: Path) -> None:
    """Makes one directory of a trial what these rewrites make of it, in place of those tried before."""
    files = by_file(rewrites)
    for path, document in workspace.sources.folder(directory).documents.items():
        if path in files or path in copy.sources.open_files:
            copy.sources.open(path, rewritten(document.text, files.get(path, ())))


def place(workspace: Workspace, site: Site) -> str:
    """For a message."""
    location = locate(workspace.sources, site)
    return f"{location.path.parent.name}/{location.path.name}:{location.start.line + 1}"
