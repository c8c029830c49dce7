"""An expression's type, value, evidence and outcome, as lines of a tooltip."""

from typing import assert_never

from msgspec.structs import replace

from carina_analysis.ide import descriptions
from carina_analysis.ide.cursor import Cursor
from carina_analysis.ide.markup import Markup
from carina_analysis.semantics.api import Origin, Site, StateOf, StoredValues
from carina_analysis.syntax import tree
from carina_analysis.typesystem import outcomes
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import FlowRecord
from carina_analysis.typesystem.display import show_type, show_value
from carina_analysis.typesystem.enums import read_word
from carina_analysis.typesystem.resolution import resolve
from carina_analysis.typesystem.values import Span, Value
from carina_analysis.workspace.diagnostics import locate
from carina_analysis.workspace.reports import REMEDIES

_LONGEST_LABEL = 80


def describe_value(cursor: Cursor, where: Span, label: str | None = None) -> Markup | None:
    facts = cursor.facts
    if (value := facts.values.get(where)) is None:
        return None
    arrived = value.written.span if value.written else where
    value = _as_received(value, facts.flows[arrived].sink) if arrived in facts.flows else value
    is_secret = cursor.secrets.covers(cursor.unit, where)
    first = f"{label or _label(cursor, where)}: {descriptions.type_text(value, is_secret)}"
    if not is_secret and (known := known_value(cursor, value)) is not None:
        first += f" = {show_value(known)}"
    origin, field = facts.origins.get(where), facts.fields.get(where)
    lines = [f"{first} ({origin})" if origin else first]
    evidence = [piece.type for piece in value.evidence[1:] if piece.type not in (value.evidence[0].type, t.ERROR)]
    if is_secret or descriptions.has_secret_keys(value):
        evidence = [type_ for type_ in evidence if not t.mentions(type_, t.Struct)]
    lines += [f"evidence: {show_type(type_)}" for type_ in dict.fromkeys(evidence)]
    lines += [f"default: {field.default}"] if origin is Origin.DEFAULT and field else []
    last, remedy = outcome_line(cursor, arrived)
    if not remedy and isinstance(type_ := v.type_of(value), t.Dynamic):
        remedy = f"{type_.reason}: {REMEDIES[type_.reason]}"
    return (
        Markup()
        .code(*lines, *last)
        .text(remedy)
        .text(field.description if field else None)
        .extend(_details(cursor, value))
    )


def outcome_line(cursor: Cursor, where: Span) -> tuple[list[str], str | None]:
    """The last line at a sink, and what would resolve it if it is a `?`."""
    if (record := cursor.facts.flows.get(where)) is None:
        return [], None
    sink = show_type(record.sink)
    match outcome := _outcome(cursor, record):
        case outcomes.ProvenByType():
            return [f"✓ {sink}: proven"], None
        case outcomes.ValueChecked():
            return [f"✓ {sink}: value checked" + (f" ({outcome.stage})" if outcome.stage else "")], None
        case outcomes.CheckedAtEachCall():
            return [
                f"? {sink}: unchecked (left to each call)"
            ], "It is checked at each call, with the values of that call."
        case outcomes.NotEvaluated():
            return [f"? {sink}: unchecked ({outcome.why})"], "It is not evaluated, so nothing is claimed of it."
        case outcomes.Unchecked():
            return [f"? {sink}: unchecked ({outcome.reason})"], REMEDIES[outcome.reason]
        case outcomes.Failed():
            return [f"✗ {sink}: {outcome.code}"], None
        case _:
            assert_never(outcome)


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


def _details(cursor: Cursor, value: Value) -> Markup:
    data = value.data
    if isinstance(data, v.ModuleImport):
        return descriptions.module(cursor, data)
    if isinstance(data, v.ModuleInstance):
        return descriptions.members("Outputs:", data.outputs)
    if isinstance(data, v.Upstream):
        return descriptions.members("Exports:", data.exports)
    return Markup().text(
        descriptions.schema_source(data.schema) if isinstance(data, v.ResourceHandle) and data.schema else None
    )
