"""Reads one chunk: strictly if the text allows it, and otherwise by recovery."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from carina_analysis.crashes import describe_crash
from carina_analysis.syntax import messages, tree
from carina_analysis.syntax.chunk import Chunk, Comment, Problem
from carina_analysis.syntax.extent import Balancer, starts_statement, statement_lexemes
from carina_analysis.syntax.keywords import BLOCK_WORDS, KEYWORDS, Keywords
from carina_analysis.syntax.lexemes import (
    CLOSER_OF,
    CLOSERS,
    END,
    STRING_STARTS,
    TOO_DEEP,
    Flaw,
    Lexeme,
    Stream,
    TooDeepError,
)
from carina_analysis.syntax.lexer import BOM, Lexer
from carina_analysis.syntax.parser import parse
from carina_analysis.syntax.repair import Repair
from carina_analysis.syntax.restrictions import violations
from carina_analysis.syntax.source import LINE_BREAK, Layout, Source

_MOST_PROBLEMS = 20
_STARTS = (("NAME", "LBRACE"), ("NAME", "DOT"))
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:\r\n?|\n|\Z))*+")
_UNINDENTED_WORD = re.compile(r"(?<![^\r\n])[A-Za-z]")
_RUNAWAY = (messages.OPEN_COMMENT, messages.OPEN_HEREDOC.partition("{")[0])


class Reading(NamedTuple):
    """A chunk, with how far the parser had to look to read it.

    `chunk` depends on nothing but the `reach` characters from its start. The end of the text counts as one.
    """

    chunk: Chunk
    reach: int


def read_chunks(text: str) -> Iterator[Reading]:
    source, position = Source(text), 0
    while position < len(text):
        yield (reading := read_chunk(source, position))
        position += len(reading.chunk.text)


def read_chunk(source: Source, start: int) -> Reading:
    """The chunk that begins at `start`. If a bug of ours strikes, it is one statement of junk that says so."""
    try:
        return _read_or_recover(source, start)
    except Exception as error:
        first = _UNINDENTED_WORD.search(source.text, start)
        following = first and _UNINDENTED_WORD.search(source.text, first.end())
        text = source.text[start : following.start() if following else None]
        problem = Problem(0, len(text.rstrip()), describe_crash(error), "internal-error")
        chunk = Chunk(text, tree.Junk(0, len(text)), (problem,), (), damaged=True, recovered=True)
        return Reading(chunk, len(source.text) - start + 1)


def _read_or_recover(source: Source, start: int) -> Reading:
    strict = _Attempt(source, start, wary=False)
    try:
        chunk, too_deep = strict.read(), False
    except TooDeepError:
        chunk, too_deep = None, True
    if chunk:
        return Reading(chunk, strict.lexer.reach)
    wary = _Attempt(source, start, wary=True)
    return Reading(wary.recover(too_deep), max(strict.lexer.reach, wary.lexer.reach))


class _Attempt:
    def __init__(self, source: Source, start: int, wary: bool) -> None:
        self.lexer = Lexer(source, start, wary)
        self._source = source
        self._start = start
        self._stream = Stream(self.lexer.lexemes())
        self._layout = Layout(source, start)

    def read(self) -> Chunk | None:
        """The chunk as the grammar reads it; None if the text is not a statement."""
        if self._stream.at(0).type == END:
            return self._chunk(self._source.text[self._start :], None, [])
        keywords = Keywords(self._stream, self._layout)
        statement = parse(keywords.settle(split=True))
        if not statement or not self._ends_before(keywords.count):
            return None
        text = self._text_through(statement.end)
        lexical = self._lexical_flaws(len(text))
        if _runaways(lexical) or _took_next_statement(statement, text):
            return None
        return self._chunk(text, statement, lexical + violations(statement, text))

    def _ends_before(self, index: int) -> bool:
        """Whether the statement ends here. What follows on its line is a mistake, unless it is another statement."""
        at, layout = self._stream.at, self._layout
        last, following = at(index - 1), at(index)
        if following.type == END or layout.breaks(last.end, following.start):
            return True
        taken_from_next = last.type == "NAME" and layout.breaks(at(index - 2).end, last.start)
        return not taken_from_next and starts_statement(self._stream, index)

    def recover(self, too_deep: bool) -> Chunk:
        lexemes = statement_lexemes(self._stream, self._layout, swallow_blocks=too_deep)
        unclosed = sum((lexeme.type in CLOSER_OF) - (lexeme.type in CLOSERS) for lexeme in lexemes) > 0
        text = self._text_through(lexemes[-1].end, blank_lines=unclosed)
        try:
            statement, flaws = self._mend(lexemes, text)
        except TooDeepError as error:
            statement = _remnant(lexemes)
            flaws = [Flaw(error.offset, min(error.offset + 1, len(text)), TOO_DEEP)]
        return self._chunk(text, statement, flaws)

    def _mend(self, lexemes: list[Lexeme], text: str) -> tuple[tree.Statement, list[Flaw]]:
        lexical = self._lexical_flaws(len(text))
        balancer = Balancer(lexemes, self._layout)
        balanced = balancer.balance(len(text)) if lexemes[0].text[:1].isalpha() else lexemes[:2]
        stream = Stream([*balanced, Lexeme(END, len(text), len(text))])
        settled = list(Keywords(stream, self._layout).settle(split=False))
        first, second = lexemes[0], stream.at(1)
        if not (first.type in KEYWORDS or first.type == "DOTTED" or (first.type, second.type) in _STARTS):
            stray = second if second.type == "ERROR" and not self._layout.breaks(first.end, second.start) else first
            causes = [flaw for flaw in lexical if flaw.start == stray.start and stray.type not in STRING_STARTS]
            flaw = Flaw(stray.start, stray.end, messages.not_a_statement(stray, second))
            return tree.Junk(first.start, lexemes[-1].end), causes or [flaw]
        repair = Repair(settled, self._layout)
        repaired = repair.run()
        statement = parse(repaired) if repaired else None
        # An open bracket is usually part of what is being typed, so any other flaw is the better report.
        flaws = _runaways(lexical)[:1] or lexical + repair.flaws or balancer.flaws[:1]
        if not statement:
            return _remnant(lexemes), flaws or [Flaw(first.start, first.end, "This statement is not complete.")]
        refused = violations(statement, text)
        return statement, flaws or refused

    def _lexical_flaws(self, length: int) -> list[Flaw]:
        """The lexer's flaws in this chunk. The lexer has also seen the start of the next one."""
        flaws = [flaw for flaw in self.lexer.flaws if flaw.start < length]
        for flaw in flaws:
            if flaw.message == TOO_DEEP:
                raise TooDeepError(flaw.start)
        return flaws

    def _text_through(self, last: int, blank_lines: bool = False) -> str:
        """The chunk's text: to the end of the line where the statement ends, unless another begins there."""
        text, start = self._source.text, self._start
        end = self._layout.blanks_end(last)
        for comment_start, comment_end in self.lexer.comments:
            if comment_start == end:
                end = self._layout.blanks_end(comment_end)
        found = (_BLANK_LINES if blank_lines else LINE_BREAK).match(text, start + end)
        return text[start : found.end() if found else start + end]

    def _chunk(self, text: str, statement: tree.Statement | None, flaws: list[Flaw]) -> Chunk:
        problems = tuple(sorted(_one_per_line(flaws, text), key=lambda problem: problem.start)) if flaws else ()
        if text.startswith(BOM):
            problems = (Problem(0, 1, messages.BYTE_ORDER_MARK, "not-portable"), *problems)
        comments = tuple([Comment(start, end) for start, end in self.lexer.comments if start < len(text)])
        return Chunk(text, statement, problems, comments, bool(flaws), self.lexer.wary)


