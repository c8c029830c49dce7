"""Changes to files, in the form that the client takes."""

from collections.abc import Iterable

from lsprotocol import types

from carina_analysis.ide.rewrites import RefusedError, Rewrite, by_file, short_name
from carina_analysis.syntax.document import Document
from carina_server.lsp.session import Session


def workspace_edit(session: Session, rewrites: Iterable[Rewrite]) -> types.WorkspaceEdit:
    """Rewrites as the protocol's edit. It has versions if the client checks them, so that a late edit is refused."""
    buffers = session.buffers
    once_each = [rewrite._replace(path=buffers.name_to_edit(rewrite.path)) for rewrite in rewrites]
    files = by_file(once_each)
    new_files = [path for path in files if session.workspace.document(path) is None]
    if new_files and not session.client.creates_files:
        raise RefusedError(f"This editor lets no edit create a file, and {short_name(new_files[0])} is needed.")
    edits = {}
    for path, of_file in files.items():
        document = session.workspace.document(path) or Document("")
        edits[path] = [types.TextEdit(session.span(document, each.start, each.end), each.text) for each in of_file]
    if not (session.client.versions_edits or new_files):
        return types.WorkspaceEdit(changes={buffers.uri(path): of_file for path, of_file in edits.items()})
    versioned = [
        types.TextDocumentEdit(
            types.OptionalVersionedTextDocumentIdentifier(uri=buffers.uri(path), version=buffers.version(path)), of_file
        )
        for path, of_file in edits.items()
    ]
    creations = [types.CreateFile(buffers.uri(path)) for path in new_files]
    return types.WorkspaceEdit(document_changes=[*creations, *versioned])
