"""The tree builder: one function for each rule and alias of grammar.lark, which Lark calls as it reduces."""

from typing import Any, Literal, TypeAlias, TypeVar

from carina_analysis.jobs import pause
from carina_analysis.syntax import tree
from carina_analysis.syntax.lexemes import MAX_DEPTH, Lexeme, TooDeepError, seconds_in, whole_number

Parts: TypeAlias = list[Any]
"""The lexemes and nodes that a rule matched. Only the grammar knows their types."""

_N = TypeVar("_N", bound=tree.Node)
_QUOTING = {"'": tree.Quoting.SINGLE, "<": tree.Quoting.HEREDOC}


def _name(word: Lexeme) -> tree.Name:
    return tree.Name(word.start, word.end, word.text)


def _dotted(word: Lexeme) -> tree.Dotted:
    segments = []
    start = word.start
    for text in word.text.split("."):
        end = start + len(text)
        segments.append(tree.Name(start, end, text))
        start = end + 1
    return tree.Dotted(word.start, word.end, tuple(segments))


def _type_name(word: Lexeme) -> tree.Name | tree.Dotted:
    return _name(word) if word.type == "NAME" else _dotted(word)


def _nodes(parts: Parts) -> tuple[Any, ...]:
    return tuple([part for part in parts if type(part) is not Lexeme])


def _after(terminal: str, parts: Parts) -> Any:
    for position, part in enumerate(parts):
        if type(part) is Lexeme and part.type == terminal:
            return parts[position + 1]
    return None


def _link(node: _N) -> _N:
    """Stops a chain that needs no brackets while it is short: freeing a very deep tree would overflow the C stack."""
    if node.end - node.start > MAX_DEPTH:
        level: list[tree.Node] = [node]
        for _ in range(MAX_DEPTH):
            if not (level := [child for parent in level for child in tree.children(parent)]):
                return node
        raise TooDeepError(node.start)
    return node


# Statements


def binding(parts: Parts) -> tree.Let:
    annotation = parts[3] if len(parts) == 6 else None
    return tree.Let(parts[0].start, parts[-1].end, _name(parts[1]), annotation, parts[-1])


def function(parts: Parts) -> tree.Function:
    parameters = tuple(part for part in parts if isinstance(part, tree.Parameter))
    return tree.Function(parts[0].start, parts[-1].end, _name(parts[1]), parameters, _after("COLON", parts), parts[-1])


def parameter(parts: Parts) -> tree.Parameter:
    annotation, default = _after("COLON", parts), _after("EQUAL", parts)
    long_form = parts[3] if len(parts) == 4 else None
    return tree.Parameter(parts[0].start, parts[-1].end, _name(parts[0]), annotation, default, long_form)


def requirement(parts: Parts) -> tree.Require:
    return tree.Require(parts[0].start, parts[3].end, parts[1], parts[3])


def backend(parts: Parts) -> tree.Backend:
    return tree.Backend(parts[0].start, parts[2].end, _name(parts[1]), parts[2])


def arguments(parts: Parts) -> tree.Arguments:
    return tree.Arguments(parts[0].start, parts[-1].end, tuple(parts[2:-1]))


def outputs(parts: Parts) -> tree.Outputs:
    return tree.Outputs(parts[0].start, parts[-1].end, parts[0].text, tuple(parts[2:-1]))


def output(parts: Parts) -> tree.Output:
    return tree.Output(parts[0].start, parts[-1].end, _name(parts[0]), _after("COLON", parts), parts[-1])


def state_block(parts: Parts) -> tree.StateBlock:
    return tree.StateBlock(parts[0].start, parts[1].end, parts[0].text, parts[1])


def alias(parts: Parts) -> tree.Alias:
    parameters = tuple(map(_name, parts[3:-2:2]))
    return tree.Alias(parts[0].start, parts[-1].end, _name(parts[1]), parameters, parts[-1])


# Declarations


def resource(parts: Parts) -> tree.Resource:
    return tree.Resource(parts[0].start, parts[-1].end, len(parts) == 3, _dotted(parts[-2]), parts[-1])


def module_call(parts: Parts) -> tree.ModuleCall:
    return tree.ModuleCall(parts[0].start, parts[1].end, _name(parts[0]), parts[1])


def use(parts: Parts) -> tree.Use:
    return tree.Use(parts[0].start, parts[1].end, parts[1])


def upstream(parts: Parts) -> tree.Upstream:
    return tree.Upstream(parts[0].start, parts[1].end, parts[1])


def provider(parts: Parts) -> tree.Provider:
    return tree.Provider(parts[0].start, parts[2].end, _name(parts[1]), parts[2])


def wait(parts: Parts) -> tree.Wait:
    return tree.Wait(parts[0].start, parts[2].end, _name(parts[1]), parts[2])


def loop(parts: Parts) -> tree.For:
    variables = _nodes(parts[:-2])
    header: Literal["element", "indexed", "entries"] = "element"
    if len(variables) == 2:
        header = "indexed" if type(parts[1]) is Lexeme else "entries"
    in_span = parts[-3].start, parts[-3].end
    return tree.For(parts[0].start, parts[-1].end, header, variables, in_span, parts[-2], parts[-1])


def conditional(parts: Parts) -> tree.If:
    otherwise = parts[4] if len(parts) == 5 else None
    if isinstance(otherwise, tree.If):
        otherwise = _link(tree.Branch(otherwise.start, otherwise.end, (), otherwise))
    return tree.If(parts[0].start, parts[-1].end, parts[1], parts[2], otherwise)


# Braces


def body(parts: Parts) -> tree.Body:
    pause()
    return tree.Body(parts[0].start, parts[-1].end, tuple(parts[1:-1]))


