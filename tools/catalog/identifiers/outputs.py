"""Which identifier a property is when it is read."""

import re
from collections.abc import Collection

from carina_analysis.typesystem.identifiers import SOME_ARN, Identifier, Kind
from tools.catalog.identifiers.strings import String
from tools.catalog.identifiers.table import OUTPUTS, entry_for
from tools.catalog.names import snake_case
from tools.catalog.owners import SAME_AS


def noun_of(type_name: str) -> list[str]:
    """The words of a type's name, without its service."""
    return snake_case(type_name.partition(".")[2]).split("_")


def identifies(string: String, siblings: Collection[str]) -> Identifier | None:
    """The identifier that a string is. `siblings` are the nouns of its service's types, each as one word."""
    if (listed := entry_for(string, OUTPUTS)) is not None:
        return listed[0] if listed else Identifier(string.type_name, Kind.ID)
    if len(string.path) == 1 and _is_own(string, siblings):
        kind = _own_kind(string)
        is_alias_name = kind is Kind.NAME and string.service == "lambda"
        return Identifier(string.type_name if is_alias_name else SAME_AS.get(string.type_name, string.type_name), kind)
    return SOME_ARN if string.is_output and string.kind is Kind.ARN else None


def _is_own(string: String, siblings: Collection[str]) -> bool:
    """`Name` and `SecurityGroupId` are a security group's own. So is `GroupId`, unless it may name another type."""
    noun, stem = "".join(noun_of(string.type_name)), "".join(string.stem)
    if not string.has_suffix:
        return False
    if string.is_output and string.is_primary:
        return True
    if stem in ("", noun):
        return string.is_output or string.kind is Kind.NAME or (bool(stem) and string.kind is not Kind.ARN)
    if string.is_output:
        return noun.endswith(stem) or (noun in (f"{stem}configuration", f"{stem}v2") and stem not in siblings)
    return string.kind is Kind.NAME and noun.endswith(stem) and stem not in siblings


def _own_kind(string: String) -> Kind | None:
    """An id is often an ARN or a name in disguise, most of all a bare `Id`."""
    if re.match(r"[\^(]*arn:", string.pattern):
        return Kind.ARN
    if string.kind is not Kind.ID:
        return string.kind
    is_plain = string.stem or string.service == "ec2"
    return Kind.ID if is_plain and not re.search(r"(?i)^\W*(the )?(arn|name|amazon resource)\b", string.about) else None
