"""Keeping the resources that were deleted from the sources, with `removed` blocks."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from carina_analysis.ide.proof.edit import Edit
from carina_analysis.ide.proof.errors import check_no_new_errors
from carina_analysis.ide.proof.layout import keeping_format
from carina_analysis.ide.proof.state_blocks import BlockWriter, appended
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.reach import Outlook
from carina_analysis.ide.rewrites import RefusedError, Rewrite
from carina_analysis.ide.state_fixes.harm import Planning, check_no_harm, roots_having
from carina_analysis.plan.inputs import Steps, relative_to
from carina_analysis.plan.model import Delete, Plan, Remove, Subject
from carina_analysis.plan.roots import RootPlan
from carina_analysis.state.address import enclosing
from carina_analysis.workspace.workspace import Workspace

_MOST_OFFERS = 3


def deleted_resources(plan: Plan) -> list[Subject]:
    """What a plan destroys because nothing declares it, unless it has probably just moved."""
    moved = {(move.subject.type, move.sources[0]) for move in plan.probable_moves if move.is_certain}
    deletes = (each for each in plan.effects if isinstance(each, Delete) and not (each.replacement or each.deposed))
    return [each.subject for each in deletes if (each.subject.type, each.subject.name) not in moved]


def keep(
    workspace: Workspace, root: Path, names: Sequence[tuple[str, str]], planning: Planning
) -> Steps[list[Rewrite]]:
    """The `removed` blocks for some types and names. Raises `RefusedError` unless they keep those and nothing else."""
    trial, analysis = Trial(workspace, Edit([])), workspace.analysis(root)
    writer = BlockWriter(trial, analysis, None)
    trial.try_with(appended(trial, [writer.removed(*each) for each in names]))
    roots = roots_having(workspace, {each.path for each in trial.rewrites})
    for directory in roots:
        before, after = (yield from planning(workspace, directory)), (yield from planning(trial.after, directory))
        check_no_harm(directory, before, after)
        added = _forgotten(after) - _forgotten(before)
        if directory != root and added:
            raise RefusedError(f"All files of {root.name} are shared, so {directory.name} would forget a resource too.")
        if directory == root and (lacking := set(names) - added):
            raise RefusedError(f"A `removed` block would change nothing for `{min(lacking)[1]}`.")
    yield from check_no_new_errors(trial, roots)
    return (yield from keeping_format(trial))


def _forgotten(plan: Plan) -> set[tuple[str, str]]:
    return {(effect.subject.type, effect.subject.name) for effect in plan.effects if isinstance(effect, Remove)}


class KeepOffer(NamedTuple):
    """An offer to keep some resources of one root."""

    title: str
    root: Path
    resources: list[Subject]


def keep_offers(outlook: Outlook) -> Iterator[KeepOffer]:
    """The offers for the files of a directory: one for each deleted resource, or one for all if they are many."""
    for root in outlook.callers:
        deleted, where = deleted_resources(root.plan), ""
        if root.directory != outlook.directory:
            instances = _instances_of(outlook.directory, root)
            deleted = [each for each in deleted if not instances.isdisjoint(enclosing(each.name))]
            where = f" in {outlook.name(root)}"
        if len(deleted) > _MOST_OFFERS:
            yield KeepOffer(f"Keep {len(deleted)} resources{where}: add removed blocks", root.directory, deleted)
        else:
            for each in deleted:
                yield KeepOffer(f"Keep {each.name}{where}: add a removed block", root.directory, [each])


def _instances_of(module: Path, root: RootPlan) -> set[str]:
    """The module instances of a root that have a resource which is declared in a directory."""
    folder = PurePosixPath(relative_to(module, root.directory))
    subjects = [each.subject for each in root.plan.addresses.resources] if root.plan.addresses else []
    inside = (each for each in subjects if each.location and PurePosixPath(each.location.file).parent == folder)
    return {each.module.name for each in inside if each.module}
