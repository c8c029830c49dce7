"""Anonymous resources that Carina would give one name, found from their fingerprints."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from carina_analysis.semantics.model.facts import Facts, Fingerprint
from carina_analysis.semantics.model.findings import Finding, Related, Site
from carina_analysis.semantics.model.units import Unit
from carina_analysis.typesystem.codes import Code


def collision(mark: Fingerprint, site: Site, first: Site) -> Finding:
    alike = ", ".join(f"`{name}`" for name in mark.attributes)
    why = f"the same {alike}" if alike else "no attributes either"
    message = f"another `{mark.type_name}` without `let` has {why}, so both would get one name; bind one with `let`"
    return Finding(Code.IDENTITY_COLLISION, message, site, related=(Related(first, "the other one is here"),))


class NameCollisions:
    """One directory's anonymous resources by fingerprint, kept up to date as each unit is checked."""

    def __init__(self) -> None:
        self._groups: dict[Fingerprint, dict[Path, set[Unit]]] = {}
        self._crowded: defaultdict[Path, set[Fingerprint]] = defaultdict(set)
        """For each file, the fingerprints in it that several resources have."""

    def update(self, unit: Unit, old: Facts | None, new: Facts | None) -> set[Path]:
        """Take in a unit's new Facts. Returns the files whose collisions may have changed."""
        before, after = (facts.fingerprint if facts else None for facts in (old, new))
        paths: set[Path] = set()
        if before and before != after:
            self._groups[before][unit.path].remove(unit)
            paths |= self._regroup(before)
        if after and before != after:
            self._groups.setdefault(after, {}).setdefault(unit.path, set()).add(unit)
            paths |= self._regroup(after)
        return paths

    def _regroup(self, mark: Fingerprint) -> set[Path]:
        """Bring the entries of one fingerprint up to date. Returns the files that have or had it."""
        group = self._groups[mark]
        paths, is_shared = set(group), sum(map(len, group.values())) > 1
        for path in paths:
            if is_shared and group[path]:
                self._crowded[path].add(mark)
            else:
                self._crowded[path].discard(mark)
            if not group[path]:
                del group[path]
        if not group:
            del self._groups[mark]
        return paths

    def colliding_units(self, path: Path) -> list[Unit]:
        """All the units that a file's collisions are about."""
        return [unit for mark in self._crowded.get(path, ()) for units in self._groups[mark].values() for unit in units]

    def findings(self, path: Path, position: Callable[[Unit], tuple[bytes, int]]) -> Iterator[Finding]:
        """The collisions in a file. The first resource of each group is not blamed."""
        for mark in self._crowded.get(path, ()):
            group = self._groups[mark]
            first = min((unit for units in group.values() for unit in units), key=position)
            for unit in group[path] - {first}:
                yield collision(mark, Site(unit, unit.name_span), Site(first, first.name_span))
