"""Pairing the resources that a plan creates or replaces with the rows that it gives up.

A resource is compared as if those that it refers to had already moved, so one match leads to the next.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from carina_analysis.plan.assumed.placeholders import Placeholders
from carina_analysis.plan.inputs import PlanStates, Steps
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.inventory.entries import Resource
from carina_analysis.plan.inventory.rows import RowKey, Rows
from carina_analysis.plan.moves.kinship import Kinship, Name
from carina_analysis.plan.moves.likeness import Likeness, RowIndex
from carina_analysis.plan.resolve.desired_state import resolve_desired_state
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.values.hashes import is_hashed
from carina_analysis.state.address import steps_of
from carina_analysis.state.model import EMPTY, Row

_MOST_COMPARED = 32
"""Among more rows that are alike, only names decide."""
_MOST_ROUNDS = 4
_Wishes: TypeAlias = dict[Likeness, list[Row]]
"""The rows that each resource may be."""


class Match(NamedTuple):
    """A resource, and the row that it is. If there is doubt, all the rows that it may be."""

    resource: Resource
    rows: list[Row]
    is_certain: bool


class _SupposedRows(Rows):
    """The rows as they would be after the moves that have been found."""

    def __init__(self, actual: Rows, seekers: Iterable[Resource]) -> None:
        super().__init__(EMPTY, actual.is_assumed)
        self.withheld = actual.withheld
        self.given: dict[RowKey, Row | None] = {resource.address.key: None for resource in seekers}
        self._actual = actual

    def of(self, resource: Resource) -> Row | None:
        return self.given.get(resource.address.key, self._actual.of(resource))

    def stored_name(self, resource: Resource) -> str | None:
        row = self.of(resource)
        return self._actual.name_as_read(row) if row else None


class Matcher:
    """Finds the rows of the resources that have none, or that cannot keep the one under their name."""

    def __init__(
        self, inventory: Inventory, rows: Rows, states: PlanStates, is_wanted: Callable[[Resource, Row], bool]
    ) -> None:
        self._inventory = inventory
        self._rows = rows
        self._states = states
        self._is_wanted = is_wanted
        self._kinship = Kinship(inventory)
        self._free: dict[tuple[str, Name], Row] = {}
        self._hashed: defaultdict[tuple[str, Name], list[Row]] = defaultdict(list)
        """The rows with hashed names, by their type and module instance."""
        self._indexes: dict[str, RowIndex] = {}

    def match(
        self, resources: list[Resource], unsettled: Collection[Resource], orphans: list[Row]
    ) -> Steps[list[Match]]:
        """`resources` are those that may move, each after its dependencies. `unsettled` are created or replaced."""
        matches: list[Match] = []
        for _ in range(_MOST_ROUNDS):
            seekers = [each for each in resources if each in unsettled or self._is_shifted(each)]
            self._offer([*orphans, *filter(None, map(self._rows.existing, seekers))], seekers)
            matches = yield from self._round(_by_depth(resources, set(seekers)), _SupposedRows(self._rows, seekers))
            certain = [
                (match.rows[0].address.identity, match.resource.identity) for match in matches if match.is_certain
            ]
            if not sum(self._kinship.learn(steps_of(old), steps_of(new)) for old, new in certain):
                break
        return matches

    def _is_shifted(self, resource: Resource) -> bool:
        return bool(self._kinship.shifted) and self._kinship.is_shifted(steps_of(resource.identity))

    def _offer(self, rows: list[Row], seekers: list[Resource]) -> None:
        self._free = {_key(row): row for row in rows}
        self._hashed.clear()
        by_type = defaultdict(list)
        for (type_name, name), row in self._free.items():
            by_type[type_name].append(row)
            if is_hashed(name[-1]):
                self._hashed[type_name, name[:-1]].append(row)
        examples = {each.declared.type_name: each for each in seekers}
        self._indexes = {type_name: RowIndex(by_type[type_name], each) for type_name, each in examples.items()}

    def _round(self, levels: list[list[Resource]], supposed: _SupposedRows) -> Steps[list[Match]]:
        resolver = ReferenceResolver(self._inventory, supposed, self._states)
        marks = Placeholders(self._inventory, supposed, self._states, resolver) if self._states.is_assumed else None
        matches: list[Match] = []
        for level in levels:
            copies = [replace(resource) for resource in level]
            yield from resolve_desired_state(copies, self._inventory, supposed, resolver, marks)
            seekers = []
            for likeness in map(Likeness, copies):
                own = self._rows.existing(likeness.resource)
                if own and self._is_free(own) and not self._is_shifted(likeness.resource) and likeness.fits(own):
                    self._give(own, likeness, supposed)
                else:
                    seekers.append(likeness)
                yield
            matches += yield from self._settle(seekers, supposed)
        left = (match if match.is_certain else self._without_taken(match) for match in matches)
        return [match for match in left if match.rows]

    def _settle(self, seekers: list[Likeness], supposed: _SupposedRows) -> Steps[list[Match]]:
        """Give out each row that is the best for one resource, if that resource is also the best for it."""
        wishes: _Wishes = {}
        crowded: _Wishes = {}
        for likeness in seekers:
            rows = [row for row in self._candidates(likeness) if self._is_wanted(likeness.resource, row)]
            if len(rows) < _MOST_COMPARED or any(self._is_kin(likeness, row) for row in rows):
                wishes[likeness] = rows
            else:
                crowded[likeness] = rows  # It has more candidates than these, so the last one left proves nothing.
            yield
        matches = []
        while pairs := (yield from self._mutual_bests(wishes)):
            for likeness, row in pairs:
                self._give(row, likeness, supposed)
                del wishes[likeness]
                if row.address.identity != likeness.resource.identity:
                    matches.append(Match(likeness.resource, [row], is_certain=True))
            wishes = {likeness: list(filter(self._is_free, rows)) for likeness, rows in wishes.items()}
        left = (wishes | crowded).items()
        return matches + [Match(each.resource, rows, is_certain=False) for each, rows in left if each.evidence]

    def _mutual_bests(self, wishes: _Wishes) -> Steps[list[tuple[Likeness, Row]]]:
        seekers = Counter(likeness.resource.declared.type_name for likeness, rows in wishes.items() if rows)
        wished = Counter(address.type_name for address in {row.address for rows in wishes.values() for row in rows})
        bests, ranks_of_row = [], defaultdict(list)
        for likeness, rows in wishes.items():
            type_name = likeness.resource.declared.type_name
            ranks = [self._rank(likeness, row, seekers[type_name] == wished[type_name]) for row in rows]
            for rank, row in zip(ranks, rows, strict=True):
                ranks_of_row[row.address].append(rank)
            bests += [(likeness, row, rank) for rank, row in zip(ranks, rows, strict=True) if _is_best(rank, ranks)]
            yield
        return [(likeness, row) for likeness, row, rank in bests if _is_best(rank, ranks_of_row[row.address])]

    def _rank(self, likeness: Likeness, row: Row, all_have_moved: bool) -> tuple[bool, ...]:
        """What speaks for a pair among others with the same identifying values, the strongest first."""
        old, new = steps_of(row.address.identity), steps_of(likeness.resource.identity)
        return (
            all_have_moved and likeness.is_unchanged_from(row),
            old in self._kinship.like_neighbours(new),
            old == self._kinship.numbered(new),
            old[-1] == new[-1],
        )

    def _is_kin(self, likeness: Likeness, row: Row) -> bool:
        return any(self._rank(likeness, row, all_have_moved=False))

    def _candidates(self, likeness: Likeness) -> list[Row]:
        """The rows that it may be: by its values or, if those say nothing, by its name."""
        resource = likeness.resource
        type_name, name = resource.declared.type_name, steps_of(resource.identity)
        by_neighbours = self._named(type_name, self._kinship.like_neighbours(name))
        by_number = self._named(type_name, [self._kinship.numbered(name)])
        if likeness.evidence:
            rows = self._indexes[type_name].having(likeness.evidence)
            if len(rows) > _MOST_COMPARED and (
                kin := list(filter(likeness.is_confirmed_by, by_neighbours or by_number))
            ):
                return kin
            alike = (row for row in rows if self._is_free(row) and likeness.is_confirmed_by(row))
            return _first_few(alike) or self._namesakes(likeness)
        if rows := list(filter(likeness.fits, by_neighbours)):
            return rows
        if is_hashed(name[-1]):
            scopes = [*self._kinship.like_neighbours(name[:-1]), self._kinship.numbered(name[:-1])]
            by_number = [row for scope in set(scopes) - {name[:-1]} for row in self._hashed[type_name, scope]]
        return _first_few(row for row in by_number if self._is_free(row) and likeness.is_unchanged_from(row))

    def _namesakes(self, likeness: Likeness) -> list[Row]:
        """The orphans that have its physical name, although another create-only value differs."""
        resource = likeness.resource
        if self._rows.existing(resource) or not (name := likeness.physical_name):
            return []
        rows = self._indexes[resource.declared.type_name].having(name)
        return _first_few(row for row in rows if self._is_free(row) and likeness.has_parents_of(row))

    def _named(self, type_name: str, names: list[Name]) -> list[Row]:
        return [row for name in names if (row := self._free.get((type_name, name)))]

    def _is_free(self, row: Row) -> bool:
        return _key(row) in self._free

    def _give(self, row: Row, likeness: Likeness, supposed: _SupposedRows) -> None:
        supposed.given[likeness.resource.address.key] = self._free.pop(_key(row))

    def _without_taken(self, match: Match) -> Match:
        return match._replace(rows=list(filter(self._is_free, match.rows)))


def _key(row: Row) -> tuple[str, Name]:
    return row.address.type_name, steps_of(row.address.identity)


def _is_best(rank: tuple[bool, ...], ranks: list[tuple[bool, ...]]) -> bool:
    return rank == max(ranks) and ranks.count(rank) == 1


def _first_few(rows: Iterator[Row]) -> list[Row]:
    return [row for _, row in zip(range(_MOST_COMPARED), rows, strict=False)]


def _by_depth(resources: list[Resource], seekers: set[Resource]) -> list[list[Resource]]:
    """The seekers in groups, each of which depends only on earlier ones."""
    depths: dict[str, int] = {}
    levels = defaultdict(list)
    for resource in resources:
        depth = depths[resource.identity] = 1 + max((depths.get(name, 0) for name in resource.dependencies), default=0)
        if resource in seekers:
            levels[depth].append(resource)
    return [levels[depth] for depth in sorted(levels)]
