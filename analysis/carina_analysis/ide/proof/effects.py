"""The comparison of what two plans do, whatever they call the resources and whatever they move."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec import to_builtins

from carina_analysis.ide.proof.address_changes import Pair
from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.jobs import pausing
from carina_analysis.plan.model import (
    Create,
    Delete,
    Effect,
    ExportChange,
    Move,
    Notice,
    Plan,
    PlanValue,
    replacement_of,
)

_Item = TypeVar("_Item")
_VALUE_FIELDS = ("attributes", "defaults", "changes", "import_id", "attribute", "key", "timeout", "deposed")
"""The fields of effects that hold no name from the sources."""


def check_same_effects(root: str, before: Plan, after: Plan) -> None:
    """Refuse if the plan gains an error, or differs in anything but moves and names.

    Sources with errors have no plan that Carina would run, so an edit that mends them need only destroy nothing.
    """
    if errors := added_errors(before, after):
        raise RefusedError(f"The plan of {root} would get an error: {errors[-1].message}")
    old, new = ([effect for effect in plan.effects if not isinstance(effect, Move)] for plan in (before, after))
    gained, lost = _surplus(new, old, _essence), _surplus(old, new, _essence)
    if _has_source_errors(before) and not _has_source_errors(after):
        gained, lost = [effect for effect in gained if isinstance(effect, Delete)], []
    if gained:
        effect = max(gained, key=lambda each: isinstance(each, Delete))
        manner = " differently" if any(each.kind == effect.kind for each in lost) else ""
        raise RefusedError(f"Even with `moved` blocks, the plan of {root} would {_described(effect)}{manner}.")
    if lost:
        raise RefusedError(f"The plan of {root} would no longer {_described(lost[0])}.")
    exports = _surplus(after.exports, before.exports, _export_essence)
    if exports := exports or _surplus(before.exports, after.exports, _export_essence):
        raise RefusedError(f"The export `{exports[0].name}` of {root} would get another value.")


def mixed_up(before: Plan, after: Plan, pairs: Sequence[Pair]) -> set[str]:
    """The resources that would be created with other values than before. Without a state, nothing else shows a swap."""
    if _has_source_errors(before):
        return set()
    old, new = (
        {effect.subject.name: _essence(effect) for effect in pausing(plan.effects) if isinstance(effect, Create)}
        for plan in (before, after)
    )
    names = ((pair.before.subject.name, pair.after.subject.name) for pair in pairs)
    return {was for was, now in names if was in old and now in new and old[was] != new[now]}


def added_errors(before: Plan, after: Plan) -> list[Notice]:
    """The errors that only the second plan has."""
    return _surplus(after.errors, before.errors, lambda error: error.code)


def added_deletes(before: Plan, after: Plan) -> list[Delete]:
    """What only the second plan destroys, alone or in order to replace it."""
    old, new = ([effect for effect in plan.effects if isinstance(effect, Delete)] for plan in (before, after))
    return _surplus(new, old, _essence)


def _has_source_errors(plan: Plan) -> bool:
    return any(warning.code == "config_errors" for warning in plan.warnings)


def _surplus(items: Sequence[_Item], others: Sequence[_Item], essence: Callable[[_Item], str]) -> list[_Item]:
    """The items that have no counterpart among the others."""
    left = Counter(map(essence, pausing(others)))
    found = []
    for item in pausing(items):
        key = essence(item)
        left[key] -= 1
        if left[key] < 0:
            found.append(item)
    return found


def _essence(effect: Effect) -> str:
    fields, replacement = to_builtins(effect), replacement_of(effect)
    values = {name: _nameless(fields[name]) for name in _VALUE_FIELDS if name in fields}
    return json.dumps([effect.kind, effect.subject.type, replacement and replacement.strategy, values], sort_keys=True)


def _export_essence(export: ExportChange) -> str:
    return json.dumps([export.action, _nameless(to_builtins(export.change))], sort_keys=True)


def _nameless(value: PlanValue) -> PlanValue:
    """The value without the text of its unknown parts, which spells references."""
    if isinstance(value, dict):
        return {key: None if key == "$unknown" else _nameless(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [_nameless(part) for part in value]
    return value


def _described(effect: Effect) -> str:
    verbs = {"delete": "destroy", "wait": "wait for", "state_update": "update", "entry_release": "update"}
    verb = "replace" if replacement_of(effect) else verbs.get(effect.kind, effect.kind.removeprefix("deferred_"))
    return f"{verb} `{effect.subject.name}`"
