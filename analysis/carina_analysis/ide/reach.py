"""Which roots an edit can change, and what is known of their plans."""

from pathlib import Path
from typing import NamedTuple

from carina_analysis.plan.model import Plan
from carina_analysis.plan.roots import RootPlan, short_names
from carina_analysis.workspace.rollout import all_roots, roots_using
from carina_analysis.workspace.workspace import Workspace


class Reach(NamedTuple):
    """The roots that an edit can change."""

    callers: list[Path]
    """The roots that use an edited directory as a module, however indirectly. A root is its own caller."""
    consumers: list[Path]
    """The other roots that read the exports of a caller, however indirectly."""
    names: dict[Path, str]
    """A name for each root, which no other root of the workspace has."""
    is_unused: bool
    """Whether it is a module that no root uses. It then stands as its own caller, whose plan says so."""


class Focus(NamedTuple):
    """The directories that an edit of a file is an edit of."""

    directory: Path
    linked: tuple[Path, ...] = ()
    """The other directories that have the file, through links."""


def focus_of(workspace: Workspace, file: Path) -> Focus:
    linked = {alias.parent for alias in workspace.aliases(file)} - {file.parent}
    return Focus(file.parent, tuple(sorted(linked)))


def reach_of(workspace: Workspace, focus: Focus) -> Reach:
    """The reach of an edit, once the workspace's queue is empty."""
    directories = [focus.directory, *focus.linked]
    configurations = [each for each in directories if not workspace.queue.is_link_folder(each)] or directories
    roots = roots_using(workspace, configurations, with_upstreams=False)
    callers = roots or [focus.directory]
    readers = roots_using(workspace, callers, with_upstreams=True)
    consumers = [reader for reader in readers if reader not in callers]
    return Reach(callers, consumers, short_names([*callers, *consumers, *all_roots(workspace)]), is_unused=not roots)


class Outlook(NamedTuple):
    """The plans of the roots that a directory reaches."""

    directory: Path
    roots: list[RootPlan]
    """Every caller, and each consumer that will change or whose plan has failed, with the worst first."""
    reach: Reach
    bases: dict[Path, str]
    """The git ref of each root that is compared with one in place of a state."""

    @property
    def callers(self) -> list[RootPlan]:
        return [root for root in self.roots if root.directory in self.reach.callers]

    def name(self, root: RootPlan) -> str:
        return self.reach.names[root.directory]

    def plan_of(self, caller: Path) -> Plan:
        return next(root.plan for root in self.roots if root.directory == caller)

    def awaited(self, root: RootPlan) -> list[str]:
        """The names of the upstreams whose apply will change a root."""
        return [self.reach.names[upstream] for upstream in root.waits_for]


def outlook_of(directory: Path, reach: Reach, roots: list[RootPlan], bases: dict[Path, str]) -> Outlook:
    """The outlook that some plans give. A consumer that will stay as it is has no place in it."""
    shown = [root for root in roots if root.directory in reach.callers or root.later or is_blocked(root.plan)]
    shown.sort(key=lambda root: (-root.gravity, reach.names[root.directory]))
    return Outlook(directory, shown, reach, bases)


def is_blocked(plan: Plan) -> bool:
    """Whether errors left nothing to show. Such a plan must never read as "no changes"."""
    return bool(plan.errors) and not plan.effects
