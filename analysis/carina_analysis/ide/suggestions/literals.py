"""The literals that can be written for a type."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from carina_analysis.ide.suggestions.ranking import Rank, grade
from carina_analysis.ide.suggestions.shapes import options
from carina_analysis.providers.aws_settings import REGIONS
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import quote
from carina_analysis.typesystem.enums import spelling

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
