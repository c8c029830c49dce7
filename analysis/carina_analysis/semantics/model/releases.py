"""The releases of Carina: what differs between them, and which of them a project may be running.

A new release is a row of `RELEASES`, and a new difference a `Feature`. Nothing else compares releases.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias, assert_never

from carina_analysis.typesystem.checked import Restriction
from carina_analysis.typesystem.codes import Severity

Dialect: TypeAlias = Literal["auto", "2026-08", "0.15", "latest"]
"""The setting that names a release. With "auto", the project's own files decide."""


class Feature(Enum):
    """A behaviour that some releases have and the older ones lack."""

    LATER_SYNTAX = auto()
    """Arithmetic, casts, `ignore_changes` and the rest of what came after August 2026."""
    SECRET_INTERPOLATION = auto()
    """A string with a secret interpolated into it is simply a secret."""
    LENIENT_VALIDATE = auto()
    """`validate` is not known to refuse the sound programs that August's does, such as `depends_on` on a loop."""
    LATER_CATALOG = auto()
    """The providers have the types and the `awscc.` namespace that came after August 2026."""
    ANONYMOUS_INSTANCES = auto()
    """What a `for` or `if` without `let` makes is named like any anonymous resource or module call."""
    CHECKED_BACKEND = auto()
    """`validate` refuses a backend of an unknown kind, or with wrong keys."""
    UNAMBIGUOUS_NAMES = auto()
    """Two anonymous resources of a type that have nothing to tell them apart by are refused."""
    MOVES_ON_REHASH = auto()
    """When an edit changes the hash in an anonymous resource's name, the plan moves its row."""
    FULL_DEPENDENCY_NAMES = auto()
    """A `depends_on` inside a module names the resources of its own instance."""
    STATE_ONLY_UPDATES = auto()
    """A change of `prevent_destroy` alone is an effect, and the state tells `false` from unspecified."""
    KEYED_LIST_LOOPS = auto()
    """The instances of `let v = for x in list` are named by their elements, not numbered."""
    STRICT_LANGUAGE = auto()
    """The further errors of the newest Carina, such as a secret in `exports` or a resource inside a list."""


class Release(NamedTuple):
    """A release of Carina, or a run of releases that we cannot tell apart. It has all the features of those before."""

    name: str
    title: str
    first_version: tuple[int, int] | None
    """None if no version number tells it from the release before."""
    state_versions: range
    """The versions of the state files that it writes."""
    oldest_state_read: int
    lock_versions: range
    protocols: range
    """The plugin protocols that it loads."""
    gains: tuple[Feature, ...] = ()
    may_gain: tuple[Feature, ...] = ()
    """Features of which it is not known whether they came with this release or a later one."""


_OPEN = 1_000_000
_OF_0_15 = (
    Feature.ANONYMOUS_INSTANCES,
    Feature.CHECKED_BACKEND,
    Feature.UNAMBIGUOUS_NAMES,
    Feature.MOVES_ON_REHASH,
    Feature.FULL_DEPENDENCY_NAMES,
    Feature.STATE_ONLY_UPDATES,
)

RELEASES = (
    Release("2026-08", "Carina of August 2026", (0, 0), range(11), 0, range(4), range(10)),
    Release(
        "0.5",
        "Carina 0.5 to 0.14",
        (0, 5),
        state_versions=range(11, 21),
        oldest_state_read=0,
        lock_versions=range(4, _OPEN),
        protocols=range(10, 28),
        gains=(Feature.LATER_SYNTAX, Feature.SECRET_INTERPOLATION, Feature.LENIENT_VALIDATE, Feature.LATER_CATALOG),
        may_gain=(*_OF_0_15, Feature.STRICT_LANGUAGE),
    ),
    Release("0.15", "Carina 0.15", (0, 15), range(21, _OPEN), 0, range(4, _OPEN), range(28, _OPEN), _OF_0_15),
    Release(
        "latest",
        "the newest Carina",
        None,
        state_versions=range(21, _OPEN),
        oldest_state_read=21,
        lock_versions=range(4, _OPEN),
        protocols=range(28, _OPEN),
        gains=(Feature.KEYED_LIST_LOOPS, Feature.STRICT_LANGUAGE),
    ),
)
"""From the oldest to the newest."""

