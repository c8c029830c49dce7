"""How the exports will differ from those in the state."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from carina_analysis.plan.assumed.storing import to_stored
from carina_analysis.plan.diff.pairing import Pairing
from carina_analysis.plan.diff.resources import DOUBTS
from carina_analysis.plan.inventory.declarations import Inventory
from carina_analysis.plan.model import ExportChange, NoticeCode
from carina_analysis.plan.notices import Notices
from carina_analysis.plan.resolve.references import ReferenceResolver
from carina_analysis.plan.values.display import plain
from carina_analysis.plan.values.symbols import is_external, name_of
from carina_analysis.semantics.api import from_stored
from carina_analysis.state.model import Stored, StoredSecret
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value


def export_changes(
    inventory: Inventory, stored: Mapping[str, Stored], resolver: ReferenceResolver, notices: Notices
) -> tuple[ExportChange, ...]:
    """The exports that are added, modified or removed, sorted by name."""
    changes = []
    pairing = Pairing(lambda new, old, _: _same(new, old, set()), all_ordered=True)
    for name in sorted({*inventory.exports, *stored}):
        old = from_stored(stored[name]) if name in stored else None
        if (export := inventory.exports.get(name)) is None:
            changes.append(ExportChange(name, "remove", pairing.change(old, None, t.ANY), None))
            continue
        new, location = _resolved(export.value, inventory, resolver), inventory.configuration.locate(export.site)
        doubts: set[NoticeCode] = set()
        if old is None:
            changes.append(ExportChange(name, "add", pairing.change(None, new, t.ANY), location))
        elif not _same(new, old, doubts):
            changes.append(ExportChange(name, "modify", pairing.change(old, new, t.ANY), location))
        else:
            for code in sorted(doubts):
                notices.warn(code, f"the export `{name}` {DOUBTS[code]}, so it counts as unchanged", location)
    return tuple(changes)


def next_exports(
    inventory: Inventory,
    stored: Mapping[str, Stored],
    changes: Iterable[ExportChange],
    now: ReferenceResolver,
    after_replacements: ReferenceResolver,
) -> dict[str, Stored]:
    """The exports as the apply will store them, with a placeholder for each value that only it supplies."""
    changed, exports = {change.name for change in changes}, {}
    for name, export in inventory.exports.items():
        value = after_replacements.value(export.value)
        if name in stored and name not in changed and value == now.value(export.value):
            exports[name] = stored[name]
        elif not isinstance(value.data, v.Nothing):
            exports[name] = StoredSecret(None) if value.secret else to_stored(value)
    return exports


def _resolved(value: Value, inventory: Inventory, resolver: ReferenceResolver) -> Value:
    """Here Carina resolves only plain references, and none to an upstream."""
    data = value.data
    if isinstance(data, v.Items | v.Entries):
        return replace(value, data=replace(data, parts=tuple(_resolved(p, inventory, resolver) for p in data.parts)))
    recipe = data.recipe if isinstance(data, v.Unknown) else None
    local = isinstance(recipe, v.Reference) and name_of(recipe.address) not in inventory.upstreams
    return resolver.value(value) if local else value


def _same(new: Value, old: Value, doubts: set[NoticeCode]) -> bool:
    a, b = new.data, old.data
    if is_external(new) or (new.secret and isinstance(b, v.Unknown) and b.reason is t.Reason.SECRET_HASH):
        doubts.add("input_unverified" if is_external(new) else "secret_unverified")
        return True
    if isinstance(a, v.Items) and isinstance(b, v.Items):
        return len(a.parts) == len(b.parts) and all(_same(x, y, doubts) for x, y in zip(a.parts, b.parts, strict=True))
    if isinstance(a, v.Entries) and isinstance(b, v.Entries):
        parts = {name: part for name, part in a.pairs() if not isinstance(part.data, v.Nothing)}
        return parts.keys() == set(b.names) and all(_same(parts[name], part, doubts) for name, part in b.pairs())
    first, second = plain(new), plain(old)
    return isinstance(a, v.Scalar) and type(first) is type(second) and bool(first == second)
