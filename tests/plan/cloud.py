"""A made-up provider, and a cloud that carries out plans so that the next one has a state to compare with."""

import json
from itertools import count

from carina_analysis.plan import model as m
from carina_analysis.plan.effects.order import predecessors
from carina_analysis.plan.formats.json import as_json
from carina_analysis.semantics.model.graphs import components
from carina_analysis.workspace.planning import plan_directory
from carina_analysis.workspace.workspace import Options, Workspace
from tests.acme import OUTPUT, STRING, enum, resource
from tests.cli.support import write

FIXED = {"create_only": True}
INT = {"type": "Int"}
STRINGS = {"type": "list", "element_type": STRING}
RULE = {
    "type": "struct",
    "name": "Rule",
    "fields": [
        {"name": name, "required": False, "field_type": type_}
        for name, type_ in {"port": INT, "note": STRING, "open": {"type": "Bool"}}.items()
    ],
}
COMMON = {
    "zone": (STRING, FIXED),
    "parent": (STRING, FIXED),
    "peer": (STRING, {}),
    "note": (STRING, {}),
    "size": ({"type": "Int", "range": [1, 9]}, {}),
    "password": (STRING, {}),
    "seed": (STRING, {"write_only": True}),
    "pinned": (STRING, {"removable": False}),
    "mode": (enum("Mode", "OPEN", "SHUT"), {}),
    "steps": (STRINGS, {}),
    "labels": ({**STRINGS, "ordered": False}, {}),
    "actions": ({"type": "union", "members": [STRING, {**STRINGS, "ordered": False}]}, {}),
    "rules": ({"type": "list", "element_type": RULE, "ordered": False}, {"block_name": "rule"}),
    "tags": ({"type": "map", "key": STRING, "inner": STRING}, {}),
    "id": (STRING, OUTPUT),
    "ports": ({"type": "list", "element_type": INT}, OUTPUT),
}
TYPES = [
    resource("net.Lan", COMMON, unique_name_attribute={"type": "coexisting"}),
    resource("net.Queue", {**COMMON, "name": (STRING, {})}, unique_name_attribute="name"),
    resource("net.Lock", {**COMMON, "name": (STRING, FIXED)}),
    resource("net.Image", {"id": (STRING, OUTPUT)}, kind="data_source"),
]


def row(type_, identity, attributes=None, **fields):
    """An applied resource, whose `id` is the server's and whose other attributes were written."""
    return {
        "provider": "acme",
        "resource_type": f"net.{type_}",
        "identity": identity,
        "binding": identity,
        "identifier": f"id-{identity}",
        "attributes": {"id": f"id-{identity}", **(attributes or {})},
        "explicit": explicit(attributes or {}),
        **fields,
    }


def explicit(value):
    if isinstance(value, dict):
        return {"kind": "struct", "children": {name: explicit(part) for name, part in value.items()}}
    if isinstance(value, list):
        return {"kind": "list-elements", "elements": [explicit(part) for part in value]}
    return {"kind": "leaf"}


def state(*rows, version=10, **fields):
    top = {"version": version, "serial": 1, "lineage": "test", "carina_version": "0", "resources": rows}
    return json.dumps(top | fields)


class Cloud:
    def __init__(self, directory):
        self.root = directory.resolve()
        self.rows = {}
        self.exports = {}
        self._serials = count()
        write(self.root, f"#- schemas/acme.json\n{json.dumps(TYPES)}")

    def workspace(self):
        return Workspace(Options(schemas=(self.root / "schemas",)))

    def store(self, *rows, **fields):
        (self.root / "carina.state.json").write_text(state(*rows, **fields))

    def plan(self, text=None, **options):
        if text is not None:
            write(self.root, text)
        return plan_directory(self.workspace(), self.root, **options)

    def apply(self, text=None):
        """In the plan's order, so that a reference which is not ready fails. Only plain references are resolved."""
        plan = self.plan(text)
        assert not plan.errors
        edges, shown = predecessors(plan.effects), as_json(plan)
        for (index,) in components(range(len(edges)), edges.__getitem__):
            self._carry_out(plan.effects[index], shown["effects"][index])
        for export in shown["exports"]:
            self.exports[export["name"]] = self._known(export.get("value"))
        self.store(*self.rows.values(), exports=self.exports)
        return plan

    def _carry_out(self, effect, shown):
        name, type_ = effect.subject.name, effect.subject.type.rpartition(".")[2]
        if isinstance(effect, m.Delete):
            if not effect.replacement:
                del self.rows[type_, name]
            return
        if isinstance(effect, m.Create):
            written, serial = self._known(shown["attributes"]), f"id-{next(self._serials)}"
        else:
            old = self.rows.pop((type_, name), None) or self._pop_renamed(type_, effect)
            sides = {key: self._known(change.get("to")) for key, change in shown["changes"].items()}
            written = {key: value for key, value in (old["attributes"] | sides).items() if value is not None}
            serial = written.pop("id")
        self.rows[type_, name] = row(type_, name, written, dependency_bindings=effect.dependencies)
        self.rows[type_, name]["attributes"]["id"] = serial

    def _pop_renamed(self, type_, effect):
        (key,) = [key for key in self.rows if key[0] == type_ and key[1].startswith("acme_")]
        return self.rows.pop(key)

    def _known(self, value):
        if isinstance(value, dict) and "$unknown" in value:
            name, _, attribute = value["$unknown"].rpartition(".")
            (found,) = [each for (_, identity), each in self.rows.items() if identity == name]
            return found["attributes"][attribute]
        if isinstance(value, dict):
            return {name: self._known(part) for name, part in value.items()}
        return [self._known(part) for part in value] if isinstance(value, list) else value


def outline(plan):
    """Each effect in a few words, sorted. A replacement is one, with its sign and what forces it."""
    assert not plan.errors, plan.errors
    return sorted(filter(None, map(_words, plan.effects)))


def _words(effect):
    name = effect.subject.name
    if replacement := m.replacement_of(effect):
        sign = "+/-" if replacement.strategy == "create_before_destroy" else "-/+"
        return isinstance(effect, m.Create) and f"{sign} {name} {','.join(replacement.forced_by)}"
    return f"update {name} {','.join(effect.changes)}" if isinstance(effect, m.Update) else f"{effect.kind} {name}"


def codes(problems):
    return sorted(problem.code for problem in problems)


def order(plan):
    """The direct edges, as pairs of `kind name`."""
    names = [f"{effect.kind} {effect.subject.name}" for effect in plan.effects]
    return {(names[before], names[after]) for after, found in enumerate(predecessors(plan.effects)) for before in found}
