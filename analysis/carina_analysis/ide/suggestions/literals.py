"""The literals that can be written for a type."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from carina_analysis.ide.suggestions.ranking import Rank, grade
from carina_analysis.ide.suggestions.shapes import options
from carina_analysis.providers.aws_settings import REGIONS
from carina_analysis.semantics.api import KEYWORDS
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import quote
from carina_analysis.typesystem.enums import read_word, spelling

_CONSTANTS = ("true", "false", "null")
_DURATIONS = ("30s", "1min", "5min", "30min", "1h")
_SAMPLES = {
    "Ipv4Cidr": ("10.0.0.0/16", "10.0.0.0/24", "172.16.0.0/16", "192.168.0.0/16", "0.0.0.0/0"),
    "Ipv6Cidr": ("2001:db8::/56", "2001:db8::/64", "::/0"),
    "aws.Arn": ("arn:aws:service:region:account:resource",),
}
_ZONE_NAME = "aws.AvailabilityZone.ZoneName"


class Literal(NamedTuple):
    """The text of a literal that a type takes."""

    text: str
    type: t.Type
    is_sample: bool = False
    """An example to edit, and not one of a few possible values."""


def literals(sink: t.Type, regions: Sequence[str] = ()) -> Iterator[Literal]:
    """The literals that a sink takes. `regions` are those whose zones are wanted; none means all."""
    for option in options(sink):
        if isinstance(option, t.Bool):
            yield from (Literal(text, option) for text in ("true", "false"))
        elif isinstance(option, t.Lit):
            yield Literal(quote(option.text), t.STRING)
        elif isinstance(option, t.Duration):
            yield from (Literal(text, option, True) for text in _DURATIONS)
        elif isinstance(option, t.Enum):
            yield from (Literal(text, option) for text in members(option, regions))
        elif isinstance(option, t.Str):
            samples = _SAMPLES.get(str(option.identity), ())
            yield from (Literal(quote(text), option, True) for text in samples if takes(option, v.Text(text)))


def members(enum: t.Enum, regions: Sequence[str] = ()) -> list[str]:
    """One name for each value, qualified if the enum has a namespace."""
    values = list(enum.values or dict(enum.aliases))
    if not values and str(enum.identity) == _ZONE_NAME:
        values = [region + letter for region in regions or REGIONS for letter in "abcd"]
    words = (spelling(enum, api) for api in values)
    if enum.identity.provider:
        prefix, short = f"{enum.identity}.", f"{enum.identity.kind}."
        words = (prefix + word.removeprefix(prefix).removeprefix(short) for word in words)
    return [word for word in dict.fromkeys(words) if _is_one_token(word) and takes(enum, v.Word(word))]


def shortest(member: str, enum: t.Enum, sink: t.Type, is_bound: Callable[[str], bool]) -> str:
    """The shortest spelling of a qualified member that the sink reads as that member, and that no name hides."""
    word = member.removeprefix(f"{enum.identity}.")
    others = [option for option in options(sink) if isinstance(option, t.Enum) and option != enum]
    if enum.values is None or "." in word:
        return member
    for text in (word, f"{enum.identity.kind}.{word}"):
        head = text.partition(".")[0]
        is_free = is_name(head) and head not in KEYWORDS and head not in _CONSTANTS and not is_bound(head)
        if is_free and takes(sink, v.Word(text)) and not any(read_word(other, text) for other in others):
            return text
    return member


def least_number(type_: t.Int | t.Float) -> str | None:
    """A small whole number that a type takes."""
    near = (0, 1, *(math.ceil(end) for end in (type_.range.low, type_.range.high) if end is not None))
    return next((str(number) for number in near if takes(type_, v.Integer(number))), None)


def keys(sink: t.Type) -> list[str]:
    """The keys of a map whose keys are few."""
    texts = []
    for option in options(sink):
        if isinstance(option, t.Enum):
            texts += [spelling(option, api).rpartition(".")[2] for api in option.values or ()]
        elif isinstance(option, t.Lit):
            texts.append(option.text)
    return [key_text(text) for text in texts if takes(sink, v.Text(text))]


def key_text(name: str) -> str:
    return name if is_name(name) else quote(name)


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and text[0] != "_"


def takes(sink: t.Type, data: v.Data) -> bool:
    return grade(v.Value(data), sink) is not Rank.UNFIT


def _is_one_token(word: str) -> bool:
    return all(segment and is_name(f"a{segment}") for segment in word.split("."))
