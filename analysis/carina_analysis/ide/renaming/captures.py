"""Whether a rename keeps every meaning. The checker is asked about the new text, so no rule of scope is repeated."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from carina_analysis.ide.navigation.occurrences import Occurrence, OccurrenceKind, occurrences
from carina_analysis.ide.rewrites import RefusedError, place
from carina_analysis.semantics.api import Definition, DirectoryAnalysis, Facts, NameKey, Site, Target, Unit
from carina_analysis.syntax.chunk import Chunk
from carina_analysis.typesystem.codes import Severity
from carina_analysis.workspace.workspace import Workspace

_RENAMED = "renamed"


class Renaming(NamedTuple):
    target: Target
    old: str
    new: str
    sites: list[Site]


def check_meanings(
    before: Workspace, after: Workspace, directories: Iterable[DirectoryAnalysis], renaming: Renaming
) -> None:
    comparison, target = _Comparison(before, renaming), renaming.target
    for analysis in directories:
        twin = after.analysis(analysis.directory, analysis.profile)
        units, twins = analysis.index.units(), twin.index.units()
        if len(units) != len(twins):
            raise comparison.keyword()
        pairs = [
            pair for pair in zip(units, twins, strict=True) if isinstance(target, Definition) or pair[0] is target.unit
        ]
        for unit, other in pairs:
            if renaming.new in other.chunk.text:
                comparison.names(unit, occurrences(analysis, unit), other, occurrences(twin, other))
        for unit, other in pairs:
            comparison.errors(analysis.facts(unit), twin.facts(other))


class _Comparison:
    def __init__(self, workspace: Workspace, renaming: Renaming) -> None:
        self._workspace = workspace
        self._renaming = renaming
        self._starts: dict[Chunk, list[int]] = {}
        for site in sorted(renaming.sites, key=lambda site: site.span):
            self._starts.setdefault(site.unit.chunk, []).append(site.span[0])

    def keyword(self) -> RefusedError:
        return RefusedError(f"`{self._renaming.new}` would be read as a keyword.")

    def names(self, unit: Unit, before: list[Occurrence], twin: Unit, after: list[Occurrence]) -> None:
        target, old, new, _ = self._renaming
        if twin.chunk.damaged and not unit.chunk.damaged:
            raise self.keyword()
        starts = self._starts.get(unit.chunk, [])

        def shifted(offset: int) -> int:
            return offset + bisect_left(starts, offset) * (len(new) - len(old))

        renamed = (
            Definition(target.directory, NameKey(target.key.namespace, new))
            if isinstance(target, Definition)
            else target
        )
        now = {found.site.span[0]: found for found in after}
        for found in before:
            if found.kind is OccurrenceKind.ADDRESS:
                continue
            if (later := now.get(shifted(found.site.span[0]))) is None:
                if target in found.targets:
                    raise self.keyword()
            elif _meanings(found, target, shifted) != _meanings(later, renamed, int):
                raise RefusedError(self._capture(found, later))

    def _capture(self, found: Occurrence, later: Occurrence) -> str:
        target, old, new, _ = self._renaming
        where = place(self._workspace, found.site)
        if target in found.targets:
            return f"The use of `{old}` at {where} would be captured by {_described(later) or 'the built-in'} `{new}`."
        if found.targets:
            return f"The new name would capture the use of {_described(found)} `{new}` at {where}."
        return f"The new name would hide the enum value, built-in or undefined name `{new}` at {where}."

    def errors(self, before: Facts, after: Facts) -> None:
        """A name can also be used as data, as in `instance[key]`, which only evaluation shows."""
        known = Counter(finding.code for finding in before.findings)
        for finding in after.findings:
            known[finding.code] -= 1
            if known[finding.code] < 0 and finding.code.severity is Severity.ERROR:
                where = place(self._workspace, Site(before.unit, before.unit.name_span))
                raise RefusedError(f"The statement at {where} would get an error: {finding.message}")


def _meanings(found: Occurrence, renamed: Target, shifted: Callable[[int], int]) -> list[object]:
    """In terms that hold in both texts."""
    return [
        shifted(target.span[0]) if isinstance(target, Site) else _RENAMED if target == renamed else target
        for target in found.targets
    ]


def _described(found: Occurrence) -> str | None:
    if not found.targets:
        return None
    return "the local" if isinstance(target := found.targets[0], Site) else f"the {target.key.namespace}"
