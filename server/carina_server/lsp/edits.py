"""Changes to files, in the form that the client takes."""

from collections.abc import Iterable

from lsprotocol import types

from carina_analysis.ide.rewrites import Rewrite, by_file
from carina_server.lsp.session import Session


def workspace_edit(session: Session, rewrites: Iterable[Rewrite]) -> types.WorkspaceEdit:
    """Rewrites as the protocol's edit. It has versions if the client checks them, so that a late edit is refused."""
    buffers = session.buffers
    once_each = [rewrite._replace(path=buffers.name_to_edit(rewrite.path)) for rewrite in rewrites]
    edits = {
        path: [types.TextEdit(session.span(document, each.start, each.end), each.text) for each in of_file]
        for path, of_file in by_file(once_each).items()
        if (document := session.workspace.document(path))
    }
    if not session.client.versions_edits:
        return types.WorkspaceEdit(changes={buffers.uri(path): of_file for path, of_file in edits.items()})
    return types.WorkspaceEdit(
        document_changes=[
            types.TextDocumentEdit(
                types.OptionalVersionedTextDocumentIdentifier(uri=buffers.uri(path), version=buffers.version(path)),
                of_file,
            )
            for path, of_file in edits.items()
        ]
    )
