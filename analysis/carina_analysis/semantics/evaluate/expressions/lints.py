"""Findings on style that one node is enough for."""

import re

from carina_analysis.semantics.evaluate.context import EvalContext, Mode
from carina_analysis.semantics.evaluate.parts import merge_details
from carina_analysis.syntax import tree
from carina_analysis.syntax.blocks import lists_with_block_names
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.block_names import block_name_at
from carina_analysis.typesystem.codes import Code

_BETTER_PIPED = frozenset({"join", "split", "map", "concat", "replace"})


def check_name(ctx: EvalContext, name: tree.Name) -> None:
    text = name.text
    if text != "_" and (text != text.lower() or "__" in text or text.endswith("_")):
        snake = re.sub("_+", "_", re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", text)).strip("_").lower()
        ctx.lint(Code.NAMING, name, f"`{text}` is not in snake_case, as `{snake}` would be")


def check_single_quotes(ctx: EvalContext, node: tree.String) -> None:
    if node.quoting is not tree.Quoting.SINGLE:
        return
    text = ctx.unit.chunk.text
    start = text.find("${", node.start, node.end)
    while start >= 0 and (end := text.find("}", start, node.end) + 1):
        message = "single quotes do not interpolate; use double quotes if this is meant to be evaluated"
        ctx.lint(Code.SINGLE_QUOTED_INTERPOLATION, (start, end), message)
        start = text.find("${", end, node.end)


def check_pipe(ctx: EvalContext, callee: tree.Name) -> None:
    if callee.text in _BETTER_PIPED and Mode.PIPE_OR_HOLE not in ctx.mode:
        ctx.lint(Code.PREFER_PIPE, callee, f"this reads better as a pipe: `value |> {callee.text}(…)`")


def check_blocks(ctx: EvalContext, resource: tree.Resource, schema: t.ResourceType) -> None:
    """Reports the lists of maps that the schema lets one write as blocks."""
    if not ctx.unit.scopes.lists_of_maps:
        return
    for attribute, name in lists_with_block_names(resource, lambda _, keys: block_name_at(schema.body, keys)).items():
        ctx.lint(Code.PREFER_BLOCKS, attribute.key, f"this list can be written as `{name} {{ … }}` blocks")


def check_nulls(ctx: EvalContext) -> None:
    """Note each use of the extension `null`, which only its sink tells from an enum word."""
    for name, use in ctx.unit.scopes.uses.items():
        if name.text != "null" or use.scope.is_condition:
            continue
        merge_details(ctx)
        if span(name) in ctx.facts.uses:
            continue
        record = ctx.flow_log.records.get(span(name))
        enums = [sink for sink in t.members(record.sink if record else t.NEVER) if isinstance(sink, t.Enum)]
        if span(name) in ctx.facts.values and not any("null" in map(str.lower, enum.values or ()) for enum in enums):
            ctx.extension(name, "`null` as a value")
