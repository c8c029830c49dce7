"""The fixes that need nobody's judgment, since they say the same thing in the way that Carina wants it."""

from collections.abc import Iterator
from pathlib import Path

from carina_analysis.ide.fixes import removals, replacements
from carina_analysis.ide.fixes.actions import Action, FixProvider, context_of
from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.ide.rewrites import Rewrite
from carina_analysis.syntax import tree
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.workspace import Workspace


def _same_enum_value(context: FixContext) -> Iterator[Fix]:
    """Take the quotes off an enum value. A suggestion that is spelt otherwise is a guess."""
    node, suggestion = context.nodes[-1] if context.nodes else None, context.finding.suggestion
    if (
        isinstance(node, tree.String)
        and node.constant
        and suggestion
        and _letters(node.constant) == _letters(suggestion)
    ):
        yield from replacements.suggestion(context)


def _letters(value: str) -> str:
    """An enum value without its namespace, and without what differs between the API's spelling and Carina's."""
    return value.rpartition(".")[2].lower().replace("-", "_")


_BY_CODE: dict[Code, FixProvider] = {
    Code.QUOTED_ENUM: _same_enum_value,
    Code.TYPE_MISMATCH: replacements.unquote,
    Code.PREFER_BLOCKS: removals.to_blocks,
    Code.REPEATED_DEPENDENCY: removals.remove_entry,
    Code.REDUNDANT_DEPENDENCY: removals.remove_entry,
}


def safe_actions(workspace: Workspace, path: Path) -> list[Action]:
    """The safe fixes of a file, in order. Some may overlap."""
    found: dict[tuple[Rewrite, ...], Action] = {}
    for finding, diagnostic in workspace.reporter.findings(path):
        if (provider := _BY_CODE.get(finding.code)) and (context := context_of(workspace, path, finding)):
            found |= {fix.rewrites: Action(diagnostic, fix) for fix in provider(context)}
    return sorted(found.values())
