"""Anonymous resources that Carina cannot tell apart, found from their fingerprints."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from carina_analysis.semantics.model.facts import Facts
from carina_analysis.semantics.model.findings import Finding, Related, Site
from carina_analysis.semantics.model.fingerprints import Fingerprint
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem.codes import Code

_Group: TypeAlias = dict[Path, dict[Unit, bool]]
"""The units that have one fingerprint, by file, each with whether its release certainly goes by it."""


def collision(fingerprint: Fingerprint, unit: Unit, first: Unit, is_certain: bool) -> Finding:
    message = f"another `{fingerprint.type_name}` without `let` {fingerprint.problem()}; bind one with `let`"
    related = (Related(Site(first, first.name_span), "the other one is here"),)
    return Finding(Code.IDENTITY_COLLISION, message, Site(unit, unit.name_span), not is_certain, related)


def one_per_statement(findings: Iterable[Finding]) -> Iterable[Finding]:
    """The most serious collision of each statement."""
    worst_last = sorted(findings, key=lambda finding: (not finding.as_warning, finding.message))
    return {finding.site: finding for finding in worst_last}.values()


class NameCollisions:
    """One directory's anonymous resources by fingerprint, kept up to date as each unit is checked."""

    def __init__(self) -> None:
        self._groups: dict[Fingerprint, _Group] = {}
        self._shared: defaultdict[Path, set[Fingerprint]] = defaultdict(set)
        """For each file, the fingerprints in it that several statements have."""

    def update(self, unit: Unit, old: Facts | None, new: Facts | None) -> set[Path]:
        """Take in a unit's new Facts. Returns the files whose collisions may have changed."""
        before: Mapping[Fingerprint, bool] = old.fingerprints if old else {}
        after: Mapping[Fingerprint, bool] = new.fingerprints if new else {}
        paths: set[Path] = set()
        for fingerprint, _ in before.items() - after.items():
            del self._groups[fingerprint][unit.path][unit]
            paths |= self._regroup(fingerprint)
        for fingerprint, is_certain in after.items() - before.items():
            self._groups.setdefault(fingerprint, {}).setdefault(unit.path, {})[unit] = is_certain
            paths |= self._regroup(fingerprint)
        return paths

    def _regroup(self, fingerprint: Fingerprint) -> set[Path]:
        """Bring the entries of one fingerprint up to date. Returns the files that have or had it."""
        group = self._groups[fingerprint]
        paths, is_shared = set(group), sum(map(len, group.values())) > 1
        for path in paths:
            if is_shared and group[path]:
                self._shared[path].add(fingerprint)
            else:
                self._shared[path].discard(fingerprint)
            if not group[path]:
                del group[path]
        if not group:
            del self._groups[fingerprint]
        return paths

    def colliding_units(self, path: Path) -> list[Unit]:
        """All the units that a file's collisions are about."""
        groups = [self._groups[fingerprint] for fingerprint in self._shared.get(path, ())]
        return [unit for group in groups for units in group.values() for unit in units]

    def findings(self, path: Path, position: Callable[[Unit], tuple[bytes, int]]) -> Iterable[Finding]:
        """The collisions in a file. The first statement of each group is not blamed."""
        return one_per_statement(self._collisions(path, position))

    def _collisions(self, path: Path, position: Callable[[Unit], tuple[bytes, int]]) -> Iterator[Finding]:
        for fingerprint in self._shared.get(path, ()):
            group = self._groups[fingerprint]
            first = min((unit for units in group.values() for unit in units), key=position)
            for unit, is_certain in group[path].items():
                if unit is not first:
                    yield collision(fingerprint, unit, first, is_certain and group[first.path][first])
