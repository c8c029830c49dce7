"""Fixes that put another word in the place of the one at fault."""

from collections.abc import Iterator

from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.ide.suggestions import literals
from carina_analysis.ide.suggestions.shapes import options
from carina_analysis.ide.suggestions.visible import VisibleNames
from carina_analysis.semantics.api import LATER_FORMATS
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.identified import identifier_of
from carina_analysis.typesystem.payloads import LoopHeader, MissingSuffix, QuotedLiteral
from carina_analysis.typesystem.values import type_of


def suggestion(context: FixContext) -> Iterator[Fix]:
    finding, text = context.finding, context.finding.suggestion
    if text is None or not context.nodes:
        return
    if finding.code == Code.UNKNOWN_TYPE and text in LATER_FORMATS and not context.allows_later_syntax:
        return
    if isinstance(context.nodes[-1], tree.Key):
        text = literals.key_text(text)
    elif isinstance(enum := finding.expected, t.Enum) and literals.is_name(text) and _may_be_bound(context, text):
        text = f"{enum.identity}.{text}"
    fix = context.change(text, preferred=True)
    yield fix._replace(title=f"Unquote as `{text}`") if finding.code == Code.QUOTED_ENUM else fix


def enum_members(context: FixContext) -> Iterator[Fix]:
    sink = context.finding.expected or t.ANY
    if context.nodes and isinstance(context.nodes[-1], tree.Key):
        yield from map(context.change, literals.keys(sink))
    elif context.expression:
        enums = [option for option in options(sink) if isinstance(option, t.Enum) and option.values]
        yield from (context.change(text) for enum in enums for text in literals.members(enum))


def unquote(context: FixContext) -> Iterator[Fix]:
    """Take the quotes off a number or a Bool."""
    literal, node = context.finding.payload, context.expression and context.expression[0]
    if isinstance(literal, QuotedLiteral) and isinstance(node, tree.String) and node.constant == literal.text:
        yield Fix(f"Unquote as `{literal.text}`", (context.edit(context.where, literal.text),), preferred=True)


def add_suffix(context: FixContext) -> Iterator[Fix]:
    """Add text to the end of a string, or interpolate a reference before it."""
    if not isinstance(suffix := context.finding.payload, MissingSuffix) or not context.expression:
        return
    node, value = context.expression
    # The marked text may only hold the ARN, as a list or a JSON document does.
    if identifier_of(value) is None or isinstance(type_of(value), t.List):
        return
    written = context.cursor.text(*context.where)
    if isinstance(node, tree.String) and node.quoting is not tree.Quoting.HEREDOC:
        yield context.change(written[:-1] + suffix.text + written[-1], preferred=True)
    elif isinstance(node, tree.Dotted):
        yield context.change(f'"${{{written}}}{suffix.text}"', preferred=True)


def loop_header(context: FixContext) -> Iterator[Fix]:
    """Write a loop's variables as its list or map wants them."""
    if isinstance(header := context.finding.payload, LoopHeader) and not context.has_comment(header.span):
        yield Fix(f"Change to `for {header.text} in`", (context.edit(header.span, f" {header.text} "),), preferred=True)


def resource_kind(context: FixContext) -> Iterator[Fix]:
    node = next(node for node in reversed(context.nodes) if isinstance(node, tree.Resource))
    edit = context.edit((node.start, node.type.start), "" if node.read else "read ")
    yield Fix("Remove `read`" if node.read else "Add `read`", (edit,), preferred=True)


def _may_be_bound(context: FixContext, word: str) -> bool:
    """Whether a binding of this name would hide the bare enum value."""
    if context.finding.code not in (Code.QUOTED_ENUM, Code.INVALID_ENUM_VALUE):
        return False
    return VisibleNames(context.cursor).sees(word)
