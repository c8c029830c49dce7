"""What a directory offers to others: arguments, requirements, attributes and exports."""

from msgspec.structs import replace

from carina_analysis.semantics.computing.carrying import CALL_SLOT, detach
from carina_analysis.semantics.expressions.annotations import lift
from carina_analysis.semantics.expressions.conditions import demand
from carina_analysis.semantics.expressions.senders import annotated, as_data, parameter_value
from carina_analysis.semantics.expressions.walk import Walk, span
from carina_analysis.semantics.model.declared import DeclaredExport
from carina_analysis.semantics.model.facts import Related
from carina_analysis.semantics.model.names import Space
from carina_analysis.semantics.model.queries import Names
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.flow import PLAIN, Rules
from carina_analysis.typesystem.kinds import kind_of
from carina_analysis.typesystem.values import Raw

_EXPORT = Rules(handles=False, public=True)


def default_of(node: tree.Parameter) -> tree.Expression | None:
    return node.default or (node.body and entry_value(node.body, "default"))


def entry_value(body: tree.Body, name: str) -> tree.Expression | None:
    found = [entry.value for entry in body.entries if isinstance(entry, tree.Attribute) and entry.key.text == name]
    return found[-1] if found else None


def argument(walk: Walk, node: tree.Parameter, given: Raw | None, default_slot: int | None) -> Raw:
    """In the generic pass it is an unknown of its type; in an expansion what was `given`, or else its default."""
    type_ = lift(walk, node.annotation) if node.annotation else t.ERROR
    walk.facts.types[span(node.name)] = type_
    value = given
    if value is None and (default := default_of(node)):
        declared = Related(walk.site(node.annotation or node.name), "declared here")
        value = detach(annotated(walk, as_data(walk, walk.evaluate(default)), type_, declared))
        value = replace(value, slot=default_slot) if value.slot is None else value
    if not walk.expanding or value is None:
        value = parameter_value(type_)
    walk.bind(node.name, value)
    with walk.setting(sealed=True):
        valid = [_validation(walk, node.name.text, entry.body, value) for entry in _validations(node)]
    return value if all(valid) else v.excused(value)


def _validations(node: tree.Parameter) -> list[tree.Block]:
    return [entry for entry in node.body.entries if isinstance(entry, tree.Block)] if node.body else []


def _validation(walk: Walk, name: str, body: tree.Body, value: Raw) -> bool:
    if (condition := entry_value(body, "condition")) is None:
        return True
    message = _message(entry_value(body, "error_message")) or f"`{walk.text(condition)}` must hold"
    return demand(walk, condition, "validation", f"`{name}` is not valid: {message}", value.slot)


def _message(node: tree.Node | None) -> str | None:
    return node.constant if isinstance(node, tree.String) else None


def requirement(walk: Walk, node: tree.Require) -> None:
    if isinstance(walk.unit.chunk.statement, tree.Arguments):
        walk.later_syntax(walk.unit.name_span, "`require` inside `arguments`")
    # Carina never evaluates one outside a module.
    if walk.ask(Names(Space.ARGUMENT)):
        demand(walk, node.condition, "require", _message(node.message) or walk.text(node.message), CALL_SLOT)


def output(walk: Walk, node: tree.Output, exported: bool) -> Raw:
    walk.consumer = "output"
    value, rules = as_data(walk, walk.evaluate(node.value)), _EXPORT if exported else PLAIN
    if node.annotation:
        declared = Related(walk.site(node.annotation), "declared here")
        type_ = lift(walk, node.annotation)
        if exported and t.mentions(type_, t.Handle):
            value = walk.flow(value, t.ANY, replace(rules, public=False)).value
        value = annotated(walk, value, type_, declared, rules)
    elif exported and not walk.flow(value, t.ANY, rules).rejected and (problem := _uninferable(value)):
        walk.report(
            "uninferable-export", node.value, f"the type of this export cannot be inferred: {problem}; annotate it"
        )
    walk.note(span(node.name), value)
    if exported:
        walk.declare(DeclaredExport(walk.site(node.name), node.name.text, detach(value)))
    return value


def _uninferable(value: Raw) -> str | None:
    if value.facts or not isinstance(value.data, v.Items | v.Entries):
        return None
    kinds = {kind_of(v.type_of(part)) for part in value.data.parts} - {"any"}
    if not value.data.parts or len(kinds) > 1:
        return "its elements are of different kinds" if kinds else "it is empty"
    return None
