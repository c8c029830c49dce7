"""The names that are in scope at a cursor, without checking a whole directory to learn what they hold."""

from collections.abc import Iterator
from itertools import pairwise

from carina_analysis.ide.cursor import Cursor
from carina_analysis.semantics.api import MeaningOf, NameKey, Namespace, Unit, handle
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

_MOST_CHECKS = 40


class VisibleNames:
    def __init__(self, cursor: Cursor) -> None:
        self.locals = {name.text: cursor.facts.values.get(span(name), v.FAILED) for name in _local_names(cursor.nodes)}
        self.incomplete = False
        """Something was left out to save time."""
        self._analysis = cursor.analysis
        self._own = cursor.unit.defines
        self._sealed = _is_sealed(cursor.nodes)
        self._last_check = cursor.analysis.checks + _MOST_CHECKS

    def value(self, name: str) -> Value | None:
        if name in self.locals or self._sealed:
            return self.locals.get(name)
        meaning = self._analysis.answer(MeaningOf(NameKey(Namespace.BINDING, name)))
        return meaning if isinstance(meaning, Value) else None

    def bindings(self) -> Iterator[tuple[str, Unit]]:
        """Those at the top level, except the enclosing one and its users, which would close a cycle."""
        index, own = self._analysis.index, self._own
        for name in () if self._sealed else index.names(Namespace.BINDING):
            key = NameKey(Namespace.BINDING, name)
            if key != own and name not in self.locals and (unit := index.first(key)) and own not in unit.dependencies:
                yield name, unit

    def quick_value(self, name: str, unit: Unit) -> Value | None:
        """Of the bindings that still wait to be checked, only a few are checked now."""
        if not self._analysis.is_dirty(unit) or self._analysis.checks < self._last_check:
            return self.value(name)
        outline = self.outline(name, unit)
        self.incomplete |= outline is None
        return outline

    def outline(self, name: str, unit: Unit) -> Value | None:
        """A resource as its type alone describes it."""
        if (node := resource_of(unit)) is None:
            return None
        schema = self._analysis.profile.schemas.resource(node.type.text, node.read)
        return handle(v.ResourceHandle((name,), node.type.text, schema, node.read, v.entries({})))


def resource_of(unit: Unit) -> tree.Resource | None:
    node = unit.node
    return node.value if type(node) is tree.Let and type(node.value) is tree.Resource else None


def _local_names(nodes: list[tree.Node]) -> Iterator[tree.Name]:
    """From the outermost in, so that an inner one shadows."""
    for parent, child in pairwise(nodes):
        if isinstance(parent, tree.For) and child is parent.body:
            yield from (name for name in parent.variables if name.text != "_")
        elif isinstance(parent, tree.Function) and child is parent.body:
            yield from (parameter.name for parameter in parent.parameters)
        elif isinstance(parent, tree.Body | tree.Branch):
            lets = (each for each in tree.children(parent) if isinstance(each, tree.Let))
            yield from (let.name for let in lets if let.end <= child.start and let.name.text not in ("", "_"))
    yield from _validated(nodes)


def _validated(nodes: list[tree.Node]) -> list[tree.Name]:
    """The argument whose `validation` block this is."""
    triples = zip(nodes, nodes[1:], nodes[2:], strict=False)
    return [
        owner.name
        for owner, body, entry in triples
        if isinstance(owner, tree.Parameter) and body is owner.body and isinstance(entry, tree.Block)
    ]


def _is_sealed(nodes: list[tree.Node]) -> bool:
    return bool(nodes) and (isinstance(nodes[0], tree.Function) or bool(_validated(nodes)))
