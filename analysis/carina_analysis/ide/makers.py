"""Which statements made a resource that only the state still has. Its name is the only clue."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from carina_analysis.plan.inputs import labels_in
from carina_analysis.plan.inventory.declarations import name_stem, products_of
from carina_analysis.plan.model import Plan
from carina_analysis.plan.values.hashes import is_hashed
from carina_analysis.semantics.api import DirectoryAnalysis, Unit
from carina_analysis.state.address import enclosing
from carina_analysis.syntax import tree


class Maker(NamedTuple):
    """A statement that declared a resource, or a module instance around it."""

    unit: Unit
    is_certain: bool
    """False if the name is a hash that another statement may have made, perhaps one that has been deleted."""


class Makers:
    """Follows stored names through a root and its modules."""

    def __init__(self, root: DirectoryAnalysis, plan: Plan) -> None:
        self._root = root
        self._plan = plan
        self._statements: dict[DirectoryAnalysis, _Statements] = {}

    def of(self, name: str) -> Iterator[Maker]:
        """The statements that made a resource, from the root inwards."""
        return self._within(self._root, name, scope="")

    @cached_property
    def _declared(self) -> set[str]:
        """The names of the resources that are still declared, and of all that is around them."""
        resources = self._plan.addresses.resources if self._plan.addresses else ()
        return {name for each in resources for name in enclosing(each.subject.name)}

    def _within(self, analysis: DirectoryAnalysis, name: str, scope: str) -> Iterator[Maker]:
        """`scope` is the module instance that `analysis` stands for. For the root it is empty."""
        if analysis not in self._statements:
            self._statements[analysis] = _Statements(analysis)
        statements, start = self._statements[analysis], len(scope) + 1 if scope else 0
        around = [each for each in reversed(enclosing(name)) if len(each) > start]
        if unit := statements.by_name.get(around[0][start:]):
            makers = [Maker(unit, is_certain=True)]
            around = around[1:] if isinstance(unit.subject, tree.For) else around
        elif is_hashed(around[0]):
            makers = self._hashing(statements.by_stem[around[0][start:].rpartition("_")[0]], around[0], scope)
        else:
            return
        yield from makers
        if instance := next((each for each in around if name.startswith(f"{each}.")), None):
            for module in {module for maker in makers for module in statements.called_by(maker.unit)}:
                yield from self._within(module, name, instance)

    def _hashing(self, units: list[Unit], name: str, scope: str) -> list[Maker]:
        """Those of some statements without `let` that may have made a hashed name."""
        if name in self._declared or (scope and scope not in self._declared):
            return [Maker(unit, is_certain=len(units) == 1) for unit in units]
        # Any other statement still has the one thing that it makes.
        return [Maker(unit, is_certain=False) for unit in units if isinstance(unit.node, tree.For | tree.If)]


class _Statements:
    """The statements of a directory that can make resources, by how the names of those start."""

    def __init__(self, analysis: DirectoryAnalysis) -> None:
        self.by_name: dict[str, Unit] = {}
        self.by_stem: defaultdict[str, list[Unit]] = defaultdict(list)
        self._modules = {
            link.unit.node.name.text: module
            for link in analysis.links()
            if link.is_module and isinstance(link.unit.node, tree.Let) and (module := analysis.target(link))
        }
        labels = {
            chunk: label for each in analysis.index.documents.values() for chunk, label in labels_in(each).items()
        }
        for unit in analysis.index.units():
            if not (products := products_of(unit.subject)):
                continue
            if isinstance(unit.node, tree.Let):
                self.by_name[unit.node.name.text] = unit
                continue
            if unit.chunk in labels:
                self.by_name[labels[unit.chunk]] = unit
            for stem in set(map(name_stem, products)):
                self.by_stem[stem].append(unit)

    def called_by(self, unit: Unit) -> list[DirectoryAnalysis]:
        aliases = (each.module.text for each in products_of(unit.subject) if isinstance(each, tree.ModuleCall))
        return [self._modules[alias] for alias in aliases if alias in self._modules]
