"""The wording of a failed flow."""

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import a_noun, show_type, show_value
from carina_analysis.typesystem.verdicts import Refuted


def at_path(path: str, message: str) -> str:
    return f"{path.removeprefix('.')}: {message}" if path else message


def misfit(path: str, sink: t.Type, found: str, failure: Refuted) -> str:
    """`rules.network_id: expected A, found B`, and then what was wrong inside it."""
    expected = "a value" if isinstance(sink, t.Top) else show_type(sink)
    message = at_path(path, f"expected {expected}, found {found}")
    detail = f"at {failure.path}, {failure.detail or 'the types differ'}" if failure.path else failure.detail
    return f"{message}; {detail}" if detail else message


def found_value(value: v.Value) -> str:
    data = value.data
    if isinstance(data, v.Entity):
        return f"{a_noun(data)}, which is not a value"
    if isinstance(data, v.Items | v.Entries):
        return "a list" if isinstance(data, v.Items) else "a map"
    if isinstance(data, v.Word):
        return "(secret)" if value.secret else f"`{data.text}`"
    if isinstance(data, v.Nothing):
        return "null"
    dynamic = isinstance(data, v.Scalar) and isinstance(v.type_of(value), t.Dynamic)
    type_name = show_type(v.type_of(v.Value(data) if dynamic else value))
    return type_name if isinstance(data, v.Unknown | v.Closure) else f"{type_name} {show_value(value)}"


def quoted_value(value: v.Value) -> str:
    """The words with which `misfit` shows a value, if it shows this one."""
    is_shown = isinstance(value.data, v.Scalar) and not isinstance(value.data, v.Nothing) and not value.secret
    return found_value(value) if is_shown else ""


def without_value(message: str, quoted: str) -> str:
    """A message without the value that it quotes."""
    return message.replace(quoted, "(not shown)") if quoted else message


def found_evidence(value: v.Value, piece: v.Evidence) -> str:
    """In words, the evidence that decided, and the declaration that stood in front of it."""
    if isinstance(value.data, v.Entity) and isinstance(piece.type, t.Handle):
        return f"the {piece.type.resource.name} resource itself"
    first = value.evidence[0] if value.evidence else piece
    return show_type(piece.type) + ("" if first.type == piece.type else f" (declared {show_type(first.type)})")
