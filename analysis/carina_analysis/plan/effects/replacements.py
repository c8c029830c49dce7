"""Which resources are replaced, which of the two comes first, and who has to follow."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from carina_analysis.plan.diff.resources import Changed, Diff, Missing, forced_change
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.entries import RANDOM_DIGITS, Resource
from carina_analysis.plan.model import Change, TemporaryName
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.symbols import name_of
from carina_analysis.state.model import Row
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.normal_values import normalise
from carina_analysis.typesystem.types import Coexistence


@dataclass
class PlannedChange:
    """What is to happen to a resource that exists: a replacement if anything forces one, or else an update."""

    row: Row
    changes: dict[str, Change]
    forced_by: set[str] = field(default_factory=set)
    create_first: bool = False
    consumers: set[str] = field(default_factory=set)


def planned_changes(diffs: Mapping[Resource, Diff], notices: Notices) -> Steps[dict[Resource, PlannedChange]]:
    cascade = _Cascade(diffs, notices)
    for resource, found in diffs.items():
        if isinstance(found, Changed):
            cascade.alter(resource, found.row, found.changes)
    yield from cascade.spread()
    return cascade.changed


class _Cascade:
    def __init__(self, diffs: Mapping[Resource, Diff], notices: Notices) -> None:
        self.changed: dict[Resource, PlannedChange] = {}
        self._diffs = diffs
        self._notices = notices
        self._refused: set[Resource] = set()
        self._fresh: list[Resource] = []

    def alter(self, resource: Resource, row: Row, changes: Mapping[str, Change]) -> None:
        forcing = set(filter(resource.is_create_only, changes))
        if resource in self._refused or (forcing and self._is_guarded(resource, forcing)):
            return
        change = self.changed.setdefault(resource, PlannedChange(row, {}))
        if forcing and not change.forced_by:
            self._fresh.append(resource)
        change.changes |= changes
        change.forced_by |= forcing

    def spread(self) -> Steps[None]:
        dependents = defaultdict(list)
        for resource in self._diffs if self._fresh else ():
            for name in resource.dependencies:
                dependents[name].append(resource)
            yield
        while self._fresh:
            replaced, self._fresh = self._fresh, []
            for resource in replaced:
                self._choose_order(resource, dependents[resource.binding or ""])
            for resource in replaced:
                for dependent in dependents[resource.binding or ""] if resource in self.changed else ():
                    self._follow(resource, dependent)
                    yield

    def _choose_order(self, resource: Resource, dependents: list[Resource]) -> None:
        asked = resource.declared.directives.create_before_destroy
        if not (asked or dependents):
            return
        self.changed[resource].create_first = True
        if resource.schema and resource.schema.coexistence is not Coexistence.YES and not resource.schema.unique_name:
            why = "it has `create_before_destroy`" if asked else f"`{dependents[0].identity}` depends on it"
            message = (
                f"{_changing(self.changed[resource].forced_by)} replaces it, and since {why} the new one must come "
                "first, but two of this type cannot exist at once"
            )
            self._refuse(resource, "cannot_coexist", message)

    def _follow(self, replaced: Resource, dependent: Resource) -> None:
        names = [
            name
            for name, found in dependent.references.items()
            if any(name_of(reference.address) == replaced.binding for reference in found)
            and (name,) not in dependent.declared.directives.ignore_changes
        ]
        # The stored values that these were resolved to belong to the resource that is going away.
        dependent.desired |= {name: _unresolved(dependent, name) for name in names}
        if isinstance(found := self._diffs[dependent], Missing):
            if forcing := set(filter(dependent.is_create_only, names)):
                self._is_guarded(dependent, forcing)
        elif names:
            self.alter(dependent, found.row, {name: forced_change(dependent, found.row, name) for name in names})
            self.changed[replaced].consumers.add(dependent.identity)

    def _is_guarded(self, resource: Resource, forcing: set[str]) -> bool:
        if guarded := resource.declared.directives.prevent_destroy:
            self._refuse(resource, "prevent_destroy", f"{_changing(forcing)} replaces it, but it has `prevent_destroy`")
        return guarded

    def _refuse(self, resource: Resource, code: str, message: str) -> None:
        self._notices.error(code, message, resource.subject)
        self._refused.add(resource)
        self.changed.pop(resource, None)


def _unresolved(resource: Resource, name: str) -> v.Value:
    """The attribute as it is written, and still with its default tags."""
    written, desired = resource.written[name], resource.desired.get(name, resource.written[name]).data
    if isinstance(written.data, v.Entries) and isinstance(desired, v.Entries):
        written = replace(written, data=v.entries(dict(desired.pairs()) | dict(written.data.pairs())))
    return normalise(written, resource.type_of(name))


def _changing(names: set[str]) -> str:
    return "changing " + " and ".join(f"`{name}`" for name in sorted(names))


def temporary_name(resource: Resource, row: Row) -> TemporaryName | None:
    """What the new resource is called while the old one still has its name."""
    attribute = resource.schema and resource.schema.unique_name
    wanted = resource.desired.get(attribute) if attribute and attribute not in resource.prefixes else None
    if not (attribute and wanted and isinstance(wanted.data, v.Text)) or wanted.secret:
        return None
    name = wanted.data.text
    if row.attributes.get(attribute, name) != name:
        return None
    return TemporaryName(attribute, name, f"{name}-{RANDOM_DIGITS}", not resource.is_create_only(attribute))
