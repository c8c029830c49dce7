"""Folding resources or calls that differ only in some values into one loop over a map of those values."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from carina_analysis.ide.deletions import deleted
from carina_analysis.ide.new_names import check_free, free_name, plural
from carina_analysis.ide.proof.edit import Carried, Edit, Written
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
    _check_ignore_comments(selection, subjects, differences)
    keys = _keys(units, differences)
    rewrites = [each for unit, key in zip(units, keys, strict=True) for each in _uses(selection, unit, name, key)]
    variable = free_name(selection.analysis, differences[0].name if len(differences) == 1 else "each", units)
    rounds = "".join(_round(units, key, differences, number) for number, key in enumerate(keys))
    body = _body(subjects[0], differences, variable)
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


def _check_ignore_comments(selection: Selection, subjects: list[Placed], differences: list[_Difference]) -> None:
    """Refuse if the loop's body, which has the first's comments, would ignore a code that another does not."""
    first = subjects[0]
    ignores = [IgnoreComments(each.unit.chunk) for each in subjects]
    varying = {each.values[0].node for each in differences}
    pending: list[Sequence[Placed]] = [subjects]
    while pending:
        column = pending.pop()
        ignored = [own.codes_at(each.node.start) for own, each in zip(ignores, column, strict=True)]
        for comment in ignores[0].covering(column[0].node.start):
            is_in_body = first.node.start <= comment.start < first.node.end
            if is_in_body and not all(ignores[0].codes[comment] <= codes for codes in ignored):
                where = place(selection.workspace, Site(first.unit, (comment.start, comment.end)))
                raise RefusedError(f"The ignore comment at {where} is for one of them, and would cover every round.")
        if column[0].node not in varying:
            pending += zip(*(_parts(each, column[0]) for each in column), strict=True)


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


def _round(units: list[Unit], key: str, differences: list[_Difference], number: int) -> str:
    """One entry of the map, under the comments that its statement has left over."""
    values = [each.values[number] for each in differences]
    comments = _leftover_comments(units[number], units[0], values)
    if len(values) == 1:
        entry = _entry(key, values[0])
    else:
        entries = (_entry(each.name, value) for each, value in zip(differences, values, strict=True))
        entry = f"{as_key(key)} = {{\n{''.join(entries)}}}\n"
    return "".join(f"{comment}\n" for comment in comments) + entry


def _leftover_comments(unit: Unit, first: Unit, values: list[Placed]) -> list[str]:
    """The comments of a statement that neither its values nor the loop's body keep."""
    if unit is first:
        start, end, kept = unit.node.start, unit.subject.start, set()
    else:
        start, end = start_with_comments(unit), end_with_comments(unit)
        kept = {first.chunk.text[each.start : each.end] for each in IgnoreComments(first.chunk).codes}
    comments = (
        unit.chunk.text[each.start : each.end]
        for each in unit.chunk.comments
        if start <= each.start < end and not any(value.node.start <= each.start < _end(value) for value in values)
    )
    return [each for each in comments if each not in kept]


def _entry(key: str, value: Placed) -> str:
    """The comment beside the value goes above it, since a formatted map would have it above the next entry."""
    comment = value.unit.chunk.text[value.node.end : _end(value)].strip()
    return f"{comment}\n{as_key(key)} = {value.text}\n".lstrip()


def _body(first: Placed, differences: list[_Difference], variable: str) -> str:
    """The first statement, with the loop's variable wherever the others differ."""
    rewrites = []
    for name, (value, *_) in differences:
        text = variable if len(differences) == 1 else variable + as_access(name)
        start, end = value.node.start - first.node.start, _end(value) - first.node.start
        rewrites.append(Rewrite(first.unit.path, start, end, text))
    return rewritten(first.text, rewrites)


def _end(value: Placed) -> int:
    """Where a value ends, with the comment beside it. An ignore comment belongs to the line, and not to the value."""
    chunk, end = value.unit.chunk, value.node.end
    beside = (each for each in chunk.comments if end <= each.start and not chunk.text[end : each.start].strip(" \t"))
    return next((each.end for each in beside if each not in IgnoreComments(chunk).codes), end)
