"""Calls, pipes and composition."""

from collections.abc import Sequence

from msgspec.structs import replace

from carina_analysis.semantics.computing.builtins import BUILTINS
from carina_analysis.semantics.computing.carrying import detach
from carina_analysis.semantics.computing.deriving import computed, derive, pending
from carina_analysis.semantics.computing.operations import compute
from carina_analysis.semantics.expressions.functions import INTO_CALL, call_function
from carina_analysis.semantics.expressions.lints import check_pipe
from carina_analysis.semantics.expressions.literals import within_limits
from carina_analysis.semantics.expressions.lookup import binding
from carina_analysis.semantics.expressions.senders import result_of
from carina_analysis.semantics.expressions.walk import Walk, span
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.names import Key, Space
from carina_analysis.semantics.model.queries import Meaning, Names
from carina_analysis.semantics.model.things import Closure, Partial, UserFunction
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Obligation, Place
from carina_analysis.typesystem.flow import Rules, flow
from carina_analysis.typesystem.near import nearest
from carina_analysis.typesystem.values import Raw
from carina_analysis.typesystem.verdicts import Gap, Refuted


def call(walk: Walk, node: tree.Call) -> Raw:
    with walk.setting(hushed=walk.hushed or node.callee.text == "secret", tolerant=False):
        arguments = [walk.evaluate(argument) for argument in node.arguments]
    return _dispatch(walk, node, node, arguments)


def pipe(walk: Walk, node: tree.Pipe) -> Raw:
    with walk.setting(hushed=walk.hushed or node.call.callee.text == "secret", tolerant=False):
        piped = walk.evaluate(node.value)
        with walk.setting(nested=True):
            return _dispatch(walk, node.call, node, [*map(walk.evaluate, node.call.arguments), piped])


def _dispatch(walk: Walk, node: tree.Call, whole: tree.Node, arguments: list[Raw]) -> Raw:
    name, key = node.callee.text, Key(Space.FUNCTION, node.callee.text)
    local = walk.locals.get(name)
    if local and _is_function(local.value):
        return _call_value(walk, node, binding(walk, node.callee) or v.FAILED, arguments)
    if name in BUILTINS:
        if len(arguments) == len(BUILTINS[name].parameters):
            check_pipe(walk, node.callee)
        return _apply(walk, node, (Partial(name, ()),), arguments)
    if key in walk.shared.knots and not walk.expanding:
        walk.facts.uses[span(node.callee)] = walk.definition(key)
        return walk.report(
            "recursive-function", node.callee, f"this call of `{name}` makes the function call itself", softened=True
        )
    if isinstance(function := walk.ask(Meaning(key)), UserFunction):
        walk.facts.uses[span(node.callee)] = walk.definition(key)
        return call_function(walk, node, function, arguments)
    if (value := binding(walk, node.callee)) is not None:
        return _call_value(walk, node, value, arguments)
    if name == "unchecked":
        return _unchecked(walk, node, whole, arguments)
    suggestion = nearest(name, [*BUILTINS, *walk.ask(Names(Space.FUNCTION))])
    return walk.report("unknown-function", node.callee, f"there is no function `{name}`", suggestion=suggestion)


def _is_function(value: Raw) -> bool:
    return isinstance(value.data, Closure) or (bool(value.facts) and isinstance(v.type_of(value), t.Function))


def _call_value(walk: Walk, node: tree.Call, function: Raw, arguments: list[Raw]) -> Raw:
    if v.failed(function):
        return v.FAILED
    type_ = v.type_of(function)
    if not isinstance(type_, t.Function):
        return walk.report("unknown-function", node.callee, f"`{node.callee.text}` is a value, not a function")
    walk.facts.types[span(node.callee)] = type_
    declared = function.facts[0].source is v.Source.ANNOTATION
    if not declared and isinstance(function.data, Closure):
        return _apply(walk, node, function.data.steps, arguments)
    if len(arguments) != len(type_.parameters):
        return _miscounted(walk, node, len(type_.parameters), len(arguments))
    given = [walk.flow(*pair, INTO_CALL).value for pair in zip(arguments, type_.parameters, strict=True)]
    if isinstance(function.data, Closure):
        result = _apply(walk, node, function.data.steps, given)
    else:
        result = derive(pending(None, [function]), "call", (function, *given))
    return result if v.failed(result) else v.with_fact(result, v.Fact(type_.result, v.Source.ANNOTATION))


