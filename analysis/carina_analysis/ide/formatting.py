"""Formatting a file of a workspace. It reads the text and the schemas, and never waits for a check."""

from pathlib import Path

from carina_analysis.ide.suggestions.shapes import block_type, entry_type, field_at
from carina_analysis.providers.schemas import Schemas
from carina_analysis.syntax.formatter import Replacement, format_document, format_range
from carina_analysis.syntax.printer import BlockNames
from carina_analysis.syntax.source import LINE_BREAK
from carina_analysis.typesystem import types as t
from carina_analysis.workspace.workspace import Workspace


def block_names(schemas: Schemas) -> BlockNames:
    def block_name(type_name: str, keys: tuple[str, ...]) -> str | None:
        resource = schemas.resource(type_name, data_source=None)
        owner: t.Type = resource.body if resource else t.ANY
        for key in keys[:-1]:
            owner = block_type(entry_type(owner, key))
        field = field_at(owner, keys[-1])
        # Blocks make a list, so they could not stand for anything else.
        return field.block_name if field and isinstance(t.unfold(field.type), t.List) else None

    return block_name


def blocks_in(workspace: Workspace, directory: Path) -> BlockNames:
    return block_names(workspace.profiles.profile(directory).schemas)


def format_file(workspace: Workspace, path: Path) -> list[Replacement]:
    """One edit, or none if nothing would change. Raises `FormatError` if the text does not parse."""
    document = workspace.document(path)
    if document is None or path in workspace.sources.folder(path.parent).problems:
        return []
    whole = Replacement(0, len(document.text), format_document(document, blocks_in(workspace, path.parent)))
    return _effective(document.text, [whole])


def format_selection(workspace: Workspace, path: Path, start: int, end: int) -> list[Replacement]:
    """The sound statements that the selection touches, whatever is wrong with the others."""
    document = workspace.document(path)
    if document is None or path in workspace.sources.folder(path.parent).problems:
        return []
    return _effective(document.text, format_range(document, start, end, blocks_in(workspace, path.parent)))


def _effective(text: str, edits: list[Replacement]) -> list[Replacement]:
    """An editor keeps its own line breaks, so an edit to those alone would come back at every save."""
    return [edit for edit in edits if LINE_BREAK.split(text[edit.start : edit.end]) != LINE_BREAK.split(edit.text)]
