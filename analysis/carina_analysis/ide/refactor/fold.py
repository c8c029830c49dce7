"""Folding resources or calls that differ only in some values into one loop over a map of those values."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from carina_analysis.ide.deletions import deleted
from carina_analysis.ide.new_names import check_free, free_name, plural
from carina_analysis.ide.proof.edit import Carried, Edit, Written
from carina_analysis.ide.refactor import fold_comments
from carina_analysis.ide.refactor.bind import name_idea
from carina_analysis.ide.refactor.expressions import Placed, is_alike, statement_of
from carina_analysis.ide.refactor.keys import as_access, as_key, keys_for
from carina_analysis.ide.refactor.lines import end_with_comments, start_with_comments
from carina_analysis.ide.refactor.model import Kind, Refactoring, Selection
from carina_analysis.ide.refactor.uses import binding, uses_of
from carina_analysis.ide.rewrites import RefusedError, Rewrite, place, rewrite, rewritten, written
from carina_analysis.semantics.api import Site, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.formatter import format_text
from carina_analysis.syntax.ignore_comments import IgnoreComments

_FRAMES = (tree.Resource, tree.ModuleCall, tree.Block, tree.Attribute, tree.Let)
"""Nodes that the loop's body keeps, even if values inside them differ."""


class _Difference(NamedTuple):
    """A place at which the statements differ, and the value that each has there."""

    name: str
    values: Sequence[Placed]


def fold(selection: Selection) -> Iterator[Refactoring]:
    subjects = [statement_of(unit).inner(unit.subject) for unit in selection.units]
    if len(subjects) < 2 or not all(_has_same_head(each.node, subjects[0].node) for each in subjects):
        return
    name = free_name(selection.analysis, plural(name_idea(subjects[0].node) or ""))
    noun = "resources" if isinstance(subjects[0].node, tree.Resource) else "calls"
    title = f"Fold the {len(subjects)} {noun} into a loop"
    yield Refactoring(Kind.REWRITE_LOOP, title, partial(_build, selection, subjects), name)


def _has_same_head(one: tree.Node, other: tree.Node) -> bool:
    is_declaration = isinstance(one, tree.ModuleCall) or (isinstance(one, tree.Resource) and not one.read)
    return is_declaration and type(one) is type(other) and is_alike(tree.children(one)[0], tree.children(other)[0])


def _build(selection: Selection, subjects: list[Placed], name: str) -> Edit:
    workspace, units = selection.workspace, selection.units
    check_free(selection.analysis, name)
    differences = _named_apart(list(_differences(selection, subjects)))
    keys = _keys(units, differences)
    rewrites = [each for unit, key in zip(units, keys, strict=True) for each in _uses(selection, unit, name, key)]
    variable = free_name(selection.analysis, differences[0].name if len(differences) == 1 else "each", units)
    rounds = "".join(_round(units[number], key, differences, number) for number, key in enumerate(keys))
    body = _body(subjects, differences, variable)
    text = f"let {name} = for _, {variable if differences else '_'} in ({{\n{rounds}}}) {{\n{body}\n}}"
    loop = written(workspace, Site(units[0], (units[0].node.start, units[0].node.end)), format_text(text).rstrip())
    for unit in units[1:]:
        rewrites += deleted(workspace, Site(unit, (start_with_comments(unit), end_with_comments(unit))))
    carried = [Carried((unit,), (Written(loop),), key) for unit, key in zip(units, keys, strict=True)]
    return Edit([loop, *rewrites], carried=carried)


def _differences(selection: Selection, column: Sequence[Placed]) -> Iterator[_Difference]:
    """The smallest values that must vary for one of these nodes to stand for all."""
    first = column[0]
    if all(is_alike(each.node, first.node) for each in column):
        return
    if _is_frame(first) or isinstance(first.node, tree.Body):
        odd = next((each for each in column if not _has_same_keys(each, first)), None)
        if odd is None:
            for parts in zip(*(_parts(each, first) for each in column), strict=True):
                yield from _differences(selection, parts)
            return
        if _is_frame(first):
            where = place(selection.workspace, odd.site)
            raise RefusedError(f"The entries at {where} are not those of the first.")
    if first.is_in_directives:
        where = place(selection.workspace, first.site)
        raise RefusedError(f"The directive at {where} differs between them, and a loop has one for all its rounds.")
    for each in column:
        if local := next(filter(None, each.free_names().values()), None):
            where = place(selection.workspace, each.site)
            raise RefusedError(f"The value at {where} differs, and cannot leave the local `{local.text}` behind.")
    yield _Difference(first.key or "value", column)


def _is_frame(placed: Placed) -> bool:
    """Whether a node is part of a block's structure, and so no value."""
    is_body = isinstance(placed.node, tree.Body) and isinstance(placed.parent, tree.Declaration | tree.Block)
    return is_body or isinstance(placed.node, _FRAMES)


