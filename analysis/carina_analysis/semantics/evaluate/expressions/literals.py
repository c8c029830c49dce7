"""Evaluates the literals: strings, lists, maps, and bodies with their blocks and local `let`s."""

from collections.abc import Iterable
from typing import TypeAlias, cast

from msgspec.structs import replace

from carina_analysis.jobs import pause
from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.annotations import lift
from carina_analysis.semantics.evaluate.expressions.lints import check_name, check_single_quotes
from carina_analysis.semantics.evaluate.expressions.strictness import check_no_handles
from carina_analysis.semantics.evaluate.parts import has_reusable_entries, reused_entries
from carina_analysis.semantics.evaluate.sinks import annotated, as_data, result_of
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.findings import Related
from carina_analysis.semantics.model.queries import Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.semantics.operations.compute import compute
from carina_analysis.semantics.operations.results import waiting_on
from carina_analysis.syntax import tree
from carina_analysis.syntax.tokens import TokenKind, tokenize
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.operations import Construct
from carina_analysis.typesystem.values import Form, Span, Value, Written

_Keyed: TypeAlias = tree.Attribute | tree.Block


def string(ctx: EvalContext, node: tree.String) -> Value:
    if (text := node.constant) is not None:
        if "${" in text:
            check_single_quotes(ctx, node)
        if len(text) > limits.VALUE_BYTES:
            return ctx.report(Code.LIMIT_EXCEEDED, node, limits.TOO_LARGE)
        return Value(v.Text(text), (), Written((node.start, node.end), Form.QUOTED))
    with ctx.in_mode(Mode.PIPE_OR_HOLE, without=[Mode.ALLOWS_MISSING]):
        parts = [Value(v.Text(part)) if isinstance(part, str) else _hole(ctx, part) for part in node.parts]
    return result_of(ctx, node, compute(Construct.INTERPOLATE, parts), parts)


def _hole(ctx: EvalContext, hole: tree.Hole) -> Value:
    if hole.value is None:
        is_refused = ctx.mode & {Mode.RESOURCE_BODY, Mode.OUTPUT}
        return ctx.report(Code.EMPTY_INTERPOLATION, hole, "`${}` holds no expression", as_warning=not is_refused)
    if not ctx.expanding and " " in ctx.text(hole.value) and _has_space_between_tokens(ctx, hole.value):
        ctx.later_syntax(hole, "white space between the tokens in `${…}`")
    value = ctx.flow(ctx.evaluate(hole.value), t.SCALAR).value
    is_secret_part = value.secret and Mode.SECRET_CALL not in ctx.mode
    if is_secret_part and not ctx.ask(Releases()).may_have(Feature.SECRET_INTERPOLATION):
        message = "this project's Carina cannot send a string that has a secret interpolated into it"
        ctx.report(Code.SECRET_IN_INTERPOLATION, hole.value, message, about=value)
    return value


def _has_space_between_tokens(ctx: EvalContext, node: tree.Node) -> bool:
    return any(token.kind is TokenKind.WHITESPACE for token in tokenize(ctx.text(node), False))


def list_(ctx: EvalContext, node: tree.List) -> Value:
    if has_reusable_entries(ctx, node):
        parts = list(reused_entries(ctx, node.items, _data))
    else:
        parts = [_data(ctx, item) for item in node.items]
    check_no_handles(ctx, parts, "in a list")
    return within_limits(ctx, node, Value(v.items(parts), written=Written(span(node), Form.BRACKETS)))


def _data(ctx: EvalContext, node: tree.Expression) -> Value:
    return as_data(ctx, ctx.evaluate(node))


def _entry_value(ctx: EvalContext, entry: _Keyed) -> Value:
    return _data(ctx, entry.value) if isinstance(entry, tree.Attribute) else body(ctx, entry.body, span(entry.key))


def map_(ctx: EvalContext, node: tree.Body) -> Value:
    value = body(ctx, node, span(node), Form.BRACKETS)
    assert isinstance(value.data, v.Entries)
    check_no_handles(ctx, value.data.parts, "in a map")
    return within_limits(ctx, node, value)


def within_limits(ctx: EvalContext, node: tree.Node, value: Value) -> Value:
    """The value, or a failed one if it is too large or too deeply nested."""
    size, depth = v.measure([value])
    if size > limits.VALUE_BYTES or depth > limits.NESTING + 1:
        if waiting_on([value]) is t.Reason.ERROR:
            return v.FAILED  # It grew from a value that was refused already.
        return ctx.report(Code.LIMIT_EXCEEDED, node, limits.TOO_LARGE if size > limits.VALUE_BYTES else limits.TOO_DEEP)
    return value


def body(ctx: EvalContext, node: tree.Body, where: Span, form: Form = Form.OTHER, skip: str = "") -> Value:
    """A map of the entries. Blocks of one name make one list, after the plain attributes.

    Blocks called `skip` are left to the caller.
    """
    parts: dict[str, Value] = {}
    keys: dict[str, Span] = {}
    blocks: dict[str, list[tuple[Span, Value]]] = {}
    for entry, value in _entry_values(ctx, node, skip):
        name, key = entry.key.text, (entry.key.start, entry.key.end)
        if type(entry) is tree.Block:
            blocks.setdefault(name, []).append((key, value))
            continue
        if name in keys:
            _repeated(ctx, name, key, keys[name])
        parts[name], keys[name] = value, key
    for name, found in blocks.items():
        if name in keys:
            message = f"the `{name}` blocks replace this value"
            ctx.lint(Code.DUPLICATE_KEY, keys[name], message)
        keys[name] = found[0][0]
        parts[name] = Value(v.items(part for _, part in found), written=Written(keys[name], Form.BLOCKS))
    return Value(v.entries(parts), (), Written(where, form, keys=tuple(keys.values())))


def _entry_values(ctx: EvalContext, node: tree.Body, skip: str) -> Iterable[tuple[_Keyed, Value]]:
    """Each attribute and block with its value. The `let`s are bound on the way."""
    if not skip and has_reusable_entries(ctx, node):
        keyed = cast(tuple[_Keyed, ...], node.entries)
        return zip(keyed, reused_entries(ctx, keyed, _entry_value), strict=True)
    pause()
    found = []
    for entry in node.entries:
        if isinstance(entry, tree.Let):
            local(ctx, entry)
        elif entry.key.text != skip or not isinstance(entry, tree.Block):
            found.append((entry, _entry_value(ctx, entry)))
    return found


def _repeated(ctx: EvalContext, name: str, where: Span, earlier: Span) -> None:
    if not ctx.expanding:
        related = (Related(ctx.site(earlier), "the earlier value, which is lost"),)
        ctx.report(Code.DUPLICATE_KEY, where, f"`{name}` is set twice, and only this value counts", related=related)


def local(ctx: EvalContext, node: tree.Let) -> None:
    """Evaluate a `let` inside a body, and bind its name."""
    value = let_value(ctx, node, ctx.evaluate(node.value))
    ctx.bind(node.name, value if node.annotation else as_data(ctx, value))


def let_value(ctx: EvalContext, node: tree.Let, value: Value) -> Value:
    """The value that a `let` binds, checked against its annotation if it has one."""
    check_name(ctx, node.name)
    if node.annotation is None:
        return value
    ctx.extension(node.annotation, "a type annotation on `let`")
    if value.written is None:
        value = replace(value, written=Written(span(node.name)))
    return annotated(ctx, value, lift(ctx, node.annotation), Related(ctx.site(node.annotation), "declared here"))
