"""A small parser in front of grammar.lark. Carina reserves no word, so an LALR grammar alone cannot state its syntax.

Settles which words are keywords, and where a statement ends.

Carina reserves no word: its parser backtracks. An LALR parser cannot, so this pass looks at the lexemes on both sides.
"""

from collections.abc import Iterator

from msgspec import Struct

from carina_analysis.syntax.lexemes import (
    CLOSER_OF,
    CLOSERS,
    END,
    LITERALS,
    MAX_DEPTH,
    OPERAND_ENDS,
    OPERATORS,
    STRING_STARTS,
    WORDS,
    Lexeme,
    Stream,
    TooDeepError,
)
from carina_analysis.syntax.source import Layout

_STATE_WORDS = frozenset({"import", "removed", "moved"})
BLOCK_WORDS = _STATE_WORDS | {"arguments", "attributes", "exports"}
_STATEMENT_WORDS = frozenset({"let", "fn", "for", "if", "require", "provider", "backend"})
_INNER_WORDS = frozenset(
    {"let", "fn", "for", "in", "if", "else", "as", "require", "struct", "true", "false"}
    | {"read", "use", "wait", "provider", "upstream_state"}
)
KEYWORDS = frozenset(word.upper() for word in BLOCK_WORDS | _STATEMENT_WORDS | _INNER_WORDS | {"type"})

_BEFORE_OPERAND = (OPERATORS - {"PIPE"}) | {
    "EQUAL", "LPAR", "LSQB", "BANG", "BRANCH_START", "HOLE_START", "IF", "ELSE", "IN", "REQUIRE"
}  # fmt: skip
_OPERAND_STARTS = WORDS | LITERALS | {"STRING_START", "LPAR", "LSQB", "BANG"}
_CONTINUATIONS = OPERATORS | {"DOT", "LPAR", "LSQB", "LBRACE", "BRANCH_START", "EQUAL", "COLON", "COMMA", "VBAR"}
_CONTINUATIONS |= {"ARROW", "AS", "ELSE", "IN"}
_NOTABLE = frozenset(CLOSER_OF) | CLOSERS | {"SIGN", END}
_MOST_DECLARATIONS = 8
"""Declarations cannot nest. Past this many, they are the statements after a missing `}`, and reading on is a waste."""


class _Frame(Struct, gc=False):
    """An open bracket. `owner` is the keyword that a branch belongs to; `headers` are those still awaiting theirs.

    A `for` goes by IN once its variables are past.
    `declarations` counts the resources, module calls and loops that it lies in.
    """

    opener: str
    owner: str = ""
    holds_types: bool = False
    headers: tuple[str, ...] = ()
    in_let: bool = False
    declarations: int = 0


