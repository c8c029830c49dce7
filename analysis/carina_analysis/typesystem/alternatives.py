"""What the members of a union ask of a value that flows into it."""

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v


def element_of(container: t.Type) -> t.Type:
    """The type that each element must have for a collection to fit `container`."""
    match container:
        case t.Secret():
            return t.Secret(element_of(t.unfold(container.inner)))
        case t.Struct():
            return t.ANY
        case t.List():
            return container.element
        case t.Map():
            return container.value
    return container


def meant_member(data: v.Data, options: list[t.Type]) -> t.Type | None:
    """The member of a union that a value was plainly written for, and whose findings say most about it.

    For a word that is the only enum, and for a map the only struct of a schema that has all its keys.
    """
    meant: list[t.Type] = []
    if isinstance(data, v.Word):
        meant = [option for option in options if isinstance(option, t.Enum)]
    elif isinstance(data, v.Entries):
        structs = [option for option in options if isinstance(option, t.Struct) and option.name]
        meant = [struct for struct in structs if struct.by_key.keys() >= set(data.names)]
    return meant[0] if len(meant) == 1 else None
