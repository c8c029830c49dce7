"""Semantic tokens: whole, for a range, and as the difference from the last answer."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from carina_analysis.ide.cursor import analysis_of
from carina_analysis.ide.semantic_tokens import Modifier, TokenType, semantic_tokens
from carina_analysis.semantics.api import DirectoryAnalysis, Facts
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

    facts: list[Facts]
    first: int
    last: int
    numbers: list[int]
    """Without the first token's place."""


@dataclass
class _File:
    runs: dict[Chunk, _Run] = field(default_factory=dict)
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
    def on_full(params: types.SemanticTokensParams) -> types.SemanticTokens:
        return whole(session.buffers.path(params.text_document.uri))

    @session.server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA, LEGEND)
    def on_delta(params: types.SemanticTokensDeltaParams) -> types.SemanticTokens | types.SemanticTokensDelta:
        path = session.buffers.path(params.text_document.uri)
        old, new = files.get(path, _File()).sent, whole(path)
        if old is None or old.result_id != params.previous_result_id:
            return new
        return types.SemanticTokensDelta(_difference([*old.data], [*new.data]), new.result_id)

    @session.server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, LEGEND)
    def on_range(params: types.SemanticTokensRangeParams) -> types.SemanticTokens:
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
    """A range is widened to whole statements. A chunk is coloured again only if it was checked again."""
    if (document := session.workspace.document(path)) is None:
        return []
    analysis, encoding = analysis_of(session.workspace, path.parent), session.client.encoding
    start, end = (
        (session.offset(document, at) for at in (within.start, within.end)) if within else (0, len(document.text))
    )
    known, file.runs = file.runs, {}
    data: list[int] = []
    previous = (0, 0)
    for chunk in document.chunks:
        base = document.start_of(chunk)
        if start < base + len(chunk.text) and base < end:
            run = file.runs[chunk] = _run(session, analysis, document, chunk, known.get(chunk))
            if run.numbers:
                data += _step(previous, document.position(base + run.first, encoding))
                data += run.numbers
                previous = document.position(base + run.last, encoding)
    return data


def _run(session: Session, analysis: DirectoryAnalysis, document: Document, chunk: Chunk, known: _Run | None) -> _Run:
    facts = [analysis.facts(unit) for unit in analysis.index.units_in(chunk)]
    if known and known.facts == facts:
        return known
    tokens, base = semantic_tokens(analysis, chunk), document.start_of(chunk)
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
    return _Run(facts, tokens[0].start, tokens[-1].start, numbers) if tokens else _Run(facts, 0, 0, [])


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
