"""Completion of the directory that a `source` string names."""

from collections import deque
from collections.abc import Iterator
from os.path import relpath
from pathlib import Path

from carina_analysis.ide.completion.draft import Draft
from carina_analysis.ide.completion.items import Completions, Item, ItemCollector, Kind, TypedText
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.syntax import tree
from carina_analysis.workspace.files import list_directory, real

_LEVELS_UP, _LEVELS_DOWN = 6, 3
_MOST_CONFIGURATIONS, _MOST_LISTINGS = 100, 400
_NEEDS_ESCAPE = frozenset("'\"\\$")


def sources(draft: Draft, node: tree.String, of_upstream: bool) -> Completions:
    text, start, offset = draft.document.text, draft.base + node.start + 1, draft.offset
    written, here = text[start:offset], draft.path.parent
    is_closed = draft.chunk.text[node.end - 1] == draft.chunk.text[node.start]
    rest = text[offset : draft.end_of(node) - 1] if is_closed else ""
    parent, slash, segment = written.rpartition("/")
    word = TypedText((offset - len(segment), offset + len(rest.partition("/")[0])), segment)
    collector = ItemCollector(word, TypedText((start, offset + len(rest)), written))
    if of_upstream:
        nearby = (Path(relpath(directory, here)).as_posix() for directory in _configurations(here))
        collector.add(Item(name, Kind.DIRECTORY, Rank.CHOICE, qualified=True) for name in filter(_is_plain, nearby))
    if slash:
        below = [path.name for path in list_directory(here / (parent + slash)).subdirectories]
        collector.add(Item(name, Kind.DIRECTORY, Rank.FITS) for name in filter(_is_plain, below))
    if not slash or set(parent.split("/")) == {".."}:
        steps = ("../",) if slash else ("./", "../")
        collector.add(Item(step, Kind.DIRECTORY, Rank.LEAD, continues=True) for step in steps)
    return collector.result()


def _is_plain(name: str) -> bool:
    return name.isprintable() and _NEEDS_ESCAPE.isdisjoint(name)


def _configurations(here: Path) -> Iterator[Path]:
    """The directories with sources around `here`, the nearest first, from a bounded number of directories."""
    seen, found = {here}, 0
    for top in here.parents[:_LEVELS_UP]:
        pending = deque([(top, 0)])
        while pending:
            if len(seen) > _MOST_LISTINGS or found == _MOST_CONFIGURATIONS:
                return
            directory, depth = pending.popleft()
            if real(directory) in seen:
                continue
            seen.add(real(directory))
            listing = list_directory(directory)
            pending += [(below, depth + 1) for below in listing.subdirectories if depth < _LEVELS_DOWN]
            if listing.sources:
                found += 1
                yield directory
