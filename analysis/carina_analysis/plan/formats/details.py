"""The lines that show a value, or how one changes."""

from collections.abc import Iterator
from json import dumps
from typing import Literal, NamedTuple, TypeAlias

from carina_analysis.plan.model import PlanValue

Tone: TypeAlias = Literal["plain", "faint", "heading", "add", "change", "replace", "destroy", "other", "error"]

INDENT = "  "
_MAX_WIDTH = 80
_MAX_PAIRINGS = 10_000


class Line(NamedTuple):
    """One line of a plan's text, with the tone that a terminal or Markdown colours it in."""

    text: str
    tone: Tone = "plain"
    margin: str = ""
    """Indentation and the branches of the tree."""

    def under(self, margin: str) -> "Line":
        return Line(self.text, self.tone, margin + self.margin)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def hidden(count: int, noun: str) -> list[Line]:
    return [Line(f"# ({plural(count, f'unchanged {noun}')} hidden)", "faint")] if count else []


def inline(value: PlanValue) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if _is_map(value):
        return "{" + ", ".join(f"{_key(name)}: {inline(part)}" for name, part in value.items()) + "}"
    if isinstance(value, dict):
        return "(secret)" if "$secret" in value else str(value.get("$enum", value.get("$unknown")))
    if isinstance(value, str) and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    return "(none)" if value is None else dumps(value, ensure_ascii=False)


def value_lines(label: str, value: PlanValue, tone: Tone = "plain", note: str = "") -> Iterator[Line]:
    if _is_map(value) and value:
        parts = [(f"{_key(name)}:", part) for name, part in sorted(value.items())]
    elif isinstance(value, list) and (any(map(_is_map, value)) or len(inline(value)) > _MAX_WIDTH):
        parts = [("*", part) for part in value]
    else:
        yield Line(f"{label} {inline(value)}{note}", tone)
        return
    yield Line(label + note, tone)
    for inner, part in parts:
        yield from (line.under(INDENT) for line in value_lines(inner, part, tone))


def change_lines(label: str, old: PlanValue, new: PlanValue, note: str = "") -> Iterator[Line]:
    """The lines for what differs between two values, with a count of the rest."""
    if old == new and (_is_map(new) or isinstance(new, list)):
        yield from value_lines(label, new, "change", f" (a secret or an unknown value in it differs){note}")
        return
    if _is_map(old or new) and all(side is None or _is_map(side) for side in (old, new)):
        inner = _map_changes(old or {}, new or {})
    elif isinstance(old or new, list) and all(isinstance(side, list | None) for side in (old, new)):
        inner = _list_changes(old or [], new or [])
    else:
        yield Line(f"{label} {inline(old)} → {'(removed)' if new is None else inline(new)}{note}", "change")
        return
    yield Line(label + note)
    yield from (line.under(INDENT) for line in inner)


def _map_changes(old: dict[str, PlanValue], new: dict[str, PlanValue]) -> Iterator[Line]:
    same = 0
    for name in sorted(old.keys() | new.keys()):
        if name not in old:
            yield from value_lines(f"+ {_key(name)}:", new[name], "add")
        elif name not in new:
            yield from value_lines(f"- {_key(name)}:", old[name], "destroy")
        elif inline(old[name]) != inline(new[name]):
            yield from change_lines(f"~ {_key(name)}:", old[name], new[name])
        else:
            same += 1
    yield from hidden(same, "field")


def _list_changes(old: list[PlanValue], new: list[PlanValue]) -> Iterator[Line]:
    unmatched: dict[str, list[PlanValue]] = {}
    for item in old:
        unmatched.setdefault(_fingerprint(item), []).append(item)
    added = []
    for item in new:
        if equals := unmatched.get(_fingerprint(item)):
            equals.pop()
        else:
            added.append(item)
    gone = [item for equals in unmatched.values() for item in equals]
    if not (added or gone):
        yield Line(f"~ {inline(old)} → {inline(new)}", "change")
        return
    pairing = len(added) * len(gone) <= _MAX_PAIRINGS
    for item in added:
        scores = [_likeness(item, other) for other in gone] if pairing else []
        if any(scores):
            yield from change_lines("~", gone.pop(scores.index(max(scores))), item)
        else:
            yield from value_lines("+", item, "add")
    for item in gone:
        yield from value_lines("-", item, "destroy")
    yield from hidden(len(new) - len(added), "item")


def _fingerprint(value: PlanValue) -> str:
    return dumps(value, sort_keys=True)


def _likeness(first: PlanValue, second: PlanValue) -> int:
    return sum(second.get(name) == part for name, part in first.items()) if _is_map(first) and _is_map(second) else 0


def _is_map(value: PlanValue) -> bool:
    return isinstance(value, dict) and not ("$enum" in value or "$unknown" in value or "$secret" in value)


def _key(name: str) -> str:
    return name[1:] if name.startswith("$$") else name
