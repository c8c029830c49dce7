"""Where source text spells out a secret, so that an excerpt can hide it."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.workspace.files import canonical
from carina_analysis.workspace.workspace import Workspace

_SECRET = "secret"


class _Part(NamedTuple):
    """Some text of a chunk."""

    chunk: Chunk
    start: int
    end: int


class Secrets:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._hidden: dict[Path, dict[int, list[range]]] = {}

    def columns(self, path: Path, line: int) -> list[range]:
        if path not in self._hidden:
            self._hidden |= self._search({path, *map(canonical, path.parent.glob("*.crn"))})
        return self._hidden[path].get(line, [])

    def _search(self, paths: set[Path]) -> dict[Path, dict[int, list[range]]]:
        documents = {path: document for path in paths if (document := self._workspace.document(path))}
        homes = {chunk: path for path, document in documents.items() for chunk in document.chunks}
        found: dict[Path, dict[int, list[range]]] = {path: defaultdict(list) for path in paths}
        for part in _secret_parts(list(homes)):
            path = homes[part.chunk]
            for line, columns in _lines_of(part, documents[path]):
                found[path][line].append(columns)
        return found


def _secret_parts(chunks: list[Chunk]) -> Iterator[_Part]:
    """What is handed to `secret`, and the bindings of this configuration that it is made from."""
    pending: list[tuple[Chunk, tree.Node]] = []
    for chunk in chunks:
        if chunk.statement and _SECRET in chunk.text:
            pending += [(chunk, operand) for node in tree.walk(chunk.statement) for operand in _operands(node)]
            if chunk.damaged and _SECRET in chunk.words():
                yield from _literals(chunk)  # The tree is a guess, so any of them may be the secret.
    bindings = _bindings(chunks) if pending else {}
    while pending:
        chunk, operand = pending.pop()
        yield _Part(chunk, operand.start, operand.end)
        for name in _names(operand):
            pending += bindings.pop(name, [])


def _operands(node: tree.Node) -> tuple[tree.Node, ...]:
    match node:
        case tree.Call(callee=tree.Name(text="secret")):
            return node.arguments
        case tree.Pipe(call=tree.Call(callee=tree.Name(text="secret"))):
            return (node.value,)
        case _:
            return ()


def _names(operand: tree.Node) -> Iterator[str]:
    return (node.text for node in tree.walk(operand) if isinstance(node, tree.Name))


def _bindings(chunks: list[Chunk]) -> dict[str, list[tuple[Chunk, tree.Node]]]:
    """The values that each name may have. Scope is ignored, since hiding too much does no harm."""
    bindings: dict[str, list[tuple[Chunk, tree.Node]]] = defaultdict(list)
    for chunk in chunks:
        for node in tree.walk(chunk.statement) if chunk.statement else ():
            if isinstance(node, tree.Let) and not isinstance(node.value, tree.Declaration):
                bindings[node.name.text].append((chunk, node.value))
            elif isinstance(node, tree.Parameter) and node.default:
                bindings[node.name.text].append((chunk, node.default))
    return bindings


def _literals(chunk: Chunk) -> Iterator[_Part]:
    kinds = (TokenKind.STRING, TokenKind.NUMBER, TokenKind.ERROR)
    return (_Part(chunk, token.start, token.end) for token in chunk.tokens() if token.kind in kinds)


def _lines_of(part: _Part, document: Document) -> Iterator[tuple[int, range]]:
    base = document.start_of(part.chunk)
    first, start = document.position(base + part.start)
    last, end = document.position(base + part.end)
    for line in range(first, last + 1):
        yield line, range(start if line == first else 0, end if line == last else len(document.line_text(line)))
