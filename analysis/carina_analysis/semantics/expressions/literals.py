"""Strings, lists, maps and blocks."""

from msgspec.structs import replace

from carina_analysis.semantics.computing.deriving import waiting_on
from carina_analysis.semantics.computing.operations import INTERPOLATE, compute
from carina_analysis.semantics.expressions.annotations import lift
from carina_analysis.semantics.expressions.lints import check_name, check_single_quotes
from carina_analysis.semantics.expressions.senders import annotated, as_data, result_of
from carina_analysis.semantics.expressions.walk import Walk, span
from carina_analysis.semantics.model import limits
from carina_analysis.semantics.model.facts import Related
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Form, Raw, Span, Written


def string(walk: Walk, node: tree.String) -> Raw:
    if (text := node.constant) is not None:
        if "${" in text:
            check_single_quotes(walk, node)
        if len(text) > limits.VALUE_BYTES:
            return walk.report("limit-exceeded", node, limits.TOO_LARGE)
        return Raw(v.Text(text), (), Written((node.start, node.end), Form.QUOTED))
    with walk.setting(nested=True, tolerant=False):
        parts = [Raw(v.Text(part)) if isinstance(part, str) else _hole(walk, part) for part in node.parts]
    return result_of(walk, node, compute(INTERPOLATE, parts), parts)


def _hole(walk: Walk, hole: tree.Hole) -> Raw:
    if hole.value is None:
        return walk.report("empty-interpolation", hole, "`${}` holds no expression", softened=walk.consumer == "other")
    if " " in walk.text(hole.value) and _has_space_between_tokens(walk, hole.value):
        walk.later_syntax(hole, "white space between the tokens in `${…}`")
    value = walk.flow(walk.evaluate(hole.value), t.SCALAR).value
    if value.secret and not walk.hushed:
        message = "older Carina cannot send a string that has a secret interpolated into it"
        walk.report("secret-in-interpolation", hole.value, message, about=value)
    return value


def _has_space_between_tokens(walk: Walk, node: tree.Node) -> bool:
    strings = [inner for inner in tree.walk(node) if isinstance(inner, tree.String)]
    spaces = (offset for offset, character in enumerate(walk.text(node), node.start) if character.isspace())
    return any(not any(inner.start <= offset < inner.end for inner in strings) for offset in spaces)


def list_(walk: Walk, node: tree.List) -> Raw:
    parts = [as_data(walk, walk.evaluate(item)) for item in node.items]
    return within_limits(walk, node, Raw(v.items(parts), written=Written(span(node), Form.BRACKETS)))


def map_(walk: Walk, node: tree.Body) -> Raw:
    return within_limits(walk, node, body(walk, node, span(node), Form.BRACKETS))


def within_limits(walk: Walk, node: tree.Node, value: Raw) -> Raw:
    size, depth = v.measure([value])
    if size > limits.VALUE_BYTES or depth > limits.NESTING + 1:
        if waiting_on([value]) is t.Reason.ERROR:
            return v.FAILED  # It grew from a value that was refused already.
        return walk.report("limit-exceeded", node, limits.TOO_LARGE if size > limits.VALUE_BYTES else limits.TOO_DEEP)
    return value


def body(walk: Walk, node: tree.Body, where: Span, form: Form = Form.OTHER, skip: str = "") -> Raw:
    """A map of the entries. Blocks of one name make one list, after the plain attributes.

    Blocks called `skip` are left to the caller, and then so is closing the scope of the body's locals.
    """
    outer = walk.locals
    parts: dict[str, Raw] = {}
    keys: dict[str, Span] = {}
    blocks: dict[str, list[tuple[Span, Raw]]] = {}
    for entry in node.entries:
        if isinstance(entry, tree.Let):
            local(walk, entry)
        elif isinstance(entry, tree.Attribute):
            if entry.key.text in keys:
                _repeated(walk, entry.key.text, span(entry.key), keys[entry.key.text])
            parts[entry.key.text], keys[entry.key.text] = as_data(walk, walk.evaluate(entry.value)), span(entry.key)
        elif entry.key.text != skip:
            blocks.setdefault(entry.key.text, []).append((span(entry.key), body(walk, entry.body, span(entry.key))))
    for name, found in blocks.items():
        if name in keys:
            message = f"the `{name}` blocks replace this value"
            walk.lint("duplicate-key", keys[name], message)
        keys[name] = found[0][0]
        parts[name] = Raw(v.items(part for _, part in found), written=Written(keys[name], Form.BLOCKS))
    if not skip:
        walk.locals = outer
    return Raw(v.entries(parts), (), Written(where, form, keys=tuple(keys.values())))


def _repeated(walk: Walk, name: str, where: Span, earlier: Span) -> None:
    if not walk.expanding:
        related = (Related(walk.site(earlier), "the earlier value, which is lost"),)
        walk.report("duplicate-key", where, f"`{name}` is set twice, and only this value counts", related=related)


def local(walk: Walk, node: tree.Let) -> None:
    value = let_value(walk, node, walk.evaluate(node.value))
    walk.bind(node.name, value if node.annotation else as_data(walk, value))


def let_value(walk: Walk, node: tree.Let, value: Raw) -> Raw:
    check_name(walk, node.name)
    if node.annotation is None:
        return value
    walk.extension(node.annotation, "a type annotation on `let`")
    if value.written is None:
        value = replace(value, written=Written(span(node.name)))
    return annotated(walk, value, lift(walk, node.annotation), Related(walk.site(node.annotation), "declared here"))
