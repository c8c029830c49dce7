"""A small provider with one of each thing that the catalogue lacks."""

import json

STRING = {"type": "String"}
LAN_ID = {"type": "String", "identity": "acme.net.Lan.Id", "pattern": "^lan-[0-9]+$"}
HOST_ID = {"type": "String", "identity": "acme.net.Host.Id", "pattern": "^host-[0-9]+$"}
SLUG = {"type": "String", "pattern": "^[a-z]+$"}


def enum(name, *values):
    aliases = [[value, value.lower()] for value in values]
    return {"type": "string_enum", "name": name, "namespace": "acme.net", "values": values, "dsl_aliases": aliases}


def resource(name, attributes, **rest):
    table = {
        key: {"name": key, "required": False, "attr_type": type_, **flags} for key, (type_, flags) in attributes.items()
    }
    return {"resource_type": name, "attributes": table, **rest}


OUTPUT = {"read_only": True}
ROUTE = {
    "type": "struct",
    "name": "Route",
    "fields": [
        {"name": "via", "required": True, "field_type": LAN_ID},
        {"name": "metric", "required": False, "field_type": {"type": "Int", "range": [1, 99]}},
    ],
}
ANSWER = {"name": "answer", "required": False, "field_type": STRING, "deferred_populate": True}
CHECK = {"type": "struct", "name": "Check", "fields": [ANSWER]}
TYPES = [
    resource(
        "net.Lan",
        {
            "cidr": ({"type": "String", "identity": "Ipv4Cidr"}, {"create_only": True}),
            "mtu": ({"type": "Int"}, {"default": 1500}),
            "mode": (enum("Mode", "OPEN", "NULL"), {}),
            "note": (STRING, {}),
            "id": (LAN_ID, OUTPUT),
            "label": (STRING, OUTPUT),
            "token": (STRING, {**OUTPUT, "deferred_populate": True}),
            "checks": ({"type": "list", "element_type": CHECK}, OUTPUT),
            "status": (enum("Status", "UP", "DOWN"), OUTPUT),
        },
    ),
    resource(
        "net.Host",
        {
            "lan": (LAN_ID, {}),
            "lans": ({"type": "list", "element_type": LAN_ID}, {}),
            "name": (SLUG, {}),
            "note": (STRING, {}),
            "port": ({"type": "Int", "range": [1, 65535]}, {}),
            "routes": ({"type": "list", "element_type": ROUTE}, {"block_name": "route"}),
            "tags": ({"type": "map", "key": STRING, "inner": STRING}, {}),
            "id": (HOST_ID, OUTPUT),
        },
    ),
    resource("net.Peers", {"ids": ({"type": "list", "element_type": LAN_ID}, OUTPUT)}, kind="data_source"),
]


def files(types=TYPES, settings=""):
    """The settings and the schema, as the tail of a project's text."""
    return f'\n#- /carina-ls.toml\nschemas = ["schemas"]\n{settings}\n#- /schemas/acme.json\n{json.dumps(types)}\n'


def state(rows=(), exports=None, version=10):
    """Each row is a type, an identity and attributes."""
    resources = [
        {"provider": "acme", "resource_type": type_, "identity": name, "identifier": name, "attributes": attributes}
        for type_, name, attributes in rows
    ]
    head = {"version": version, "serial": 1, "lineage": "test", "carina_version": "0"}
    return json.dumps({**head, "resources": resources, "exports": exports or {}})
