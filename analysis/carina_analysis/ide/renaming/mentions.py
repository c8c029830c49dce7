"""Finding every place that a rename must change, in all the directories that share the name."""

from collections.abc import Iterator
from typing import NamedTuple

from carina_analysis.ide.cursor import cursor_at
from carina_analysis.ide.navigation.occurrences import Occurrence, OccurrenceKind, occurrences
from carina_analysis.ide.navigation.references import occurrence_at, units_mentioning
from carina_analysis.ide.rewrites import RefusedError, place, rewrite
from carina_analysis.semantics.api import DirectoryAnalysis, Site, Target, Unit
from carina_analysis.syntax import tree
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.workspace.workspace import Workspace


class Mentions(NamedTuple):
    """The declarations that are renamed together, and all the places that spell their name."""

    targets: dict[Target, DirectoryAnalysis]
    """Each with a directory that mentions it. There are several if a linked file ties them together."""
    sites: dict[Site, DirectoryAnalysis]
    """A place in a linked file is here once for each directory that has the file."""


def find_mentions(workspace: Workspace, origin: DirectoryAnalysis, target: Target, name: str) -> Mentions:
    """The mentions of a declaration, and of whatever else one of them stands for under another alias of its file."""
    found = Mentions({target: origin}, {})
    pending = [target]
    for each in pending:
        for analysis, site in _sites(workspace, found.targets[each], each, name):
            if site in found.sites:
                continue
            found.sites[site] = analysis
            for other, twin_site, meanings in _under_aliases(workspace, site):
                found.sites[twin_site] = other
                for meaning in meanings:
                    if meaning not in found.targets:
                        found.targets[meaning] = other
                        pending.append(meaning)
    return found


def check_single(workspace: Workspace, found: Occurrence) -> None:
    """Refuse a name that stands for several declarations at once."""
    if len(found.targets) > 1:
        raise RefusedError(f"`{found.name}` at {place(workspace, found.site)} belongs to more than one module.")


def _sites(
    workspace: Workspace, origin: DirectoryAnalysis, target: Target, name: str
) -> Iterator[tuple[DirectoryAnalysis, Site]]:
    """The mentions of one declaration, except in the addresses of state blocks, which the proof rewrites."""
    for analysis, unit in units_mentioning(workspace, origin, target, name):
        if unit.chunk.damaged and (lost := _lost(unit, name)):
            raise RefusedError(f"A syntax error hides what `{name}` means at {place(workspace, lost)}; mend it first.")
        for found in occurrences(analysis, unit):
            if target in found.targets and found.kind is not OccurrenceKind.ADDRESS:
                check_single(workspace, found)
                yield analysis, found.site


def _under_aliases(workspace: Workspace, site: Site) -> Iterator[tuple[DirectoryAnalysis, Site, tuple[Target, ...]]]:
    """The same place in each other directory that has its file, and what it stands for there."""
    for alias in workspace.aliases(site.unit.path):
        if alias != site.unit.path and (cursor := cursor_at(workspace, alias, rewrite(workspace, site, "").start)):
            if found := occurrence_at(cursor):
                check_single(workspace, found)
            yield cursor.analysis, Site(cursor.unit, site.span), found.targets if found else ()


def _lost(unit: Unit, name: str) -> Site | None:
    """A place where recovery from a syntax error has left the name out of the tree."""
    chunk = unit.chunk
    nodes = tree.walk(chunk.statement) if chunk.statement else ()
    kept = {node.start for node in nodes if isinstance(node, tree.Name | tree.Key)}
    for token in chunk.tokens():
        if token.kind is TokenKind.NAME and token.start not in kept and chunk.text[token.start : token.end] == name:
            return Site(unit, (token.start, token.end))
    return None
