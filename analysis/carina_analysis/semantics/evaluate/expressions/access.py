"""Names and paths: references, field selection, subscripts and enum identifiers."""

import re
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.late_attributes import late_read, late_via_binding
from carina_analysis.semantics.evaluate.expressions.lookup import binding, undefined
from carina_analysis.semantics.model.declared import TEMPLATE
from carina_analysis.semantics.model.facts import Origin
from carina_analysis.semantics.model.findings import Definition
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Precedes, Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.semantics.operations.call_boundary import readdress
from carina_analysis.semantics.operations.compute import step_of
from carina_analysis.semantics.operations.results import STATIC_REASONS
from carina_analysis.semantics.operations.selection import select, select_unknown
from carina_analysis.state.address import keyed
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Obligation, Place
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.display import a_noun, show_step, show_type
from carina_analysis.typesystem.projection import Projection, field_names, project
from carina_analysis.typesystem.values import Span, Value
from carina_analysis.typesystem.verdicts import Gap, Refuted

_INDEX = t.Union((t.INT, t.STRING))
_ENUM_SHAPE = re.compile(
    r"(?:[a-z]+\.(?:\w+\.)?)?[A-Z]\w*\.\w+ | [a-z]+\.[a-z0-9]+\.\w+\.[A-Z]\w*(?:\.\w+)+", re.VERBOSE | re.ASCII
)


class _Step(NamedTuple):
    node: tree.Name | tree.Index
    end: int


def name(ctx: EvalContext, node: tree.Name) -> Value:
    written = v.Written(span(node), name=node.text)
    if (value := binding(ctx, node)) is not None:
        return replace(late_via_binding(ctx, node, _present(ctx, node, value)), written=written)
    if ctx.unit.scopes.uses[node].scope.is_condition:
        return undefined(ctx, node)  # A condition has no enum words.
    if node.text == "null":
        return Value(v.Nothing(), written=written)
    ctx.unbound_words.add(written.span)
    return Value(v.Word(node.text), written=written)


def path(ctx: EvalContext, node: tree.Dotted | tree.Field | tree.Index) -> Value:
    head, steps = _flatten(node)
    if not isinstance(head, tree.Name):
        ctx.later_syntax(steps[0].node, "an access after something other than a name")
        return _follow(ctx, node, head, ctx.evaluate(head), steps)
    attribute = node.segments[1].text if isinstance(node, tree.Dotted) else None
    if (value := binding(ctx, head, attribute)) is not None:
        ctx.note(span(head), value)
        return _follow(ctx, node, head, _present(ctx, head, value), steps)
    if ctx.unit.scopes.uses[head].scope.is_condition:
        return undefined(ctx, head)
    if isinstance(node, tree.Dotted) and _ENUM_SHAPE.fullmatch(node.text):
        return _qualified_word(ctx, node)
    for step in steps:
        if isinstance(step.node, tree.Index):
            ctx.evaluate(step.node.index)
    if ctx.profile.schemas.uses_namespace(head.text):
        message = f"`{ctx.text(node)}` is neither a reference nor an enum value, which is written `provider.Type.value`"
        return ctx.report(Code.UNDEFINED_NAME, node, message)
    failed, names = undefined(ctx, head), [step.node.text for step in steps if isinstance(step.node, tree.Name)]
    if len(names) < len(steps):
        return failed
    # In a resource without a schema Carina lets this through, as a reference that nothing will resolve.
    reference = v.Reference((head.text,), tuple(names))
    return replace(failed, data=v.Unknown(t.Reason.ERROR, reference), mentions=frozenset({reference.address}))


def _flatten(node: tree.Expression) -> tuple[tree.Expression, list[_Step]]:
    steps = []
    while isinstance(node, (tree.Field, tree.Index)):
        steps.append(_Step(node.name if isinstance(node, tree.Field) else node, node.end))
        node = node.target
    if isinstance(node, tree.Dotted):
        steps += [_Step(segment, segment.end) for segment in reversed(node.segments[1:])]
        node = node.segments[0]
    return node, steps[::-1]


def _qualified_word(ctx: EvalContext, node: tree.Dotted) -> Value:
    words = [segment.text for segment in node.segments]
    owners = (ctx.profile.schemas.identity(".".join(words[:length])) for length in range(len(words) - 1, 1, -1))
    enum = next((owner for owner in owners if isinstance(owner, t.Enum)), t.Dynamic(t.Reason.NO_SCHEMA))
    return Value(v.Word(ctx.profile.schemas.canonical(node.text)), (v.Evidence(enum, v.Source.COMPUTED),))


