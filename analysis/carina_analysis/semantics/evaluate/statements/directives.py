"""The `directives` block, and which provider instance a resource uses."""

from typing import Any

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.literals import local
from carina_analysis.semantics.evaluate.expressions.lookup import binding
from carina_analysis.semantics.model.blocks import DIRECTIVES, DIRECTIVES_KEY
from carina_analysis.semantics.model.declared import Directives, ProviderRequest
from carina_analysis.semantics.model.findings import Finding, Related
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Names
from carina_analysis.semantics.operations.results import mentioned
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest, suggesting
from carina_analysis.typesystem.display import a_noun
from carina_analysis.typesystem.values import Value

_NONE = Directives()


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
            ctx.lint(
                Code.IGNORED_DIRECTIVE, name, suggesting(f"`{name.text}` is no directive, so it is ignored", near), near
            )
            continue
        field = ctx.facts.fields[span(name)] = DIRECTIVES.by_name[name.text]
        if name.text in found:
            ctx.lint(Code.DUPLICATE_KEY, name, f"`{name.text}` is set twice, and only this value counts")
        if field.type == t.BOOL:
            flag = _flag(ctx, entry)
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


def _flag(ctx: EvalContext, entry: tree.Attribute) -> Value:
    """The value of a flag. Older Carina takes anything but true for false, so a wrong type only warns."""
    value = ctx.evaluate(entry.value)
    with ctx.in_mode(Mode.ONLY_WARNS):
        return ctx.flow(value, t.BOOL).value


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


def depends_on(
    ctx: EvalContext, node: tree.Expression, referenced: frozenset[v.Address], of_wait: bool = False
) -> tuple[str, ...]:
    if not isinstance(node, tree.List):
        ctx.report(Code.INVALID_DEPENDENCY, node, "`depends_on` takes a list of bare names, like `[role]`")
        return ()
    names: list[str] = []
    for item in node.items:
        if not isinstance(item, tree.Name):
            if not (of_wait and isinstance(item, tree.Dotted) and names_resources(ctx.evaluate(item), of_wait)):
                ctx.report(Code.INVALID_DEPENDENCY, item, "`depends_on` takes bare names: no strings and no attributes")
            continue
        if item.text in names:
            ctx.lint(Code.REPEATED_DEPENDENCY, item, f"`{item.text}` is already in this list")
        elif _dependency(ctx, item, of_wait) and (item.text,) in referenced:
            ctx.lint(
                Code.REDUNDANT_DEPENDENCY, item, f"an attribute already refers to `{item.text}`, which orders them"
            )
        names.append(item.text)
    return tuple(names)


def _dependency(ctx: EvalContext, name: tree.Name, of_wait: bool) -> bool:
    if ctx.unit.defines == NameKey(Namespace.BINDING, name.text) and not ctx.unit.scopes.uses[name].local:
        ctx.report(Code.INVALID_DEPENDENCY, name, f"`{name.text}` cannot depend on itself")
    elif (value := binding(ctx, name)) is None:
        suggestion = ctx.nearest_binding(name)
        ctx.report(Code.INVALID_DEPENDENCY, name, f"`{name.text}` is not defined", suggestion=suggestion)
    elif not names_resources(value, of_wait):
        noun = a_noun(value.data) if isinstance(value.data, v.Entity) else "a value"
        ctx.report(
            Code.INVALID_DEPENDENCY, name, f"`{name.text}` is {noun}; only resources and module calls can be named"
        )
    else:
        ctx.note(span(name), value)
        return True
    return False


def names_resources(value: Value, of_wait: bool) -> bool:
    data = value.data
    if v.failed(value) or isinstance(data, v.ModuleInstance | v.Absent):
        return True
    if isinstance(data, v.ResourceHandle):
        return of_wait or not (data.read or data.through)
    if isinstance(data, v.Unknown):
        if data.one_of:
            return all(names_resources(choice, of_wait) for choice in data.one_of.choices)
        return isinstance(v.type_of(value), t.Handle | t.Dynamic)
    return isinstance(data, v.Items | v.Entries) and all(names_resources(part, of_wait) for part in data.parts)


def _ignored_paths(
    ctx: EvalContext, entry: tree.Attribute, body: Value, schema: t.ResourceType | None
) -> tuple[tuple[str, ...], ...]:
    ctx.later_syntax(entry.key, "`ignore_changes`")
    paths: list[tuple[str, ...]] = []
    for item in entry.value.items if isinstance(entry.value, tree.List) else (entry.value,):
        path = _own_path(item) if item is not entry.value else None
        if path is None:
            problem: str | None = "`ignore_changes` takes a list of this resource's attribute paths, without quotes"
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
