"""Calls, pipes and composition."""

from collections.abc import Sequence

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.call_blame import result_of
from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.expressions.functions import INTO_CALL, call_function
from carina_analysis.semantics.evaluate.expressions.lints import check_pipe
from carina_analysis.semantics.evaluate.expressions.literals import within_limits
from carina_analysis.semantics.evaluate.expressions.lookup import binding
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.entities import UserFunction
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import MeaningOf, Names
from carina_analysis.semantics.operations.builtins import BUILTINS
from carina_analysis.semantics.operations.call_boundary import detach
from carina_analysis.semantics.operations.compute import compute
from carina_analysis.semantics.operations.results import computed, derive, pending
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Obligation, Place
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.flow import Rules, flow
from carina_analysis.typesystem.operations import BuiltinCall, Construct
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Gap, Refuted


def call(ctx: EvalContext, node: tree.Call) -> Value:
    with ctx.setting(in_secret_call=ctx.in_secret_call or node.callee.text == "secret", allows_missing=False):
        arguments = [ctx.evaluate(argument) for argument in node.arguments]
    return _dispatch(ctx, node, node, arguments)


def pipe(ctx: EvalContext, node: tree.Pipe) -> Value:
    with ctx.setting(in_secret_call=ctx.in_secret_call or node.call.callee.text == "secret", allows_missing=False):
        piped = ctx.evaluate(node.value)
        with ctx.setting(in_pipe_or_hole=True):
            return _dispatch(ctx, node.call, node, [*map(ctx.evaluate, node.call.arguments), piped])


def _dispatch(ctx: EvalContext, node: tree.Call, whole: tree.Node, arguments: list[Value]) -> Value:
    name, key = node.callee.text, NameKey(Namespace.FUNCTION, node.callee.text)
    local = ctx.locals.get(name)
    if local and _is_function(local.value):
        return _call_value(ctx, node, binding(ctx, node.callee) or v.FAILED, arguments)
    if name in BUILTINS:
        if len(arguments) == len(BUILTINS[name].parameters):
            check_pipe(ctx, node.callee)
        return _apply(ctx, node, (v.Partial(name, ()),), arguments)
    if key in ctx.shared.cycle_edges and not ctx.expanding:
        ctx.facts.uses[span(node.callee)] = ctx.definition(key)
        return ctx.report(
            Code.RECURSIVE_FUNCTION,
            node.callee,
            f"this call of `{name}` makes the function call itself",
            as_warning=True,
        )
    if isinstance(function := ctx.ask(MeaningOf(key)), UserFunction):
        ctx.facts.uses[span(node.callee)] = ctx.definition(key)
        return call_function(ctx, node, function, arguments)
    if (value := binding(ctx, node.callee)) is not None:
        return _call_value(ctx, node, value, arguments)
    if name == "unchecked":
        return _unchecked(ctx, node, whole, arguments)
    suggestion = nearest(name, [*BUILTINS, *ctx.ask(Names(Namespace.FUNCTION))])
    return ctx.report(Code.UNKNOWN_FUNCTION, node.callee, f"there is no function `{name}`", suggestion=suggestion)


def _is_function(value: Value) -> bool:
    return isinstance(value.data, v.Closure) or (bool(value.evidence) and isinstance(v.type_of(value), t.Function))


def _call_value(ctx: EvalContext, node: tree.Call, function: Value, arguments: list[Value]) -> Value:
    if v.failed(function):
        return v.FAILED
    type_ = v.type_of(function)
    if not isinstance(type_, t.Function):
        return ctx.report(Code.UNKNOWN_FUNCTION, node.callee, f"`{node.callee.text}` is a value, not a function")
    ctx.facts.types[span(node.callee)] = type_
    declared = function.evidence[0].source is v.Source.ANNOTATION
    if not declared and isinstance(function.data, v.Closure):
        return _apply(ctx, node, function.data.steps, arguments)
    if len(arguments) != len(type_.parameters):
        return _miscounted(ctx, node, len(type_.parameters), len(arguments))
    given = [ctx.flow(*pair, INTO_CALL).value for pair in zip(arguments, type_.parameters, strict=True)]
    if isinstance(function.data, v.Closure):
        result = _apply(ctx, node, function.data.steps, given)
    else:
        result = derive(pending(None, [function]), Construct.CALL, (function, *given))
    return result if v.failed(result) else v.with_evidence(result, v.Evidence(type_.result, v.Source.ANNOTATION))


