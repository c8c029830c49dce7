"""Turns the balanced lexemes of a broken statement into some that parse, by making up a few and dropping others."""

from itertools import pairwise

from lark.parsers.lalr_interactive_parser import InteractiveParser

from carina_analysis.syntax import messages
from carina_analysis.syntax.extent import starts_entry
from carina_analysis.syntax.lexemes import CLOSER_OF, CLOSERS, END, OPERAND_ENDS, WORDS, Flaw, Lexeme
from carina_analysis.syntax.parser import acceptable, begin, feed
from carina_analysis.syntax.source import Layout

_FILLERS = ("MISSING", "EQUAL", "BRANCH_START", "COLON", "NAME", "IN", "LBRACE", "LPAR", "ARROW", "COMMA")
"""In this order, the first that fits always leads to the end of the construct at hand."""

_LONGEST_FILLING = 9
_MOST_REPAIRS = 100
_CONFUSED = {
    ":": ("EQUAL", "Expected `=` here, not `:`."),
    "==": ("EQUAL", "Expected `=` here, not `==`."),
    "=": ("COLON", "Expected `:` and a type here."),
}


class Repair:
    """The search for the fewest changes that make a statement parse.

    Trials share the lists that Lark appends to, so the trees built here are worthless: parse the result afresh.
    """

    def __init__(self, lexemes: list[Lexeme], layout: Layout) -> None:
        self.flaws: list[Flaw] = []
        self._pending = [*lexemes, Lexeme(END, lexemes[-1].end, lexemes[-1].end)]
        self._layout = layout
        self._parser = begin()
        self._taken: list[Lexeme] = []
        self._opened: list[str] = []
        self._line_starts = {
            index
            for index, (before, after) in enumerate(pairwise(lexemes), 1)
            if after.text and layout.breaks(before.end, after.start)
        }

    def run(self) -> list[Lexeme] | None:
        """The repaired lexemes; None if the text is beyond repair."""
        pending, index = self._pending, 0
        for stop in [*sorted(self._line_starts), len(pending)]:
            if index < stop and pending[stop - 1].type != "DOT" and self._take(pending[index:stop]):
                index = stop
            while index < stop:
                following = self._step(index)
                if following is None or len(self.flaws) > _MOST_REPAIRS:
                    return None
                index = following
        return self._taken[:-1]

    def _step(self, index: int) -> int | None:
        """Gets past the lexeme at `index`, and returns the index of the next to look at."""
        pending = self._pending
        lexeme, pair = pending[index], pending[index : index + 2]
        if index in self._line_starts and starts_entry(pending, index) and (self._take(pair) or self._fill(pair)):
            return index + 2
        if self._take_unfinished_type(index):
            return index + 2
        if self._take([lexeme]):
            return index + 1
        if lexeme.type in CLOSERS or lexeme.type == END:
            return index + 1 if self._taken and self._fill([lexeme]) else None
        if not self._taken:
            return None
        if lexeme.text in _CONFUSED:
            meant, message = _CONFUSED[lexeme.text]
            if self._take([Lexeme(meant, lexeme.start, lexeme.end, lexeme.text)]):
                self.flaws.append(Flaw(lexeme.start, lexeme.end, message))
                return index + 1
        ahead = pair[:1] if lexeme.type in CLOSER_OF or index + 1 in self._line_starts else pair
        if lexeme.type != "MINUS" and (self._fill(ahead, ("COMMA",), 1) or self._fill(ahead, _FILLERS[:-1], 1)):
            return index + len(ahead)
        return self._drop(index)

    def _take_unfinished_type(self, index: int) -> bool:
        """`awscc.ec2.` where it can only be a type becomes a dotted name whose last segment is empty."""
        word = self._pending[index]
        if word.type not in WORDS or (dot := self._pending[index + 1]).type != "DOT" or dot.start != word.end:
            return False
        if self._pending[index + 2].type != "LBRACE" and self._trial(self._parser, [word, dot]):
            return False
        if not self._take([Lexeme("DOTTED", word.start, dot.end, word.text + ".")]):
            return False
        self.flaws.append(Flaw(dot.start, dot.end, "Expected a name after `.`."))
        return True

    def _fill(self, ahead: list[Lexeme], fillers: tuple[str, ...] = _FILLERS, most: int = _LONGEST_FILLING) -> bool:
        """Makes up lexemes until those `ahead` fit, and takes them all."""
        parser, made, closers = self._parser, list[Lexeme](), list[str]()
        position = self._taken[-1].end
        for _ in range(most):
            for kind in (*closers[-1:], *fillers):
                if kind in acceptable(parser) and (
                    trial := self._trial(parser, [self._make(kind, position, ahead[0])])
                ):
                    break
            else:
                return False
            parser = trial
            made.append(self._make(kind, position, ahead[0]))
            position = made[-1].end
            if kind in CLOSER_OF:
                closers.append(CLOSER_OF[kind])
            elif kind in CLOSERS:
                closers.pop()
            if not closers and self._trial(parser, ahead):
                self._report_gap(made[0].type, ahead[0])
                return self._take(made + ahead)
        return False

    def _make(self, kind: str, position: int, following: Lexeme) -> Lexeme:
        """Make up a lexeme. A missing value covers the blanks where it would be typed."""
        end = min(self._layout.blanks_end(position), following.start) if kind == "MISSING" else position
        return Lexeme(kind, position, max(position, end))

    def _report_gap(self, terminal: str, following: Lexeme) -> None:
        """Report that something is missing, unless it follows a made-up lexeme and so is part of an earlier mistake."""
        previous = self._taken[-1]
        if terminal == "NAME" and previous.type in OPERAND_ENDS | {"LBRACE"}:
            self.flaws.append(Flaw(following.start, following.end, f"Expected a name before `{following.text}`."))
        elif previous.text:
            message = messages.expected(terminal, acceptable(self._parser), previous)
            self.flaws.append(Flaw(previous.start, previous.end, message))

    def _drop(self, index: int) -> int:
        """Drop a lexeme. A bracket goes with all that it holds."""
        lexeme = self._pending[index]
        message = messages.unexpected(lexeme, self._taken[-1], self._opened[-1] if self._opened else "")
        self.flaws.append(Flaw(lexeme.start, lexeme.end, message))
        depth = 0
        while True:
            kind = self._pending[index].type
            depth += (kind in CLOSER_OF) - (kind in CLOSERS)
            index += 1
            if not depth:
                return index

    def _take(self, lexemes: list[Lexeme]) -> bool:
        if not (trial := self._trial(self._parser, lexemes)):
            return False
        self._parser = trial
        self._taken += lexemes
        for lexeme in lexemes:
            if lexeme.type in CLOSER_OF:
                self._opened.append(lexeme.type)
            elif lexeme.type in CLOSERS:
                self._opened.pop()
        return True

    @staticmethod
    def _trial(parser: InteractiveParser, lexemes: list[Lexeme]) -> InteractiveParser | None:
        if lexemes[0].type not in acceptable(parser):
            return None
        trial: InteractiveParser = parser.copy(deepcopy_values=False)  # type: ignore[no-untyped-call]
        return trial if feed(trial, lexemes) else None
