"""The nodes of a statement's tree.

Offsets count code points from the start of the statement's chunk, so an edit elsewhere leaves a tree as it is.
Nodes compare by identity. Where the text lacks an expression or a type there is a `Missing`, and where it lacks a
name there is an empty `Name`.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from operator import attrgetter
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import astuple


class Node(Struct, eq=False, gc=False):
    """A piece of syntax, with its offsets in the chunk's text."""

    start: int
    end: int


class Missing(Node):
    """The place of something that the text lacks."""


class Name(Node):
    """An identifier."""

    text: str


class Dotted(Node):
    """Two or more segments joined by dots with no space. Whether it is a reference or an enum is decided later."""

    segments: tuple[Name, ...]

    @property
    def text(self) -> str:
        return ".".join([segment.text for segment in self.segments])


# Literals


class Int(Node):
    """An integer literal."""

    value: int


class Float(Node):
    """A literal with a decimal point."""

    value: float


class Duration(Node):
    """A literal like `5min`."""

    seconds: int


class Bool(Node):
    """`true` or `false`."""

    value: bool


class Quoting(StrEnum):
    """How a string is delimited."""

    SINGLE = "single"
    DOUBLE = "double"
    HEREDOC = "heredoc"


class Hole(Node):
    """`${…}`, braces included; `value` is None when they are empty."""

    value: "Expression | None"


class String(Node):
    """A string or a heredoc. Its text parts are decoded, and never empty or adjacent."""

    quoting: Quoting
    parts: tuple[str | Hole, ...]

    @property
    def constant(self) -> str | None:
        """The text, if nothing is interpolated."""
        texts = [part for part in self.parts if isinstance(part, str)]
        return "".join(texts) if len(texts) == len(self.parts) else None


class List(Node):
    """`[a, b]`."""

    items: "tuple[Expression, ...]"


# Bodies


class Key(Node):
    """The key of an entry. The text of a quoted one is what stands between the quotes, with escapes undecoded."""

    text: str
    quoted: bool


class Attribute(Node):
    """`key = value` in a body."""

    key: Key
    value: "Expression"


class Block(Node):
    """`key { … }` in a body."""

    key: Key
    body: "Body"


class Let(Node):
    """`let name = value`, at the top level or as a local."""

    name: Name
    annotation: "TypeExpression | None"
    value: "Expression"


class Body(Node):
    """Braces and their entries. As an expression it is a map literal."""

    entries: tuple[Attribute | Block | Let, ...]


class Branch(Node):
    """The braces of an `if`, `else`, `for` or `fn`."""

    lets: tuple[Let, ...]
    result: "Expression"


# Operations


class Group(Node):
    """An expression in parentheses."""

    inner: "Expression"


class Field(Node):
    """`.name` where it is not part of a `Dotted`. A trailing dot, as in `vpc.`, has an empty name."""

    target: "Expression"
    name: Name


class Index(Node):
    """`target[index]`."""

    target: "Expression"
    index: "Expression"


class Call(Node):
    """`callee(arguments)`."""

    callee: Name
    arguments: "tuple[Expression, ...]"


class Pipe(Node):
    """`value |> call(…)`."""

    value: "Expression"
    call: Call


class Binary(Node):
    """An operator with two operands: `??`, `>>` and arithmetic; in conditions also comparisons, `&&` and `||`."""

    operator: str
    left: "Expression"
    right: "Expression"


class Not(Node):
    """`!operand`, in a condition."""

    operand: "Expression"


class Cast(Node):
    """`value as type`."""

    value: "Expression"
    type: "TypeExpression"


class If(Node):
    """`if condition { … } else { … }`, as a statement or a value."""

    condition: "Expression"
    then: Branch
    otherwise: Branch | None


class For(Node):
    """A loop. `header` is "element" for `x`, "indexed" for `(i, x)` and "entries" for `k, v`.

    `in_span` is where the keyword `in` stands. It is empty if the text lacks that word.
    """

    header: Literal["element", "indexed", "entries"]
    variables: tuple[Name, ...]
    in_span: tuple[int, int]
    iterable: "Expression"
    body: Branch


# Declarations. The parser takes them wherever an operand may stand; semantics says where they belong.


class Resource(Node):
    """A resource, or with `read` a data source."""

    read: bool
    type: Dotted
    body: Body


class ModuleCall(Node):
    """`module { arguments }`."""

    module: Name
    body: Body


class Use(Node):
    """`use { source = … }`, which imports a module."""

    body: Body


class Upstream(Node):
    """`upstream_state { source = … }`."""

    body: Body


class Provider(Node):
    """`provider kind { … }`."""

    kind: Name
    body: Body


class Wait(Node):
    """`wait target { … }`. The value of the body's `until` is a condition."""

    target: Name
    body: Body


class Address(Node):
    """The value of `from` or `to` in a state block."""

    type: Dotted
    name: String


# Types


class Limit(Node):
    """`min = 1`, `max = 9` or `pattern = '…'` among a type's arguments."""

    name: Name
    value: "Expression"


class NamedType(Node):
    """`String`, `aws.ec2.Vpc.Id`, `list(T, min = 1)`, `Pair(A, B)`; `applied` says that parentheses follow."""

    name: Name | Dotted
    applied: bool
    arguments: "tuple[TypeExpression, ...]"
    limits: tuple[Limit, ...]