def _present(ctx: EvalContext, node: tree.Name, value: Value) -> Value:
    """Code under the same false condition may use what an `if` did not declare."""
    if not isinstance(value.data, v.Absent):
        return value
    if ctx.in_dead_code:
        return value.data.otherwise
    if Mode.ALLOWS_MISSING in ctx.mode:
        return Value(v.Nothing())
    refused = ctx.ask(Precedes(NameKey(Namespace.BINDING, node.text), ctx.unit))
    message = f"`{node.text}` does not exist, because its `if` is false and has no `else`"
    ctx.report(Code.ABSENT_BINDING, node, message, about=value, as_warning=not refused)
    return v.mark_failed(value.data.otherwise)


def _follow(ctx: EvalContext, node: tree.Node, head: tree.Node, value: Value, steps: list[_Step]) -> Value:
    resource: v.ResourceHandle | None = None
    origin: Origin | None = None
    late: t.Field | None = None
    where = span(head)
    for step in steps:
        whole, whole_span, where = value, where, (head.start, step.end)
        index = _subscript(ctx, step.node) if isinstance(step.node, tree.Index) else Value(v.Text(step.node.text))
        if v.failed(index) or (key := step_of(index)) is None:
            value = v.FAILED if v.failed(index) or v.failed(whole) else select_unknown(whole, index)
        elif Mode.ALLOWS_MISSING in ctx.mode and isinstance(whole.data, v.Nothing):
            continue
        else:
            # An argument that serves as a subscript is to blame for what it selects.
            blamed = whole if whole.slot is not None or index.slot is None else replace(whole, slot=index.slot)
            value = _step(ctx, blamed, key, step, whole_span)
            found = project(whole.evidence[0].type, key) if whole.evidence else None
            field = found.field if isinstance(found, Projection) else None
            if isinstance(whole.data, v.ResourceHandle):
                resource = whole.data
                if (Mode.MODULE_ARGUMENTS in ctx.mode or resource.address[0] == v.OUTER) and not resource.through:
                    value = replace(value, symbol=v.Reference(resource.address, (key,)))
            elif isinstance(whole.data, v.Upstream):
                _check_export(ctx, value, span(node))
            if field and field.late:
                late = field
            if field and resource:
                origin = _note_field(ctx, where, field, whole, origin)
        if step is not steps[-1]:
            ctx.note(where, value)
    return late_read(ctx, node, value, resource, late) if late else late_via_binding(ctx, node, value)


def _subscript(ctx: EvalContext, node: tree.Index) -> Value:
    with ctx.in_mode(without=[Mode.ALLOWS_MISSING, Mode.SECRET_CALL]):
        index = ctx.flow(ctx.evaluate(node.index), _INDEX).value
    if v.failed(index) or (step_of(index) is not None and not index.secret):
        return index
    if isinstance(index.data, v.Unknown) and index.data.reason in STATIC_REASONS:
        return index
    message = "a subscript must be a String or an Int from 0, and known before anything is applied"
    return ctx.report(Code.INVALID_INDEX, node.index, message, about=index)


def _step(ctx: EvalContext, whole: Value, key: v.Step, step: _Step, whole_span: Span) -> Value:
    """One field or subscript of a value."""
    if key == "" and isinstance(step.node, tree.Name):
        return v.FAILED
    data, node = whole.data, step.node
    is_spelt_out = isinstance(node, tree.Name) or isinstance(node.index, tree.String)
    if isinstance(data, (v.ModuleInstance, v.Upstream)) and data.directory and isinstance(key, str) and is_spelt_out:
        namespace = Namespace.ATTRIBUTE if isinstance(data, v.ModuleInstance) else Namespace.EXPORT
        ctx.facts.uses[span(_blamed(node))] = Definition(data.directory, NameKey(namespace, key))
    is_number_of_keyed = isinstance(data, v.Items) and data.keys and isinstance(key, int)
    if is_number_of_keyed and ctx.ask(Releases()).certainly_has(Feature.KEYED_LIST_LOOPS):
        message = "the instances of this loop are named by their element; `for (i, x)` numbers them"
        return ctx.report(Code.INVALID_INDEX, _blamed(node), message)
    found = _instance(whole, key) or select(whole, key)
    if isinstance(found, Value):
        return found
    if Mode.ALLOWS_MISSING in ctx.mode and found.code != Code.TYPE_MISMATCH and not isinstance(data, v.ResourceHandle):
        return Value(v.Nothing())
    owner = ctx.unit.chunk.text[whole_span[0] : whole_span[1]]
    return _as_reference(whole, key, _refuse(ctx, whole, key, found, _blamed(node), owner))


def _as_reference(whole: Value, key: v.Step, failed: Value) -> Value:
    """A state may have what the types deny, and a type error stops no plan, so the reference is kept."""
    data = whole.data
    if isinstance(data, v.Upstream | v.ResourceHandle):
        stored = v.StoredExports(str(data.directory)) if isinstance(data, v.Upstream) and data.directory else None
        reference = v.Reference(data.address, (key,), stored)
    elif isinstance(data, v.Unknown) and isinstance(data.recipe, v.Reference):
        reference = replace(data.recipe, path=(*data.recipe.path, key))
    else:
        return failed
    return replace(failed, data=v.Unknown(t.Reason.ERROR, reference), mentions=frozenset({reference.address}))


