"""What the generator knows of a value, and of the names that are visible where it writes."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple


class Sort(Enum):
    """A type, with the promises about its values that keep a program free of errors."""

    TEXT = auto()
    SLUG = auto()
    """A string of lower-case letters."""
    SECRET = auto()
    NUMBER = auto()
    """An integer from 0 to 9 that is known without a state."""
    FLAG = auto()
    """A Bool that is known without a state."""
    CIDR = auto()
    LAN_ID = auto()
    LAN_IDS = auto()
    TEXTS = auto()
    KEYS = auto()
    """Distinct strings that are known without a state. One is 'a'."""
    TABLE = auto()
    """A map of strings whose keys are known without a state. One is `a`."""
    RECORD = auto()

    @property
    def annotation(self) -> str:
        return _ANNOTATIONS[self]


_ANNOTATIONS = {
    Sort.TEXT: "String",
    Sort.SLUG: "String",
    Sort.SECRET: "String",
    Sort.NUMBER: "Int",
    Sort.FLAG: "Bool",
    Sort.CIDR: "Ipv4Cidr",
    Sort.LAN_ID: "acme.net.Lan.Id",
    Sort.LAN_IDS: "list(acme.net.Lan.Id)",
    Sort.TEXTS: "list(String)",
    Sort.KEYS: "list(String)",
    Sort.TABLE: "map(String)",
    Sort.RECORD: "struct { lan: acme.net.Lan.Id, slug: String }",
}


class Term(NamedTuple):
    """A visible name or a call on one, with the path after it that gives a value of one sort."""

    name: str
    path: str
    sort: Sort

    def __str__(self) -> str:
        return self.name + self.path


class Function(NamedTuple):
    """The signature of a `fn`."""

    name: str
    parameters: tuple[Sort, ...]
    result: Sort
    takes_closure: bool
    """Whether a function value comes before the `parameters`."""


@dataclass(frozen=True)
class Scope:
    """All that an expression may use. Only what is declared earlier is in it, so no program has a cycle."""

    terms: tuple[Term, ...] = ()
    functions: tuple[Function, ...] = ()
    closures: tuple[str, ...] = ()
    """The names of function values from String to String."""

    def with_terms(self, *terms: Term) -> "Scope":
        return replace(self, terms=(*self.terms, *terms))

    def bind(self, name: str, sort: Sort) -> "Scope":
        """The scope with one more value, which hides any other of that name."""
        visible = tuple(term for term in self.terms if term.name != name)
        return replace(self, terms=visible).with_terms(*terms_of(name, "", sort))


def terms_of(name: str, path: str, sort: Sort) -> list[Term]:
    """A value, and the parts of it that are sure to exist."""
    parts = {
        Sort.RECORD: [(".lan", Sort.LAN_ID), (".slug", Sort.SLUG)],
        Sort.TABLE: [("['a']", Sort.TEXT)],
        Sort.KEYS: [("[0]", Sort.SLUG)],
    }
    return [Term(name, path, sort), *(Term(name, path + step, part) for step, part in parts.get(sort, []))]
