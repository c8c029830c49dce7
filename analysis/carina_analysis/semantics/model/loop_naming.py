"""Whether the instances of `let v = for x in list` are numbered, as `v[0]`, or keyed, as `v.web`.

Releases differ in this and no version number tells them apart, so each loop goes by what the project shows of it.
"""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from carina_analysis.typesystem.values import Step


class LoopNaming(Enum):
    """How the instances of a list loop are told apart."""

    NUMBERED = auto()
    KEYED = auto()


class ClueKind(Enum):
    """What a statement can show about list loops."""

    LIST_LOOP = auto()
    """The name is that of a list loop. `detail` is the name that it loops over, if that is a bare one."""
    NUMBER_SUBSCRIPT = auto()
    STRING_SUBSCRIPT = auto()
    NO_KEYS = auto()
    """The name is that of a list, or of a loop over one, whose elements cannot be keys."""
    MOVED_TO = auto()
    """The name is the `to` of a `moved` block."""


class LoopClue(NamedTuple):
    """Something that a statement shows about list loops."""

    kind: ClueKind
    name: str
    detail: str = ""


class NameTree(Struct, frozen=True, cache_hash=True, dict=True):
    """A set of instance names, such as `app.queues[0]`, as a tree of their steps."""

    branches: "frozenset[tuple[Step, NameTree]]" = frozenset()

    @staticmethod
    def of(names: Iterable[tuple[Step, ...]]) -> "NameTree":
        rests: defaultdict[Step, list[tuple[Step, ...]]] = defaultdict(list)
        for name in filter(None, names):
            rests[name[0]].append(name[1:])
        if not rests:
            return NO_NAMES
        return NameTree(frozenset((step, NameTree.of(names)) for step, names in rests.items()))

    @cached_property
    def children(self) -> "dict[Step, NameTree]":
        return dict(self.branches)

    def below(self, *steps: Step) -> "NameTree":
        """The rest of the names that start with these steps."""
        tree = self
        for step in steps:
            tree = tree.children.get(step, NO_NAMES)
        return tree

    def names(self) -> list[tuple[Step, ...]]:
        return [(step, *rest) for step, tree in self.branches for rest in tree.names() or [()]]

    def naming_of(self, loop: str) -> LoopNaming | None:
        """How the instances of a loop are named here, if there are any."""
        steps = self.below(loop).children
        if not steps:
            return None
        return LoopNaming.KEYED if any(isinstance(step, str) for step in steps) else LoopNaming.NUMBERED

    def naming_of_nested(self, loop: str) -> LoopNaming | None:
        """How the instances of a loop are named inside any module instance here."""
        return self._nested_namings.get(loop)

    @cached_property
    def _nested_namings(self) -> dict[str, LoopNaming]:
        namings: dict[str, LoopNaming] = {}
        for tree in self.children.values():
            own = {str(step): naming for step in tree.children if (naming := tree.naming_of(str(step)))}
            for loop, naming in [*own.items(), *tree._nested_namings.items()]:
                if namings.get(loop) is not LoopNaming.NUMBERED:
                    namings[loop] = naming
        return namings


NO_NAMES = NameTree()


class LoopHistory(NamedTuple):
    """What a root knows of the list loops in one directory: in its own, or in one instance of a module."""

    moved_to: NameTree = NO_NAMES
    rows: NameTree = NO_NAMES
    usual: LoopNaming = LoopNaming.KEYED
    """For a loop of which nothing is known: how the project's other loops are named, or else the release's way."""

    def inside(self, *instance: Step) -> "LoopHistory":
        """The history of the module instance with this name."""
        return LoopHistory(self.moved_to.below(*instance), self.rows.below(*instance), self.usual)

    def inside_anonymous(self, alias: str) -> "LoopHistory":
        """The history of all calls of a module that have no `let`. Only the planner can tell them apart."""
        return LoopHistory(_below_generated(self.moved_to, alias), _below_generated(self.rows, alias), self.usual)


def _below_generated(tree: NameTree, alias: str) -> NameTree:
    """An anonymous call is named `alias_HASH`, or by older releases `_if0`, `_for0[1]` and the like."""
    names: list[tuple[Step, ...]] = []
    for step, below in tree.children.items():
        if str(step).startswith((f"{alias}_", "_if")):
            names += below.names()
        elif str(step).startswith("_"):
            names += [name[1:] for name in below.names()]
    return NameTree.of(names)
