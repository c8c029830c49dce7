"""Small pieces of the wire format."""

import json

from carina_analysis.providers.schemas import Schemas

STRING = {"type": "String"}


def attribute(name, type_=STRING, **flags):
    return {"name": name, "attr_type": type_, "required": False, **flags}


def field(name, type_=STRING, **flags):
    return {"name": name, "field_type": type_, "required": False, **flags}


def struct(name, *fields, **keys):
    return {"type": "struct", "name": name, "fields": list(fields), **keys}


def ref(name):
    return {"type": "ref", "name": name}


def union(*members):
    return {"type": "union", "members": list(members)}


def resource(*attributes, name="net.Thing", **keys):
    return {"resource_type": name, "attributes": {one["name"]: one for one in attributes}, **keys}


def write(directory, document, provider="demo"):
    directory.mkdir(exist_ok=True)
    path = directory / f"{provider}.json"
    path.write_text(json.dumps(document, indent=1, ensure_ascii=False), encoding="utf-8")
    return path


def load(directory, *resources):
    return Schemas([write(directory, list(resources))], catalog=False)
