"""Inlining a `let` that holds a value: each use becomes the value, and the `let` goes."""

from collections.abc import Iterator
from functools import partial

from carina_analysis.ide.deletions import deleted
from carina_analysis.ide.navigation.references import occurrence_at
from carina_analysis.ide.proof.edit import Edit
from carina_analysis.ide.refactor.expressions import Placed, declares, placed_at, statement_of
from carina_analysis.ide.refactor.model import Kind, Refactoring, Selection
from carina_analysis.ide.refactor.uses import binding, uses_of
from carina_analysis.ide.rewrites import RefusedError, Rewrite, place, written
from carina_analysis.semantics.api import Definition, Site, Target, entry_value
from carina_analysis.syntax import tree

_COMPOUND = (tree.Binary, tree.Pipe, tree.Cast, tree.If, tree.Not)


def inline_value(selection: Selection) -> Iterator[Refactoring]:
    if len(selection.units) != 1 or (found := _chosen(selection)) is None:
        return
    target, declaration = found
    if isinstance(node := declaration.node, tree.Let) and not declares(node.value):
        yield Refactoring(Kind.INLINE, f"Inline `{node.name.text}`", partial(_build, selection, target, declaration))


def _chosen(selection: Selection) -> tuple[Target, Placed] | None:
    """The declaration of the name at the cursor, or else the statement that is selected."""
    found = selection.cursor and occurrence_at(selection.cursor)
    match found.targets if found else ():
        case [Site() as local] if local.unit.path == selection.path:
            return local, placed_at(local.unit, *local.span)[-2]
        case [Definition() as definition] if definition.directory == selection.analysis.directory:
            unit = selection.analysis.index.first(definition.key)
            return (definition, statement_of(unit)) if unit else None
    [unit] = selection.units
    if isinstance(unit.node, tree.Let) and selection.cursor and selection.cursor.offset < unit.node.value.start:
        return binding(selection, unit.node.name.text), statement_of(unit)
    return None


def _build(selection: Selection, target: Target, declaration: Placed, _: str) -> Edit:
    node = declaration.node
    assert isinstance(node, tree.Let)
    name, value = node.name.text, declaration.inner(node.value)
    if node.annotation:
        raise RefusedError(f"The annotation of `{name}` would be lost, and with it a check.")
    if not (uses := uses_of(selection, target, name)):
        raise RefusedError(f"Nothing uses `{name}`.")
    rewrites = [_substituted(selection, use, value) for use in uses]
    if lost := [each for each in declaration.comments if not any(each in made.text for made in rewrites)]:
        raise RefusedError(f"The comment `{lost[0]}` would be lost.")
    return Edit([*deleted(selection.workspace, declaration.site), *rewrites])


def _substituted(selection: Selection, use: Placed, value: Placed) -> Rewrite:
    workspace = selection.workspace
    _check_meaning(selection, use, value)
    if isinstance(use.parent, tree.Dotted):
        return _accessed(selection, Placed(use.unit, use.parent, use.around[:-1]), value)
    return written(workspace, *_in_place_of(use, value))


def _accessed(selection: Selection, path: Placed, value: Placed) -> Rewrite:
    """Rewrite a path like `name.a.b`. Of a map that is written out, only the entry is taken."""
    assert isinstance(path.node, tree.Dotted)
    steps = list(path.node.segments[1:])
    while steps and (part := _entry(value, steps[0].text)):
        value, steps = part, steps[1:]
    if not steps:
        return written(selection.workspace, *_in_place_of(path, value))
    head = f"({value.text})" if isinstance(value.node, _COMPOUND) else value.text
    return written(selection.workspace, path.site, ".".join([head, *(step.text for step in steps)]))


def _entry(value: Placed, key: str) -> Placed | None:
    node = value.node
    if isinstance(node, tree.Body) and all(isinstance(entry, tree.Attribute) for entry in node.entries):
        found = entry_value(node, key)
        return value.inner(found) if found else None
    return None


def _in_place_of(use: Placed, value: Placed) -> tuple[Site, str]:
    """What to overwrite, and with what. A text goes into a string as text, and not as `${'text'}`."""
    node = value.node
    if isinstance(use.parent, tree.Hole) and (text := _as_text(value) or _as_template(value, use.around[-2])):
        return Site(use.unit, tree.span(use.parent)), text
    is_header = isinstance(node, tree.Body) and isinstance(use.parent, tree.For | tree.If)
    needs_parentheses = is_header or (isinstance(node, _COMPOUND) and not use.stands_alone)
    return use.site, f"({value.text})" if needs_parentheses else value.text


def _as_text(value: Placed) -> str | None:
    """A plain string's text, if it reads the same inside any other string."""
    text = value.node.constant if isinstance(value.node, tree.String) else None
    is_plain = text and text.isprintable() and text == text.strip() and not any(mark in text for mark in '"\\${')
    return text if is_plain else None


def _as_template(value: Placed, around: tree.Node) -> str | None:
    """What is between a string's double quotes, if it reads the same inside another such string."""
    text = value.text[1:-1]
    is_same_kind = all(
        isinstance(each, tree.String) and each.quoting is tree.Quoting.DOUBLE for each in (value.node, around)
    )
    return text if is_same_kind and not text.startswith("{") and not text.endswith("$") else None


def _check_meaning(selection: Selection, use: Placed, value: Placed) -> None:
    where = place(selection.workspace, use.site)
    if isinstance(use.parent, tree.Call) and use.parent.callee is use.node:
        raise RefusedError(f"`{use.text}` is called at {where}, and only a name can be called.")
    visible = use.unit.scopes.at(use.node.start).locals_at(use.node.start)
    for name, local in value.free_names().items():
        if visible.get(name) is not local:
            raise RefusedError(f"At {where}, `{name}` means something else.")
