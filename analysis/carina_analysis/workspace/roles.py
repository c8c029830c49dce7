"""Which analyses are reported: each root's own, and a module's under the contexts of its callers."""

from collections.abc import Iterable
from pathlib import Path

from carina_analysis.semantics.engine.analysis import Analysis
from carina_analysis.semantics.engine.ordering import reachable
from carina_analysis.semantics.model.names import Key, Space
from carina_analysis.semantics.model.things import Import
from carina_analysis.typesystem.values import Raw


def imports_of(analysis: Analysis) -> dict[Analysis, bool]:
    """The modules that a directory imports, and whether it calls them."""
    found: dict[Analysis, bool] = {}
    for name, unit in analysis.index.firsts(Space.IMPORT).items():
        meaning = analysis.facts(unit).meaning
        if isinstance(meaning, Raw) and isinstance(meaning.data, Import):
            module = analysis.host.linked(analysis, meaning.data.source, as_module=True)
            found[module] = found.get(module, False) or analysis.index.is_used(Key(Space.BINDING, name))
    return found


class Roles:
    """A value: a new one is made whenever the roots or their imports change."""

    def __init__(self, roots: list[Analysis], imports: dict[Analysis, dict[Analysis, bool]]) -> None:
        self.by_directory: dict[Path, list[Analysis]] = {}
        self.imported: set[Analysis] = set()
        self.called: set[Analysis] = set()
        self.reported: dict[Analysis, None] = {}

        def modules(analysis: Analysis) -> Iterable[Analysis]:
            return imports.get(analysis, ())

        used = {module.directory for analysis in reachable(roots, modules) for module in modules(analysis)}
        for analysis in reachable([root for root in roots if root.directory not in used], modules):
            self.reported[analysis] = None
            self.by_directory.setdefault(analysis.directory, []).append(analysis)
            for module, is_called in imports.get(analysis, {}).items():
                self.imported.add(module)
                self.called |= {module} if is_called else set()

    def speakers(self, views: list[Analysis]) -> Iterable[Analysis]:
        """Those that can have findings in the directory of `views`: these, and for a module any caller."""
        return views if self.imported.isdisjoint(views) else self.reported

    def of(self, analysis: Analysis) -> tuple[bool, bool, bool]:
        return analysis in self.reported, analysis in self.imported, analysis in self.called
