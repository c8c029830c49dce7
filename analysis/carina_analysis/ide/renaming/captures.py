"""The check that a rename keeps the meaning of every name.

The checker is asked about the new text, so no rule of scope is repeated here.
"""

from bisect import bisect_left
from collections.abc import Callable, Container

from carina_analysis.ide.navigation.occurrences import Occurrence, OccurrenceKind, occurrences
from carina_analysis.ide.proof.trial import Trial
from carina_analysis.ide.renaming.mentions import Mentions
from carina_analysis.ide.rewrites import RefusedError, place
from carina_analysis.plan.inputs import Steps
from carina_analysis.semantics.api import Definition, NameKey, Site, Target, Unit
from carina_analysis.syntax.chunk import Chunk

_RENAMED = "renamed"


def check_meanings(trial: Trial, mentions: Mentions, old: str, new: str) -> Steps[None]:
    """Refuse if the new name would capture another, be captured itself, or be read as a keyword."""
    comparison = _Comparison(trial, mentions, old, new)
    for analysis in dict.fromkeys(mentions.sites.values()):
        twin = trial.twin(analysis)
        units, twins = analysis.index.units(), twin.index.units()
        if len(units) != len(twins):
            raise comparison.keyword()
        for unit, other in zip(units, twins, strict=True):
            if new in other.chunk.text:
                comparison.check(unit, occurrences(analysis, unit), other, occurrences(twin, other))
                yield


class _Comparison:
    def __init__(self, trial: Trial, mentions: Mentions, old: str, new: str) -> None:
        self._workspace = trial.before
        self._targets = mentions.targets
        self._old, self._new = old, new
        self._new_definitions = {
            Definition(each.directory, NameKey(each.key.namespace, new)) for each in trial.edit.renamed
        }
        self._old_definitions = trial.edit.renamed
        self._starts: dict[Chunk, list[int]] = {}
        for site in sorted(mentions.sites, key=lambda site: site.span):
            self._starts.setdefault(site.unit.chunk, []).append(site.span[0])

    def keyword(self) -> RefusedError:
        return RefusedError(f"`{self._new}` would be read as a keyword.")

    def check(self, unit: Unit, before: list[Occurrence], twin: Unit, after: list[Occurrence]) -> None:
        if twin.chunk.damaged and not unit.chunk.damaged:
            raise self.keyword()
        starts = self._starts.get(unit.chunk, [])

        def shifted(offset: int) -> int:
            return offset + bisect_left(starts, offset) * (len(self._new) - len(self._old))

        now = {found.site.span[0]: found for found in after}
        for found in before:
            if found.kind is OccurrenceKind.ADDRESS:
                continue
            if (later := now.get(shifted(found.site.span[0]))) is None:
                if self._is_renamed(found):
                    raise self.keyword()
            elif _meanings(found, self._old_definitions, shifted) != _meanings(later, self._new_definitions, int):
                raise RefusedError(self._capture(found, later))

    def _is_renamed(self, found: Occurrence) -> bool:
        return any(target in self._targets for target in found.targets)

    def _capture(self, found: Occurrence, later: Occurrence) -> str:
        old, new, where = self._old, self._new, place(self._workspace, found.site)
        if found.name == old:
            return f"The use of `{old}` at {where} would be captured by {_described(later) or 'the built-in'} `{new}`."
        if found.targets:
            return f"The new name would capture the use of {_described(found)} `{new}` at {where}."
        return f"The new name would hide the enum value, built-in or undefined name `{new}` at {where}."


def _meanings(found: Occurrence, renamed: Container[Target], shifted: Callable[[int], int]) -> list[object]:
    """What a name stands for, in terms that hold in both texts."""
    meanings: list[object] = []
    for target in found.targets:
        if isinstance(target, Site):
            meanings.append(shifted(target.span[0]))
        else:
            meanings.append(_RENAMED if target in renamed else target)
    return meanings


def _described(found: Occurrence) -> str | None:
    if not found.targets:
        return None
    return "the local" if isinstance(target := found.targets[0], Site) else f"the {target.key.namespace}"
