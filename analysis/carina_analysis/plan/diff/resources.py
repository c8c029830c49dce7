"""One resource against its row. The result is a verdict; `selecting` turns verdicts into effects."""

from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from carina_analysis.plan.diff.merge import merge, project
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.model import Change
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.display import plain, shown_change
from carina_analysis.plan.values.symbols import is_external
from carina_analysis.semantics.api import from_stored
from carina_analysis.state.model import LEAF, Fields, Row, StoredSecret
from carina_analysis.state.secrets import Comparison, compare_secret
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.equality import equal
from carina_analysis.typesystem.normal_values import normalise
from carina_analysis.typesystem.values import Value


class Missing(NamedTuple):
    """It does not exist yet."""


class Unchanged(NamedTuple):
    row: Row


class Changed(NamedTuple):
    row: Row
    changes: dict[str, Change]


Diff: TypeAlias = Missing | Unchanged | Changed


def diff(resource: Resource, row: Row | None, notices: Notices) -> Diff:
    if row is None:
        return Missing()
    # Carina keeps what the user wrote under the whole address, so it is lost with a change of provider instance.
    remembered = row.address.provider_instance == resource.declared.directives.provider
    written = row.explicit.children if remembered and isinstance(row.explicit, Fields) else None
    changes = {}
    for name in sorted({*resource.desired, *(written or ())}):
        if name.startswith("_") or (name,) in resource.declared.directives.ignore_changes:
            continue
        desired, stored, field = resource.desired.get(name), _stored_value(resource, row, name), resource.field(name)
        if desired is None:
            if stored and (resource.schema is None or (field and _is_removable(field))):
                changes[name] = shown_change(stored, None)
        elif stored is None or (written is not None and name not in written):
            if not (field and field.write_only):
                changes[name] = shown_change(stored, desired)
        else:
            for path in resource.declared.directives.ignore_changes:
                desired = _ignoring(desired, stored, path[1:]) if path[0] == name else desired
            same, type_ = _Comparer(resource, name, notices).same, resource.type_of(name)
            projected = project(stored, node := written[name] if written else LEAF)
            if not same(desired, projected, type_):
                merged = merge(desired, projected, stored, node, type_, same) if remembered else desired
                if not same(merged, projected, type_):
                    changes[name] = shown_change(projected, merged)
    return Changed(row, changes) if changes else Unchanged(row)


def forced_change(resource: Resource, row: Row, name: str) -> Change:
    """For an attribute that changes whatever a comparison says."""
    stored = _stored_value(resource, row, name)
    node = row.explicit.children.get(name, LEAF) if isinstance(row.explicit, Fields) else LEAF
    return shown_change(stored and project(stored, node), resource.desired[name])


def _stored_value(resource: Resource, row: Row, name: str) -> Value | None:
    if name not in row.attributes:
        return Value(v.Unknown(t.Reason.AFTER_APPLY)) if name in row.missing else None
    type_ = resource.type_of(name)
    return normalise(from_stored(row.attributes[name], type_, v.SecretHash), type_)


def _is_removable(field: t.Field) -> bool:
    return field.mode is t.Mode.OPTIONAL and not field.create_only if field.removable is None else field.removable


def _ignoring(desired: Value, stored: Value, path: tuple[v.Step, ...]) -> Value:
    """The desired value with the stored one at a path."""
    if not path:
        return stored
    if not (isinstance(desired.data, v.Entries) and isinstance(stored.data, v.Entries)):
        return desired
    parts, name = dict(desired.data.pairs()), str(path[0])
    if (old := stored.data.get(name)) is None:
        parts = {key: part for key, part in parts.items() if key != name or path[1:]}
    elif name in parts:
        parts[name] = _ignoring(parts[name], old, path[1:])
    return replace(desired, data=v.entries(parts))


class _Comparer:
    """Equality within one attribute, where one side may be a hash or a value that only Carina can get."""

    def __init__(self, resource: Resource, attribute: str, notices: Notices) -> None:
        self._resource = resource
        self._attribute = attribute
        self._notices = notices

    def same(self, desired: Value, stored: Value, type_: t.Type) -> bool:
        return equal(desired, stored, type_, self._decide)

    def _decide(self, desired: Value, stored: Value) -> bool | None:
        if is_external(desired):
            return self._assume("input_unverified", "depends on `env` or `decrypt`, which only Carina evaluates")
        if not desired.secret:
            return None
        if isinstance(desired.data, v.SecretHash):
            return desired.data == stored.data
        if unknown := v.first_unknown(desired):
            if unknown.reason is t.Reason.EXTERNAL_INPUT:
                return self._decide(Value(unknown), stored)
            return unknown.reason is t.Reason.SECRET_HASH and self._assume_secret()
        marker = stored.data.marker if isinstance(stored.data, v.SecretHash) else None
        known = marker if isinstance(marker, StoredSecret) else plain(stored)
        found = compare_secret(plain(desired), known, self._resource.address, self._attribute)
        return self._assume_secret() if found is Comparison.CANNOT_TELL else found is Comparison.SAME

    def _assume_secret(self) -> bool:
        return self._assume("secret_unverified", "holds a secret that cannot be compared with the state's hash")

    def _assume(self, code: str, why: str) -> bool:
        self._notices.warn(code, f"`{self._attribute}` {why}, so it counts as unchanged", self._resource.subject)
        return True
