"""An expression's type, value, evidence and outcome, as lines of a tooltip."""

from typing import assert_never

from msgspec.structs import replace

from carina_analysis.ide import descriptions
from carina_analysis.ide.cursor import Cursor
from carina_analysis.ide.markup import Markup
from carina_analysis.semantics.api import Definition, Origin, Parameter, Site, StateOf, StoredValues, declared_argument
from carina_analysis.syntax import tree
from carina_analysis.typesystem import outcomes
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import FlowRecord
from carina_analysis.typesystem.display import show_value
from carina_analysis.typesystem.enums import read_word
from carina_analysis.typesystem.identified import shared_identifier
from carina_analysis.typesystem.resolution import resolve
from carina_analysis.typesystem.values import Span, Value
from carina_analysis.workspace.diagnostics import locate
from carina_analysis.workspace.reports import REMEDIES

_LONGEST_LABEL = 80
_ORIGINS = {
    Origin.USER: "as configured",
    Origin.DEFAULT: "left to its default",
    Origin.SERVER: "left for the server to choose",
    Origin.PROVIDER: "set by the provider",
}


def describe_value(cursor: Cursor, where: Span, label: str | None = None, whole: Span | None = None) -> Markup | None:
    """An expression's purpose, type and verdict, and what more there is to know. `whole` is a path that it starts."""
    if (summary := summarise_value(cursor, where, label)) is None:
        return None
    if whole and (rest := summarise_value(cursor, whole)):
        summary.extend(rest)
    facts = cursor.facts
    value, field, resource = facts.values[where], facts.fields.get(where), _resource_of(cursor, where)
    flow = facts.flows.get(_arrival(value, where))
    constraints = descriptions.constraints(flow.sink if flow else v.type_of(value))
    if isinstance(value.data, v.ResourceHandle) and (schema := value.data.schema):
        return descriptions.type_purpose(schema).extend(summary).text(descriptions.schema_source(schema))
    if field is None:
        parameter = argument_at(cursor, where)
        markup = Markup().text(parameter.description if parameter else None).extend(summary)
        return markup.extend(constraints).extend(_members(cursor, value))
    markup = descriptions.field_purpose(field, resource).extend(summary).extend(constraints)
    return markup.text(descriptions.field_source(field, resource))


def summarise_value(cursor: Cursor, where: Span, label: str | None = None) -> Markup | None:
    """An expression's type, value, evidence and verdict."""
    facts = cursor.facts
    if (value := facts.values.get(where)) is None:
        return None
    arrived = _arrival(value, where)
    value = _as_received(value, facts.flows[arrived].sink) if arrived in facts.flows else value
    is_secret, label = cursor.secrets.covers(cursor.unit, where), label or _label(cursor, where)
    first = f"{label}: {descriptions.type_text(value, is_secret)}"
    if not is_secret and (known := known_value(cursor, value)) is not None and show_value(known) != label:
        first += f" = {show_value(known)}"
    origin, field = facts.origins.get(where), facts.fields.get(where)
    lines = [f"{first} ({_ORIGINS[origin]})" if origin else first]
    evidence = [piece.type for piece in value.evidence[1:] if piece.type not in (value.evidence[0].type, t.ERROR)]
    if is_secret or descriptions.has_secret_keys(value):
        evidence = [type_ for type_ in evidence if not t.mentions(type_, t.Struct)]
    lines += [f"evidence: {name}" for name in dict.fromkeys(map(descriptions.brief_type, evidence))]
    if not is_secret and (identifier := shared_identifier(value)) and identifier.owner:
        lines.append(f"kind: {identifier}, followed by more" if identifier.tail else f"kind: {identifier}")
    lines += [f"default: {field.default}"] if origin is Origin.DEFAULT and field else []
    said = verdict(cursor, arrived)
    is_explained = arrived in facts.flows and not outcomes.is_success(facts.flows[arrived].outcome)
    markup = Markup().code(*lines).text(said)
    if not is_explained and isinstance(type_ := v.type_of(value), t.Dynamic):
        markup.text(f"Its type is unknown (`{type_.reason}`). {REMEDIES[type_.reason]}")
    return markup


