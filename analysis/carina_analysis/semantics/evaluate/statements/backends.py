"""The `backend` block."""

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.literals import body
from carina_analysis.semantics.model.blocks import BACKENDS
from carina_analysis.semantics.model.declared import DeclaredBackend
from carina_analysis.semantics.model.queries import Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.semantics.operations.results import STATIC_REASONS, mentioned
from carina_analysis.state.backend import github_setting_problem
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.values import Value, detach


def backend(ctx: EvalContext, node: tree.Backend) -> None:
    """Check and declare the backend. Its faults are errors only in the releases whose `validate` looks for them."""
    written, releases = body(ctx, node.body, span(node.kind)), ctx.ask(Releases())
    if releases.may_have(Feature.CHECKED_BACKEND):
        with ctx.in_mode(None if releases.certainly_has(Feature.CHECKED_BACKEND) else Mode.ONLY_WARNS):
            _check(ctx, node.kind, written)
    settings = detach(written).data
    assert isinstance(settings, v.Entries)
    ctx.declare(DeclaredBackend(ctx.site((node.start, node.kind.end)), node.kind.text, settings))


def _check(ctx: EvalContext, kind: tree.Name, written: Value) -> None:
    block = BACKENDS.get(kind.text)
    if block is None:
        message = f"there is no backend `{kind.text}`, only {', '.join(f'`{name}`' for name in BACKENDS)}"
        ctx.report(Code.INVALID_BACKEND, kind, message, suggestion=nearest(kind.text, BACKENDS))
        return
    settings = ctx.flow(written, block).value.data
    assert isinstance(settings, v.Entries)
    for name, value in settings.pairs():
        if not v.failed(value) and (problem := _problem(kind.text, name, value)):
            ctx.report(Code.INVALID_BACKEND, value.written.span if value.written else kind, problem)


def _problem(kind: str, name: str, value: Value) -> str | None:
    """Why Carina refuses a setting that has the right type."""
    data = value.data
    if v.holds_secret(value):
        return f"`{name}` must not be a secret"
    if mentioned(value) or (isinstance(data, v.Unknown) and data.reason not in STATIC_REASONS):
        return f"`{name}` is needed to find the state, so it cannot come from a resource or another configuration"
    if name == "region" and not _is_region(value):
        return "`region` takes a region, like `aws.Region.us_east_1` or 'us-east-1'"
    return github_setting_problem(name, data.text) if kind == "github" and isinstance(data, v.Text) else None


def _is_region(value: Value) -> bool:
    """The backend is no provider, so any word will do that has no other type's qualifier."""
    if isinstance(value.data, v.Word):
        return value.data.text.split(".")[-2:-1] in ([], ["Region"])
    return all(isinstance(option, t.Str | t.Lit | t.Enum | t.Dynamic) for option in t.members(v.type_of(value)))
