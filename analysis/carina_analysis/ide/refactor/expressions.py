"""Expressions as refactorings see them: where one stands, what it needs from there, and which are alike."""

from collections.abc import Iterator
from typing import NamedTuple

from carina_analysis.ide.refactor.model import Selection
from carina_analysis.semantics.api import Site, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span

_HOLDERS = (tree.Let, tree.Attribute, tree.List, tree.Group, tree.Hole, tree.Branch, tree.Output, tree.Call)
"""Nodes in which an expression of any precedence may stand."""


class Placed(NamedTuple):
    """A node of a unit, with the nodes around it from the statement inward."""

    unit: Unit
    node: tree.Node
    around: tuple[tree.Node, ...]

    @property
    def site(self) -> Site:
        return Site(self.unit, span(self.node))

    @property
    def text(self) -> str:
        return self.unit.chunk.text[self.node.start : self.node.end]

    @property
    def parent(self) -> tree.Node | None:
        return self.around[-1] if self.around else None

    @property
    def key(self) -> str | None:
        """The key of the innermost entry that holds it."""
        return next((each.key.text for each in reversed(self.around) if isinstance(each, tree.Attribute)), None)

    @property
    def stands_alone(self) -> bool:
        """Whether no operator, access or loop header is applied to it."""
        return isinstance(self.parent, _HOLDERS)

    @property
    def is_in_directives(self) -> bool:
        return any(isinstance(each, tree.Block) and each.key.text == "directives" for each in self.around)

    @property
    def comments(self) -> list[str]:
        chunk = self.unit.chunk
        return [chunk.text[each.start : each.end] for each in chunk.comments if self._holds(each.start)]

    def inner(self, node: tree.Node) -> "Placed":
        return Placed(self.unit, node, (*self.around, self.node))

    def walk(self) -> Iterator["Placed"]:
        """It and all that is inside it, in source order."""
        pending = [self]
        while pending:
            current = pending.pop()
            yield current
            pending += map(current.inner, reversed(tree.children(current.node)))

    def free_names(self) -> dict[str, tree.Name | None]:
        """The names that it takes from outside itself, each with the local that it means, if it means one."""
        uses = self.unit.scopes.uses
        inside = [(name, uses[name].local) for name in uses if self._holds(name.start)]
        return {name.text: local for name, local in inside if local is None or not self._holds(local.start)}

    def _holds(self, offset: int) -> bool:
        return self.node.start <= offset < self.node.end


def statement_of(unit: Unit) -> Placed:
    return Placed(unit, unit.node, ())


def placed_at(unit: Unit, start: int, end: int) -> list[Placed]:
    """The nodes of a unit that hold `start:end`, from the statement inward."""
    nodes = [node for node in tree.nodes_at(unit.node, start) if node.end >= end]
    return [Placed(unit, node, tuple(nodes[:depth])) for depth, node in enumerate(nodes)]


def selected_nodes(selection: Selection) -> list[Placed]:
    """The nodes that hold all of a selection, from the statement inward."""
    cursor = selection.cursor
    return placed_at(cursor.unit, cursor.offset, selection.end - cursor.base) if cursor else []


def declares(node: tree.Node) -> bool:
    """Whether a node is or holds a resource, a call or another declaration, and so is more than a value."""
    return any(isinstance(each, tree.Declaration) for each in tree.walk(node))


def is_alike(one: object, other: object) -> bool:
    """Whether two nodes differ in nothing but white space and comments."""
    if isinstance(one, tree.Node) and isinstance(other, tree.Node):
        return type(one) is type(other) and is_alike(tree.details(one), tree.details(other))
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(is_alike, one, other))
    return one == other
