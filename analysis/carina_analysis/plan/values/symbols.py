"""What is still symbolic in a value when Carina has loaded it, before any state is read."""

from collections.abc import Iterator

from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.types import Reason
from carina_analysis.typesystem.values import Value


def name_of(address: v.Address) -> str:
    """An address as one dotted name."""
    return ".".join(address)


def symbol_of(value: Value) -> v.Symbolic | None:
    return value.symbol or (value.data.recipe if isinstance(value.data, v.Unknown) else None)


def walk(value: Value) -> Iterator[Value]:
    """The value and all that it is made of."""
    pending = [value]
    while pending:
        yield (value := pending.pop())
        if symbol := symbol_of(value):
            pending += symbol.operands if isinstance(symbol, v.Computation) else ()
        elif isinstance(value.data, (v.Items, v.Entries)):
            pending += value.data.parts


def references_in(value: Value) -> list[v.Reference]:
    return [symbol for part in walk(value) if isinstance(symbol := symbol_of(part), v.Reference)]


def failed_references(value: Value) -> list[str]:
    """The names in the references that have been reported as errors."""
    unknowns = [part.data for part in walk(value) if isinstance(part.data, v.Unknown)]
    recipes = [unknown.recipe for unknown in unknowns if unknown.reason is Reason.ERROR]
    return [name_of(recipe.address) for recipe in recipes if isinstance(recipe, v.Reference) and recipe.path]


def is_external(value: Value) -> bool:
    """Whether it is known to Carina but not to us, since it comes from `env` or `decrypt`."""
    return isinstance(value.data, v.Unknown) and value.data.reason is Reason.EXTERNAL_INPUT


def is_unhashable(value: Value) -> bool:
    """Whether Carina, as it names things, has a value or a form for some part of it that we lack."""
    unknowns = (part for part in walk(value) if isinstance(part.data, v.Unknown) and not part.symbol)
    return any(is_external(part) or symbol_of(part) is None for part in unknowns)


def is_undetermined(value: Value) -> bool:
    """Whether an error has left a part of it with neither a value nor a way to get one."""
    data = value.data
    if isinstance(data, (v.Items, v.Entries)):
        return any(map(is_undetermined, data.parts))
    if not isinstance(data, v.Unknown) or data.reason is not Reason.ERROR or isinstance(data.recipe, v.Reference):
        return False
    # An operation that failed on known operands is as undetermined as one that lacks an operand.
    operands = data.recipe.operands if data.recipe else ()
    return not any(map(v.first_unknown, operands)) or any(map(is_undetermined, operands))
