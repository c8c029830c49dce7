"""The `directives` block, and which provider instance a resource uses."""

from typing import Any

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.literals import local
from carina_analysis.semantics.evaluate.expressions.strictness import refused_by_newest
from carina_analysis.semantics.evaluate.statements.dependencies import depends_on
from carina_analysis.semantics.model.blocks import DIRECTIVES, DIRECTIVES_KEY
from carina_analysis.semantics.model.declared import Directives, ProviderRequest
from carina_analysis.semantics.model.findings import Finding, Related
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Names, Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.semantics.operations.results import STATIC_REASONS, mentioned
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.typesystem.slots import ArgumentDefault
from carina_analysis.typesystem.values import Value

_NONE = Directives()
_NO_PATH = "`ignore_changes` takes a list of this resource's attribute paths, without quotes"


def directives(ctx: EvalContext, node: tree.Resource, body: Value, schema: t.ResourceType | None) -> Directives:
    blocks = [
        entry for entry in node.body.entries if isinstance(entry, tree.Block) and entry.key.text == DIRECTIVES_KEY
    ]
    for extra in blocks[1:]:
        ctx.lint(Code.IGNORED_DIRECTIVE, extra.key, "only the first `directives` block counts")
    found: dict[str, Any] = {}
    routed: tree.Node = node.type
    entries = blocks[0].body.entries if blocks else ()
    for entry in entries:
        if isinstance(entry, tree.Let):
            local(ctx, entry)
        name = entry.name if isinstance(entry, tree.Let) else entry.key
        if not isinstance(entry, tree.Attribute) or name.text not in DIRECTIVES.by_name:
            near = nearest(name.text, DIRECTIVES.by_name)
            if near == "ignore_changes" and not ctx.ask(Releases()).may_have(Feature.LATER_SYNTAX):
                near = None
            ctx.lint(
                Code.IGNORED_DIRECTIVE, name, suggesting(f"`{name.text}` is no directive, so it is ignored", near), near
            )
            continue
        field = ctx.facts.fields[span(name)] = DIRECTIVES.by_name[name.text]
        if name.text in found:
            ctx.lint(Code.DUPLICATE_KEY, name, f"`{name.text}` is set twice, and only this value counts")
        if field.type == t.BOOL:
            flag = _flag(ctx, entry, schema)
            found[name.text] = flag.data == v.Boolean(True)
            if v.first_unknown(flag):
                found["unknown_flags"] = found.get("unknown_flags", frozenset()) | {name.text}
        elif name.text == "depends_on":
            found[name.text] = depends_on(ctx, entry.value, mentioned(body))
        elif name.text == "ignore_changes":
            found[name.text] = _ignored_paths(ctx, entry, body, schema)
        elif isinstance(entry.value, tree.Name):
            found[name.text], routed = entry.value.text, entry.value
            ctx.facts.uses[span(routed)] = ctx.definition(NameKey(Namespace.BINDING, entry.value.text))
        else:
            ctx.report(Code.INVALID_DIRECTIVE, entry.value, "`provider` takes the bare name of a provider instance")
            return replace(_NONE, **found)
    request_provider(ctx, ProviderRequest(node.type.segments[0].text, found.get("provider"), ctx.site(routed)), routed)
    return replace(_NONE, **found) if found else _NONE


def _flag(ctx: EvalContext, entry: tree.Attribute, schema: t.ResourceType | None) -> Value:
    """The value of a flag. Older releases take anything but true for false, so a wrong type only warns there."""
    value = ctx.evaluate(entry.value)
    is_strict = not isinstance(value.data, v.Boolean) and ctx.ask(Releases()).certainly_has(Feature.STRICT_LANGUAGE)
    with ctx.in_mode(None if is_strict else Mode.ONLY_WARNS):
        value = ctx.flow(value, t.BOOL).value
    if v.failed(value):
        return value
    if value.mentions or (isinstance(value.data, v.Unknown) and value.data.reason not in STATIC_REASONS):
        what = f"a `{entry.key.text}` that reads a resource or another configuration"
        refused_by_newest(ctx, Code.INVALID_DIRECTIVE, entry.value, what, value)
    is_protection = entry.key.text == "prevent_destroy" and schema and schema.default_prevent_destroy
    if is_protection and value.data == v.Boolean(False) and isinstance(value.slot, ArgumentDefault):
        message = "this type is protected, and an argument's default cannot lift that; pass `false` in the call"
        ctx.report(Code.INVALID_DIRECTIVE, entry.value, message)
    return value


