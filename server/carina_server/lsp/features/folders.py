"""Workspace folders, and changes on disk that the client reports."""

from pathlib import Path

from lsprotocol import types
from pygls.uris import from_fs_path

from carina_server.lsp.session import Session
from carina_server.lsp.uris import file_of, path_of

_WATCHED = ("**/*.crn", "**/*.json", "**/carina-ls.toml", "**/carina-*.lock", "**/.carina/providers/**")
"""State and schema files are JSON under names of the user's choice. Polling finds whatever else changes."""


def register(session: Session) -> None:
    folders: dict[Path, Path] = {}
    """From the client's path to the canonical one, which several folders may share."""

    def add(uri: str) -> None:
        if (folder := file_of(uri)) is not None:
            session.buffers.uris.learn(uri)
            folders[folder] = path_of(uri)
            session.workspace.inputs.add_folder(folders[folder])

    def remove(uri: str) -> None:
        if (folder := file_of(uri)) in folders and (path := folders.pop(folder)) not in folders.values():
            session.workspace.inputs.remove_folder(path)

    def start() -> None:
        for uri in _roots(session.initialize_params):
            add(uri)
        session.scheduler.changed()
        if session.client.watches_files:
            watchers = [types.FileSystemWatcher(pattern) for pattern in _WATCHED]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            session.subscribe(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)

    session.on_initialized.append(start)

    @session.server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def did_change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        for folder in params.event.removed:
            remove(folder.uri)
        for folder in params.event.added:
            add(folder.uri)
        session.scheduler.changed()

    @session.server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        session.scheduler.disk_changed([change.uri for change in params.changes])


def _roots(params: types.InitializeParams) -> list[str]:
    if params.workspace_folders:
        return [folder.uri for folder in params.workspace_folders]
    root = params.root_uri or (params.root_path and from_fs_path(params.root_path))
    return [root] if root else []
