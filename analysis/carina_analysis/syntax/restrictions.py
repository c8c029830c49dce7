"""What the grammar takes for the sake of a good tree and a good message, but the language does not allow."""

import re
from collections.abc import Callable
from typing import Any, TypeAlias

from carina_analysis.syntax import tree
from carina_analysis.syntax.lexemes import MAX_DEPTH, Flaw, TooDeepError

_LEAVES = frozenset({tree.Name, tree.Int, tree.Float, tree.Duration, tree.Bool, tree.Key, tree.Missing})
_CONDITION_OPERATORS = frozenset({"==", "!=", "<", "<=", ">", ">=", "&&", "||"})
_ONLY_IN_CONDITIONS = "`{}` works only in `require`, a validation's `condition` and `until`."
_INTERPOLATED = re.compile(r'"(?:[^\\$]|\\.|\$(?!\{))*+\$\{', re.DOTALL)
_Flat: TypeAlias = (
    tree.ModuleCall | tree.Use | tree.Upstream | tree.Provider | tree.Backend | tree.Wait | tree.StateBlock
)
_FLAT_BODIES: dict[type[tree.Node], str] = {
    tree.ModuleCall: "A module call",
    tree.Use: "`use`",
    tree.Upstream: "`upstream_state`",
    tree.Provider: "A provider",
    tree.Backend: "A backend",
    tree.Wait: "`wait`",
    tree.StateBlock: "A state block",
}


def violations(statement: tree.Statement, text: str) -> list[Flaw]:
    """The flaws of a statement that the grammar took. `text` is that of the statement's chunk."""
    check = _Check(statement, text)
    if isinstance(statement, tree.Resource) and statement.read:
        check.flag(statement.type, "A data source needs a name: `let name = read …`.")
    elif isinstance(statement, tree.ModuleCall) and statement.module.text == "use":
        check.flag(statement.module, "A module import needs a name: `let name = use { … }`.")
    check.visit(statement, 1)
    return check.flaws


