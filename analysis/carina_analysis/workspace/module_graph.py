"""Which analyses are reported: each root's own, and a module's under the profiles of its callers."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.semantics.api import DirectoryAnalysis, Link, reachable
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

Imports: TypeAlias = dict[DirectoryAnalysis, bool]
"""The modules that a directory imports, each with whether the directory calls it."""


def imports_of(analysis: DirectoryAnalysis) -> Imports:
    """The modules that a directory's links lead to, without those whose `use` is an error, such as a cycle."""
    found: Imports = {}
    for link in analysis.links():
        if link.is_module and _is_accepted(analysis, link) and (module := analysis.target(link)):
            is_called = link.unit.defines is not None and analysis.index.is_used(link.unit.defines)
            found[module] = found.get(module, False) or is_called
    return found


def _is_accepted(analysis: DirectoryAnalysis, link: Link) -> bool:
    meaning = analysis.facts(link.unit).meaning
    return isinstance(meaning, Value) and isinstance(meaning.data, v.ModuleImport)


class Role(NamedTuple):
    """The place of an analysis in the module graph, which decides what is reported of it."""

    is_reported: bool
    is_imported: bool
    is_called: bool


class ModuleGraph:
    """The roots of a workspace and the modules that they import, however indirectly.

    A root that another imports counts as a module. A graph never changes: a new one is made when roots or imports do.
    """

    def __init__(self, roots: list[DirectoryAnalysis], imports: dict[DirectoryAnalysis, Imports]) -> None:
        self.by_directory: dict[Path, list[DirectoryAnalysis]] = {}
        self.imported: set[DirectoryAnalysis] = set()
        self.called: set[DirectoryAnalysis] = set()
        self.reported: dict[DirectoryAnalysis, None] = {}
        self._callers: dict[DirectoryAnalysis, list[DirectoryAnalysis]] = {}

        def modules(analysis: DirectoryAnalysis) -> Iterable[DirectoryAnalysis]:
            return imports.get(analysis, ())

        used = {module.directory for analysis in reachable(roots, modules) for module in modules(analysis)}
        for analysis in reachable([root for root in roots if root.directory not in used], modules):
            self.reported[analysis] = None
            self.by_directory.setdefault(analysis.directory, []).append(analysis)
            for module, is_called in imports.get(analysis, {}).items():
                self.imported.add(module)
                self._callers.setdefault(module, []).append(analysis)
                if is_called:
                    self.called.add(module)

    def views(self, directory: Path) -> list[DirectoryAnalysis]:
        """The analyses of a directory that are reported."""
        return self.by_directory.get(directory, [])

    def reporting_in(self, directory: Path) -> Iterable[DirectoryAnalysis]:
        """The analyses that can have findings in a directory: its own and, if it is a module, its callers."""
        return reachable(self.views(directory), lambda analysis: self._callers.get(analysis, ()))

    def role(self, analysis: DirectoryAnalysis) -> Role:
        return Role(analysis in self.reported, analysis in self.imported, analysis in self.called)
