"""The spelling of each node that the formatter writes along one line."""

from collections.abc import Iterable
from typing import TypeAlias

from carina_analysis.syntax import tree

Phrase: TypeAlias = list[str | tree.Node]


def phrase(node: tree.Node) -> Phrase:
    """A node's own text and its children, in turn. It is empty for a node that stays as it is written."""
    return _declaration(node) or _expression(node) or _type(node)


def _joined(nodes: Iterable[tree.Node], separator: str = ", ") -> Phrase:
    pieces: Phrase = []
    for node in nodes:
        pieces += [separator, node]
    return pieces[1:]


def _optional(mark: str, node: tree.Node | None) -> Phrase:
    return [mark, node] if node else []


def _declaration(node: tree.Node) -> Phrase:
    match node:
        case tree.Let():
            return ["let ", node.name, *_optional(": ", node.annotation), " = ", node.value]
        case tree.Block():
            return [node.key, " ", node.body]
        case tree.Resource():
            return ["read " * node.read, node.type, " ", node.body]
        case tree.ModuleCall():
            return [node.module, " ", node.body]
        case tree.Use():
            return ["use ", node.body]
        case tree.Upstream():
            return ["upstream_state ", node.body]
        case tree.Provider():
            return ["provider ", node.kind, " ", node.body]
        case tree.Backend():
            return ["backend ", node.kind, " ", node.body]
        case tree.Wait():
            return ["wait ", node.target, " ", node.body]
        case tree.StateBlock():
            return [node.keyword + " ", node.body]
        case tree.For():
            opener, closer = ("(", ")") if node.header == "indexed" else ("", "")
            return ["for " + opener, *_joined(node.variables), closer + " in ", node.iterable, " ", node.body]
        case tree.Function():
            return [
                "fn ",
                node.name,
                "(",
                *_joined(node.parameters),
                ")",
                *_optional(": ", node.result),
                " ",
                node.body,
            ]
        case tree.Parameter():
            tail = _optional(" = ", node.default) + _optional(" ", node.body)
            return [node.name, *_optional(": ", node.annotation), *tail]
        case tree.Output():
            return [node.name, *_optional(": ", node.annotation), " = ", node.value]
        case tree.Require():
            return ["require ", node.condition, ", ", node.message]
        case tree.Alias():
            parameters: Phrase = ["(", *_joined(node.parameters), ")"] if node.parameters else []
            return ["type ", node.name, *parameters, " = ", node.type]
    return []


def _expression(node: tree.Node) -> Phrase:
    match node:
        case tree.Group():
            return ["(", node.inner, ")"]
        case tree.Field() if not isinstance(node.target, tree.Name | tree.Dotted):  # Closed up, it would be Dotted.
            return [node.target, ".", node.name]
        case tree.Index():
            return [node.target, "[", node.index, "]"]
        case tree.Call():
            return [node.callee, "(", *_joined(node.arguments), ")"]
        case tree.Pipe():
            return [node.value, " |> ", node.call]
        case tree.Binary():
            return [node.left, f" {node.operator} ", node.right]
        case tree.Cast():
            return [node.value, " as ", node.type]
        case tree.If():
            return ["if ", node.condition, " ", node.then, *_optional(" else ", node.otherwise)]
        case tree.Address():
            return [node.type, " ", node.name]
    return []


def _type(node: tree.Node) -> Phrase:
    match node:
        case tree.NamedType() if node.applied:
            return [node.name, "(", *_joined([*node.arguments, *node.limits]), ")"]
        case tree.Limit():
            return [node.name, " = ", node.value]
        case tree.StructType():
            return ["struct { ", *_joined(node.fields), " }"] if node.fields else ["struct {}"]
        case tree.FieldType():
            return [node.name, "?: " if node.optional else ": ", node.type]
        case tree.LiteralType():
            return [node.value]
        case tree.UnionType():
            return _joined(node.members, " | ")
        case tree.FunctionType():
            return ["fn(", *_joined(node.parameters), ") -> ", node.result]
        case tree.GroupType():
            return ["(", node.inner, ")"]
    return []
