"""What the syntax of a unit shows about the naming of list loops."""

from collections.abc import Iterator

from carina_analysis.semantics.model.loop_naming import ClueKind, LoopClue
from carina_analysis.semantics.model.units import Unit, entry_value
from carina_analysis.syntax import tree

_NO_STRINGS = (tree.Int, tree.Float, tree.Bool, tree.Duration, tree.List, tree.Body)


def loop_clues(unit: Unit) -> Iterator[LoopClue]:
    """A subscript is a clue whatever its name is bound to, since that is another unit's matter."""
    match unit.node:
        case tree.Let(name=name, value=tree.For(header="element", iterable=iterable)):
            yield LoopClue(ClueKind.LIST_LOOP, name.text, iterable.text if isinstance(iterable, tree.Name) else "")
            if _cannot_be_keys(iterable):
                yield LoopClue(ClueKind.NO_KEYS, name.text)
        case tree.Let(name=name, value=value) if _cannot_be_keys(value):
            yield LoopClue(ClueKind.NO_KEYS, name.text)
        case tree.StateBlock(keyword="moved", body=body):
            if isinstance(target := entry_value(body, "to"), tree.Address) and target.name.constant:
                yield LoopClue(ClueKind.MOVED_TO, target.name.constant)
    for subscript in unit.scopes.subscripts:
        assert isinstance(subscript.target, tree.Name)
        if unit.scopes.uses[subscript.target].local is None and (kind := _kind_of_subscript(unit, subscript.index)):
            yield LoopClue(kind, subscript.target.text)


def _cannot_be_keys(node: tree.Expression) -> bool:
    if not isinstance(node, tree.List):
        return False
    texts = [item.constant for item in node.items if isinstance(item, tree.String) and item.constant is not None]
    return len(set(texts)) < len(texts) or any(isinstance(item, _NO_STRINGS) for item in node.items)


def _kind_of_subscript(unit: Unit, index: tree.Expression) -> ClueKind | None:
    if isinstance(index, tree.String):
        return ClueKind.STRING_SUBSCRIPT
    if isinstance(index, tree.Int) or (isinstance(index, tree.Binary) and index.operator != "??"):
        return ClueKind.NUMBER_SUBSCRIPT
    loop = unit.subject
    is_counter = (
        isinstance(index, tree.Name)
        and isinstance(loop, tree.For)
        and loop.header == "indexed"
        and unit.scopes.uses[index].local is loop.variables[0]
    )
    return ClueKind.NUMBER_SUBSCRIPT if is_counter else None
