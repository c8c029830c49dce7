"""Which fixes are offered for the diagnostics that come from plans."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from carina_analysis.ide.cursor import cursor_at
from carina_analysis.ide.fixes import removals
from carina_analysis.ide.fixes.actions import Action
from carina_analysis.ide.fixes.context import Fix, FixContext
from carina_analysis.ide.proof.state_blocks import block_removal
from carina_analysis.ide.state_fixes.moves import MoveFix, move_fix
from carina_analysis.plan import model as m
from carina_analysis.semantics.api import Finding, Site
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.diagnostics import locate
from carina_analysis.workspace.gathering import statement_at
from carina_analysis.workspace.reports import Diagnostic, Location
from carina_analysis.workspace.workspace import Workspace

_MOST_DIAGNOSTICS = 20


def moves_within(workspace: Workspace, place: Location, plans: Mapping[Path, m.Plan]) -> MoveFix | None:
    """The fix for the roots in which a statement at a place declares a moved resource, or calls its module."""
    aliases = workspace.aliases(place.path)

    def is_here(root: Path, location: m.Location) -> bool:
        statement = locate(workspace.sources, statement_at(workspace, root, location))
        return statement.path in aliases and _touch(statement, place)

    roots, needs_names = {}, False
    for root, plan in plans.items():
        moves = [move for move in plan.probable_moves if move.is_certain]
        here = {at for at in {at for move in moves for at in _places(move)} if is_here(root, at)}
        if moves := [move for move in moves if not here.isdisjoint(_places(move))]:
            roots[root] = plan
            needs_names |= any(move.needs_new_name for move in moves)
    return move_fix(workspace, roots, may_rename=needs_names)


def plain_fixes(workspace: Workspace, place: Location, diagnostics: Sequence[Diagnostic]) -> Iterator[Action]:
    """The fixes at a place that need no proof, given all the diagnostics that plans have for its file."""
    touched = [each for each in diagnostics if _touch(each.location, place)][:_MOST_DIAGNOSTICS]
    applied = [each for each in diagnostics if each.code == Code.APPLIED_BLOCK]
    for diagnostic in touched:
        context = _context(workspace, diagnostic)
        if diagnostic.code == Code.APPLIED_BLOCK:
            removal = block_removal(workspace, context.cursor.unit)
            yield Action(diagnostic, Fix("Remove this applied block", (removal,), preferred=True))
        yield from (Action(diagnostic, fix) for fix in removals.ignore(context))
    if len(applied) > 1 and (first := next(filter(applied.__contains__, touched), None)):
        all_removals = tuple(block_removal(workspace, _context(workspace, each).cursor.unit) for each in applied)
        yield Action(first, Fix(f"Remove all {len(applied)} applied blocks of this file", all_removals))


def _places(move: m.ProbableMove) -> list[m.Location]:
    return [move.location, *move.subject.calls]


def _touch(one: Location, other: Location) -> bool:
    return one.start <= other.end and other.start <= one.end


def _context(workspace: Workspace, diagnostic: Diagnostic) -> FixContext:
    path, start, _ = diagnostic.location
    document = workspace.document(path)
    cursor = document and cursor_at(workspace, path, document.offset(*start))
    assert cursor
    node = cursor.unit.node
    finding = Finding(Code(diagnostic.code), diagnostic.message, Site(cursor.unit, (node.start, node.end)))
    return FixContext(workspace, finding, cursor)
