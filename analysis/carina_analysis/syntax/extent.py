"""The first stage of recovery: finding how far a broken statement goes, and which brackets lack a partner.

Here, unlike in Carina, layout counts.
"""

from collections import Counter

from carina_analysis.syntax.lexemes import CLOSER_OF, CLOSERS, END, OPERAND_ENDS, WORDS, Flaw, Lexeme, Stream
from carina_analysis.syntax.source import Layout

_PATIENCE = 8
"""How many likely statement starts to read past in the hope that they belong to an unindented body."""

_CLOSER_TEXT = {"RBRACE": "}", "RSQB": "]", "RPAR": ")"}


def starts_statement(stream: Stream, index: int) -> bool:
    first, second, third = stream.at(index), stream.at(index + 1), stream.at(index + 2)
    if not first.text[:1].isalpha() or first.type == "ERROR" or first.text == "else":
        return False
    if second.type in ("LBRACE", "BRANCH_START"):
        return True
    match first.text:
        case "let":
            return second.type in ("NAME", "DISCARD")
        case "fn" | "type" | "provider" | "backend":
            return second.type == "NAME" and third.type in ("LPAR", "EQUAL", "LBRACE")
        case "for":
            return second.type == "LPAR" or third.type == "COMMA" or third.text == "in"
        case "if" | "require":
            return second.type in WORDS or second.type in ("LPAR", "BANG", "INT", "STRING")
    return False


def statement_lexemes(stream: Stream, layout: Layout, swallow_blocks: bool) -> list[Lexeme]:
    """The lexemes up to the next line that looks like a statement, unless the brackets close soon after it.

    With `swallow_blocks`, a line that could open a nested block or `if` is taken for one.
    """
    margin = layout.indentation(0, stream.at(0).start)
    opened: list[str] = []
    doubts: list[int] = []
    index = 0
    while (lexeme := stream.at(index)).type != END and len(doubts) <= _PATIENCE:
        previous = stream.at(index - 1) if index else None
        if (
            previous
            and lexeme.type in WORDS
            and layout.breaks(previous.end, lexeme.start)
            and layout.indentation(previous.end, lexeme.start) <= margin
        ):
            if not opened and (starts_statement(stream, index) or _follows_block(previous, lexeme)):
                break
            is_block = lexeme.text == "if" or (lexeme.type == "NAME" and stream.at(index + 1).type == "LBRACE")
            if opened and starts_statement(stream, index) and not (swallow_blocks and is_block):
                doubts.append(index)
        if lexeme.type in CLOSER_OF:
            opened.append(CLOSER_OF[lexeme.type])
        elif lexeme.type in opened[-_PATIENCE:]:
            while opened.pop() != lexeme.type:
                pass
            if not opened:
                doubts.clear()
        index += 1
    return stream.seen[: doubts[0] if doubts else index]


def _follows_block(previous: Lexeme, word: Lexeme) -> bool:
    return previous.type == "RBRACE" and word.text != "else"


def starts_entry(lexemes: list[Lexeme], index: int) -> bool:
    first, following = lexemes[index], lexemes[index + 1].type if index + 1 < len(lexemes) else END
    if first.text == "let" and following == "NAME":
        return True
    return first.type in ("NAME", "STRING") and following in ("EQUAL", "COLON", "LBRACE")


class Balancer:
    """Adds the brackets that are missing where the indentation suggests, and drops those that close nothing."""

    def __init__(self, lexemes: list[Lexeme], layout: Layout) -> None:
        self.flaws: list[Flaw] = []
        self._lexemes = lexemes
        self._layout = layout
        self._balanced: list[Lexeme] = []
        self._opened: list[tuple[Lexeme, int]] = []
        self._unclosed = Counter(CLOSER_OF[lexeme.type] for lexeme in lexemes if lexeme.type in CLOSER_OF)
        self._unclosed.subtract(lexeme.type for lexeme in lexemes if lexeme.type in CLOSERS)
        gaps = [0, *(lexeme.end for lexeme in lexemes)]
        self._indentations = {
            index: layout.indentation(gaps[index], lexeme.start)
            for index, lexeme in enumerate(lexemes)
            if not index or layout.breaks(gaps[index], lexeme.start)
        }
        self._indented = max(self._indentations.values()) > self._indentations[0]

    def balance(self, end: int) -> list[Lexeme]:
        """Balance the brackets. What is still open after the last lexeme is closed at `end`."""
        indentation = self._indentations[0]
        for index, lexeme in enumerate(self._lexemes):
            if index and index in self._indentations:
                self._start_line(index, indentation)
                indentation = self._indentations[index]
            if lexeme.type in CLOSERS:
                self._take_closer(lexeme)
                continue
            self._balanced.append(lexeme)
            if lexeme.type in CLOSER_OF:
                self._opened.append((lexeme, indentation))
        while self._opened:
            self._close(end)
        return self._balanced

    def _start_line(self, index: int, above: int) -> None:
        lexeme, indentation, previous = self._lexemes[index], self._indentations[index], self._lexemes[index - 1]
        if self._unclosed["RBRACE"] < 0 and indentation > above and previous.type in OPERAND_ENDS | {"EQUAL"}:
            opener = Lexeme("LBRACE", previous.end, previous.end)
            self._unclosed["RBRACE"] += 1
            self._balanced.append(opener)
            self._opened.append((opener, above))
            self.flaws.append(Flaw(previous.start, previous.end, "Expected `{` at the end of this line."))
        while self._opened:
            opener, margin = self._opened[-1]
            closer = CLOSER_OF[opener.type]
            if self._indented:
                left = indentation < margin or (indentation == margin and lexeme.type != closer)
            else:
                left = closer != "RBRACE" and starts_entry(self._lexemes, index)
            if not left or self._unclosed[closer] <= 0:
                return
            self._close(self._layout.blanks_end(previous.end))

    def _take_closer(self, closer: Lexeme) -> None:
        while self._opened and (wanted := CLOSER_OF[self._opened[-1][0].type]) != closer.type:
            if closer.type in _CLOSER_TEXT and (wanted not in _CLOSER_TEXT or self._unclosed[closer.type] < 0):
                break
            self._close(closer.start)
        if self._opened and CLOSER_OF[self._opened[-1][0].type] == closer.type:
            self._opened.pop()
            self._balanced.append(closer)
        else:
            self._unclosed[closer.type] += 1
            self.flaws.append(Flaw(closer.start, closer.end, f"This `{closer.text}` closes nothing."))

    def _close(self, offset: int) -> None:
        opener, _ = self._opened.pop()
        closer = CLOSER_OF[opener.type]
        self._unclosed[closer] -= 1
        self._balanced.append(Lexeme(closer, offset, offset))
        message = f"This `{opener.text or '{'}` is never closed: `{_CLOSER_TEXT[closer]}` is missing."
        self.flaws.append(Flaw(opener.start, opener.end, message))
