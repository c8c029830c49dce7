"""New names for the statements whose resources have changed places.

Carina refuses a `moved` block whose source is still declared or whose target is stored, so it has no chains or swaps.
Under a name that the state has never seen, every move is a plain one.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from carina_analysis.ide.proof.edit import Edit
from carina_analysis.ide.refactor.bind import name_idea
from carina_analysis.ide.renaming.mentions import find_mentions
from carina_analysis.ide.rewrites import Rewrite, rewrite
from carina_analysis.ide.state_fixes.harm import addresses_of
from carina_analysis.plan.model import Delete, Location, Plan, ProbableMove
from carina_analysis.plan.values.hashes import snake
from carina_analysis.semantics.api import Definition, NameKey, Namespace, Site, Unit
from carina_analysis.syntax import tree
from carina_analysis.workspace.gathering import statement_at
from carina_analysis.workspace.workspace import Workspace


class NewName(NamedTuple):
    """A statement of a root, and what it is to be called."""

    unit: Unit
    old: str | None
    """None if it has no `let` yet."""
    new: str


def new_names(
    workspace: Workspace, plans: Mapping[Path, Plan], moves: Mapping[Path, Sequence[ProbableMove]]
) -> list[NewName]:
    """The statements that stand in the way of some moves, each with a name that is nowhere in use."""
    units = {}
    for root in moves:
        for location in _in_the_way(root, plans[root], moves[root]):
            unit = statement_at(workspace, root, location).unit
            units[workspace.aliases(unit.path)[0], location.line, location.column] = unit
    found: list[NewName] = []
    used = "\n".join(_texts(workspace, plans)) if units else ""
    for unit in units.values():
        old = unit.node.name.text if isinstance(unit.node, tree.Let) else None
        names = _successors(old or snake(name_idea(unit.node) or "moved"))
        found.append(NewName(unit, old, next(name for name in names if name not in used)))
        used += f"\n{found[-1].new}"
    return found


def renaming(workspace: Workspace, names: Sequence[NewName]) -> Edit:
    """The edit that gives these names, without any state block."""
    rewrites: list[Rewrite] = []
    renamed: dict[Definition, str] = {}
    for unit, old, new in names:
        if old is None:
            rewrites.append(rewrite(workspace, Site(unit, (unit.node.start, unit.node.start)), f"let {new} = "))
            continue
        target = Definition(unit.path.parent, NameKey(Namespace.BINDING, old))
        mentions = find_mentions(workspace, workspace.analysis(unit.path.parent), target, old)
        rewrites += [rewrite(workspace, site, new) for site in mentions.sites]
        renamed |= {each: new for each in mentions.targets if isinstance(each, Definition)}
    return Edit(rewrites, renamed)


def _successors(name: str) -> Iterator[str]:
    """`v_2`, `v_3` and so on for `v`, and the same from `v_3` on for `v_2`."""
    stem, _, number = name.rpartition("_")
    if not number.isdigit():
        stem, number = name, "1"
    return (f"{stem}_{each}" for each in count(int(number) + 1))


def _in_the_way(root: Path, plan: Plan, moves: Sequence[ProbableMove]) -> Iterator[Location]:
    """The root's statements that declare a source, or a target that has a row."""
    sources = {(move.subject.type, move.planned_name) for move in moves}
    targets = {(move.subject.type, move.subject.name) for move in moves}
    for address in addresses_of(root, plan).resources:
        subject = address.subject
        key, location = (subject.type, subject.name), subject.module.location if subject.module else subject.location
        if location and (key in sources or (address.stored and key in targets)):
            yield location


def _texts(workspace: Workspace, plans: Mapping[Path, Plan]) -> Iterator[str]:
    """The sources of the roots, and the names that only their states have."""
    for root, plan in plans.items():
        yield from (document.text for document in workspace.analysis(root).index.documents.values())
        yield from (effect.subject.name for effect in plan.effects if isinstance(effect, Delete))
        yield from (source for move in plan.probable_moves for source in move.sources)
