"""Fixes that remove text or lay it out differently."""

from collections.abc import Iterator

from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.ide.formatting import block_names
from carina_analysis.syntax import tree
from carina_analysis.syntax.formatter import Replacement, format_range
from carina_analysis.syntax.lexer import BOM
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.syntax.tree import span
from carina_analysis.workspace.policy import NOT_CHECKED


def remove_entry(context: FixContext) -> Iterator[Fix]:
    """Remove an attribute or a list's item, with its comma and, if it has one to itself, its line."""
    nodes = context.nodes
    node = nodes[-2] if len(nodes) > 1 and isinstance(nodes[-1], tree.Key) else nodes[-1]
    parent = nodes[nodes.index(node) - 1]
    if not (isinstance(node, tree.Attribute) or (isinstance(node, tree.Name) and isinstance(parent, tree.List))):
        return
    text = context.cursor.unit.chunk.text
    solid = [token for token in context.cursor.unit.chunk.tokens() if token.kind is not TokenKind.WHITESPACE]
    code = [token for token in solid if token.kind is not TokenKind.COMMENT]
    after = next(token for token in code if token.start >= node.end)
    before = next(token for token in reversed(solid) if token.end <= node.start)
    start, end = node.start, after.end if text[after.start] == "," else node.end
    if context.has_comment((node.end, end)):
        return
    if text[end:].lstrip(" \t").startswith("]") and text[before.start] == ",":
        start = before.start
    name = context.text(nodes[-1])
    yield Fix(f"Remove `{name}`", context.deletion((start, end)), preferred=True)


def to_blocks(context: FixContext) -> Iterator[Fix]:
    """Write a list as blocks. The formatter knows when that is safe, and where the comments go."""
    cursor = context.cursor
    document, field = context.workspace.document(cursor.unit.path), cursor.facts.fields.get(context.where)
    if document is None or field is None:
        return
    names = block_names(cursor.analysis.profile.schemas)
    keys = [node.key.text for node in context.nodes if isinstance(node, tree.Attribute)]
    offset = cursor.base + context.where[0]

    def formatted(wanted: list[str]) -> list[Replacement]:
        return format_range(document, offset, offset, lambda of, path: names(of, path) if path[-1] in wanted else None)

    if (changes := formatted(keys[-1:])) != formatted([]):
        edits = (context.edit((start - cursor.base, end - cursor.base), text) for start, end, text in changes)
        yield Fix(f"Write as `{field.block_name}` blocks", tuple(edits), preferred=True)


def ignore(context: FixContext) -> Iterator[Fix]:
    """Put an ignore comment above the finding's line, unless that line begins inside a string or a comment."""
    chunk, code, start = context.cursor.unit.chunk, context.finding.code, context.line_start(context.where[0])
    document = context.workspace.document(context.cursor.unit.path)
    if (
        code in NOT_CHECKED
        or chunk.damaged
        or chunk.statement is None
        or document is None
        or document.position(context.cursor.base + start)[1]
    ):
        return
    start += chunk.text.startswith(BOM, start)
    strings = [node for node in tree.nodes_at(chunk.statement, start) if isinstance(node, tree.String)]
    opaque = [*map(span, strings), *((comment.start, comment.end) for comment in chunk.comments)]
    if start <= context.where[0] and not any(first < start < last for first, last in opaque):
        comment = f"{context.indentation(context.where[0])}# carina-ls: ignore[{code}]\n"
        yield Fix(f"Ignore `{code}` on this line", (context.edit((start, start), comment),))
