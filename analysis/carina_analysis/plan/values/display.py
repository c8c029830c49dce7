"""From a value to the JSON that stands for it in a plan. This is where secrets are dropped."""

from collections.abc import Mapping

from carina_analysis.plan.model import Change, Pair, PlanValue
from carina_analysis.plan.values.symbols import name_of, symbol_of
from carina_analysis.state.model import Placeholder
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import as_text, show_step, show_value
from carina_analysis.typesystem.operations import Construct, Operation
from carina_analysis.typesystem.values import Value

SECRET = {"$secret": True}
_MAX_EXPRESSION_LENGTH = 400


def display_key(name: str) -> str:
    """A user's key, kept apart from the tags that start with `$`."""
    return f"${name}" if name.startswith("$") else name


def shown(value: Value) -> PlanValue:
    """A value as a plan holds it, with a tag in place of each secret or unknown part."""
    data = value.data
    if value.secret:
        return dict(SECRET)
    if isinstance(data, v.Entries):
        return {display_key(name): shown(part) for name, part in data.pairs()}
    if isinstance(data, v.Items):
        return [shown(part) for part in data.parts]
    if isinstance(data, v.Text) and isinstance(data.text, Placeholder):
        return {"$unknown": data.text.expression}
    if isinstance(data, (v.Member, v.Word)):
        return {"$enum": as_text(data)}
    return plain(value) if isinstance(data, v.Scalar) else {"$unknown": expression(value)}


def shown_attributes(attributes: Mapping[str, Value]) -> dict[str, PlanValue]:
    return {name: shown(attributes[name]) for name in sorted(attributes)}


def shown_change(old: Value | None, new: Value | None, pairs: tuple[Pair, ...]) -> Change:
    after = new and shown(new)
    return Change(old and masked(shown(old), after), after, pairs)


def masked(old: PlanValue, new: PlanValue) -> PlanValue:
    """The old value, hidden wherever the new one is a secret, since it may have been stored in the clear."""
    if new == SECRET:
        return dict(SECRET)
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: masked(part, new.get(name)) for name, part in old.items()}
    if isinstance(old, list) and isinstance(new, list):
        for item in filter(_holds_secret, new):
            old = [masked(part, item) for part in old]
        return old
    return dict(SECRET) if _holds_secret(new) else old


def _holds_secret(value: PlanValue) -> bool:
    if isinstance(value, dict):
        return value == SECRET or any(map(_holds_secret, value.values()))
    return isinstance(value, list) and any(map(_holds_secret, value))


def plain(value: Value) -> PlanValue:
    """A known value as untagged JSON, secret or not. It is for comparing, never for showing."""
    match data := value.data:
        case v.Text() | v.Word() | v.Member():
            return as_text(data)
        case v.Integer() | v.Real():
            return data.number
        case v.Boolean():
            return data.flag
        case v.Seconds():
            return data.count
        case v.Items():
            return [plain(part) for part in data.parts]
        case v.Entries():
            return {name: plain(part) for name, part in data.pairs()}
        case _:
            return None


def expression(value: Value) -> str:
    """An unknown value much as it was written."""
    symbol = symbol_of(value)
    if value.secret:
        return "(secret)"
    if symbol is None:
        return "(known after apply)" if isinstance(value.data, v.Unknown) else show_value(value)
    if isinstance(symbol, v.Reference):
        return name_of(symbol.address) + "".join(map(show_step, symbol.path))
    text = _computation(symbol.operation, symbol.operands)
    return text if len(text) <= _MAX_EXPRESSION_LENGTH else text[:_MAX_EXPRESSION_LENGTH] + "…"


def _computation(operation: Operation, operands: tuple[Value, ...]) -> str:
    if operation is Construct.INTERPOLATE:
        return '"' + "".join(map(_piece, operands)) + '"'
    texts = [_operand(operand) for operand in operands]
    if operation is Construct.EACH:
        return f"{texts[0]}[*]"
    if operation is Construct.SELECT:
        key = operands[1]
        return texts[0] + (show_step(key.data.text) if isinstance(key.data, v.Text) else f"[{texts[1]}]")
    if operation is Construct.CHOOSE:
        return "if {} {{ {} }} else {{ {} }}".format(*texts)
    return f"{operation}({', '.join(texts)})" if str(operation).isidentifier() else f" {operation} ".join(texts)


def _operand(value: Value) -> str:
    if isinstance(value.data, v.Items) and not (value.secret or value.symbol):
        return f"[{', '.join(map(_operand, value.data.parts))}]"
    return expression(value)


def _piece(value: Value) -> str:
    known = isinstance(value.data, v.Scalar) and not value.secret
    return as_text(value.data) if known and isinstance(value.data, v.Scalar) else f"${{{expression(value)}}}"
