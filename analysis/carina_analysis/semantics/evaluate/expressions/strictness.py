"""The expressions that only the newest Carina refuses. For a project that may run an older one they are warnings."""

from collections.abc import Sequence

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.model.queries import Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.values import Span, Value


def refused_by_newest(
    ctx: EvalContext, code: Code, where: tree.Node | Span, what: str, about: Value | None = None
) -> None:
    ctx.refused_since(Feature.STRICT_LANGUAGE, code, where, f"the newest Carina refuses {what}", about)


def check_no_handles(ctx: EvalContext, values: Sequence[Value], place: str) -> None:
    """Report the resources, module calls and loops among the parts of a collection."""
    for value in values:
        if value.written and value.written.name and _is_handle_or_loop(value):
            what = f"`{value.written.name}` {place}, since it is no value; use an attribute of a resource"
            refused_by_newest(ctx, Code.HANDLE_AS_VALUE, value.written.span, what, value)


def check_builtin_arguments(ctx: EvalContext, values: Sequence[Value]) -> None:
    """Report the loops among the arguments of a built-in, but only under the newest Carina.

    Older releases have no other way to collect a loop's attributes, so such a call shows that a project runs one.
    """
    handles = [value for value in values if not v.failed(value) and _is_handle_or_loop(value)]
    if handles and ctx.ask(Releases()).certainly_has(Feature.STRICT_LANGUAGE):
        check_no_handles(ctx, handles, "in a call of a built-in")


def _is_handle_or_loop(value: Value) -> bool:
    data = value.data
    instances: Sequence[Value] = (value,)
    if isinstance(data, v.Items | v.Entries):
        instances = data.parts
    elif isinstance(data, v.Unknown) and data.one_of:
        instances = data.one_of.choices
    return bool(instances) and isinstance(instances[0].data, v.ResourceHandle | v.ModuleInstance)


def check_equal_secrecy(ctx: EvalContext, where: tree.Node, alternatives: Sequence[Value]) -> None:
    """Report a choice between values of which only some are secret."""
    if len({v.holds_secret(value) for value in alternatives if _shows_secrecy(value)}) > 1:
        what = "a choice between a secret and a value that is none; wrap each in `secret(…)`"
        refused_by_newest(ctx, Code.TYPE_MISMATCH, where, what)


def _shows_secrecy(value: Value) -> bool:
    """Whether a value is known to be a secret or not to be one. An empty list or map goes with either."""
    data = value.data
    if isinstance(data, v.Items | v.Entries):
        return bool(data.parts)
    is_parameter = isinstance(data, v.Unknown) and data.reason is t.Reason.PARAMETER
    return not (v.failed(value) or isinstance(data, v.Nothing) or (is_parameter and not value.secret))


def check_no_interpolation(ctx: EvalContext, node: tree.Node, place: str) -> None:
    if isinstance(node, tree.String) and node.constant is None:
        refused_by_newest(ctx, Code.INVALID_CONDITION, node, f"`${{…}}` in {place}")


def check_literal(ctx: EvalContext, code: Code, key: str, node: tree.Expression) -> None:
    """Report a setting that is computed, although Carina needs it before it evaluates anything."""
    if not isinstance(node, tree.Missing) and not (isinstance(node, tree.String) and node.constant is not None):
        refused_by_newest(ctx, code, node, f"a `{key}` that is not a plain string")
