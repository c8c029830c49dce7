"""Turning a numbered loop into a keyed one, so that an item can come or go without renaming the others.

The list becomes a map. That is keyed in every release of Carina, whereas a loop over strings is so only in some.
"""

from collections.abc import Iterator
from functools import partial

from carina_analysis.ide.proof.edit import Edit
from carina_analysis.ide.refactor.expressions import Placed, statement_of
from carina_analysis.ide.refactor.keys import as_access, as_key, keys_for
from carina_analysis.ide.refactor.model import Kind, Refactoring, Selection
from carina_analysis.ide.refactor.uses import binding, uses_of
from carina_analysis.ide.rewrites import RefusedError, Rewrite, place, rewrite, written
from carina_analysis.semantics.api import NameKey, Namespace, Site, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span


def key_loop(selection: Selection) -> Iterator[Refactoring]:
    match selection.units:
        case [unit] if unit.loop and unit.loop.header != "entries":
            title = "Name the loop's instances by key, not by number"
            yield Refactoring(Kind.REWRITE_LOOP, title, partial(_build, selection, unit, unit.loop))


def _build(selection: Selection, unit: Unit, loop: tree.For, _: str) -> Edit:
    if not isinstance(unit.node, tree.Let):
        raise RefusedError("Only a loop with a `let` has keys in the state; give it one first.")
    items = _list_of(selection, statement_of(unit).inner(loop).inner(loop.iterable))
    assert isinstance(items.node, tree.List)
    if not items.node.items or (keys := keys_for(items.node.items)) is None:
        raise RefusedError("No text in the list's items tells them apart, so there is nothing to use as keys.")
    name = unit.node.name.text
    rewrites = [_header(selection, unit, loop), *_as_map(selection, items, keys)]
    rewrites += [
        each for use in uses_of(selection, binding(selection, name), name) for each in _use(selection, use, keys)
    ]
    return Edit(rewrites, rekeyed={unit: keys})


def _list_of(selection: Selection, iterable: Placed) -> Placed:
    """The list that is written out in the loop's header, or in a `let` that only the loop uses."""
    node = iterable.node
    if isinstance(node, tree.List):
        return iterable
    home = (
        selection.analysis.index.first(NameKey(Namespace.BINDING, node.text)) if isinstance(node, tree.Name) else None
    )
    if home is None or not isinstance(home.node, tree.Let) or not isinstance(home.node.value, tree.List):
        raise RefusedError(f"`{iterable.text}` is no list that is written out here, so it cannot be given keys.")
    if home.node.annotation:
        raise RefusedError(f"`{iterable.text}` would become a map, but it is declared to be a list.")
    for use in uses_of(selection, binding(selection, iterable.text), iterable.text):
        if use.node is not node:
            where = place(selection.workspace, use.site)
            raise RefusedError(f"`{iterable.text}` would become a map, but it is also used at {where}.")
    return statement_of(home).inner(home.node.value)


def _header(selection: Selection, unit: Unit, loop: tree.For) -> Rewrite:
    *index, element = loop.variables
    if index and any(use.local is index[0] for use in unit.scopes.uses.values()):
        raise RefusedError(f"The loop's body uses the number `{index[0].text}`, which a keyed loop does not have.")
    where = tree.keyword_span(loop)[1], loop.in_span[0]
    if any(where[0] <= comment.start < where[1] for comment in unit.chunk.comments):
        raise RefusedError("The comment in the loop's header would be lost.")
    return rewrite(selection.workspace, Site(unit, where), f" _, {element.text} ")


def _as_map(selection: Selection, items: Placed, keys: list[str]) -> Iterator[Rewrite]:
    """Put a key before each item, and braces in the place of the brackets. Commas and comments stay."""
    node = items.node
    assert isinstance(node, tree.List)
    opening, closing = ("({", "})") if isinstance(items.parent, tree.For) else ("{", "}")
    texts = {(node.start, node.start + 1): opening, (node.end - 1, node.end): closing}
    texts |= {(item.start, item.start): f"{as_key(key)} = " for item, key in zip(node.items, keys, strict=True)}
    texts |= dict(_comments_above(items, keys))
    return (written(selection.workspace, Site(items.unit, where), text) for where, text in texts.items())


def _comments_above(items: Placed, keys: list[str]) -> Iterator[tuple[tuple[int, int], str]]:
    """Lift a comment beside an item above it, since a formatted map would have it above the next entry."""
    text, comments = items.unit.chunk.text, items.unit.chunk.comments
    for item, key in zip(tree.children(items.node), keys, strict=True):
        comment = next((each for each in comments if item.end <= each.start < items.node.end), None)
        before = text[: item.start].rstrip(" \t")
        if comment and before.endswith("\n") and text[item.end : comment.start].strip(" \t") in ("", ","):
            indent = text[len(before) : item.start]
            yield (item.start, item.start), f"{text[comment.start : comment.end]}\n{indent}{as_key(key)} = "
            yield (len(text[: comment.start].rstrip(" \t")), comment.end), ""


def _use(selection: Selection, use: Placed, keys: list[str]) -> Iterator[Rewrite]:
    """Turn `name[0]` into `name.key`."""
    match use.parent:
        case tree.Index(index=tree.Int(value=number)) if 0 <= number < len(keys):
            where = use.node.end, span(use.parent)[1]
            yield rewrite(selection.workspace, Site(use.unit, where), as_access(keys[number]))
        case tree.List() if use.key == "depends_on":
            pass
        case _:
            where_used = place(selection.workspace, use.site)
            raise RefusedError(f"`{use.text}` would become a map, but it is used as a list at {where_used}.")
