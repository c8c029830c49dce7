"""Which resources are replaced, whether the new or the old one comes first, and which dependents have to follow."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from carina_analysis.plan.diff.resources import Diff, forced_diff
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.entries import RANDOM_DIGITS, Resource
from carina_analysis.plan.model import Change, NoticeCode, TemporaryName
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.symbols import name_of
from carina_analysis.state.model import Row
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.normal_values import normalise
from carina_analysis.typesystem.types import Coexistence

HOW_TO_UNPROTECT = "its type is protected by default; only `prevent_destroy = false` lifts that"


@dataclass
class PlannedChange:
    """What is to happen to a resource that exists: a replacement if anything forces one, or else an update."""

    row: Row
    changes: dict[str, Change] = field(default_factory=dict)
    forced_by: set[str] = field(default_factory=set)
    create_first: bool = False
    consumers: set[str] = field(default_factory=set)


class Cascade:
    """The changes of the resources that exist, as replacements spread to the resources that refer to them.

    `diffs` has None for a resource that does not exist yet.
    """

    def __init__(self, diffs: Mapping[Resource, Diff | None], notices: Notices) -> None:
        self.changed: dict[Resource, PlannedChange] = {}
        self.refused: set[Resource] = set()
        """The resources whose replacement is an error. They get no effect."""
        self._diffs = diffs
        self._notices = notices
        self._newly_replaced: list[Resource] = []
        self._replaced_names: set[str] = set()

    def run(self) -> Steps[None]:
        for resource, found in self._diffs.items():
            if found and found.changes:
                self._change(resource, found)
        if not self._newly_replaced:
            return
        dependents: dict[str | None, list[Resource]] = defaultdict(list)
        for resource in self._diffs:
            for name in resource.dependencies:
                dependents[name].append(resource)
            yield
        while self._newly_replaced:
            replaced, self._newly_replaced = self._newly_replaced, []
            for resource in replaced:
                self._choose_order(resource, dependents[resource.binding])
            for resource in filter(self.changed.__contains__, replaced):
                for dependent in dependents[resource.binding]:
                    self._follow(resource, dependent)
                    yield

    def _change(self, resource: Resource, found: Diff) -> None:
        if resource in self.refused:
            return
        if found.forced_by and resource.is_protected:
            self._refuse_protected(resource, found.forced_by)
            return
        change = self.changed.setdefault(resource, PlannedChange(found.row))
        if found.forced_by and not change.forced_by:
            self._newly_replaced.append(resource)
            if resource.has_unknown_protection:
                message = "its `prevent_destroy` depends on a value that only Carina has, so Carina may refuse this"
                self._notices.warn("input_unverified", message, resource.subject)
        change.changes |= found.changes
        change.forced_by |= found.forced_by

    def _choose_order(self, resource: Resource, dependents: list[Resource]) -> None:
        """The new one comes first if the directive asks for that, or if anything depends on the resource."""
        is_asked_for = resource.declared.directives.create_before_destroy
        if resource in self.refused or not (is_asked_for or dependents):
            return
        change, schema = self.changed[resource], resource.schema
        change.create_first = True
        if schema is None or schema.unique_name or schema.coexistence is Coexistence.YES:
            return
        why = "it has `create_before_destroy`" if is_asked_for else f"`{dependents[0].identity}` depends on it"
        situation = f"{_changing(change.forced_by)} replaces it, and since {why} the new one must come first"
        if schema.coexistence is Coexistence.NO:
            self._refuse(resource, "cannot_coexist", f"{situation}, but two of this type cannot exist at once")
        else:
            message = f"{situation}; it is not known whether two of this type can exist at once, so Carina may refuse"
            self._notices.warn("coexistence_unknown", message, resource.subject)

    def _follow(self, replaced: Resource, dependent: Resource) -> None:
        """Change the attributes of a dependent that refer to a replaced resource."""
        self._replaced_names.add(replaced.binding or "")
        names = [
            name
            for name, references in dependent.references.items()
            if any(name_of(reference.address) == replaced.binding for reference in references)
            and (name,) not in dependent.declared.directives.ignore_changes
        ]
        # The stored values that these were resolved to belong to the resource that is going away.
        dependent.desired = dependent.desired | {name: _unresolved(dependent, name) for name in names}
        if (found := self._diffs[dependent]) is None:
            # Carina heeds the directive here although there is nothing to destroy yet.
            forcing = set(filter(dependent.is_create_only, names))
            if forcing and dependent.declared.directives.prevent_destroy:
                self._refuse_protected(dependent, forcing)
        elif names:
            self._change(dependent, forced_diff(dependent, found.row, names, self._replaced_names, self._notices))
            self.changed[replaced].consumers.add(dependent.identity)

    def _refuse_protected(self, resource: Resource, forcing: set[str]) -> None:
        why = "it has `prevent_destroy`" if resource.declared.directives.prevent_destroy else HOW_TO_UNPROTECT
        self._refuse(resource, "prevent_destroy", f"{_changing(forcing)} replaces it, but {why}")

    def _refuse(self, resource: Resource, code: NoticeCode, message: str) -> None:
        self._notices.error(code, message, resource.subject)
        self.refused.add(resource)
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
    if not attribute or attribute in resource.prefixes:
        return None
    wanted = resource.desired.get(attribute)
    if wanted is None or wanted.secret or not isinstance(wanted.data, v.Text):
        return None
    name = wanted.data.text
    if row.attributes.get(attribute, name) != name:
        return None
    return TemporaryName(attribute, name, f"{name}-{RANDOM_DIGITS}", not resource.is_create_only(attribute))
