"""User functions: one generic pass over the body, and an expansion for each call."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.call_blame import blame_senders, error_sites, new_findings
from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.expressions.annotations import lift
from carina_analysis.semantics.evaluate.expressions.literals import local
from carina_analysis.semantics.evaluate.sinks import annotated, as_data, parameter_value
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.findings import Related
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.meanings import Parameter, UserFunction
from carina_analysis.semantics.model.queries import Used
from carina_analysis.semantics.operations.builtins import BUILTINS
from carina_analysis.semantics.operations.call_boundary import CallBoundary
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.flow_options import Rules
from carina_analysis.typesystem.outcomes import CheckedAtEachCall
from carina_analysis.typesystem.values import Value

INTO_CALL = Rules(into_call=True)


def define_function(ctx: EvalContext, node: tree.Function) -> UserFunction:
    if node.name.text in BUILTINS:
        ctx.report(Code.INVALID_FUNCTION, node.name, f"`{node.name.text}` is a built-in function")
    parameters: list[Parameter] = []
    for each in node.parameters:
        type_ = lift(ctx, each.annotation) if each.annotation else t.ANY
        if each.default:
            ctx.flow(ctx.evaluate(each.default), type_)
        elif parameters and not parameters[-1].required:
            ctx.report(Code.INVALID_FUNCTION, each.name, "a required parameter cannot follow one that has a default")
        if any(other.name == each.name.text for other in parameters):
            ctx.report(Code.INVALID_FUNCTION, each.name, f"the parameter `{each.name.text}` is repeated")
        parameters.append(Parameter(each.name.text, type_, each.default is None, ctx.site(each.name)))
    for each, parameter in zip(node.parameters, parameters, strict=True):
        ctx.bind(each.name, parameter_value(parameter.type if each.annotation else None))
    result = lift(ctx, node.result) if node.result else None
    _body(ctx, node, result)
    if ctx.ask(Used(NameKey(Namespace.FUNCTION, node.name.text))):
        _leave_to_calls(ctx)
    codes = {finding.code for finding in ctx.facts.findings}
    usable = not (codes & {Code.RECURSIVE_FUNCTION, Code.LIMIT_EXCEEDED} or ctx.facts.refused or ctx.unit.chunk.damaged)
    function = UserFunction(
        ctx.unit, tuple(parameters), result, error_sites(ctx.facts), usable, Code.RECURSIVE_FUNCTION in codes
    )
    ctx.facts.types[span(node.name)] = function.type
    return function


def _leave_to_calls(ctx: EvalContext) -> None:
    """Each call of the function has these obligations again, with its own values."""
    for placed in ctx.facts.obligations:
        if placed.site.unit is ctx.unit:
            ctx.flow_log.conclude(placed.site.span, CheckedAtEachCall())
    ctx.facts.obligations.clear()


def _body(ctx: EvalContext, node: tree.Function, result: t.Type | None) -> Value:
    for let in node.body.lets:
        local(ctx, let)
    value = ctx.evaluate(node.body.result)
    if node.result is None or result is None:
        return as_data(ctx, value)
    return annotated(ctx, value, result, Related(ctx.site(node.result), "the result is declared here"), INTO_CALL)


def call_function(ctx: EvalContext, node: tree.Call, function: UserFunction, arguments: list[Value]) -> Value:
    definition, run = function.unit.node, ctx.run
    assert isinstance(definition, tree.Function)
    ctx.facts.types[span(node.callee)] = function.type
    if function.unit.chunk.damaged:
        return v.FAILED
    least, most = sum(parameter.required for parameter in function.parameters), len(function.parameters)
    if not least <= len(arguments) <= most:
        count = str(most) if least == most else f"{least} to {most}"
        wanted = "1 argument" if count == "1" else f"{count} arguments"
        return ctx.report(Code.ARGUMENT_COUNT, node, f"`{node.callee.text}` takes {wanted}, but gets {len(arguments)}")
    if function.recursive:
        # Carina minds only a call that it evaluates, which one in another function's body need not be.
        message = f"`{node.callee.text}` ends up calling itself, which Carina does not allow"
        return ctx.report(
            Code.RECURSIVE_FUNCTION, node.callee, message, as_warning=isinstance(ctx.unit.node, tree.Function)
        )
    boundary = CallBoundary(span(node.callee))
    given = [
        boundary.enter(_argument(ctx, value, parameter, each.annotation is not None))
        for value, parameter, each in zip(arguments, function.parameters, definition.parameters, strict=False)
    ]
    exhausted = run.calls > limits.CALLS
    run.calls = run.calls + 1 if run.call_depth or exhausted else 1
    if exhausted or not function.callable:
        ctx.facts.refused = True
        return v.FAILED
    if run.call_depth >= limits.CALL_DEPTH or run.calls > limits.CALLS:
        message = f"functions call each other past the limit of {limits.CALL_DEPTH} levels or {limits.CALLS:,} calls"
        return ctx.report(Code.LIMIT_EXCEEDED, node.callee, message)
    inner = ctx.expansion_of(function.unit)
    run.call_depth += 1
    result = _expand(inner, definition, function, given)
    run.call_depth -= 1
    blame_senders(ctx, boundary, *new_findings(inner.facts, function.error_sites), node.callee.text)
    return replace(boundary.leave(result), via_call=True)


def _argument(ctx: EvalContext, value: Value, parameter: Parameter, is_annotated: bool) -> Value:
    if not is_annotated:
        return as_data(ctx, value)
    return annotated(ctx, value, parameter.type, Related(parameter.site, "the parameter is declared here"), INTO_CALL)


def _expand(ctx: EvalContext, node: tree.Function, function: UserFunction, given: list[Value]) -> Value:
    omitted = zip(node.parameters[len(given) :], function.parameters[len(given) :], strict=True)
    defaults = [
        _argument(ctx, ctx.evaluate(each.default), parameter, each.annotation is not None) if each.default else v.FAILED
        for each, parameter in omitted
    ]
    for each, value in zip(node.parameters, given + defaults, strict=True):
        ctx.bind(each.name, replace(value, via_call=True))
    return _body(ctx, node, function.result)
