"""`if` and `for`, and the declarations that they may hold."""

from collections.abc import Iterable

from msgspec.structs import replace

from carina_analysis.semantics.computing.builtins import LIST, MAP, SOME_LIST, SOME_MAP
from carina_analysis.semantics.computing.carrying import detach
from carina_analysis.semantics.computing.deriving import STATIC_REASONS, computed, pending
from carina_analysis.semantics.computing.operations import CHOOSE, compute
from carina_analysis.semantics.computing.selection import each
from carina_analysis.semantics.expressions.lints import check_name
from carina_analysis.semantics.expressions.literals import local
from carina_analysis.semantics.expressions.lookup import undefined
from carina_analysis.semantics.expressions.operators import with_untaken
from carina_analysis.semantics.expressions.senders import faults, news, result_of, stored_values
from carina_analysis.semantics.expressions.walk import Pass, Walk, span
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.declared import Declared, DeferredLoop, Naming
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.queries import Dialect, LoopTooMany
from carina_analysis.semantics.model.things import Absent
from carina_analysis.semantics.statements.modules import module_call
from carina_analysis.semantics.statements.resources import resource
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Checked
from carina_analysis.typesystem.flow import flow
from carina_analysis.typesystem.projection import parts_of
from carina_analysis.typesystem.resolution import Resolved, resolve
from carina_analysis.typesystem.values import Raw


def declaration(walk: Walk, node: tree.Expression, naming: Naming) -> Raw:
    """An expression in a place where it may also declare something."""
    if isinstance(node, tree.Resource):
        return resource(walk, node, naming)
    if isinstance(node, tree.ModuleCall):
        return module_call(walk, node, naming)
    return conditional(walk, node, naming) if isinstance(node, tree.If) else walk.evaluate(node)


def _branch(walk: Walk, node: tree.Branch, naming: Naming | None) -> Raw:
    outer = walk.locals
    for let in node.lets:
        local(walk, let)
    value = walk.evaluate(node.result) if naming is None else declaration(walk, node.result, naming)
    walk.locals = outer
    return value


def _dead_branch(walk: Walk, node: tree.Branch, naming: Naming | None) -> Raw:
    if walk.expanding:
        return v.FAILED
    with walk.setting(dead=True):
        return _branch(walk, node, naming)


def conditional(walk: Walk, node: tree.If, naming: Naming | None = None) -> Raw:
    """With no `naming` it stands inside an expression, and must give a value."""
    condition = _condition(walk, node.condition)
    if isinstance(condition.data, v.Boolean):
        taken, untaken = (node.then, node.otherwise) if condition.data.flag else (node.otherwise, node.then)
        other = untaken and _dead_branch(walk, untaken, naming)
        if taken:
            value = _branch(walk, taken, naming)
            value = replace(value, slot=condition.slot) if value.slot is None and condition.slot else value
            return with_untaken(walk, value, other) if other else value
        if naming is None:
            return _missing_else(walk, node, condition)
        return Raw(Absent(detach(other or v.FAILED)), slot=condition.slot)
    declared, count = len(walk.facts.declared), walk.facts.count
    with walk.setting(guarded=True):
        values = [_branch(walk, branch, naming) for branch in (node.then, node.otherwise) if branch]
    walk.facts.undetermined |= len(walk.facts.declared) > declared
    del walk.facts.declared[declared:]
    walk.facts.count = count
    if len(values) == 1 or isinstance(values[0].data, v.Structural):
        return values[0] if len(values) == 1 else pending(None, [condition], v.among(values))
    return result_of(walk, node, compute(CHOOSE, (condition, *values)), [condition])


def _missing_else(walk: Walk, node: tree.If, condition: Raw) -> Raw:
    message = "this `if` is false and has no `else`, so there is no value"
    return walk.report("missing-else", (node.start, node.condition.end), message, about=condition)


