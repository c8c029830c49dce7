"""The evaluator: each kind of expression goes to the module that knows it."""

from typing import assert_never

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions import access, calls, literals, operators
from carina_analysis.semantics.evaluate.statements import control
from carina_analysis.syntax import tree
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.values import Value

_DECLARATIONS = {
    tree.Resource: "a resource",
    tree.ModuleCall: "a module call",
    tree.Use: "`use`",
    tree.Upstream: "`upstream_state`",
    tree.Provider: "a provider",
    tree.Wait: "`wait`",
    tree.For: "`for`",
}


class Evaluator(EvalContext):
    """The context with the dispatch on expressions, which is apart so that the modules it calls need not import it."""

    def evaluate(self, node: tree.Expression) -> Value:
        value, where = self._by_kind(node), (node.start, node.end)
        if value.written is None:
            value = replace(value, written=v.Written(where))
        if Mode.SECRET_CALL in self.mode:
            value = replace(value, secret=True)
        self.note(where, value)
        return value

    def _by_kind(self, node: tree.Expression) -> Value:
        match node:
            case tree.String():
                return literals.string(self, node)
            case tree.Dotted() | tree.Field() | tree.Index():
                return access.path(self, node)
            case tree.Name():
                return access.name(self, node)
            case tree.Int():
                return Value(v.Integer(node.value))
            case tree.Body():
                return literals.map_(self, node)
            case tree.List():
                return literals.list_(self, node)
            case tree.Bool():
                return Value(v.Boolean(node.value))
            case tree.Call():
                return calls.call(self, node)
            case tree.Pipe():
                return calls.pipe(self, node)
            case tree.Float():
                return Value(v.Real(node.value))
            case tree.Duration():
                return Value(v.Seconds(node.seconds))
            case tree.Group():
                return self.evaluate(node.inner)
            case tree.Binary():
                return operators.binary(self, node)
            case tree.Cast():
                return operators.cast(self, node)
            case tree.If():
                return control.conditional(self, node)
            case tree.Missing() | tree.Not() | tree.Address():
                return v.FAILED  # The parser has said what is wrong.
            case (
                tree.Resource()
                | tree.ModuleCall()
                | tree.Use()
                | tree.Upstream()
                | tree.Provider()
                | tree.Wait()
                | tree.For()
            ):
                return self._misplaced(node)
            case _:
                assert_never(node)

    def _misplaced(self, node: tree.Declaration) -> Value:
        where = _header(node)
        message = f"{_DECLARATIONS[type(node)]} cannot be used as a value; bind it with a top-level `let`"
        return self.report(Code.MISPLACED_DECLARATION, where, message)


def _header(node: tree.Declaration) -> v.Span:
    """The text of a declaration before its braces."""
    match node:
        case (
            tree.Resource(type=last) | tree.ModuleCall(module=last) | tree.Provider(kind=last) | tree.Wait(target=last)
        ):
            return node.start, last.end
        case tree.For():
            return node.start, node.iterable.end
        case tree.Use() | tree.Upstream():
            return tree.keyword_span(node)
        case _:
            assert_never(node)
