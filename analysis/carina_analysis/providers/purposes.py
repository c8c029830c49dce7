"""What the released types of `aws` and `awscc` and their attributes are for, wherever their schemas came from."""

from functools import cache

import msgspec

from carina_analysis.providers.archive import DIRECTORY
from carina_analysis.providers.catalog import PROVIDERS
from carina_analysis.typesystem import types as t

FILE = DIRECTORY / "descriptions.json"
ABOUT = "ABOUT"
"""Stands among a type's attributes for the type itself."""


def purpose(resource: t.ResourceType, attribute: str = ABOUT) -> str | None:
    """Our own line about a type, or about one of its top-level attributes."""
    if resource.name.partition(".")[0] not in PROVIDERS:
        return None
    return _table().get(table_name(resource), {}).get(attribute)


def table_name(resource: t.ResourceType) -> str:
    """Where the table has a type. The two providers' types of one name share their lines."""
    name = resource.name.partition(".")[2]
    return f"read {name}" if resource.data_source else name


@cache
def _table() -> dict[str, dict[str, str]]:
    return msgspec.json.decode(FILE.read_bytes(), type=dict[str, dict[str, str]])
