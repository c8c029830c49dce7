"""From a name to its declaration and its uses, and from a `source` to its directory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from carina_analysis.ide.cursor import Cursor, analysis_of, cursor_at
from carina_analysis.ide.navigation.occurrences import Occurrence, OccurrenceKind, occurrences
from carina_analysis.semantics.api import (
    Definition,
    DirectoryAnalysis,
    NameKey,
    Namespace,
    Site,
    Target,
    Unit,
    entry_value,
)
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.workspace.diagnostics import locate, site_of
from carina_analysis.workspace.reports import Location, Position
from carina_analysis.workspace.workspace import Workspace


class Reference(NamedTuple):
    location: Location
    declares: bool


class DocumentLink(NamedTuple):
    location: Location
    file: Path


def definitions(workspace: Workspace, path: Path, offset: int) -> list[Location]:
    """The name of a `use` or an `upstream_state`, and its `source`, lead on into that directory."""
    if (cursor := cursor_at(workspace, path, offset)) is None:
        return []
    found = occurrence_at(cursor)
    source, file = _source(cursor.analysis, cursor.unit) or (None, None)
    if file and (found.kind is OccurrenceKind.DECLARATION if found else source in cursor.nodes):
        return [Location(file, Position(0, 0), Position(0, 0))]
    sites = [site_of(cursor.analysis, target) for target in (found.targets if found else ())]
    return [locate(workspace.sources, site) for site in sites if site]


def references(workspace: Workspace, path: Path, offset: int) -> list[Reference]:
    cursor = cursor_at(workspace, path, offset)
    if cursor is None or (found := occurrence_at(cursor)) is None:
        return []
    marks = [
        mark
        for target in found.targets
        for analysis, unit in units_mentioning(workspace, cursor.analysis, target, found.name)
        for mark in _references_in(workspace, analysis, unit, [target])
    ]
    return sorted(set(marks))


def highlights(workspace: Workspace, path: Path, offset: int) -> list[Reference]:
    """The references in the same file."""
    cursor = cursor_at(workspace, path, offset)
    if cursor is None or (found := occurrence_at(cursor)) is None or not found.targets:
        return []
    index = cursor.analysis.index
    chunks = [cursor.unit.chunk] if isinstance(found.targets[0], Site) else index.documents[path].chunks
    units = [unit for chunk in chunks if _spells(chunk.text, found.name) for unit in index.units_in(chunk)]
    return [mark for unit in units for mark in _references_in(workspace, cursor.analysis, unit, found.targets)]


def links(workspace: Workspace, path: Path) -> list[DocumentLink]:
    if workspace.document(path) is None:
        return []
    analysis = analysis_of(workspace, path.parent)
    found = [(link.unit, _source(analysis, link.unit)) for link in analysis.links() if link.unit.path == path]
    return sorted(DocumentLink(locate(workspace.sources, Site(unit, span(to[0]))), to[1]) for unit, to in found if to)


def occurrence_at(cursor: Cursor) -> Occurrence | None:
    found = occurrences(cursor.analysis, cursor.unit)
    return next((each for each in reversed(found) if each.site.span[0] <= cursor.offset <= each.site.span[1]), None)


def directories_that_see(workspace: Workspace, origin: DirectoryAnalysis, target: Target) -> list[DirectoryAnalysis]:
    """The directories that can refer to a declaration, starting with its own."""
    if isinstance(target, Site):
        return [origin]
    home = analysis_of(workspace, target.directory)
    if not _is_public(home, target):
        return [home]
    return dependents(workspace, [target.directory, origin.directory], with_upstreams=True)


def dependents(workspace: Workspace, directories: Iterable[Path], with_upstreams: bool) -> list[DirectoryAnalysis]:
    """These directories, and then all whose sources lead to one of them, however indirectly."""
    workspace.queue.finish()  # They are known only once the folders have been searched.
    users: dict[Path, list[Path]] = {}
    for analysis in workspace.module_graph.reported:
        for linked in analysis.neighbours() if with_upstreams else analysis.modules():
            users.setdefault(linked.directory, []).append(analysis.directory)
    found = list(directories)
    for directory in found:
        found += users.pop(directory, [])
    return [analysis_of(workspace, directory) for directory in dict.fromkeys(found)]


def units_mentioning(
    workspace: Workspace, origin: DirectoryAnalysis, target: Target, name: str
) -> list[tuple[DirectoryAnalysis, Unit]]:
    """All that can hold an occurrence, found without checking any."""
    if isinstance(target, Site):
        return [(origin, target.unit)]
    return [
        (analysis, unit)
        for analysis in directories_that_see(workspace, origin, target)
        for document in analysis.index.documents.values()
        if name in document.text
        for chunk in document.chunks
        if _spells(chunk.text, name)
        for unit in analysis.index.units_in(chunk)
    ]


def _is_public(home: DirectoryAnalysis, target: Definition) -> bool:
    if target.key.namespace is Namespace.BINDING:
        return home.index.declares(NameKey(Namespace.ARGUMENT, target.key.name))
    return target.key.namespace in (Namespace.ATTRIBUTE, Namespace.EXPORT)


def _spells(text: str, name: str) -> bool:
    """Whether `name` stands in the text other than as the start of a longer name."""
    end = 0
    while (start := text.find(name, end)) >= 0:
        end = start + len(name)
        if not f"{name}{text[end : end + 1] or ' '}".isidentifier():
            return True
    return False


def _references_in(
    workspace: Workspace, analysis: DirectoryAnalysis, unit: Unit, targets: Iterable[Target]
) -> Iterator[Reference]:
    for found in occurrences(analysis, unit):
        if any(target in found.targets for target in targets):
            yield Reference(locate(workspace.sources, found.site), found.kind is OccurrenceKind.DECLARATION)


def _source(analysis: DirectoryAnalysis, unit: Unit) -> tuple[tree.Node, Path] | None:
    """The value of a unit's `source`, and the file of that directory which says most about its interface."""
    node = unit.node.value if isinstance(unit.node, tree.Let) else None
    if not isinstance(node, tree.Use | tree.Upstream) or (source := entry_value(node.body, "source")) is None:
        return None
    value = analysis.facts(unit).values.get(span(source))
    if value is None or value.secret or not isinstance(value.data, v.Text):
        return None
    is_module = isinstance(node, tree.Use)
    index = analysis.host.linked(analysis, value.data.text, is_module).index
    spaces = (Namespace.ARGUMENT, Namespace.ATTRIBUTE) if is_module else (Namespace.EXPORT,)
    files = [entry.path for namespace in spaces for entry in index.firsts(namespace).values()] or sorted(
        index.documents
    )
    return (source, files[0]) if files else None
