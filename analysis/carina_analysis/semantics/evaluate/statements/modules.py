"""Importing and calling modules."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.call_blame import blame_senders
from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.literals import body
from carina_analysis.semantics.evaluate.expressions.lookup import binding, imported_module
from carina_analysis.semantics.evaluate.sinks import annotated
from carina_analysis.semantics.evaluate.statements.directives import request_provider
from carina_analysis.semantics.model.blocks import LINK
from carina_analysis.semantics.model.declared import DeclaredCall, Naming
from carina_analysis.semantics.model.findings import Definition, Finding, Related
from carina_analysis.semantics.model.keys import NameKey, Namespace
from carina_analysis.semantics.model.links import source_expression
from carina_analysis.semantics.model.loop_naming import LoopHistory
from carina_analysis.semantics.model.meanings import Instantiation, Module
from carina_analysis.semantics.model.queries import (
    DefaultTagKeys,
    HistoryOfLoops,
    ModuleAt,
    Names,
    RarerTagStyle,
    Refusal,
    Releases,
    SourceOf,
)
from carina_analysis.semantics.operations.call_boundary import CallBoundary
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.keys import match_keys
from carina_analysis.typesystem.payloads import MissingKeys
from carina_analysis.typesystem.values import Value


def source_of(ctx: EvalContext, node: tree.Use | tree.Upstream) -> tuple[str, tree.Expression] | None:
    """The `source` of a `use` or an `upstream_state` and where it is written, if the link is known."""
    expression = source_expression(ctx.unit)
    entries = [entry for entry in node.body.entries if isinstance(entry, tree.Attribute)]
    for entry in entries:
        if (field := LINK.by_name.get(entry.key.text)) is None:
            near = None if expression else nearest(entry.key.text, LINK.by_name)
            ctx.report(Code.INVALID_SOURCE, entry.key, "`source` is the only key here", suggestion=near)
        elif entry.value is not expression:
            ctx.report(Code.INVALID_SOURCE, entry.key, "`source` is given twice")
        else:
            ctx.facts.fields[span(entry.key)] = field
    if not entries:
        ctx.report(Code.INVALID_SOURCE, tree.keyword_span(node), "`source` is missing")
    if expression is None:
        return None
    value = ctx.evaluate(expression)
    if (source := ctx.ask(SourceOf(ctx.unit))) is not None:
        return source, expression
    if not v.failed(value):
        ctx.report(Code.INVALID_SOURCE, expression, "`source` must be a string that this directory's constants give")
    return None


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
    return Value(v.ModuleImport(ctx.run.queries.directory, source))


def tag_style_message(style: str) -> str:
    return f"this tag key is in {style}, unlike most of the others in the configuration"


def module_call(ctx: EvalContext, node: tree.ModuleCall, naming: Naming) -> Value:
    imported, alias = binding(ctx, node.module), node.module.text
    with ctx.in_mode(Mode.MODULE_ARGUMENTS):
        written = body(ctx, node.body, span(node.module))
    module = imported and imported_module(ctx, imported.data)
    if not (imported and module and isinstance(imported.data, v.ModuleImport)):
        ctx.facts.undetermined |= not ctx.in_dead_code
        return v.FAILED if imported and v.failed(imported) else _no_module(ctx, node.module)
    ctx.note(span(node.module), imported)
    boundary = CallBoundary(span(node.module), naming.instance)
    arguments = _arguments(ctx, node, module, written)
    entered = v.entries({name: boundary.enter(value) for name, value in arguments.items()})
    history = _history_inside(ctx, alias, naming)
    expansion = module.expand(Instantiation(entered, ctx.ask(Releases()), history, ctx.ask(DefaultTagKeys())))
    ctx.facts.expansions.append(expansion)
    blame_senders(ctx, boundary, expansion.findings, expansion.obligations, alias)
    for wanted in expansion.provider_requests:
        request_provider(ctx, wanted, node.module)
    plain = v.entries({name: boundary.leave(value) for name, value in entered.pairs()})
    site = ctx.site(node.module)
    declared = DeclaredCall(site, naming, alias, imported.data.source, plain, expansion, boundary.senders())
    ctx.declare(declared, 1 + expansion.count)
    ctx.facts.refused |= expansion.refused
    ctx.facts.undetermined |= expansion.undetermined and not ctx.in_dead_code
    outputs = replace(expansion.outputs, parts=tuple(map(boundary.leave, expansion.outputs.parts)))
    return Value(v.ModuleInstance((naming.instance,), module.directory, outputs, module.complete))


def _history_inside(ctx: EvalContext, alias: str, naming: Naming) -> LoopHistory:
    """What the root knows of the list loops inside this instance of a module."""
    history = ctx.ask(HistoryOfLoops())
    if not naming.binding:
        return history.inside_anonymous(alias)
    return history.inside(naming.binding) if naming.key is None else history.inside(naming.binding, naming.key)


def _no_module(ctx: EvalContext, name: tree.Name) -> Value:
    near = "upstream_state" if name.text == "remote_state" else nearest(name.text, ctx.ask(Names(Namespace.IMPORT)))
    hint = "" if near else f"; import one with `let {name.text} = use {{ source = '…' }}`"
    return ctx.report(Code.UNKNOWN_MODULE, name, f"`{name.text}` is not an imported module{hint}", suggestion=near)


def _arguments(ctx: EvalContext, node: tree.ModuleCall, module: Module, written: Value) -> dict[str, Value]:
    """The checked arguments of a call. One that is wrong or missing goes in as failed, so nothing is reported twice."""
    assert isinstance(written.data, v.Entries) and written.written
    fields, mismatches = match_keys(written, written.data, module.argument_type)
    given = {name: v.FAILED for name, parameter in module.parameters.items() if parameter.required}
    for (name, value), key, field in zip(written.data.pairs(), written.written.keys, fields, strict=True):
        if field:
            ctx.facts.uses[key] = Definition(module.directory, NameKey(Namespace.BINDING, name))
            given[name] = annotated(ctx, value, field.type, _declaration(module, name))
    if not module.complete:
        return given
    for mismatch in mismatches:
        if mismatch.entry is not None:
            message = f"`{node.module.text}` has no argument `{written.data.names[mismatch.entry]}`"
            ctx.report(
                Code.UNKNOWN_ARGUMENT, written.written.keys[mismatch.entry], message, suggestion=mismatch.suggestion
            )
        elif mismatch.missing:
            _report_missing(ctx, node.module, module, mismatch.missing)
    return given


def _report_missing(ctx: EvalContext, name: tree.Name, module: Module, missing: MissingKeys) -> None:
    (fields,) = missing.choices
    noun = "argument" if len(fields) == 1 else "arguments"
    message = f"`{name.text}` needs the {noun} {', '.join(f'`{field.name}`' for field in fields)}"
    related = tuple(_declaration(module, field.name) for field in fields)
    ctx.report(Code.MISSING_ARGUMENT, name, message, related=related, payload=missing)


def _declaration(module: Module, argument: str) -> Related:
    return Related(module.parameters[argument].site, f"`{argument}` is declared here")
