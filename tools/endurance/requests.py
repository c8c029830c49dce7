"""Random requests of every kind, some of them malformed."""

from random import Random
from typing import Any

from tools.endurance.edits import span

_ON_DOCUMENTS = """
    codeAction codeLens completion definition documentHighlight documentLink documentSymbol foldingRange formatting
    hover inlayHint prepareRename rangeFormatting references rename selectionRange semanticTokens/full
    semanticTokens/full/delta semanticTokens/range signatureHelp
"""
_METHODS = [
    *(f"textDocument/{name}" for name in _ON_DOCUMENTS.split()),
    *("completionItem/resolve", "workspace/executeCommand", "workspace/symbol", "no/such/method"),
]
_FAR = {"line": 10**6, "character": 10**6}
_NONSENSE: list[object] = [None, -1, "", "\ud800", [], {}, [None], _FAR, {"uri": "untitled:none"}, {"uri": 1}]
BROKEN_BODIES = [b"", b"{", b"\xff", b"[]", b"null", b'{"jsonrpc":"2.0"}', b'{"jsonrpc":"2.0","id":0,"result":1}']


def random_request(uri: str, text: str, chance: Random) -> tuple[str, object]:
    """A random method with its parameters.

    One set of parameters serves all methods, since a server ignores those that it does not expect.
    """
    start = chance.randint(0, len(text))
    within = span(text, start, chance.randint(start, len(text)))
    params: dict[str, Any] = {
        "textDocument": {"uri": uri},
        "position": within["start"],
        "positions": list(within.values()),
        "range": within,
        "context": {"diagnostics": [], "includeDeclaration": True, "triggerKind": 1, "isRetrigger": False},
        "options": {"tabSize": 2, "insertSpaces": True},
        "newName": chance.choice(["fresh", "vpc", "not a name"]),
        "previousResultId": "0",
        "query": text[start : start + 2],
        "label": "vpc",
    }
    method = chance.choice(_METHODS)
    if method == "workspace/executeCommand":
        params |= {"command": "carina.plan", "arguments": [{"uri": uri}]}
    if chance.random() < 0.1:
        params |= {key: chance.choice(_NONSENSE) for key in chance.sample(list(params), 3)}
    return method, chance.choice(_NONSENSE) if chance.random() < 0.02 else params
