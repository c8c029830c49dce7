"""A plan in the JSON form that scripts and editors depend on."""

from typing import Any, assert_never

from msgspec import to_builtins

from carina_analysis.plan import model as m
from carina_analysis.plan.effects.data_loss import data_lost_by
from carina_analysis.plan.effects.order import predecessors
from carina_analysis.plan.formats.details import cause_text
from carina_analysis.plan.formats.diff_lines import effect_diff, export_diff

FORMAT = 1


def as_json(plan: m.Plan) -> dict[str, Any]:
    """The plan in format 1, to which keys and kinds may be added but in which none changes its meaning."""
    edges = predecessors(plan.effects)
    ids = {
        (effect.subject.type, effect.subject.name): index
        for index, effect in enumerate(plan.effects)
        if isinstance(effect, m.Create | m.Update | m.Read | m.Import)
    }
    return {
        "format": FORMAT,
        "state": plan.state,
        "effects": [_effect(index, effect, edges[index], ids) for index, effect in enumerate(plan.effects)],
        "summary": m.summary(plan),
        "exports": [{"name": e.name, "action": e.action, **_sides(e.change, "old", "value")} for e in plan.exports],
        "export_diffs": {export.name: to_builtins(export_diff(export)) for export in plan.exports},
        "export_locations": {export.name: to_builtins(export.location) for export in plan.exports},
        "errors": to_builtins(list(plan.errors)),
        "warnings": to_builtins(list(plan.warnings)),
        "owed": to_builtins(list(plan.pending_checks)),
        "ignored": [_ignored(each) for each in plan.ignored],
        "probable_moves": [_probable_move(move) for move in plan.probable_moves],
        "release": to_builtins(plan.release),
    }


def _effect(index: int, effect: m.Effect, after: list[int], ids: dict[tuple[str, str], int]) -> dict[str, Any]:
    subject, replacement = effect.subject, m.replacement_of(effect)
    causes = [_cause(cause, ids[key]) for cause in effect.causes if (key := (cause.type, cause.name)) in ids]
    lost = data_lost_by(effect)
    return {
        "id": index,
        "kind": effect.kind,
        "type": subject.type,
        "name": subject.name,
        **({"provider_instance": subject.provider_instance} if subject.provider_instance else {}),
        "after": after,
        "replacement": replacement and _replacement(replacement),
        **_particulars(effect),
        "diff": to_builtins(effect_diff(effect)),
        **({"causes": causes} if causes else {}),
        **({"data_loss": lost} if lost else {}),
        "location": to_builtins(subject.location),
        **({"origin": to_builtins(subject.origin)} if subject.origin else {}),
    }


def _cause(cause: m.Cause, effect: int) -> dict[str, Any]:
    return {"attribute": cause.attribute, "effect": effect, "reason": cause.reason, "text": cause_text(cause)}


def _ignored(differences: m.IgnoredDifferences) -> dict[str, Any]:
    subject = differences.subject
    location = to_builtins(subject.location)
    return {"type": subject.type, "name": subject.name, "paths": list(differences.paths), "location": location}


def _probable_move(move: m.ProbableMove) -> dict[str, Any]:
    return {
        "type": move.subject.type,
        "name": move.subject.name,
        "from_names": list(move.sources),
        "certain": move.is_certain,
        "needs_new_name": move.needs_new_name,
        "location": to_builtins(move.location),
    }


def _replacement(replacement: m.Replacement) -> dict[str, Any]:
    return {
        "group": replacement.group,
        "strategy": replacement.strategy,
        "forced_by": list(replacement.forced_by),
        "temporary_name": to_builtins(replacement.temporary_name),
    }


def _particulars(effect: m.Effect) -> dict[str, Any]:
    match effect:
        case m.Read():
            return _attributes(effect.attributes)
        case m.Create():
            return _attributes(effect.attributes) | (_changes(effect.changes) if effect.replacement else {})
        case m.Update():
            return {"changed": sorted(effect.changes)} | _changes(effect.changes)
        case m.Delete():
            return _attributes(effect.attributes) | ({"deposed": effect.deposed} if effect.deposed else {})
        case m.Wait():
            return {"target": effect.target, "until": effect.until, "timeout": effect.timeout}
        case m.Import():
            return {"import_id": _value(effect.import_id)}
        case m.Remove():
            return {}
        case m.Move():
            return {"from_name": effect.from_name}
        case m.StateUpdate():
            return _changes(effect.changes)
        case m.EntryRelease():
            return {"attribute": effect.attribute, "key": _value(effect.key), **_attributes(effect.attributes)}
        case m.DeferredCreate() | m.DeferredReplace():
            replaces = list(effect.replaces) if isinstance(effect, m.DeferredReplace) else []
            return {"source": effect.source, **_attributes(effect.attributes), "replaces": replaces}
        case _:
            assert_never(effect)


def _attributes(attributes: dict[str, m.PlanValue]) -> dict[str, Any]:
    return {"attributes": {name: _value(value) for name, value in attributes.items()}}


def _changes(changes: dict[str, m.Change]) -> dict[str, Any]:
    return {"changes": {name: _sides(change, "from", "to") for name, change in changes.items()}}


def _sides(change: m.Change, old: str, new: str) -> dict[str, Any]:
    return {key: _value(side) for key, side in ((old, change.old), (new, change.new)) if side is not None}


def _value(value: m.PlanValue) -> Any:
    """A value with each enum as its API value."""
    if isinstance(value, dict):
        return value["$enum"] if "$enum" in value else {name: _value(part) for name, part in value.items()}
    return [_value(part) for part in value] if isinstance(value, list) else value
