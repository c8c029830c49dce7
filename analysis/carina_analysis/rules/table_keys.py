"""The keys of a DynamoDB table: its attribute definitions are exactly the attributes that it and its indexes key on.

https://docs.aws.amazon.com/amazondynamodb/latest/APIReference/API_CreateTable.html
"""

from collections.abc import Iterator

from carina_analysis.rules.violation import Path, Violation
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.display import quote

_TABLES = ("awscc.dynamodb.Table", "awscc.dynamodb.GlobalTable")
_DEFINITIONS = ("attribute_definitions", "attribute_name")
_KEYS = (
    ("key_schema", "attribute_name"),
    ("global_secondary_indexes", "key_schema", "attribute_name"),
    ("local_secondary_indexes", "key_schema", "attribute_name"),
)
_OTHER_USERS = ("vector_indexes",)
"""Attributes that may need definitions by rules of their own."""


def mismatched_table_keys(schema: t.ResourceType, body: v.Value) -> Iterator[Violation]:
    """The keys that have no definition or, if all have one, the definitions that no key uses."""
    if schema.name not in _TABLES or not isinstance(body.data, v.Entries):
        return
    defined = dict(_names(body, _DEFINITIONS))
    keys = {path: name for steps in _KEYS for path, name in _names(body, steps)}
    known = [name for name in defined.values() if name is not None]
    undefined = {path: name for path, name in keys.items() if name is not None and name not in known}
    if undefined and len(known) == len(defined):
        for path, name in undefined.items():
            near = nearest(name, known)
            message = "AWS will refuse this: each key needs an entry in `attribute_definitions`, and this one has none"
            yield Violation(Code.REFUSED_COMBINATION, message, path, suggestion=near and quote(near))
    elif keys and None not in keys.values() and set(_OTHER_USERS).isdisjoint(body.data.names):
        for path, defined_name in defined.items():
            if defined_name is not None and defined_name not in keys.values():
                message = "AWS will refuse this: only keys are defined, and neither the table nor an index has this key"
                yield Violation(Code.REFUSED_COMBINATION, message, path)


def _names(value: v.Value, steps: tuple[str, ...], path: Path = ()) -> Iterator[tuple[Path, str | None]]:
    """The strings that some fields lead to through any lists. None stands for whatever is not known."""
    data = value.data
    if isinstance(data, v.Items):
        for index, part in enumerate(data.parts):
            yield from _names(part, steps, (*path, index))
    elif isinstance(data, v.Entries) and steps and not any(map(v.failed, data.parts)):
        if inner := data.get(steps[0]):
            yield from _names(v.inherit(inner, value), steps[1:], (*path, steps[0]))
    else:
        yield path, data.text if isinstance(data, v.Text) and not value.secret else None
