"""Each name written in a unit, with what it stands for.

The unit's scopes say what a name refers to, so dead and damaged code is covered. What follows a dot depends on the
value before it, which the Facts have.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple, assert_never

from carina_analysis.jobs import pause, pausing
from carina_analysis.semantics.api import (
    BUILTINS,
    Definition,
    DirectoryAnalysis,
    NameKey,
    Namespace,
    NameUse,
    Role,
    Site,
    Target,
    Unit,
)
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.projection import parts_of
from carina_analysis.typesystem.values import Span, Value


class OccurrenceKind(Enum):
    """Whether a name is declared or used where it is written."""

    DECLARATION = auto()
    USE = auto()
    ADDRESS = auto()
    """The binding that the `to` of a state block begins with."""


class Occurrence(NamedTuple):
    """One place where a name is written."""

    site: Site
    name: str
    targets: tuple[Target, ...]
    """None for an enum word, a built-in or an undefined name. Several for an output of one of several modules."""
    kind: OccurrenceKind = OccurrenceKind.USE


def occurrences(analysis: DirectoryAnalysis, unit: Unit) -> list[Occurrence]:
    """The names of a unit, in source order."""
    pause()
    if isinstance(unit.node, tree.Arguments | tree.Outputs):
        return []  # Their entries are units of their own.
    return _Reader(analysis, unit).read()


def binding_of(identity: str) -> str:
    """The binding that a resource's name in the state begins with: `lans` of `lans[0]` and of `lans.dev`."""
    return identity.partition(".")[0].partition("[")[0]


