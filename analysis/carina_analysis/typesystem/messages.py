"""The wording of a failed flow."""

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import show_type, show_value
from carina_analysis.typesystem.verdicts import Refuted


def at_path(path: str, message: str) -> str:
    return f"{path.removeprefix('.')}: {message}" if path else message


def misfit(path: str, sink: t.Type, found: str, failure: Refuted) -> str:
    """`rules.network_id: expected A, found B`, and then what was wrong inside it."""
    expected = "a value" if isinstance(sink, t.Top) else show_type(sink)
    message = at_path(path, f"expected {expected}, found {found}")
    detail = f"at {failure.path}, {failure.detail or 'the types differ'}" if failure.path else failure.detail
    return f"{message}; {detail}" if detail else message


def found_value(value: v.Raw) -> str:
    data = value.data
    if isinstance(data, v.Structural):
        return f"{data.one}, which is not a value"
    if isinstance(data, v.Items | v.Entries):
        return "a list" if isinstance(data, v.Items) else "a map"
    if isinstance(data, v.Word):
        return "(secret)" if value.secret else f"`{data.text}`"
    if isinstance(data, v.Nothing):
        return "null"
    dynamic = isinstance(data, v.Scalar) and isinstance(v.type_of(value), t.Dynamic)
    type_name = show_type(v.type_of(v.Raw(data) if dynamic else value))
    return type_name if isinstance(data, v.Unknown | v.Callable) else f"{type_name} {show_value(value)}"


def found_fact(value: v.Raw, fact: v.Fact) -> str:
    """The fact that decided, and the declaration that stood in front of it."""
    if isinstance(value.data, v.Structural) and isinstance(fact.type, t.Handle):
        return f"the {fact.type.resource.name} resource itself"
    first = value.facts[0] if value.facts else fact
    return show_type(fact.type) + ("" if first.type == fact.type else f" (declared {show_type(first.type)})")
