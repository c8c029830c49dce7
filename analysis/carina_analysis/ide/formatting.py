"""Formatting a file of a workspace. It reads the text and the schemas, and never waits for a check."""

from pathlib import Path

from carina_analysis.providers.schemas import Schemas
from carina_analysis.syntax import tree
from carina_analysis.syntax.blocks import BlockNames
from carina_analysis.syntax.formatter import Replacement, format_document, format_range
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.typesystem.block_names import block_name_at
from carina_analysis.workspace.workspace import Workspace


def block_names(schemas: Schemas) -> BlockNames:
    """The block names that these schemas give. A resource that has no schema has none."""

    def block_name(resource: tree.Resource, keys: tuple[str, ...]) -> str | None:
        schema = schemas.resource(resource.type.text, resource.read)
        return block_name_at(schema.body, keys) if schema else None

    return block_name


def blocks_in(workspace: Workspace, directory: Path) -> BlockNames:
    """The block names for the files of a directory."""
    return block_names(workspace.profiles.profile(directory).schemas)


def format_file(workspace: Workspace, path: Path) -> list[Replacement]:
    """One edit for the whole file, or none if nothing would change.

    Raises `FormatError` if the text does not parse.
    """
    document = workspace.document(path)
    if document is None or path in workspace.sources.folder(path.parent).problems:
        return []
    whole = Replacement(0, len(document.text), format_document(document, blocks_in(workspace, path.parent)))
    return _effective(document.text, [whole])


def format_selection(workspace: Workspace, path: Path, start: int, end: int) -> list[Replacement]:
    """Edits for the sound statements that the selection touches, whatever is wrong with the others."""
    document = workspace.document(path)
    if document is None or path in workspace.sources.folder(path.parent).problems:
        return []
    return _effective(document.text, format_range(document, start, end, blocks_in(workspace, path.parent)))


def _effective(text: str, edits: list[Replacement]) -> list[Replacement]:
    """The edits that change more than line ends. An editor keeps its own, so others would come back at every save."""
    return [edit for edit in edits if LINE_BREAK.split(text[edit.start : edit.end]) != LINE_BREAK.split(edit.text)]
