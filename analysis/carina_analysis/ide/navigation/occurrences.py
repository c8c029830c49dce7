"""Each name written in a unit, with what it stands for.

The Facts say that wherever the checker has looked. It skips some text, such as a repeated dependency or a misplaced
resource, and there the scopes of the tree decide, so that no use is ever missed.
"""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from carina_analysis.semantics.api import Definition, DirectoryAnalysis, NameKey, Namespace, Site, Target, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.projection import parts_of
from carina_analysis.typesystem.values import Span, Value


class OccurrenceKind(Enum):
    DECLARATION = auto()
    USE = auto()
    ADDRESS = auto()
    """The binding that the `to` of a state block begins with."""


class Occurrence(NamedTuple):
    site: Site
    name: str
    targets: tuple[Target, ...]
    """None for an enum word, a built-in or an undefined name. Several for an output of one of several modules."""
    kind: OccurrenceKind = OccurrenceKind.USE


def occurrences(analysis: DirectoryAnalysis, unit: Unit) -> list[Occurrence]:
    """In source order."""
    if isinstance(unit.node, tree.Arguments | tree.Outputs):
        return []  # Their entries are units of their own.
    return _Reader(analysis, unit).read()


def binding_of(identity: str) -> str:
    """`lans` of `lans[0]` and of `lans.dev`."""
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
        pending: list[tree.Node] = [self._unit.node]
        while pending:
            pending += self._visit(pending.pop())
        return sorted(self._found, key=lambda found: found.site.span)

    def _visit(self, node: tree.Node) -> Sequence[tree.Node]:
        """Returns the parts that are still to be visited. A `Name` among them is a reference."""
        match node:
            case tree.Name():
                self._reference(node, node)
            case tree.Dotted():
                self._reference(node.segments[0], node)
                for before, segment in zip(node.segments, node.segments[1:], strict=False):
                    self._member(span(segment), segment.text, self._facts.values.get((node.start, before.end)))
            case tree.Field():
                self._member(span(node.name), node.name.text, self._facts.values.get(span(node.target)))
                return [node.target]
            case tree.Index(index=tree.String(constant=str(name)) as index):
                self._quoted_member(index, name, self._facts.values.get(span(node.target)))
                return [node.target]
            case tree.Call() | tree.Pipe():
                return self._call(node)
            case tree.ModuleCall():
                self._arguments(node)
                return tree.children(node)
            case tree.Let() | tree.Parameter() | tree.Output() | tree.Function() | tree.Alias():
                self._declare(node.name, self._unit.declares[:1] if node is self._unit.node else ())
                for parameter in node.parameters if isinstance(node, tree.Alias) else ():
                    self._declare(parameter)
                return [node.type] if isinstance(node, tree.Alias) else tree.children(node)[1:]
            case tree.For():
                for variable in node.variables:
                    self._declare(variable)
                return [node.iterable, node.body]
            case tree.NamedType():
                self._type_name(node.name)
                return node.arguments
            case tree.Block(key=tree.Key(text="directives")):
                return [entry for entry in node.body.entries if not _holds_own_paths(entry)]
            case tree.Attribute(value=tree.Address() as address):
                self._address(address.name, is_declared=node.key.text == "to")
            case tree.Resource() | tree.Provider() | tree.Backend() | tree.FieldType() | tree.Address():
                return tree.children(node)[1:]
            case _:
                return tree.children(node)
        return ()

    def _add(
        self, where: Span, name: str, targets: Sequence[Target | None], kind: OccurrenceKind = OccurrenceKind.USE
    ) -> None:
        if name not in ("", "_"):
            distinct = tuple(dict.fromkeys(filter(None, targets)))
            self._found.append(Occurrence(Site(self._unit, where), name, distinct, kind))

    def _declare(self, name: tree.Name, keys: Sequence[NameKey] = ()) -> None:
        target = Definition(self._analysis.directory, keys[0]) if keys else Site(self._unit, span(name))
        self._add(span(name), name.text, [target], OccurrenceKind.DECLARATION)

    def _declared(self, namespace: Namespace, name: str) -> Definition | None:
        key = NameKey(namespace, name)
        return Definition(self._analysis.directory, key) if self._analysis.index.declares(key) else None

    def _reference(self, name: tree.Name, whole: tree.Node, *functions: Definition | None) -> None:
        target = None if span(name) in self._words else self._facts.uses.get(span(name))
        if target is None and span(whole) not in self._facts.values:
            target = next(filter(None, functions), None) or self._in_scope(name)
        if self._unit.defines and target == Site(self._unit, self._unit.name_span):
            # To its own validations an argument is a local.
            target = Definition(self._analysis.directory, self._unit.defines)
        self._add(span(name), name.text, [target])

    def _in_scope(self, name: tree.Name) -> Target | None:
        for node in reversed(tree.nodes_at(self._unit.node, name.start)):
            if local := next((each for each in reversed(_locals(node, name.start)) if each.text == name.text), None):
                return Site(self._unit, span(local))
        return None if isinstance(self._unit.node, tree.Function) else self._declared(Namespace.BINDING, name.text)

    def _call(self, node: tree.Call | tree.Pipe) -> list[tree.Expression]:
        call = node.call if isinstance(node, tree.Pipe) else node
        arguments = [*call.arguments, node.value] if isinstance(node, tree.Pipe) else [*call.arguments]
        self._reference(call.callee, node, self._declared(Namespace.FUNCTION, call.callee.text))
        match call.callee.text, arguments:
            case "map", [tree.String(constant=str(field)) as accessor, collection] if field.startswith("."):
                whole = self._facts.values.get(span(collection))
                self._quoted_member(accessor, field[1:], *(parts_of(whole) if whole else ()))
        return arguments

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

    def _type_name(self, name: tree.Name | tree.Dotted) -> None:
        alias = self._unit.node
        own = [each for each in alias.parameters if each.text == name.text] if isinstance(alias, tree.Alias) else []
        target = Site(self._unit, span(own[-1])) if own else self._declared(Namespace.ALIAS, name.text)
        self._add(span(name), name.text, [target])

    def _address(self, text: tree.String, is_declared: bool) -> None:
        name, start = binding_of(text.constant or ""), text.start + 1
        target = self._declared(Namespace.BINDING, name)
        if is_declared and target and self._unit.chunk.text.startswith(name, start):
            self._add((start, start + len(name)), name, [target], OccurrenceKind.ADDRESS)


def _holds_own_paths(entry: tree.Node) -> bool:
    return isinstance(entry, tree.Attribute) and entry.key.text == "ignore_changes"


def _locals(node: tree.Node, offset: int) -> Sequence[tree.Name]:
    """Those that `node` makes visible at an offset inside it."""
    if isinstance(node, tree.Body | tree.Branch):
        return [let.name for let in tree.children(node) if isinstance(let, tree.Let) and let.end <= offset]
    if isinstance(node, tree.For) and node.body.start <= offset:
        return node.variables
    if isinstance(node, tree.Function) and node.body.start <= offset:
        return [parameter.name for parameter in node.parameters]
    return ()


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
