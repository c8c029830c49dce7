"""`if` and `for`, and the declarations that they may hold."""

from collections.abc import Iterable

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.call_blame import error_spans, new_findings, result_of, stored_values
from carina_analysis.semantics.evaluate.context import EvalContext, UnitRun
from carina_analysis.semantics.evaluate.expressions.lints import check_name
from carina_analysis.semantics.evaluate.expressions.literals import local
from carina_analysis.semantics.evaluate.expressions.lookup import undefined
from carina_analysis.semantics.evaluate.expressions.operators import with_untaken
from carina_analysis.semantics.evaluate.statements.modules import module_call
from carina_analysis.semantics.evaluate.statements.resources import resource
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.declared import Declared, DeferredLoop, Naming
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.queries import Dialect, LoopTooMany
from carina_analysis.semantics.operations.builtins import LIST, MAP, SOME_LIST, SOME_MAP
from carina_analysis.semantics.operations.call_boundary import detach
from carina_analysis.semantics.operations.compute import compute
from carina_analysis.semantics.operations.results import STATIC_REASONS, computed, pending
from carina_analysis.semantics.operations.selection import each
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.operations import Construct
from carina_analysis.typesystem.projection import parts_of
from carina_analysis.typesystem.resolution import resolve
from carina_analysis.typesystem.values import Value


def declaration(ctx: EvalContext, node: tree.Expression, naming: Naming) -> Value:
    """An expression in a place where it may also declare something."""
    if isinstance(node, tree.Resource):
        return resource(ctx, node, naming)
    if isinstance(node, tree.ModuleCall):
        return module_call(ctx, node, naming)
    return conditional(ctx, node, naming) if isinstance(node, tree.If) else ctx.evaluate(node)


def _branch(ctx: EvalContext, node: tree.Branch, naming: Naming | None) -> Value:
    outer = ctx.locals
    for let in node.lets:
        local(ctx, let)
    value = ctx.evaluate(node.result) if naming is None else declaration(ctx, node.result, naming)
    ctx.locals = outer
    return value


def _dead_branch(ctx: EvalContext, node: tree.Branch, naming: Naming | None) -> Value:
    if ctx.expanding:
        return v.FAILED
    with ctx.setting(in_dead_code=True):
        return _branch(ctx, node, naming)


def conditional(ctx: EvalContext, node: tree.If, naming: Naming | None = None) -> Value:
    """With no `naming` it stands inside an expression, and must give a value."""
    condition = _condition(ctx, node.condition)
    if isinstance(condition.data, v.Boolean):
        taken, untaken = (node.then, node.otherwise) if condition.data.flag else (node.otherwise, node.then)
        other = untaken and _dead_branch(ctx, untaken, naming)
        if taken:
            value = _branch(ctx, taken, naming)
            value = replace(value, slot=condition.slot) if value.slot is None and condition.slot else value
            return with_untaken(ctx, value, other) if other else value
        if naming is None:
            return _missing_else(ctx, node, condition)
        return Value(v.Absent(detach(other or v.FAILED)), slot=condition.slot)
    declared, count = len(ctx.facts.declared), ctx.facts.count
    with ctx.setting(under_unknown_condition=True):
        values = [_branch(ctx, branch, naming) for branch in (node.then, node.otherwise) if branch]
    ctx.facts.undetermined |= len(ctx.facts.declared) > declared
    del ctx.facts.declared[declared:]
    ctx.facts.count = count
    if len(values) == 1 or isinstance(values[0].data, v.Entity):
        return values[0] if len(values) == 1 else pending(None, [condition], v.one_of(values))
    return result_of(ctx, node, compute(Construct.CHOOSE, (condition, *values)), [condition])


def _missing_else(ctx: EvalContext, node: tree.If, condition: Value) -> Value:
    message = "this `if` is false and has no `else`, so there is no value"
    return ctx.report(Code.MISSING_ELSE, (node.start, node.condition.end), message, about=condition)


