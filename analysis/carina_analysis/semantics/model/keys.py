"""The namespaces of a directory, and other things that statements are indexed by."""

from enum import StrEnum
from typing import NamedTuple


class Namespace(StrEnum):
    BINDING = "binding"
    FUNCTION = "function"
    ALIAS = "type"
    ATTRIBUTE = "module attribute"
    EXPORT = "export"
    ARGUMENT = "argument"
    BACKEND = "backend"
    PROVIDER = "provider"
    """Default instances, by kind."""
    INSTANCE = "provider instance"
    """Named instances, as `kind.name`."""
    KIND = "provider kind"
    """The providers that blocks and resources speak of."""
    IMPORT = "module"
    MODULE_SOURCE = "module source"
    UPSTREAM_SOURCE = "upstream source"
    AWAITED = "awaited"
    LOOP = "loop"
    """Statements that make a resource or call a module in each round."""
    REQUIRE = "require"
    DAMAGED = "damaged"


class NameKey(NamedTuple):
    namespace: Namespace
    name: str = ""


DEFINING = (Namespace.BINDING, Namespace.FUNCTION, Namespace.ALIAS)
"""Where a name has a meaning that other statements use."""
UNIQUE = (*DEFINING, Namespace.ATTRIBUTE, Namespace.EXPORT, Namespace.BACKEND, Namespace.PROVIDER)