class FieldType(Node):
    """One field of a struct type."""

    name: Name
    optional: bool
    type: "TypeExpression"


class StructType(Node):
    """`struct { name: Type }`."""

    fields: tuple[FieldType, ...]


class LiteralType(Node):
    """A string as a type, like `'dev'`."""

    value: String


class UnionType(Node):
    """`A | B`."""

    members: "tuple[TypeExpression, ...]"


class FunctionType(Node):
    """`fn(A) -> B`."""

    parameters: "tuple[TypeExpression, ...]"
    result: "TypeExpression"


class GroupType(Node):
    """A type in parentheses."""

    inner: "TypeExpression"


# Statements


class Parameter(Node):
    """A parameter of a function, or an argument of a module. `body` is an argument's long form.

    There `description` and `default` are attributes, and each `validation` is a block whose `condition` is a condition.
    """

    name: Name
    annotation: "TypeExpression | None"
    default: "Expression | None"
    body: Body | None


class Function(Node):
    """`fn name(parameters) { … }`."""

    name: Name
    parameters: tuple[Parameter, ...]
    result: "TypeExpression | None"
    body: Branch


class Require(Node):
    """`require condition, message`."""

    condition: "Expression"
    message: String | Missing


class Backend(Node):
    """`backend kind { … }`."""

    kind: Name
    body: Body


class Arguments(Node):
    """A module's `arguments` block."""

    entries: tuple[Parameter | Require, ...]


class Output(Node):
    """One entry of `attributes` or `exports`."""

    name: Name
    annotation: "TypeExpression | None"
    value: "Expression"


class Outputs(Node):
    """An `attributes` or `exports` block."""

    keyword: Literal["attributes", "exports"]
    entries: tuple[Output, ...]


class StateBlock(Node):
    """An `import`, `removed` or `moved` block."""

    keyword: Literal["import", "removed", "moved"]
    body: Body


class Alias(Node):
    """`type Name = …`."""

    name: Name
    parameters: tuple[Name, ...]
    type: "TypeExpression"


class Junk(Node):
    """Text that begins no statement."""


Declaration: TypeAlias = Resource | ModuleCall | Use | Upstream | Provider | Wait | For
Expression: TypeAlias = (
    Missing | Name | Dotted | Int | Float | Duration | Bool | String | List | Body | Group | Field | Index | Call
    | Pipe | Binary | Not | Cast | If | Address | Declaration
)  # fmt: skip
TypeExpression: TypeAlias = Missing | NamedType | StructType | LiteralType | UnionType | FunctionType | GroupType
Statement: TypeAlias = (
    Let | Resource | ModuleCall | For | If | Function | Require | Provider | Backend | Arguments | Outputs
    | StateBlock | Alias | Junk
)  # fmt: skip


def span(node: Node) -> tuple[int, int]:
    """The offsets at which a node starts and ends."""
    return node.start, node.end


_KEYWORDS: dict[type[Node], str] = {
    Let: "let",
    If: "if",
    For: "for",
    Use: "use",
    Upstream: "upstream_state",
    Provider: "provider",
    Wait: "wait",
    StructType: "struct",
    FunctionType: "fn",
    Function: "fn",
    Require: "require",
    Backend: "backend",
    Arguments: "arguments",
    Alias: "type",
}


def keyword(node: Node) -> str:
    """The keyword that a node begins with, or "" if it has none of its own."""
    if isinstance(node, Outputs | StateBlock):
        return node.keyword
    if isinstance(node, Resource) and node.read:
        return "read"
    return _KEYWORDS.get(type(node), "")


def keyword_span(node: Node) -> tuple[int, int]:
    """The span of the keyword that a node begins with. It is empty if the node has none."""
    return node.start, node.start + len(keyword(node))


def details(node: Node) -> tuple[object, ...]:
    """A node's fields without its offsets."""
    if isinstance(node, For):
        return node.header, node.variables, node.iterable, node.body
    return astuple(node)[2:]


def children(node: Node) -> list[Node]:
    """The nodes directly inside `node`, in source order."""
    found: list[Node] = []
    for part in astuple(node)[2:]:
        if isinstance(part, Node):
            found.append(part)
        elif isinstance(part, tuple):
            found += [item for item in part if isinstance(item, Node)]
    return found


def walk(node: Node) -> Iterator[Node]:
    """`node` and everything inside it, in source order."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        pending += reversed(children(current))


def nodes_at(node: Node, offset: int) -> list[Node]:
    """The nodes that touch `offset`, outermost first. One that starts there wins over one that ends there."""
    found = []
    candidates: Sequence[Node] = [node]
    while touching := [candidate for candidate in candidates if candidate.start <= offset <= candidate.end]:
        found.append(inner := touching[-1])
        candidates = _last_from(entries_of(inner), offset) if isinstance(inner, Body | List) else children(inner)
    return found


def entries_of(node: Body | List) -> tuple[Node, ...]:
    return node.entries if isinstance(node, Body) else node.items


def _last_from(nodes: tuple[Node, ...], offset: int) -> tuple[Node, ...]:
    """Of some nodes in source order, the last that starts at or before an offset, if any does."""
    return nodes[: bisect_right(nodes, offset, key=attrgetter("start"))][-1:]
