"""The lexer. Every word comes out as a name, and keywords.py settles which are keywords."""

import re
from collections.abc import Iterator

from carina_analysis.syntax.lexemes import (
    END,
    MARKS,
    MAX_DEPTH,
    SECONDS,
    TOO_DEEP,
    Flaw,
    Lexeme,
    seconds_in,
    whole_number,
)
from carina_analysis.syntax.messages import OPEN_COMMENT, OPEN_HEREDOC, bad_escape, lookalike_in, stray_character
from carina_analysis.syntax.source import Source

BOM = "\ufeff"

_LEXEME = re.compile(
    r"""[ \t\r\n]*+(?:
      (?P<NAME>[A-Za-z]\w*+(?!\.[A-Za-z0-9]))
    | (?P<mark>[{}\[\](),.:+*%]|[=!]=?|\|[|>]?|\?\??|&&|>[>=]?|<(?!<)=?|/(?![/*])|-(?!\d)>?)
    | (?P<STRING>'[^'\\\r\n]*+'|"[^"\\$\r\n]*+")
    | (?P<DOTTED>[A-Za-z]\w*+(?:\.[A-Za-z0-9]\w*+)++)
    | (?P<comment>(?:\#|//)[^\r\n]*+)
    | (?P<INT>\d{1,18}+(?!\w|\.\d))
    | (?P<number>\d++(?:\.\d++)?\w*+)
    | (?P<quote>['"])
    | (?P<SIGN>-)
    | (?P<block_comment>/\*)
    | (?P<heredoc><<-?(?:'\w*+'?|"\w*+"?|\w*+)[ \t]*+)
    | (?P<underscore>_\w*+)
    | (?P<curly>[\u2018\u2019\u201c\u201d](?:[^\u2018\u2019\u201c\u201d'"\r\n]*+[\u2018\u2019\u201c\u201d'"]?))
    | (?P<stray>[^ -~\t\r\n]++|.)
    | (?P<end>)
    )""",
    re.VERBOSE | re.ASCII,
)
_AS_MATCHED = frozenset({"NAME", "DOTTED", "INT", "SIGN"})
_SINGLE_TEXT = re.compile(r"(?:[^'\\]++|\\.?)*+", re.DOTALL)
_DOUBLE_TEXT = re.compile(r'(?:[^"\\$]++|\\.?|\$(?!\{))*+', re.DOTALL)
_ESCAPE = re.compile(r"\\(.?)", re.DOTALL)
_ESCAPES = {
    "'": {"'": "'", "\\": "\\"},
    '"': {'"': '"', "\\": "\\", "n": "\n", "r": "\r", "t": "\t", "$": "$"},
}
_HEREDOC_OPENER = re.compile(r"<<(-?)('?)(\w+)\2[ \t]*\r?\n", re.ASCII)
_INDENTATION = re.compile(r"^[ \t]*+(?=[^\r\n])", re.MULTILINE)
_AFTER_STRING = re.compile(r"[ \t,)\]}]*(?:$|(?<=[ \t])(?:#|//|\|>|\?\?))")