def _apply(walk: Walk, node: tree.Call, steps: tuple[Partial, ...], arguments: Sequence[Raw]) -> Raw:
    """Those given are checked at once, even if more are needed."""
    for position, step in enumerate(steps):
        builtin = BUILTINS[step.builtin]
        wanted = list(builtin.parameters.values())[len(step.given) :]
        if not 0 < len(arguments) <= len(wanted):
            return _miscounted(walk, node, len(wanted), len(arguments))
        checked = [_argument(walk, *pair) for pair in zip(arguments, wanted, strict=False)]
        given = (*step.given, *checked)
        if len(given) < builtin.required:
            return _closure((Partial(step.builtin, tuple(map(detach, given))), *steps[position + 1 :]))
        result = compute(step.builtin, given)
        accessor = node.arguments[0] if isinstance(result, Refuted) and result.path and node.arguments else node
        value = within_limits(walk, node, result_of(walk, accessor, result, given))
        arguments = [replace(value, written=value.written or v.Written(span(node)))]
    return value


def _argument(walk: Walk, value: Raw, sink: t.Type) -> Raw:
    checked = walk.flow(value, sink, INTO_CALL)
    return v.excused(checked.value) if checked.rejected else checked.value


def _miscounted(walk: Walk, node: tree.Call, wanted: int, given: int) -> Raw:
    message = f"`{node.callee.text}` takes {wanted} argument{'' if wanted == 1 else 's'}, but gets {given}"
    return walk.report("argument-count", node, message)


def _closure(steps: tuple[Partial, ...]) -> Raw:
    first, last = BUILTINS[steps[0].builtin], BUILTINS[steps[-1].builtin]
    value = computed(Closure(steps), t.Function(tuple(first.parameters.values())[len(steps[0].given) :], last.result))
    return v.excused(value) if any(v.failed(given) for step in steps for given in step.given) else value


def compose(walk: Walk, node: tree.Binary) -> Raw:
    sides = [(side, walk.evaluate(side)) for side in (node.left, node.right)]
    types = []
    for side, value in sides:
        if v.failed(value):
            continue
        if isinstance(type_ := v.type_of(value), t.Function) and len(type_.parameters) == 1:
            types.append(type_)
        else:
            message = "each side of `>>` must be a function that lacks one argument, like `join('-')`"
            walk.report("type-mismatch", side, message, about=value)
    if len(types) < 2:
        return v.FAILED
    passed = v.unknown(t.Reason.PARAMETER, types[0].result)
    checked = flow(passed, types[1].parameters[0], span(node.right), Rules(provenance=False))
    if walk.record(replace(checked, obligations=())).rejected:
        return v.FAILED
    first, second = sides[0][1], sides[1][1]
    if not (isinstance(first.data, Closure) and isinstance(second.data, Closure)):
        return v.unknown(t.Reason.PARAMETER, t.Function(types[0].parameters, types[1].result))
    if len(steps := first.data.steps + second.data.steps) > limits.NESTING:
        return walk.report("limit-exceeded", node, f"this composes more than the limit of {limits.NESTING} functions")
    return _closure(steps)


def _unchecked(walk: Walk, node: tree.Call, whole: tree.Node, arguments: list[Raw]) -> Raw:
    walk.extension(node.callee, "`unchecked`")
    if len(arguments) != 1:
        return _miscounted(walk, node, 1, len(arguments))
    if v.failed(arguments[0]):
        return arguments[0]
    value = replace(
        _without_facts(detach(arguments[0])), facts=(v.Fact(t.Dynamic(t.Reason.EXPLICIT), v.Source.COMPUTED),)
    )
    walk.owe(Obligation(v.unknown(t.Reason.EXPLICIT), t.ANY, Place(span(whole)), Gap.DYNAMIC, t.Reason.EXPLICIT))
    return value


def _without_facts(value: Raw) -> Raw:
    data = value.data
    if isinstance(data, v.Items | v.Entries):
        data = replace(data, parts=tuple(map(_without_facts, data.parts)))
    elif isinstance(data, v.Unknown):
        data = replace(data, among=None)
    keeps = isinstance(data, v.Word | v.Callable) or v.failed(value)
    return replace(value, data=data, facts=value.facts if keeps else ())
