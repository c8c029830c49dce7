"""Links: the `use` and `upstream_state` statements that lead from one directory to another."""

from typing import NamedTuple

from carina_analysis.semantics.model.units import Unit
from carina_analysis.syntax import tree


class Link(NamedTuple):
    """One `use` or `upstream_state`, with its `source` folded from the directory's constants."""

    unit: Unit
    source: str | None
    """None for an unknown link: its `source` is missing, or needs more than constants."""

    @property
    def is_module(self) -> bool:
        """True for `use`, and False for `upstream_state`."""
        return isinstance(self.unit.subject, tree.Use)

    @property
    def expression(self) -> tree.Expression | None:
        return source_expression(self.unit)


def source_expression(unit: Unit) -> tree.Expression | None:
    """The value of the first `source` key of a unit's `use` or `upstream_state`."""
    node = unit.subject
    assert isinstance(node, tree.Use | tree.Upstream)
    attributes = (entry for entry in node.body.entries if isinstance(entry, tree.Attribute))
    return next((entry.value for entry in attributes if entry.key.text == "source"), None)
