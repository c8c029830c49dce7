"""What an identity stands for, given every place that it occurs in."""

from collections.abc import Iterable, Sequence

from carina_analysis.typesystem import types as t


def by_identity(types: Iterable[t.Type]) -> dict[str, list[t.Type]]:
    """The distinct occurrences of each identity, by its dotted name."""
    found: dict[str, list[t.Type]] = {}
    for type_ in dict.fromkeys(types):
        if (identity := t.identity_of(type_)) and identity.kind:
            found.setdefault(str(identity), []).append(type_)
    return found


def merge(occurrences: Iterable[t.Type]) -> t.Type:
    """A type that accepts whatever any occurrence accepts: a union if they disagree on the base type."""
    merged: dict[type, t.Type] = {}
    for one in occurrences:
        merged[type(one)] = _join(merged.get(type(one), one), one)
    return t.union_of(merged.values())


def _join(a: t.Type, b: t.Type) -> t.Type:
    match a, b:
        case t.Str(), t.Str():
            pattern = a.pattern if a.pattern == b.pattern else None
            transform = a.transform if a.transform == b.transform else t.NO_TRANSFORM
            return t.Str(
                a.identity,
                pattern,
                _hull(a.length, b.length),
                transform,
                admits=a.admits | b.admits,
                inferred=a.inferred and b.inferred,
            )
        case t.Int() | t.Float(), t.Int() | t.Float():
            return type(a)(a.identity, _hull(a.range, b.range), a.admits | b.admits)
        case t.Enum(), t.Enum() if a != b:
            return _join_enums(a, b)
    return a


def _join_enums(a: t.Enum, b: t.Enum) -> t.Enum:
    transform = b.transform if a.transform == t.NO_TRANSFORM else a.transform
    values = _distinct(a.values or (), b.values or ())
    aliases = tuple(dict.fromkeys((*a.aliases, *b.aliases)))
    if a.values is not None and b.values is not None:
        return t.Enum(a.identity, values, aliases, transform)
    # An open enum has no list of values, so the known ones live on as aliases.
    aliased = dict(aliases)
    known = tuple((api, transform.apply(api)) for api in values if api not in aliased)
    return t.Enum(a.identity, None, aliases + known, transform)


def _distinct(first: Sequence[str], second: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*first, *second)))


def _hull(a: t.Bounds, b: t.Bounds) -> t.Bounds:
    low = None if a.low is None or b.low is None else min(a.low, b.low)
    high = None if a.high is None or b.high is None else max(a.high, b.high)
    return t.Bounds(low, high)
