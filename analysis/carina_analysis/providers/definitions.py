"""Makes a resource's definitions safe to unfold."""

from graphlib import CycleError, TopologicalSorter

from carina_analysis.typesystem import types as t


def guard_definitions(definitions: t.Definitions, replacement: t.Type) -> list[str]:
    """Replace the definitions that reach themselves through refs and unions alone, and name them.

    What remains of such chains is flattened, so that unfolding takes a step or two however long they were.
    """
    types = definitions.types
    targets = {name: [one.name for one in _alternatives(types[name]) if isinstance(one, t.Ref)] for name in types}
    targets = {name: names for name, names in targets.items() if names}
    unguarded = []
    while True:
        try:
            order = list(TopologicalSorter(targets).static_order())
            break
        except CycleError as error:
            for name in error.args[1][1:]:
                unguarded.append(name)
                types[name] = replacement
                del targets[name]
    for name in order:
        types[name] = t.union_of(_skip_indirection(one) for one in _alternatives(types[name]))
    return sorted(unguarded)


def _alternatives(type_: t.Type) -> tuple[t.Type, ...]:
    return type_.members if isinstance(type_, t.Union) else (type_,)


def _skip_indirection(type_: t.Type) -> t.Type:
    if isinstance(type_, t.Ref) and isinstance(target := type_.definitions.types[type_.name], t.Ref | t.Union):
        return target
    return type_
