"""Gathering what a project shows about the naming of its list loops."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from carina_analysis.semantics.incremental.directory import Directory
from carina_analysis.semantics.incremental.index import Index
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.graphs import reachable
from carina_analysis.semantics.model.loop_naming import ClueKind, LoopClue, LoopHistory, LoopNaming, NameTree
from carina_analysis.semantics.model.queries import Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.typesystem.values import Step

_STEP = re.compile(r"""\[(?P<number>[0-9]{1,9})\]|\[(?P<quote>['"]?)(?P<key>.*?)(?P=quote)\]|(?P<name>[^.\[]+)""")


def name_tree(names: Iterable[str]) -> NameTree:
    """The tree of instance names as a state or a `moved` block spells them."""
    return NameTree.of(map(_steps, names))


def written_loop_namings(index: Index) -> dict[str, LoopNaming]:
    """The naming of each list loop of a directory whose subscripts or elements show one."""
    namings = {}
    for loop in index.loop_clues(ClueKind.LIST_LOOP):
        numbering = (
            LoopClue(ClueKind.NUMBER_SUBSCRIPT, loop.name),
            LoopClue(ClueKind.NO_KEYS, loop.name),
            LoopClue(ClueKind.NO_KEYS, loop.detail),
        )
        if index.has_loop_clue(LoopClue(ClueKind.STRING_SUBSCRIPT, loop.name)):
            namings[loop.name] = LoopNaming.KEYED
        elif any(map(index.has_loop_clue, numbering)):
            namings[loop.name] = LoopNaming.NUMBERED
    return namings


def loop_history(root: Directory, rows: NameTree) -> LoopHistory:
    """What a root knows of its own list loops and of those in its modules."""

    def modules(directory: Directory) -> list[Directory]:
        if directory is not root:
            root.follow(directory)
        return directory.modules()

    with_loops = [each for each in reachable([root], modules) if each.index.loop_clues(ClueKind.LIST_LOOP)]
    if not with_loops:
        return LoopHistory()
    moved_to = _moved_to(frozenset(clue.name for clue in root.index.loop_clues(ClueKind.MOVED_TO)))
    shown = {naming for each in with_loops for naming in _shown_namings(each, each is root, moved_to, rows)}
    is_keyed = LoopNaming.KEYED in shown if shown else root.answer(Releases()).may_have(Feature.KEYED_LIST_LOOPS)
    return LoopHistory(moved_to, rows, LoopNaming.KEYED if is_keyed else LoopNaming.NUMBERED)


def _shown_namings(directory: Directory, is_root: bool, moved_to: NameTree, rows: NameTree) -> Iterator[LoopNaming]:
    written = written_loop_namings(directory.index)
    naming_in = NameTree.naming_of if is_root else NameTree.naming_of_nested
    for _, name, _ in directory.index.loop_clues(ClueKind.LIST_LOOP):
        if naming := written.get(name) or naming_in(moved_to, name) or naming_in(rows, name):
            yield naming


@lru_cache(maxsize=64)
def _moved_to(names: frozenset[str]) -> NameTree:
    return name_tree(names)


def _steps(name: str) -> tuple[Step, ...]:
    steps = [int(step["number"]) if step["number"] else step["name"] or step["key"] for step in _STEP.finditer(name)]
    return tuple(steps[: limits.NESTING])
