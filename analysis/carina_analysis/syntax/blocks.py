"""The lists of maps in a resource that could be written as blocks, for the formatter and for `prefer-blocks`."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import TypeAlias

from carina_analysis.syntax import tree

BlockNames: TypeAlias = Callable[[tree.Resource, tuple[str, ...]], str | None]
"""Given a resource and the keys that lead to one of its attributes, as written, that attribute's block name."""


def lists_with_block_names(resource: tree.Resource, block_names: BlockNames) -> dict[tree.Attribute, str]:
    """Each attribute whose list could become blocks with no change of meaning, and the name of those blocks."""
    return dict(_in_body(resource, resource.body, (), block_names))


def _in_body(
    resource: tree.Resource, body: tree.Body, path: tuple[str, ...], block_names: BlockNames
) -> Iterator[tuple[tree.Attribute, str]]:
    for entry in body.entries:
        if isinstance(entry, tree.Let):
            continue
        for inner in _bodies_of(entry):
            yield from _in_body(resource, inner, (*path, entry.key.text), block_names)
        if isinstance(entry, tree.Attribute) and _is_list_of_maps(entry.value):
            name = block_names(resource, (*path, entry.key.text))
            if name and _is_only_setter(entry, name, body):
                yield entry, name


def _bodies_of(entry: tree.Attribute | tree.Block) -> list[tree.Body]:
    """The braces that are an entry's value or its elements. The schema says nothing of any inside an expression."""
    value = entry.body if isinstance(entry, tree.Block) else entry.value
    if isinstance(value, tree.List):
        return [item for item in value.items if isinstance(item, tree.Body)]
    return [value] if isinstance(value, tree.Body) else []


def _is_list_of_maps(value: tree.Expression) -> bool:
    return isinstance(value, tree.List) and {type(item) for item in value.items} == {tree.Body}


def _is_only_setter(attribute: tree.Attribute, block_name: str, body: tree.Body) -> bool:
    """Whether no other entry has either name. New blocks would join other blocks, and replace another value."""
    keys = Counter(entry.key.text for entry in body.entries if not isinstance(entry, tree.Let))
    return sum(keys[name] for name in {attribute.key.text, block_name}) == 1
