"""Rename: every occurrence of a name, tried out first, with the state blocks that keep its resources."""

from collections.abc import Iterable
from pathlib import Path

from carina_analysis.ide.cursor import Cursor, cursor_at
from carina_analysis.ide.navigation.occurrences import Occurrence, OccurrenceKind, occurrences
from carina_analysis.ide.navigation.references import directories_that_see, occurrence_at, units_mentioning
from carina_analysis.ide.renaming.captures import Renaming, check_meanings
from carina_analysis.ide.renaming.state_blocks import state_rewrites
from carina_analysis.ide.rewrites import RefusedError, Rewrite, by_file, place, rewrite, trial
from carina_analysis.semantics.api import Definition, DirectoryAnalysis, NameKey, Site, Target, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.workspace.diagnostics import locate, site_of
from carina_analysis.workspace.reports import Location
from carina_analysis.workspace.workspace import Workspace

_LITERALS = ("true", "false", "null")


def prepare(workspace: Workspace, path: Path, offset: int) -> Location:
    """The name that would be renamed."""
    return locate(workspace.sources, _subject(workspace, path, offset)[1].site)


def rename(workspace: Workspace, path: Path, offset: int, new: str) -> dict[Path, list[Rewrite]]:
    cursor, subject = _subject(workspace, path, offset)
    old, (target,) = subject.name, subject.targets
    if new == old:
        return {}
    directories = directories_that_see(workspace, cursor.analysis, target)
    _check_name(workspace, directories[0], target, new)
    sites = _sites(workspace, units_mentioning(workspace, cursor.analysis, target, old), target, old)
    rewrites = [rewrite(workspace, site, new) for site in sites]
    with trial(workspace, rewrites) as after:
        check_meanings(workspace, after, directories, Renaming(target, old, new, sites))
        if isinstance(target, Definition) and any(map(_may_name_resources, sites)):
            rewrites += state_rewrites(workspace, after, rewrites, target, new)
    return by_file(rewrites)


def _may_name_resources(site: Site) -> bool:
    """Carina builds identities from the names of declarations, of an interface, and of what a bare loop runs over."""
    node = site.unit.node
    if isinstance(node, tree.For):
        return site.span[1] == node.iterable.end
    if site.span != site.unit.name_span:
        return False
    if isinstance(node, tree.Let):
        return isinstance(node.value, tree.Declaration | tree.If)
    return isinstance(node, tree.Parameter | tree.Output)


def _subject(workspace: Workspace, path: Path, offset: int) -> tuple[Cursor, Occurrence]:
    cursor = cursor_at(workspace, path, offset)
    if cursor is None or (found := occurrence_at(cursor)) is None:
        raise RefusedError("Only a name that the configuration declares can be renamed.")
    if not any(site_of(cursor.analysis, target) for target in found.targets):
        raise RefusedError(f"`{found.name}` is not declared in the configuration, so it cannot be renamed.")
    _check_single(workspace, found)
    return cursor, found


def _check_single(workspace: Workspace, found: Occurrence) -> None:
    if len(found.targets) > 1:
        raise RefusedError(f"`{found.name}` at {place(workspace, found.site)} belongs to more than one module.")


def _check_name(workspace: Workspace, home: DirectoryAnalysis, target: Target, new: str) -> None:
    if not (new.isascii() and new.isidentifier() and new[0].isalpha()):
        raise RefusedError(f"`{new}` is not a name: write an ASCII letter and then letters, digits or `_`.")
    if new in _LITERALS:
        raise RefusedError(f"`{new}` is a value, so it cannot be a name.")
    if not isinstance(target, Definition):
        return
    if taken := home.index.first(NameKey(target.key.namespace, new)):
        where = place(workspace, Site(taken, taken.name_span))
        raise RefusedError(f"The {target.key.namespace} `{new}` is already declared at {where}.")
    if home.index.first_duplicate(target.key):
        raise RefusedError(f"`{target.key.name}` is declared more than once, so its uses cannot be told apart.")
    if home.unreadable:
        raise RefusedError(f"{min(home.unreadable).name} cannot be read, and it may use `{target.key.name}`.")


def _sites(
    workspace: Workspace, units: Iterable[tuple[DirectoryAnalysis, Unit]], target: Target, name: str
) -> list[Site]:
    """An address is left to the state blocks' own rewriting."""
    sites = []
    for analysis, unit in units:
        if unit.chunk.damaged and (lost := _lost(unit, name)):
            raise RefusedError(f"A syntax error hides what `{name}` means at {place(workspace, lost)}; mend it first.")
        for found in occurrences(analysis, unit):
            if target in found.targets and found.kind is not OccurrenceKind.ADDRESS:
                _check_single(workspace, found)
                sites.append(found.site)
    return sites


def _lost(unit: Unit, name: str) -> Site | None:
    """Where recovery has left the name out of the tree."""
    chunk = unit.chunk
    nodes = tree.walk(chunk.statement) if chunk.statement else ()
    kept = {node.start for node in nodes if isinstance(node, tree.Name | tree.Key)}
    for token in chunk.tokens():
        if token.kind is TokenKind.NAME and token.start not in kept and chunk.text[token.start : token.end] == name:
            return Site(unit, (token.start, token.end))
    return None
