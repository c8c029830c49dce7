"""Inlay hints: the types that were inferred, and the values that expressions fold to."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from carina_analysis.ide.cursor import analysis_of
from carina_analysis.ide.descriptions import type_text
from carina_analysis.ide.secrets import SecretText
from carina_analysis.semantics.api import Facts
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_value
from carina_analysis.typesystem.values import Value
from carina_analysis.workspace.workspace import Workspace

_LONGEST = 48
_COMPUTED = (tree.Name, tree.Dotted, tree.Field, tree.Index, tree.Call, tree.Pipe, tree.Binary, tree.Group, tree.If)


class InlayHint(NamedTuple):
    """A label that the editor shows inside a line."""

    offset: int
    kind: Literal["type", "value"]
    label: str


def inlay_hints(workspace: Workspace, path: Path, start: int, end: int) -> list[InlayHint]:
    """The hints from `start` to `end`. Only the statements there are checked."""
    if (document := workspace.document(path)) is None:
        return []
    analysis, found, position = analysis_of(workspace, path.parent), [], start
    secrets = SecretText(workspace, analysis)
    while position <= end and position < len(document.text) and (chunk := document.chunk_at(position)):
        base = document.start_of(chunk)
        position = base + len(chunk.text)
        if chunk.damaged:
            continue
        for unit in analysis.index.units_in(chunk):
            if not isinstance(unit.node, tree.Arguments | tree.Outputs):
                found += [each._replace(offset=base + each.offset) for each in _hints(analysis.facts(unit), secrets)]
    return sorted(each for each in found if start <= each.offset <= end)


def _hints(facts: Facts, secrets: SecretText) -> Iterator[InlayHint]:
    pending: list[tree.Node] = [facts.unit.node]
    while pending:
        node = pending.pop()
        if isinstance(node, tree.Let | tree.Output) and node.annotation is None and _is_computed(node.value):
            yield from _type(facts, node.name, secrets)
        elif isinstance(node, tree.For):
            yield from (hint for variable in node.variables for hint in _type(facts, variable, secrets))
        if _is_write_only(facts, node):
            continue
        if isinstance(node, tree.Let | tree.Output | tree.Attribute) and _is_computed(node.value):
            yield from _value(facts, node.value, secrets)
        pending += tree.children(node)


def _is_computed(node: tree.Node) -> bool:
    return node.constant is None if isinstance(node, tree.String) else isinstance(node, _COMPUTED)


def _is_write_only(facts: Facts, node: tree.Node) -> bool:
    """Whether it sets something that the provider never shows again, which a hint should not volunteer either."""
    field = facts.fields.get(span(node.key)) if isinstance(node, tree.Attribute | tree.Block) else None
    return field is not None and field.write_only


def _data(facts: Facts, node: tree.Node) -> Value | None:
    value = facts.values.get(span(node))
    return None if value is None or v.failed(value) or isinstance(value.data, v.Entity | v.Word) else value


def _type(facts: Facts, name: tree.Name, secrets: SecretText) -> Iterator[InlayHint]:
    if name.text != "_" and (value := _data(facts, name)):
        shown = type_text(value, secrets.covers(facts.unit, span(name)))
        if shown not in ("?", "Any"):
            yield InlayHint(name.end, "type", f": {_short(shown)}")


def _value(facts: Facts, node: tree.Node, secrets: SecretText) -> Iterator[InlayHint]:
    value = _data(facts, node)
    if value is None or v.holds_secret(value) or v.first_unknown(value) or isinstance(value.data, v.Closure):
        return
    is_word = isinstance(node, tree.Name | tree.Dotted) and not any(used[0] == node.start for used in facts.uses)
    if not is_word and not secrets.covers(facts.unit, span(node)):
        yield InlayHint(node.end, "value", f"= {_short(show_value(value))}")


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
