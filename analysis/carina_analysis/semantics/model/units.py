"""Units of checking, with what their syntax alone says: what they declare and which names they mention."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path

from carina_analysis.semantics.model.keys import DEFINING, NameKey, Namespace
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.typesystem.values import Span

_TAG_STYLES = {"PascalCase": re.compile("[A-Z][A-Za-z0-9]*"), "snake_case": re.compile("[a-z][a-z0-9_]*")}


class Mention(IntEnum):
    """How sure it is that a statement depends on a name."""

    CALLED = 0
    """A function of that name would be meant first."""
    CONDITIONAL = 1
    BARE = 2
    """It may have been meant as an enum word."""
    CERTAIN = 3


@dataclass(eq=False, slots=True)
class Unit:
    """A statement, or one entry of an `arguments`, `attributes` or `exports` block."""

    path: Path
    chunk: Chunk
    node: tree.Statement | tree.Parameter | tree.Output
    declares: tuple[NameKey, ...] = ()
    mentions: dict[NameKey, Mention] = field(default_factory=dict)
    uses: tuple[NameKey, ...] = ()
    """Names that count as used, although nothing is read from them."""
    tag_keys: tuple[tuple[str, Span], ...] = ()

    @property
    def subject(self) -> tree.Node:
        return self.node.value if isinstance(self.node, tree.Let) else self.node

    @property
    def loop(self) -> tree.For | None:
        """Set if each round makes a resource or calls a module."""
        node = self.subject
        if isinstance(node, tree.For) and isinstance(node.body.result, tree.Resource | tree.ModuleCall):
            return node
        return None

    @property
    def certain_instances(self) -> tuple[str, int]:
        """The module that it is sure to call, or "" for resources, and how many times."""
        node = self.subject
        times = 1
        if isinstance(node, tree.For) and isinstance(node.iterable, tree.List):
            times = len(node.iterable.items)
            node = node.body.result
        if isinstance(node, tree.ModuleCall):
            return node.module.text, times
        return "", times if isinstance(node, tree.Resource) else 0

    @property
    def defines(self) -> NameKey | None:
        return self.declares[0] if self.declares and self.declares[0].namespace in DEFINING else None

    @property
    def name_span(self) -> Span:
        """Its name, or else how it begins."""
        match node := self.node:
            case tree.Let() | tree.Function() | tree.Alias() | tree.Parameter() | tree.Output():
                return node.name.start, node.name.end
            case tree.Provider() | tree.Backend():
                return node.start, node.kind.end
            case tree.Resource():
                return node.type.start, node.type.end
            case _:
                word = re.compile(r"\w*").match(self.chunk.text, node.start)
                return node.start, word.end() if word else node.end


def units_of(path: Path, chunk: Chunk) -> list[Unit]:
    statement = chunk.statement or tree.Junk(0, 0)
    head = Unit(path, chunk, statement)
    units = [head]
    if isinstance(statement, tree.Arguments | tree.Outputs):
        units += [Unit(path, chunk, entry) for entry in statement.entries]
    for unit in units:
        survey = _Survey(unit)
        loops = [NameKey(Namespace.LOOP)] if unit.loop else []
        unit.declares = tuple(dict.fromkeys(_declared(unit.node, statement) + survey.declares + loops))
    if chunk.damaged:
        head.declares += (NameKey(Namespace.DAMAGED),)
        head.uses += tuple(NameKey(Namespace.BINDING, word) for word in chunk.words())
    return units


def constant_setting(body: tree.Body, name: str) -> str | None:
    """The last value of a key, if it is written as a plain string."""
    values = [entry.value for entry in body.entries if isinstance(entry, tree.Attribute) and entry.key.text == name]
    return values[-1].constant if values and isinstance(values[-1], tree.String) else None


def _declared(node: tree.Node, statement: tree.Statement) -> list[NameKey]:
    if isinstance(node, tree.Let | tree.Function | tree.Alias | tree.Parameter | tree.Output):
        name = node.name.text
        return _named(node, name, statement) if name not in ("", "_") else []
    if isinstance(node, tree.Provider):
        return [NameKey(Namespace.PROVIDER, node.kind.text), NameKey(Namespace.KIND, node.kind.text)]
    if isinstance(node, tree.Require):
        return [NameKey(Namespace.REQUIRE)]
    return [NameKey(Namespace.BACKEND)] if isinstance(node, tree.Backend) else []


def _named(node: tree.Node, name: str, statement: tree.Statement) -> list[NameKey]:
    if isinstance(statement, tree.Outputs):
        return [NameKey(Namespace.EXPORT if statement.keyword == "exports" else Namespace.ATTRIBUTE, name)]
    if isinstance(node, tree.Function | tree.Alias):
        return [NameKey(Namespace.FUNCTION if isinstance(node, tree.Function) else Namespace.ALIAS, name)]
    keys = [NameKey(Namespace.BINDING, name)]
    match node.value if isinstance(node, tree.Let) else node:
        case tree.Parameter():
            keys.append(NameKey(Namespace.ARGUMENT, name))
        case tree.Provider(kind=kind):
            keys += [NameKey(Namespace.INSTANCE, f"{kind.text}.{name}"), NameKey(Namespace.KIND, kind.text)]
        case tree.Use(body=body):
            keys += [
                NameKey(Namespace.IMPORT, name),
                NameKey(Namespace.MODULE_SOURCE, constant_setting(body, "source") or ""),
            ]
        case tree.Upstream(body=body):
            keys.append(NameKey(Namespace.UPSTREAM_SOURCE, constant_setting(body, "source") or ""))
        case tree.Wait(target=target):
            keys.append(NameKey(Namespace.AWAITED, target.text))
    return keys


class _Survey:
    """One walk that finds every outer name which checking the unit can look up."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.declares: list[NameKey] = []
        self._sealed = isinstance(unit.node, tree.Function)
        self._surest = Mention.CERTAIN
        if not isinstance(unit.node, tree.Arguments | tree.Outputs):
            self._visit(unit.node, frozenset())

    def _mention(self, namespace: Namespace, name: str, mention: Mention = Mention.CERTAIN) -> None:
        if not (self._sealed and namespace is Namespace.BINDING):
            key, mentions = NameKey(namespace, name), self.unit.mentions
            mentions[key] = max(mentions.get(key, Mention.CALLED), min(mention, self._surest))

    def _visit(self, node: tree.Node, local: frozenset[str]) -> None:
        match node:
            case tree.String():
                for part in node.parts:
                    if isinstance(part, tree.Hole) and part.value:
                        self._visit(part.value, local)
            case tree.Name():
                if node.text not in local:
                    self._mention(Namespace.BINDING, node.text, Mention.BARE)
            case tree.Dotted():
                if node.segments[0].text not in local:
                    self._mention(Namespace.BINDING, node.segments[0].text)
            case tree.Body():
                self._body(node, local)
            case tree.Int() | tree.Bool() | tree.Key():
                pass
            case tree.Resource():
                self.declares.append(NameKey(Namespace.KIND, node.type.segments[0].text))
                self._body(node.body, local, of_resource=True)
            case tree.Call():
                self._mention(Namespace.FUNCTION, node.callee.text)
                if node.callee.text not in local:
                    self._mention(Namespace.BINDING, node.callee.text, Mention.CALLED)
                self._visit_all(node.arguments, local)
            case _:
                self._visit_rare(node, local)

    def _visit_rare(self, node: tree.Node, local: frozenset[str]) -> None:
        match node:
            case tree.Field():
                self._visit(node.target, local)
            case tree.Branch():
                for let in node.lets:
                    self._visit(let, local)
                    local |= {let.name.text}
                self._visit(node.result, local)
            case tree.For():
                self._visit(node.iterable, local)
                self._conditionally([node.body], local | {name.text for name in node.variables})
            case tree.If():
                self._visit(node.condition, local)
                self._conditionally(tree.children(node)[1:], local)
            case tree.Binary(operator="??"):
                self._visit(node.left, local)
                self._conditionally([node.right], local)
            case tree.Function():
                self._visit_all(tree.children(node)[1:], frozenset(each.name.text for each in node.parameters))
            case tree.Parameter():
                self._parameter(node, local)
            case tree.Wait():
                self._mention(Namespace.BINDING, node.target.text)
                after = [e for e in node.body.entries if isinstance(e, tree.Attribute) and e.key.text != "until"]
                self._visit_all([entry.value for entry in after], local)
            case tree.NamedType():
                if isinstance(node.name, tree.Name) and node.name.text not in local:
                    self._mention(Namespace.ALIAS, node.name.text)
                self._visit_all(node.arguments, local)
            case tree.Alias():
                self._visit(node.type, frozenset(name.text for name in node.parameters))
            case tree.Address():
                self.unit.uses += (NameKey(Namespace.BINDING, node.name.constant or ""),)
                self._visit(node.name, local)
            case tree.Let() | tree.Output() | tree.FieldType() | tree.Provider() | tree.Backend():
                self._visit_all(tree.children(node)[1:], local)
            case _:
                self._visit_all(tree.children(node), local)

    def _visit_all(self, nodes: Sequence[tree.Node], local: frozenset[str]) -> None:
        for node in nodes:
            self._visit(node, local)

    def _conditionally(self, nodes: list[tree.Node], local: frozenset[str]) -> None:
        outer, self._surest = self._surest, Mention.CONDITIONAL
        self._visit_all(nodes, local)
        self._surest = outer

    def _parameter(self, node: tree.Parameter, local: frozenset[str]) -> None:
        self._visit_all([part for part in (node.annotation, node.default) if part], local)
        for entry in node.body.entries if node.body else ():
            # A validation sees no binding but its own argument.
            if isinstance(entry, tree.Attribute):
                self._visit(entry.value, local)

    def _body(self, body: tree.Body, local: frozenset[str], of_resource: bool = False) -> None:
        for entry in body.entries:
            if isinstance(entry, tree.Attribute):
                self._visit(entry.value, local)
                if entry.key.text == "tags" and isinstance(entry.value, tree.Body):
                    self._tags(entry.value)
            elif isinstance(entry, tree.Let):
                self._visit(entry, local)
                local |= {entry.name.text}
            elif of_resource and entry.key.text == "directives":
                self._directives(entry.body, local)
            else:
                self._body(entry.body, local)

    def _directives(self, body: tree.Body, local: frozenset[str]) -> None:
        for entry in body.entries:
            if isinstance(entry, tree.Attribute) and entry.key.text not in ("provider", "ignore_changes"):
                self._visit(entry.value, local)
                for item in entry.value.items if isinstance(entry.value, tree.List) else ():
                    if isinstance(item, tree.Name) and item.text not in local:
                        self._mention(Namespace.BINDING, item.text)

    def _tags(self, tags: tree.Body) -> None:
        if "\n" not in self.unit.chunk.text[tags.start : tags.end]:
            return
        for key in [entry.key for entry in tags.entries if isinstance(entry, tree.Attribute) and not entry.key.quoted]:
            for style, pattern in _TAG_STYLES.items():
                if pattern.fullmatch(key.text):
                    self.unit.tag_keys += ((style, (key.start, key.end)),)
