"""A cloud whose state is that of Carina 0.15, with types that declare what later providers do."""

import json

from carina_analysis.plan.formats.json import as_json
from tests.acme import OUTPUT, STRING, resource
from tests.cli.support import write
from tests.plan.cloud import FIXED, TYPES, Cloud, explicit


def struct(name, **fields):
    listed = [{"name": key, "required": False, "field_type": STRING, **flags} for key, flags in fields.items()]
    return {"type": "struct", "name": name, "fields": listed}


LOWER_CASE = {
    "scope": "create_only",
    "target": {"kind": "value", "path": "name"},
    "code": "bin.lower",
    "condition": {"kind": "always"},
    "predicate": {"kind": "allowed_chars", "value": {"ranges": [{"start": ord("a"), "end": ord("z")}]}},
}
OPTIONS = {"type": "list", "element_type": struct("Option", key={}, value={})}
PLAIN = {"name": (STRING, FIXED), "note": (STRING, {}), "id": (STRING, OUTPUT)}
LATER_TYPES = [
    resource("net.Account", PLAIN, default_prevent_destroy=True),
    resource("net.Bin", {**PLAIN, "zone": (STRING, FIXED)}, input_rules=[LOWER_CASE]),
    resource("net.Record", {**PLAIN, "name": (STRING, {**FIXED, "identity": "required"}), "zone": (STRING, FIXED)}),
    resource("net.Pool", {**PLAIN, "options": (OPTIONS, {"keyed_partial_update": "key"})}),
    resource(
        "net.Disk",
        {**PLAIN, "spec": (struct("Spec", kind=FIXED, size={}), {}), "image": (STRING, {"may_replace": True})},
    ),
]


def row(type_, identity, attributes=None, protection=None, provider="acme", **fields):
    """An applied resource in a state of version 21. `protection` is its `prevent_destroy`."""
    setting = {"kind": "unspecified"} if protection is None else {"kind": "explicit", "value": protection}
    stored = {"id": f"id-{identity}", **(attributes or {})}
    return {
        "provider": provider,
        "resource_type": type_ if "." in type_ else f"net.{type_}",
        "identity": identity,
        "binding": None if f"{provider}_" in identity else identity,
        "current": {"kind": "applied", "identifier": f"id-{identity}", "attributes": stored, "nested_write_only": {}},
        "directives": {"prevent_destroy": setting},
        "explicit": explicit(attributes or {}),
        **fields,
    }


class TodaysCloud(Cloud):
    def __init__(self, directory):
        super().__init__(directory)
        write(self.root, f"#- schemas/acme.json\n{json.dumps(TYPES + LATER_TYPES)}")

    def store(self, *rows, **fields):
        super().store(*rows, version=21, exports_version=1, **fields)

    def create(self, text):
        """Store what a first apply of the text leaves, and give those rows. Its values must all be known."""
        self.store()
        rows = [
            row(effect["type"].partition(".")[2], effect["name"], effect["attributes"])
            for effect in as_json(self.plan(text))["effects"]
        ]
        self.store(*rows)
        return rows
