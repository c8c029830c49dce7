"""Suggestions, and the list that collects those which match what has been typed."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from carina_analysis.ide.markup import Markup
from carina_analysis.ide.suggestions.ranking import Rank
from carina_analysis.typesystem.values import Span

MOST_ITEMS = 200
"""Of each kind, so that thousands of resource types do not hide the functions."""


class Kind(Enum):
    """What an item stands for, which picks its icon."""

    KEYWORD = auto()
    RESOURCE_TYPE = auto()
    MODULE = auto()
    ATTRIBUTE = auto()
    BLOCK = auto()
    VARIABLE = auto()
    REFERENCE = auto()
    FUNCTION = auto()
    MEMBER = auto()
    VALUE = auto()
    TYPE = auto()
    DIRECTORY = auto()


class Stop(NamedTuple):
    """A place in a snippet that the user fills in."""

    default: str = ""


Snippet: TypeAlias = tuple[str | Stop, ...]


def template(text: str) -> Snippet:
    """The snippet of a text in which `«default»` marks a stop."""
    pieces = text.replace("»", "«").split("«")
    return tuple(Stop(piece) if index % 2 else piece for index, piece in enumerate(pieces))


@dataclass(frozen=True, slots=True)
class Item:
    """One entry of a completion list."""

    label: str
    kind: Kind
    rank: Rank
    detail: str = ""
    snippet: Snippet | None = None
    """What is inserted, if that is not the label."""
    documentation: Callable[[], Markup] | None = None
    continues: bool = False
    """There is more to choose once it is accepted."""
    qualified: bool = False
    """It replaces the whole dotted name at the cursor, and not only one word of it."""
    filter: str | None = None
    """What the typed text is matched with, if that is not the label."""

    @property
    def has_stops(self) -> bool:
        return any(isinstance(part, Stop) for part in self.snippet or ())

    def plain(self, indentation: str = "") -> str:
        """The text to insert, for an editor without snippets."""
        parts = (part.default if isinstance(part, Stop) else part for part in self.snippet or (self.label,))
        return "".join(parts).replace("\n", "\n" + indentation)


class TypedText(NamedTuple):
    """Text that an item replaces, and the part of it that is before the cursor."""

    span: Span
    text: str

    def distance(self, label: str) -> int | None:
        """0 for a prefix, 1 for a substring, 2 for scattered letters; None if the label does not match."""
        if not self.text:
            return 0
        typed, label = self.text.lower(), label.lower()
        if typed in label:
            return 0 if label.startswith(typed) else 1
        position = 0
        for letter in typed:
            if not (position := label.find(letter, position) + 1):
                return None
        return 2


class Completions(NamedTuple):
    """The answer to a completion request."""

    items: list[tuple[Item, Span]]
    """The best first, each with the range that it replaces."""
    incomplete: bool = False
    """Typing on may bring up others."""


class ItemCollector:
    """Keeps the items that match what has been typed, one for each label, and puts them in order."""

    def __init__(self, word: TypedText, path: TypedText) -> None:
        self.word = word
        self.path = path
        self.incomplete = False
        self._found: dict[str, tuple[int, Item, Span]] = {}

    def add(self, items: Iterable[Item]) -> None:
        for item in items:
            typed = self.path if item.qualified else self.word
            distance, rival = typed.distance(item.filter or item.label), self._found.get(item.label)
            if distance is not None and (rival is None or item.rank < rival[1].rank):
                self._found[item.label] = (distance, item, typed.span)

    def nearest(self, names: Iterable[str]) -> list[str]:
        """The qualified names that are worth making items of. Ties keep their order."""
        matching = [(distance, name) for name in names if (distance := self.path.distance(name)) is not None]
        matching.sort(key=lambda pair: pair[0])
        self.incomplete |= len(matching) > MOST_ITEMS
        return [name for _, name in matching[:MOST_ITEMS]]

    def result(self) -> Completions:
        items, counts = [], Counter[Kind]()
        for _, item, replaced in sorted(self._found.values(), key=lambda found: (found[1].rank, found[0])):
            counts[item.kind] += 1
            if counts[item.kind] <= MOST_ITEMS:
                items.append((item, replaced))
        return Completions(items, self.incomplete or len(items) < len(self._found))
