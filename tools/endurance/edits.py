"""Random changes to a text, most of which leave something to check."""

import re
from random import Random
from typing import NamedTuple

_WORD = re.compile(r"\w+")
_LINE = re.compile(r".*\n")
_KEYSTROKES = [*"{}[]()'\".,=#\n\t 1x😀", "/*", "${", "<<E\n", "let ", "|>", "??", "true"]
_STATEMENTS = [
    "fn label(text) { label(text) }\n",
    "type Port = list(Port)\n",
    "backend local { path = 'other.json' }\n",
    "let back = use { source = '..' }\n",
    "let up = upstream_state { source = '../shop' }\n",
    "let many = for n in ['a', 'b'] { service { name = n } }\n",
    "let maybe = if true { awscc.ec2.Vpc { cidr_block = network.app_net } }\n",
    "let ready = wait vpc { until = vpc.vpc_id == 'x' }\n",
    "moved { from = awscc.ec2.Vpc 'old'  to = awscc.ec2.Vpc 'vpc' }\n",
    "# carina-ls: ignore[type-mismatch]\n",
]


class Edit(NamedTuple):
    """A replacement of the text between two offsets."""

    start: int
    end: int
    text: str

    def applied(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]

    def inverse(self, text: str) -> "Edit":
        return Edit(self.start, self.start + len(self.text), text[self.start : self.end])


def random_edit(text: str, chance: Random) -> Edit:
    at = chance.randint(0, len(text))
    words, lines = list(_WORD.finditer(text)), list(_LINE.finditer(text))
    edits = [Edit(at, at, chance.choice(_KEYSTROKES)), Edit(at, min(len(text), at + chance.randint(1, 5)), "")]
    if words and lines:
        word, line = chance.choice(words), chance.choice(lines)
        edits += [
            Edit(*word.span(), chance.choice(words)[0]),
            # Text that is never seen twice shows up a cache that only grows.
            Edit(*word.span(), f"n{chance.getrandbits(32)}"),
            Edit(*line.span(), ""),
            Edit(line.start(), line.start(), chance.choice(lines)[0]),
            Edit(line.start(), line.start(), chance.choice(_STATEMENTS)),
        ]
    return chance.choice(edits)


def span(text: str, start: int, end: int) -> dict[str, dict[str, int]]:
    return {"start": _position(text, start), "end": _position(text, end)}


def _position(text: str, offset: int) -> dict[str, int]:
    return {"line": text.count("\n", 0, offset), "character": offset - text.rfind("\n", 0, offset) - 1}
