"""Statements on their way into another directory: the names that they get there, and what they take along."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from carina_analysis.ide.new_names import numbered
from carina_analysis.ide.refactor.expressions import declares, is_alike
from carina_analysis.ide.refactor.modules.references import Reference, local_names, needs, references, words
from carina_analysis.ide.rewrites import RefusedError
from carina_analysis.plan.inputs import relative_to
from carina_analysis.semantics.api import DirectoryAnalysis, Link, NameKey, Namespace, Site, Unit, reachable
from carina_analysis.syntax import tree
from carina_analysis.syntax.tree import span
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.display import quote


def is_helper(analysis: DirectoryAnalysis, unit: Unit) -> bool:
    """Whether a declaration cannot be passed to a module, which therefore needs a copy of it."""
    if isinstance(unit.subject, tree.Function | tree.Alias | tree.Use):
        return True
    return isinstance(unit.node, tree.Let) and v.is_function(analysis.value(unit))


def is_value(unit: Unit) -> bool:
    return isinstance(unit.node, tree.Let) and not declares(unit.node)


def left_unused(
    analysis: DirectoryAnalysis, helpers: Iterable[Unit], gone: Collection[Unit], used: Iterable[Unit]
) -> list[Unit]:
    """Those of the helpers, and of the values behind them, that serve nothing once some statements are gone.

    `used` are the declarations that new statements use.
    """

    def behind(unit: Unit) -> list[Unit]:
        return [each for each in needs(analysis, unit) if is_helper(analysis, each) or is_value(each)]

    helpers = list(helpers)
    candidates = [unit for unit in reachable(helpers, behind) if unit in helpers or not unit.chunk.comments]
    doubtful = {*candidates, *gone}
    others = [unit for unit in analysis.index.units() if unit not in doubtful]
    needed = set(reachable([*others, *used], lambda unit: [] if unit in gone else needs(analysis, unit)))
    return [unit for unit in candidates if unit not in needed and unit not in gone]


def source_text(target: Path, directory: Path) -> str:
    """The `source` that leads from a directory to a module."""
    path = relative_to(target, directory)
    return quote(path if path.startswith("..") or Path(path).is_absolute() else f"./{path}")


def imported(analysis: DirectoryAnalysis, unit: Unit) -> DirectoryAnalysis | None:
    """The module that a `use` imports, if that is known."""
    link = _link(analysis, unit)
    return link and analysis.target(link)


class Transplant:
    """Some statements of one directory, fitted into another.

    `target` is None for a directory that is still to be made. `leaving` are those of its statements that go away.
    """

    def __init__(
        self,
        source: DirectoryAnalysis,
        units: Sequence[Unit],
        directory: Path,
        target: DirectoryAnalysis | None,
        leaving: Collection[Unit] = (),
    ) -> None:
        self._source = source
        self._directory = directory
        self._target = target
        self.references = {unit: self._references(unit) for unit in units}
        residents = [unit for unit in target.index.units() if unit not in leaving] if target else []
        self.equals = self._equals(units, residents)
        """For each helper that the target has already, the target's."""
        self._occupied = {unit.defines.name for unit in residents if unit.defines}
        self._check_words(units, residents)
        self._occupied |= {word for unit in residents if target for word in words(target, unit)}
        self._occupied |= {word for unit in units for word in words(source, unit)}
        self._avoided = local_names([*units, *residents]) | {unit.defines.name for unit in units if unit.defines}

    def own_name(self, name: str) -> str:
        """Take a name that the statements use already, or another if the target has a meaning for it."""
        if name in self._occupied:
            return self.new_name(name)
        self._occupied.add(name)
        return name

    def new_name(self, idea: str) -> str:
        """Take a name that has no meaning anywhere in the statements or in the target."""
        name = numbered(idea, lambda each: each in self._occupied or each in self._avoided)
        self._occupied.add(name)
        return name

    def settle(self, units: Iterable[Unit]) -> dict[Site, str]:
        """Name these declarations. Returns the replacements for them, for their uses and for each `source`."""
        names, replacements = {}, {}
        for unit in units:
            if unit.defines:
                equal = self.equals.get(unit)
                names[unit] = equal.defines.name if equal and equal.defines else self.own_name(unit.defines.name)
                replacements[Site(unit, unit.name_span)] = names[unit]
            if isinstance(unit.subject, tree.Use):
                replacements |= self._respelled_source(unit)
        for each in (each for found in self.references.values() for each in found if each.declaration in names):
            replacements[each.name.site] = names[each.declaration]
        return replacements

    def _references(self, unit: Unit) -> list[Reference]:
        return [] if isinstance(unit.subject, tree.Use) else references(self._source, unit)

    def _respelled_source(self, unit: Unit) -> dict[Site, str]:
        link, module = _link(self._source, unit), imported(self._source, unit)
        if not (link and link.source and link.expression and module):
            raise RefusedError(f"The `source` of `{unit.chunk.text[slice(*unit.name_span)]}` is not known.")
        text = quote(link.source) if Path(link.source).is_absolute() else source_text(module.directory, self._directory)
        return {Site(unit, span(link.expression)): text}

    def _equals(self, units: Sequence[Unit], residents: list[Unit]) -> dict[Unit, Unit]:
        if (target := self._target) is None:
            return {}
        imports = {module.directory: unit for unit in residents if (module := imported(target, unit))}
        found = {}
        for unit in units:
            module = imported(self._source, unit)
            if module and module.directory in imports and not self._is_hidden(imports[module.directory], units):
                found[unit] = imports[module.directory]
            elif unit.defines and all(self._has_copy(each) for each in reachable([unit], self._needs)):
                found[unit] = target.index.first(unit.defines) or unit
        return found

    def _needs(self, unit: Unit) -> list[Unit]:
        return needs(self._source, unit)

    def _has_copy(self, unit: Unit) -> bool:
        """Whether the target declares a helper in the same words."""
        other = self._target.index.first(unit.defines) if self._target and unit.defines else None
        if other is None or isinstance(unit.subject, tree.Use) or not is_helper(self._source, unit):
            return False
        return is_alike(unit.node, other.node)

    @staticmethod
    def _is_hidden(resident: Unit, units: Sequence[Unit]) -> bool:
        return resident.defines is not None and resident.defines.name in local_names(units)

    def _check_words(self, units: Sequence[Unit], residents: list[Unit]) -> None:
        bindings = {unit.defines for unit in residents}
        for word in sorted(word for unit in units for word in words(self._source, unit)):
            if NameKey(Namespace.BINDING, word) in bindings:
                raise RefusedError(
                    f"The word `{word}` would mean the binding of {self._directory.name}; rename that first."
                )


def _link(analysis: DirectoryAnalysis, unit: Unit) -> Link | None:
    if not isinstance(unit.subject, tree.Use):
        return None
    return next((link for link in analysis.links() if link.unit is unit), None)
