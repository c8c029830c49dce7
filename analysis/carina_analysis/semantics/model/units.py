"""Units: the pieces of a file that are checked, and remembered, one at a time."""

from dataclasses import dataclass, field
from pathlib import Path

from carina_analysis.semantics.model.keys import DEFINING, NameKey
from carina_analysis.semantics.model.loop_naming import LoopClue
from carina_analysis.semantics.model.scopes import Certainty, Scopes
from carina_analysis.syntax import tree
from carina_analysis.syntax.chunk import Chunk, Shift
from carina_analysis.typesystem.values import Span


@dataclass(eq=False, slots=True)
class Unit:
    """A statement, or one entry of an `arguments`, `attributes` or `exports` block, with what its syntax says."""

    path: Path
    chunk: Chunk
    node: tree.Statement | tree.Parameter | tree.Output
    scopes: Scopes
    declares: tuple[NameKey, ...] = ()
    """Its own name first, if it has one."""
    dependencies: dict[NameKey, Certainty] = field(default_factory=dict)
    """Every top-level name that checking it can look up."""
    also_uses: tuple[NameKey, ...] = ()
    """Names that count as used, although nothing is read from them."""
    tag_keys: tuple[tuple[str, Span], ...] = ()
    """The style and the place of each tag's key."""
    loop_clues: tuple[LoopClue, ...] = ()
    crash: str | None = None
    """Set if a bug of ours kept its names from being resolved."""
    shifts: tuple[Shift, ...] = ()
    """The edits of comments and blanks that it has lived through. Its `Site`s follow them."""

    @property
    def subject(self) -> tree.Node:
        """The value of a `let`, and any other statement itself."""
        return self.node.value if isinstance(self.node, tree.Let) else self.node

    @property
    def loop(self) -> tree.For | None:
        """Its `for`, if each round makes a resource or calls a module."""
        node = self.subject
        if isinstance(node, tree.For) and isinstance(node.body.result, tree.Resource | tree.ModuleCall):
            return node
        return None

    @property
    def certain_instances(self) -> tuple[str, int]:
        """The module that it is sure to call, or "" for resources, and how many times."""
        node = self.subject
        times = 1
        if isinstance(node, tree.For) and isinstance(node.iterable, tree.List):
            times = len(node.iterable.items)
            node = node.body.result
        if isinstance(node, tree.ModuleCall):
            return node.module.text, times
        return "", times if isinstance(node, tree.Resource) else 0

    @property
    def defines(self) -> NameKey | None:
        """The binding, function or alias that it declares."""
        return self.declares[0] if self.declares and self.declares[0].namespace in DEFINING else None

    @property
    def name_span(self) -> Span:
        """Where findings about the whole unit go: its name, or else how it begins."""
        match node := self.node:
            case tree.Let() | tree.Function() | tree.Alias() | tree.Parameter() | tree.Output():
                return tree.span(node.name)
            case tree.Provider() | tree.Backend():
                return node.start, node.kind.end
            case tree.Resource():
                return tree.span(node.type)
            case tree.ModuleCall():
                return tree.span(node.module)
            case _:
                return tree.keyword_span(node)


def entry_value(body: tree.Body, key: str) -> tree.Expression | None:
    """The last value that a body gives a key."""
    values = [entry.value for entry in body.entries if isinstance(entry, tree.Attribute) and entry.key.text == key]
    return values[-1] if values else None


def constant_setting(body: tree.Body, key: str) -> str | None:
    """The last value that a body gives a key, if it is written as a plain string."""
    value = entry_value(body, key)
    return value.constant if isinstance(value, tree.String) else None


def default_of(parameter: tree.Parameter) -> tree.Expression | None:
    """A parameter's default, in the short form or the long one."""
    return parameter.default or (parameter.body and entry_value(parameter.body, "default"))