class _Check:
    def __init__(self, statement: tree.Statement, text: str) -> None:
        self.flaws: list[Flaw] = []
        self._statement = statement
        self._text = text
        self._conditions: set[tree.Node] = set()

    def flag(self, node: tree.Node, message: str) -> None:
        self.flaws.append(Flaw(node.start, node.end, message))

    def visit(self, node: tree.Node, depth: int) -> None:
        """Check a node. Bodies are most of any file, so they take a short cut while there is room below them."""
        if type(node) is tree.Body and depth < MAX_DEPTH - 3:
            for entry in node.entries:
                if type(entry) is not tree.Attribute or entry.key.quoted:
                    self.visit(entry, depth + 1)
                    continue
                value = entry.value
                if type(value) in _LEAVES or type(value) is tree.Dotted:
                    continue
                if type(value) is not tree.String or len(value.parts) != 1 or type(value.parts[0]) is not str:
                    self.visit(value, depth + 2)
            return
        if rule := _RULES.get(type(node)):
            rule(self, node)
        for child in tree.children(node):
            if depth == MAX_DEPTH:
                raise TooDeepError(child.start)
            if type(child) not in _LEAVES and (type(child) is not tree.Dotted or depth == MAX_DEPTH - 1):
                self.visit(child, depth + 1)

    def attribute(self, node: tree.Attribute) -> None:
        if _INTERPOLATED.match(self._text, node.key.start, node.key.end):
            self.flag(node.key, "A key cannot interpolate.")

    def let(self, node: tree.Let) -> None:
        if node.name.text == "_" and node is not self._statement:
            self.flag(node.name, "Only a top-level `let` can be named `_`.")

    def operation(self, node: tree.Binary | tree.Not) -> None:
        if node in self._conditions:
            return
        if isinstance(node, tree.Not):
            self.flaws.append(Flaw(node.start, node.start + 1, _ONLY_IN_CONDITIONS.format("!")))
        elif node.operator in _CONDITION_OPERATORS:
            start = self._text.find(node.operator, node.left.end)
            self.flaws.append(Flaw(start, start + len(node.operator), _ONLY_IN_CONDITIONS.format(node.operator)))

    def condition(self, root: tree.Node) -> None:
        for node in tree.walk(root):
            self._conditions.add(node)
            if isinstance(node, tree.List | tree.Body | tree.Pipe | tree.If):
                self.flag(node, "A condition cannot hold a list, a map, a pipe or an `if`.")

    def require(self, node: tree.Require) -> None:
        self.condition(node.condition)

    def conditional(self, node: tree.If) -> None:
        if node.otherwise and node.otherwise.start == node.otherwise.result.start < node.otherwise.end:
            start = node.otherwise.start
            self.flaws.append(Flaw(start, start + 2, "Carina has no `else if`. Nest it: `else { if … }`."))

    def loop(self, node: tree.For) -> None:
        if isinstance(node.iterable, tree.Binary | tree.Pipe):
            self.flag(node.iterable, "Put this in parentheses to loop over it.")
        if not isinstance(result := node.body.result, tree.Resource | tree.ModuleCall | tree.Missing):
            self.flag(result, "The body of a `for` must end with one resource, `read` or module call.")

    def flat(self, node: _Flat) -> None:
        for entry in self._attributes(node.body, _FLAT_BODIES[type(node)]):
            if isinstance(node, tree.ModuleCall) and entry.key.quoted:
                self.flag(entry.key, "The name of a module's argument cannot be quoted.")
            elif isinstance(node, tree.Wait) and entry.key.text == "until":
                self.condition(entry.value)
            elif isinstance(node, tree.StateBlock) and entry.key.text in ("from", "to"):
                self._address(entry.value)

    def _address(self, value: tree.Expression) -> None:
        if not isinstance(value, tree.Address | tree.Missing):
            self.flag(value, "Expected an address: a resource type and a quoted name, such as `awscc.ec2.Vpc 'main'`.")

    def _attributes(self, body: tree.Body, owner: str) -> list[tree.Attribute]:
        for entry in body.entries:
            if isinstance(entry, tree.Block):
                self.flag(entry.key, f"{owner} cannot hold a nested block. For a map, write `{entry.key.text} = {{`.")
            elif isinstance(entry, tree.Let):
                self.flag(entry.name, f"{owner} cannot hold a `let`.")
        return [entry for entry in body.entries if isinstance(entry, tree.Attribute)]

    def parameter(self, node: tree.Parameter) -> None:
        if node.body is None:
            return
        for entry in node.body.entries:
            match entry:
                case tree.Attribute(key=tree.Key(text="description" | "default", quoted=False)):
                    pass
                case tree.Block(key=tree.Key(text="validation")):
                    self._validation(entry.body)
                case _:
                    where = entry.name if isinstance(entry, tree.Let) else entry.key
                    self.flag(where, "An argument takes only `description = …`, `default = …` and `validation { … }`.")

    def _validation(self, body: tree.Body) -> None:
        for entry in body.entries:
            match entry:
                case tree.Attribute(key=tree.Key(text="condition", quoted=False)):
                    self.condition(entry.value)
                case tree.Attribute(key=tree.Key(text="error_message", quoted=False)):
                    pass
                case _:
                    where = entry.name if isinstance(entry, tree.Let) else entry.key
                    self.flag(where, "A validation takes only `condition = …` and `error_message = …`.")


_RULES: dict[type[tree.Node], Callable[[_Check, Any], None]] = {
    tree.Attribute: _Check.attribute,
    tree.Let: _Check.let,
    tree.Binary: _Check.operation,
    tree.Not: _Check.operation,
    tree.Require: _Check.require,
    tree.If: _Check.conditional,
    tree.For: _Check.loop,
    tree.Parameter: _Check.parameter,
    **dict.fromkeys(_FLAT_BODIES, _Check.flat),
}
