"""Semantic tokens: whole, for a range, and as the difference from the last answer."""

from dataclasses import dataclass, field
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from carina_analysis.ide.cursor import analysis_of
from carina_analysis.ide.semantic_tokens import Modifier, SemanticToken, TokenCache, TokenType
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_server.lsp.session import Session

LEGEND = types.SemanticTokensLegend(
    [token_type.value for token_type in TokenType], [modifier.value for modifier in Modifier]
)
_TYPES = {token_type: number for number, token_type in enumerate(TokenType)}
_MODIFIERS: dict[Modifier | None, int] = {None: 0, **{modifier: 1 << bit for bit, modifier in enumerate(Modifier)}}
_FIELDS = 5


class _Run(NamedTuple):
    """A chunk's tokens. Each is placed by the one before, so only the first depends on where the chunk is."""

    first: int
    last: int
    numbers: list[int]
    """Without the first token's place."""


@dataclass
class _File:
    cache: TokenCache[_Run] = field(default_factory=TokenCache)
    sent: types.SemanticTokens | None = None
    is_current: bool = False
    """The client has not edited the file since, so it will not ask again unprompted."""


def register(session: Session) -> None:
    files: dict[Path, _File] = {}
    result_ids = map(str, count())

    def whole(path: Path) -> types.SemanticTokens:
        file = files.setdefault(path, _File()) if path in session.buffers else _File()
        file.sent, file.is_current = types.SemanticTokens(_encode(session, path, file), next(result_ids)), True
        return file.sent

    @session.server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)
    async def on_full(params: types.SemanticTokensParams) -> types.SemanticTokens:
        await session.scheduler.checked(session.buffers.path(params.text_document.uri))
        return whole(session.buffers.path(params.text_document.uri))

    @session.server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA, LEGEND)
    async def on_delta(params: types.SemanticTokensDeltaParams) -> types.SemanticTokens | types.SemanticTokensDelta:
        await session.scheduler.checked(session.buffers.path(params.text_document.uri))
        path = session.buffers.path(params.text_document.uri)
        old, new = files.get(path, _File()).sent, whole(path)
        if old is None or old.result_id != params.previous_result_id:
            return new
        return types.SemanticTokensDelta(_difference([*old.data], [*new.data]), new.result_id)

    @session.server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, LEGEND)
    async def on_range(params: types.SemanticTokensRangeParams) -> types.SemanticTokens:
        await session.scheduler.checked(session.buffers.path(params.text_document.uri))
        return types.SemanticTokens(
            _encode(session, session.buffers.path(params.text_document.uri), _File(), params.range)
        )

    def touched(path: Path) -> None:
        if path not in session.buffers:
            files.pop(path, None)
        elif path in files:
            files[path].is_current = False

    def review(path: Path) -> None:
        file = files.get(path)
        if file and file.is_current and file.sent and file.sent.data != _encode(session, path, file):
            file.is_current = False
            session.refresh(types.WORKSPACE_SEMANTIC_TOKENS_REFRESH)

    session.on_buffer.append(touched)
    if session.client.refreshes_tokens:
        session.scheduler.on_file_checked.append(review)


def _encode(session: Session, path: Path, file: _File, within: types.Range | None = None) -> list[int]:
    """The protocol's numbers for a file, or for the whole statements that a range touches."""
    if (document := session.workspace.document(path)) is None:
        return []
    chunks = list(document.chunks)
    if within:
        start, end = session.offset(document, within.start), session.offset(document, within.end)
        chunks = [chunk for chunk in chunks if start - len(chunk.text) < document.start_of(chunk) < end]
    analysis, encoding = analysis_of(session.workspace, path.parent), session.client.encoding
    data: list[int] = []
    previous = (0, 0)
    for chunk, run in file.cache.encoded(analysis, chunks, partial(_run, session, document)).items():
        if run.numbers:
            base = document.start_of(chunk)
            data += _step(previous, document.position(base + run.first, encoding))
            data += run.numbers
            previous = document.position(base + run.last, encoding)
    return data


def _run(session: Session, document: Document, chunk: Chunk, tokens: list[SemanticToken]) -> _Run:
    base = document.start_of(chunk)
    numbers: list[int] = []
    previous = None
    for token in tokens:
        position = document.position(base + token.start, session.client.encoding)
        numbers += _step(previous, position) if previous else ()
        numbers += (
            session.width(chunk.text[token.start : token.end]),
            _TYPES[token.token_type],
            _MODIFIERS[token.modifier],
        )
        previous = position
    return _Run(tokens[0].start, tokens[-1].start, numbers) if tokens else _Run(0, 0, [])


def _step(previous: tuple[int, int], position: tuple[int, int]) -> tuple[int, int]:
    lines = position[0] - previous[0]
    return lines, position[1] if lines else position[1] - previous[1]


def _difference(old: list[int], new: list[int]) -> list[types.SemanticTokensEdit]:
    """One edit, of whole tokens."""
    if old == new:
        return []
    prefix = _shared(old, new)
    suffix = _shared(old[prefix:][::-1], new[prefix:][::-1])
    return [types.SemanticTokensEdit(prefix, len(old) - prefix - suffix, new[prefix : len(new) - suffix])]


def _shared(first: list[int], second: list[int]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second))) // _FIELDS * _FIELDS
