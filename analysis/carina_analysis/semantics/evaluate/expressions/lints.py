"""Findings on style that one node is enough for."""

import re

from carina_analysis.semantics.evaluate.context import EvalContext
from carina_analysis.syntax import tree
from carina_analysis.syntax.blocks import lists_with_block_names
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
    if callee.text in _BETTER_PIPED and not ctx.in_pipe_or_hole:
        ctx.lint(Code.PREFER_PIPE, callee, f"this reads better as a pipe: `value |> {callee.text}(…)`")


def check_blocks(ctx: EvalContext, resource: tree.Resource, schema: t.ResourceType) -> None:
    """Reports the lists of maps that the schema lets one write as blocks."""
    for attribute, name in lists_with_block_names(resource, lambda _, keys: block_name_at(schema.body, keys)).items():
        ctx.lint(Code.PREFER_BLOCKS, attribute.key, f"this list can be written as `{name} {{ … }}` blocks")
