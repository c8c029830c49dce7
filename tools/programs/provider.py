"""The made-up provider that generated programs use: its schema, and what its cloud fills in."""

import json
from typing import Any

_STRING = {"type": "String"}
_INT = {"type": "Int", "range": [0, 99]}
_STRINGS = {"type": "list", "element_type": _STRING}
_LAN_ID = {"type": "String", "identity": "acme.net.Lan.Id", "pattern": "^lan-[0-9]+$"}
_HOST_ID = {"type": "String", "identity": "acme.net.Host.Id", "pattern": "^host-[0-9]+$"}
_FIXED = {"create_only": True}
_OUTPUT = {"read_only": True}


def _enum(name: str, *values: str) -> dict[str, Any]:
    aliases = [[value, value.lower()] for value in values]
    return {"type": "string_enum", "name": name, "namespace": "acme.net", "values": values, "dsl_aliases": aliases}


def _resource(name: str, **attributes: tuple[dict[str, Any], dict[str, Any]]) -> dict[str, Any]:
    table = {
        key: {"name": key, "required": False, "attr_type": type_, **flags} for key, (type_, flags) in attributes.items()
    }
    return {"resource_type": name, "attributes": table}


_ROUTE = {
    "type": "struct",
    "name": "Route",
    "fields": [
        {"name": "via", "required": True, "field_type": _LAN_ID},
        {"name": "metric", "required": False, "field_type": _INT},
    ],
}

SCHEMA = json.dumps(
    [
        _resource(
            "net.Lan",
            key=(_STRING, _FIXED),
            cidr=({"type": "String", "identity": "Ipv4Cidr"}, _FIXED),
            mode=(_enum("Mode", "OPEN", "SHUT"), {}),
            note=(_STRING, {}),
            tags=({"type": "map", "key": _STRING, "inner": _STRING}, {}),
            id=(_LAN_ID, _OUTPUT),
            label=(_STRING, _OUTPUT),
            aliases=(_STRINGS, _OUTPUT),
            status=(_enum("Status", "UP", "DOWN"), _OUTPUT),
        ),
        _resource(
            "net.Host",
            key=(_STRING, _FIXED),
            lan=(_LAN_ID, _FIXED),
            lans=({"type": "list", "element_type": _LAN_ID}, {}),
            slug=({"type": "String", "pattern": "^[a-z]+$"}, {}),
            note=(_STRING, {}),
            notes=(_STRINGS, {}),
            size=(_INT, {}),
            public=({"type": "Bool"}, {}),
            password=(_STRING, {}),
            routes=({"type": "list", "element_type": _ROUTE}, {"block_name": "route"}),
            tags=({"type": "map", "key": _STRING, "inner": _STRING}, {}),
            id=(_HOST_ID, _OUTPUT),
        ),
    ]
)

LABEL = "cloudlabel"
"""The `label` of every LAN. It fits a host's `slug`, though its type does not say so."""


def filled_in(type_name: str, serial: int) -> dict[str, Any]:
    """The attributes that the cloud gives a new resource."""
    if type_name == "acme.net.Lan":
        return {"id": f"lan-{serial}", "label": LABEL, "aliases": ["east", "west"], "status": "UP"}
    return {"id": f"host-{serial}"}
