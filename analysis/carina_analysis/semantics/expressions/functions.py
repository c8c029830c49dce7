"""User functions: one generic pass over the body, and an expansion for each call."""

from msgspec.structs import replace

from carina_analysis.semantics.computing.builtins import BUILTINS
from carina_analysis.semantics.computing.carrying import Crossing
from carina_analysis.semantics.expressions.annotations import lift
from carina_analysis.semantics.expressions.literals import local
from carina_analysis.semantics.expressions.senders import (
    annotated,
    as_data,
    blame_senders,
    faults,
    news,
    parameter_value,
)
from carina_analysis.semantics.expressions.walk import Walk, span
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.facts import Related
from carina_analysis.semantics.model.names import Key, Space
from carina_analysis.semantics.model.queries import Used
from carina_analysis.semantics.model.things import Parameter, UserFunction
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.flow import Rules
from carina_analysis.typesystem.values import Raw

INTO_CALL = Rules(into_call=True)


def define_function(walk: Walk, node: tree.Function) -> UserFunction:
    walk.sealed = True
    if node.name.text in BUILTINS:
        walk.report("invalid-function", node.name, f"`{node.name.text}` is a built-in function")
    parameters: list[Parameter] = []
    for each in node.parameters:
        type_ = lift(walk, each.annotation) if each.annotation else t.ANY
        if each.default:
            walk.flow(walk.evaluate(each.default), type_)
        elif parameters and not parameters[-1].required:
            walk.report("invalid-function", each.name, "a required parameter cannot follow one that has a default")
        if any(other.name == each.name.text for other in parameters):
            walk.report("invalid-function", each.name, f"the parameter `{each.name.text}` is repeated")
        parameters.append(Parameter(each.name.text, type_, each.default is None, walk.site(each.name)))
    for each, parameter in zip(node.parameters, parameters, strict=True):
        walk.bind(each.name, parameter_value(parameter.type if each.annotation else None))
    result = lift(walk, node.result) if node.result else None
    _body(walk, node, result)
    if walk.ask(Used(Key(Space.FUNCTION, node.name.text))):
        walk.facts.owed.clear()  # Its calls owe these.
    codes = {finding.code for finding in walk.facts.findings}
    usable = not (codes & {"recursive-function", "limit-exceeded"} or walk.facts.refused or walk.unit.chunk.damaged)
    function = UserFunction(
        walk.unit, tuple(parameters), result, faults(walk.facts), usable, "recursive-function" in codes
    )
    walk.facts.types[span(node.name)] = function.type
    return function


def _body(walk: Walk, node: tree.Function, result: t.Type | None) -> Raw:
    for let in node.body.lets:
        local(walk, let)
    value = walk.evaluate(node.body.result)
    if node.result is None or result is None:
        return as_data(walk, value)
    return annotated(walk, value, result, Related(walk.site(node.result), "the result is declared here"), INTO_CALL)


def call_function(walk: Walk, node: tree.Call, function: UserFunction, arguments: list[Raw]) -> Raw:
    definition, shared = function.unit.node, walk.shared
    assert isinstance(definition, tree.Function)
    walk.facts.types[span(node.callee)] = function.type
    if function.unit.chunk.damaged:
        return v.FAILED
    least, most = sum(parameter.required for parameter in function.parameters), len(function.parameters)
    if not least <= len(arguments) <= most:
        wanted = f"{most} argument{'' if most == 1 else 's'}" if least == most else f"{least} to {most} arguments"
        return walk.report("argument-count", node, f"`{node.callee.text}` takes {wanted}, but gets {len(arguments)}")
    if function.recursive:
        # Carina minds only a call that it evaluates, which one in another function's body need not be.
        message = f"`{node.callee.text}` ends up calling itself, which Carina does not allow"
        return walk.report("recursive-function", node.callee, message, softened=walk.sealed)
    crossing = Crossing(span(node.callee))
    given = [
        crossing.enter(_argument(walk, value, parameter, each.annotation is not None))
        for value, parameter, each in zip(arguments, function.parameters, definition.parameters, strict=False)
    ]
    exhausted = shared.calls > limits.CALLS
    shared.calls = shared.calls + 1 if shared.call_depth or exhausted else 1
    if exhausted or not function.callable:
        walk.facts.refused = True
        return v.FAILED
    if shared.call_depth >= limits.CALL_DEPTH or shared.calls > limits.CALLS:
        message = f"functions call each other past the limit of {limits.CALL_DEPTH} levels or {limits.CALLS:,} calls"
        return walk.report("limit-exceeded", node.callee, message)
    inner = walk.inner(function.unit)
    shared.call_depth += 1
    result = _expand(inner, definition, function, given)
    shared.call_depth -= 1
    blame_senders(walk, crossing, *news(inner.facts, function.faults), node.callee.text)
    return replace(crossing.leave(result), relayed=True)


def _argument(walk: Walk, value: Raw, parameter: Parameter, is_annotated: bool) -> Raw:
    if not is_annotated:
        return as_data(walk, value)
    return annotated(walk, value, parameter.type, Related(parameter.site, "the parameter is declared here"), INTO_CALL)


def _expand(walk: Walk, node: tree.Function, function: UserFunction, given: list[Raw]) -> Raw:
    omitted = zip(node.parameters[len(given) :], function.parameters[len(given) :], strict=True)
    defaults = [
        _argument(walk, walk.evaluate(each.default), parameter, each.annotation is not None)
        if each.default
        else v.FAILED
        for each, parameter in omitted
    ]
    for each, value in zip(node.parameters, given + defaults, strict=True):
        walk.bind(each.name, replace(value, relayed=True))
    return _body(walk, node, function.result)
