"""The outline of a file, and the search for a declaration by name."""

from collections.abc import Iterator

from lsprotocol import types

from carina_analysis.ide.navigation.symbols import Kind, Symbol, document_symbols, workspace_symbols
from carina_server.lsp.session import Session

_KINDS = {
    Kind.VALUE: types.SymbolKind.Variable,
    Kind.RESOURCE: types.SymbolKind.Class,
    Kind.MODULE: types.SymbolKind.Module,
    Kind.FUNCTION: types.SymbolKind.Function,
    Kind.TYPE: types.SymbolKind.Interface,
    Kind.ARGUMENT: types.SymbolKind.Field,
    Kind.OUTPUT: types.SymbolKind.Property,
    Kind.BLOCK: types.SymbolKind.Namespace,
}


def register(session: Session) -> None:
    def nested(symbol: Symbol) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            name=symbol.name,
            kind=_KINDS[symbol.kind],
            range=session.range(symbol.whole),
            selection_range=session.range(symbol.label),
            detail=symbol.detail or None,
            children=[*map(nested, symbol.children)],
        )

    def listed(symbol: Symbol, container: str | None) -> types.SymbolInformation:
        location, kind = session.location(symbol.whole), _KINDS[symbol.kind]
        return types.SymbolInformation(name=symbol.name, kind=kind, location=location, container_name=container)

    def flat(symbols: list[Symbol], container: str | None = None) -> Iterator[types.SymbolInformation]:
        for symbol in symbols:
            yield listed(symbol, container)
            yield from flat(symbol.children, symbol.name)

    @session.server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def on_outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        symbols = document_symbols(session.workspace, session.buffers.path(params.text_document.uri))
        return [*map(nested, symbols)] if session.client.nests_symbols else [*flat(symbols)]

    @session.server.feature(types.WORKSPACE_SYMBOL)
    async def on_search(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        await session.scheduler.settled()
        return [
            listed(each, each.whole.path.parent.name) for each in workspace_symbols(session.workspace, params.query)
        ]
