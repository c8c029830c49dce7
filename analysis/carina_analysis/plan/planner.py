"""The steps from declarations and state to a plan. Their order decides the result, and it is Carina's."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from carina_analysis.plan.assumed.baseline import assumed_exports, baseline_of
from carina_analysis.plan.assumed.differences import (
    changed_exports,
    warn_of_changed_providers,
    without_repeated_imports,
    without_repeated_reads,
)
from carina_analysis.plan.assumed.placeholders import Placeholders
from carina_analysis.plan.assumed.storing import packed
from carina_analysis.plan.diff.exports import export_changes, next_exports
from carina_analysis.plan.effects.input_rules import check_input_rules
from carina_analysis.plan.effects.selection import Selection
from carina_analysis.plan.effects.state_blocks import StateBlocks
from carina_analysis.plan.inputs import Baseline, Configuration, PlanStates, Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.dependencies import DependencyGraph
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import AssumedRelease, Effect, ExportChange, ExportValues, Plan, Read, Subject
from carina_analysis.plan.moves.probable import describe, probable_moves
from carina_analysis.plan.names.address_list import address_list
from carina_analysis.plan.names.advice import warn_of_keyed_rows, warn_of_numbered_loops
from carina_analysis.plan.names.collisions import check_ambiguity, name_collisions
from carina_analysis.plan.names.generated import Namer, name_untyped
from carina_analysis.plan.names.instances import instance_renames, unowned_hashed_names
from carina_analysis.plan.names.old_names import adopt_old_rows
from carina_analysis.plan.names.reconciler import Reconciler, restore_prefixed_names
from carina_analysis.plan.notices import NoPlanError, Notices, distinct
from carina_analysis.plan.resolve.desired_state import resolve_desired_state
from carina_analysis.plan.resolve.loops import defer_loops, expand_loops, refuse_late_keys
from carina_analysis.plan.resolve.obligations import run_obligations
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.secrets import Secrets
from carina_analysis.semantics.api import Feature
from carina_analysis.state.model import EMPTY, State


def make_plan(configuration: Configuration, states: PlanStates, notices: Notices) -> Steps[Plan]:
    """The plan of a checked root. `notices` has what was found while the inputs were gathered."""
    secrets = Secrets()
    for row in states.own.rows:
        secrets.other_names.update((row.address.identity, row.binding or "", *row.dependencies))
    if states.baseline:
        secrets.resolved += states.baseline.values
        secrets.loops |= {name: list(keys) for name, keys in states.baseline.secret_loops.items()}
    try:
        plan = yield from _Planner(configuration, states, secrets, notices).plan()
    except NoPlanError as stop:
        plan = no_plan(stop, states.description, notices)
    assumed = configuration.releases.assumed
    release = AssumedRelease(assumed.name, assumed.title, configuration.decision.reason)
    return (yield from secrets.hide_in(replace(plan, release=release)))


def make_baseline(configuration: Configuration, upstreams: Mapping[Path, State]) -> Steps[Baseline]:
    """What applying a checked root would leave. It raises `NoPlanError` if the root has no plan."""
    states, secrets = PlanStates(EMPTY, "", upstreams, is_assumed=True), Secrets()
    try:
        return (yield from _Planner(configuration, states, secrets, Notices()).baseline())
    except NoPlanError as stop:
        hidden = yield from secrets.hide_in(no_plan(stop, "", Notices()))
        raise NoPlanError(*hidden.errors) from None


def no_plan(stop: NoPlanError, state: str, notices: Notices) -> Plan:
    """The plan that has only the errors which stopped it."""
    return Plan(state, errors=distinct(stop.notices), warnings=distinct(notices.warnings))


class _Planner:
    def __init__(self, configuration: Configuration, states: PlanStates, secrets: Secrets, notices: Notices) -> None:
        self._configuration = configuration
        self._releases = configuration.releases
        self._states = states
        self._secrets = secrets
        self._notices = notices
        self._rows = Rows(states.own, states.is_assumed)
        self._moves_rehashed_rows = self._releases.may_have(Feature.MOVES_ON_REHASH)

    def baseline(self) -> Steps[Baseline]:
        inventory = yield from self._named_inventory()
        blocks = StateBlocks(inventory, self._rows)
        yield from self._find_rows(inventory, blocks)
        graph, resolver = DependencyGraph(inventory), ReferenceResolver(inventory, self._rows, self._states)
        marks = Placeholders(inventory, self._rows, self._states, resolver)
        yield from self._resolve(inventory, (yield from graph.in_order()), blocks, resolver, marks)
        return (yield from baseline_of(inventory, graph, resolver, marks, self._secrets))

    def plan(self) -> Steps[Plan]:
        rows, states, notices = self._rows, self._states, self._notices
        inventory = yield from self._named_inventory()
        blocks, deferred = StateBlocks(inventory, rows), inventory.loops
        yield from self._find_rows(inventory, blocks)
        check_ambiguity(inventory.resources, self._configuration, notices)

        graph, resolver = DependencyGraph(inventory), ReferenceResolver(inventory, rows, states)
        yield
        refuse_late_keys(inventory, resolver)
        resources = yield from graph.in_order()
        marks = Placeholders(inventory, rows, states, resolver) if states.is_assumed else None
        yield from self._resolve(inventory, resources, blocks, resolver, marks)
        rows.withheld.update(list(unowned_hashed_names(inventory, rows, inventory.uncertain_prefixes)))
        warn_of_numbered_loops(inventory, rows, notices)
        warn_of_keyed_rows(inventory, rows, notices)

        selection = Selection(inventory, rows, graph, notices)
        yield from selection.choose(resources, blocks)
        effects = defer_loops(blocks.apply(selection.effects, resolver.value), inventory, graph)
        yield
        check_input_rules(resources, effects, notices)
        yield
        after_replacements = ReferenceResolver(inventory, rows, states, selection.replaced)
        if states.baseline and marks:
            effects = without_repeated_imports(effects, inventory, states.baseline)
            warn_of_changed_providers(inventory, rows, states.baseline, marks, notices)
        effects = self._checked_reads(effects, inventory, after_replacements)
        exports, exports_after = self._exports(inventory, resolver, after_replacements)
        pending_checks = yield from run_obligations(inventory, after_replacements, notices)
        unsettled = [*selection.created, *selection.replaced, *selection.refused]
        moves = yield from probable_moves(inventory, resources, rows, states, effects, unsettled)
        for move in moves:
            notices.warn("probable_move", f"{describe(move)} (`carina-ls explain probable-move`)", move.subject)
        self._warn_of_doubts(inventory)
        return Plan(
            state=states.description,
            effects=tuple(effects),
            exports=exports,
            errors=distinct(notices.errors),
            warnings=distinct(notices.warnings),
            pending_checks=pending_checks,
            ignored=tuple(selection.ignored),
            probable_moves=moves,
            applied_blocks=() if states.is_assumed else blocks.applied(),
            is_assumed=states.is_assumed,
            addresses=(yield from address_list(inventory, rows, deferred)),
            next_exports=exports_after,
        )

    def _resolve(
        self,
        inventory: Inventory,
        resources: list[Resource],
        blocks: StateBlocks,
        resolver: ReferenceResolver,
        marks: Placeholders | None,
    ) -> Steps[None]:
        """Work out what each resource should be, and name those whose names depend on that."""
        yield from resolve_desired_state(resources, inventory, self._rows, resolver, marks)
        self._secrets.resolved += (value for each in resources if each.references for value in each.desired.values())
        yield from self._name_untyped(inventory, resources, blocks)

    def _checked_reads(self, effects: list[Effect], inventory: Inventory, after: ReferenceResolver) -> list[Effect]:
        """The effects with only the reads whose results may be new, and a warning that those are not known."""
        if baseline := self._states.baseline:
            marks = Placeholders(inventory, self._rows, self._states, after)
            return without_repeated_reads(effects, inventory, baseline, marks, self._notices)
        if any(isinstance(effect, Read) for effect in effects):
            message = "data sources are not read for this preview, so whatever uses their results shows as changed"
            self._notices.warn("data_source_unread", message)
        return effects

    def _exports(
        self, inventory: Inventory, now: ReferenceResolver, after_replacements: ReferenceResolver
    ) -> tuple[tuple[ExportChange, ...], ExportValues | None]:
        """The changes of the exports, and all the exports as they will be if that is not as they are."""
        stored = self._states.own.exports
        if self._states.is_assumed:
            current, after = (
                assumed_exports(inventory, resolver, Placeholders(inventory, self._rows, self._states, resolver))
                for resolver in (now, after_replacements)
            )
            changes = tuple(changed_exports(inventory, stored, current))
        else:
            changes = export_changes(inventory, stored, now, self._notices)
            after = next_exports(inventory, stored, changes, now, after_replacements)
        return changes, None if after == stored else packed(after)

    def _named_inventory(self) -> Steps[Inventory]:
        """The declarations, with a name for every module instance and for every resource that has a schema."""
        inventory = yield from self._collect(self._releases.may_have(Feature.ANONYMOUS_INSTANCES))
        collisions = yield from name_collisions(inventory.resources)
        if collisions and self._may_have_old_names(inventory, collisions):
            for resource, error in collisions.items():
                message = f"a newer Carina refuses this, so the plan follows an older one here: {error.message}"
                self._notices.warn("identity_collision", message, resource.location)
            inventory = yield from self._collect(hashes_instances=False)
            collisions = yield from name_collisions(inventory.resources)
        if collisions:
            raise NoPlanError(*collisions.values())
        if renames := instance_renames(
            inventory, self._rows, StateBlocks(inventory, self._rows).claims(), self._notices
        ):
            before, inventory = (
                inventory,
                Inventory(self._configuration, self._secrets, inventory.hashes_instances, renames),
            )
            yield from inventory.collect()
            for old, new in zip(before.resources, inventory.resources, strict=True):
                _keep_hash(old, new)
        self._rows.withheld |= inventory.uncertain.keys()
        return inventory

    def _collect(self, hashes_instances: bool) -> Steps[Inventory]:
        inventory = Inventory(self._configuration, self._secrets, hashes_instances, {})
        yield from inventory.collect()
        yield from Namer(inventory).name_all(inventory.resources)
        return inventory

    def _may_have_old_names(self, inventory: Inventory, colliding: Iterable[Resource]) -> bool:
        """Whether the collisions come only from hashing the instances of loops, which this Carina may not do."""
        if self._releases.certainly_has(Feature.ANONYMOUS_INSTANCES):
            return False
        instances = [resource for resource in inventory.resources if resource.origin]
        names = {resource.identity for resource in instances}
        return all(resource.identity in names for resource in colliding) and not any(map(self._rows.of, instances))

    def _find_rows(self, inventory: Inventory, blocks: StateBlocks) -> Steps[None]:
        """Give each resource the row that it has under another name, and expand the loops that need the state."""
        # The rows of a loop that is not expanded yet look spare, so whatever could take one has to wait for the loop.
        loop_prefixes = tuple(prefix for loop in inventory.loops for prefix in loop.hashed_prefixes)
        waiting = [each for each in inventory.resources if not each.binding and each.identity.startswith(loop_prefixes)]
        others = [each for each in inventory.resources if each.binding or not each.identity.startswith(loop_prefixes)]
        yield from self._find_anonymous_rows(inventory, others, blocks)
        namer, reconciler = (
            Namer(inventory),
            Reconciler(inventory.resources, self._rows, blocks.claims(), self._notices),
        )
        blocks.move_rows(self._notices)
        yield from reconciler.match_named(namer, by_all_values=self._moves_rehashed_rows)
        added = yield from self._expand_loops(inventory, namer)
        if inventory.hashes_instances and (added or waiting):
            yield from self._find_anonymous_rows(inventory, [*added, *waiting], blocks)
        restore_prefixed_names(added, self._rows)

    def _find_anonymous_rows(self, inventory: Inventory, resources: list[Resource], blocks: StateBlocks) -> Steps[None]:
        claimed = blocks.claims()
        yield from adopt_old_rows(inventory, resources, self._rows, claimed)
        reconciler = Reconciler(inventory.resources, self._rows, claimed, self._notices)
        yield
        if self._moves_rehashed_rows:
            yield from reconciler.match_with_moves(set(resources))
        else:
            yield from reconciler.match_in_place(set(resources))
        restore_prefixed_names(resources, self._rows)

    def _expand_loops(self, inventory: Inventory, namer: Namer) -> Steps[list[Resource]]:
        """Expand the loops that the state has the elements of, and give the resources that this adds."""
        known = len(inventory.resources)
        yield from expand_loops(inventory, self._rows, self._states, self._notices)
        if added := inventory.resources[known:]:
            yield from namer.name_all(added)
            if collisions := (yield from name_collisions(inventory.resources)):
                raise NoPlanError(*collisions.values())
        return added

    def _name_untyped(self, inventory: Inventory, resources: list[Resource], blocks: StateBlocks) -> Steps[None]:
        if not (unnamed := [resource for resource in resources if not resource.identity]):
            return
        yield from name_untyped(resources, self._rows)
        yield from adopt_old_rows(inventory, unnamed, self._rows, blocks.claims())
        reconciler = Reconciler(resources, self._rows, blocks.claims(), self._notices)
        yield from reconciler.match_untyped(by_values=self._moves_rehashed_rows)

    def _warn_of_doubts(self, inventory: Inventory) -> None:
        for name, location in inventory.uncertain.items():
            message = f"what `{name}` declares depends on a value that only Carina has, so the plan leaves it out"
            self._notices.warn("input_unverified", message, location)
        for resource in inventory.resources:
            if resource.is_provisional and not (resource.is_template or self._rows.of(resource)):
                message = "its name depends on a value that only Carina has, so Carina will give it another"
                self._notices.warn("input_unverified", message, resource.subject)
        for note in self._rows.state.notes:
            subject = Subject(note.address.type_name, note.address.identity) if note.address else None
            self._notices.warn(note.code, note.message, subject)


def _keep_hash(old: Resource, new: Resource) -> None:
    """Renaming a module instance changes only the start of the names in it."""
    if old.identity and not new.identity:
        new.identity, new.is_provisional = new.scope.name(old.identity.rpartition(".")[2]), old.is_provisional
