"""The keys by which a directory indexes its units: declared names, and a few marks for kinds of statement."""

from enum import StrEnum
from typing import NamedTuple


class Namespace(StrEnum):
    """A set of names that are looked up together. The value is what a message calls one of them."""

    BINDING = "binding"
    FUNCTION = "function"
    ALIAS = "type"
    ATTRIBUTE = "module attribute"
    EXPORT = "export"
    ARGUMENT = "argument"
    IMPORT = "module"
    PROVIDER = "provider"
    """Default instances, by kind."""
    INSTANCE = "provider instance"
    """Named instances, as `kind.name`."""
    KIND = "provider kind"
    """The providers that blocks and resources speak of."""
    RESOURCE_TYPE = "resource type"
    """The types that resources and data sources have."""
    ANONYMOUS_TYPE = "type without a name"
    """The types of the resources that no `let` binds."""
    AWAITED = "awaited"
    """The targets of `wait`."""
    VACATED = "vacated address"
    """The `from` of each `moved` and `removed`, as its type and name."""

    # Marks, whose name is empty.
    BACKEND = "backend"
    LINK = "link"
    """Each `use` and `upstream_state`."""
    LOOP = "loop"
    """Statements that make a resource or call a module in each round."""
    REQUIRE = "require"
    DAMAGED = "damaged"


class NameKey(NamedTuple):
    """A name in its namespace."""

    namespace: Namespace
    name: str = ""


DEFINING = (Namespace.BINDING, Namespace.FUNCTION, Namespace.ALIAS)
"""The namespaces whose names have a meaning that other statements use."""
UNIQUE = (*DEFINING, Namespace.ATTRIBUTE, Namespace.EXPORT, Namespace.BACKEND, Namespace.PROVIDER)
"""The namespaces in which a second declaration of a name is a finding."""
