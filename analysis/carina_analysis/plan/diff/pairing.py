"""Which part of a changed value was which before, and whether it differs.

This is decided on typed values, by the comparison that decides the plan. The result has only positions, so it holds no
secret and still fits the values once they have been masked.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from json import dumps

from carina_analysis.plan.diff.merge import Same, partners
from carina_analysis.plan.model import Change, Pair
from carina_analysis.plan.values.display import plain, shown_change
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.normal_values import part_type, shape_for
from carina_analysis.typesystem.values import Value

_MAX_COMPARISONS = 10_000
"""Past this, the items of two lists are paired only where they are spelled alike."""
_EMPTY = Value(v.entries({}))


class Pairing:
    """The pairing of values under one comparison. With `all_ordered`, the order of every list counts."""

    def __init__(self, same: Same, all_ordered: bool = False) -> None:
        self._same = same
        self._all_ordered = all_ordered

    def change(self, old: Value | None, new: Value | None, type_: t.Type) -> Change:
        """Two values that differ, as a plan shows them."""
        return shown_change(old, new, self.pairs(old, new, type_))

    def pairs(self, old: Value | None, new: Value | None, type_: t.Type) -> tuple[Pair, ...]:
        """The parts of two maps or two lists. Other values have none."""
        if old is None or new is None or old.secret or new.secret:
            return ()
        shape = shape_for(new.data, type_)
        if isinstance(old.data, v.Entries) and isinstance(new.data, v.Entries):
            return tuple(self._entries(old.data, new.data, shape))
        if isinstance(old.data, v.Items) and isinstance(new.data, v.Items):
            return tuple(self._items(old.data.parts, new.data.parts, shape))
        return ()

    def _pair(self, old: Sequence[Value], before: int, new: Sequence[Value], after: int, type_: t.Type) -> Pair:
        if self._same(new[after], old[before], type_):
            return Pair(before, after, is_same=True)
        return Pair(before, after, parts=self.pairs(old[before], new[after], type_))

    def _entries(self, old: v.Entries, new: v.Entries, shape: t.Type) -> Iterator[Pair]:
        before, after = ({name: place for place, name in enumerate(side.names)} for side in (old, new))
        for name in sorted(before | after):
            if name in before and name in after:
                yield self._pair(old.parts, before[name], new.parts, after[name], part_type(shape, name))
                continue
            part = new.parts[after[name]] if name in after else old.parts[before[name]]
            # A struct's field that has its type's zero is as good as absent.
            if not self._same(Value(v.entries({name: part})), _EMPTY, shape):
                yield Pair(before.get(name), after.get(name))

    def _items(self, old: Sequence[Value], new: Sequence[Value], shape: t.Type) -> Iterator[Pair]:
        element = part_type(shape, 0)
        before, after = self._classes(old, new, element)
        if self._all_ordered or (isinstance(shape, t.List) and shape.ordered):
            for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
                gone, added = range(start, end), range(new_start, new_end)
                if tag == "equal":
                    yield from (Pair(*places, is_same=True) for places in zip(gone, added, strict=True))
                else:
                    yield from self._edited(old, gone, new, added, element)
            return
        kept = _in_any_order(before, after)
        left = sorted(set(range(len(old))) - set(kept.values()))
        pairs = [Pair(place, new_place, is_same=True) for new_place, place in kept.items()]
        pairs += self._edited(old, left, new, [place for place in range(len(new)) if place not in kept], element)
        yield from sorted(pairs, key=lambda pair: -1 if pair.new is None else pair.new)

    def _classes(
        self, old: Sequence[Value], new: Sequence[Value], type_: t.Type
    ) -> tuple[list[Hashable], list[Hashable]]:
        """A key for each item of both lists. Items that have one key are equal."""
        before, after = list(map(_spelling, old)), list(map(_spelling, new))
        shared = set(before) & set(after)
        gone = [place for place, key in enumerate(before) if key not in shared]
        added = [place for place, key in enumerate(after) if key not in shared]
        if len(gone) * len(added) <= _MAX_COMPARISONS:
            # A value from `env` counts as equal to anything, so it chooses last.
            for place in sorted(added, key=lambda place: v.first_unknown(new[place]) is not None):
                equal = next((other for other in gone if self._same(new[place], old[other], type_)), None)
                if equal is not None:
                    gone.remove(equal)
                    after[place] = before[equal]
        return before, after

    def _edited(
        self, old: Sequence[Value], gone: Sequence[int], new: Sequence[Value], added: Sequence[int], type_: t.Type
    ) -> list[Pair]:
        """The pairs of items that have no equal: the removed ones first, then the changed and the added ones."""
        found: dict[int, int] = {}
        if len(gone) * len(added) <= _MAX_COMPARISONS:
            found = partners([new[place] for place in added], [old[place] for place in gone], type_, self._same)
        if len(gone) == len(added) == 1 and isinstance(new[added[0]].data, v.Entries | v.Items | v.Unknown):
            found = {0: 0}
        edits = {added[one]: self._pair(old, gone[other], new, added[one], type_) for one, other in found.items()}
        # An equal item that is out of its place has moved, which shows as a removal and an addition.
        edits = {place: pair for place, pair in edits.items() if not pair.is_same}
        taken = {pair.old for pair in edits.values()}
        removed = [Pair(place, None) for place in gone if place not in taken]
        return removed + [edits.get(place, Pair(None, place)) for place in added]


def _spelling(value: Value) -> Hashable:
    """What two known items share if they are written alike. Any other item gets a key of its own."""
    if v.first_unknown(value) or v.holds_secret(value):
        return object()
    return dumps(plain(value), sort_keys=True)


def _in_any_order(before: list[Hashable], after: list[Hashable]) -> dict[int, int]:
    """For each new item that has an equal, the place of that."""
    places: dict[Hashable, deque[int]] = defaultdict(deque)
    for place, key in enumerate(before):
        places[key].append(place)
    return {place: places[key].popleft() for place, key in enumerate(after) if places[key]}
