"""The uses of a name that is declared in one directory, with the nodes around each."""

from carina_analysis.ide.navigation.occurrences import OccurrenceKind, occurrences
from carina_analysis.ide.navigation.references import units_mentioning
from carina_analysis.ide.refactor.expressions import Placed, placed_at
from carina_analysis.ide.refactor.model import Selection
from carina_analysis.ide.rewrites import RefusedError, place
from carina_analysis.semantics.api import Definition, NameKey, Namespace, Target


def binding(selection: Selection, name: str) -> Definition:
    return Definition(selection.analysis.directory, NameKey(Namespace.BINDING, name))


def uses_of(selection: Selection, target: Target, name: str) -> list[Placed]:
    """Raises `RefusedError` if some may be hidden."""
    workspace, found = selection.workspace, []
    if isinstance(target, Definition) and selection.analysis.index.first_duplicate(target.key):
        raise RefusedError(f"`{name}` is declared more than once, so its uses cannot be told apart.")
    if selection.analysis.unreadable:
        raise RefusedError(f"{min(selection.analysis.unreadable).name} cannot be read, and it may use `{name}`.")
    for analysis, unit in units_mentioning(workspace, selection.analysis, target, name):
        if unit.chunk.damaged:
            where = place(workspace, placed_at(unit, unit.node.start, unit.node.start)[0].site)
            raise RefusedError(f"The statement at {where} may use `{name}`; mend its syntax error first.")
        uses = [each for each in occurrences(analysis, unit) if each.kind is OccurrenceKind.USE]
        found += [placed_at(unit, *each.site.span)[-1] for each in uses if target in each.targets]
    return found
