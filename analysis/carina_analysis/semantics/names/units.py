"""Cutting a chunk into units, each with what it declares and depends on."""

import re
from collections.abc import Iterator
from pathlib import Path

from carina_analysis.crashes import describe_crash
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.scopes import Certainty, Role, Scopes
from carina_analysis.semantics.model.units import Unit, entry_value
from carina_analysis.semantics.names.loop_clues import loop_clues
from carina_analysis.semantics.names.resolver import UnitNode, resolve_names
from carina_analysis.state.address import canonical
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.typesystem.values import Span

_TAG_STYLES = {"PascalCase": re.compile("[A-Z][A-Za-z0-9]*"), "snake_case": re.compile("[a-z][a-z0-9_]*")}


def units_of(path: Path, chunk: Chunk, earlier: Scopes | None = None) -> list[Unit]:
    """The unit of a chunk's statement, and then one for each entry if that is an interface block."""
    statement = chunk.statement or tree.Junk(0, 0)
    nodes: list[UnitNode] = [statement]
    if isinstance(statement, tree.Arguments | tree.Outputs):
        nodes += statement.entries
    units = [_unit(path, chunk, node, statement, earlier) for node in nodes]
    if chunk.damaged:
        units[0].declares += (NameKey(Namespace.DAMAGED),)
    if chunk.damaged or any(unit.crash for unit in units):
        units[0].also_uses += tuple(NameKey(Namespace.BINDING, word) for word in chunk.words())
    return units


def _unit(path: Path, chunk: Chunk, node: UnitNode, statement: tree.Statement, earlier: Scopes | None) -> Unit:
    declares = _declared(node, statement)
    try:
        unit = Unit(path, chunk, node, resolve_names(node, earlier))
        unit.dependencies = _dependencies(unit.scopes)
        unit.also_uses = tuple(NameKey(Namespace.BINDING, each.name.constant or "") for each in unit.scopes.addresses)
        unit.tag_keys = tuple(_tag_keys(unit))
        unit.loop_clues = tuple(loop_clues(unit))
        for name in _resource_types(unit.subject):
            declares += [NameKey(Namespace.KIND, name.partition(".")[0]), NameKey(Namespace.RESOURCE_TYPE, name)]
            if not isinstance(node, tree.Let):
                declares.append(NameKey(Namespace.ANONYMOUS_TYPE, name))
        if unit.loop:
            declares.append(NameKey(Namespace.LOOP))
    except Exception as error:
        unit = Unit(path, chunk, node, Scopes.empty(node), crash=describe_crash(error))
    unit.declares = tuple(dict.fromkeys(declares))
    return unit


def _declared(node: UnitNode, statement: tree.Statement) -> list[NameKey]:
    match node:
        case tree.Let():
            names = [] if node.name.text in ("", "_") else _let_keys(node.name.text, node.value)
            return [*names, NameKey(Namespace.LINK)] if isinstance(node.value, tree.Use | tree.Upstream) else names
        case tree.Function() | tree.Alias() | tree.Parameter() | tree.Output() if node.name.text in ("", "_"):
            return []
        case tree.Function():
            return [NameKey(Namespace.FUNCTION, node.name.text)]
        case tree.Alias():
            return [NameKey(Namespace.ALIAS, node.name.text)]
        case tree.Parameter():
            return [NameKey(Namespace.BINDING, node.name.text), NameKey(Namespace.ARGUMENT, node.name.text)]
        case tree.Output():
            is_export = tree.keyword(statement) == "exports"
            return [NameKey(Namespace.EXPORT if is_export else Namespace.ATTRIBUTE, node.name.text)]
        case tree.Provider():
            return [NameKey(Namespace.PROVIDER, node.kind.text), NameKey(Namespace.KIND, node.kind.text)]
        case tree.Require():
            return [NameKey(Namespace.REQUIRE)]
        case tree.Backend():
            return [NameKey(Namespace.BACKEND)]
        case tree.StateBlock():
            return _vacated(node)
        case tree.Resource() | tree.ModuleCall() | tree.For() | tree.If():
            return []
        case tree.Arguments() | tree.Outputs() | tree.Junk():
            return []


def _vacated(node: tree.StateBlock) -> list[NameKey]:
    if isinstance(source := entry_value(node.body, "from"), tree.Address) and source.name.constant:
        return [NameKey(Namespace.VACATED, f"{source.type.text} {canonical(source.name.constant)}")]
    return []


def _let_keys(name: str, value: tree.Expression) -> list[NameKey]:
    keys = [NameKey(Namespace.BINDING, name)]
    match value:
        case tree.Provider(kind=kind):
            keys += [NameKey(Namespace.INSTANCE, f"{kind.text}.{name}"), NameKey(Namespace.KIND, kind.text)]
        case tree.Use():
            keys.append(NameKey(Namespace.IMPORT, name))
        case tree.Wait(target=target):
            keys.append(NameKey(Namespace.AWAITED, target.text))
    return keys


def _dependencies(scopes: Scopes) -> dict[NameKey, Certainty]:
    found: dict[NameKey, Certainty] = {}

    def add(namespace: Namespace, name: tree.Name, certainty: Certainty) -> None:
        key = NameKey(namespace, name.text)
        found[key] = max(certainty, found.get(key, certainty))

    for name, use in scopes.uses.items():
        if use.certainty is Certainty.NAMED_ONLY:
            continue
        if use.role is Role.CALLEE:
            add(Namespace.FUNCTION, name, use.certainty)
        if use.local:
            continue
        if use.role is Role.TYPE:
            add(Namespace.ALIAS, name, use.certainty)
        elif use.scope.top_level_bindings:
            add(Namespace.BINDING, name, Certainty.CALLED if use.role is Role.CALLEE else use.certainty)
    return found


def _resource_types(node: tree.Node) -> Iterator[str]:
    """The types of the resources that a statement declares."""
    match node:
        case tree.Resource():
            yield node.type.text
        case tree.For():
            yield from _resource_types(node.body.result)
        case tree.If():
            yield from _resource_types(node.then.result)
            if node.otherwise:
                yield from _resource_types(node.otherwise.result)


def _tag_keys(unit: Unit) -> Iterator[tuple[str, Span]]:
    """The unquoted keys of each `tags` map that spans several lines, which are those that Carina's lint sees."""
    for tags in filter(unit.chunk.is_multiline, unit.scopes.tags):
        yield from _styled_keys(tags)


def _styled_keys(tags: tree.Body) -> Iterator[tuple[str, Span]]:
    for entry in tags.entries:
        if isinstance(entry, tree.Attribute) and not entry.key.quoted:
            for style, pattern in _TAG_STYLES.items():
                if pattern.fullmatch(entry.key.text):
                    yield style, tree.span(entry.key)
