"""Fixes that put another word in the place of the one at fault."""

from collections.abc import Iterator

from carina_analysis.ide.fixes.trouble import Fix, Trouble
from carina_analysis.ide.suggestions import literals
from carina_analysis.ide.suggestions.shapes import options
from carina_analysis.ide.suggestions.visible import Visible
from carina_analysis.semantics.api import LATER_FORMATS, NameKey, Namespace
from carina_analysis.syntax import tree
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.codes import Code


def suggestion(trouble: Trouble) -> Iterator[Fix]:
    finding, text = trouble.finding, trouble.finding.suggestion
    if text is None or not trouble.nodes:
        return
    if finding.code == Code.UNKNOWN_TYPE and text in LATER_FORMATS and not trouble.allows_later_syntax:
        return
    if isinstance(trouble.nodes[-1], tree.Key):
        text = literals.key_text(text)
    elif isinstance(enum := finding.expected, t.Enum) and literals.is_name(text) and _may_be_bound(trouble, text):
        text = f"{enum.identity}.{text}"
    fix = trouble.change(text, preferred=True)
    yield fix._replace(title=f"Unquote as `{text}`") if finding.code == Code.QUOTED_ENUM else fix


def enum_members(trouble: Trouble) -> Iterator[Fix]:
    sink = trouble.finding.expected or t.ANY
    if trouble.nodes and isinstance(trouble.nodes[-1], tree.Key):
        yield from map(trouble.change, literals.keys(sink))
    elif trouble.blamed:
        enums = [option for option in options(sink) if isinstance(option, t.Enum) and option.values]
        yield from (trouble.change(text) for enum in enums for text in literals.members(enum))


def resource_kind(trouble: Trouble) -> Iterator[Fix]:
    node = next(node for node in reversed(trouble.nodes) if isinstance(node, tree.Resource))
    edit = trouble.edit((node.start, node.type.start), "" if node.read else "read ")
    yield Fix("Remove `read`" if node.read else "Add `read`", (edit,), preferred=True)


def _may_be_bound(trouble: Trouble, word: str) -> bool:
    """A binding of its name would hide a bare enum value."""
    if trouble.finding.code not in (Code.QUOTED_ENUM, Code.INVALID_ENUM_VALUE):
        return False
    return word in Visible(trouble.cursor).locals or trouble.cursor.analysis.index.declares(
        NameKey(Namespace.BINDING, word)
    )
