"""The editor's settings, under the section `carina`. To add one, add a field with its default."""

from typing import TypeVar

import msgspec
from msgspec.structs import fields, replace

SECTION = "carina"


class _Group(msgspec.Struct, frozen=True, rename="camel"):
    pass


class Hints(_Group, frozen=True):
    """Which kinds of inlay hints are shown."""

    unchecked: bool = True
    types: bool = True
    values: bool = True


class Settings(_Group, frozen=True):
    """All that the editor's settings say."""

    hints: Hints = Hints()
    remote_state: bool = False
    base_ref: str = "HEAD"
    """The git ref that stands in for remote state which is not read. With an empty one, git is never run."""
    plugins: bool = True


G = TypeVar("G", bound=_Group)


def overlay(base: G, given: object, problems: list[str], name: str = SECTION) -> G:
    """`base` with the good values of `given`. Unknown keys pass: an editor keeps its own in the same section."""
    if given is None or given == []:  # Lua and Lisp write an empty table as a list.
        return base
    if not isinstance(given, dict):
        problems.append(f"The setting {name} is ignored: it must be a table of settings.")
        return base
    changes = {}
    for field in fields(base):
        old, new = getattr(base, field.name), given.get(field.encode_name)
        if isinstance(old, _Group):
            changes[field.name] = overlay(old, new, problems, f"{name}.{field.encode_name}")
        elif new is not None:
            try:
                changes[field.name] = msgspec.convert(new, field.type)
            except msgspec.ValidationError as error:
                problems.append(f"The setting {name}.{field.encode_name} is ignored. {error}.")
    return replace(base, **changes)
