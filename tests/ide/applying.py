"""A pretended apply, which gives a project the state that its sources ask for."""

import json

from carina_analysis.plan.formats.json import as_json
from carina_analysis.workspace.planning import plan_directory
from tests import acme

FIXED = {"create_only": True}
TYPES = [
    *acme.TYPES,
    acme.resource(
        "net.Plug", {"lan": (acme.LAN_ID, FIXED), "slot": ({"type": "Int"}, FIXED), "note": (acme.STRING, {})}
    ),
    acme.resource("net.Key", {"value": (acme.STRING, FIXED)}),
    acme.resource("net.Pool", {"members": ({"type": "list", "element_type": acme.STRING}, acme.OUTPUT)}),
]
"""A plug without `let` is named by a hash of its reference to a LAN, and a host by a hash of all that it has."""


def plan(made, directory="."):
    return as_json(plan_directory(made.workspace, made.root / directory))


def outcome(made, directory="."):
    found = plan(made, directory)
    assert found["errors"] == []
    return sorted(f"{e['from_name']} → {e['name']}" if e["kind"] == "move" else e["kind"] for e in found["effects"])


def store(made, rows, directory=".", version=10):
    if version > 10:
        rows = [_later(row) for row in rows]
    path = made.root / directory / "carina.state.json"
    path.write_text(json.dumps({**json.loads(acme.state(version=version)), "resources": rows}), encoding="utf-8")
    made.workspace.inputs.disk_changed(path)


def apply(made, directory=".", version=10):
    """Each round creates what waits for nothing. In the end there is nothing to do."""
    rows = []
    store(made, rows, directory, version)
    while effects := plan(made, directory)["effects"]:
        ready = [each for each in effects if each["kind"] == "create" and "$unknown" not in str(each["attributes"])]
        assert ready, effects
        for effect in ready:
            rows.append(_row(effect, len(rows)))
        store(made, rows, directory, version)
    assert rows
    return rows


def _row(effect, number):
    provider, _, type_name = effect["type"].partition(".")
    cloud_id = f"{type_name.rpartition('.')[2].lower()}-{number}"
    return {
        "provider": provider,
        "resource_type": type_name,
        "identity": effect["name"],
        "binding": None if "acme_net_" in effect["name"] else effect["name"],
        "identifier": cloud_id,
        "attributes": {**effect["attributes"], "id": cloud_id, "members": ["a", "b"]},
        "directives": {"provider_instance": effect.get("provider_instance")},
    }


def _later(row):
    """The row as the releases after August 2026 write it."""
    current = {key: row[key] for key in ("identifier", "attributes")}
    rest = {key: value for key, value in row.items() if key not in current}
    return {**rest, "current": {"kind": "applied", **current}}
