"""Rewrites: replacements of text that an editor feature asks for, in any number of files."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from carina_analysis.jobs import pausing
from carina_analysis.semantics.api import Site
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.workspace.diagnostics import locate
from carina_analysis.workspace.files import real
from carina_analysis.workspace.workspace import Workspace


class RefusedError(Exception):
    """The refusal of an edit that could do harm. Its message gives the user the reason."""


class Rewrite(NamedTuple):
    """New text for a span of a file."""

    path: Path
    start: int
    end: int
    text: str


def rewrite(workspace: Workspace, site: Site, text: str) -> Rewrite:
    """The rewrite that puts a text in the place of a site."""
    document = workspace.document(site.unit.path)
    assert document is not None
    base = document.start_of(site.unit.chunk)
    return Rewrite(site.unit.path, base + site.span[0], base + site.span[1], text)


def written(workspace: Workspace, site: Site, text: str) -> Rewrite:
    """The rewrite of a site, with lines that end as those of its file do."""
    document = workspace.document(site.unit.path)
    assert document is not None
    return rewrite(workspace, site, LINE_BREAK.sub(line_end(document.text), text))


def by_file(rewrites: Iterable[Rewrite]) -> dict[Path, list[Rewrite]]:
    """The distinct rewrites of each file, in order."""
    found: dict[Path, set[Rewrite]] = {}
    for each in pausing(rewrites):
        found.setdefault(each.path, set()).add(each)
    return {path: sorted(found[path]) for path in pausing(sorted(found))}


def rewritten(text: str, rewrites: Iterable[Rewrite]) -> str:
    """The text with these rewrites made. They must be in order."""
    pieces, position = [], 0
    for each in rewrites:
        pieces += [text[position : each.start], each.text]
        position = each.end
    return "".join(pieces) + text[position:]


def once_per_file(workspace: Workspace, rewrites: Iterable[Rewrite]) -> list[Rewrite]:
    """The distinct rewrites in order, with each linked file under one name: an open one, or else the real one."""

    def chosen(path: Path) -> Path:
        open_files = workspace.sources.open_files
        return min(workspace.aliases(path), key=lambda alias: (alias not in open_files, real(alias) != alias))

    files = by_file(rewrites)
    names = {path: chosen(path) for path in pausing(files)}
    renamed = by_file(each._replace(path=names[path]) for path in files for each in files[path])
    found = [each for own in renamed.values() for each in own]
    for first, second in pairwise(found):
        if first.path == second.path and second.start < first.end:
            raise RefusedError(f"The directories that share {short_name(first.path)} need different changes to it.")
    return found


def composed(middle: str, first: Sequence[Rewrite], second: Sequence[Rewrite]) -> list[Rewrite]:
    """Rewrites of one file that do what `first` and then `second` do. `middle` is the text between the two."""
    # Each step is a span of the middle text, by how much `first` has grown it, and what `second` does to it.
    steps: list[tuple[int, int, int, list[Rewrite]]] = [(each.start, each.end, 0, [each]) for each in second]
    shift = 0
    for each in first:
        growth = len(each.text) - (each.end - each.start)
        steps.append((each.start + shift, each.end + shift + growth, growth, []))
        shift += growth
    merged: list[tuple[int, int, int, list[Rewrite]]] = []
    for start, end, growth, inside in sorted(steps):
        if merged and start <= merged[-1][1]:
            last_start, last_end, last_growth, last_inside = merged.pop()
            merged.append((last_start, max(end, last_end), last_growth + growth, last_inside + inside))
        else:
            merged.append((start, end, growth, inside))
    found, shift = [], 0
    for start, end, growth, inside in merged:
        local = [each._replace(start=each.start - start, end=each.end - start) for each in inside]
        found.append(Rewrite(first[0].path, start - shift, end - shift - growth, rewritten(middle[start:end], local)))
        shift += growth
    return found


def line_end(text: str) -> str:
    """The line end that a text uses."""
    found = LINE_BREAK.search(text)
    return found[0] if found else "\n"


def short_name(path: Path) -> str:
    """A file as a message names it."""
    return f"{path.parent.name}/{path.name}"


def place(workspace: Workspace, site: Site) -> str:
    """The file and line of a site, as a message names them."""
    location = locate(workspace.sources, site)
    return f"{short_name(location.path)}:{location.start.line + 1}"
