"""The type and the verdict at the cursor."""

from lsprotocol import types

from carina_analysis.ide.hover.hover import hover
from carina_server.lsp.session import Session


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_HOVER)
    def on_hover(params: types.HoverParams) -> types.Hover | None:
        cursor = session.cursor(params.text_document, params.position)
        if cursor is None or (found := hover(session.workspace, cursor.path, cursor.offset)) is None:
            return None
        if session.client.markdown_hover:
            contents = types.MarkupContent(types.MarkupKind.Markdown, found.markdown)
        else:
            contents = types.MarkupContent(types.MarkupKind.PlainText, found.plain)
        return types.Hover(contents, session.span(cursor.document, found.start, found.end))
