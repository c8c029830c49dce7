"""Files and folders that the user renames or moves in the editor."""

from collections.abc import Sequence
from pathlib import Path

from lsprotocol import types

from carina_analysis.ide.file_moves import mend_paths
from carina_analysis.workspace.files import real
from carina_server.lsp.edits import workspace_edit
from carina_server.lsp.session import Session
from carina_server.lsp.uris import file_of

_MOST_WARNINGS = 3
_PATTERNS = (
    types.FileOperationPattern("**/*.crn", types.FileOperationPatternKind.File),
    types.FileOperationPattern("**", types.FileOperationPatternKind.Folder),
)
_OPTIONS = types.FileOperationRegistrationOptions([types.FileOperationFilter(each, "file") for each in _PATTERNS])


def register(session: Session) -> None:
    @session.server.feature(types.WORKSPACE_WILL_RENAME_FILES, _OPTIONS)
    async def will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        await session.scheduler.settled()
        rewrites, warnings = mend_paths(session.workspace, _moves(params.files))
        if len(warnings) > _MOST_WARNINGS:
            warnings = [*warnings[:_MOST_WARNINGS], f"And {len(warnings) - _MOST_WARNINGS} more."]
        if warnings:
            session.warn(" ".join(warnings))
        return workspace_edit(session, rewrites) if rewrites else None

    @session.server.feature(types.WORKSPACE_DID_RENAME_FILES, _OPTIONS)
    def did_rename(params: types.RenameFilesParams) -> None:
        session.scheduler.changed()
        for old, new in _moves(params.files).items():
            session.workspace.inputs.disk_changed(old)
            session.workspace.inputs.disk_changed(new)


def _moves(files: Sequence[types.FileRename]) -> dict[Path, Path]:
    """The new path of each old one. The last name is kept as it is, since moving a link leaves its target in place."""
    pairs = [(file_of(each.old_uri), file_of(each.new_uri)) for each in files]
    return {real(old.parent) / old.name: real(new.parent) / new.name for old, new in pairs if old and new}
