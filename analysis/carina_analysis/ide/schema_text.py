"""A description that a provider wrote, turned from CloudFormation's markup and names into ours."""

import re
from collections.abc import Iterable

from carina_analysis.ide.markup import Markup
from carina_analysis.typesystem import types as t

_PIECE = re.compile(
    r"""
    ``(?P<code>[^`]+)`` | `(?P<short_code>[^`]+)`
    | \[(?P<label>[^\[\]]+)\]\(https?://[^\s()]*\)
    | (?<![\w*]) \*(?P<emphasis>[A-Za-z][\w ,:-]*)(?<!\ )\* (?![\w*])
    | (?<![\w:/.#-]) (?P<name>(?:[A-Z][a-z0-9]+){2,}) (?![\w:/-])
    """,
    re.VERBOSE,
)
_BULLET = re.compile(r"(?:^|(?<=\s))\+ {2}")
_READ_ONLY = "(read-only)"
"""Providers append it to a description, even to an empty one."""


def rendered(description: str, fields: Iterable[t.Field]) -> Markup:
    """The paragraphs of a description, in which the provider's names for these fields become ours."""
    names = {field.provider_name: field.name for field in fields if field.provider_name}

    def piece(found: re.Match[str]) -> str:
        if name := found["name"]:
            return f"`{names[name]}`" if name in names else name
        if code := found["code"] or found["short_code"]:
            gap = " " if found.string[: found.start()][-1:].isalnum() else ""
            return f"{gap}`{names.get(code.strip(), code.strip())}`"
        return found["label"] or found["emphasis"]

    markup = Markup()
    for paragraph in re.split(r"\n\s*\n", _BULLET.sub("\n\n• ", description.strip().removesuffix(_READ_ONLY))):
        markup.text(_PIECE.sub(piece, " ".join(paragraph.split())))
    return markup
