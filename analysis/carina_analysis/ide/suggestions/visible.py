"""The names that are in scope at a cursor, without checking a whole directory to learn what they hold."""

from collections import defaultdict
from collections.abc import Iterator

from carina_analysis.ide.cursor import Cursor
from carina_analysis.semantics.api import MeaningOf, NameKey, Namespace, Unit, handle, reachable
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

_MOST_CHECKS = 40


class VisibleNames:
    """The locals and top-level bindings that the scope at a cursor sees, with their values."""

    def __init__(self, cursor: Cursor) -> None:
        scope, values = cursor.scope, cursor.facts.values
        declarations = scope.locals_at(cursor.offset)
        self.locals = {text: values.get(span(name), v.FAILED) for text, name in declarations.items() if text != "_"}
        self.incomplete = False
        """Something was left out to save time."""
        self._analysis = cursor.analysis
        self._own = cursor.unit.defines
        self._namespace = scope.top_level_bindings
        self._last_check = cursor.analysis.checks + _MOST_CHECKS

    def value(self, name: str) -> Value | None:
        """The value of a name, or None if none of that name is visible."""
        if name in self.locals:
            return self.locals[name]
        if not self.sees(name):
            return None
        meaning = self._analysis.answer(MeaningOf(NameKey(Namespace.BINDING, name)))
        return meaning if isinstance(meaning, Value) else None

    def sees(self, name: str) -> bool:
        """Whether a name is a local, or a top-level binding that is visible here."""
        if name in self.locals:
            return True
        return self._namespace is not None and self._analysis.index.declares(NameKey(self._namespace, name))

    def bindings(self) -> Iterator[tuple[str, Unit]]:
        """The visible top-level bindings, except the enclosing one and its users, which would close a cycle."""
        if self._namespace is None:
            return
        index, users = self._analysis.index, self._users()
        for name in index.names(self._namespace):
            key = NameKey(Namespace.BINDING, name)
            if key not in users and name not in self.locals and (unit := index.first(key)):
                yield name, unit

    def _users(self) -> set[NameKey]:
        """The enclosing binding, and all that depend on it, directly or not."""
        index, own = self._analysis.index, self._own
        if own is None or not index.is_used(own):
            return {own} if own else set()
        users: defaultdict[NameKey, list[NameKey]] = defaultdict(list)
        for name in index.names(Namespace.BINDING):
            key = NameKey(Namespace.BINDING, name)
            for unit in index.declaring(key):
                for used in unit.dependencies:
                    users[used].append(key)
        return set(reachable([own], users.__getitem__))

    def quick_value(self, name: str, unit: Unit) -> Value | None:
        """The value of a binding. Of those that still wait to be checked, only a few are checked now."""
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
