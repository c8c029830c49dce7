"""The steps of the proof, from an edit on trial to the rewrites that may be handed to the user."""

from carina_analysis.ide.proof.edit import Edit, Reach
from carina_analysis.ide.proof.errors import check_no_new_errors
from carina_analysis.ide.proof.layout import keeping_format
from carina_analysis.ide.proof.roots import Root, roots_among
from carina_analysis.ide.proof.state_blocks import appended
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.proof.users import check_users_are_known
from carina_analysis.ide.rewrites import RefusedError, Rewrite
from carina_analysis.plan.inputs import Steps
from carina_analysis.semantics.api import Namespace

_MOST_ROUNDS = 8


def prove(trial: Trial) -> Steps[list[Rewrite]]:
    """The edit with the state blocks that it needs, formatted where the files were. It names each file once.

    Raises `RefusedError` if the edit could do harm. Once the workspace has changed, the steps must be abandoned.
    """
    while trial.before.queue.step():
        yield
    users = trial.before.users()
    check_users_are_known(trial, users)
    reached = trial.directories
    if trial.edit.reach is not Reach.STATEMENTS:
        reached = users.of(trial.directories, with_upstreams=True)
    if trial.edit.reach is Reach.PLANS:
        try:
            yield from _keep_plans(trial, roots_among(trial, users.of(trial.directories, with_upstreams=False)))
        except RefusedError:
            # A new error is the likelier cause, and the easier to understand.
            trial.try_with(())
            yield from check_no_new_errors(trial, reached)
            raise
    yield from check_no_new_errors(trial, reached)
    return (yield from keeping_format(trial))


def _keep_plans(trial: Trial, roots: list[Root]) -> Steps[None]:
    """Add state blocks to the trial until they call for no others, and then compare the plans.

    A move can change other names: it lets a loop over a stored value expand, for one. All roots go through each round
    together, since a block in a linked file is in all of them.
    """
    for root in roots:
        yield from root.plan_before()
    # The first round learns the new names without the existing moves, which the edit may contradict.
    tried = [rewrite for root in roots for rewrite in root.writer.without_moves()]
    for _ in range(_MOST_ROUNDS):
        trial.try_with(tried)
        for root in roots:
            yield from root.plan_after()
        blocks = []
        for root in roots:
            blocks.append(root.state_blocks())
            yield
        needed = [rewrite for each in blocks for rewrite in each.updates]
        needed += appended(trial, [block for each in blocks for block in each.additions])
        if needed == tried:
            for root in roots:
                root.check_only_moves()
                yield
            yield from _check_until_applied(trial, roots)
            return
        tried = needed
    raise RefusedError("The `moved` blocks cannot be worked out, since each set of them calls for another.")


def _check_until_applied(trial: Trial, roots: list[Root]) -> Steps[None]:
    """Refuse if a consumer would be harmed while the upstream's state still lacks a renamed export."""
    if any(definition.key.namespace is Namespace.EXPORT for definition in trial.edit.renamed):
        unapplied = Trial(trial.before, Edit(trial.rewrites))
        for root in roots:
            yield from root.check_until_applied(unapplied.after)
