"""What the text leaves unsaid: the types that were inferred, and the values that expressions fold to."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from carina_analysis.ide.cursor import analysis_of
from carina_analysis.ide.descriptions import type_text
from carina_analysis.semantics.api import Facts
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_value
from carina_analysis.typesystem.values import Value
from carina_analysis.workspace.workspace import Workspace

_LONGEST = 48
_COMPUTED = (tree.Name, tree.Dotted, tree.Field, tree.Index, tree.Call, tree.Pipe, tree.Binary, tree.Group, tree.If)


class InlayHint(NamedTuple):
    offset: int
    kind: Literal["type", "value"]
    label: str


def inlay_hints(workspace: Workspace, path: Path, start: int, end: int) -> list[InlayHint]:
    """Those from `start` to `end`. Only the statements there are checked."""
    if (document := workspace.document(path)) is None:
        return []
    analysis, found, position = analysis_of(workspace, path.parent), [], start
    while position <= end and position < len(document.text) and (chunk := document.chunk_at(position)):
        base = document.start_of(chunk)
        position = base + len(chunk.text)
        for unit in () if chunk.damaged else analysis.index.units_in(chunk):
            if not isinstance(unit.node, tree.Arguments | tree.Outputs):
                found += [each._replace(offset=base + each.offset) for each in _of(analysis.facts(unit))]
    return sorted(each for each in found if start <= each.offset <= end)


def _of(facts: Facts) -> Iterator[InlayHint]:
    pending: list[tree.Node] = [facts.unit.node]
    while pending:
        node = pending.pop()
        if isinstance(node, tree.Let | tree.Output) and node.annotation is None and _is_computed(node.value):
            yield from _type(facts, node.name)
        for variable in node.variables if isinstance(node, tree.For) else ():
            yield from _type(facts, variable)
        if not _is_secret(facts, node):
            if isinstance(node, tree.Let | tree.Output | tree.Attribute) and _is_computed(node.value):
                yield from _value(facts, node.value)
            pending += tree.children(node)


def _is_computed(node: tree.Node) -> bool:
    return node.constant is None if isinstance(node, tree.String) else isinstance(node, _COMPUTED)


def _is_secret(facts: Facts, node: tree.Node) -> bool:
    """Whether what is written inside it becomes a secret, or is something that the provider never shows again."""
    if isinstance(node, tree.Attribute | tree.Block) and (field := facts.fields.get(span(node.key))):
        return field.write_only or t.mentions(field.type, t.Secret)
    if isinstance(node, tree.Let | tree.Output | tree.Attribute):
        flow_record = facts.flows.get(span(node.value))
        return flow_record is not None and t.mentions(flow_record.sink, t.Secret)
    return (value := facts.values.get(span(node))) is not None and value.secret


def _data(facts: Facts, node: tree.Node) -> Value | None:
    value = facts.values.get(span(node))
    return None if value is None or v.failed(value) or isinstance(value.data, v.Entity | v.Word) else value


def _type(facts: Facts, name: tree.Name) -> Iterator[InlayHint]:
    if name.text != "_" and (value := _data(facts, name)) and (shown := type_text(value)) not in ("?", "Any"):
        yield InlayHint(name.end, "type", f": {_short(shown)}")


def _value(facts: Facts, node: tree.Node) -> Iterator[InlayHint]:
    value = _data(facts, node)
    if value and not (v.holds_secret(value) or v.first_unknown(value) or isinstance(value.data, v.Closure)):
        shown = show_value(value)
        is_word = isinstance(node, tree.Name | tree.Dotted) and not any(used[0] == node.start for used in facts.uses)
        if not is_word:
            yield InlayHint(node.end, "value", f"= {_short(shown)}")


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
