"""All safe fixes at once, for `check --fix`. They are made in the workspace's buffers, and no file is written."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.ide.fixes.actions import Action
from carina_analysis.ide.fixes.safe import safe_actions
from carina_analysis.ide.proof.edit import Edit
from carina_analysis.ide.proof.errors import check_no_new_errors
from carina_analysis.ide.proof.layout import keeping_format
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.rewrites import RefusedError, Rewrite, by_file, rewritten
from carina_analysis.ide.state_fixes.harm import Planning, check_no_harm, roots_having
from carina_analysis.ide.state_fixes.moves import move_fix, prove_moves
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.model import Plan
from carina_analysis.typesystem.codes import Code
from carina_analysis.workspace.files import real
from carina_analysis.workspace.plan_findings import findings_of
from carina_analysis.workspace.planning import finished
from carina_analysis.workspace.reports import Location
from carina_analysis.workspace.workspace import Workspace

_MOST_ROUNDS = 5


class Outcome(NamedTuple):
    """A fix that was made, or the reason why one was not."""

    location: Location
    code: str
    text: str


class BatchFixer:
    """Makes the safe fixes of some configurations, each only if it is proven."""

    def __init__(self, workspace: Workspace, planning: Planning) -> None:
        self.fixed: list[Outcome] = []
        self.refused: list[Outcome] = []
        self.changes: dict[Path, tuple[str, str]] = {}
        """The text before and after, for each file under its real path."""
        self._workspace = workspace
        self._planning = planning

    def fix_sources(self) -> None:
        """Mend the findings of all files that are reported. Overlapping fixes wait for the next round."""
        workspace = self._workspace
        for _ in range(_MOST_ROUNDS):
            workspace.queue.finish()
            files = {real(path): path for path in workspace.reporter.files() if workspace.document(path)}
            actions = [action for path in files.values() for action in _apart(safe_actions(workspace, path))]
            self.refused = []
            if not (actions := self._provable(actions)):
                return
            self.fixed += [Outcome(found.location, found.code, fix.title) for found, fix in actions]
            self._make(finished(self._prove(actions)))

    def fix_moves(self, root: Path, find_users: Callable[[Path], None]) -> None:
        """Add the `moved` blocks of a root. `find_users` is to load the directories that may share its files."""
        workspace = self._workspace
        if not finished(self._planning(workspace, root)).probable_moves:
            return
        find_users(root)
        workspace.queue.finish()
        plan = finished(self._planning(workspace, root))
        needs_names = any(move.is_certain and move.needs_new_name for move in plan.probable_moves)
        if not self._try_moves(root, plan, may_rename=needs_names) and needs_names:
            self._try_moves(root, plan, may_rename=False)

    def _try_moves(self, root: Path, plan: Plan, may_rename: bool) -> bool:
        if (fix := move_fix(self._workspace, {root: plan}, may_rename)) is None:
            return False
        first, *_ = findings_of(self._workspace, root, replace(plan, probable_moves=tuple(fix.moves[root])))
        outcome = partial(Outcome, first.diagnostic.location, Code.PROBABLE_MOVE)
        try:
            rewrites = finished(prove_moves(self._workspace, fix, self._planning))
        except RefusedError as refusal:
            self.refused.append(outcome(str(refusal)))
            return False
        is_in_root = first.diagnostic.location.path.parent == root
        self.fixed.append(outcome(fix.title if is_in_root else f"{fix.title} (in {root.name})"))
        self._make(rewrites)
        return True

    def _provable(self, actions: Sequence[Action], accepted: Sequence[Action] = ()) -> list[Action]:
        """Those that are proven together with the accepted ones, found by halving."""
        try:
            if actions:
                finished(self._prove([*accepted, *actions]))
        except RefusedError as refusal:
            if len(actions) == 1:
                self.refused.append(Outcome(actions[0].diagnostic.location, actions[0].diagnostic.code, str(refusal)))
                return []
            first = self._provable(actions[: len(actions) // 2], accepted)
            return first + self._provable(actions[len(actions) // 2 :], [*accepted, *first])
        return list(actions)

    def _prove(self, actions: Sequence[Action]) -> Steps[list[Rewrite]]:
        workspace = self._workspace
        trial = Trial(workspace, Edit([rewrite for action in actions for rewrite in action.fix.rewrites]))
        yield from check_no_new_errors(trial, workspace.users().of(trial.directories, with_upstreams=False))
        for root in roots_having(workspace, {rewrite.path for rewrite in trial.rewrites}):
            if (before := (yield from self._planning(workspace, root))).addresses is not None:
                check_no_harm(root, before, (yield from self._planning(trial.after, root)))
        return (yield from keeping_format(trial))

    def _make(self, rewrites: list[Rewrite]) -> None:
        for path, of_file in by_file(rewrites).items():
            old = self._workspace.sources.folder(path.parent).documents[path].text
            new, (original, _) = rewritten(old, of_file), self.changes.get(real(path), (old, old))
            self.changes[real(path)] = original, new
            self._workspace.inputs.open(path, new)
        self._workspace.queue.finish()


def _apart(actions: list[Action]) -> Iterator[Action]:
    """Some of a file's actions, no two of which touch."""
    end = -1
    for action in sorted(actions, key=lambda each: min(each.fix.rewrites)):
        if min(action.fix.rewrites).start > end:
            end = max(rewrite.end for rewrite in action.fix.rewrites)
            yield action
