"""The diagnostics that only a plan can give: probable moves, and state blocks that have been applied."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from carina_analysis.plan import model as m
from carina_analysis.plan.moves.probable import describe
from carina_analysis.plan.roots import short_names
from carina_analysis.semantics.api import Site
from carina_analysis.syntax import tree
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.diagnostics import locate
from carina_analysis.workspace.gathering import severity_at, statement_at
from carina_analysis.workspace.reports import Diagnostic, Location, Note
from carina_analysis.workspace.workspace import Workspace


class PlanFinding(NamedTuple):
    """A diagnostic from the plan of one root."""

    root: Path
    diagnostic: Diagnostic


def is_deployed(workspace: Workspace, root: Path) -> bool:
    """Whether a directory has a local state with resources in it."""
    state = workspace.states.known(root, workspace.analysis(root).backend())
    return state is not None and bool(state.rows)


def findings_of(workspace: Workspace, root: Path, plan: m.Plan) -> list[PlanFinding]:
    """The findings of a plan that was made from the present text."""
    found = [*_probable_moves(workspace, root, plan), *_applied_blocks(workspace, root, plan)]
    return [PlanFinding(root, diagnostic) for diagnostic in found]


def merged(findings: Iterable[PlanFinding]) -> list[Diagnostic]:
    """One diagnostic for each place and code. One that is not about its file's own directory names its roots."""
    by_place: defaultdict[tuple[Location, str], dict[Path, Diagnostic]] = defaultdict(dict)
    for root, diagnostic in sorted(findings):
        by_place[diagnostic.location, diagnostic.code][root] = diagnostic
    names = short_names({root for roots in by_place.values() for root in roots})
    return sorted(_for_all_roots(roots, names) for roots in by_place.values())


def _for_all_roots(diagnostics: Mapping[Path, Diagnostic], names: Mapping[Path, str]) -> Diagnostic:
    first = next(iter(diagnostics.values()))
    if list(diagnostics) == [first.location.path.parent] or first.code != Code.PROBABLE_MOVE:
        return first
    roots = defaultdict(list)
    for root, diagnostic in diagnostics.items():
        roots[diagnostic.message].append(names[root])
    message = ". ".join(f"{text} (in {', '.join(each)})" for text, each in roots.items())
    notes = tuple(dict.fromkeys(note for each in diagnostics.values() for note in each.related))
    return first._replace(message=message, related=notes)


def _probable_moves(workspace: Workspace, root: Path, plan: m.Plan) -> Iterator[Diagnostic]:
    by_place = defaultdict(list)
    for move in plan.probable_moves:
        by_place[move.location].append(move)
    for place, (first, *others) in by_place.items():
        site = statement_at(workspace, root, place)
        if severity := severity_at(workspace, root, Code.PROBABLE_MOVE, site):
            message = describe(first) + (f"; likewise {len(others)} more here" if others else "")
            calls = [statement_at(workspace, root, call) for call in first.subject.calls[:1] if call != place]
            notes = tuple(Note(_heading(workspace, call), "the module is called here") for call in calls)
            yield Diagnostic(_heading(workspace, site), severity, Code.PROBABLE_MOVE, message, notes)


def _applied_blocks(workspace: Workspace, root: Path, plan: m.Plan) -> Iterator[Diagnostic]:
    for place in plan.applied_blocks:
        site = statement_at(workspace, root, place)
        assert isinstance(site.unit.node, tree.StateBlock)
        if severity := severity_at(workspace, root, Code.APPLIED_BLOCK, site):
            message = f"this `{site.unit.node.keyword}` block has been applied, so it can be removed"
            yield Diagnostic(locate(workspace.sources, site), severity, Code.APPLIED_BLOCK, message)


def _heading(workspace: Workspace, statement: Site) -> Location:
    """The place of a statement's name, or of what stands for one."""
    return locate(workspace.sources, Site(statement.unit, statement.unit.name_span))
