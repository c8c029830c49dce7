"""Text for tooltips, in which whatever a user or a schema wrote stays text."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

_BLOCK_MARK = re.compile(r"^([0-9]+(?=[.)] )|(?=[-+]))(.)")
"""What would make a paragraph a list or a rule."""


class Link(NamedTuple):
    """A paragraph that ends in a link."""

    before: str
    label: str
    address: str

    def __str__(self) -> str:
        return f"{self.before} {self.label}: {self.address}"


@dataclass
class Markup:
    """The paragraphs and code blocks of a tooltip, which can be printed as Markdown or as plain text."""

    _blocks: list[tuple[bool, str | Link]] = field(default_factory=list)

    def code(self, *lines: str) -> "Markup":
        self._blocks.append((True, "\n".join(lines)))
        return self

    def text(self, paragraph: str | Link | None) -> "Markup":
        """Backticks mark code in it, and nothing else is markup."""
        self._blocks += [(False, paragraph)] if paragraph else []
        return self

    def extend(self, other: "Markup") -> "Markup":
        self._blocks += other._blocks
        return self

    @property
    def plain(self) -> str:
        return "\n\n".join(str(text) for _, text in self._blocks)

    @property
    def markdown(self) -> str:
        return "\n\n".join(_fenced(str(text)) if is_code else _paragraph(text) for is_code, text in self._blocks)


def _fenced(code: str) -> str:
    fence = "`" * max([2, *map(len, re.findall("`+", code))]) + "`"
    return f"{fence}carina\n{code}\n{fence}"


def _paragraph(text: str | Link) -> str:
    if isinstance(text, str):
        return _escaped(text)
    return f"{_escaped(text.before)} [{_escaped(text.label)}]({quote(text.address, safe=':/#')})"


def _escaped(paragraph: str) -> str:
    pieces = re.split(r"(?<!`)(`[^`]+`)(?!`)", " ".join(paragraph.split()))
    pieces[::2] = [re.sub(r"([\\`*_\[\]<>&#|~!$])", r"\\\1", piece) for piece in pieces[::2]]
    return _BLOCK_MARK.sub(r"\1\\\2", "".join(pieces))