def _apply(ctx: EvalContext, node: tree.Call, steps: tuple[v.Partial, ...], arguments: Sequence[Value]) -> Value:
    """Those given are checked at once, even if more are needed."""
    for position, step in enumerate(steps):
        builtin = BUILTINS[step.builtin]
        wanted = list(builtin.parameters.values())[len(step.given) :]
        if not 0 < len(arguments) <= len(wanted):
            return _miscounted(ctx, node, len(wanted), len(arguments))
        checked = [_argument(ctx, *pair) for pair in zip(arguments, wanted, strict=False)]
        given = (*step.given, *checked)
        if len(given) < builtin.required:
            return _closure((v.Partial(step.builtin, tuple(map(detach, given))), *steps[position + 1 :]))
        result = compute(BuiltinCall(step.builtin), given)
        accessor = node.arguments[0] if isinstance(result, Refuted) and result.path and node.arguments else node
        value = within_limits(ctx, node, result_of(ctx, accessor, result, given))
        arguments = [replace(value, written=value.written or v.Written(span(node)))]
    return value


def _argument(ctx: EvalContext, value: Value, sink: t.Type) -> Value:
    checked = ctx.flow(value, sink, INTO_CALL)
    return v.mark_failed(checked.value) if checked.rejected else checked.value


def _miscounted(ctx: EvalContext, node: tree.Call, wanted: int, given: int) -> Value:
    message = f"`{node.callee.text}` takes {wanted} argument{'' if wanted == 1 else 's'}, but gets {given}"
    return ctx.report(Code.ARGUMENT_COUNT, node, message)


def _closure(steps: tuple[v.Partial, ...]) -> Value:
    first, last = BUILTINS[steps[0].builtin], BUILTINS[steps[-1].builtin]
    value = computed(v.Closure(steps), t.Function(tuple(first.parameters.values())[len(steps[0].given) :], last.result))
    return v.mark_failed(value) if any(v.failed(given) for step in steps for given in step.given) else value


def compose(ctx: EvalContext, node: tree.Binary) -> Value:
    sides = [(side, ctx.evaluate(side)) for side in (node.left, node.right)]
    types = []
    for side, value in sides:
        if v.failed(value):
            continue
        if isinstance(type_ := v.type_of(value), t.Function) and len(type_.parameters) == 1:
            types.append(type_)
        else:
            message = "each side of `>>` must be a function that lacks one argument, like `join('-')`"
            ctx.report(Code.TYPE_MISMATCH, side, message, about=value)
    if len(types) < 2:
        return v.FAILED
    passed = v.unknown(t.Reason.PARAMETER, types[0].result)
    checked = flow(passed, types[1].parameters[0], span(node.right), Rules(provenance=False))
    if ctx.record(checked.without_obligations()).rejected:
        return v.FAILED
    first, second = sides[0][1], sides[1][1]
    if not (isinstance(first.data, v.Closure) and isinstance(second.data, v.Closure)):
        return v.unknown(t.Reason.PARAMETER, t.Function(types[0].parameters, types[1].result))
    if len(steps := first.data.steps + second.data.steps) > limits.NESTING:
        return ctx.report(Code.LIMIT_EXCEEDED, node, f"this composes more than the limit of {limits.NESTING} functions")
    return _closure(steps)


def _unchecked(ctx: EvalContext, node: tree.Call, whole: tree.Node, arguments: list[Value]) -> Value:
    ctx.extension(node.callee, "`unchecked`")
    if len(arguments) != 1:
        return _miscounted(ctx, node, 1, len(arguments))
    if v.failed(arguments[0]):
        return arguments[0]
    value = replace(
        _without_evidence(detach(arguments[0])), evidence=(v.Evidence(t.Dynamic(t.Reason.EXPLICIT), v.Source.COMPUTED),)
    )
    ctx.owe(Obligation(v.unknown(t.Reason.EXPLICIT), t.ANY, Place(span(whole)), Gap.DYNAMIC, t.Reason.EXPLICIT))
    return value


def _without_evidence(value: Value) -> Value:
    data = value.data
    if isinstance(data, v.Items | v.Entries):
        data = replace(data, parts=tuple(map(_without_evidence, data.parts)))
    elif isinstance(data, v.Unknown):
        data = replace(data, one_of=None)
    keeps = isinstance(data, v.Word | v.Closure) or v.failed(value)
    return replace(value, data=data, evidence=value.evidence if keeps else ())
