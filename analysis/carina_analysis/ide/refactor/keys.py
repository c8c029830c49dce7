"""Keys for the rounds of a loop, and how they are written."""

from collections.abc import Sequence

from carina_analysis.ide.new_names import is_name
from carina_analysis.semantics.api import entry_value
from carina_analysis.syntax import tree
from carina_analysis.typesystem.display import quote


def keys_for(values: Sequence[tree.Node]) -> list[str] | None:
    """A distinct key for each value: its text, the name that it begins with, or the same of one of its entries."""
    keys = [key for value in values if (key := _key_of(value))]
    if len(set(keys)) == len(values):
        return keys
    maps = [value for value in values if isinstance(value, tree.Body)]
    if len(maps) != len(values):
        return None
    names = [entry.key.text for entry in maps[0].entries if isinstance(entry, tree.Attribute)]
    for name in sorted(names, key=lambda each: "name" not in each.lower()):
        column = [part for each in maps if (part := entry_value(each, name))]
        if len(column) == len(values) and (found := keys_for(column)):
            return found
    return None


def as_key(key: str) -> str:
    return key if is_name(key) else quote(key)


def as_access(key: str) -> str:
    return f".{key}" if is_name(key) else f"[{quote(key)}]"


def _key_of(value: tree.Node) -> str | None:
    match value:
        case tree.String(constant=str(text)) if text.isprintable() and not any(mark in text for mark in "'\"\\$"):
            return text
        case tree.Int():
            return str(value.value)
        case tree.Name():
            return value.text
        case tree.Dotted():
            return value.segments[0].text
    return None
