"""Scopes as data: which names are visible where in a unit, and what each written name refers to.

`names.resolver` builds them from syntax alone, so they cover dead and damaged code too. The evaluator, completion,
navigation, rename and secret masking all read them, and none has scope rules of its own.
"""

from enum import Enum, IntEnum, StrEnum, auto
from typing import NamedTuple

from msgspec import Struct

from carina_analysis.semantics.model.keys import Namespace
from carina_analysis.syntax import tree

CONDITION_FUNCTIONS = ("len", "length")
"""All that the condition of a `require` or a `validation` may call."""


class ScopeKind(StrEnum):
    """The construct that opens a scope."""

    DIRECTORY = auto()
    BLOCK = auto()
    """A pair of braces, whose `let`s are visible from their end on."""
    LOOP = auto()
    FUNCTION = auto()
    ALIAS = auto()
    """The right side of a `type`, whose locals are type parameters."""
    VALIDATION = auto()
    REQUIRE = auto()


class Local(NamedTuple):
    """A name that a scope declares."""

    name: tree.Name
    visible_from: int


class Scope(Struct, eq=False, gc=False):
    """A stretch of a unit's text, with the names that it declares."""

    kind: ScopeKind
    node: tree.Node
    parent: "Scope | None"
    locals: list[Local]
    enclosure: ScopeKind
    """The nearest scope that restricts the top-level names: a function, validation or `require`; else the directory."""

    @property
    def top_level_bindings(self) -> Namespace | None:
        """The namespace of the top-level bindings that are visible here: all, only the arguments, or none."""
        return _VISIBLE_BINDINGS.get(self.enclosure)

    @property
    def is_condition(self) -> bool:
        """Whether only the `CONDITION_FUNCTIONS` can be called here."""
        return self.enclosure in (ScopeKind.VALIDATION, ScopeKind.REQUIRE)

    def locals_at(self, offset: int) -> dict[str, tree.Name]:
        """The declarations of the locals that are visible at an offset inside this scope."""
        outer = self.parent.locals_at(offset) if self.parent else {}
        return outer | {name.text: name for name, start in self.locals if start <= offset and name.text != ""}


_VISIBLE_BINDINGS = {ScopeKind.DIRECTORY: Namespace.BINDING, ScopeKind.REQUIRE: Namespace.ARGUMENT}


class Certainty(IntEnum):
    """How sure it is that evaluating a unit needs what a name stands for."""

    NAMED_ONLY = 0
    """The name is only compared, as that of a provider instance is."""
    CALLED = 1
    """A function of that name would be meant first."""
    CONDITIONAL = 2
    BARE = 3
    """It may have been meant as an enum word."""
    CERTAIN = 4


class Role(Enum):
    """What a written name is used as."""

    VALUE = auto()
    CALLEE = auto()
    """A function if the directory has one of that name, and otherwise a binding."""
    TYPE = auto()


class NameUse(Struct, eq=False, gc=False):
    """A name that is written as a reference."""

    role: Role
    scope: Scope
    local: tree.Name | None
    """The declaration of the local that it names. With none it is left to the directory."""
    certainty: Certainty


class Scopes(Struct, eq=False, gc=False):
    """All the scopes of one unit, and the resolution of each name in it."""

    all: list[Scope]
    """The directory's first, and each before those inside it."""
    uses: dict[tree.Name, NameUse]
    addresses: list[tree.Address]
    """The addresses of a state block, whose strings may name bindings."""
    subscripts: list[tree.Index]
    """The subscripts that follow a bare name."""
    tags: list[tree.Body]
    """The maps that are written for a key `tags`."""
    lists_of_maps: list[tree.List]
    of_entries: "dict[tree.Node, Scopes | None]"
    """The share of each entry of a large body or list, if it has any, for the statement's next version."""

    @staticmethod
    def empty(node: tree.Node) -> "Scopes":
        """The directory's scope alone, with no name resolved."""
        return Scopes([Scope(ScopeKind.DIRECTORY, node, None, [], ScopeKind.DIRECTORY)], {}, [], [], [], [], {})

    def says_anything(self) -> bool:
        """Whether it has a name or a noted node. Scopes without either answer as the one around them does."""
        return bool(self.uses or self.tags or self.lists_of_maps or self.declarations())

    def include(self, entry: "Scopes") -> None:
        """Add the scopes of an entry that sees no local from outside it."""
        self.all += entry.all[1:]
        self.uses |= entry.uses
        self.subscripts += entry.subscripts
        self.tags += entry.tags
        self.lists_of_maps += entry.lists_of_maps

    def at(self, offset: int) -> Scope:
        """The innermost scope around an offset."""
        inside = (scope for scope in reversed(self.all) if scope.node.start <= offset <= scope.node.end)
        return next(inside, self.all[0])

    def declarations(self) -> list[tree.Name]:
        """The name of every local, where it is declared."""
        return [local.name for scope in self.all for local in scope.locals]
