"""Lays text out as `carina fmt` does, but never loses a comment or changes a meaning."""

from typing import NamedTuple

from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.printer import BlockNames, Printer
from carina_analysis.syntax.reader import read_chunk
from carina_analysis.syntax.source import LINE_BREAK, Source
from carina_analysis.syntax.trivia import Gap, Trivia


class FormatError(Exception):
    """The text does not parse. `line` and `column` count from 1."""

    def __init__(self, line: int, column: int, reason: str) -> None:
        super().__init__(f"line {line}, column {column}: {reason}")
        self.line = line
        self.column = column
        self.reason = reason


class Replacement(NamedTuple):
    start: int
    end: int
    text: str


def format_text(text: str, blocks: BlockNames | None = None) -> str:
    return format_document(Document(text), blocks)


def format_document(document: Document, blocks: BlockNames | None = None) -> str:
    output: list[str] = []
    gap = Gap([], [""])
    previous: tree.Statement | None = None
    for chunk in document.chunks:
        _refuse_damage(document, chunk)
        trivia, statement = Trivia(chunk), chunk.statement
        gap = gap.then(trivia.gap(0, statement.start if statement else len(chunk.text)))
        if statement:
            output += [_between(previous, gap), _format_statement(chunk, statement, blocks)]
            gap, previous = trivia.gap(statement.end, len(chunk.text)), statement
    return "".join(output) + _ending(previous, gap)


def format_range(document: Document, start: int, end: int, blocks: BlockNames | None = None) -> list[Replacement]:
    """For the undamaged statements that `start:end` touches, in order. What lies between statements stays."""
    replacements = []
    offset = max(start, 0)
    while offset <= end and offset < len(document.text) and (chunk := document.chunk_at(offset)):
        base = document.start_of(chunk)
        offset = base + len(chunk.text)
        if not (statement := chunk.statement) or chunk.damaged:
            continue
        first, last = base + statement.start, base + statement.end
        if start <= last and first < max(end, start + 1):
            text = _format_statement(chunk, statement, blocks)
            if text != document.text[first:last]:
                replacements.append(Replacement(first, last, text))
    return replacements


def _refuse_damage(document: Document, chunk: Chunk) -> None:
    for problem in chunk.problems:
        if problem.code != "not-portable":
            line, column = document.position(document.start_of(chunk) + problem.start)
            raise FormatError(line + 1, column + 1, problem.message)


def _runs_on(statement: tree.Statement) -> bool:
    """Carina puts no blank line after these."""
    return isinstance(statement, tree.For | tree.If | tree.Function)


def _between(previous: tree.Statement | None, gap: Gap) -> str:
    pinned = gap.pinned() if previous else 0
    beside = "".join("  " + comment for comment in gap.comments[:pinned])
    separator = "" if not previous else "\n" if _runs_on(previous) else "\n\n"
    above = "".join(comment + "\n" for comment in gap.comments[pinned:])
    return beside + separator + above + ("\n" if above and gap.ends_with_blank_line else "")


def _ending(previous: tree.Statement | None, gap: Gap) -> str:
    if not previous:
        return "".join(comment + "\n" for comment in gap.comments)
    pinned = gap.pinned()
    beside, below = gap.comments[:pinned], gap.comments[pinned:]
    if below and not beside and _runs_on(previous) and not Gap(below[:1], ["", ""]).pinned():
        return "\n".join(below) + "\n"
    return "".join("  " + comment for comment in beside) + "".join("\n" + comment for comment in below) + "\n"


def _format_statement(chunk: Chunk, statement: tree.Statement, blocks: BlockNames | None) -> str:
    """Line breaks mean nothing in Carina, so dropping a comma can change a parse. Then the statement stays as it is."""
    written = Trivia(chunk).as_written(statement.start, statement.end)
    plain = Printer(chunk, rearrange=False, blocks=None).statement(statement)
    if plain != written and _meaning(read_chunk(Source(plain), 0).chunk) != _meaning(chunk):
        return written
    if blocks or "depends_on" in plain:
        return Printer(chunk, rearrange=True, blocks=blocks).statement(statement)
    return plain


def _meaning(chunk: Chunk) -> object:
    """The statement's tree without positions and quoting, and the comments in it."""
    if chunk.damaged or not (statement := chunk.statement):
        return None
    comments = Trivia(chunk).comments_in(statement.start, statement.end)
    nodes = [(type(node), *map(_detail, tree.details(node))) for node in tree.walk(statement)]
    return nodes, [LINE_BREAK.sub("\n", chunk.text[comment.start : comment.end]) for comment in comments]


def _detail(part: object) -> object:
    if isinstance(part, tuple):
        return tuple(map(_detail, part))
    return tree.Node if isinstance(part, tree.Node | tree.Quoting) else part