class Lexer:
    """The lexer of one chunk.

    Reads `source` from `base` on, and never looks before it. Offsets that it gives out count from `base`.

    A `wary` lexer is for text known to be broken: it lets a string span lines only if the closing quote looks like one.
    """

    def __init__(self, source: Source, base: int, wary: bool) -> None:
        self.source = source
        self.text = source.text
        self.base = base
        self.wary = wary
        self.flaws: list[Flaw] = []
        self.comments: list[tuple[int, int]] = []
        self._furthest = base

    @property
    def reach(self) -> int:
        """The offset from which no text has had any effect. A match looks at most two characters past its end."""
        return self._furthest + 2 - self.base

    def lexemes(self) -> Iterator[Lexeme]:
        return self._scan(self.base + self.text.startswith(BOM, self.base), len(self.text), 0)

    def _scan(self, position: int, limit: int, depth: int) -> Iterator[Lexeme]:
        """The lexemes of some code. `depth` counts the holes that it stands in."""
        text, base, match = self.text, self.base, _LEXEME.match
        while found := match(text, position, limit):
            kind = found.lastgroup or ""
            start, position = found.span(kind)
            word = text[start:position]
            if position > self._furthest:
                self._furthest = position
            if kind in _AS_MATCHED:
                yield Lexeme(kind, start - base, position - base, word)
            elif kind == "mark":
                yield Lexeme(MARKS[word], start - base, position - base, word)
            elif kind == "STRING":
                yield Lexeme(kind, start - base, position - base, word, word[1:-1])
            elif kind == "comment":
                self.comments.append((start - base, position - base))
            elif kind == "end":
                yield Lexeme(END, start - base, start - base)
                return
            elif kind == "block_comment" and (end := self._comment_end(start, limit)):
                self.comments.append((start - base, end - base))
                position = end
            else:
                lexemes = self._rare(kind, start, position, limit, depth)
                position = lexemes[-1].end + base
                self._look(position)
                yield from lexemes

    def _rare(self, kind: str, start: int, end: int, limit: int, depth: int) -> list[Lexeme]:
        match kind:
            case "quote":
                return self._quoted(start, limit, depth)
            case "heredoc":
                return self._heredoc(start, end, limit, depth)
            case "number":
                return [self._number(start, end)]
            case "block_comment":
                self._flaw(start, end, OPEN_COMMENT)
                return [self._lexeme("ERROR", start, self._line_end(start, limit), OPEN_COMMENT)]
            case "underscore" if end - start == 1:
                return [self._lexeme("DISCARD", start, end)]
            case "underscore":
                self._flaw(start, end, "A name must start with a letter.")
                return [self._lexeme("NAME", start, end)]
            case "curly":
                self._flaw(start, start + 1, stray_character(self.text[start]))
                return [self._lexeme("STRING", start, end, self.text[start + 1 : end - 1])]
            case "stray" if self.text[start].isalpha():
                self._flaw(start, end, stray_character(self.text[start]))
                return [self._lexeme("NAME", start, end)]
        return [self._lexeme("ERROR", start, end, stray_character(self.text[start]))]

    def _number(self, start: int, end: int) -> Lexeme:
        word = self.text[start:end]
        if word.isdigit():
            negative = start > self.base and self.text[start - 1] == "-"
            if whole_number(word) >= 2**63 + negative:
                self._flaw(start, end, "This number does not fit in a 64-bit Int.")
            return self._lexeme("INT", start, end)
        if word.replace(".", "").isdigit():
            return self._lexeme("FLOAT", start, end)
        if word.lstrip("0123456789") in SECONDS:
            if seconds_in(word) >= 2**64:
                self._flaw(start, end, "This duration is too long: its seconds must fit in 64 bits.")
            return self._lexeme("DURATION", start, end)
        self._flaw(start, end, "This is not a number, nor a duration such as `30s`, `5min` or `2h`.")
        return self._lexeme("MISSING", start, end)

    def _comment_end(self, start: int, limit: int) -> int | None:
        end = self.source.comment_end(start)
        self._look(end or len(self.text))
        return end if end and end <= limit else None

    def _quoted(self, start: int, limit: int, depth: int) -> list[Lexeme]:
        flaws, comments = len(self.flaws), len(self.comments)
        lexemes = self._string(start, limit, depth, mend=False)
        if lexemes and (depth or not self.wary or self._ends_plausibly(start, lexemes[-1].end + self.base)):
            return lexemes
        too_deep = [flaw for flaw in self.flaws[flaws:] if flaw.message == TOO_DEEP]
        self.flaws[flaws:] = too_deep[:1]
        del self.comments[comments:]
        if depth:  # Most likely the quote that closes the string around an unfinished hole.
            return [self._lexeme(END, start, start)]
        return self._string(start, self._line_end(start, limit), depth, mend=True)

    def _ends_plausibly(self, start: int, end: int) -> bool:
        if not self.source.breaks(start, end):
            return True
        return bool(_AFTER_STRING.match(self.text, end, self._line_end(end, len(self.text))))

    def _string(self, start: int, limit: int, depth: int, mend: bool) -> list[Lexeme]:
        """The lexemes of a string. If it or one of its holes is not closed, they are mended or there are none."""
        text, quote = self.text, self.text[start]
        pattern = _SINGLE_TEXT if quote == "'" else _DOUBLE_TEXT
        parts: list[Lexeme] = []
        position = start + 1
        while found := pattern.match(text, position, limit):
            if found.end() > position:
                parts.append(self._lexeme("TEXT", position, found.end(), self._unescape(quote, found)))
            position = found.end()
            self._look(position)
            if position == limit or text[position] == quote:
                break
            parts += self._hole(position, limit, depth)
            position = parts[-1].end + self.base
            if not (parts[-1].text or mend):
                return []
        if position < limit:
            return self._assemble(start, start + 1, parts, position, position + 1)
        hint = lookalike_in(text[start:limit]) if mend else ""
        self._flaw(start, limit, f"This string is never closed: `{quote}` is missing{hint}.")
        return self._assemble(start, start + 1, parts, limit, limit) if mend else []

    def _unescape(self, quote: str, found: re.Match[str]) -> str:
        known = _ESCAPES[quote]

        def decode(escape: re.Match[str]) -> str:
            if escape[1] and escape[1] not in known:
                self._flaw(found.start() + escape.start(), found.start() + escape.end(), bad_escape(quote))
            return known.get(escape[1], escape[0])

        return _ESCAPE.sub(decode, found[0]) if "\\" in found[0] else found[0]

    def _hole(self, start: int, limit: int, depth: int) -> list[Lexeme]:
        """The lexemes of a `${…}`. The last is a HOLE_END, without text if the hole is not closed."""
        lexemes = [self._lexeme("HOLE_START", start, start + 2)]
        if depth >= MAX_DEPTH // 2:  # A string and its hole are two levels.
            self._flaw(start, start + 2, TOO_DEEP)
            return [*lexemes, self._lexeme("HOLE_END", start + 2, start + 2)]
        braces = 0
        for lexeme in self._scan(start + 2, limit, depth + 1):
            if lexeme.type == "RBRACE" and not braces:
                lexeme.type = "HOLE_END"
                return [*lexemes, lexeme]
            if lexeme.type == END or (lexeme.type == "EQUAL" and not braces):
                break
            braces += (lexeme.type == "LBRACE") - (lexeme.type == "RBRACE")
            lexemes.append(lexeme)
        self._flaw(start, start + 2, "This `${` is never closed: `}` is missing.")
        return [*lexemes, Lexeme("HOLE_END", lexeme.start, lexeme.start)]

    def _heredoc(self, start: int, end: int, limit: int, depth: int) -> list[Lexeme]:
        opener = _HEREDOC_OPENER.match(self.text, start, limit)
        if not opener:
            self._flaw(start, end, "A heredoc starts with `<<END`, `<<-END` or `<<'END'` at the end of a line.")
            return [self._lexeme("STRING", start, end)]
        dedent, literal, marker = opener.groups()
        closer = self.source.marker_line(marker, opener.end())
        self._line_end(closer[1] if closer else len(self.text), len(self.text))
        if not closer or closer[1] > limit:
            self._flaw(start, end, OPEN_HEREDOC.format(marker))
            return [self._lexeme("STRING", start, end)]
        first, last = opener.end(), max(opener.end(), closer[0] - 1)
        parts = self._heredoc_parts(first, last, depth, bool(literal))
        if dedent and (margin := min(map(len, _INDENTATION.findall(self.text[first:last])), default=0)):
            indentation = re.compile(rf"\n[ \t]{{1,{margin}}}")
            for part in parts:
                if part.type == "TEXT" and part.value == part.text:
                    lead = "\n" if part is parts[0] else ""
                    part.value = indentation.sub("\n", lead + part.text).removeprefix(lead)
        return self._assemble(start, first, parts, last, closer[1] + len(marker))

    def _heredoc_parts(self, position: int, last: int, depth: int, literal: bool) -> list[Lexeme]:
        parts: list[Lexeme] = []
        while position < last:
            hole = -1 if literal else self.text.find("${", position, last)
            stop = last if hole < 0 else hole
            if stop > position:
                parts.append(self._lexeme("TEXT", position, stop, self.text[position:stop]))
            else:
                inside = self._hole(hole, self._line_end(hole, last) if self.wary else last, depth)
                for lexeme in inside:
                    if lexeme.type in ("STRING", "STRING_START") and lexeme.text.startswith('"'):
                        self.flaws.append(Flaw(lexeme.start, lexeme.end, "Use single quotes in a heredoc's `${…}`."))
                parts += inside
            position = parts[-1].end + self.base
        return parts

    def _assemble(self, start: int, first: int, parts: list[Lexeme], last: int, end: int) -> list[Lexeme]:
        """One STRING, unless there are holes. The delimiters lie before `first` and from `last` on."""
        if len(parts) < 2:
            return [self._lexeme("STRING", start, end, parts[0].value if parts else "")]
        opener = self._lexeme("STRING_START", start, first, self.text[first:last])
        return [opener, *parts, self._lexeme("STRING_END", last, end)]

    def _lexeme(self, kind: str, start: int, end: int, value: str = "") -> Lexeme:
        return Lexeme(kind, start - self.base, end - self.base, self.text[start:end], value)

    def _flaw(self, start: int, end: int, message: str) -> None:
        self.flaws.append(Flaw(start - self.base, end - self.base, message))

    def _line_end(self, position: int, limit: int) -> int:
        end = self.source.line_end(position)
        self._look(end)
        return min(end, limit)

    def _look(self, position: int) -> None:
        self._furthest = max(self._furthest, position)
