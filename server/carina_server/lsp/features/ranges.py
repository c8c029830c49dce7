"""Folding and selection ranges."""

from lsprotocol import types

from carina_analysis.ide.navigation.ranges import folds, selections
from carina_analysis.syntax.document import Document
from carina_server.lsp.session import Session


def register(session: Session) -> None:
    def document_of(identifier: types.TextDocumentIdentifier) -> Document | None:
        return session.workspace.document(session.buffers.path(identifier.uri))

    def selection(document: Document, position: types.Position) -> types.SelectionRange:
        outermost, *inner = reversed(selections(document, session.offset(document, position)))
        found = types.SelectionRange(session.span(document, *outermost))
        for start, end in inner:
            found = types.SelectionRange(session.span(document, start, end), found)
        return found

    @session.server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def on_folding(params: types.FoldingRangeParams) -> list[types.FoldingRange]:
        document, comment = document_of(params.text_document), types.FoldingRangeKind.Comment
        if document is None:
            return []
        return [
            types.FoldingRange(fold.first_line, fold.last_line, kind=comment if fold.is_comment else None)
            for fold in folds(document)
        ]

    @session.server.feature(types.TEXT_DOCUMENT_SELECTION_RANGE)
    def on_selection(params: types.SelectionRangeParams) -> list[types.SelectionRange] | None:
        document = document_of(params.text_document)
        return None if document is None else [selection(document, position) for position in params.positions]
