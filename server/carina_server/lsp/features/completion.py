"""What can be written at the cursor."""

from lsprotocol import types

from carina_analysis.ide.completion import complete
from carina_server.lsp.session import Session


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["."]))
    def on_completion(params: types.CompletionParams) -> list[types.CompletionItem]:
        if (cursor := session.cursor(params.text_document, params.position)) is None:
            return []
        return [
            types.CompletionItem(
                label=found.label,
                kind=types.CompletionItemKind.Field,
                detail=found.detail,
                text_edit=types.TextEdit(session.span(cursor.document, found.start, found.end), found.label),
            )
            for found in complete(session.workspace, cursor.path, cursor.offset)
        ]
