"""One root's part in the proof: its plans before and after the edit, and the moves that lead from one to the other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from carina_analysis.ide.proof.address_changes import AddressChange, Pair, Pairing, is_positional, paired
from carina_analysis.ide.proof.effects import added_deletes, added_errors, check_same_effects, mixed_up
from carina_analysis.ide.proof.provenance import Provenance
from carina_analysis.ide.proof.state_blocks import BlockEdits, BlockWriter
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.rewrites import RefusedError, short_name
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.model import AddressList, DynamicGroup, Location, Plan
from carina_analysis.semantics.api import DirectoryAnalysis, Feature, Namespace, ReleaseRange, reachable
from carina_analysis.state.address import enclosing
from carina_analysis.state.backend import RemoteBackend
from carina_analysis.state.model import AUGUST_VERSION, EMPTY, NEWEST_VERSION, State
from carina_analysis.syntax import tree
from carina_analysis.workspace.files import real
from carina_analysis.workspace.planning import planning_steps
from carina_analysis.workspace.workspace import Workspace

_UNREAD_STATES = (State(AUGUST_VERSION), State(NEWEST_VERSION))
"""Remote state is never read. These stand in for it: that of the oldest release, and that of the newest."""


@dataclass
class _Scenario:
    """The plans of a root under one assumption about its remote state."""

    remote: State
    releases: ReleaseRange
    before: Plan
    after: Plan
    pairing: Pairing = field(default_factory=lambda: Pairing([], []))


class Root:
    """A directory that is planned, and whose plan the edit must keep."""

    def __init__(self, trial: Trial, directory: Path) -> None:
        self._trial = trial
        self._directory = directory
        self._analysis = trial.before.analysis(directory)
        backend = self._analysis.backend()
        self._state = trial.before.states.known(directory, backend)
        """None if it is remote or cannot be read."""
        self._is_remote = isinstance(trial.before.states.backend(directory, backend), RemoteBackend)
        self.writer = BlockWriter(trial, self._analysis, self._state)
        self._scenarios: list[_Scenario] = []
        self._lost: set[tuple[str, str]] = set()
        """The type and name of each row that its resource would not find without a `moved` block."""

    @property
    def may_be_deployed(self) -> bool:
        return self._state is None or bool(self._state.rows)

    def plan_before(self) -> Steps[None]:
        """Plan the root as it is. If it cannot be planned but has nothing to lose, there is nothing to compare."""
        assumptions = _UNREAD_STATES if self._is_remote else (EMPTY,)
        for remote in assumptions:
            plan = yield from self._plan(self._trial.before, remote)
            if self.may_be_deployed and not self._scenarios:
                self._addresses(plan, "cannot")
            if plan.addresses is not None:
                profile = self._analysis.profile_for(self._state or remote)
                releases = self._trial.before.analysis(self._directory, profile).release().releases
                self._scenarios.append(_Scenario(remote, releases, plan, plan))

    def plan_after(self) -> Steps[None]:
        """Plan the root as the trial has it now."""
        for scenario in self._scenarios:
            scenario.after = yield from self._plan(self._trial.after, scenario.remote)
            before, after = self._addresses(scenario.before, "cannot"), self._addresses(scenario.after, "could not")
            scenario.pairing = paired(before, after, Provenance(self._trial, self._directory))

    def state_blocks(self) -> BlockEdits:
        """The changes to state blocks that the latest plans call for."""
        changes = list(dict.fromkeys(change for scenario in self._scenarios for change in self._changes(scenario)))
        self._check_positional_names(changes)
        return self.writer.edits(changes)

    def check_only_moves(self) -> None:
        """Refuse unless, in the latest plans, each resource has its name and its row and is treated as before."""
        for scenario in self._scenarios:
            for pair in scenario.pairing.resources:
                if pair.new_name != pair.after.subject.name:
                    question = f"whether the loop of {self._described(pair)} is numbered or keyed"
                    raise self._unknown_release(question)
            check_same_effects(self._directory.name, scenario.before, scenario.after)
            swapped = mixed_up(scenario.before, scenario.after, scenario.pairing.resources)
            for pair in scenario.pairing.resources:
                if pair.before.stored != pair.after.stored or pair.before.subject.name in swapped:
                    raise RefusedError(f"The state's rows would be mixed up, starting with {self._described(pair)}.")

    def check_until_applied(self, unapplied: Workspace) -> Steps[None]:
        """Refuse if the root would lose a resource or its plan in a workspace whose upstreams have not been applied."""
        for scenario in self._scenarios:
            plan = yield from self._plan(unapplied, scenario.remote)
            harms = [f"destroy `{effect.subject.name}`" for effect in added_deletes(scenario.before, plan)]
            harms += [f"get an error ({error.message})" for error in added_errors(scenario.before, plan)]
            if harms:
                raise RefusedError(
                    f"Until the upstream is applied, the plan of {self._directory.name} would {harms[0]}; "
                    "add the new export beside the old one and apply it first."
                )

    def _plan(self, workspace: Workspace, remote: State) -> Steps[Plan]:
        return planning_steps(workspace, self._directory, remote=lambda _: remote)

    def _addresses(self, plan: Plan, verb: str) -> AddressList:
        if plan.addresses is None:
            error = plan.errors[0]
            where = f" ({self._place(error.location)})" if error.location else ""
            raise RefusedError(
                f"{self._directory.name} {verb} be planned, so its `moved` blocks cannot be worked out: "
                f"{error.message}{where}"
            )
        return plan.addresses

    def _changes(self, scenario: _Scenario) -> Iterator[AddressChange]:
        owned = scenario.pairing.owned_rows()
        for pair in scenario.pairing.resources:
            old, new = pair.before.subject, pair.new_name
            if pair.after.stored != pair.before.stored and (old.type, pair.after.stored) in owned:
                # The planner's guess gave it the row, and with it the name, of a similar resource. A block to any
                # other name stops the guessing, so that the next round shows its own.
                new = f"{old.name}_moved"
            stored = old.name if self._is_remote else pair.before.stored
            if stored:
                self._check_movable(pair, stored)
            if self._is_remote and old.name != new and pair.before.is_provisional:
                raise RefusedError(
                    f"The name of {self._described(pair)} depends on a value that only Carina has, "
                    "so its `moved` block cannot be written; give it a `let` first."
                )
            if pair.before.stored and pair.before.stored != pair.after.stored:
                self._lost.add((old.type, pair.before.stored))
            if old.name != new or (old.type, stored) in self._lost:
                yield AddressChange(old.type, old.name, new, stored, pair.location.file)
        for before, after in scenario.pairing.unlisted:
            yield from self._unlisted_changes(scenario, before, after.name)

    def _check_movable(self, pair: Pair, stored: str) -> None:
        if pair.before.subject.provider_instance != pair.after.subject.provider_instance:
            raise RefusedError(
                f"The state knows {self._described(pair)} by its provider instance, which `moved` cannot change, "
                "so Carina would destroy it."
            )
        attribute = pair.before.name_dependent_attribute
        if attribute and pair.new_name not in (pair.before.subject.name, stored):
            raise RefusedError(
                f"Carina would replace {self._described(pair)} even with a `moved` block: under another name it does "
                f"not recognise the stored `{attribute}`, which is create-only."
            )

    def _unlisted_changes(self, scenario: _Scenario, group: DynamicGroup, name: str) -> Iterator[AddressChange]:
        """Only the state knows the members of such a group, so only the start of their names can be changed."""
        stored = [row.address for row in self._state.rows] if self._state else []
        members = [address for address in stored if group.name in enclosing(address.identity)]
        is_hashed = is_positional(group.name) and scenario.releases.may_have(Feature.ANONYMOUS_INSTANCES)
        may_have_hashes = (group.may_call or is_hashed) and not group.is_listed and self._is_affected(group.location)
        if self._state is None:
            is_unknown = may_have_hashes or name != group.name
        elif is_hashed:
            owned = scenario.pairing.owned_rows()
            is_unknown = may_have_hashes and any((each.type_name, each.identity) not in owned for each in stored)
        else:
            is_unknown = may_have_hashes and bool(members)
        if is_unknown:
            raise RefusedError(
                f"What `{group.name}` declares is not known at {self._place(group.location)}, "
                "so its `moved` blocks cannot be written."
            )
        if name != group.name and not is_hashed:
            for address in members:
                new = name + address.identity.removeprefix(group.name)
                yield AddressChange(address.type_name, address.identity, new, address.identity, group.location.file)

    def _is_affected(self, location: Location) -> bool:
        document = self._analysis.index.documents[self._directory / location.file]
        chunk = document.chunk_at(document.offset(location.line - 1, location.column - 1))
        assert chunk is not None
        return any(self._trial.affects(self._analysis, unit) for unit in self._analysis.index.units_in(chunk))

    def _check_positional_names(self, changes: list[AddressChange]) -> None:
        """Refuse if the blocks depend on whether Carina has positional names, and that is not known.

        A release with hashed names refuses a positional `to`, and one without them destroys what moves to a hash.
        """
        hashing = [each.releases.may_have(Feature.ANONYMOUS_INSTANCES) for each in self._scenarios]
        is_certain = all(each.releases.certainly_has(Feature.ANONYMOUS_INSTANCES) for each in self._scenarios)
        if is_certain or not any(hashing):
            return
        if not all(hashing):
            matters = any(is_positional(change.new) for change in changes)
        elif self._state is None or any(is_positional(row.address.identity) for row in self._state.rows):
            matters = any(is_positional(change.stored or "") for change in changes) or self._affects_bare_statement()
        else:
            matters = False
        if matters:
            raise self._unknown_release("how the resources of a `for` or `if` without `let` are named")

    def _affects_bare_statement(self) -> bool:
        """Whether the edit affects a `for` or `if` without `let`, in the root or in one of its modules."""
        return any(
            isinstance(unit.node, tree.For | tree.If) and self._trial.affects(analysis, unit)
            for analysis in reachable([self._analysis], DirectoryAnalysis.modules)
            for unit in analysis.index.units()
        )

    def _unknown_release(self, question: str) -> RefusedError:
        return RefusedError(
            f"The `moved` blocks of {self._directory.name} depend on {question}, which differs between releases of "
            "Carina; set `dialect` in carina-ls.toml."
        )

    def _described(self, pair: Pair) -> str:
        """A resource by its type and place, since its name may hold the key of a secret."""
        return f"the `{pair.before.subject.type}` at {self._place(pair.location)}"

    def _place(self, location: Location) -> str:
        return f"{short_name(self._directory / location.file)}:{location.line}"


def roots_among(trial: Trial, directories: Iterable[Path]) -> list[Root]:
    """The directories that can be planned.

    One that others call as a module, or whose edited file they link to, is a root only if it has a state too.
    """
    parts = {analysis.directory for analysis in trial.before.module_graph.imported}
    parts |= {real(each.path).parent for each in trial.rewrites if len(trial.before.aliases(each.path)) > 1}
    roots = []
    for directory in directories:
        if not trial.before.analysis(directory).index.has(Namespace.ARGUMENT):
            root = Root(trial, directory)
            if directory not in parts or root.may_be_deployed:
                roots.append(root)
    return roots
