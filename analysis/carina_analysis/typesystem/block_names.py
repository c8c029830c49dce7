"""When a schema lets a list be written as blocks. The formatter, `prefer-blocks` and its fix all ask here."""

from collections.abc import Sequence

from carina_analysis.typesystem import types as t


def block_name_at(body: t.Struct, keys: Sequence[str]) -> str | None:
    """The name of the blocks that mean the same as a list under `keys`, which lead down from a resource's body.

    There is none inside a map. Inside a union a new key could mean something else, so only the same name will do.
    """
    owner, in_union = body, False
    for key in keys[:-1]:
        field = owner.by_key.get(key)
        options = _brace_types(field.type) if field else []
        structs = [option for option in options if isinstance(option, t.Struct)]
        if len(structs) != 1:
            return None
        owner, in_union = structs[0], in_union or len(options) > 1
    field = owner.by_key.get(keys[-1])
    # Blocks make a list, so they could not stand for anything else.
    if field is None or not isinstance(t.unfold(field.type), t.List):
        return None
    if in_union and field.block_name != keys[-1]:
        return None
    is_shared = any(field.block_name in (other.name, other.block_name) for other in owner.fields if other is not field)
    return None if is_shared else field.block_name


def _brace_types(type_: t.Type) -> list[t.Type]:
    """What braces can stand for in a value of this type: the value itself, or an element of it."""
    found: list[t.Type] = []
    for member in t.members(type_):
        found += t.members(member.element) if isinstance(member, t.List) else [member]
    return found
