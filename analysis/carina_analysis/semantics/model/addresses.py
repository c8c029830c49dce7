"""The names that a statement's resources have in the state, by which state blocks address them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from carina_analysis.semantics.model.declared import Declared, DeclaredCall, DeclaredResource, DeferredLoop
from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Site
from carina_analysis.typesystem.did_you_mean import nearest
from carina_analysis.typesystem.values import failed

_GENERATED = re.compile(r"_(?:[0-9a-f]{8}){1,2}(?:\.|\Z)|(?:\A|\.)_")


class Addressed(NamedTuple):
    """The managed resource that has a name."""

    type_name: str
    site: Site


class Undeclared(NamedTuple):
    """No resource has the name."""

    near: str | None


def is_generated(name: str) -> bool:
    """Whether a name may be one that Carina makes up for something without `let`. Only a plan works those out."""
    return _GENERATED.search(name) is not None


class Addresses:
    """The managed resources of one statement, by their names."""

    def __init__(self, facts: Facts) -> None:
        self._is_complete = not (facts.undetermined or facts.unit.chunk.damaged or failed(facts.value))
        self._named: dict[str, Addressed] = {}
        self._unlisted: set[str] = set()
        """How the names begin that cannot be listed."""
        self._add(facts.declared, "")

    def _add(self, declarations: Iterable[Declared], prefix: str) -> None:
        for each in declarations:
            if isinstance(each, DeferredLoop) and each.binding:
                self._unlisted |= {f"{prefix}{each.binding}.", f"{prefix}{each.binding}["}
            if not (isinstance(each, DeclaredResource | DeclaredCall) and each.naming.binding):
                continue
            naming, name = each.naming, prefix + each.naming.instance
            if naming.unknown_key:
                self._unlisted |= {f"{prefix}{naming.binding}.", f"{prefix}{naming.binding}["}
            elif naming.has_element_key and isinstance(naming.key, int):
                # Another release of Carina names these instances by their elements.
                self._unlisted |= {f"{prefix}{naming.binding}.", f"{prefix}{naming.binding}['"}
            if naming.has_secret_key:
                self._is_complete = False
            elif isinstance(each, DeclaredCall):
                self._add(each.expansion.declared, f"{name}.")
            elif not each.read:
                self._named[name] = Addressed(each.type_name, each.site)

    def find(self, name: str) -> Addressed | Undeclared | None:
        """None if it cannot be told."""
        if found := self._named.get(name):
            return found
        if not self._is_complete or name.startswith(tuple(self._unlisted)):
            return None
        return Undeclared(nearest(name, self._named))
