"""The declarations of a file as a tree, and those of the workspace by name. Both come from the syntax alone."""

from collections.abc import Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, TypeAlias, assert_never

from carina_analysis.ide.cursor import analysis_of
from carina_analysis.semantics.api import NameKey, Namespace, Site, Unit, constant_setting
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem.values import Span
from carina_analysis.workspace.diagnostics import locate
from carina_analysis.workspace.reports import Location
from carina_analysis.workspace.workspace import Workspace

_MOST_MATCHES = 256
_LONGEST_LABEL = 60
_SEARCHED = (Namespace.BINDING, Namespace.FUNCTION, Namespace.ALIAS, Namespace.ATTRIBUTE, Namespace.EXPORT)

_Listed: TypeAlias = tree.Statement | tree.Parameter | tree.Output | tree.Block
"""The nodes that can be symbols."""


class Kind(Enum):
    """What a symbol declares."""

    VALUE = auto()
    RESOURCE = auto()
    MODULE = auto()
    FUNCTION = auto()
    TYPE = auto()
    ARGUMENT = auto()
    OUTPUT = auto()
    BLOCK = auto()


class Symbol(NamedTuple):
    """An entry of an outline."""

    name: str
    kind: Kind
    detail: str
    """What it declares. Never a value, which could be a secret."""
    whole: Location
    label: Location
    children: "list[Symbol]"


def document_symbols(workspace: Workspace, path: Path) -> list[Symbol]:
    if (document := workspace.document(path)) is None:
        return []
    index = analysis_of(workspace, path.parent).index
    heads = [index.units_in(chunk)[0] for chunk in document.chunks]
    return [symbol for unit in heads for symbol in _symbols(workspace, unit, unit.node)]


def workspace_symbols(workspace: Workspace, query: str) -> list[Symbol]:
    """Names that hold the query's characters in order; the closest matches first."""
    wanted = query.strip().lower()
    found = [
        (not name.lower().startswith(wanted), wanted not in name.lower(), len(name), name, unit)
        for views in workspace.module_graph.by_directory.values()
        for namespace in _SEARCHED
        for name in views[0].index.names(namespace)
        if _holds_in_order(name.lower(), wanted)
        for unit in views[0].index.declaring(NameKey(namespace, name))
    ]
    best = sorted(found, key=lambda match: match[:-1])[:_MOST_MATCHES]
    return [symbol for *_, unit in best for symbol in _symbols(workspace, unit, unit.node)]


def _holds_in_order(name: str, wanted: str) -> bool:
    rest = iter(name)
    return all(character in rest for character in wanted)


def _symbols(workspace: Workspace, unit: Unit, node: tree.Node) -> Iterator[Symbol]:
    """The node's own symbol, or else those inside it."""
    parts = [node.value] if isinstance(node, tree.Let) else [node]
    inner = [child for part in parts for child in tree.children(part)]
    children = [symbol for child in inner for symbol in _symbols(workspace, unit, child)]
    if not isinstance(node, _Listed) or (label := _label(unit, node)) is None or not (name := _words(unit, label)):
        yield from children
        return
    kind, detail = _kind_and_detail(unit, node)
    whole = (min(node.start, label[0]), max(node.end, label[1]))
    places = (locate(workspace.sources, Site(unit, where)) for where in (whole, label))
    yield Symbol(name, kind, detail, next(places), next(places), children)


def _label(unit: Unit, node: _Listed) -> Span | None:
    """The text that names a node in the outline; None if it is no symbol where it stands."""
    match node:
        case tree.Let() | tree.Function() | tree.Alias() | tree.Parameter() | tree.Output():
            return span(node.name)
        case tree.Resource():
            return span(node.type)
        case tree.ModuleCall():
            return span(node.module)
        case tree.Block():
            return span(node.key)
        case tree.For() if node is unit.node and node.variables:
            return node.start, node.variables[-1].end + (node.header == "indexed")
        case tree.For() | tree.If() | tree.Require() | tree.Provider() | tree.Backend() | tree.StateBlock():
            return unit.name_span if node is unit.node else None
        case tree.Arguments() | tree.Outputs():
            return unit.name_span
        case tree.Junk():
            return None
        case _:
            assert_never(node)


def _kind_and_detail(unit: Unit, node: _Listed) -> tuple[Kind, str]:
    match node:
        case tree.Let():
            return _bound(node.value)
        case tree.Resource() | tree.ModuleCall():
            return _bound(node)[0], ""
        case tree.Function():
            return Kind.FUNCTION, f"({', '.join(parameter.name.text for parameter in node.parameters)})"
        case tree.Alias():
            return Kind.TYPE, _words(unit, span(node.type))
        case tree.Parameter() | tree.Output():
            kind = Kind.ARGUMENT if isinstance(node, tree.Parameter) else Kind.OUTPUT
            return kind, _words(unit, span(node.annotation)) if node.annotation else ""
        case tree.StateBlock():
            addresses = [part for part in tree.walk(node) if isinstance(part, tree.Address)]
            return Kind.BLOCK, " → ".join(_words(unit, span(address.name)) for address in addresses)
        case tree.For() | tree.If() | tree.Require() | tree.Provider() | tree.Backend():
            return Kind.BLOCK, ""
        case tree.Arguments() | tree.Outputs() | tree.Block() | tree.Junk():
            return Kind.BLOCK, ""
        case _:
            assert_never(node)


def _bound(value: tree.Node) -> tuple[Kind, str]:
    match value:
        case tree.Resource():
            return Kind.RESOURCE, f"read {value.type.text}" if value.read else value.type.text
        case tree.ModuleCall():
            return Kind.MODULE, value.module.text
        case tree.Use() | tree.Upstream():
            return Kind.MODULE, " ".join([tree.keyword(value), *(constant_setting(value.body, "source") or "").split()])
        case tree.Provider():
            return Kind.BLOCK, f"provider {value.kind.text}"
        case tree.Wait():
            return Kind.RESOURCE, f"wait {value.target.text}"
        case tree.For():
            return _bound(value.body.result)[0], "for"
        case tree.If():
            return _bound(value.then.result)[0], "if"
        case _:
            return Kind.VALUE, ""


def _words(unit: Unit, where: Span) -> str:
    text = " ".join(unit.chunk.text[where[0] : where[1]].split())
    return text if len(text) <= _LONGEST_LABEL else text[:_LONGEST_LABEL] + "…"
