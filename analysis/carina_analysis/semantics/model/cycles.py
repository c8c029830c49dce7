"""The edges of a cycle among units, as the evaluator meets them."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

from carina_analysis.semantics.model.keys import NameKey
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem.codes import Code


class CycleEdge(NamedTuple):
    """A dependency on a unit that depends on this one in turn, so that neither can be evaluated first."""

    unit: Unit
    code: Code | None
    """What to report; None if the instances of loops and modules may well be free of cycles."""
    group: tuple[Unit, ...]
    """All the units of the cycle."""


CycleEdges: TypeAlias = Mapping[NameKey, CycleEdge]
NO_CYCLE_EDGES: CycleEdges = {}
