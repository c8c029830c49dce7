"""`wait`: its target, its condition, and the handle that reads the target through it."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.expressions.lookup import binding
from carina_analysis.semantics.evaluate.expressions.strictness import refused_by_newest
from carina_analysis.semantics.evaluate.statements.dependencies import depends_on
from carina_analysis.semantics.evaluate.statements.fixed_keys import fixed_entries
from carina_analysis.semantics.model.blocks import WAIT
from carina_analysis.semantics.model.declared import DeclaredWait
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.display import a_noun
from carina_analysis.typesystem.projection import field_names, project
from carina_analysis.typesystem.values import Value, detach
from carina_analysis.typesystem.verdicts import Refuted

_SHAPE = "`until` compares an attribute of the target with a literal, like `{0}.status == 'ready'`"


def wait(ctx: EvalContext, node: tree.Wait, name: str) -> Value:
    entries = fixed_entries(ctx, node.body, WAIT, Code.INVALID_WAIT)
    for entry in node.body.entries:
        if isinstance(entry, tree.Attribute) and entries.get(entry.key.text, entry) is not entry:
            ctx.report(Code.INVALID_WAIT, entries[entry.key.text].key, f"`{entry.key.text}` is given twice")
    target = _target(ctx, node.target)
    after = depends_on(ctx, entries["depends_on"].value, frozenset(), of_wait=True) if "depends_on" in entries else ()
    timeout = entries["timeout"].value if "timeout" in entries else None
    if timeout and not isinstance(timeout, tree.Duration):
        ctx.report(Code.INVALID_WAIT, timeout, "`timeout` takes a duration, like `20min`")
    if "until" not in entries:
        ctx.report(Code.INVALID_WAIT, (node.start, node.target.end), "`until` is missing")
    until = _until(ctx, node.target, target, entries["until"].value) if "until" in entries else None
    resource = target.data if isinstance(target.data, v.ResourceHandle) else None
    if until:
        seconds = timeout.seconds if isinstance(timeout, tree.Duration) else None
        address, text = resource.address if resource else (node.target.text,), ctx.text(entries["until"].value)
        ctx.declare(DeclaredWait(ctx.site((node.start, node.target.end)), name, address, *until, text, seconds, after))
    if resource is None:
        return target
    return replace(target, data=replace(resource, through=v.Waiting((name,), until[0][0] if until else "")))


def _target(ctx: EvalContext, name: tree.Name) -> Value:
    target = binding(ctx, name)
    if target is None:
        suggestion = ctx.nearest_binding(name)
        return ctx.report(
            Code.INVALID_WAIT, name, f"there is no resource `{name.text}` to wait for", suggestion=suggestion
        )
    ctx.note(span(name), target)
    data = target.data
    if isinstance(data, v.ResourceHandle) and data.read:
        refused_by_newest(ctx, Code.INVALID_WAIT, name, f"a wait for `{name.text}`, which is a data source")
    if isinstance(data, v.ResourceHandle | v.Absent) or v.failed(target):
        return target
    if isinstance(data, v.Unknown) and (data.one_of or isinstance(v.type_of(target), t.Handle | t.Dynamic)):
        return target
    noun = a_noun(data) if isinstance(data, v.Entity) else "a value"
    return ctx.report(Code.INVALID_WAIT, name, f"`{name.text}` is {noun}; only a resource can be waited for")


def _until(
    ctx: EvalContext, name: tree.Name, target: Value, node: tree.Expression
) -> tuple[tuple[str, ...], Value] | None:
    while isinstance(node, tree.Group):
        node = node.inner
    path = _segments(node.left) if isinstance(node, tree.Binary) and node.operator == "==" else []
    wanted = _literal(ctx, node.right) if isinstance(node, tree.Binary) and path else None
    if len(path) < 2 or path[0].text != name.text or wanted is None:
        ctx.report(Code.INVALID_WAIT, node, _SHAPE.format(name.text))
        return None
    binding(ctx, path[0])
    ctx.note(span(path[0]), target)
    type_ = v.type_of(target) if target.evidence else t.ERROR
    for segment in path[1:]:
        found = project(type_, segment.text)
        if isinstance(found, Refuted):
            near = nearest(segment.text, field_names(type_))
            ctx.report(Code.UNKNOWN_ATTRIBUTE, segment, f"`{name.text}` has no `{segment.text}` here", suggestion=near)
        type_ = t.ERROR if isinstance(found, Refuted) else found.type
        ctx.note((path[0].start, segment.end), v.unknown(t.Reason.AFTER_APPLY, type_, v.Source.SCHEMA))
    return tuple(segment.text for segment in path[1:]), detach(ctx.flow(wanted, type_).value)


def _segments(node: tree.Expression) -> list[tree.Name]:
    if isinstance(node, tree.Field):
        return [*start, node.name] if (start := _segments(node.target)) else []
    if isinstance(node, tree.Dotted):
        return list(node.segments)
    return [node] if isinstance(node, tree.Name) else []


def _literal(ctx: EvalContext, node: tree.Expression) -> Value | None:
    """A name here is enum text, never a reference."""
    if isinstance(node, tree.Name | tree.Dotted):
        ctx.note(span(node), text := Value(v.Text(node.text), written=v.Written(span(node))))
        return text
    plain = isinstance(node, tree.String) and node.constant is not None
    return ctx.evaluate(node) if plain or isinstance(node, tree.Int | tree.Float | tree.Bool | tree.Duration) else None
