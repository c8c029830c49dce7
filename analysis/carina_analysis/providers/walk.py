"""Visits every type in a schema once, however its definitions refer to each other."""

from collections.abc import Iterator

from carina_analysis.typesystem import types as t


def nested_types(root: t.Type) -> Iterator[t.Type]:
    """The type and all that it holds at any depth, each distinct one once."""
    seen = {root}
    pending = [root]
    while pending:
        type_ = pending.pop()
        yield type_
        fresh = [child for child in dict.fromkeys(_children(type_)) if child not in seen]
        seen.update(fresh)
        pending += reversed(fresh)


def _children(type_: t.Type) -> tuple[t.Type, ...]:
    match type_:
        case t.List():
            return (type_.element,)
        case t.Map():
            return (type_.key, type_.value)
        case t.Struct():
            return tuple(field.type for field in type_.fields)
        case t.Union():
            return type_.members
        case t.Ref():
            return (t.unfold(type_),)
    return ()
