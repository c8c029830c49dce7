"""Navigation from a name to its declaration and its uses, and from a `source` to its directory."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from carina_analysis.ide.cursor import Cursor, analysis_of, cursor_at
from carina_analysis.ide.navigation.occurrences import Occurrence, OccurrenceKind, occurrences
from carina_analysis.semantics.api import (
    Definition,
    DirectoryAnalysis,
    Link,
    NameKey,
    Namespace,
    Site,
    Target,
    Unit,
)
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.workspace.diagnostics import locate, site_of
from carina_analysis.workspace.reports import Location, Position
from carina_analysis.workspace.workspace import Workspace


class Reference(NamedTuple):
    """A place that spells a name."""

    location: Location
    declares: bool


class DocumentLink(NamedTuple):
    """A `source`, with the file that a click on it opens."""

    location: Location
    file: Path


def definitions(workspace: Workspace, path: Path, offset: int) -> list[Location]:
    """Where the name at an offset is declared. A link's own name, and its `source`, lead into its directory."""
    if (cursor := cursor_at(workspace, path, offset)) is None:
        return []
    found = occurrence_at(cursor)
    link = next((link for link in cursor.analysis.links() if link.unit is cursor.unit), None)
    source, file = (link and _source(cursor.analysis, link)) or (None, None)
    if file and (found.kind is OccurrenceKind.DECLARATION if found else source in cursor.nodes):
        return [Location(file, Position(0, 0), Position(0, 0))]
    if found is None:
        return []
    sites = [site_of(cursor.analysis, target) for target in found.targets]
    return [locate(workspace.sources, site) for site in sites if site]


def references(workspace: Workspace, path: Path, offset: int) -> list[Reference]:
    """The declaration and all uses of the name at an offset."""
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
    """The links of a file that lead somewhere."""
    if workspace.document(path) is None:
        return []
    analysis = analysis_of(workspace, path.parent)
    found = [(link.unit, _source(analysis, link)) for link in analysis.links() if link.unit.path == path]
    return sorted(DocumentLink(locate(workspace.sources, Site(unit, span(to[0]))), to[1]) for unit, to in found if to)


def occurrence_at(cursor: Cursor) -> Occurrence | None:
    """The name that the cursor touches."""
    found = occurrences(cursor.analysis, cursor.unit)
    return next((each for each in reversed(found) if each.site.span[0] <= cursor.offset <= each.site.span[1]), None)


def units_mentioning(
    workspace: Workspace, origin: DirectoryAnalysis, target: Target, name: str
) -> list[tuple[DirectoryAnalysis, Unit]]:
    """The units that can hold an occurrence of a declaration, found by their text."""
    if isinstance(target, Site):
        return [(origin, target.unit)]
    return [
        (analysis, unit)
        for analysis in _directories_that_see(workspace, origin, target)
        for document in analysis.index.documents.values()
        if name in document.text
        for chunk in document.chunks
        if _spells(chunk.text, name)
        for unit in analysis.index.units_in(chunk)
    ]


def is_public(home: DirectoryAnalysis, target: Definition) -> bool:
    """Whether other directories can refer to a declaration."""
    if target.key.namespace is Namespace.BINDING:
        return home.index.declares(NameKey(Namespace.ARGUMENT, target.key.name))
    return target.key.namespace in (Namespace.ATTRIBUTE, Namespace.EXPORT)


def _directories_that_see(
    workspace: Workspace, origin: DirectoryAnalysis, target: Definition
) -> list[DirectoryAnalysis]:
    """The directories that can refer to a declaration, starting with its own."""
    home = analysis_of(workspace, target.directory)
    if not is_public(home, target):
        return [home]
    workspace.queue.finish()
    users = workspace.users().of([target.directory, origin.directory], with_upstreams=True)
    return [analysis_of(workspace, directory) for directory in users]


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


def _source(analysis: DirectoryAnalysis, link: Link) -> tuple[tree.Node, Path] | None:
    """The value of a link's `source`, and the file of that directory which says most about its interface."""
    if link.expression is None or (target := analysis.target(link)) is None:
        return None
    namespaces = (Namespace.ARGUMENT, Namespace.ATTRIBUTE) if link.is_module else (Namespace.EXPORT,)
    files = [entry.path for namespace in namespaces for entry in target.index.firsts(namespace).values()]
    files += sorted(target.index.documents)
    return (link.expression, files[0]) if files else None
