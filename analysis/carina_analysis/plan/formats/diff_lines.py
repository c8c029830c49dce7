"""The diff that every format shows: the lines for a value, or for how one changes."""

import json
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import Literal, TypeAlias, assert_never

from msgspec import Struct
from msgspec.structs import replace

from carina_analysis.plan import model as m
from carina_analysis.plan.formats.details import inline, is_map, key_text
from carina_analysis.typesystem.display import plural

Mark: TypeAlias = Literal["plain", "context", "fold", "add", "remove", "change"]

_MAX_WIDTH = 80
_CONTEXT_LINES = 3
_CONTEXT_FIELDS = 2
_CONTEXT_CHARACTERS = 24
_NAMING_WORDS = ("sid", "name", "key", "id")
"""The endings of the fields that tell a reader which item of a list this is, the best first."""


class DiffLine(Struct, frozen=True, omit_defaults=True):
    """One line of a diff. The lines after it that are deeper are its parts."""

    mark: Mark
    depth: int
    label: str = ""
    """A name and its colon, or the position of an item."""
    text: str = ""
    old: str = ""
    """For a `change`, what `text` takes the place of."""
    note: str = ""
    forces_replacement: bool = False
    is_unknown: bool = False
    """Whether `text` is an expression whose value the plan does not have."""


def effect_diff(effect: m.Effect) -> list[DiffLine]:
    """What an effect changes, or else the values that it sets or loses."""
    match effect:
        case m.Create(replacement=m.Replacement() as replacement):
            unchanged = len(effect.attributes.keys() - effect.changes.keys())
            return [*_changes(effect.changes, replacement.forced_by), *_fold(unchanged, "attribute", 0)]
        case m.Update():
            return [*_changes(effect.changes, ()), *_fold(effect.unchanged, "attribute", 0)]
        case m.StateUpdate():
            return list(_changes(effect.changes, ()))
        case m.EntryRelease():
            return list(_value(f"{effect.attribute}[{inline(effect.key)}]:", effect.attributes, "plain", 0))
        case m.Create() | m.Delete() | m.Read() | m.DeferredCreate() | m.DeferredReplace():
            return [line for name, part in effect.attributes.items() for line in _value(f"{name}:", part, "plain", 0)]
        case m.Wait() | m.Import() | m.Remove() | m.Move():
            return []
        case _:
            assert_never(effect)


def export_diff(export: m.ExportChange) -> list[DiffLine]:
    return list(_changes({export.name: export.change}, ()))


def _changes(changes: dict[str, m.Change], forcing: tuple[str, ...]) -> Iterator[DiffLine]:
    for name, change in changes.items():
        if change.old is None:
            lines = _value(f"{name}:", change.new, "add", 0)
        elif change.new is None:
            lines = _value(f"{name}:", change.old, "remove", 0)
        else:
            lines = _difference(f"{name}:", change.old, change.new, change.pairs, 0)
        yield replace(next(lines), forces_replacement=name in forcing)
        yield from lines


def _value(label: str, value: m.PlanValue, mark: Mark, depth: int) -> Iterator[DiffLine]:
    if is_map(value) and value:
        parts = [(f"{key_text(name)}:", part) for name, part in sorted(value.items())]
    elif isinstance(value, list) and (any(map(is_map, value)) or len(inline(value)) > _MAX_WIDTH):
        parts = [(_item_label(place, part), part) for place, part in enumerate(value)]
    else:
        yield DiffLine(mark, depth, label, inline(value), is_unknown=_is_unknown(value))
        return
    yield DiffLine(mark, depth, label)
    for inner, part in parts:
        yield from _value(inner, part, mark, depth + 1)


def _item_label(place: int, item: m.PlanValue) -> str:
    return f"[{place}]" if is_map(item) or isinstance(item, list) else ""


def _difference(
    label: str, old: m.PlanValue, new: m.PlanValue, pairs: Sequence[m.Pair], depth: int
) -> Iterator[DiffLine]:
    has_changed_part = not all(pair.is_same for pair in pairs)
    if has_changed_part and is_map(old) and is_map(new):
        yield DiffLine("plain", depth, label)
        yield from _entries(list(old.items()), list(new.items()), pairs, depth + 1, is_item=label.startswith("["))
    elif has_changed_part and isinstance(old, list) and isinstance(new, list):
        yield DiffLine("plain", depth, label)
        yield from _items(old, new, pairs, depth + 1)
    elif (pairs and not has_changed_part) or (isinstance(new, str) and old == new):
        yield DiffLine("change", depth, label, note="written again, with the same value")
    elif _is_unknown(new) and old == new:
        yield DiffLine("change", depth, label, inline(new), note="gets a new value")
    elif isinstance(old, str) and isinstance(new, str):
        yield from _texts(label, old, new, depth)
    else:
        yield DiffLine("change", depth, label, inline(new), inline(old), is_unknown=_is_unknown(new))


def _is_unknown(value: m.PlanValue) -> bool:
    return isinstance(value, dict) and "$unknown" in value


