"""The statement at the cursor as it would be with a word typed there.

Half-typed text parses in surprising ways: `a = ` takes the next line for its value. With a stand-in for the word, the
tree says what kind of thing belongs at the cursor. The draft is checked beside the directory and changes nothing in it.
"""

import string
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from carina_analysis.ide.beside import check_beside
from carina_analysis.ide.completion.items import ItemCollector, TypedText
from carina_analysis.ide.cursor import Cursor, analysis_of
from carina_analysis.ide.suggestions.likeness import Clues
from carina_analysis.ide.suggestions.visible import VisibleNames
from carina_analysis.semantics.api import DirectoryAnalysis, Feature, Releases, units_of
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.tokens import TokenKind
from carina_analysis.workspace.workspace import Workspace

_STAND_IN = "at_the_cursor"
_WORD = string.ascii_letters + string.digits + "_"


@dataclass(frozen=True)
class Draft:
    """The statement at the cursor, parsed and checked with a stand-in for the word that is being typed."""

    workspace: Workspace
    analysis: DirectoryAnalysis
    path: Path
    document: Document
    offset: int
    word: TypedText
    chunk: Chunk
    base: int
    nodes: list[tree.Node]
    """From the statement inward to the stand-in."""
    stand_in: str

    @cached_property
    def cursor(self) -> Cursor:
        unit = next(unit for unit in reversed(units_of(self.path, self.chunk)) if unit.node in self.nodes)
        facts = check_beside(self.analysis, unit)
        return Cursor(self.workspace, self.analysis, unit, facts, self.base, self.word.span[0] - self.base, self.nodes)

    @cached_property
    def visible(self) -> VisibleNames:
        return VisibleNames(self.cursor)

    @cached_property
    def clues(self) -> Clues:
        return Clues(self.cursor)

    @property
    def allows_later_syntax(self) -> bool:
        return self.analysis.answer(Releases()).may_have(Feature.LATER_SYNTAX)

    @property
    def is_in_module(self) -> bool:
        return self.analysis in self.workspace.module_graph.imported

    @property
    def token_before(self) -> str:
        """The text of the token before the word on its line, or "" if there is none."""
        return _token_before(self.document, self.word.span[0])

    def is_followed_by(self, *texts: str) -> bool:
        """Whether the next token on the line, after the dotted name at the cursor, begins with one of these texts."""
        return self._token_after.startswith(texts)

    def end_of(self, node: tree.Node) -> int:
        """The offset in the real text at which a node that holds the stand-in ends."""
        start, end = self.word.span
        return self.base + node.end - len(self.stand_in) + end - start

    @cached_property
    def _token_after(self) -> str:
        return _token_after(self.document, self.collector.path.span[1])

    @cached_property
    def collector(self) -> ItemCollector:
        dotted = self.nodes[-2] if len(self.nodes) > 1 else None
        if not isinstance(dotted, tree.Dotted):
            return ItemCollector(self.word, self.word)
        first, last = self.base + dotted.start, self.end_of(dotted)
        return ItemCollector(self.word, TypedText((first, last), self.document.text[first : self.offset]))


def draft_at(workspace: Workspace, path: Path, offset: int) -> Draft | None:
    """The draft at an offset. There is none in a comment or a number, and where no word can stand."""
    document = workspace.document(path)
    if document is None or not 0 <= offset <= len(document.text):
        return None
    start, end = _word_at(document, offset)
    # After `read`, only a dotted name is taken for a type.
    reads = _token_before(document, start) == "read" and _token_after(document, end) != "."
    stand_in = f"{_STAND_IN}.{_STAND_IN}" if reads else _STAND_IN
    first, last = _surroundings(document, start, end)
    drafted = Document(document.text[first:start] + stand_in + document.text[end:last])
    chunk = drafted.chunk_at(start - first)
    if chunk is None or chunk.statement is None:
        return None
    base = first + drafted.start_of(chunk)
    inside = start - base + 1
    nodes = [node for node in tree.nodes_at(chunk.statement, inside) if not _is_made_up_call(node, chunk)]
    if not nodes or any(comment.start < inside < comment.end for comment in chunk.comments):
        return None
    is_number = document.text[start : start + 1].isdigit() and not document.text.endswith(".", 0, start)
    if is_number and start < offset and not isinstance(nodes[-1], tree.String):
        return None
    analysis = analysis_of(workspace, path.parent)
    word = TypedText((start, end), document.text[start:offset])
    return Draft(workspace, analysis, path, document, offset, word, chunk, base, nodes, stand_in)


def _word_at(document: Document, offset: int) -> tuple[int, int]:
    """The word that an accepted item replaces. It need not be a token, since it may be inside a string."""
    line, column = document.position(offset)
    before, after = document.line_text(line)[:column], document.line_text(line)[column:]
    return offset - len(before) + len(before.rstrip(_WORD)), offset + len(after) - len(after.lstrip(_WORD))


def _token_before(document: Document, offset: int) -> str:
    texts = [document.text[start:end] for start, end in _tokens_of_line(document, offset) if end <= offset]
    return texts[-1] if texts else ""


def _token_after(document: Document, offset: int) -> str:
    return next((document.text[start:end] for start, end in _tokens_of_line(document, offset) if start >= offset), "")


def _tokens_of_line(document: Document, offset: int) -> list[tuple[int, int]]:
    """The spans of the code tokens that touch the line of an offset, in the chunk there."""
    if (chunk := document.chunk_at(offset)) is None:
        return []
    line, column = document.position(offset)
    base, first = document.start_of(chunk), offset - column
    last = first + len(document.line_text(line))
    code = (token for token in chunk.tokens() if token.kind not in (TokenKind.WHITESPACE, TokenKind.COMMENT))
    return [
        (base + each.start, base + each.end) for each in code if first < base + each.end and base + each.start < last
    ]


def _is_made_up_call(node: tree.Node, chunk: Chunk) -> bool:
    """Recovery may give a bare name the braces of a module call."""
    return isinstance(node, tree.ModuleCall) and node.body.start == node.body.end and node is not chunk.statement


def _surroundings(document: Document, start: int, end: int) -> tuple[int, int]:
    """The chunks that hold the word, after the one before them if that is unfinished."""
    chunk, final = document.chunk_at(start), document.chunk_at(end)
    if chunk is None or final is None:
        return 0, 0
    first = document.start_of(chunk)
    if (previous := document.chunk_at(first - 1)) and previous.damaged:
        first = document.start_of(previous)
    return first, document.start_of(final) + len(final.text)
