"""The plans of several roots: what each is called, and how much is at stake in each."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from carina_analysis.plan import model as m

_GAPS: tuple[m.NoticeCode, ...] = (
    "base_incomplete", "input_unverified", "provider_changed", "row_ambiguous", "secret_unverified", "state_unsettled",
)  # fmt: skip
"""The warnings that say that something was not compared."""


class Impact(IntEnum):
    """The worst that a plan does. A greater one is worse."""

    NONE = 0
    CHANGE = 1
    REPLACE = 2
    DESTROY = 3


class RootPlan(NamedTuple):
    """The plan of one root among several."""

    directory: Path
    plan: m.Plan
    later: m.Plan | None = None
    """The whole plan that it will have once the roots in `waits_for` are applied. None if that is the same plan."""
    waits_for: tuple[Path, ...] = ()
    """The upstreams whose exports will change, if there is a `later`."""

    @property
    def plans(self) -> list[m.Plan]:
        return [self.plan, self.later] if self.later else [self.plan]

    @property
    def impact(self) -> Impact:
        """The worst that happens to the root, now or later. Errors do not count."""
        return max(map(impact_of, self.plans))

    @property
    def has_errors(self) -> bool:
        return any(plan.errors for plan in self.plans)

    @property
    def has_gaps(self) -> bool:
        """Whether something could not be compared, so that "no changes" would claim too much."""
        return any(warning.code in _GAPS for plan in self.plans for warning in plan.warnings)

    @property
    def gravity(self) -> float:
        """The greater comes first. An error is worse than a change in place, and less bad than a certain loss."""
        return max(self.impact, Impact.CHANGE + 0.5) if self.has_errors else self.impact


def impact_of(plan: m.Plan) -> Impact:
    """The worst of a plan's effects. Reading a data source and waiting change nothing."""
    return max(map(effect_impact, plan.effects), default=Impact.NONE) or Impact(bool(plan.exports))


def effect_impact(effect: m.Effect) -> Impact:
    """What is at stake in one effect."""
    if m.replacement_of(effect) or isinstance(effect, m.DeferredReplace):
        return Impact.REPLACE
    if isinstance(effect, m.Delete):
        return Impact.DESTROY
    return Impact.NONE if isinstance(effect, m.Read | m.Wait) else Impact.CHANGE


def short_names(directories: Iterable[Path]) -> dict[Path, str]:
    """Each directory's shortest end of its path that no other has: `prod`, or `eu/prod` beside `us/prod`."""
    distinct = list(dict.fromkeys(directories))
    ends = Counter(end for directory in distinct for end in _ends(directory))
    return {directory: next(end for end in _ends(directory) if ends[end] == 1) for directory in distinct}


def _ends(directory: Path) -> list[str]:
    names = directory.parts
    return [*("/".join(names[start:]) for start in reversed(range(1, len(names)))), directory.as_posix()]