def _condition(ctx: EvalContext, node: tree.Expression) -> Value:
    with ctx.setting(allows_missing=False):
        value = ctx.evaluate(node)
    if isinstance(value.data, v.Word) and isinstance(node, tree.Name):
        return undefined(ctx, node)
    value = ctx.flow(value, t.BOOL).value
    if v.failed(value):
        return v.FAILED
    if value.secret:
        ctx.report(Code.SECRET_EXPOSED, node, "what gets declared would give this secret away", about=value)
    if isinstance(value.data, v.Unknown) and value.data.reason not in STATIC_REASONS:
        message = "a condition must be known before anything is planned, and this one is not"
        return ctx.report(Code.INVALID_CONDITION, node, message, about=value)
    if isinstance(value.data, v.Unknown) and value.data.reason is t.Reason.PARAMETER:
        ctx.later_syntax(node, "a condition on a parameter")
    return value


def loop(ctx: EvalContext, node: tree.For, binding: str) -> Value:
    iterable = _iterable(ctx, node)
    if isinstance(iterable.data, v.Items | v.Entries) and not v.failed(iterable):
        value = _unroll(ctx, node, binding, iterable)
    else:
        # A reference that the types deny may still find a value in the state.
        referred = isinstance(iterable.data, v.Unknown) and isinstance(iterable.data.recipe, v.Reference)
        value = _defer(ctx, node, binding, v.FAILED if v.failed(iterable) and not referred else iterable)
    walked = not (ctx.expanding or ctx.facts.refused)
    for name in node.variables:
        check_name(ctx, name)
        if name.text != "_" and walked and ctx.site(name) not in ctx.facts.uses.values():
            ctx.lint(Code.UNUSED_VARIABLE, name, f"`{name.text}` is not used; call it `_` if that is intended", "_")
    return value


def _iterable(ctx: EvalContext, node: tree.For) -> Value:
    with ctx.setting(allows_missing=False):
        value = ctx.evaluate(node.iterable)
    if isinstance(value.data, v.Word) and isinstance(node.iterable, tree.Name):
        return undefined(ctx, node.iterable)
    value = ctx.flow(value, t.Union((LIST, MAP))).value
    if v.failed(value):
        return value
    keyed = node.header == "entries"
    if flow(value, MAP if keyed else LIST, span(node.iterable)).rejected:
        advice = "a list, so write `for x in` or `for (i, x) in`" if keyed else "a map, so write `for key, value in`"
        return ctx.report(Code.INVALID_ITERABLE, node.iterable, f"this is {advice}", about=value)
    if isinstance(value.data, v.Unknown):
        if value.data.reason is t.Reason.PARAMETER:
            ctx.later_syntax(node.iterable, "a loop over an argument")
        elif isinstance(node.iterable, tree.Call) and value.data.reason not in STATIC_REASONS:
            message = "a call that is looped over is evaluated at once, so its arguments must be known"
            return ctx.report(Code.INVALID_ITERABLE, node.iterable, message, about=value)
    if value.secret and keyed:
        ctx.report(Code.SECRET_EXPOSED, node.iterable, "the keys of this secret become names of resources", about=value)
    return value


def _round(ctx: EvalContext, node: tree.For, naming: Naming, key: Value, element: Value) -> Value:
    outer = ctx.locals
    for name, value in zip(node.variables, (key, element)[-len(node.variables) :], strict=True):
        ctx.bind(name, value)
    value = detach(_branch(ctx, node.body, naming))
    ctx.locals = outer
    return value