def _blamed(node: tree.Name | tree.Index) -> tree.Node:
    return node if isinstance(node, tree.Name) else node.index


def _instance(loop: Value, key: v.Step) -> Value | None:
    """One instance of a deferred loop: its template under the instance's name."""
    one_of = loop.data.one_of if isinstance(loop.data, v.Unknown) else None
    if not (one_of and one_of.container and len(one_of.choices) == 1):
        return None
    template = one_of.choices[0]
    if not (
        isinstance(template.data, v.ResourceHandle | v.ModuleInstance) and template.data.address[-1].endswith(TEMPLATE)
    ):
        return None
    old = template.data.address
    new = (*old[:-1], keyed(old[-1].removesuffix(TEMPLATE), key))
    if isinstance(template.data, v.ResourceHandle):
        template = replace(template, data=replace(template.data, attributes=v.entries({})))
    return readdress(template, lambda address: new + address[len(old) :] if address[: len(old)] == old else address)


def _refuse(ctx: EvalContext, whole: Value, key: v.Step, failure: Refuted, where: tree.Node, owner: str) -> Value:
    data = whole.data
    owner = "this secret" if v.holds_secret(whole) and whole.written else f"`{owner}`"
    step = f"`{show_step(key)}`"
    if failure.code == Code.TYPE_MISMATCH:
        what = a_noun(data) if isinstance(data, v.Entity) else show_type(v.type_of(whole))
        return ctx.report(failure.code, where, f"{owner} is {what}, so it has no {step}", about=whole, quoted=step)
    if failure.code == Code.INVALID_INDEX:
        size = f" has {len(data.parts)} elements, and" if isinstance(data, v.Items) and not whole.secret else ""
        return ctx.report(failure.code, where, f"{owner}{size} has no {step}", about=whole, quoted=step)
    noun = {v.ModuleInstance: "output", v.Upstream: "export", v.ResourceHandle: "attribute"}.get(type(data), "field")
    suggestion = None if whole.secret or not isinstance(where, tree.Name) else nearest(str(key), member_names(whole))
    quoted = "" if ctx.text(where) == key else f"`{key}`"
    message = f"{owner} has no {noun} `{key}`"
    return ctx.report(failure.code, where, message, about=whole, suggestion=suggestion, quoted=quoted)


def _member_table(data: v.Data) -> v.Data | None:
    if isinstance(data, v.ModuleInstance):
        return data.outputs
    return data.exports if isinstance(data, v.Upstream) else data


def member_names(value: Value) -> list[str]:
    """What may follow a dot."""
    data = value.data
    if isinstance(data, v.Absent):
        return member_names(data.otherwise)
    if isinstance(data, v.Unknown) and data.one_of and not data.one_of.container:
        return list(dict.fromkeys(name for choice in data.one_of.choices for name in member_names(choice)))
    table = _member_table(data)
    names = [name for piece in value.evidence for name in field_names(piece.type)]
    return list(dict.fromkeys([*names, *(table.names if isinstance(table, v.Entries) and not value.secret else ())]))


def _check_export(ctx: EvalContext, export: Value, where: Span) -> None:
    """What the upstream's state holds must be what its source declares, whatever the sink is."""
    if export.evidence and export.evidence[0].source is v.Source.ANNOTATION and isinstance(export.data, v.Unknown):
        ctx.defer(
            Obligation(export, export.evidence[0].type, Place(where), Gap.DYNAMIC, export.data.reason, visible=False)
        )


def _note_field(ctx: EvalContext, where: Span, field: t.Field, whole: Value, outer: Origin | None) -> Origin | None:
    """Record the attribute that a path reads and who supplies it. `outer` is who supplies the attribute around it."""
    table = whole.data.attributes if isinstance(whole.data, v.ResourceHandle) else whole.data
    if table is None:
        return outer
    if isinstance(table, v.Entries) and field.name in table.names:
        origin = Origin.USER
    elif field.mode is t.Mode.PROVIDER_SET or outer is Origin.PROVIDER:
        origin = Origin.PROVIDER
    else:
        origin = Origin.SERVER if field.default is None else Origin.DEFAULT
    ctx.facts.fields[where], ctx.facts.origins[where] = field, origin
    if field.write_only and origin is not Origin.USER and Mode.ALLOWS_MISSING not in ctx.mode:
        message = f"`{field.name}` is never read back from the provider and is not set here, so it has no value"
        ctx.lint(Code.UNSET_WRITE_ONLY, where, message)
    return origin
