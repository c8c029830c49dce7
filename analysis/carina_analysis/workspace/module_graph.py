"""Which analyses are reported: each root's own, and a module's under the contexts of its callers."""

from collections.abc import Iterable
from pathlib import Path

from carina_analysis.semantics.api import DirectoryAnalysis, NameKey, Namespace, reachable
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.values import Value


def imports_of(analysis: DirectoryAnalysis) -> dict[DirectoryAnalysis, bool]:
    """The modules that a directory imports, and whether it calls them."""
    found: dict[DirectoryAnalysis, bool] = {}
    for name, unit in analysis.index.firsts(Namespace.IMPORT).items():
        meaning = analysis.facts(unit).meaning
        if isinstance(meaning, Value) and isinstance(meaning.data, v.ModuleImport):
            module = analysis.host.linked(analysis, meaning.data.source, as_module=True)
            found[module] = found.get(module, False) or analysis.index.is_used(NameKey(Namespace.BINDING, name))
    return found


class ModuleGraph:
    """A value: a new one is made whenever the roots or their imports change."""

    def __init__(
        self, roots: list[DirectoryAnalysis], imports: dict[DirectoryAnalysis, dict[DirectoryAnalysis, bool]]
    ) -> None:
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
                self.called |= {module} if is_called else set()

    def speakers(self, views: list[DirectoryAnalysis]) -> Iterable[DirectoryAnalysis]:
        """Those that can have findings in the directory of `views`: these, and for a module any caller."""
        return views if self.imported.isdisjoint(views) else self.reported

    def of(self, analysis: DirectoryAnalysis) -> tuple[bool, bool, bool]:
        return analysis in self.reported, analysis in self.imported, analysis in self.called