class _Reader:
    def __init__(self, analysis: DirectoryAnalysis, unit: Unit) -> None:
        self._analysis = analysis
        self._unit = unit
        self._facts = analysis.facts(unit)
        self._found: list[Occurrence] = []
        self._words = {finding.site.span for finding in self._facts.findings if finding.code == Code.ENUM_SHADOWED}
        """Enum values that a binding hides. Renaming the binding mends them, so they are no uses of it."""

    def read(self) -> list[Occurrence]:
        scopes = self._unit.scopes
        for name in {*scopes.declarations(), *_own_name(self._unit)}:
            self._add(span(name), name.text, [self._declaration(name)], OccurrenceKind.DECLARATION)
        for name, use in pausing(scopes.uses.items()):
            self._add(span(name), name.text, [self._target(name, use)])
        for node in pausing(tree.walk(self._unit.node)):
            self._members_in(node)
        return sorted(self._found, key=lambda found: found.site.span)

    def _members_in(self, node: tree.Node) -> None:
        """Add the names in a node that no scope resolves: outputs, exports, a module's arguments and addresses."""
        match node:
            case tree.Dotted():
                for before, segment in pairwise(node.segments):
                    self._member(span(segment), segment.text, self._facts.values.get((node.start, before.end)))
            case tree.Field():
                self._member(span(node.name), node.name.text, self._facts.values.get(span(node.target)))
            case tree.Index(index=tree.String(constant=str(name)) as index):
                self._quoted_member(index, name, self._facts.values.get(span(node.target)))
            case tree.Call():
                self._accessor(node.callee, node.arguments)
            case tree.Pipe():
                self._accessor(node.call.callee, (*node.call.arguments, node.value))
            case tree.ModuleCall():
                self._arguments(node)
            case tree.Attribute(key=tree.Key(text="to"), value=tree.Address() as address):
                self._address(address.name)

    def _add(
        self, where: Span, name: str, targets: Sequence[Target | None], kind: OccurrenceKind = OccurrenceKind.USE
    ) -> None:
        if name not in ("", "_"):
            distinct = tuple(dict.fromkeys(filter(None, targets)))
            self._found.append(Occurrence(Site(self._unit, where), name, distinct, kind))

    def _declaration(self, name: tree.Name) -> Target:
        """What the name of a declaration declares. An argument is the same thing to its own validations."""
        if name in _own_name(self._unit) and self._unit.declares:
            return Definition(self._analysis.directory, self._unit.declares[0])
        return Site(self._unit, span(name))

    def _declared(self, namespace: Namespace, name: str) -> Definition | None:
        key = NameKey(namespace, name)
        return Definition(self._analysis.directory, key) if self._analysis.index.declares(key) else None

    def _target(self, name: tree.Name, use: NameUse) -> Target | None:
        match use.role:
            case Role.TYPE:
                return self._declaration(use.local) if use.local else self._declared(Namespace.ALIAS, name.text)
            case Role.VALUE:
                return None if span(name) in self._words else self._binding(name, use)
            case Role.CALLEE:
                return self._callee(name, use)
            case _:
                assert_never(use.role)

    def _binding(self, name: tree.Name, use: NameUse) -> Target | None:
        if use.local:
            return self._declaration(use.local)
        namespace = use.scope.top_level_bindings
        if namespace and self._declared(namespace, name.text):
            return self._declared(Namespace.BINDING, name.text)
        return None

    def _callee(self, name: tree.Name, use: NameUse) -> Target | None:
        """A local hides a function only if it holds one, so the evaluator's choice counts where it made one."""
        if called := self._facts.uses.get(span(name)):
            return called
        if use.scope.is_condition or name.text in BUILTINS:
            return None
        return self._declared(Namespace.FUNCTION, name.text) or self._binding(name, use)

    def _accessor(self, callee: tree.Name, arguments: Sequence[tree.Expression]) -> None:
        """Add the `id` of `map('.id', instances)`."""
        match callee.text, arguments:
            case "map", [tree.String(constant=str(field)) as accessor, collection] if field.startswith("."):
                whole = self._facts.values.get(span(collection))
                self._quoted_member(accessor, field[1:], *(parts_of(whole) if whole else ()))

    def _member(self, where: Span, name: str, *owners: Value | None, recorded: Span | None = None) -> None:
        targets = [target for owner in owners if owner for target in _members(owner, name)]
        if last := self._facts.uses.get(recorded or where):
            self._add(where, name, [*targets, last])
        elif targets:
            self._add(where, name, targets)

    def _quoted_member(self, text: tree.String, name: str, *owners: Value | None) -> None:
        if self._unit.chunk.text[text.end - 1 - len(name) : text.end - 1] == name:
            self._member((text.end - 1 - len(name), text.end - 1), name, *owners, recorded=span(text))

    def _arguments(self, call: tree.ModuleCall) -> None:
        imported = self._facts.values.get(span(call.module))
        module = imported and self._analysis.imported_module(imported.data)
        for key in [entry.key for entry in call.body.entries if not isinstance(entry, tree.Let)]:
            if module and key.text in module.parameters:
                targets = [
                    Definition(module.directory, NameKey(Namespace.BINDING, key.text)),
                    self._facts.uses.get(span(key)),
                ]
                self._add((key.start + key.quoted, key.end - key.quoted), key.text, targets)

    def _address(self, text: tree.String) -> None:
        name, start = binding_of(text.constant or ""), text.start + 1
        target = self._declared(Namespace.BINDING, name)
        if target and self._unit.chunk.text.startswith(name, start):
            self._add((start, start + len(name)), name, [target], OccurrenceKind.ADDRESS)


def _own_name(unit: Unit) -> list[tree.Name]:
    """The name that a unit declares at the top level, if it has one."""
    node = unit.node
    return [node.name] if isinstance(node, tree.Let | tree.Parameter | tree.Output | tree.Function | tree.Alias) else []


def _members(owner: Value, name: str) -> Iterator[Definition]:
    """The outputs or exports that `owner.name` can be."""
    match owner.data:
        case v.ModuleInstance(directory=directory):
            yield Definition(directory, NameKey(Namespace.ATTRIBUTE, name))
        case v.Upstream(directory=directory) if directory:
            yield Definition(directory, NameKey(Namespace.EXPORT, name))
        case v.Absent(otherwise=otherwise):
            yield from _members(otherwise, name)
        case v.Unknown(one_of=v.OneOf(container=None, choices=choices)):
            for choice in choices:
                yield from _members(choice, name)
