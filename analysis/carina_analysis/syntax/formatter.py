"""Lays text out as `carina fmt` does, but never loses a comment or changes a meaning."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from carina_analysis.jobs import pause, pausing
from carina_analysis.syntax import tree
from carina_analysis.syntax.blocks import BlockNames, lists_with_block_names
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.ignore_comments import IgnoreComments
from carina_analysis.syntax.printer import Printed, Printer
from carina_analysis.syntax.reader import read_chunk
from carina_analysis.syntax.source import LINE_BREAK, Source
from carina_analysis.syntax.trivia import Gap, Trivia


class FormatError(Exception):
    """The error for text that cannot be formatted since it does not parse. `line` and `column` count from 1."""

    def __init__(self, line: int, column: int, reason: str) -> None:
        super().__init__(f"line {line}, column {column}: {reason}")
        self.line = line
        self.column = column
        self.reason = reason


class Replacement(NamedTuple):
    """New text for a span of a document."""

    start: int
    end: int
    text: str


def format_text(text: str, blocks: BlockNames | None = None) -> str:
    return format_document(Document(text), blocks)


def format_document(document: Document, blocks: BlockNames | None = None) -> str:
    """The whole text, formatted. Raises `FormatError` if any of it does not parse."""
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
    """Edits for the undamaged statements that `start:end` touches, in order. What lies between statements stays."""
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
    """Whether Carina puts no blank line after the statement."""
    return isinstance(statement, tree.For | tree.If | tree.Function)


def _between(previous: tree.Statement | None, gap: Gap) -> str:
    """The text that goes before a statement: line breaks, and the comments of the gap."""
    pinned = gap.pinned() if previous else 0
    beside = "".join("  " + comment for comment in gap.comments[:pinned])
    separator = ""
    if previous:
        separator = "\n" if _runs_on(previous) else "\n\n"
    above = "".join(comment + "\n" for comment in gap.comments[pinned:])
    return beside + separator + above + ("\n" if above and gap.ends_with_blank_line else "")


def _ending(previous: tree.Statement | None, gap: Gap) -> str:
    """The text that goes after the last statement."""
    if not previous:
        return "".join(comment + "\n" for comment in gap.comments)
    pinned = gap.pinned()
    beside, below = gap.comments[:pinned], gap.comments[pinned:]
    if below and not beside and _runs_on(previous) and not Gap(below[:1], ["", ""]).pinned():
        return "\n".join(below) + "\n"
    return "".join("  " + comment for comment in beside) + "".join("\n" + comment for comment in below) + "\n"


def _format_statement(chunk: Chunk, statement: tree.Statement, blocks: BlockNames | None) -> str:
    """The statement rearranged, or else only laid out, or else as written: the first that means what it did.

    Line breaks mean nothing in Carina, so dropping a comma or opening a block can change a parse.
    """
    pause()
    written = Trivia(chunk).as_written(statement.start, statement.end)
    for printed in _layouts(chunk, statement, blocks):
        if printed.text == written or _keeps_meaning(chunk, statement, printed):
            return printed.text
    return written


def _layouts(chunk: Chunk, statement: tree.Statement, blocks: BlockNames | None) -> Iterator[Printed]:
    lists: dict[tree.Attribute, str] = {}
    for node in pausing(tree.walk(statement)):
        if blocks and isinstance(node, tree.Resource):
            lists |= lists_with_block_names(node, blocks)
    yield Printer(chunk, lists, sorts_dependencies=True).statement(statement)
    yield Printer(chunk, {}, sorts_dependencies=False).statement(statement)


def _keeps_meaning(chunk: Chunk, statement: tree.Statement, printed: Printed) -> bool:
    """Whether the printed text, in the statement's place, parses to the tree that was meant."""
    text = chunk.text[: statement.start] + printed.text + chunk.text[statement.end :]
    after = read_chunk(Source(text), 0).chunk
    if after.damaged or not after.statement:
        return False
    meant = _meaning(chunk, _rearranged_nodes(statement, printed))
    return _meaning(after, tree.walk(after.statement)) == meant


def _rearranged_nodes(statement: tree.Statement, printed: Printed) -> Iterator[tree.Node]:
    """Like `tree.walk`, but with lists turned into blocks and sorted as they were printed."""
    pending: list[tree.Node] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, tree.Body):
            node = replace(node, entries=tuple(_rearranged_entries(node, printed)))
        elif isinstance(node, tree.List) and node in printed.sorted_lists:
            node = replace(node, items=printed.sorted_lists[node])
        yield node
        pending += reversed(tree.children(node))


def _rearranged_entries(body: tree.Body, printed: Printed) -> Iterator[tree.Attribute | tree.Block | tree.Let]:
    for entry in body.entries:
        if not (isinstance(entry, tree.Attribute) and entry in printed.blocks):
            yield entry
            continue
        for item in tree.children(entry.value):
            assert isinstance(item, tree.Body)
            yield tree.Block(item.start, item.end, tree.Key(item.start, item.start, printed.blocks[entry], False), item)


def _meaning(chunk: Chunk, nodes: Iterator[tree.Node]) -> object:
    """What formatting must keep: the nodes without positions or quoting, the codes ignored at each, and comments."""
    ignores = IgnoreComments(chunk)
    shapes = [(type(node), ignores.codes_at(node.start), _detail(tree.details(node))) for node in pausing(nodes)]
    return shapes, sorted(LINE_BREAK.sub("\n", chunk.text[comment.start : comment.end]) for comment in chunk.comments)


def _detail(part: object) -> object:
    if isinstance(part, tuple):
        return tuple(map(_detail, part))
    return tree.Node if isinstance(part, tree.Node | tree.Quoting) else part
