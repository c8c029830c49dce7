"""A simulated `carina apply`, which writes the local state that carrying out a plan would leave."""

import json
from pathlib import Path
from typing import Any, assert_never

from carina_analysis.plan import model as m
from carina_analysis.state.wire import FIRST_WITH_CURRENT
from carina_analysis.workspace.planning import plan_directory
from carina_analysis.workspace.workspace import Workspace
from tools.programs.provider import filled_in

STATE_FILE = "carina.state.json"

SECRET_HASH = "_secret:argon2:simulated"
"""A plan does not hold its secrets, so their hashes cannot be made. The planner counts this form as unchanged."""


class ApplyError(Exception):
    """The plan has an error, or carrying it out does not lead to a plan without changes."""


def changes(plan: m.Plan) -> list[m.Effect]:
    """The effects that change a resource or the state."""
    return [effect for effect in plan.effects if not isinstance(effect, m.Read | m.Wait)]


def empty_state(version: int) -> str:
    """The text of a state file without resources. Version 10 is of August 2026, and 21 of today's Carina."""
    head = {"version": version, "exports_version": 1, "serial": 0, "lineage": "simulated", "carina_version": "0"}
    return json.dumps(head | {"resources": [], "exports": {}})


def apply(workspace: Workspace, directory: Path, version: int = 21) -> None:
    """Carry out a directory's plan, in rounds: each does what waits for no unknown value, and then plans again.

    A directory that has no state gets one of this `version`.
    """
    path = directory / STATE_FILE
    state, seen = _State(path.read_text(encoding="utf-8") if path.exists() else empty_state(version)), set[str]()
    while (text := state.text()) not in seen:
        seen.add(text)
        path.write_text(text, encoding="utf-8")
        workspace.inputs.disk_changed(path)
        plan = plan_directory(workspace, directory)
        if plan.errors:
            raise ApplyError(f"{directory.name}: {plan.errors[0].code}: {plan.errors[0].message}")
        state.carry_out(plan)
        if not (changes(plan) or plan.exports) and state.text() == text:
            return
    raise ApplyError(f"{directory.name}: this stays in the plan: {[*changes(plan), *plan.exports][:1]}")


class _State:
    """The content of a state file."""

    def __init__(self, text: str) -> None:
        self._file = json.loads(text)
        self._exports: dict[str, Any] = self._file["exports"]
        self._rows: dict[tuple[str, str], dict[str, Any]] = {
            (f"{row['provider']}.{row['resource_type']}", row["identity"]): row for row in self._file["resources"]
        }

    def text(self) -> str:
        return json.dumps(self._file | {"resources": list(self._rows.values())}, indent=1)

    def carry_out(self, plan: m.Plan) -> None:
        self._move_rows(plan)
        for effect in plan.effects:
            self._carry_out(effect)
        for export in plan.exports:
            if export.action == "remove":
                del self._exports[export.name]
            elif _is_known(export.change.new):
                self._exports[export.name] = _stored(export.change.new)

    def _move_rows(self, plan: m.Plan) -> None:
        """Give each row the name that the plan has for it, by a `moved` block or by matching."""
        assert plan.addresses is not None
        moves = [
            (each.subject, self._rows.pop((each.subject.type, each.stored)))
            for each in plan.addresses.resources
            if each.stored is not None and each.stored != each.subject.name
        ]
        for subject, row in moves:
            self._rows[subject.type, subject.name] = row | _names(subject)

    def _carry_out(self, effect: m.Effect) -> None:
        key = effect.subject.type, effect.subject.name
        match effect:
            case m.Create():
                if _is_known(effect.attributes):
                    self._file["serial"] += 1
                    self._store(
                        effect, _stored(effect.attributes), filled_in(effect.subject.type, self._file["serial"])
                    )
            case m.Update():
                new = {name: change.new for name, change in effect.changes.items()}
                if _is_known(new):
                    row = self._rows[key]
                    old, explicit = row.get("current", row)["attributes"], row["explicit"]["children"]
                    written = {name: old[name] for name in explicit} | _stored(new)
                    filled = {name: value for name, value in old.items() if name not in written}
                    self._store(effect, {name: value for name, value in written.items() if value is not None}, filled)
            case m.Delete() | m.Remove():
                if not m.replacement_of(effect):
                    del self._rows[key]
            case m.Import() | m.StateUpdate() | m.EntryRelease():
                raise ApplyError(f"{effect.subject.name}: an effect of the kind `{effect.kind}` is not simulated")
            case m.Move() | m.Read() | m.Wait() | m.DeferredCreate() | m.DeferredReplace():
                pass
            case _:
                assert_never(effect)

    def _store(self, effect: m.Effect, written: dict[str, Any], filled: dict[str, Any]) -> None:
        provider, _, type_name = effect.subject.type.partition(".")
        row = {"provider": provider, "resource_type": type_name, "explicit": _explicit(written)}
        instance = {"identifier": filled["id"], "attributes": written | filled}
        if self._file["version"] >= FIRST_WITH_CURRENT:
            instance = {"current": {"kind": "applied", **instance}}
        links = {
            "dependency_bindings": effect.dependencies,
            "directives": {"provider_instance": effect.subject.provider_instance},
        }
        self._rows[effect.subject.type, effect.subject.name] = _names(effect.subject) | row | instance | links


def _names(subject: m.Subject) -> dict[str, Any]:
    is_anonymous = subject.name.rpartition(".")[2].startswith("acme_")
    return {"identity": subject.name, "binding": None if is_anonymous else subject.name}


def _is_known(value: m.PlanValue) -> bool:
    if isinstance(value, dict):
        return "$unknown" not in value and all(map(_is_known, value.values()))
    return not isinstance(value, list) or all(map(_is_known, value))


def _stored(value: m.PlanValue) -> Any:
    match value:
        case {"$secret": True}:
            return SECRET_HASH
        case {"$enum": api_value}:
            return api_value
        case dict():
            return {name: _stored(part) for name, part in value.items()}
        case list():
            return [_stored(part) for part in value]
    return value


def _explicit(value: Any) -> dict[str, Any]:
    """The record of what the user wrote, as against what the cloud added."""
    if isinstance(value, dict):
        return {"kind": "struct", "children": {name: _explicit(part) for name, part in value.items()}}
    if isinstance(value, list):
        return {"kind": "list-elements", "elements": [_explicit(part) for part in value]}
    return {"kind": "leaf"}
