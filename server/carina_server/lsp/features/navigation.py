"""Definition, references, highlights and links."""

from lsprotocol import types

from carina_analysis.ide.navigation.references import definitions, highlights, links, references
from carina_server.lsp.session import Session


def register(session: Session) -> None:
    workspace = session.workspace

    @session.server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def on_definition(params: types.DefinitionParams) -> list[types.Location]:
        cursor = session.cursor(params.text_document, params.position)
        found = definitions(workspace, cursor.path, cursor.offset) if cursor else []
        return [session.location(location) for location in found]

    @session.server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def on_references(params: types.ReferenceParams) -> list[types.Location]:
        marks = await session.at_cursor(params, lambda at: references(workspace, at.path, at.offset)) or []
        wanted = [mark for mark in marks if params.context.include_declaration or not mark.declares]
        return [session.location(mark.location) for mark in wanted]

    @session.server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
    def on_highlight(params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
        cursor = session.cursor(params.text_document, params.position)
        marks = highlights(workspace, cursor.path, cursor.offset) if cursor else []
        kinds = types.DocumentHighlightKind
        return [
            types.DocumentHighlight(session.range(mark.location), kinds.Write if mark.declares else kinds.Read)
            for mark in marks
        ]

    @session.server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK, types.DocumentLinkOptions())
    def on_links(params: types.DocumentLinkParams) -> list[types.DocumentLink]:
        found = links(workspace, session.buffers.path(params.text_document.uri))
        return [types.DocumentLink(session.range(link.location), session.buffers.uri(link.file)) for link in found]
