"""The entry to quick fixes, which says which fixes are tried for which finding."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.ide.cursor import cursor_at
from carina_analysis.ide.fixes import identities, missing, removals, replacements, unused, waits
from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.ide.rewrites import Rewrite, rewrite
from carina_analysis.semantics.api import Finding
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.reports import Diagnostic
from carina_analysis.workspace.workspace import Workspace

FixProvider: TypeAlias = Callable[[FixContext], Iterator[Fix]]

_MOST_FINDINGS = 20
_BY_CODE: dict[Code, tuple[FixProvider, ...]] = {
    Code.INVALID_ENUM_VALUE: (replacements.enum_members,),
    Code.QUOTED_ENUM: (replacements.enum_members,),
    Code.WRONG_RESOURCE_KIND: (replacements.resource_kind,),
    Code.MISSING_ATTRIBUTE: (missing.add_keys,),
    Code.EXCLUSIVE_ATTRIBUTES: (missing.add_keys,),
    Code.REFUSED_COMBINATION: (missing.add_keys,),
    Code.MISSING_ARGUMENT: (missing.add_keys,),
    Code.WRONG_KIND: (identities.other_identifier,),
    Code.UNDECLARED_TARGET: (missing.add_resource,),
    Code.IDENTITY_MISMATCH: (identities.other_attribute,),
    Code.HANDLE_AS_VALUE: (identities.other_attribute,),
    Code.MISSING_IDENTITY: (identities.other_attribute, identities.cast),
    Code.UNPROVEN_IDENTITY: (identities.annotate, identities.cast),
    Code.RESOURCE_TYPE_AS_ID: (identities.id_type,),
    Code.MISSING_WAIT: (waits.add_wait,),
    Code.UNCOVERED_WAIT: (waits.add_wait,),
    Code.PREFER_BLOCKS: (removals.to_blocks,),
    Code.UNUSED_BINDING: (unused.remove_unused,),
    Code.INAPPLICABLE_ACTION: (replacements.add_suffix,),
    Code.INVALID_ITERABLE: (replacements.loop_header,),
    Code.READ_ONLY_ATTRIBUTE: (removals.remove_entry,),
    Code.REPEATED_DEPENDENCY: (removals.remove_entry,),
    Code.REDUNDANT_DEPENDENCY: (removals.remove_entry,),
}


class Action(NamedTuple):
    """A fix, with the diagnostic that it mends."""

    diagnostic: Diagnostic
    fix: Fix


def actions(workspace: Workspace, path: Path, start: int, end: int) -> list[Action]:
    """The fixes for the diagnostics that touch `start:end`. The best of each come first."""
    if (document := workspace.document(path)) is None:
        return []
    first, last = document.position(start), document.position(end)
    touched = {
        (diagnostic.location, diagnostic.code): (finding, diagnostic)
        for finding, diagnostic in workspace.reporter.findings(path)
        if diagnostic.location.start <= last and first <= diagnostic.location.end
    }
    found: dict[tuple[Rewrite, ...], Action] = {}
    for _, (finding, diagnostic) in islice(sorted(touched.items(), key=lambda pair: pair[0]), _MOST_FINDINGS):
        if (context := context_of(workspace, path, finding)) is None:
            continue
        for provider in (
            replacements.suggestion,
            replacements.unquote,
            *_BY_CODE.get(finding.code, ()),
            removals.ignore,
        ):
            for fix in provider(context):
                found.setdefault(fix.rewrites, Action(diagnostic, fix))
    return list(found.values())


def context_of(workspace: Workspace, path: Path, finding: Finding) -> FixContext | None:
    """What the fixes of a finding in a file are made from."""
    cursor = cursor_at(workspace, path, rewrite(workspace, finding.site, "").start)
    if cursor is None or cursor.unit.chunk is not finding.site.unit.chunk:
        return None
    return FixContext(workspace, finding, cursor)
