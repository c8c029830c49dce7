"""Plain words for text that does not parse."""

import re
import unicodedata
from collections.abc import Container

from carina_analysis.syntax.lexemes import OPERAND_ENDS, Lexeme

OPEN_COMMENT = "This comment is never closed: `*/` is missing."
OPEN_HEREDOC = "This heredoc is never closed: a line holding only `{}` is missing."
BYTE_ORDER_MARK = "The file starts with a byte order mark, which Carina may refuse. Save it as UTF-8 without one."

_LOOKALIKE = re.compile(r"[\u2018\u2019\u201c\u201d]|[^\S\x00-\x7f]")
_CHARACTERS = {
    "\x00": "This is a NUL character. If the file is text, save it as UTF-8.",
    "\ufffd": "This text is not valid UTF-8. Save the file as UTF-8.",
    "\ufeff": "This is a byte order mark, which is invisible. Remove it.",
    ";": "Carina has no `;`. Remove it.",
    "$": "`${…}` works only inside a double-quoted string or a heredoc.",
    "`": "Strings are written in `'` or `\"`, not in backticks.",
    "&": "Expected `&&`.",
}
_EXPECTED = {
    "NAME": "a name",
    "EQUAL": "`=`",
    "COLON": "`:` and a type",
    "COMMA": "`,`",
    "IN": "`in`",
    "LBRACE": "`{`",
    "BRANCH_START": "`{`",
    "LPAR": "`(`",
    "ARROW": "`->`",
}


def stray_character(character: str) -> str:
    if character in _CHARACTERS:
        return _CHARACTERS[character]
    if character in "\u2018\u2019\u201c\u201d":
        return f"`{character}` is a smart quote. Use a straight `'` or `\"`."
    if character.isascii() and character.isprintable():
        return f"Unexpected `{character}`."
    described = f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".strip()
    if character.isspace():
        return f"This blank ({described}) is not an ordinary space. Replace it with one."
    if character.isalpha():
        return f"`{character}` cannot be part of a name, which is ASCII letters, digits and `_`. Put text in quotes."
    return f"This character ({described}) is allowed only in a string or a comment."


def lookalike_in(text: str) -> str:
    """A clause to end a syntax error with, if the text around it has what only looks like a quote or a space."""
    if not (found := _LOOKALIKE.findall(text)):
        return ""
    name = unicodedata.name(found[-1], "space").lower() if found[-1].isspace() else "smart quote"
    return f"; check the {name} (U+{ord(found[-1]):04X}) there"


def lookalike_before(data: bytes, offset: int) -> str:
    """`lookalike_in` for JSON. A decoder stops at such a character, or soon after a string that it failed to close."""
    return lookalike_in(data[max(offset - 40, 0) : offset + 3].decode(errors="replace"))


def bad_escape(quote: str) -> str:
    if quote == "'":
        return "Unknown escape: single quotes allow only `\\'` and `\\\\`. Write `\\\\` for a backslash."
    return 'Unknown escape: double quotes allow only `\\"`, `\\\\`, `\\n`, `\\r`, `\\t` and `\\$`.'


def shown(lexeme: Lexeme) -> str:
    if lexeme.type in ("STRING", "STRING_START", "STRING_END"):
        return "this string"
    return f"`{lexeme.text}`" if len(lexeme.text) <= 60 else f"`{lexeme.text[:60]}…`"


def expected(terminal: str, acceptable: Container[str], previous: Lexeme) -> str:
    """The message for a `terminal` that had to be made up, where the parser would take any of `acceptable`."""
    if previous.type == "PIPE":
        return "Expected a call after `|>`, such as `upper()`."
    if terminal == "MISSING" and previous.text == "in":
        return "Expected a list, a name or a call after `in`. A map or anything else needs parentheses here."
    if terminal == "MISSING" and "RESULT" in acceptable:
        return f"Expected a result after {shown(previous)}: these braces must end with a value or a declaration."
    if terminal == "MISSING" and "STRUCT" in acceptable:
        wanted = "a type"
    elif terminal == "MISSING":
        wanted = "a value" if "INT" in acceptable else "a message in quotes"
    elif terminal == "EQUAL" and "LBRACE" in acceptable and "LPAR" not in acceptable:
        wanted = "`=` or `{`"
    else:
        wanted = _EXPECTED[terminal]
    return f"Expected {wanted} after {shown(previous)}."


def unexpected(lexeme: Lexeme, previous: Lexeme, opener: str) -> str:
    """The message for a lexeme that does not belong. `opener` is the innermost open bracket, if there is one."""
    match lexeme.type:
        case "ERROR":
            return lexeme.value
        case "COMMA" if opener == "LBRACE" and previous.type != "COMMA":
            return "No comma belongs here. Only a map's `key = value` entries may end with one."
        case "MINUS" | "SIGN" if previous.type == "NAME" and previous.end == lexeme.start:
            return "A name cannot hold `-`. Use `_`, or put a key in quotes."
        case "MINUS":
            return "A `-` must stand directly before a number, or between two values."
        case "DISCARD":
            return "`_` can only be the name of a top-level `let` or a loop variable."
        case "LET":
            return "A `let` is not allowed here."
        case "COMPARISON" if previous.type in OPERAND_ENDS and lexeme.text in ("<", "<=", ">", ">="):
            return f"Unexpected {shown(lexeme)}. To chain comparisons, join them with `&&`."
        case "QMARK":
            return "Carina has no `? :`. Write `if … { … } else { … }`."
    return f"Unexpected {shown(lexeme).replace('this ', '')}."


def not_a_statement(first: Lexeme, second: Lexeme) -> str:
    if first.type == "ERROR":
        return first.value
    if first.type in ("RBRACE", "RSQB", "RPAR"):
        return f"This {shown(first)} closes nothing."
    if first.type == "NAME" and second.type == "EQUAL":
        return f"{shown(first)} is assigned outside any block. A top-level value needs `let` before its name."
    return "Expected a statement, such as `let name = …` or a resource."