def verdict(cursor: Cursor, where: Span, shown: t.Type | None = None) -> str | None:
    """How the flow into a sink ended, and what would resolve a `?`. `shown` is the type that stands above it."""
    if (record := cursor.facts.flows.get(where)) is None:
        return None
    wanted = "this type" if record.sink == shown else f"`{descriptions.brief_type(record.sink)}`"
    match outcome := _outcome(cursor, record):
        case outcomes.ProvenByType() | outcomes.ValueChecked() if record.sink == t.ANY:
            return "✓ Any value fits here."
        case outcomes.ProvenByType():
            return f"✓ Fits {wanted}, whatever the value: proven by its type."
        case outcomes.ValueChecked(stage=""):
            return f"✓ Fits {wanted}: value checked."
        case outcomes.ValueChecked():
            return f"✓ Fits {wanted}: value checked, read from the {outcome.stage}."
        case outcomes.CheckedAtEachCall():
            return f"? Must fit {wanted}, but is unchecked here. Each call is checked with its own values."
        case outcomes.NotEvaluated():
            return f"? Must fit {wanted}, but is unchecked ({outcome.why}). This code is not evaluated."
        case outcomes.Unchecked():
            return f"? Must fit {wanted}, but is unchecked (`{outcome.reason}`). {REMEDIES[outcome.reason]}"
        case outcomes.Failed():
            return f"✗ Not accepted as {wanted} (`{outcome.code}`)."
        case _:
            assert_never(outcome)


def argument_at(cursor: Cursor, where: Span) -> Parameter | None:
    """The argument of this module that a name declares or reads."""
    target, unit = cursor.facts.uses.get(where), None
    if isinstance(target, Definition) and target.directory == cursor.analysis.directory:
        unit = cursor.analysis.index.first(target.key)
    elif where == cursor.unit.name_span:
        unit = cursor.unit
    if unit is None or not isinstance(unit.node, tree.Parameter):
        return None
    return declared_argument(cursor.analysis.facts(unit))


def _arrival(value: Value, where: Span) -> Span:
    """Where the flow of the value at this place is recorded."""
    return value.written.span if value.written else where


def _resource_of(cursor: Cursor, path: Span) -> t.ResourceType | None:
    """The type of the resource that a path reads from."""
    values = cursor.facts.values
    for start, end in sorted(values, reverse=True):
        if start == path[0] and end < path[1] and isinstance(type_ := v.type_of(values[start, end]), t.Handle):
            return type_.resource
    return None


def _outcome(cursor: Cursor, record: FlowRecord) -> outcomes.Outcome:
    """The outcome of a flow. A module that is called leaves its checks to the calls, except those reported in it."""
    workspace, path = cursor.workspace, cursor.unit.path
    if not isinstance(record.outcome, outcomes.Unchecked) or cursor.analysis not in workspace.module_graph.called:
        return record.outcome
    _, start, end = locate(workspace.sources, Site(cursor.unit, record.span))
    if any(start <= point.location.start and point.location.end <= end for point in workspace.reporter.unchecked(path)):
        return record.outcome
    return record.outcome if record.outcome.reason is t.Reason.ERROR else outcomes.CheckedAtEachCall()


def known_value(cursor: Cursor, value: Value) -> Value | None:
    """The value with what the state files know, if that is all of it and it may be shown."""
    stage = StoredValues(cursor.analysis.directory, lambda directory: cursor.analysis.answer(StateOf(directory)))
    resolved = resolve(value, stage)
    if not resolved.is_known or resolved.value.secret:
        return None
    return None if isinstance(resolved.value.data, v.Entity | v.Closure | v.Word) else resolved.value


def _as_received(value: Value, sink: t.Type) -> Value:
    """The value as its sink took it, where a word becomes a member of an enum."""
    if isinstance(value.data, v.Word):
        for enum in [*t.members(sink), *(piece.type for piece in value.evidence)]:
            if isinstance(enum, t.Enum) and (api := read_word(enum, value.data.text)) is not None:
                return replace(
                    value, data=v.Member(enum.identity, api), evidence=(v.Evidence(enum, v.Source.COMPUTED),)
                )
    return value


def _label(cursor: Cursor, where: Span) -> str:
    """The expression on one line, without the content of any secret written in it."""
    text, position = "", where[0]
    for node in tree.walk(cursor.unit.node):
        if position <= node.start < node.end <= where[1] and _is_secret_literal(cursor, node):
            text, position = text + cursor.text(position, node.start) + "…", node.end
    text = " ".join((text + cursor.text(position, where[1])).split())
    return text if len(text) <= _LONGEST_LABEL else text[:_LONGEST_LABEL] + "…"


def _is_secret_literal(cursor: Cursor, node: tree.Node) -> bool:
    value = cursor.facts.values.get((node.start, node.end))
    literal = isinstance(node, tree.String | tree.Int | tree.Float | tree.Bool | tree.Duration | tree.Body)
    is_word = value is not None and isinstance(value.data, v.Word)
    return (literal or is_word) and cursor.secrets.covers(cursor.unit, (node.start, node.end))


def _members(cursor: Cursor, value: Value) -> Markup:
    data = value.data
    if isinstance(data, v.ModuleImport):
        return descriptions.module(cursor, data)
    if isinstance(data, v.ModuleInstance):
        return descriptions.members("Outputs:", data.outputs)
    if isinstance(data, v.Upstream):
        return descriptions.members("Exports:", data.exports)
    return Markup()
