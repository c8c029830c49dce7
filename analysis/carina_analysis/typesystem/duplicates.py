"""Whether the items of a list are all different."""

from collections.abc import Hashable, Sequence

from carina_analysis.typesystem import values as v


def first_repeat(items: Sequence[v.Value]) -> int | None:
    """The index of the first known item that is the same as an earlier one."""
    seen = set()
    for index, item in enumerate(items):
        if not v.first_unknown(item):
            if (content := _content(item.data)) in seen:
                return index
            seen.add(content)
    return None


def _content(data: v.Data) -> Hashable:
    if isinstance(data, v.Items):
        return tuple(_content(part.data) for part in data.parts)
    if isinstance(data, v.Entries):
        return frozenset((name, _content(part.data)) for name, part in data.pairs())
    return data if isinstance(data, v.Scalar) else id(data)
