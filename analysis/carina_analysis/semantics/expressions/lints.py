"""Findings on style that one node is enough for."""

import re

from carina_analysis.semantics.expressions.walk import Walk
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.checked import Checked

_BETTER_PIPED = frozenset({"join", "split", "map", "concat", "replace"})


def check_name(walk: Walk, name: tree.Name) -> None:
    text = name.text
    if text != "_" and (text != text.lower() or "__" in text or text.endswith("_")):
        snake = re.sub("_+", "_", re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", text)).strip("_").lower()
        walk.lint("naming", name, f"`{text}` is not in snake_case, as `{snake}` would be")


def check_single_quotes(walk: Walk, node: tree.String) -> None:
    if node.quoting is not tree.Quoting.SINGLE:
        return
    text = walk.unit.chunk.text
    start = text.find("${", node.start, node.end)
    while start >= 0 and (end := text.find("}", start, node.end) + 1):
        message = "single quotes do not interpolate; use double quotes if this is meant to be evaluated"
        walk.lint("single-quoted-interpolation", (start, end), message)
        start = text.find("${", end, node.end)


def check_pipe(walk: Walk, callee: tree.Name) -> None:
    if callee.text in _BETTER_PIPED and not walk.nested:
        walk.lint("prefer-pipe", callee, f"this reads better as a pipe: `value |> {callee.text}(…)`")


def check_blocks(walk: Walk, body: tree.Body, checked: Checked) -> None:
    """Lists of maps that the schema lets one write as blocks."""
    fields = {where: field for where, field in checked.keys if field.block_name}
    for node in tree.walk(body) if fields and _has_list_of_maps(checked.value) else ():
        if isinstance(node, tree.Attribute) and isinstance(node.value, tree.List) and node.value.items:
            field = fields.get((node.key.start, node.key.end))
            maps = all(isinstance(item, tree.Body) for item in node.value.items)
            if field and maps and isinstance(t.unfold(field.type), t.List):
                walk.lint("prefer-blocks", node.key, f"this list can be written as `{field.block_name} {{ … }}` blocks")


def _has_list_of_maps(value: v.Raw) -> bool:
    if value.written is None or not isinstance(value.data, (v.Items, v.Entries)):
        return False
    listed = isinstance(value.data, v.Items) and value.written.form is v.Form.BRACKETS
    return any((listed and isinstance(part.data, v.Entries)) or _has_list_of_maps(part) for part in value.data.parts)