def _unroll(ctx: EvalContext, node: tree.For, binding: str, iterable: Value) -> Value:
    data, elements = iterable.data, parts_of(iterable)
    assert isinstance(data, v.Items | v.Entries)
    is_long = len(elements) >= limits.LONG_LOOP and node is ctx.unit.loop and not ctx.expanding
    if is_long and (culprit := ctx.ask(LoopTooMany())):
        return _give_up(ctx, node, reporting=culprit is ctx.unit)
    keys: Iterable[v.Step] = range(len(elements))
    names: tuple[str, ...] = ()
    if isinstance(data, v.Entries):
        keys, elements = (
            sorted(data.names),
            [part for _, part in sorted(zip(data.names, elements, strict=True), key=lambda pair: pair[0])],
        )
    elif node.header == "element" and binding and (dialect := ctx.ask(Dialect())) != "2026-08":
        names = _element_names(ctx, node, iterable, elements, required=dialect == "latest")
        keys = names if names and dialect == "latest" else keys
    if not elements and not ctx.expanding:
        with ctx.setting(in_dead_code=True):
            _round(ctx, node, Naming(binding, template=True), v.FAILED, v.FAILED)
    instances, before = {}, ctx.facts.count
    for key, element in zip(keys, elements, strict=True):
        variable = v.inherit(
            Value(v.Text(key) if isinstance(key, str) else v.Integer(key), slot=element.slot), iterable
        )
        instances[key] = _round(ctx, node, Naming(binding, key), variable, element)
        # The first round tells how much the whole loop is likely to make.
        if (ctx.facts.count - before) * (len(elements) if len(instances) == 1 else 1) > limits.INSTANCES:
            return _give_up(ctx, node)
    if isinstance(data, v.Entries):
        return Value(v.entries({str(key): instance for key, instance in instances.items()}), secret=iterable.secret)
    return Value(v.items(instances.values(), names))


def _give_up(ctx: EvalContext, node: tree.For, reporting: bool = True) -> Value:
    ctx.facts.refuse()
    return ctx.report(Code.LIMIT_EXCEEDED, node.iterable, limits.TOO_MANY) if reporting else v.FAILED


def _element_names(
    ctx: EvalContext, node: tree.For, iterable: Value, elements: list[Value], required: bool
) -> tuple[str, ...]:
    """The newest Carina names the instances of `for x in list` by their elements."""
    names = tuple(part.data.text for part in elements if isinstance(part.data, v.Text) and not part.secret)
    if len(set(names)) == len(elements):
        return names
    if required and not v.first_unknown(iterable):
        message = "instances are named by these elements, so they must be distinct strings and no secrets"
        ctx.report(Code.INVALID_ITERABLE, node.iterable, f"{message}; `for (i, x) in` numbers them", about=iterable)
    return ()


def _defer(ctx: EvalContext, node: tree.For, binding: str, iterable: Value) -> Value:
    """The body is checked once, as a template whose variables stand for every element."""
    assert isinstance(iterable.data, v.Unknown)
    keyed, first, count = node.header == "entries", len(ctx.facts.declared), ctx.facts.count
    obligations, declared = len(ctx.facts.obligations), t.unfold(v.type_of(iterable))
    key_type = t.INT if not keyed else declared.key if isinstance(declared, t.Map) else t.STRING
    key = v.FAILED if v.failed(iterable) else v.inherit(computed(v.Unknown(iterable.data.reason), key_type), iterable)
    instance = _round(ctx, node, Naming(binding, template=True), key, each(detach(iterable)))
    template = tuple(ctx.facts.declared[first:])
    del ctx.facts.declared[first:]
    ctx.facts.count = count
    unit, queries, cycle_edges, locals_, kind = (
        ctx.unit,
        ctx.shared.queries,
        ctx.shared.cycle_edges,
        ctx.locals,
        type(ctx),
    )

    def again(known: Value, shared: UnitRun) -> Facts | None:
        if not isinstance(known.data, v.Entries if keyed else v.Items):
            return None
        rounds = kind(unit, shared, expanding=True)
        rounds.locals = locals_
        _unroll(rounds, node, binding, known)
        return rounds.facts

    def expand(known: Value) -> list[Declared] | None:
        facts = again(known, UnitRun(queries, cycle_edges=cycle_edges))
        return facts.declared if facts else None

    stored = resolve(detach(iterable), stored_values(ctx)) if not ctx.expanding else None
    if stored and stored.is_known and (rounds := again(stored.value, ctx.shared)):
        # A state file has the elements, so each round is checked by value in place of the template.
        findings, ctx.facts.obligations[obligations:] = new_findings(rounds, error_spans(ctx.facts))
        for finding in findings:
            ctx.add(replace(finding, message=f"{finding.message} (stage: {stored.stage})"))

    ctx.declare(DeferredLoop(ctx.site((node.start, node.iterable.end)), binding, detach(iterable), template, expand))
    return (
        v.FAILED
        if v.failed(iterable)
        else pending(None, [iterable], v.one_of([instance], SOME_MAP if keyed else SOME_LIST))
    )
