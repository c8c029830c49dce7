"""Calls, pipes and composition."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.functions import INTO_CALL, call_function
from carina_analysis.semantics.evaluate.expressions.lints import check_pipe
from carina_analysis.semantics.evaluate.expressions.literals import within_limits
from carina_analysis.semantics.evaluate.expressions.lookup import binding
from carina_analysis.semantics.evaluate.expressions.strictness import check_builtin_arguments, check_equal_secrecy
from carina_analysis.semantics.evaluate.sinks import result_of
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.meanings import UserFunction
from carina_analysis.semantics.model.queries import MeaningOf, Names, Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.semantics.model.scopes import CONDITION_FUNCTIONS
from carina_analysis.semantics.operations.builtins import BUILTINS, LENGTH, UNCHECKED
from carina_analysis.semantics.operations.compute import compute
from carina_analysis.semantics.operations.results import as_unfinished, computed, derive, pending
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Obligation, Place
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.display import plural
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.flow_options import Rules
from carina_analysis.typesystem.kinds import ruling_out
from carina_analysis.typesystem.operations import BuiltinCall, Construct
from carina_analysis.typesystem.slots import ArgumentDefault, ArgumentPart
from carina_analysis.typesystem.values import Value, detach
from carina_analysis.typesystem.verdicts import Gap, Refuted


def call(ctx: EvalContext, node: tree.Call) -> Value:
    with ctx.in_mode(_mode_of_arguments(node), without=[Mode.ALLOWS_MISSING]):
        arguments = [ctx.evaluate(argument) for argument in node.arguments]
    return _dispatch(ctx, node, node, arguments)


def pipe(ctx: EvalContext, node: tree.Pipe) -> Value:
    with ctx.in_mode(_mode_of_arguments(node.call), without=[Mode.ALLOWS_MISSING]):
        piped = ctx.evaluate(node.value)
        with ctx.in_mode(Mode.PIPE_OR_HOLE):
            return _dispatch(ctx, node.call, node, [*map(ctx.evaluate, node.call.arguments), piped])


def _mode_of_arguments(node: tree.Call) -> Mode | None:
    builtin = BUILTINS.get(node.callee.text)
    return Mode.SECRET_CALL if builtin and builtin.conceals else None


def _dispatch(ctx: EvalContext, node: tree.Call, whole: tree.Node, arguments: list[Value]) -> Value:
    """Call what the name means: a local function value, else a built-in, else a `fn`, else any binding."""
    name, key, use = node.callee.text, NameKey(Namespace.FUNCTION, node.callee.text), ctx.unit.scopes.uses[node.callee]
    if use.scope.is_condition:
        return _call_in_condition(ctx, node, arguments)
    if use.local and v.is_function(ctx.locals.get(use.local, v.FAILED)):
        return _call_value(ctx, node, binding(ctx, node.callee) or v.FAILED, arguments)
    if name in BUILTINS:
        if len(arguments) == len(BUILTINS[name].parameters):
            check_pipe(ctx, node.callee)
        return _apply(ctx, node, (v.Partial(name, ()),), arguments)
    if key in ctx.run.cycle_edges and not ctx.expanding:
        ctx.facts.uses[span(node.callee)] = ctx.definition(key)
        message = f"this call of `{name}` makes the function call itself"
        return ctx.report(Code.RECURSIVE_FUNCTION, node.callee, message, as_warning=True)
    if (function := ctx.ask(MeaningOf(key))) is not None:
        ctx.facts.uses[span(node.callee)] = ctx.definition(key)
        return call_function(ctx, node, function, arguments) if isinstance(function, UserFunction) else v.FAILED
    if (value := binding(ctx, node.callee)) is not None:
        return _call_value(ctx, node, value, arguments)
    if name == UNCHECKED.name:
        return _unchecked(ctx, node, whole, arguments)
    suggestion = nearest(name, [*BUILTINS, *ctx.ask(Names(Namespace.FUNCTION))])
    return ctx.report(Code.UNKNOWN_FUNCTION, node.callee, f"there is no function `{name}`", suggestion=suggestion)


def _call_in_condition(ctx: EvalContext, node: tree.Call, arguments: list[Value]) -> Value:
    """Each of the functions of a condition is `length`, and takes a value that may be null by its other members."""
    if node.callee.text not in CONDITION_FUNCTIONS:
        allowed = " and ".join(f"`{name}`" for name in CONDITION_FUNCTIONS)
        return ctx.report(Code.UNKNOWN_FUNCTION, node.callee, f"a condition can call only {allowed}")
    return _apply(ctx, node, (v.Partial(LENGTH.name, ()),), [ruling_out("null", value) for value in arguments])


def _call_value(ctx: EvalContext, node: tree.Call, function: Value, arguments: list[Value]) -> Value:
    """Call a function value, or each of those that an undecided `if` chooses between."""
    if v.failed(function):
        return v.FAILED
    if _is_waiting(function):
        return pending(None, [function, *arguments])
    if not v.is_function(function):
        return ctx.report(Code.UNKNOWN_FUNCTION, node.callee, f"`{node.callee.text}` is a value, not a function")
    data, signatures = function.data, v.signatures(function)
    is_declared = any(piece.source is v.Source.ANNOTATION for piece in function.evidence[:1])
    if isinstance(data, v.Unknown) and data.one_of and not is_declared:
        results = [_call_value(ctx, node, v.inherit(choice, function), arguments) for choice in data.one_of.choices]
    elif isinstance(data, v.Closure) and not is_declared:
        results = [_apply(ctx, node, data.steps, arguments)]
    else:
        results = [_call_by_signature(ctx, node, function, signature, arguments) for signature in signatures]
    ctx.facts.types[span(node.callee)] = signatures[0]
    if len(results) == 1:
        return results[0]
    if any(map(v.failed, results)):
        return v.FAILED
    undecided = pending(None, [function], v.one_of(map(detach, results)))
    return derive(undecided, Construct.CALL, (function, *arguments))


def _is_waiting(value: Value) -> bool:
    """Whether it stands for a binding that waits for the one being checked, and so may yet be a function."""
    recipe = value.data.recipe if isinstance(value.data, v.Unknown) else None
    return isinstance(recipe, v.Reference) and not recipe.path and isinstance(v.type_of(value), t.Dynamic)


def _call_by_signature(
    ctx: EvalContext, node: tree.Call, function: Value, signature: t.Function, arguments: list[Value]
) -> Value:
    if len(arguments) != len(signature.parameters):
        return _miscounted(ctx, node, len(signature.parameters), len(arguments))
    given = [ctx.flow(*pair, INTO_CALL).value for pair in zip(arguments, signature.parameters, strict=True)]
    if isinstance(function.data, v.Closure):
        result = _apply(ctx, node, function.data.steps, given)
    else:
        result = derive(pending(None, [function]), Construct.CALL, (function, *given))
    if v.failed(result):
        return result
    source = function.evidence[0].source if function.evidence else v.Source.COMPUTED
    return v.with_evidence(result, v.Evidence(signature.result, source))


def _apply(ctx: EvalContext, node: tree.Call, steps: tuple[v.Partial, ...], arguments: Sequence[Value]) -> Value:
    """Run built-ins one after another. The arguments are checked at once, even if more are needed."""
    for position, step in enumerate(steps):
        builtin = BUILTINS[step.builtin]
        wanted = list(builtin.parameters.values())[len(step.given) :]
        if not 0 < len(arguments) <= len(wanted):
            return _miscounted(ctx, node, len(wanted), len(arguments))
        receive = _intermediate if position else _argument
        checked = [receive(ctx, *pair) for pair in zip(arguments, wanted, strict=False)]
        given = (*step.given, *checked)
        check_builtin_arguments(ctx, checked)
        if len(given) < builtin.required:
            return _closure((v.Partial(step.builtin, tuple(map(detach, given))), *steps[position + 1 :]))
        if builtin.choices:
            check_equal_secrecy(ctx, node, builtin.choices(*given))
        result = compute(BuiltinCall(step.builtin), given)
        accessor = node.arguments[0] if isinstance(result, Refuted) and result.path and node.arguments else node
        value = within_limits(ctx, node, result_of(ctx, accessor, result, given))
        if _is_call_on_module_argument(ctx, value):
            value = as_unfinished(value, BuiltinCall(step.builtin), given)
        arguments = [replace(value, written=value.written or v.Written(span(node)))]
    return value


def _is_call_on_module_argument(ctx: EvalContext, result: Value) -> bool:
    """Whether Carina leaves the call unfinished. That of August reads a module before it has the arguments."""
    if not isinstance(result.slot, ArgumentPart | ArgumentDefault) or ctx.run.call_depth or v.first_unknown(result):
        return False
    return not ctx.ask(Releases()).certainly_has(Feature.LATER_SYNTAX)


def _argument(ctx: EvalContext, value: Value, sink: t.Type) -> Value:
    checked = ctx.flow(value, sink, INTO_CALL)
    return v.mark_failed(checked.value) if checked.rejected else checked.value


def _intermediate(ctx: EvalContext, value: Value, sink: t.Type) -> Value:
    """Check what one step of a composition hands to the next. No text stands for it, so it gets no outcome."""
    where = value.written.span if value.written else ctx.unit.name_span
    checked = ctx.record(flow(value, sink, where, ctx.rules(INTO_CALL)).without_flows())
    return v.mark_failed(checked.value) if checked.rejected else checked.value


def _miscounted(ctx: EvalContext, node: tree.Call, wanted: int, given: int) -> Value:
    message = f"`{node.callee.text}` takes {plural(wanted, 'argument')}, but gets {given}"
    return ctx.report(Code.ARGUMENT_COUNT, node, message)


def _closure(steps: tuple[v.Partial, ...]) -> Value:
    first, last = BUILTINS[steps[0].builtin], BUILTINS[steps[-1].builtin]
    value = computed(v.Closure(steps), t.Function(tuple(first.parameters.values())[len(steps[0].given) :], last.result))
    return v.mark_failed(value) if any(v.failed(given) for step in steps for given in step.given) else value


def compose(ctx: EvalContext, node: tree.Binary) -> Value:
    """The function `left >> right`."""
    first, second = _composable(ctx, node.left), _composable(ctx, node.right)
    if first is None or second is None:
        return v.FAILED
    composed = []
    for before, after in product(v.signatures(first), v.signatures(second)):
        passed = v.unknown(t.Reason.PARAMETER, before.result)
        checked = flow(passed, after.parameters[0], span(node.right), Rules(provenance=False))
        if ctx.record(checked.without_obligations()).rejected:
            return v.FAILED
        composed.append(t.Function(before.parameters, after.result))
    if not (isinstance(first.data, v.Closure) and isinstance(second.data, v.Closure)):
        return pending(t.union_of(composed), [first, second])
    if len(steps := first.data.steps + second.data.steps) > limits.NESTING:
        message = f"this composes more than the limit of {limits.NESTING} functions"
        return ctx.report(Code.LIMIT_EXCEEDED, node, message)
    return _closure(steps)


def _composable(ctx: EvalContext, node: tree.Expression) -> Value | None:
    if v.failed(value := ctx.evaluate(node)):
        return None
    if v.is_function(value) and all(len(signature.parameters) == 1 for signature in v.signatures(value)):
        return value
    message = "each side of `>>` must be a function that lacks one argument, like `join('-')`"
    ctx.report(Code.TYPE_MISMATCH, node, message, about=value)
    return None


def _unchecked(ctx: EvalContext, node: tree.Call, whole: tree.Node, arguments: list[Value]) -> Value:
    ctx.extension(node.callee, "`unchecked`")
    if len(arguments) != 1:
        return _miscounted(ctx, node, 1, len(arguments))
    if v.failed(arguments[0]):
        return arguments[0]
    value = replace(
        _without_evidence(detach(arguments[0])), evidence=(v.Evidence(t.Dynamic(t.Reason.EXPLICIT), v.Source.COMPUTED),)
    )
    ctx.defer(Obligation(v.unknown(t.Reason.EXPLICIT), t.ANY, Place(span(whole)), Gap.DYNAMIC, t.Reason.EXPLICIT))
    return value


def _without_evidence(value: Value) -> Value:
    data = value.data
    if isinstance(data, v.Items | v.Entries):
        data = replace(data, parts=tuple(map(_without_evidence, data.parts)))
    elif isinstance(data, v.Unknown):
        data = replace(data, one_of=None)
    keeps = isinstance(data, v.Word | v.Closure) or v.failed(value)
    return replace(value, data=data, evidence=value.evidence if keeps else ())