def _runaways(flaws: list[Flaw]) -> list[Flaw]:
    """Open comments and heredocs. What follows one is prose, and its flaws are not worth reporting."""
    return [flaw for flaw in flaws if flaw.message.startswith(_RUNAWAY)]


def _took_next_statement(statement: tree.Statement, text: str) -> bool:
    """Whether an unfinished `let x =` has swallowed a block like `exports { … }` as a module call."""
    if type(statement) is not tree.Let or type(call := statement.value) is not tree.ModuleCall:
        return False
    return call.module.text in BLOCK_WORDS and text[call.start - 1] == "\n"


def _one_per_line(flaws: list[Flaw], text: str) -> Iterator[Problem]:
    """The first flaw of each line, which is the cause of the others."""
    lines: set[int] = set()
    for flaw in flaws[: _MOST_PROBLEMS * 10]:
        line = max(text.rfind("\n", 0, flaw.start), text.rfind("\r", 0, flaw.start))
        if line not in lines and len(lines) < _MOST_PROBLEMS:
            lines.add(line)
            yield Problem(*flaw, "limit-exceeded" if flaw.message == TOO_DEEP else "syntax-error")


def _remnant(lexemes: list[Lexeme]) -> tree.Statement:
    """What is kept of a statement beyond repair: only the name that it binds."""
    start, end = lexemes[0].start, lexemes[-1].end
    if len(lexemes) > 1 and lexemes[0].text == "let" and (name := lexemes[1]).type == "NAME":
        return tree.Let(start, end, tree.Name(name.start, name.end, name.text), None, tree.Missing(end, end))
    return tree.Junk(start, end)
