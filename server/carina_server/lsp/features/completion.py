"""What can be written at the cursor. An item's documentation is made only when the editor shows it."""

from functools import cache
from itertools import count

from lsprotocol import types

from carina_analysis.ide.completion.complete import complete
from carina_analysis.ide.completion.items import Item, Kind, Snippet, Stop
from carina_analysis.ide.completion.triggers import TRIGGERS, opens_list
from carina_server.lsp.protocol import Json, Plain
from carina_server.lsp.session import Session

_KINDS = {
    Kind.KEYWORD: types.CompletionItemKind.Keyword,
    Kind.RESOURCE_TYPE: types.CompletionItemKind.Class,
    Kind.MODULE: types.CompletionItemKind.Module,
    Kind.ATTRIBUTE: types.CompletionItemKind.Field,
    Kind.BLOCK: types.CompletionItemKind.Snippet,
    Kind.VARIABLE: types.CompletionItemKind.Variable,
    Kind.REFERENCE: types.CompletionItemKind.Reference,
    Kind.FUNCTION: types.CompletionItemKind.Function,
    Kind.MEMBER: types.CompletionItemKind.Enum,
    Kind.VALUE: types.CompletionItemKind.Value,
    Kind.TYPE: types.CompletionItemKind.Interface,
    Kind.DIRECTORY: types.CompletionItemKind.File,
}
"""Only kinds of the first protocol version, which every client knows."""
_SUGGEST_AGAIN = {"title": "Suggest", "command": "editor.action.triggerSuggest", "arguments": [{"auto": True}]}
"""Without `auto`, VS Code would say "No suggestions", and let Enter take an item that is already typed out."""
_SHOW_SIGNATURE = {"title": "Show signature", "command": "editor.action.triggerParameterHints"}


def register(session: Session) -> None:
    client, numbers = session.client, count()
    latest: dict[int, Item] = {}
    """The items of the last answer, by the number that each has as its `data`."""
    options = types.CompletionOptions(trigger_characters=TRIGGERS, resolve_provider=True)

    @session.server.feature(types.TEXT_DOCUMENT_COMPLETION, options)
    def on_completion(params: types.CompletionParams) -> Plain:
        latest.clear()
        cursor = session.cursor(params.text_document, params.position)
        trigger = params.context.trigger_character if params.context else None
        if cursor is None or (trigger and not opens_list(session.workspace, cursor.path, cursor.offset, trigger)):
            return Plain({"isIncomplete": False, "items": []})
        found = complete(session.workspace, cursor.path, cursor.offset)
        line = cursor.document.line_text(params.position.line)
        indentation = line[: len(line) - len(line.lstrip(" \t"))]
        range_of = cache(lambda start, end: session.server.protocol.plain(session.span(cursor.document, start, end)))
        items = []
        for position, (item, replaced) in enumerate(found.items):
            latest[number := next(numbers)] = item
            snippet = item.snippet if client.snippets and item.has_stops else None
            text = _snippet_text(snippet) if snippet else item.plain(indentation)
            fields = {
                "label": item.label,
                "kind": _KINDS[item.kind].value,
                "detail": item.detail or None,
                "sortText": f"{position:04}",
                "filterText": item.filter,
                "insertTextFormat": types.InsertTextFormat.Snippet.value if snippet else None,
                "textEdit": {"range": range_of(*replaced), "newText": text},
                "command": _follow_up(item) if client.suggests_again else None,
                "data": number,
            }
            items.append({name: value for name, value in fields.items() if value is not None})
        # What follows a space may be a number, for which the editor would keep showing `port_80`.
        return Plain({"isIncomplete": found.incomplete or trigger == " ", "items": items})

    @session.server.feature(types.COMPLETION_ITEM_RESOLVE)
    def on_resolve(shown: types.CompletionItem) -> types.CompletionItem:
        item = latest.get(shown.data) if isinstance(shown.data, int) else None
        if item and item.documentation and (markup := item.documentation()).plain:
            markdown = types.MarkupContent(types.MarkupKind.Markdown, markup.markdown)
            shown.documentation = markdown if client.markdown_completion else markup.plain
        return shown


def _follow_up(item: Item) -> Json | None:
    """The command that VS Code runs once the item is accepted."""
    if item.kind is Kind.FUNCTION and item.has_stops:
        return _SHOW_SIGNATURE
    return _SUGGEST_AGAIN if item.continues else None


def _snippet_text(snippet: Snippet) -> str:
    numbers = count(1)
    return "".join(
        _stop_text(next(numbers), part) if isinstance(part, Stop) else part.replace("\\", "\\\\").replace("$", "\\$")
        for part in snippet
    )


def _stop_text(number: int, stop: Stop) -> str:
    return f"${{{number}:{stop.default}}}" if stop.default else f"${{{number}}}"
