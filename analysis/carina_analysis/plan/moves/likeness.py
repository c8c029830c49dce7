"""What the values of a resource and of a row say about their being one resource."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from carina_analysis.plan.diff.resources import Diff, diff
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.names.identity import comparable_text
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.hashes import snake
from carina_analysis.semantics.api import from_stored
from carina_analysis.state.model import Fields, Row
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.declared_identity import declared_identity
from carina_analysis.typesystem.values import Value


@lru_cache(maxsize=1024)
def name_attributes(type_name: str, schema: t.ResourceType | None) -> frozenset[str]:
    """The attributes that may hold the physical name of a resource of this type."""
    return frozenset(filter(None, ["name", _own_name(type_name), schema.unique_name if schema else None]))


def _own_name(type_name: str) -> str:
    return f"{snake(type_name.rpartition('.')[2])}_name"


@lru_cache(maxsize=1024)
def identifying_attributes(type_name: str, schema: t.ResourceType | None) -> frozenset[str]:
    """The physical name, the declared identity and the create-only attributes."""
    names = name_attributes(type_name, schema)
    if schema is None:
        return names
    fixed = [field.name for field in schema.body.fields if field.create_only or field.names_resource]
    return names.union(fixed, (path[0] for path in declared_identity(schema) if len(path) == 1))


class Likeness:
    """The comparison of one resource, whose references are resolved, with the rows of its type."""

    def __init__(self, resource: Resource) -> None:
        self._identifying = identifying_attributes(resource.declared.type_name, resource.schema)
        # A secret's hash holds the resource's name, so it tells nothing of a row under another name.
        self._secrets = {name for name, value in resource.desired.items() if v.holds_secret(value)} - self._identifying
        self.resource = replace(
            resource,
            comparable={name: value for name, value in resource.comparable.items() if name not in self._secrets},
        )
        self.evidence = {
            name: value
            for name, value in resource.comparable.items()
            if name in self._identifying and self._is_known(name, value)
        }
        """The identifying values that a row can confirm."""
        self._diffs: dict[str, Diff] = {}

    @property
    def physical_name(self) -> dict[str, Value]:
        """The attribute whose value no other resource of the type may have, if that value is known."""
        resource = self.resource
        unique = (resource.schema and resource.schema.unique_name) or _own_name(resource.declared.type_name)
        return {
            name: value for name, value in self.evidence.items() if name == unique and isinstance(value.data, v.Text)
        }

    def fits(self, row: Row) -> bool:
        """Whether no identifying value differs, and the resource could take the row without being replaced."""
        if row.address.provider_instance != self.resource.declared.directives.provider:
            return False
        written = row.explicit.children.keys() if isinstance(row.explicit, Fields) else set[str]()
        dropped = written - self.resource.desired.keys()
        found = self._diff(row)
        return not (found.forced_by - self._secrets) and self._identifying.isdisjoint([*dropped, *found.changes])

    def is_confirmed_by(self, row: Row) -> bool:
        """Whether the row fits, and has at least one of the identifying values."""
        return not self.evidence.keys().isdisjoint(row.attributes) and self.fits(row)

    def is_unchanged_from(self, row: Row) -> bool:
        return self.fits(row) and self._diff(row).changes.keys() <= self._secrets

    def has_parents_of(self, row: Row) -> bool:
        """Whether the two agree in the provider instance and in each create-only reference, which may scope a name."""
        is_same_provider = row.address.provider_instance == self.resource.declared.directives.provider
        return is_same_provider and self.resource.references.keys().isdisjoint(self._diff(row).forced_by)

    def _is_known(self, name: str, value: Value) -> bool:
        field = self.resource.field(name)
        is_unread = name in self.resource.prefixes or bool(field and field.write_only)
        return not (is_unread or v.first_unknown(value) or v.holds_secret(value))

    def _diff(self, row: Row) -> Diff:
        if row.address.identity not in self._diffs:
            self._diffs[row.address.identity] = diff(self.resource, row, Notices())
        return self._diffs[row.address.identity]


class RowIndex:
    """The rows of one type, by each scalar among their identifying values."""

    def __init__(self, rows: Iterable[Row], like: Resource) -> None:
        self._like = like
        self._rows = list(rows)
        self._by_value: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
        names = identifying_attributes(like.declared.type_name, like.schema)
        for row in self._rows:
            stored = {name: row.attributes[name] for name in names if name in row.attributes}
            stored |= {name: each.original_value for name, each in row.name_overrides.items() if each.original_value}
            for key in self._keys({name: from_stored(value, like.type_of(name)) for name, value in stored.items()}):
                self._by_value[key].append(row)

    def having(self, values: Mapping[str, Value]) -> list[Row]:
        """A short list that holds all the rows with these values."""
        return min((self._by_value.get(key, []) for key in self._keys(values)), key=len, default=self._rows)

    def _keys(self, values: Mapping[str, Value]) -> Iterator[tuple[str, str]]:
        for name, value in values.items():
            if isinstance(value.data, v.Text | v.Integer):
                yield name, comparable_text(value, self._like.type_of(name))