def _condition(walk: Walk, node: tree.Expression) -> Raw:
    with walk.setting(tolerant=False):
        value = walk.evaluate(node)
    if isinstance(value.data, v.Word) and isinstance(node, tree.Name):
        return undefined(walk, node)
    value = walk.flow(value, t.BOOL).value
    if v.failed(value):
        return v.FAILED
    if value.secret:
        walk.report("secret-exposed", node, "what gets declared would give this secret away", about=value)
    if isinstance(value.data, v.Unknown) and value.data.reason not in STATIC_REASONS:
        message = "a condition must be known before anything is planned, and this one is not"
        return walk.report("invalid-condition", node, message, about=value)
    if isinstance(value.data, v.Unknown) and value.data.reason is t.Reason.PARAMETER:
        walk.later_syntax(node, "a condition on a parameter")
    return value


def loop(walk: Walk, node: tree.For, binding: str) -> Raw:
    iterable = _iterable(walk, node)
    if isinstance(iterable.data, v.Items | v.Entries) and not v.failed(iterable):
        value = _unroll(walk, node, binding, iterable)
    else:
        # A reference that the types deny may still find a value in the state.
        referred = isinstance(iterable.data, v.Unknown) and isinstance(iterable.data.recipe, v.Reference)
        value = _defer(walk, node, binding, v.FAILED if v.failed(iterable) and not referred else iterable)
    walked = not (walk.expanding or walk.facts.refused)
    for name in node.variables:
        check_name(walk, name)
        if name.text != "_" and walked and walk.site(name) not in walk.facts.uses.values():
            walk.lint("unused-variable", name, f"`{name.text}` is not used; call it `_` if that is intended", "_")
    return value


def _iterable(walk: Walk, node: tree.For) -> Raw:
    with walk.setting(tolerant=False):
        value = walk.evaluate(node.iterable)
    if isinstance(value.data, v.Word) and isinstance(node.iterable, tree.Name):
        return undefined(walk, node.iterable)
    value = walk.flow(value, t.Union((LIST, MAP))).value
    if v.failed(value):
        return value
    keyed = node.header == "entries"
    if flow(value, MAP if keyed else LIST, span(node.iterable)).rejected:
        advice = "a list, so write `for x in` or `for (i, x) in`" if keyed else "a map, so write `for key, value in`"
        return walk.report("invalid-iterable", node.iterable, f"this is {advice}", about=value)
    if isinstance(value.data, v.Unknown):
        if value.data.reason is t.Reason.PARAMETER:
            walk.later_syntax(node.iterable, "a loop over an argument")
        elif isinstance(node.iterable, tree.Call) and value.data.reason not in STATIC_REASONS:
            message = "a call that is looped over is evaluated at once, so its arguments must be known"
            return walk.report("invalid-iterable", node.iterable, message, about=value)
    if value.secret and keyed:
        walk.report("secret-exposed", node.iterable, "the keys of this secret become names of resources", about=value)
    return value


def _round(walk: Walk, node: tree.For, naming: Naming, key: Raw, element: Raw) -> Raw:
    outer = walk.locals
    for name, value in zip(node.variables, (key, element)[-len(node.variables) :], strict=True):
        walk.bind(name, value)
    value = detach(_branch(walk, node.body, naming))
    walk.locals = outer
    return value


