"""The fix of `probable-move`: the `moved` blocks for all that has evidently moved in some roots."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from carina_analysis.ide.proof.address_changes import AddressChange, Pair, paired
from carina_analysis.ide.proof.errors import check_no_new_errors
from carina_analysis.ide.proof.layout import keeping_format
from carina_analysis.ide.proof.provenance import Provenance
from carina_analysis.ide.proof.state_blocks import BlockEdits, BlockWriter, appended
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.proof.users import check_users_are_known
from carina_analysis.ide.rewrites import RefusedError, Rewrite
from carina_analysis.ide.state_fixes.harm import Planning, addresses_of, check_no_harm, roots_having
from carina_analysis.ide.state_fixes.new_names import NewName, new_names, renaming
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.model import Plan, ProbableMove
from carina_analysis.state.model import AUGUST_VERSION, State
from carina_analysis.workspace.planning import planning_steps
from carina_analysis.workspace.workspace import Workspace

_MOST_ROUNDS = 8


class MoveFix(NamedTuple):
    """Moves that are on offer, and not proven yet."""

    plans: Mapping[Path, Plan]
    moves: dict[Path, list[ProbableMove]]
    """By root."""
    new_names: list[NewName]

    @property
    def title(self) -> str:
        first, *others = dict.fromkeys(move.subject.name for moves in self.moves.values() for move in moves)
        title = f"Add `moved` blocks for `{first}`" + (f" and {len(others)} more" if others else "")
        names = [f"`{old}` to `{new}`" if old else f"a statement to `{new}`" for _, old, new in self.new_names]
        return f"{title}, renaming {', '.join(names)}" if names else title


def move_fix(workspace: Workspace, plans: Mapping[Path, Plan], may_rename: bool) -> MoveFix | None:
    """The fix for the certain moves of some roots. Without `may_rename`, those that need a new name are left out."""
    moves = {root: found for root, plan in plans.items() if (found := _certain_moves(plan, may_rename))}
    return MoveFix(plans, moves, new_names(workspace, plans, moves)) if moves else None


def prove_moves(workspace: Workspace, fix: MoveFix, planning: Planning) -> Steps[list[Rewrite]]:
    """The rewrites of a fix. Raises `RefusedError` unless each resource then has its row and no plan is worse."""
    trial = Trial(workspace, renaming(workspace, fix.new_names))
    check_users_are_known(trial, workspace.users())
    roots: dict[Path, _Root] = {}
    tried: list[Rewrite] = []
    for _ in range(_MOST_ROUNDS):
        trial.try_with(tried)
        # An edit of a linked file brings in the other roots that have it.
        for directory in [*fix.moves, *roots_having(workspace, {each.path for each in trial.rewrites})]:
            if directory not in roots:
                before = fix.plans.get(directory) or (yield from planning(workspace, directory))
                roots[directory] = _Root(trial, directory, before, fix.moves.get(directory, []))
        blocks = []
        for directory, root in roots.items():
            blocks.append(root.state_blocks((yield from planning(trial.after, directory))))
        needed = [rewrite for each in blocks for rewrite in each.updates]
        needed += appended(trial, [block for each in blocks for block in each.additions])
        if needed == tried:
            for root in roots.values():
                yield from root.check()
            yield from check_no_new_errors(trial, roots)
            return (yield from keeping_format(trial))
        tried = needed
    raise RefusedError("The `moved` blocks cannot be worked out, since each set of them calls for another.")


def _certain_moves(plan: Plan, may_rename: bool) -> list[ProbableMove]:
    return [move for move in plan.probable_moves if move.is_certain and (may_rename or not move.needs_new_name)]


class _Root:
    """One root's plans without and with the fix, and the row that each of its resources is to have."""

    def __init__(self, trial: Trial, directory: Path, before: Plan, moves: list[ProbableMove]) -> None:
        self._trial = trial
        self._directory = directory
        self._before = self._after = before
        self._analysis = trial.before.analysis(directory)
        self._writer = BlockWriter(
            trial, self._analysis, trial.before.states.known(directory, self._analysis.backend())
        )
        self._moves = {(move.subject.type, move.subject.name): move for move in moves}
        self._sources = {(move.subject.type, move.sources[0]) for move in moves}
        self._pairs: list[Pair] = []
        self._followers: list[AddressChange] = []
        """The moves of resources that are declared only once others have moved, as in a loop over a stored value."""

    def state_blocks(self, after: Plan) -> BlockEdits:
        """The changes to state blocks that a plan of the trial calls for."""
        self._after = after
        old, new = addresses_of(self._directory, self._before), addresses_of(self._directory, after)
        self._pairs = paired(old, new, Provenance(self._trial, self._directory)).resources
        known = {(pair.after.subject.type, pair.after.subject.name) for pair in self._pairs}
        for move in _certain_moves(after, may_rename=False):
            subject = move.subject
            if self._moves and (subject.type, subject.name) not in known:
                file = subject.module.location.file if subject.module else move.location.file
                self._followers.append(
                    AddressChange(subject.type, move.planned_name, subject.name, move.sources[0], file)
                )
        return self._writer.edits(list(dict.fromkeys([*self._changes(), *self._followers])))

    def check(self) -> Steps[None]:
        """Refuse unless the latest plan does what the fix is for, and no harm."""
        check_no_harm(self._directory, self._before, self._after)
        for pair in self._pairs:
            if (row := self._row_for(pair)) and pair.after.stored != row:
                raise RefusedError(f"The state's rows of {self._directory.name} would be mixed up.")
        if not self._sources <= {(pair.after.subject.type, pair.after.stored) for pair in self._pairs}:
            raise RefusedError("A name holds a secret or is not known yet, so its `moved` block cannot be written.")
        if self._before.is_assumed:
            yield from self._check_names_hold_in_all_releases()

    def _changes(self) -> Iterator[AddressChange]:
        for pair in self._pairs:
            subject = pair.before.subject
            move = self._moves.get((subject.type, subject.name))
            if move or subject.name != pair.new_name:
                row = self._row_for(pair)
                # A block that names a row which goes to another resource follows that row.
                if row or not pair.before.stored:
                    old = move.planned_name if move else subject.name
                    yield AddressChange(subject.type, old, pair.new_name, row, pair.location.file)

    def _row_for(self, pair: Pair) -> str | None:
        """The row that a resource is to have. It keeps its own unless that belongs to another."""
        subject, own = pair.before.subject, pair.before.stored
        if move := self._moves.get((subject.type, subject.name)):
            return move.sources[0]
        return None if (subject.type, own) in self._sources else own

    def _check_names_hold_in_all_releases(self) -> Steps[None]:
        """No state says which release is in use, so the targets must have the same names in the oldest."""
        oldest = yield from planning_steps(self._trial.before, self._directory, remote=lambda _: State(AUGUST_VERSION))
        names = {(each.subject.type, each.subject.name) for each in addresses_of(self._directory, oldest).resources}
        if not self._moves.keys() <= names:
            raise RefusedError(
                f"The names in the `moved` blocks of {self._directory.name} differ between releases of Carina; "
                "set `dialect` in carina-ls.toml."
            )