def _parts(placed: Placed, first: Placed) -> list[Placed]:
    """The children of a node. A block's entries come in the order of the first's, whereas a map keeps its own."""
    parts = list(tree.children(placed.node))
    if isinstance(first.node, tree.Body) and _is_frame(first):
        left, parts = parts, []
        for entry in first.node.entries:
            if (at := next((at for at, each in enumerate(left) if _has_same_key(each, entry)), None)) is not None:
                parts.append(left.pop(at))
        parts += left
    return list(map(placed.inner, parts))


def _has_same_keys(placed: Placed, first: Placed) -> bool:
    if isinstance(placed.node, tree.Body) and isinstance(first.node, tree.Body):
        entries = [each.node for each in _parts(placed, first)]
        return len(entries) == len(first.node.entries) and all(map(_has_same_key, entries, first.node.entries))
    return _has_same_key(placed.node, first.node)


def _has_same_key(one: tree.Node, other: tree.Node) -> bool:
    return type(one) is type(other) and is_alike(tuple(tree.children(one)[:-1]), tuple(tree.children(other)[:-1]))


def _columns(column: Sequence[Placed], differences: list[_Difference]) -> Iterator[Sequence[Placed]]:
    """The nodes that stand at the same place in each statement, down to the values that differ."""
    yield column
    if not any(column[0].node is each.values[0].node for each in differences):
        for parts in zip(*(_parts(each, column[0]) for each in column), strict=True):
            yield from _columns(parts, differences)


def _named_apart(differences: list[_Difference]) -> list[_Difference]:
    found: dict[str, _Difference] = {}
    for each in differences:
        name = f"{each.name}_{len(found) + 1}" if each.name in found else each.name
        found[name] = each._replace(name=name)
    return list(found.values())


def _keys(units: list[Unit], differences: list[_Difference]) -> list[str]:
    """The names of their `let`s, or else a text in which they differ."""
    names = [unit.node.name.text for unit in units if isinstance(unit.node, tree.Let)]
    if len(names) == len(units):
        return names
    columns = sorted(differences, key=lambda each: "name" not in each.name.lower())
    found = next(filter(None, (keys_for([value.node for value in each.values]) for each in columns)), None)
    if found is None:
        raise RefusedError("No text tells them apart, so there is nothing to use as keys; give each a `let` first.")
    return found


def _uses(selection: Selection, unit: Unit, name: str, key: str) -> Iterator[Rewrite]:
    if not isinstance(unit.node, tree.Let):
        return
    old = unit.node.name.text
    if unit.node.annotation:
        raise RefusedError(f"The annotation of `{old}` would be lost, and with it a check.")
    for use in uses_of(selection, binding(selection, old), old):
        where = place(selection.workspace, use.site)
        if use.unit in selection.units:
            raise RefusedError(f"`{old}` is used at {where}, and a loop cannot refer to itself.")
        if use.key == "depends_on" or isinstance(use.parent, tree.Wait):
            raise RefusedError(f"`{old}` is waited for at {where}, and there one round of a loop cannot be named.")
        if name in use.unit.scopes.at(use.node.start).locals_at(use.node.start):
            raise RefusedError(f"At {where}, `{name}` means something else.")
        yield rewrite(selection.workspace, use.site, name + as_access(key))


def _round(unit: Unit, key: str, differences: list[_Difference], number: int) -> str:
    """One entry of the map, under the comments that its statement has left over."""
    values = [each.values[number] for each in differences]
    comments = fold_comments.left_over(unit, values, is_first=number == 0)
    if len(values) == 1:
        entry = _entry(key, values[0])
    else:
        entries = (_entry(each.name, value) for each, value in zip(differences, values, strict=True))
        entry = f"{as_key(key)} = {{\n{''.join(entries)}}}\n"
    return "".join(f"{comment}\n" for comment in comments) + entry


def _entry(key: str, value: Placed) -> str:
    """A value's comments go above it, since a formatted map would have one that is beside it above the next entry."""
    comments = (f"{value.unit.chunk.text[each.start : each.end]}\n" for each in fold_comments.of_value(value))
    return f"{''.join(comments)}{as_key(key)} = {value.text}\n"


def _body(subjects: list[Placed], differences: list[_Difference], variable: str) -> str:
    """The first statement, with the loop's variable wherever the others differ. It ignores only what all of them do."""
    first, texts = subjects[0], {}
    for name, (value, *_) in differences:
        text = variable if len(differences) == 1 else variable + as_access(name)
        last = fold_comments.prose_beside(value) or value.node
        texts[value.node.start, last.end] = text
    chunk = first.unit.chunk
    ignores = IgnoreComments(chunk)
    for comment in fold_comments.unshared(subjects, _columns(subjects, differences)):
        if not any(start <= comment.start < end for start, end in texts):
            prose = ignores.prose(comment)
            texts[comment.start if prose else len(chunk.text[: comment.start].rstrip()), comment.end] = prose
    base = first.node.start
    rewrites = (Rewrite(first.unit.path, start - base, end - base, text) for (start, end), text in texts.items())
    return rewritten(first.text, sorted(rewrites))
