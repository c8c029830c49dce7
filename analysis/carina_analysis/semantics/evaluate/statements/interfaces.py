"""What a directory offers to others: arguments, requirements, attributes and exports."""

from msgspec.structs import replace

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.expressions.annotations import lift
from carina_analysis.semantics.evaluate.expressions.conditions import demand
from carina_analysis.semantics.evaluate.expressions.strictness import check_no_interpolation
from carina_analysis.semantics.evaluate.sinks import annotated, as_data, parameter_value
from carina_analysis.semantics.model.blocks import VALIDATION, argument_block
from carina_analysis.semantics.model.declared import DeclaredExport
from carina_analysis.semantics.model.findings import Related
from carina_analysis.semantics.model.keys import Namespace
from carina_analysis.semantics.model.queries import Names, Releases
from carina_analysis.semantics.model.releases import Feature
from carina_analysis.semantics.model.units import default_of, entry_value
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.flow_options import PLAIN, Rules
from carina_analysis.typesystem.kinds import kind_of
from carina_analysis.typesystem.slots import ArgumentDefault, Blame
from carina_analysis.typesystem.values import Value, detach

_EXPORT = Rules(handles=False, public=True)


def argument(ctx: EvalContext, node: tree.Parameter, given: Value | None) -> Value:
    """The value of a module's argument: an unknown of its type, or in an expansion what was `given` or the default."""
    type_ = lift(ctx, node.annotation) if node.annotation else t.ERROR
    ctx.facts.types[span(node.name)] = type_
    value = given
    if value is None and (default := default_of(node)):
        declared = Related(ctx.site(node.annotation or node.name), "declared here")
        value = detach(annotated(ctx, as_data(ctx, ctx.evaluate(default)), type_, declared))
        value = replace(value, slot=ArgumentDefault(node.name.text)) if value.slot is None else value
    if not ctx.expanding or value is None:
        value = parameter_value(type_)
    ctx.bind(node.name, value)
    _note_keys(ctx, node.body, argument_block(type_))
    valid = [_validation(ctx, node.name.text, entry.body, value) for entry in _validations(node)]
    return value if all(valid) else v.mark_failed(value)


def _note_keys(ctx: EvalContext, body: tree.Body | None, block: t.Struct) -> None:
    """Record the field that each key sets. The parser has refused any other key."""
    if body is None:
        return
    for entry in body.entries:
        if not isinstance(entry, tree.Let) and (field := block.by_key.get(entry.key.text)):
            ctx.facts.fields[span(entry.key)] = field


def _validations(node: tree.Parameter) -> list[tree.Block]:
    return [entry for entry in node.body.entries if isinstance(entry, tree.Block)] if node.body else []


def _validation(ctx: EvalContext, name: str, body: tree.Body, value: Value) -> bool:
    _note_keys(ctx, body, VALIDATION)
    if (condition := entry_value(body, "condition")) is None:
        return True
    message = _message(entry_value(body, "error_message")) or f"`{ctx.text(condition)}` must hold"
    return demand(ctx, condition, "validation", f"`{name}` is not valid: {message}", value.slot)


def _message(node: tree.Node | None) -> str | None:
    return node.constant if isinstance(node, tree.String) else None


def requirement(ctx: EvalContext, node: tree.Require) -> None:
    if isinstance(ctx.unit.chunk.statement, tree.Arguments):
        ctx.later_syntax(ctx.unit.name_span, "`require` inside `arguments`")
    elif ctx.ask(Releases()).certainly_has(Feature.STRICT_LANGUAGE):
        # Older releases have it only here, so it is no warning for a project that may run one of them.
        ctx.report(Code.MISPLACED_BLOCK, ctx.unit.name_span, "in the newest Carina, `require` belongs in `arguments`")
    check_no_interpolation(ctx, node.message, "the message of a `require`")
    # Carina never evaluates one outside a module.
    if ctx.ask(Names(Namespace.ARGUMENT)):
        demand(ctx, node.condition, "require", _message(node.message) or ctx.text(node.message), Blame.WHOLE_CALL)


def output(ctx: EvalContext, node: tree.Output, exported: bool) -> Value:
    ctx.mode = frozenset({Mode.OUTPUT})
    value, rules = as_data(ctx, ctx.evaluate(node.value)), _EXPORT if exported else PLAIN
    if node.annotation:
        declared = Related(ctx.site(node.annotation), "declared here")
        type_ = lift(ctx, node.annotation)
        if exported and t.mentions(type_, t.Handle):
            value = ctx.flow(value, t.ANY, replace(rules, public=False)).value
        if exported:
            _check_export_type(ctx, node.annotation, type_, value)
        value = annotated(ctx, value, type_, declared, rules)
    elif exported and not ctx.flow(value, t.ANY, rules).rejected and (problem := _uninferable(value)):
        ctx.report(
            Code.UNINFERABLE_EXPORT, node.value, f"the type of this export cannot be inferred: {problem}; annotate it"
        )
    ctx.note(span(node.name), value)
    if exported:
        ctx.declare(DeclaredExport(ctx.site(node.name), node.name.text, detach(value)))
    return value


def _check_export_type(ctx: EvalContext, annotation: tree.Node, type_: t.Type, value: Value) -> None:
    """Note the annotations of an export that August's Carina cannot match with a value that fits them."""
    own_type = v.type_of(value)
    if isinstance(type_, t.Enum) and isinstance(value.data, v.Word):
        ctx.refused_in_august(annotation, "an enum word in an annotated export")
    identity = own_type.identity if isinstance(own_type, t.Str) and not own_type.inferred else None
    if type_ == t.STRING and identity and value.mentions and value.evidence[0].source is v.Source.SCHEMA:
        ctx.refused_in_august(annotation, f"`String` for an export of the type `{identity}`")


def _uninferable(value: Value) -> str | None:
    if value.evidence or not isinstance(value.data, v.Items | v.Entries):
        return None
    kinds = {kind_of(v.type_of(part)) for part in value.data.parts} - {"any"}
    if not value.data.parts or len(kinds) > 1:
        return "its elements are of different kinds" if kinds else "it is empty"
    return None
