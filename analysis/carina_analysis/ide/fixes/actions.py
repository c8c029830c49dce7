"""The way in: which fixes are tried for which finding."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.ide.cursor import cursor_at
from carina_analysis.ide.fixes import identities, missing, spelling, tidying, waits
from carina_analysis.ide.fixes.trouble import Fix, Trouble
from carina_analysis.ide.rewrites import Rewrite
from carina_analysis.workspace.reports import Diagnostic
from carina_analysis.workspace.workspace import Workspace

Mender: TypeAlias = Callable[[Trouble], Iterator[Fix]]

_MOST_FINDINGS = 20
_BY_CODE: dict[str, tuple[Mender, ...]] = {
    "invalid-enum-value": (spelling.enum_members,),
    "quoted-enum": (spelling.enum_members,),
    "wrong-resource-kind": (spelling.resource_kind,),
    "missing-attribute": (missing.attributes,),
    "exclusive-attributes": (missing.attributes,),
    "missing-argument": (missing.arguments,),
    "identity-mismatch": (identities.other_attribute,),
    "handle-as-value": (identities.other_attribute,),
    "missing-identity": (identities.other_attribute, identities.cast),
    "unproven-identity": (identities.annotate, identities.cast),
    "resource-type-as-id": (identities.id_type,),
    "missing-wait": (waits.add_wait,),
    "uncovered-wait": (waits.add_wait,),
    "prefer-blocks": (tidying.to_blocks,),
    "unused-binding": (tidying.remove_let,),
    "read-only-attribute": (tidying.remove_entry,),
    "repeated-dependency": (tidying.remove_entry,),
    "redundant-dependency": (tidying.remove_entry,),
}


class Action(NamedTuple):
    diagnostic: Diagnostic
    fix: Fix


def actions(workspace: Workspace, path: Path, start: int, end: int) -> list[Action]:
    """For the diagnostics that touch `start:end`. The best of each come first."""
    if (document := workspace.document(path)) is None:
        return []
    first, last = document.position(start), document.position(end)
    touched = {
        (diagnostic.location, diagnostic.code): (finding, diagnostic)
        for finding, diagnostic in workspace.findings(path)
        if diagnostic.location.start <= last and first <= diagnostic.location.end
    }
    found: dict[tuple[Rewrite, ...], Action] = {}
    for _, (finding, diagnostic) in islice(sorted(touched.items(), key=lambda pair: pair[0]), _MOST_FINDINGS):
        cursor = cursor_at(workspace, path, document.start_of(finding.site.unit.chunk) + finding.site.span[0])
        if cursor is None or cursor.unit.chunk is not finding.site.unit.chunk:
            continue
        trouble = Trouble(workspace, finding, cursor)
        for mender in (spelling.suggestion, *_BY_CODE.get(finding.code, ()), tidying.ignore):
            for fix in mender(trouble):
                found.setdefault(fix.rewrites, Action(diagnostic, fix))
    return list(found.values())