def _entries(
    old: list[tuple[str, m.PlanValue]],
    new: list[tuple[str, m.PlanValue]],
    pairs: Sequence[m.Pair],
    depth: int,
    is_item: bool,
) -> Iterator[DiffLine]:
    same = [new[pair.new] for pair in pairs if pair.is_same and pair.new is not None]
    short = [(name, part) for name, part in same if is_item and _is_short(part)]
    context = sorted(short, key=lambda entry: _naming_rank(entry[0]))[:_CONTEXT_FIELDS]
    yield from (DiffLine("context", depth, f"{key_text(name)}:", inline(part)) for name, part in context)
    for pair in pairs:
        if pair.old is not None and pair.new is None:
            name, part = old[pair.old]
            yield from _value(f"{key_text(name)}:", part, "remove", depth)
        elif pair.new is not None and not pair.is_same:
            name, part = new[pair.new]
            if pair.old is None:
                yield from _value(f"{key_text(name)}:", part, "add", depth)
            else:
                yield from _difference(f"{key_text(name)}:", old[pair.old][1], part, pair.parts, depth)
    yield from _fold(len(same) - len(context), "field", depth)


def _naming_rank(name: str) -> int:
    ranks = (rank for rank, word in enumerate(_NAMING_WORDS) if name.lower().endswith(word))
    return next(ranks, len(_NAMING_WORDS))


def _items(old: list[m.PlanValue], new: list[m.PlanValue], pairs: Sequence[m.Pair], depth: int) -> Iterator[DiffLine]:
    beside_a_change = {place + step for place, pair in enumerate(pairs) if not pair.is_same for step in (-1, 1)}

    def is_folded(place: int) -> bool:
        pair = pairs[place]
        return pair.is_same and not (place in beside_a_change and pair.new is not None and _is_short(new[pair.new]))

    for folded, places in groupby(range(len(pairs)), is_folded):
        if folded:
            yield from _fold(len(list(places)), "item", depth)
        else:
            yield from (line for place in places for line in _item(old, new, pairs[place], depth))


def _item(old: list[m.PlanValue], new: list[m.PlanValue], pair: m.Pair, depth: int) -> Iterator[DiffLine]:
    if pair.new is not None:
        label, item = _item_label(pair.new, new[pair.new]), new[pair.new]
        if pair.old is None or pair.is_same:
            yield from _value(label, item, "context" if pair.is_same else "add", depth)
        else:
            yield from _difference(label, old[pair.old], item, pair.parts, depth)
    elif pair.old is not None:
        yield from _value(_item_label(pair.old, old[pair.old]), old[pair.old], "remove", depth)


def _is_short(value: m.PlanValue) -> bool:
    return not (is_map(value) or isinstance(value, list)) and len(inline(value)) <= _MAX_WIDTH


def _texts(label: str, old: str, new: str, depth: int) -> Iterator[DiffLine]:
    """JSON and text of several lines are compared by line. Of one long line, the ends that stay are cut off."""
    before, after = _json_lines(old), _json_lines(new)
    is_long = max(len(old), len(new)) > _MAX_WIDTH
    if before and after and before == after:
        yield DiffLine("change", depth, label, note="the same JSON, written differently")
    elif before and after and is_long:
        yield DiffLine("plain", depth, label, note="JSON text")
        yield from _by_line(before, after, depth + 1)
    elif "\n" in old or "\n" in new:
        yield DiffLine("plain", depth, label, note="text")
        yield from _by_line(old.split("\n"), new.split("\n"), depth + 1)
    elif is_long:
        start = _shared_start(old, new)
        end = _shared_start(old[start:][::-1], new[start:][::-1])
        yield DiffLine("plain", depth, label)
        yield DiffLine("remove", depth + 1, text=_middle(old, start, end))
        yield DiffLine("add", depth + 1, text=_middle(new, start, end))
    else:
        yield DiffLine("change", depth, label, inline(new), inline(old))


def _json_lines(text: str) -> list[str]:
    """A JSON object or array with sorted keys, and without commas so that a new last item is one line. Else none."""
    if not text.lstrip().startswith(("{", "[")):
        return []
    try:
        laid_out = json.dumps(json.loads(text), indent=2, separators=("", ": "), sort_keys=True, ensure_ascii=False)
    except (ValueError, RecursionError):
        return []
    return laid_out.split("\n")


def _by_line(old: list[str], new: list[str], depth: int) -> Iterator[DiffLine]:
    shown_to = 0
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES):
        yield from _fold(group[0][1] - shown_to, "line", depth)
        for tag, start, end, new_start, new_end in group:
            yield from (DiffLine("context" if tag == "equal" else "remove", depth, text=t) for t in old[start:end])
            if tag != "equal":
                yield from (DiffLine("add", depth, text=text) for text in new[new_start:new_end])
            shown_to = end
    yield from _fold(len(old) - shown_to, "line", depth)


def _shared_start(first: str, second: str) -> int:
    differing = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _middle(text: str, same_start: int, same_end: int) -> str:
    start, end = max(same_start - _CONTEXT_CHARACTERS, 0), len(text) - same_end + _CONTEXT_CHARACTERS
    opening, closing = "…" if start else "", "…" if end < len(text) else ""
    return opening + inline(text[start:end]) + closing


def _fold(count: int, noun: str, depth: int) -> list[DiffLine]:
    return [DiffLine("fold", depth, text=plural(count, f"unchanged {noun}"))] if count else []
