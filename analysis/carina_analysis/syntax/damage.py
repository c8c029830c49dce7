"""Tests of whether a syntax error in a large body or list is local, so that its far entries keep their nodes."""

import re
from collections.abc import Iterable

from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.syntax.keywords import KEYWORDS
from carina_analysis.syntax.lexemes import CLOSER_OF, CLOSERS, END, TooDeepError
from carina_analysis.syntax.lexer import Lexer
from carina_analysis.syntax.restrictions import violations
from carina_analysis.syntax.source import LINE_BREAK, Source

_FEW_PROBLEMS = 10
"""A chunk with more may have further ones that it does not list."""
_FAR_REACHING = KEYWORDS - {"TRUE", "FALSE", "TYPE"}
_UNINDENTED = re.compile(r"[\r\n][^ \t\r\n#]")


def damaged_lines(chunk: Chunk) -> tuple[int, int]:
    """The span of the lines from a chunk's first problem to its last."""
    start, end = chunk.problems[0].start, max(problem.end for problem in chunk.problems)
    line_start = max(chunk.text.rfind("\n", 0, start), chunk.text.rfind("\r", 0, start)) + 1
    return line_start, Source(chunk.text).line_end(end)


def lists_all_damage(chunk: Chunk) -> bool:
    """Whether each mistake lies on the line of a problem. A restriction is reported only if all else parses."""
    assert chunk.statement
    return len(chunk.problems) <= _FEW_PROBLEMS and not (chunk.recovered and violations(chunk.statement, chunk.text))


def is_self_contained(text: str) -> bool:
    """Whether some entries close each bracket and quote that they open, and have no keyword that awaits a block."""
    lexer, closers = Lexer(Source(text), 0, wary=True), []
    try:
        for lexeme in lexer.lexemes():
            if lexeme.type == END:
                break
            if lexeme.type == "NAME" and lexeme.text.upper() in _FAR_REACHING:
                return False
            if lexeme.type in CLOSER_OF:
                closers.append(CLOSER_OF[lexeme.type])
            elif lexeme.type in CLOSERS and (not closers or closers.pop() != lexeme.type):
                return False
    except TooDeepError:
        return False
    return not (closers or lexer.flaws)


def has_plain_layout(chunk: Chunk, large: tree.Node, nodes: Iterable[tree.Node]) -> bool:
    """Whether recovery, for which layout counts, takes no line of a body or list for a statement or an open quote."""
    assert chunk.statement
    text, start = chunk.text, chunk.statement.start
    if (start and not LINE_BREAK.match(text, start - 1)) or _UNINDENTED.search(text, large.start, large.end - 1):
        return False
    return not any(type(node) is tree.String and chunk.is_multiline(node) for node in nodes)
