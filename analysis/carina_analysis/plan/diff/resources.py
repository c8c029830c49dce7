"""The comparison of one resource with its row. `effects.selection` turns the results into effects."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.plan.diff.create_only import create_only_part, has_create_only_field
from carina_analysis.plan.diff.keyed_lists import released_entries, written_entries
from carina_analysis.plan.diff.merge import merge, project
from carina_analysis.plan.diff.pairing import Pairing
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.model import Change, EntryRelease, NoticeCode
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.display import plain, shown_change
from carina_analysis.plan.values.symbols import is_external, name_of, references_in
from carina_analysis.semantics.api import from_stored
from carina_analysis.state.model import LEAF, UNRECORDED, Explicit, Fields, Row, StoredSecret
from carina_analysis.state.secrets import Comparison, compare_secret
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_step
from carina_analysis.typesystem.equality import equal, still_holds
from carina_analysis.typesystem.normal_values import normalise, part_type
from carina_analysis.typesystem.values import Value

DOUBTS: dict[NoticeCode, str] = {
    "input_unverified": "depends on `env` or `decrypt`, which only Carina evaluates",
    "secret_unverified": "holds a secret that cannot be compared with the state's hash",
}
"""Why a value may count as unchanged without having been compared."""


@dataclass(slots=True)
class Diff:
    """How a resource that exists differs from its row."""

    row: Row
    changes: dict[str, Change] = field(default_factory=dict)
    forced_by: set[str] = field(default_factory=set)
    """The changed attributes that cannot change in place."""
    releases: list[EntryRelease] = field(default_factory=list)


class _Sides(NamedTuple):
    """The two values of an attribute that has changed."""

    old: Value | None
    new: Value | None


def diff(resource: Resource, row: Row, notices: Notices) -> Diff:
    """Compare each attribute that is written now or was written at the last apply."""
    found = Diff(row)
    written = _written_before(resource, row)
    for name in sorted({*resource.desired, *(written or ())}):
        if not name.startswith("_") and (name,) not in resource.declared.directives.ignore_changes:
            _Attribute(resource, row, name, notices).compare(found)
    return found


def forced_diff(resource: Resource, row: Row, names: Iterable[str], replaced: Set[str], notices: Notices) -> Diff:
    """The diff of attributes that change whatever a comparison says, since they refer to one of `replaced`."""
    found = Diff(row)
    for name in names:
        _Attribute(resource, row, name, notices).force(found, replaced)
    return found


def ignored_paths(resource: Resource, row: Row) -> tuple[str, ...]:
    """The paths of `ignore_changes` at which the written value is known not to be the stored one."""
    found = []
    for name, *steps in resource.declared.directives.ignore_changes:
        desired, stored = resource.comparable.get(str(name)), _stored_value(resource, row, str(name))
        type_ = resource.type_of(str(name))
        for step in steps:
            desired, stored, type_ = _entry(desired, step), _entry(stored, step), part_type(t.unfold(type_), step)
        if desired and stored and _is_comparable(desired, stored) and not still_holds(desired, stored, type_):
            found.append(str(name) + "".join(map(show_step, steps)))
    return tuple(found)


def _entry(value: Value | None, step: v.Step) -> Value | None:
    if value is None or value.secret or not isinstance(value.data, v.Entries):
        return None
    return value.data.get(str(step))


def _is_comparable(*values: Value) -> bool:
    return not any(v.first_unknown(value) or v.holds_secret(value) for value in values)


def _is_same_provider_instance(resource: Resource, row: Row) -> bool:
    """Carina keeps what the user wrote under the whole address, so it is lost with a change of provider instance."""
    return row.address.provider_instance == resource.declared.directives.provider


def _written_before(resource: Resource, row: Row) -> Mapping[str, Explicit] | None:
    """The attributes that were written at the last apply, or None if the row does not say."""
    if _is_same_provider_instance(resource, row) and isinstance(row.explicit, Fields):
        return row.explicit.children
    return None


def _stored_value(resource: Resource, row: Row, name: str) -> Value | None:
    if name not in row.attributes:
        return Value(v.Unknown(t.Reason.AFTER_APPLY)) if name in row.missing else None
    type_ = resource.type_of(name)
    return normalise(from_stored(row.attributes[name], type_, v.SecretHash), type_)


def _is_removable(field: t.Field) -> bool:
    if field.removable is not None:
        return field.removable
    return field.mode is t.Mode.OPTIONAL and not field.create_only


def _with_stored_at(desired: Value, stored: Value, path: tuple[v.Step, ...]) -> Value:
    """The desired value with the stored one at a path."""
    if not path:
        return stored
    if not (isinstance(desired.data, v.Entries) and isinstance(stored.data, v.Entries)):
        return desired
    parts, name = dict(desired.data.pairs()), str(path[0])
    old = stored.data.get(name)
    if old is None and len(path) == 1:
        parts.pop(name, None)
    elif old and name in parts:
        parts[name] = _with_stored_at(parts[name], old, path[1:])
    return replace(desired, data=v.entries(parts))


def _resolved_where_kept(written: Value, resolved: Value, replaced: Set[str]) -> Value:
    """The written value, in which each part that refers to no replaced resource has its resolved value."""
    data, other = written.data, resolved.data
    if isinstance(data, v.Items) and isinstance(other, v.Items) and len(data.parts) == len(other.parts):
        counterparts = other.parts
    elif isinstance(data, v.Entries) and isinstance(other, v.Entries):
        counterparts = tuple(other.get(name) or part for name, part in data.pairs())
    else:
        is_kept = all(name_of(reference.address) not in replaced for reference in references_in(written))
        return resolved if is_kept and not isinstance(data, v.Items | v.Entries) else written
    parts = (_resolved_where_kept(a, b, replaced) for a, b in zip(data.parts, counterparts, strict=True))
    return replace(written, data=replace(data, parts=tuple(parts)))


class _Attribute:
    """The comparison of one attribute, where a side may be a hash or a value that only Carina can get."""

    __slots__ = ("_desired", "_field", "_name", "_notices", "_resource", "_row", "_stored", "_type")

    def __init__(self, resource: Resource, row: Row, name: str, notices: Notices) -> None:
        self._resource = resource
        self._row = row
        self._name = name
        self._notices = notices
        self._field = resource.field(name)
        self._type = resource.type_of(name)
        self._desired = resource.desired.get(name)
        self._stored = _stored_value(resource, row, name)

    def compare(self, found: Diff) -> None:
        """Add the attribute to the diff if it has changed."""
        self._desired = self._resource.comparable.get(self._name)
        written = _written_before(self._resource, self._row)
        node = LEAF if written is None else written.get(self._name)
        if self._field and (key := self._field.keyed_partial_update) and self._stored and node:
            if written is not None:
                found.releases += released_entries(self._resource, self._name, key, self._stored, node)
            if self._desired is None:
                return
            self._stored, node = written_entries(self._desired, key, self._stored, node)
        if sides := self._difference(node):
            self._record(sides, found, sides.new)

    def force(self, found: Diff, replaced: Set[str]) -> None:
        """Add the attribute to the diff without comparing it."""
        explicit = self._row.explicit
        node = explicit.children.get(self._name, LEAF) if isinstance(explicit, Fields) else LEAF
        sides = _Sides(self._stored and project(self._stored, node), self._desired)
        resolved = self._resource.comparable.get(self._name)
        self._record(sides, found, sides.new and resolved and _resolved_where_kept(sides.new, resolved, replaced))

    def _difference(self, node: Explicit | None) -> _Sides | None:
        """`node` says what was written of the attribute at the last apply. It is None if nothing was."""
        desired, stored, field = self._desired, self._stored, self._field
        if desired is None:
            is_removable = self._resource.schema is None or (field and _is_removable(field))
            return _Sides(stored, None) if stored and is_removable else None
        if stored is None or node is None:
            return None if field and field.write_only else _Sides(stored, desired)
        for name, *steps in self._resource.declared.directives.ignore_changes:
            if name == self._name:
                desired = _with_stored_at(desired, stored, tuple(steps))
        projected = project(stored, node)
        if self._same(desired, projected, self._type):
            return None
        if _is_same_provider_instance(self._resource, self._row):
            desired = merge(desired, projected, stored, node, self._type, self._same)
        return None if self._same(desired, projected, self._type) else _Sides(projected, desired)

    def _record(self, sides: _Sides, found: Diff, compared: Value | None) -> None:
        """`compared` stands for the new side when its parts are paired with the old one's."""
        pairs = Pairing(self._same).pairs(sides.old, compared, self._type)
        found.changes[self._name] = shown_change(*sides, pairs)
        if self._field and (self._field.create_only or self._changes_create_only_field(*sides)):
            found.forced_by.add(self._name)

    def _changes_create_only_field(self, old: Value | None, new: Value | None) -> bool:
        """Whether a create-only field inside the attribute differs. What the server chose for one does not count."""
        if not has_create_only_field(self._type):
            return False
        explicit = self._row.explicit
        node = explicit.children.get(self._name, UNRECORDED) if isinstance(explicit, Fields) else UNRECORDED
        if new and self._stored:
            old = self._stored
            new = merge(new, old, old, node, self._type, self._same)
        elif old:
            old = project(old, node)
        before, after = (side and create_only_part(side, self._type) for side in (old, new))
        if before and after:
            return not self._same(after, before, self._type)
        return bool(before or after)

    def _same(self, desired: Value, stored: Value, type_: t.Type) -> bool:
        return equal(desired, stored, type_, self._decide)

    def _decide(self, desired: Value, stored: Value) -> bool | None:
        """Whether two parts are equal, for those that the ordinary rules cannot compare. None for all others."""
        if is_external(desired):
            return self._assume_unchanged("input_unverified")
        if not desired.secret:
            return None
        if isinstance(desired.data, v.SecretHash):
            return desired.data == stored.data
        if unknown := v.first_unknown(desired):
            if unknown.reason is t.Reason.EXTERNAL_INPUT:
                return self._assume_unchanged("input_unverified")
            return unknown.reason is t.Reason.SECRET_HASH and self._assume_unchanged("secret_unverified")
        marker = stored.data.marker if isinstance(stored.data, v.SecretHash) else None
        known = marker if isinstance(marker, StoredSecret) else plain(stored)
        found = compare_secret(plain(desired), known, self._resource.address, self._name)
        if found is Comparison.CANNOT_TELL:
            return self._assume_unchanged("secret_unverified")
        return found is Comparison.SAME

    def _assume_unchanged(self, code: NoticeCode) -> bool:
        self._notices.warn(code, f"`{self._name}` {DOUBTS[code]}, so it counts as unchanged", self._resource.subject)
        return True