def _unroll(walk: Walk, node: tree.For, binding: str, iterable: Raw) -> Raw:
    data, elements = iterable.data, parts_of(iterable)
    assert isinstance(data, v.Items | v.Entries)
    is_long = len(elements) >= limits.LONG_LOOP and node is walk.unit.loop and not walk.expanding
    if is_long and (culprit := walk.ask(LoopTooMany())):
        return _give_up(walk, node, reporting=culprit is walk.unit)
    keys: Iterable[v.Step] = range(len(elements))
    names: tuple[str, ...] = ()
    if isinstance(data, v.Entries):
        keys, elements = (
            sorted(data.names),
            [part for _, part in sorted(zip(data.names, elements, strict=True), key=lambda pair: pair[0])],
        )
    elif node.header == "element" and binding and (dialect := walk.ask(Dialect())) != "2026-08":
        names = _element_names(walk, node, iterable, elements, required=dialect == "latest")
        keys = names if names and dialect == "latest" else keys
    if not elements and not walk.expanding:
        with walk.setting(dead=True):
            _round(walk, node, Naming(binding, template=True), v.FAILED, v.FAILED)
    instances, before = {}, walk.facts.count
    for key, element in zip(keys, elements, strict=True):
        variable = v.inherit(Raw(v.Text(key) if isinstance(key, str) else v.Integer(key), slot=element.slot), iterable)
        instances[key] = _round(walk, node, Naming(binding, key), variable, element)
        # The first round tells how much the whole loop is likely to make.
        if (walk.facts.count - before) * (len(elements) if len(instances) == 1 else 1) > limits.INSTANCES:
            return _give_up(walk, node)
    if isinstance(data, v.Entries):
        return Raw(v.entries({str(key): instance for key, instance in instances.items()}), secret=iterable.secret)
    return Raw(v.items(instances.values(), names))


def _give_up(walk: Walk, node: tree.For, reporting: bool = True) -> Raw:
    walk.facts.refuse()
    return walk.report("limit-exceeded", node.iterable, limits.TOO_MANY) if reporting else v.FAILED


def _element_names(walk: Walk, node: tree.For, iterable: Raw, elements: list[Raw], required: bool) -> tuple[str, ...]:
    """The newest Carina names the instances of `for x in list` by their elements."""
    names = tuple(part.data.text for part in elements if isinstance(part.data, v.Text) and not part.secret)
    if len(set(names)) == len(elements):
        return names
    if required and not v.first_unknown(iterable):
        message = "instances are named by these elements, so they must be distinct strings and no secrets"
        walk.report("invalid-iterable", node.iterable, f"{message}; `for (i, x) in` numbers them", about=iterable)
    return ()


def _defer(walk: Walk, node: tree.For, binding: str, iterable: Raw) -> Raw:
    """The body is checked once, as a template whose variables stand for every element."""
    assert isinstance(iterable.data, v.Unknown)
    keyed, first, count = node.header == "entries", len(walk.facts.declared), walk.facts.count
    debts, declared = len(walk.facts.owed), t.unfold(v.type_of(iterable))
    key_type = t.INT if not keyed else declared.key if isinstance(declared, t.Map) else t.STRING
    key = v.FAILED if v.failed(iterable) else v.inherit(computed(v.Unknown(iterable.data.reason), key_type), iterable)
    instance = _round(walk, node, Naming(binding, template=True), key, each(detach(iterable)))
    template = tuple(walk.facts.declared[first:])
    del walk.facts.declared[first:]
    walk.facts.count = count
    unit, scope, knots, locals_, kind = walk.unit, walk.shared.scope, walk.shared.knots, walk.locals, type(walk)

    def again(known: Raw, shared: Pass) -> Facts | None:
        if not isinstance(known.data, v.Entries if keyed else v.Items):
            return None
        rounds = kind(unit, shared, expanding=True)
        rounds.locals = locals_
        _unroll(rounds, node, binding, known)
        return rounds.facts

    def expand(known: Raw) -> list[Declared] | None:
        facts = again(known, Pass(scope, knots=knots))
        return facts.declared if facts else None

    stored = resolve(Checked(detach(iterable), t.ANY), stored_values(walk)) if not walk.expanding else None
    if stored and isinstance(stored.value, Resolved) and (rounds := again(stored.value.value, walk.shared)):
        # A state file has the elements, so each round is checked by value in place of the template.
        findings, walk.facts.owed[debts:] = news(rounds, faults(walk.facts))
        for finding in findings:
            walk.add(replace(finding, message=f"{finding.message} (stage: {stored.stage})"))

    walk.declare(DeferredLoop(walk.site((node.start, node.iterable.end)), binding, detach(iterable), template, expand))
    return (
        v.FAILED
        if v.failed(iterable)
        else pending(None, [iterable], v.among([instance], SOME_MAP if keyed else SOME_LIST))
    )
