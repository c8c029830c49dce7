"""The choice of the effects that nobody writes: reads, creates, updates, deletes, waits and changes of the state."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

import msgspec

from carina_analysis.plan import model as m
from carina_analysis.plan.diff.resources import Diff, diff, ignored_paths
from carina_analysis.plan.effects.causes import Causes
from carina_analysis.plan.effects.replacements import HOW_TO_UNPROTECT, Cascade, PlannedChange, temporary_name
from carina_analysis.plan.effects.state_blocks import StateBlocks
from carina_analysis.plan.effects.waits import wait_effects
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.dependencies import DependencyGraph
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.display import masked, shown, shown_attributes
from carina_analysis.plan.values.symbols import name_of
from carina_analysis.semantics.api import Feature, from_stored
from carina_analysis.state.address import Address
from carina_analysis.state.model import Row, Stored
from carina_analysis.typesystem import types as t

_SETTINGS: dict[bool | None, m.PlanValue] = {None: {"$enum": "unspecified"}, True: True, False: False}
"""How a plan shows each setting of a flag."""


class Selection:
    """The effects that follow from comparing every resource with its row."""

    def __init__(self, inventory: Inventory, rows: Rows, graph: DependencyGraph, notices: Notices) -> None:
        self.effects: list[m.Effect] = []
        self.ignored: list[m.IgnoredDifferences] = []
        self.created: list[Resource] = []
        """The resources that do not exist yet."""
        self.replaced: set[Resource] = set()
        self.refused: set[Resource] = set()
        """The resources whose replacement is an error."""
        self._inventory = inventory
        self._rows = rows
        self._graph = graph
        self._notices = notices

    def choose(self, resources: list[Resource], blocks: StateBlocks) -> Steps[None]:
        """Fill in the effects. `resources` has each after those that it depends on."""
        diffs = yield from self._compare(resources)
        cascade = Cascade(diffs, self._notices)
        yield from cascade.run()
        causes = Causes(diffs, cascade.changed, self._graph)
        self.replaced = {resource for resource, change in cascade.changed.items() if change.forced_by}
        self.refused = cascade.refused
        for resource, found in diffs.items():
            if found is None:
                self.created.append(resource)
                self.effects.append(self._create(resource))
            elif resource not in self.replaced and resource not in cascade.refused:
                self._keep(resource, found, cascade.changed.get(resource), causes)
            yield
        yield from self._delete_orphans({resource.address for resource in resources}, blocks)
        # Carina decides on waits before it looks at replacements and what follows from them.
        changing = {each for each, found in diffs.items() if found is None or (found.changes and not found.forced_by)}
        self.effects += wait_effects(self._inventory, self._rows, self._graph, changing, self._notices)
        in_order = sorted(self.replaced, key=lambda each: (each.declared.type_name, each.identity))
        for group, resource in enumerate(in_order):
            self.effects += self._replacement_halves(resource, cascade.changed[resource], group, causes)
            yield
        self.effects += self._deposed_deletes()

    def _compare(self, resources: list[Resource]) -> Steps[dict[Resource, Diff | None]]:
        """Add the reads, and give the diff of each managed resource. It is None for one that does not exist."""
        diffs: dict[Resource, Diff | None] = {}
        for resource in resources:
            row = self._rows.of(resource)
            if resource.declared.read:
                self.effects.append(self._read(resource))
            elif not (self._rows.is_withheld(resource.identity) or (row and row.unsettled)):
                exists = row is not None and row.identifier is not None
                diffs[resource] = diff(resource, row, self._notices) if row and exists else None
            yield
        return diffs

    def _keep(self, resource: Resource, found: Diff, change: PlannedChange | None, causes: Causes) -> None:
        """Add the effects on a resource that exists and stays."""
        if change:
            self.effects.append(self._update(resource, change, causes))
            self._warn_of_possible_replacement(resource, change)
        elif changes := self._changed_directives(resource, found.row):
            # An update records the directives too.
            self.effects.append(m.StateUpdate(subject=resource.subject, changes=changes))
        self.effects += found.releases
        if paths := ignored_paths(resource, found.row):
            self.ignored.append(m.IgnoredDifferences(resource.subject, paths))

    def _warn_of_possible_replacement(self, resource: Resource, change: PlannedChange) -> None:
        if names := [name for name in sorted(change.changes) if (field := resource.field(name)) and field.may_replace]:
            listed = " or ".join(f"`{name}`" for name in names)
            message = f"this shows as an update, but AWS replaces the resource for some changes of {listed}"
            self._notices.warn("replacement_possible", message, resource.subject)

    def _changed_directives(self, resource: Resource, row: Row) -> dict[str, m.Change]:
        if resource.has_unknown_protection:
            return {}
        releases = self._inventory.configuration.releases
        old, new = row.directives.prevent_destroy, resource.declared.directives.prevent_destroy
        # An older state has one value for `false` and for unspecified.
        is_told_apart = releases.certainly_has(Feature.STATE_ONLY_UPDATES) or bool(old) != bool(new)
        if old == new or not (is_told_apart and releases.may_have(Feature.STATE_ONLY_UPDATES)):
            return {}
        return {"prevent_destroy": m.Change(_SETTINGS[old], _SETTINGS[new])}

    def _read(self, resource: Resource) -> m.Read:
        dependencies = self._graph.expand(resource.dependencies)
        return m.Read(
            subject=resource.subject, dependencies=dependencies, attributes=shown_attributes(resource.desired)
        )

    def _create(self, resource: Resource) -> m.Create:
        defaults, computed = _schema_values(resource.schema) if resource.schema else ({}, ())
        return m.Create(
            subject=resource.subject,
            dependencies=self._graph.expand(resource.dependencies),
            attributes=shown_attributes(resource.desired),
            defaults={name: value for name, value in defaults.items() if name not in resource.desired},
            computed=tuple(name for name in computed if name not in resource.desired),
        )

    def _update(self, resource: Resource, change: PlannedChange, causes: Causes) -> m.Update:
        row = change.row
        return m.Update(
            subject=resource.subject,
            dependencies=self._graph.expand(resource.dependencies),
            stored_dependencies=tuple(sorted({*row.dependencies, *row.directives.depends_on})),
            changes=dict(sorted(change.changes.items())),
            unchanged=len(resource.desired.keys() - change.changes.keys()),
            causes=causes.of(resource),
            reads=_plain_reads(resource),
        )

    def _replacement_halves(
        self, resource: Resource, change: PlannedChange, group: int, causes: Causes
    ) -> list[m.Effect]:
        row = change.row
        temporary = temporary_name(resource, row) if change.create_first else None
        strategy: m.Strategy = "create_before_destroy" if change.create_first else "delete_before_create"
        forced_by, consumers = tuple(sorted(change.forced_by)), tuple(sorted(change.consumers))
        replacement = m.Replacement(group, strategy, forced_by, temporary, consumers)
        create = self._create(resource)
        delete = m.Delete(
            subject=resource.subject,
            stored_dependencies=row.dependencies,
            attributes=masked(_shown_stored(row.attributes), create.attributes),
            binding=row.binding,
            replacement=replacement,
        )
        if temporary:
            create.attributes[temporary.attribute] = temporary.temporary
        changes = dict(sorted(change.changes.items()))
        create = msgspec.structs.replace(create, replacement=replacement, changes=changes, causes=causes.of(resource))
        return [create, delete] if change.create_first else [delete, create]

    def _delete_orphans(self, declared: set[Address], blocks: StateBlocks) -> Steps[None]:
        """Delete the resources whose rows nothing declares."""
        removed = blocks.removed_rows()
        for row in self._rows:
            address = row.address
            if address in declared or row.identifier is None or row.unsettled:
                continue
            if self._rows.is_withheld(address.identity) or address.key in self._rows.moves:
                continue
            subject = m.Subject(address.type_name, address.identity, address.provider_instance)
            if row.directives.prevent_destroy:
                # Carina refuses this even if a `removed` block names the row.
                message = "it is no longer declared, but it was applied with `prevent_destroy`"
                self._notices.error("prevent_destroy", message, subject)
            elif address.key not in removed and self._is_protected_by_schema(row):
                message = f"it is no longer declared, but {HOW_TO_UNPROTECT}, applied before the resource is taken out"
                self._notices.error("prevent_destroy", message, subject)
            elif address.key not in removed:
                attributes = _shown_stored(row.attributes)
                self.effects.append(
                    m.Delete(
                        subject=subject,
                        stored_dependencies=row.dependencies,
                        attributes=attributes,
                        binding=row.binding,
                    )
                )
            yield

    def _is_protected_by_schema(self, row: Row) -> bool:
        schema = self._inventory.configuration.schemas.resource(row.address.type_name, data_source=False)
        return bool(schema and schema.default_prevent_destroy and row.directives.prevent_destroy is None)

    def _deposed_deletes(self) -> Iterator[m.Delete]:
        for row in self._rows.state.rows:
            if row.unsettled:
                continue
            for old in row.deposed:
                yield m.Delete(
                    subject=m.Subject(row.address.type_name, row.address.identity, old.provider_instance),
                    stored_dependencies=old.dependencies,
                    attributes=_shown_stored(old.attributes),
                    binding=row.binding,
                    deposed=old.identifier,
                )


def _plain_reads(resource: Resource) -> dict[str, tuple[str, ...]]:
    """The attributes that a resource reads of each dependency which it uses only in the form `name.attribute`."""
    reads: dict[str, set[str]] = defaultdict(set)
    used_otherwise = set(resource.depends_on)
    for references in resource.references.values():
        for reference in references:
            if len(reference.path) == 1:
                reads[name_of(reference.address)].add(str(reference.path[0]))
            else:
                used_otherwise.add(name_of(reference.address))
    return {name: tuple(sorted(reads[name])) for name in sorted(reads.keys() - used_otherwise)}


def _shown_stored(attributes: Mapping[str, Stored]) -> dict[str, m.PlanValue]:
    return {name: shown(from_stored(value)) for name, value in attributes.items() if not name.startswith("_")}


@lru_cache(maxsize=1024)
def _schema_values(schema: t.ResourceType) -> tuple[dict[str, m.PlanValue], tuple[str, ...]]:
    """A type's defaults, and the attributes that its provider sets."""
    fields = sorted(schema.body.fields, key=lambda field: field.name)
    defaults = {field.name: msgspec.json.decode(field.default) for field in fields if field.default is not None}
    return defaults, tuple(field.name for field in fields if field.mode is t.Mode.PROVIDER_SET)