def map_literal(parts: Parts) -> tree.Body:
    pause()
    return tree.Body(parts[0].start, parts[-1].end, _nodes(parts))


def attribute(parts: Parts) -> tree.Attribute:
    key, _, value = parts
    if type(key) is Lexeme:
        key = tree.Key(key.start, key.end, key.text, False)
    return tree.Attribute(key.start, value.end, key, value)


def quoted_key(parts: Parts) -> tree.Key:
    first = parts[0]
    as_written = first.text[1:-1] if first.type == "STRING" else first.value
    return tree.Key(first.start, parts[-1].end, as_written, True)


def block(parts: Parts) -> tree.Block:
    key = parts[0]
    return tree.Block(key.start, parts[1].end, tree.Key(key.start, key.end, key.text, False), parts[1])


def branch(parts: Parts) -> tree.Branch:
    return tree.Branch(parts[0].start, parts[-1].end, _nodes(parts[:-2]), parts[-2])


# Expressions


def binary(parts: Parts) -> tree.Binary:
    return _link(tree.Binary(parts[0].start, parts[2].end, parts[1].text, parts[0], parts[2]))


def negation(parts: Parts) -> tree.Not:
    return _link(tree.Not(parts[0].start, parts[1].end, parts[1]))


def pipe(parts: Parts) -> tree.Pipe:
    return _link(tree.Pipe(parts[0].start, parts[2].end, parts[0], parts[2]))


def name(parts: Parts) -> tree.Name:
    return _name(parts[0])


def dotted(parts: Parts) -> tree.Dotted:
    return _dotted(parts[0])


def integer(parts: Parts) -> tree.Int:
    value = whole_number(parts[-1].text)
    return tree.Int(parts[0].start, parts[-1].end, -value if len(parts) == 2 else value)


def decimal(parts: Parts) -> tree.Float:
    value = float(parts[-1].text)
    return tree.Float(parts[0].start, parts[-1].end, -value if len(parts) == 2 else value)


def duration(parts: Parts) -> tree.Duration:
    return tree.Duration(parts[0].start, parts[0].end, seconds_in(parts[0].text))


def boolean(parts: Parts) -> tree.Bool:
    return tree.Bool(parts[0].start, parts[0].end, parts[0].text == "true")


def plain_string(parts: Parts) -> tree.String:
    string = parts[0]
    quoting = _QUOTING.get(string.text[0], tree.Quoting.DOUBLE)
    return tree.String(string.start, string.end, quoting, (string.value,) if string.value else ())


def template(parts: Parts) -> tree.String:
    pieces = (part.value if type(part) is Lexeme else part for part in parts[1:-1])
    quoting = _QUOTING.get(parts[0].text[0], tree.Quoting.DOUBLE)
    return tree.String(parts[0].start, parts[-1].end, quoting, tuple(piece for piece in pieces if piece != ""))


def hole(parts: Parts) -> tree.Hole:
    return tree.Hole(parts[0].start, parts[-1].end, parts[1] if len(parts) == 3 else None)


def items(parts: Parts) -> tree.List:
    return tree.List(parts[0].start, parts[-1].end, _nodes(parts))


def group(parts: Parts) -> tree.Group:
    return tree.Group(parts[0].start, parts[2].end, parts[1])


def field(parts: Parts) -> tree.Expression:
    target: tree.Expression = parts[0]
    for segment in _dotted(parts[2]).segments:
        target = _link(tree.Field(target.start, segment.end, target, segment))
    return target


def index(parts: Parts) -> tree.Index:
    return _link(tree.Index(parts[0].start, parts[3].end, parts[0], parts[2]))


def cast(parts: Parts) -> tree.Cast:
    return _link(tree.Cast(parts[0].start, parts[2].end, parts[0], named_type(parts[2:])))


def address(parts: Parts) -> tree.Address:
    return tree.Address(parts[0].start, parts[1].end, _dotted(parts[0]), parts[1])


def call(parts: Parts) -> tree.Call:
    return tree.Call(parts[0].start, parts[-1].end, _name(parts[0]), tuple(parts[2:-1:2]))


def missing(parts: Parts) -> tree.Missing:
    return tree.Missing(parts[0].start, parts[0].end)


# Types


def union_type(parts: Parts) -> tree.UnionType:
    members = _nodes(parts)
    return tree.UnionType(members[0].start, members[-1].end, members)


def function_type(parts: Parts) -> tree.FunctionType:
    return _link(tree.FunctionType(parts[0].start, parts[-1].end, _nodes(parts[:-1]), parts[-1]))


def named_type(parts: Parts) -> tree.NamedType:
    inside = _nodes(parts)
    types = tuple(node for node in inside if not isinstance(node, tree.Limit))
    limits = tuple(node for node in inside if isinstance(node, tree.Limit))
    return tree.NamedType(parts[0].start, parts[-1].end, _type_name(parts[0]), len(parts) > 1, types, limits)


def struct_type(parts: Parts) -> tree.StructType:
    return tree.StructType(parts[0].start, parts[-1].end, _nodes(parts))


def literal_type(parts: Parts) -> tree.LiteralType:
    return tree.LiteralType(parts[0].start, parts[0].end, parts[0])


def group_type(parts: Parts) -> tree.GroupType:
    return tree.GroupType(parts[0].start, parts[2].end, parts[1])


def limit(parts: Parts) -> tree.Limit:
    return tree.Limit(parts[0].start, parts[2].end, _name(parts[0]), parts[2])


def field_type(parts: Parts) -> tree.FieldType:
    return tree.FieldType(parts[0].start, parts[-1].end, _name(parts[0]), len(parts) == 4, parts[-1])