_NEWEST = len(RELEASES) - 1
_CERTAIN_FROM = {feature: row for row, release in enumerate(RELEASES) for feature in release.gains}
_POSSIBLE_FROM = _CERTAIN_FROM | {feature: row for row, release in enumerate(RELEASES) for feature in release.may_gain}


class ReleaseRange(NamedTuple):
    """The releases that a project may be running, as the first and the last of their rows in `RELEASES`."""

    oldest: int = 0
    newest: int = _NEWEST
    is_set: bool = False
    """Whether the settings name the release."""

    @property
    def assumed(self) -> Release:
        """The release that a plan follows: the newest that the evidence allows."""
        return RELEASES[self.newest]

    @property
    def is_one_release(self) -> bool:
        return self.oldest == self.newest

    def certainly_has(self, feature: Feature) -> bool:
        return self.oldest >= _CERTAIN_FROM[feature]

    def may_have(self, feature: Feature) -> bool:
        return self.newest >= _POSSIBLE_FROM[feature]


def severity_of(restriction: Restriction, releases: ReleaseRange) -> Severity | None:
    """How serious a restriction is for a project; None if none of its releases has it."""
    match restriction:
        case Restriction.STRING_AT_ENUM:
            # August's Carina was seen to refuse it. That later ones do is known only from their sources.
            return Severity.ERROR if releases.is_one_release else Severity.WARNING
        case Restriction.ENUM_AT_STRING:
            return None if releases.certainly_has(Feature.LENIENT_VALIDATE) else Severity.WARNING
        case Restriction.PUBLISHED_SECRET | Restriction.RESOURCE_TYPE_AS_ID:
            return Severity.ERROR if releases.certainly_has(Feature.STRICT_LANGUAGE) else Severity.WARNING
        case _:
            assert_never(restriction)


class Versions(NamedTuple):
    """The version numbers in a project's files. Each is None where the file is missing or does not say."""

    state: int | None = None
    carina: str | None = None
    """The `carina_version` of the state."""
    lock: int | None = None
    protocols: tuple[int, ...] = ()


NO_VERSIONS = Versions()


class Decision(NamedTuple):
    """The releases that a project may be running, and why, in words that can follow "since"."""

    releases: ReleaseRange
    reason: str


class _Clue(NamedTuple):
    oldest: int
    """The first release that writes such a file."""
    newest: int
    """The last release that can still use it."""
    reason: str


@lru_cache(maxsize=256)
def decide_release(dialect: Dialect, versions: Versions) -> Decision:
    """The setting decides. Without one, the clue that shows the latest release does."""
    if dialect != "auto":
        row = next(row for row, release in enumerate(RELEASES) if release.name == dialect)
        return Decision(ReleaseRange(row, row, is_set=True), f'carina-ls.toml sets `dialect = "{dialect}"`')
    if not (clues := list(_clues(versions))):
        return Decision(ReleaseRange(), "no state, lock or plugin shows an older one")
    latest = max(clues, key=lambda clue: clue.oldest)
    if latest.oldest == 0:
        return Decision(ReleaseRange(0, 0), latest.reason)
    limit = min(clues, key=lambda clue: clue.newest)
    reason = latest.reason if limit.newest >= latest.newest else f"{latest.reason} and {limit.reason}"
    return Decision(ReleaseRange(latest.oldest, max(latest.oldest, limit.newest)), reason)


def _clues(versions: Versions) -> Iterator[_Clue]:
    rows = list(enumerate(RELEASES))
    if (state := versions.state) is not None:
        writers = [row for row, release in rows if state in release.state_versions] or [_NEWEST]
        readers = [row for row, release in rows if state >= release.oldest_state_read] or [0]
        yield _Clue(writers[0], readers[-1], f"the state has version {state}")
    for protocol in versions.protocols:
        if loaders := [row for row, release in rows if protocol in release.protocols]:
            yield _Clue(loaders[0], loaders[-1], f"an installed plugin speaks protocol {protocol}")
    if (lock := versions.lock) is not None:
        writers = [row for row, release in rows if lock in release.lock_versions] or [_NEWEST]
        yield _Clue(writers[0], _NEWEST, f"the provider lock has version {lock}")
    if found := re.match(r"(\d{1,6})\.(\d{1,6})", versions.carina or ""):
        number = (int(found[1]), int(found[2]))
        # The number is only a lower bound, so a low one says nothing.
        if row := max(row for row, release in rows if release.first_version and release.first_version <= number):
            yield _Clue(row, _NEWEST, f"the state was written by Carina {found[0]}")
