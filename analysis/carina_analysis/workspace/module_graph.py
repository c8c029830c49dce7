"""Which analyses are reported: each root's own, and a module's under the profiles of its callers."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from carina_analysis.semantics.api import DirectoryAnalysis, NameKey, Namespace, reachable
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value

Imports: TypeAlias = dict[DirectoryAnalysis, bool]
"""The modules that a directory imports, each with whether the directory calls it."""


def imports_of(analysis: DirectoryAnalysis) -> Imports:
    found: Imports = {}
    for name, unit in analysis.index.firsts(Namespace.IMPORT).items():
        meaning = analysis.facts(unit).meaning
        if isinstance(meaning, Value) and isinstance(meaning.data, v.ModuleImport):
            module = analysis.host.linked(analysis, meaning.data.source, as_module=True)
            found[module] = found.get(module, False) or analysis.index.is_used(NameKey(Namespace.BINDING, name))
    return found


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

        def modules(analysis: DirectoryAnalysis) -> Iterable[DirectoryAnalysis]:
            return imports.get(analysis, ())

        used = {module.directory for analysis in reachable(roots, modules) for module in modules(analysis)}
        for analysis in reachable([root for root in roots if root.directory not in used], modules):
            self.reported[analysis] = None
            self.by_directory.setdefault(analysis.directory, []).append(analysis)
            for module, is_called in imports.get(analysis, {}).items():
                self.imported.add(module)
                if is_called:
                    self.called.add(module)

    def views(self, directory: Path) -> list[DirectoryAnalysis]:
        """The analyses of a directory that are reported."""
        return self.by_directory.get(directory, [])

    def reporting_in(self, directory: Path) -> Iterable[DirectoryAnalysis]:
        """The analyses that can have findings in a directory: its own and, if it is a module, any caller."""
        views = self.views(directory)
        return views if self.imported.isdisjoint(views) else self.reported

    def role(self, analysis: DirectoryAnalysis) -> Role:
        return Role(analysis in self.reported, analysis in self.imported, analysis in self.called)