class Keywords:
    """The pass that marks keywords, by changing the types of a stream's lexemes in place."""

    def __init__(self, stream: Stream, layout: Layout) -> None:
        self._stream = stream
        self._layout = layout
        self._frames = [_Frame("")]
        self._closed = self._frames[0]
        self._statement = ""
        self.count = 0
        """How many of the stream's lexemes the statement has."""

    def settle(self, split: bool) -> Iterator[Lexeme]:
        """Mark the keywords of one statement. With `split`, stop before a lexeme that cannot belong to it."""
        stream, frames = self._stream, self._frames
        seen, source = stream.seen, stream.source
        self._settle_first()
        yield seen[0]
        addresses = seen[0].text in _STATE_WORDS
        index = 0
        while True:
            index += 1
            if index == len(seen):
                seen.append(next(source))
            lexeme = seen[index]
            kind = lexeme.type
            outermost = len(frames) == 1
            if frames[-1].in_let and self._is_past_value(index):
                frames[-1].in_let = False
            if kind == "NAME":
                if lexeme.text in _INNER_WORDS:
                    self._settle_word(index)
            elif kind in _NOTABLE:
                if kind == END:
                    break
                if frames[-1].in_let and self._starts_result(index):
                    frames[-1].in_let = False
                    yield Lexeme("RESULT", lexeme.start, lexeme.start)
                elif kind == "SIGN" and seen[index - 1].type in OPERAND_ENDS:
                    lexeme.type = "MINUS"
                if kind != "SIGN":
                    self._track(index)
                    if split and frames[-1].declarations > _MOST_DECLARATIONS:
                        break
            elif addresses and kind == "DOTTED" and stream.at(index + 1).type in STRING_STARTS:
                lexeme.type = "ADDRESS_TYPE"
            if outermost and split and self._is_past_statement(index):
                break
            yield lexeme
        self.count = index

    def _is_past_value(self, index: int) -> bool:
        """Whether an operand begins right after another, as a branch's result does after a `let`."""
        previous, lexeme = self._stream.seen[index - 1 : index + 1]
        continues = lexeme.text in ("as", "else", "[") or (previous.type, lexeme.type) == ("NAME", "LPAR")
        return previous.type in OPERAND_ENDS and lexeme.type in _OPERAND_STARTS and not continues

    def _is_past_statement(self, index: int) -> bool:
        previous, lexeme = self._stream.seen[index - 1 : index + 1]
        if previous.type not in OPERAND_ENDS or lexeme.type in _CONTINUATIONS:
            return False
        return lexeme.text[:1].isalpha() or self._starts_line(index)

    def _settle_first(self) -> None:
        first, following = self._stream.at(0), self._stream.at(1).type
        word = first.text if first.type == "NAME" and following != "DOT" else ""
        if (
            word in BLOCK_WORDS
            or (word in _STATEMENT_WORDS and following != "LBRACE")
            or (word, following) in (("type", "NAME"), ("read", "DOTTED"))
        ):
            self._statement = first.type = word.upper()
            if word in ("if", "for", "fn"):
                self._frames[0].headers = (first.type,)

    def _settle_word(self, index: int) -> None:
        lexeme, frame = self._stream.seen[index], self._frames[-1]
        if not self._is_keyword(index):
            return
        lexeme.type = "BOOL" if lexeme.text in ("true", "false") else lexeme.text.upper()
        if lexeme.type == "IN":
            frame.headers = (*frame.headers[:-1], "IN")
        elif lexeme.type in ("IF", "FOR") or (lexeme.type == "ELSE" and self._stream.at(index + 1).text != "if"):
            frame.headers += (lexeme.type,)
            if len(frame.headers) > MAX_DEPTH:
                raise TooDeepError(lexeme.start)
        elif lexeme.type == "LET":
            frame.in_let = frame.opener == "BRANCH_START"

    def _is_keyword(self, index: int) -> bool:
        at, frame = self._stream.at, self._frames[-1]
        word, previous, following = at(index).text, at(index - 1).type, at(index + 1).type
        starts_entry = previous in OPERAND_ENDS or previous in ("LBRACE", "BRANCH_START", "COMMA")
        match word:
            case "let":
                return starts_entry and following in ("NAME", "DISCARD") and frame.headers[-1:] != ("FOR",)
            case "in":
                return frame.headers[-1:] == ("FOR",) and previous in ("NAME", "DISCARD", "RPAR")
            case "else":
                return previous == "RBRACE" and self._closed.owner == "IF" and following not in ("EQUAL", "COLON")
            case "as":
                return previous in OPERAND_ENDS and following in WORDS
            case "require":
                in_arguments = self._statement == "ARGUMENTS" and len(self._frames) == 2
                return in_arguments and starts_entry and following != "COLON"
            case "struct":
                return following == "LBRACE" and self._wants_type(index)
            case "fn":
                return following == "LPAR" and self._wants_type(index)
        return self._wants_operand(previous) and not self._wants_type(index) and self._opens_operand(index)

    def _wants_operand(self, previous: str) -> bool:
        frame = self._frames[-1]
        if frame.headers[-1:] == ("FOR",) or (frame.owner in ("FOR", "FN") and frame.opener == "LPAR"):
            return previous == "EQUAL"
        if previous == "COMMA":
            return frame.opener in ("LPAR", "LSQB")
        return previous in _BEFORE_OPERAND or (frame.opener == "BRANCH_START" and previous in OPERAND_ENDS)

    def _wants_type(self, index: int) -> bool:
        previous = self._stream.seen[index - 1].type
        if previous in ("LPAR", "COMMA"):
            return self._frames[-1].holds_types
        if previous == "EQUAL":
            return self._statement == "TYPE" and len(self._frames) == 1
        return previous in ("COLON", "VBAR", "ARROW")

    def _opens_operand(self, index: int) -> bool:
        at = self._stream.at
        word, second, third = at(index).text, at(index + 1), at(index + 2)
        before_body = second.type == "LBRACE" and not self._frames[-1].headers
        same_line = not self._starts_line(index + 1)
        match word:
            case "true" | "false":
                return second.type not in ("LPAR", "DOT") and not (before_body and same_line)
            case "use" | "upstream_state":
                return before_body
            case "read":
                unfinished = same_line and (second.type == "DOTTED" or third.type == "DOT")
                return unfinished or (second.type == "DOTTED" and third.type == "LBRACE")
            case "wait" | "provider" if second.type == "NAME" and third.type == "LBRACE":
                return same_line or word == "provider" or at(index + 3).text in ("until", "timeout", "depends_on")
            case "wait" | "provider":
                return second.type == "NAME" and same_line and (third.type == END or self._starts_line(index + 2))
            case "for" if second.type == "LPAR":
                return at(self._past_brackets(index + 1)).text == "in"
            case "for":
                named = second.type in ("NAME", "DISCARD") and third.type != "EQUAL"
                return named and (same_line or third.type == "COMMA" or third.text == "in")
        return self._opens_conditional(index)

    def _opens_conditional(self, index: int) -> bool:
        at = self._stream.at
        second, third = at(index + 1), at(index + 2)
        if second.type == "LPAR":
            after = at(self._past_brackets(index + 1)).type
            return second.start > at(index).end or after in OPERATORS or after in ("LBRACE", "DOT", "LSQB")
        if second.type not in _OPERAND_STARTS or third.type in ("EQUAL", "COLON"):
            return False
        if not self._starts_line(index + 1):
            return True
        holds_entries = at(index + 3).type == "RBRACE" or at(index + 4).type == "EQUAL"
        return third.type != "NAME" and not (third.type == "LBRACE" and holds_entries)

    def _track(self, index: int) -> None:
        frames, seen = self._frames, self._stream.seen
        lexeme, previous, frame = seen[index], seen[index - 1].type, frames[-1]
        if lexeme.type in CLOSERS:
            if len(frames) > 1:
                self._closed = frames.pop()
            return
        if lexeme.type == "LBRACE" and frame.headers and previous not in ("STRUCT", "EQUAL"):
            lexeme.type = "BRANCH_START"
            frames.append(_Frame(lexeme.type, frame.headers[-1]))
            frame.headers = frame.headers[:-1]
        elif lexeme.type == "LPAR":
            applied = index > 1 and previous in ("NAME", "DOTTED", "FN")
            owner = frame.headers[-1] if frame.headers else ""
            frames.append(_Frame(lexeme.type, owner, self._wants_type(index - applied)))
        else:
            frames.append(_Frame(lexeme.type))
        declares = (lexeme.type, frames[-1].owner) == ("BRANCH_START", "IN") or (
            lexeme.type == "LBRACE" and previous in WORDS and seen[index - 2].type == "EQUAL"
        )
        frames[-1].declarations = frame.declarations + declares
        if len(frames) > MAX_DEPTH:
            raise TooDeepError(lexeme.start)

    def _starts_result(self, index: int) -> bool:
        """Whether a bracket or sign after a branch's `let` begins the result.

        Carina first tries it as a subscript, call or body of the value before it, and backs up if it does not fit.
        """
        at = self._stream.at
        previous, lexeme = at(index - 1), at(index)
        if previous.type not in OPERAND_ENDS or previous.end == lexeme.start or self._frames[-1].headers:
            return False
        if lexeme.type == "SIGN":
            return at(index + 2).type == "RBRACE"
        if lexeme.type not in ("LSQB", "LBRACE") or at(index - 2).type in ("READ", "WAIT", "PROVIDER"):
            return False
        past = self._past_brackets(index)
        if previous.type not in WORDS:
            return at(past).type == "RBRACE" or self._starts_line(index)
        depth = 0
        for inner in range(index, past):
            kind = at(inner).type
            depth += (kind in CLOSER_OF) - (kind in CLOSERS)
            if depth == 1 and kind == "COMMA":
                return True
            if depth == 1 and previous.type == "NAME" and lexeme.type == "LBRACE" and self._is_map_only(inner):
                return True
        return lexeme.type == "LSQB" and past == index + 2

    def _is_map_only(self, index: int) -> bool:
        """Whether a quoted key or a nested block, which no module call has, begins here."""
        at = self._stream.at
        pair = at(index).type, at(index + 1).type
        return pair == ("STRING", "EQUAL") or (pair == ("NAME", "LBRACE") and at(index - 1).type not in _BEFORE_OPERAND)

    def _past_brackets(self, index: int) -> int:
        """The index after the closer of the bracket at `index`, or that of a sign that it is not closed."""
        opened: list[str] = []
        while (kind := self._stream.at(index).type) != END and len(opened) <= MAX_DEPTH:
            if kind == "EQUAL" and opened[-1] != "LBRACE":
                break
            index += 1
            if kind in CLOSER_OF:
                opened.append(kind)
            elif kind in CLOSERS and opened.pop() and not opened:
                break
        return index

    def _starts_line(self, index: int) -> bool:
        return self._layout.breaks(self._stream.at(index - 1).end, self._stream.at(index).start)
