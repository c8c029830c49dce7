"""The signature of the call around the cursor. It is found in the tokens, since it is rarely finished."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from carina_analysis.ide import descriptions
from carina_analysis.ide.cursor import Cursor, cursor_at
from carina_analysis.semantics.api import Definition, MeaningOf, NameKey, Namespace, UserFunction, builtins_in
from carina_analysis.syntax import tree
from carina_analysis.syntax.tokens import Token, TokenKind
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.display import show_type
from carina_analysis.typesystem.values import Span
from carina_analysis.workspace.workspace import Workspace

_OPENERS, _CLOSERS = ("(", "[", "{", "${"), (")", "]", "}")


class Signature(NamedTuple):
    """The signature of a call, with the parameter that the cursor is at."""

    label: str
    parameters: list[Span]
    """Where each parameter that goes between the parentheses stands in the label."""
    active: int
    """Past the last if there are too many arguments."""
    summary: str | None


class _Callable(NamedTuple):
    parameters: list[str]
    required: int
    result: str
    summary: str | None = None


@dataclass
class _Bracket:
    callee: Token | None
    is_piped: bool
    commas: int = 0


def signature_at(workspace: Workspace, path: Path, offset: int) -> Signature | None:
    cursor = cursor_at(workspace, path, offset)
    if cursor is None or (bracket := _open_call(cursor)) is None or bracket.callee is None:
        return None
    where = bracket.callee.start, bracket.callee.end
    statement = cursor.unit.chunk.statement
    owner, *_ = [None, None, *(tree.nodes_at(statement, where[0]) if statement else ())][-2:]
    if isinstance(owner, tree.NamedType | tree.Function | tree.Alias) or not (function := _callable(cursor, where)):
        return None
    label, parameters = f"{cursor.text(*where)}(", function.parameters
    if bracket.is_piped and parameters:
        # The piped value follows the arguments that are written.
        written = len(owner.arguments) if isinstance(owner, tree.Call) else bracket.commas
        piped = min(max(written, function.required - 1), len(parameters) - 1)
        label, parameters = f"{parameters[piped]} |> {label}", parameters[:piped]
    spans: list[Span] = []
    for parameter in parameters:
        label += f", {parameter}" if spans else parameter
        spans.append((len(label) - len(parameter), len(label)))
    return Signature(f"{label}) -> {function.result}", spans, bracket.commas, function.summary)


def _open_call(cursor: Cursor) -> _Bracket | None:
    brackets: list[_Bracket] = []
    before: list[Token] = []
    for token in cursor.unit.chunk.tokens():
        if token.end > cursor.offset:
            break
        if token.kind in (TokenKind.WHITESPACE, TokenKind.COMMENT):
            continue
        text = "" if token.kind is TokenKind.STRING else cursor.text(token.start, token.end)
        if text in _OPENERS:
            callee = before[-1] if text == "(" and before and before[-1].kind is TokenKind.NAME else None
            brackets.append(_Bracket(callee, any(cursor.text(each.start, each.end) == "|>" for each in before[-2:-1])))
        elif text in _CLOSERS and brackets:
            brackets.pop()
        elif text == "," and brackets:
            brackets[-1].commas += 1
        before.append(token)
    return next((bracket for bracket in reversed(brackets) if bracket.callee), None)


def _callable(cursor: Cursor, callee: Span) -> _Callable | None:
    name, target, type_ = cursor.text(*callee), cursor.facts.uses.get(callee), cursor.facts.types.get(callee)
    is_value = target is not None and not (
        isinstance(target, Definition) and target.key.namespace is Namespace.FUNCTION
    )
    if is_value:
        if not isinstance(type_, t.Function):
            return None
        return _Callable([*map(show_type, type_.parameters)], len(type_.parameters), show_type(type_.result))
    scope = cursor.unit.scopes.at(callee[0])
    function = None if scope.is_condition else cursor.analysis.answer(MeaningOf(NameKey(Namespace.FUNCTION, name)))
    if (builtin := builtins_in(scope).get(name)) and not (builtin.is_extension and function):
        return _Callable(builtin.parameter_labels, builtin.required, builtin.gives.text, builtin.summary)
    if not isinstance(function, UserFunction):
        return None
    required = sum(parameter.required for parameter in function.parameters)
    result = show_type(function.result) if function.result else "?"
    return _Callable(descriptions.parameter_labels(function), required, result)