def request_provider(ctx: EvalContext, wanted: ProviderRequest, where: tree.Node) -> None:
    """Check that the provider instance which a resource needs exists. A module leaves this to its root."""
    if ctx.in_dead_code:
        return
    instances, defaults = ctx.ask(Names(Namespace.INSTANCE)), ctx.ask(Names(Namespace.PROVIDER))
    if not (instances or defaults) and ctx.has_interface():
        ctx.facts.provider_requests.append(wanted)
        return
    if not instances and wanted.instance is None:
        return
    fitting = [name.partition(".")[2] for name in instances if name.startswith(f"{wanted.kind}.")]
    suggestion = None
    if wanted.instance in fitting or (wanted.instance is None and (wanted.kind in defaults or not fitting)):
        return
    if wanted.instance is None:
        message = (
            f"`{wanted.kind}` has only named instances; pick one with `directives {{ provider = {min(fitting)} }}`"
        )
    else:
        suggestion = nearest(wanted.instance, fitting)
        message = suggesting(f"there is no `{wanted.kind}` provider instance called `{wanted.instance}`", suggestion)
    inside = wanted.site.unit is not ctx.unit
    related = (Related(wanted.site, "it is needed here"),) if inside else ()
    ctx.add(
        Finding(
            Code.UNKNOWN_PROVIDER_INSTANCE, message, ctx.site(where), False, related, None if inside else suggestion
        )
    )


def _ignored_paths(
    ctx: EvalContext, entry: tree.Attribute, body: Value, schema: t.ResourceType | None
) -> tuple[tuple[str, ...], ...]:
    ctx.later_syntax(entry.key, "`ignore_changes`")
    if not isinstance(entry.value, tree.List):
        ctx.report(Code.INVALID_DIRECTIVE, entry.value, _NO_PATH)
        return ()
    paths: list[tuple[str, ...]] = []
    for item in entry.value.items:
        if (path := _own_path(item)) is None:
            problem: str | None = _NO_PATH
        else:
            problem = "this path is already in the list" if path in paths else _path_problem(path, body, schema)
            paths.append(path)
        if problem:
            ctx.report(Code.INVALID_DIRECTIVE, item, problem)
    return tuple(paths)


def _own_path(node: tree.Expression) -> tuple[str, ...] | None:
    if isinstance(node, tree.Name | tree.Dotted):
        return tuple(node.text.split("."))
    if not isinstance(node, tree.Field | tree.Index) or (start := _own_path(node.target)) is None:
        return None
    if isinstance(node, tree.Field):
        return *start, node.name.text
    key = node.index.constant if isinstance(node.index, tree.String) else None
    return None if key is None else (*start, key)


def _path_problem(path: tuple[str, ...], body: Value, schema: t.ResourceType | None) -> str | None:
    type_: t.Type = schema.body if schema else t.Dynamic(t.Reason.NO_SCHEMA)
    value: Value | None = body
    for name in path:
        type_ = t.unfold(type_)
        if isinstance(type_, t.Struct):
            if (field := type_.by_name.get(name)) is None:
                return suggesting(f"there is no attribute `{name}`", nearest(name, type_.by_name))
            if field.mode is t.Mode.PROVIDER_SET:
                return f"`{name}` is set by the provider, so it never changes a plan"
            type_ = field.type
        elif isinstance(type_, t.Map):
            type_ = type_.value
        elif not isinstance(type_, t.Dynamic):
            return f"the path to `{name}` may lead only through structs and maps"
        if value and isinstance(value.data, v.Entries) and (value := value.data.get(name)) is None:
            return f"`{name}` is not written in this resource"
    return None
