"""Finding the row of a resource whose generated name has changed, so that an edit is not a delete and a create."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from msgspec.structs import replace

from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.inventory.entries import RANDOM_DIGITS, Resource
from carina_analysis.plan.inventory.rows import RowKey, Rows
from carina_analysis.plan.model import NoticeCode
from carina_analysis.plan.names.candidates import Candidates, RowSet
from carina_analysis.plan.names.generated import Namer, hashed_attributes
from carina_analysis.plan.names.identity import IdentityValues, known_value, written_values
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.values.hashes import is_hashed, similarity_of
from carina_analysis.plan.values.symbols import name_of
from carina_analysis.semantics.api import from_stored
from carina_analysis.state.model import Fields, Row
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.declared_identity import declared_identity
from carina_analysis.typesystem.equality import still_holds
from carina_analysis.typesystem.normal_values import normalise
from carina_analysis.typesystem.values import Value

UNKNOWN_INPUT = "depends on a value that only Carina has"


def restore_prefixed_names(resources: Iterable[Resource], rows: Rows) -> None:
    """Give each attribute that is generated from a prefix its stored value, while the prefix is the same."""
    for resource in resources:
        if resource.prefixes and (row := rows.of(resource)):
            for name, prefix in resource.prefixes.items():
                if row.prefixes.get(name) == prefix and isinstance(stored := row.attributes.get(name), str):
                    resource.written[name] = replace(resource.written[name], data=v.Text(stored))


def ambiguity_message(name: str, why: str, rivals: Iterable[str]) -> str:
    listed = ", ".join(f"`{rival}`" for rival in rivals)
    return f"the name of `{name}` {why}, and it could be any of {listed} in the state, so the plan leaves them all out"


class Reconciler:
    """The matching of resources that have no row with rows that no resource has.

    `claimed` is what state blocks address, which no guess may touch.
    """

    def __init__(self, resources: list[Resource], rows: Rows, claimed: set[RowKey], notices: Notices) -> None:
        self._rows = rows
        self._notices = notices
        owned = claimed | {resource.address.key for resource in resources}
        spare = defaultdict(list)
        for row in rows:
            if not (row.address.key in owned or row.unsettled or rows.is_withheld(row.address.identity)):
                spare[row.address.type_name].append(row)
        self._without_row = [
            resource
            for resource in resources
            if resource.declared.type_name in spare
            and not (resource.declared.read or resource.address.key in claimed or rows.of(resource))
        ]
        schemas = {resource.declared.type_name: resource.schema for resource in self._without_row}
        self._candidates = {name: Candidates(spare[name], schema) for name, schema in schemas.items()}

    def match_in_place(self, resources: Collection[Resource]) -> Steps[None]:
        """Match anonymous resources as the Carina does that shows no move for them."""
        for resource in sorted(self._anonymous(resources), key=lambda resource: resource.is_provisional):
            candidates = self._candidates[resource.declared.type_name]
            values = _with_fresh_names(resource, written_values(resource, self._rows))
            if resource.is_provisional:
                self._match_provisional(resource)
            elif values:
                matches = candidates.compare(values)
                if row := candidates.take(matches.full or matches.some_equal):
                    resource.identity = row.address.identity
            elif row := candidates.take(candidates.nearest(similarity_of(resource.identity))):
                self._rows.rename(row, replace(row.address, identity=resource.identity))
            yield

    def match_with_moves(self, resources: Collection[Resource]) -> Steps[None]:
        """Match anonymous resources as the Carina does that moves a row when an edit has changed its hash.

        The unedited ones choose first, so that an element put in front of a loop takes no other element's row.
        """
        for resource in self._anonymous(resources):
            if not resource.is_provisional:
                self._match_unedited(resource)
            yield
        for resource in sorted(self._anonymous(resources), key=lambda resource: resource.is_provisional):
            if resource.is_provisional:
                self._match_provisional(resource)
            else:
                self._match_edited(resource)
            yield

    def match_untyped(self, by_values: bool) -> Steps[None]:
        """Match anonymous resources that have no schema, once their references are resolved.

        Without `by_values` only those are matched whose names we cannot compute. With it, Carina is taken to have the
        schema that we lack, so that no name of ours is the stored one.
        """
        untyped = [each for each in self._without_row if not (each.schema or each.binding or self._rows.of(each))]
        if by_values:
            for is_exact in (True, False):
                for resource in untyped:
                    if not self._rows.of(resource):
                        self._match_by_all_values(resource, is_exact)
                    yield
        for resource in untyped:
            if resource.is_provisional and not self._rows.of(resource):
                self._match_provisional(resource)

    def match_named(self, namer: Namer, by_all_values: bool) -> Steps[None]:
        """Move to each resource that has been given a `let` the row that it had without one.

        Without `by_all_values` only create-only attributes that are plain strings are compared.
        """
        for resource in self._without_row:
            if not (resource.schema and resource.binding) or self._rows.of(resource):
                continue
            candidates = self._candidates[resource.declared.type_name]
            values = written_values(resource, self._rows if by_all_values else None)
            if not by_all_values:
                values = {path: text for path, text in values.items() if _is_plain_string(resource, path[0])}
                values = _with_fresh_names(resource, values)
            if values:
                chosen = candidates.compare(values).all_equal & candidates.hashed
            else:
                chosen = candidates.nearest(namer.similarity(resource))
            if row := candidates.take(chosen):
                self._rows.move_to(row, resource)
            yield

    def _anonymous(self, among: Collection[Resource]) -> list[Resource]:
        return [
            resource
            for resource in self._without_row
            if resource in among and resource.schema and not (resource.binding or self._rows.of(resource))
        ]

    def _match_unedited(self, resource: Resource) -> None:
        candidates, values = self._candidates[resource.declared.type_name], written_values(resource, self._rows)
        if values:
            chosen = candidates.compare(values).full
        else:
            rows = candidates.each(candidates.free & candidates.hashed)
            chosen = sum(bit for bit, row in rows if self._has_kept_its_name(resource, row))
        if row := candidates.take(chosen):
            self._adopt(resource, row)

    def _match_edited(self, resource: Resource) -> None:
        candidates, values = self._candidates[resource.declared.type_name], written_values(resource, self._rows)
        matches = candidates.compare(values)
        if resource.schema and declared_identity(resource.schema):
            # Another identity is another resource. But our hash of it is unconfirmed, so the values have to decide.
            fitting = candidates.free & candidates.hashed & ~matches.some_different
            self._take_or_withhold(resource, fitting, "row_ambiguous", "is a hash that only Carina can confirm")
            return
        by_values = matches.full or matches.some_equal
        chosen = by_values if values else candidates.nearest(similarity_of(resource.identity))
        if row := candidates.take(chosen):
            self._adopt(resource, row)

    def _match_provisional(self, resource: Resource) -> None:
        """Its name tells nothing, so it takes the one row that nothing known speaks against."""
        if self._rows.is_assumed:
            self._match_unedited(resource)
            return
        candidates = self._candidates[resource.declared.type_name]
        different = candidates.compare(written_values(resource, self._rows)).some_different
        fitting = candidates.free & candidates.hashed & ~different
        self._take_or_withhold(resource, fitting, "input_unverified", UNKNOWN_INPUT)

    def _match_by_all_values(self, resource: Resource, is_exact: bool) -> None:
        """Take the one row that has all the resource's known values, or if not `is_exact`, the most of them."""
        candidates = self._candidates[resource.declared.type_name]
        known = {name: value for name, value in resource.desired.items() if known_value(value, t.ANY, None)}
        by_count: dict[int, RowSet] = defaultdict(int)
        for bit, row in candidates.each(candidates.free & candidates.hashed):
            if _is_in_scope(row, resource):
                by_count[sum(_holds(row, name, value, t.ANY) for name, value in known.items())] |= bit
        count = len(known) if is_exact else max(filter(None, by_count), default=-1)
        if found := candidates.take(by_count[count]):
            resource.identity = found.address.identity

    def _take_or_withhold(self, resource: Resource, fitting: RowSet, code: NoticeCode, why: str) -> None:
        candidates = self._candidates[resource.declared.type_name]
        if row := candidates.take(fitting):
            resource.identity = row.address.identity
        elif fitting and not self._rows.is_assumed:
            rivals = [row.address.identity for _, row in candidates.each(fitting)]
            self._rows.withheld |= {resource.identity, *rivals}
            self._notices.warn(code, ambiguity_message(resource.identity, why, rivals), resource.subject)

    def _adopt(self, resource: Resource, row: Row) -> None:
        if self._has_kept_its_name(resource, row):
            resource.identity = row.address.identity
        else:
            self._rows.move_to(row, resource)

    def _has_kept_its_name(self, resource: Resource, row: Row) -> bool:
        """Whether nothing that goes into the hash was edited. Then it is our hash that differs, not Carina's."""
        if not (is_hashed(row.address.identity) and _is_in_scope(row, resource)):
            return False
        if resource.schema and declared_identity(resource.schema):
            return True
        exact = hashed_attributes(resource)
        if isinstance(row.explicit, Fields):
            removed = row.explicit.children.keys() - resource.written.keys()
            if any(resource.is_create_only(name) or not (exact or name == "tags") for name in removed):
                return False
        return all(self._is_unedited(resource, row, name) for name in exact or resource.written)

    def _is_unedited(self, resource: Resource, row: Row, name: str) -> bool:
        if name in resource.prefixes:
            return row.prefixes.get(name) == resource.prefixes[name]
        field = resource.field(name)
        if name in row.name_overrides or (field and field.write_only and name not in row.attributes):
            return True
        value = known_value(resource.written[name], resource.type_of(name), self._rows)
        return name in row.attributes if value is None else _holds(row, name, value, resource.type_of(name))


def _holds(row: Row, name: str, value: Value, type_: t.Type) -> bool:
    if name not in row.attributes:
        return False
    return still_holds(normalise(value, type_), normalise(from_stored(row.attributes[name], type_), type_), type_)


def _with_fresh_names(resource: Resource, values: IdentityValues) -> IdentityValues:
    """The values as the older Carina compares them: a name from a prefix is newly drawn, and so equals no row's."""
    return {path: RANDOM_DIGITS if path[0] in resource.prefixes else text for path, text in values.items()}


def _is_in_scope(row: Row, resource: Resource) -> bool:
    return row.address.identity.rpartition(".")[0] == name_of(resource.scope.path)


def _is_plain_string(resource: Resource, name: str) -> bool:
    return name in resource.written and isinstance(resource.written[name].data, v.Text)
