"""The effects that nobody writes: reads, creates, updates, deletes and waits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

import msgspec

from carina_analysis.plan.diff.resources import Changed, Diff, Missing, diff
from carina_analysis.plan.effects.replacements import PlannedChange, planned_changes, temporary_name
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.dependencies import DependencyGraph
from carina_analysis.plan.inventory.entries import Resource, WaitEntry
from carina_analysis.plan.inventory.rows import Rows
from carina_analysis.plan.model import (
    Basic,
    Create,
    Delete,
    Effect,
    PlanValue,
    Read,
    Replacement,
    Strategy,
    Subject,
    Update,
    Wait,
)
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.display import masked, shown, shown_attributes
from carina_analysis.plan.values.symbols import name_of
from carina_analysis.semantics.api import from_stored, stored_at
from carina_analysis.state.model import Row, Stored
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.equality import equal
from carina_analysis.typesystem.normal_values import normalise, part_type

_DEFAULT_TIMEOUT = 300


class Selection:
    def __init__(self, inventory: Inventory, rows: Rows, graph: DependencyGraph, notices: Notices) -> None:
        self.effects: list[Effect] = []
        self.replaced: set[Resource] = set()
        self._inventory = inventory
        self._rows = rows
        self._expand = graph.expand
        self._notices = notices

    def choose(self, resources: list[Resource], moved: set[tuple[str, str]]) -> Steps[None]:
        diffs: dict[Resource, Diff] = {}
        for resource in resources:
            if resource.declared.read:
                self.effects.append(self._read(resource))
            elif not (
                self._rows.is_withheld(resource.identity) or ((row := self._rows.of(resource)) and row.unsettled)
            ):
                diffs[resource] = diff(resource, self._rows.existing(resource), self._notices)
            yield
        changed = yield from planned_changes(diffs, self._notices)
        self.replaced = {resource for resource, change in changed.items() if change.forced_by}
        for resource, found in diffs.items():
            if isinstance(found, Missing):
                self.effects.append(self._create(resource))
            elif resource in changed and resource not in self.replaced:
                self.effects.append(self._update(resource, changed[resource]))
            yield
        yield from self._delete_orphans({resource.address for resource in resources}, moved)
        self.effects += self._waits(resources, diffs)
        for group, resource in enumerate(
            sorted(self.replaced, key=lambda each: (each.declared.type_name, each.identity))
        ):
            self.effects += self._replacement_halves(resource, changed[resource], group)
            yield
        self.effects += self._deposed()

    def _read(self, resource: Resource) -> Read:
        message = "data sources are not read for this preview, so whatever uses their results shows as changed"
        self._notices.warn("data_source_unread", message)
        dependencies = self._expand(resource.dependencies)
        return Read(subject=resource.subject, dependencies=dependencies, attributes=shown_attributes(resource.desired))

    def _create(self, resource: Resource) -> Create:
        defaults, computed = _schema_values(resource.schema) if resource.schema else ({}, ())
        return Create(
            subject=resource.subject,
            dependencies=self._expand(resource.dependencies),
            attributes=shown_attributes(resource.desired),
            defaults={name: value for name, value in defaults.items() if name not in resource.desired},
            computed=tuple(name for name in computed if name not in resource.desired),
        )

    def _update(self, resource: Resource, change: PlannedChange) -> Update:
        reads: dict[str, set[str]] = defaultdict(set)
        whole = set(resource.depends_on)
        for reference in (reference for found in resource.references.values() for reference in found):
            reads[name_of(reference.address)].update(map(str, reference.path))
            whole |= {name_of(reference.address)} if len(reference.path) != 1 else set()
        return Update(
            subject=resource.subject,
            dependencies=self._expand(resource.dependencies),
            stored_dependencies=_stored_dependencies(change.row),
            changes=dict(sorted(change.changes.items())),
            unchanged=len(resource.desired.keys() - change.changes.keys()),
            reads={name: tuple(sorted(reads[name])) for name in sorted(reads.keys() - whole)},
        )

    def _replacement_halves(self, resource: Resource, change: PlannedChange, group: int) -> list[Basic]:
        row, create_first = change.row, change.create_first
        temporary = temporary_name(resource, row) if create_first else None
        strategy: Strategy = "create_before_destroy" if create_first else "delete_before_create"
        forced_by, consumers = tuple(sorted(change.forced_by)), tuple(sorted(change.consumers))
        replacement = Replacement(group, strategy, forced_by, temporary, consumers)
        create = self._create(resource)
        delete = Delete(
            subject=resource.subject,
            stored_dependencies=row.dependencies,
            attributes=masked(_shown_stored(row.attributes), create.attributes),
            binding=row.binding,
            replacement=replacement,
        )
        create = msgspec.structs.replace(
            create,
            attributes=create.attributes | ({temporary.attribute: temporary.temporary} if temporary else {}),
            replacement=replacement,
            changes=dict(sorted(change.changes.items())),
        )
        return [create, delete] if create_first else [delete, create]

    def _delete_orphans(self, declared: set[object], moved: set[tuple[str, str]]) -> Steps[None]:
        for row in self._rows:
            address = row.address
            if (
                address in declared
                or row.identifier is None
                or row.unsettled
                or self._rows.is_withheld(address.identity)
            ):
                continue
            subject = Subject(address.type_name, address.identity, address.provider_instance)
            if row.directives.prevent_destroy and (subject.type, subject.name) not in moved:
                message = "it is no longer declared, but it was applied with `prevent_destroy`"
                self._notices.error("prevent_destroy", message, subject)
            else:
                attributes = _shown_stored(row.attributes)
                self.effects.append(
                    Delete(
                        subject=subject,
                        stored_dependencies=row.dependencies,
                        attributes=attributes,
                        binding=row.binding,
                    )
                )
            yield

    def _deposed(self) -> Iterator[Delete]:
        for row in self._rows.state.rows:
            for old in () if row.unsettled else row.deposed:
                yield Delete(
                    subject=Subject(row.address.type_name, row.address.identity, old.provider_instance),
                    stored_dependencies=old.dependencies,
                    attributes=_shown_stored(old.attributes),
                    binding=row.binding,
                    deposed=old.identifier,
                )

    def _waits(self, resources: list[Resource], diffs: Mapping[Resource, Diff]) -> Iterator[Wait]:
        if not self._inventory.waits:
            return
        # Carina decides on waits before it looks at replacements and what follows from them.
        changing = {
            resource
            for resource, found in diffs.items()
            if isinstance(found, Missing)
            or (isinstance(found, Changed) and not any(map(resource.is_create_only, found.changes)))
        }
        wanted = {name for resource in changing for name in resource.dependencies}
        named = {resource.identity: resource for resource in resources}
        named |= {resource.binding: resource for resource in resources if resource.binding}
        for name, wait in self._inventory.waits.items():
            declared, target = wait.declared, named.get(wait.target)
            location = self._inventory.configuration.locate_declaration(declared.site)
            if target is None:
                if not self._rows.is_withheld(wait.target):
                    message = f"`{name}` waits for `{wait.target}`, which is no resource of this plan"
                    self._notices.error("wait_target_missing", message, location)
            elif name in wanted and (target in changing or not _is_met(wait, target, self._rows.existing(target))):
                yield Wait(
                    subject=Subject(target.declared.type_name, name, None, location, wait.scope.module),
                    dependencies=self._expand(wait.dependencies),
                    target=target.identity,
                    until=declared.until,
                    timeout=_DEFAULT_TIMEOUT if declared.timeout is None else declared.timeout,
                )


def _is_met(wait: WaitEntry, target: Resource, row: Row | None) -> bool:
    stored = stored_at(dict(row.attributes), wait.declared.path) if row else None
    type_: t.Type = target.schema.body if target.schema else t.ANY
    for step in wait.declared.path:
        type_ = part_type(t.unfold(type_), step)
    if stored is None:
        return False
    return equal(normalise(wait.declared.value, type_), normalise(from_stored(stored, type_), type_), type_)


def _stored_dependencies(row: Row) -> tuple[str, ...]:
    return tuple(sorted({*row.dependencies, *row.directives.depends_on}))


def _shown_stored(attributes: Mapping[str, Stored]) -> dict[str, PlanValue]:
    return {name: shown(from_stored(value)) for name, value in attributes.items() if not name.startswith("_")}


@lru_cache(maxsize=1024)
def _schema_values(schema: t.ResourceType) -> tuple[dict[str, PlanValue], tuple[str, ...]]:
    """A type's defaults, and the attributes that its provider sets."""
    fields = sorted(schema.body.fields, key=lambda field: field.name)
    defaults = {field.name: msgspec.json.decode(field.default) for field in fields if field.default is not None}
    return defaults, tuple(field.name for field in fields if field.mode is t.Mode.PROVIDER_SET)
