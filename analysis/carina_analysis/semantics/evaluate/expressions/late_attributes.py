"""Reads of attributes that are still empty just after creation, and the waits that cover them."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.model.keys import Namespace
from carina_analysis.semantics.model.queries import Names
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Obligation, Place
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.operations import Construct
from carina_analysis.typesystem.payloads import LateRead
from carina_analysis.typesystem.values import Value
from carina_analysis.typesystem.verdicts import Gap

_NEEDED_TO_FINISH = frozenset({"domain_validation_options"})
"""Late attributes that must be used before any wait can end: a certificate is issued only once its records exist."""


def late_read(
    ctx: EvalContext, node: tree.Node, value: Value, resource: v.ResourceHandle | None, field: t.Field
) -> Value:
    """The value of a late attribute, with a finding unless a wait covers it.

    `resource` is where the path starts, if it names one. Otherwise it goes on from a `let` or a loop variable.
    """
    reference = _root(value)
    if reference is None or not reference.path or v.failed(value) or not isinstance(value.data, v.Unknown):
        return value
    through, attribute = resource.through if resource else None, reference.path[0]
    if (through and through.attribute == attribute) or (resource is None and value.symbol):
        return value
    # Carina does not follow a loop variable, so there it refuses nothing.
    may_be_refused = not through and not field.wait_is_optional and isinstance(value.data.recipe, v.Reference)
    if may_be_refused and _lacks_wait(ctx, node, reference):
        return v.mark_failed(value)
    if attribute not in _NEEDED_TO_FINISH:
        message = f"{_emptiness(ctx, node, reference)}; read it through a wait whose `until` is about `{attribute}`"
        ctx.lint(Code.UNCOVERED_WAIT, node, message, payload=_payload(ctx, node))
    if field.wait_is_optional:
        return value
    later = replace(value, data=replace(value.data, reason=t.Reason.LATER))
    ctx.defer(Obligation(later, v.type_of(value), Place(span(node)), Gap.DYNAMIC, t.Reason.LATER))
    return later


def late_via_binding(ctx: EvalContext, node: tree.Node, value: Value) -> Value:
    """An uncovered read that a `let` hands on."""
    data = value.data
    if isinstance(data, v.Unknown) and data.reason is t.Reason.LATER and isinstance(data.recipe, v.Reference):
        return v.mark_failed(value) if not value.symbol and _lacks_wait(ctx, node, data.recipe) else value
    return value


def _lacks_wait(ctx: EvalContext, node: tree.Node, reference: v.Reference) -> bool:
    target = reference.address[-1]
    if Mode.RESOURCE_BODY not in ctx.mode or len(reference.address) > 1 or target in ctx.ask(Names(Namespace.AWAITED)):
        return False
    advice = f"`wait {target} {{ … }}`" if target.isidentifier() else "`wait`, for which it needs a `let` of its own"
    ctx.report(
        Code.MISSING_WAIT,
        node,
        f"{_emptiness(ctx, node, reference)}; read it through a {advice}",
        payload=_payload(ctx, node),
    )
    return True


def _payload(ctx: EvalContext, node: tree.Node) -> LateRead | None:
    """The read as a fix needs it, if it starts with the name of a top-level binding."""
    while isinstance(node, tree.Field | tree.Index):
        node = node.target
    if not isinstance(node, tree.Dotted) or ctx.unit.scopes.uses[node.segments[0]].local:
        return None
    resource, attribute = node.segments[:2]
    return LateRead(resource.text, attribute.text, span(resource))


def _emptiness(ctx: EvalContext, node: tree.Node, reference: v.Reference) -> str:
    return f"`{ctx.text(node)}` may still be empty just after `{reference.address[-1]}` is created"


def _root(value: Value) -> v.Reference | None:
    recipe = value.data.recipe if isinstance(value.data, v.Unknown) else None
    if isinstance(recipe, v.Computation):
        return _root(recipe.operands[0]) if recipe.operation in (Construct.EACH, Construct.SELECT) else None
    return recipe
