"""Importing and calling modules."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.call_blame import annotated, blame_senders
from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.semantics.evaluate.expressions.literals import body
from carina_analysis.semantics.evaluate.expressions.lookup import binding, imported_module
from carina_analysis.semantics.evaluate.statements.directives import request_provider
from carina_analysis.semantics.model.declared import DeclaredCall, Naming
from carina_analysis.semantics.model.entities import Module
from carina_analysis.semantics.model.facts import Definition, Finding, Related
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.queries import Dialect, ModuleAt, Names, RarerTagStyle, Refusal
from carina_analysis.semantics.operations.call_boundary import CallBoundary
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.values import Value


def source_of(ctx: EvalContext, node: tree.Use | tree.Upstream) -> tuple[str, tree.Node] | None:
    """The directory that a `use` or an `upstream_state` names, and where it does."""
    found = None
    keyword = (node.start, node.start + len("use" if isinstance(node, tree.Use) else "upstream_state"))
    entries = [entry for entry in node.body.entries if isinstance(entry, tree.Attribute)]
    sources = [entry for entry in entries if entry.key.text == "source"]
    for entry in entries:
        if entry.key.text != "source":
            near = None if sources else nearest(entry.key.text, ["source"])
            ctx.report(Code.INVALID_SOURCE, entry.key, "`source` is the only key here", suggestion=near)
        elif entry is not sources[0]:
            ctx.report(Code.INVALID_SOURCE, entry.key, "`source` is given twice")
        elif isinstance((value := ctx.evaluate(entry.value)).data, v.Text) and not value.secret:
            found = value.data.text, entry.value
        elif not v.failed(value):
            ctx.report(Code.INVALID_SOURCE, entry.value, "`source` must be a string that is known at once")
    if not entries:
        ctx.report(Code.INVALID_SOURCE, keyword, "`source` is missing")
    return found


def use(ctx: EvalContext, node: tree.Use) -> Value:
    if (found := source_of(ctx, node)) is None:
        return v.FAILED
    source, where = found
    module = ctx.ask(ModuleAt(source))
    if isinstance(module, Refusal):
        return ctx.report(module.code, where, module.message)
    if module.tag_keys and not ctx.expanding and (rarer := ctx.ask(RarerTagStyle())):
        for style, site in module.tag_keys:
            if style == rarer:
                ctx.add(Finding(Code.MIXED_TAG_KEYS, tag_style_message(style), site, as_module=False))
    return Value(v.ModuleImport(ctx.shared.queries.directory, source))


def tag_style_message(style: str) -> str:
    return f"this tag key is in {style}, unlike most of the others in the configuration"


def module_call(ctx: EvalContext, node: tree.ModuleCall, naming: Naming) -> Value:
    imported, alias = binding(ctx, node.module), node.module.text
    with ctx.setting(in_module_arguments=True):
        written = body(ctx, node.body, span(node.module))
    module = imported and imported_module(ctx, imported.data)
    if not (imported and module and isinstance(imported.data, v.ModuleImport)):
        ctx.facts.undetermined |= not ctx.in_dead_code
        return v.FAILED if imported and v.failed(imported) else _no_module(ctx, node.module)
    ctx.note(span(node.module), imported)
    boundary = CallBoundary(span(node.module), naming.instance)
    arguments = _arguments(ctx, node, module, written)
    entered = v.entries({name: boundary.enter(value) for name, value in arguments.items()})
    expansion = module.expand(entered, ctx.ask(Dialect()))
    blame_senders(ctx, boundary, expansion.findings, expansion.obligations, alias)
    for wanted in expansion.provider_requests:
        request_provider(ctx, wanted, node.module)
    plain = v.entries({name: boundary.leave(value) for name, value in entered.pairs()})
    declared = DeclaredCall(ctx.site(node.module), naming, alias, imported.data.source, plain, expansion)
    ctx.declare(declared, 1 + expansion.count)
    ctx.facts.refused |= expansion.refused
    ctx.facts.undetermined |= expansion.undetermined and not ctx.in_dead_code
    outputs = replace(expansion.outputs, parts=tuple(map(boundary.leave, expansion.outputs.parts)))
    return Value(v.ModuleInstance((naming.instance,), module.directory, outputs, module.complete))


def _no_module(ctx: EvalContext, name: tree.Name) -> Value:
    near = "upstream_state" if name.text == "remote_state" else nearest(name.text, ctx.ask(Names(Namespace.IMPORT)))
    hint = "" if near else f"; import one with `let {name.text} = use {{ source = '…' }}`"
    return ctx.report(Code.UNKNOWN_MODULE, name, f"`{name.text}` is not an imported module{hint}", suggestion=near)


def _arguments(ctx: EvalContext, node: tree.ModuleCall, module: Module, written: Value) -> dict[str, Value]:
    """One that fails here goes in as failed, so that nothing is reported twice."""
    assert isinstance(written.data, v.Entries) and written.written
    given: dict[str, Value] = {}
    meant = set()
    for (name, value), key in zip(written.data.pairs(), written.written.keys, strict=True):
        if parameter := module.parameters.get(name):
            ctx.facts.uses[key] = Definition(module.directory, NameKey(Namespace.BINDING, name))
            declared = Related(parameter.site, f"`{name}` is declared here")
            given[name] = annotated(ctx, value, parameter.type, declared)
        elif module.complete:
            meant.add(near := nearest(name, module.parameters))
            ctx.report(Code.UNKNOWN_ARGUMENT, key, f"`{node.module.text}` has no argument `{name}`", suggestion=near)
    lacking = [parameter for name, parameter in module.parameters.items() if parameter.required and name not in given]
    if module.complete and (missing := [parameter for parameter in lacking if parameter.name not in meant]):
        names = ", ".join(f"`{parameter.name}`" for parameter in missing)
        related = tuple(Related(parameter.site, f"`{parameter.name}` is declared here") for parameter in missing)
        message = f"`{node.module.text}` needs the argument{'s' if len(missing) > 1 else ''} {names}"
        ctx.report(Code.MISSING_ARGUMENT, node.module, message, related=related)
    return given | {parameter.name: v.FAILED for parameter in lacking}
