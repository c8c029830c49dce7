"""Plans, made on demand once typing has paused, between messages, and kept until something changes."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from carina_analysis.ide.reach import Focus, Outlook, focus_of, outlook_of, reach_of
from carina_analysis.plan.inputs import Steps
from carina_analysis.plan.model import Plan
from carina_analysis.plan.roots import RootPlan
from carina_analysis.workspace.planning import NextExports
from carina_analysis.workspace.rollout import plan_roots
from carina_server.lsp.planner import Comparison, RootPlanner, is_without_base
from carina_server.lsp.progress import progress
from carina_server.lsp.scheduler import give_way
from carina_server.lsp.session import Session

_PAUSE = 0.3


class _OvertakenError(Exception):
    """Something changed while plans were being made."""


class Plans:
    """Makes the plans that the editor asks for, and keeps each until something changes."""

    def __init__(self, session: Session) -> None:
        self.on_change: list[Callable[[], None]] = []
        """Called at every change that may bear on a plan."""
        self.on_stale: list[Callable[[], None]] = []
        """Called at the first change after a plan was asked for."""
        self.on_fresh: list[Callable[[], None]] = []
        """Called when an outlook has been made, whoever asked for it."""
        self.planner = RootPlanner(session, self._invalidate)
        self._session = session
        self._fresh: dict[Focus, Outlook] = {}
        self._root_plans: dict[Path, Plan] = {}
        """The plans that the outlooks share."""
        self._turns: defaultdict[Focus, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.stepping = asyncio.Lock()
        """One plan must not replace the analysis of a git commit while another is reading it."""
        self._revision = 0
        self._was_asked = False
        self._pause_ends = 0.0
        session.on_buffer.append(self._edited)
        session.on_settings.append(self._settings_changed)
        # Through modules and upstreams, any file may bear on any plan.
        session.scheduler.on_file_checked.append(lambda _: self._invalidate())

    def fresh(self, focus: Focus) -> Outlook | None:
        return self._fresh.get(focus)

    async def of_file(self, path: Path) -> Outlook:
        """The plans that an edit of a file bears on. Its links are all known only once checking has finished."""
        await self._session.scheduler.settled()
        return await self.current(focus_of(self._session.workspace, path))

    async def current(self, focus: Focus) -> Outlook:
        """The plans of the text as it is on return. Requests share the work, and one that is cancelled leaves it."""
        try:
            async with self._turns[focus]:
                await self._session.scheduler.settled()
                while focus not in self._fresh:
                    await self.quiet()
                    async with progress(self._session, f"Planning {focus.directory.name}"):
                        await self._attempt(focus)
                return self._fresh[focus]
        finally:
            self._was_asked = True

    async def unasked(self, focus: Focus) -> Outlook:
        """The same plans for work that the user did not ask for. It shows no progress, and takes no request's turn."""
        await self._session.scheduler.settled()
        while focus not in self._fresh:
            await self.quiet()
            await self._attempt(focus)
        self._was_asked = True  # Lenses may now show these plans without asking.
        return self._fresh[focus]

    async def quiet(self) -> None:
        """Returns when typing has paused and all is checked."""
        await self._session.scheduler.settled()
        while (rest := self._pause_ends - time.monotonic()) > 0:
            await asyncio.sleep(rest)
            await self._session.scheduler.settled()

    async def _attempt(self, focus: Focus) -> None:
        revision = self._revision
        try:
            outlook = await self._make(focus, revision)
        except Exception:
            if await self._still(revision):
                raise
        else:
            if await self._still(revision):
                self._fresh[focus] = outlook
                for callback in self.on_fresh:
                    callback()

    async def _make(self, focus: Focus, revision: int) -> Outlook:
        """Consumers are planned only if an export will change."""
        reach = reach_of(self._session.workspace, focus)
        comparisons = await self.planner.comparisons(reach.callers)
        roots = await self._plan(comparisons, revision)
        if reach.consumers and any(plan.next_exports for root in roots for plan in root.plans):
            comparisons |= await self.planner.comparisons(reach.consumers)
            roots = await self._plan(comparisons, revision)
        compared = (root.directory for root in roots if not is_without_base(root.plan))
        bases = {root: base for root in compared if (base := comparisons[root].base)}
        return outlook_of(focus.directory, reach, roots, bases)

    async def _plan(self, comparisons: dict[Path, Comparison], revision: int) -> list[RootPlan]:
        def plan_one(root: Path, next_exports: NextExports) -> Steps[Plan]:
            yield
            if next_exports:
                return (yield from self.planner.steps(root, comparisons[root], next_exports))
            if root not in self._root_plans:
                self._root_plans[root] = yield from self.planner.steps(root, comparisons[root], next_exports)
            return self._root_plans[root]

        async with self.stepping:
            with closing(plan_roots(self._session.workspace, comparisons, plan_one)) as steps:
                while revision == self._revision:
                    try:
                        next(steps)
                    except StopIteration as end:
                        roots: list[RootPlan] = end.value
                        return roots
                    await give_way()
        raise _OvertakenError

    async def _still(self, revision: int) -> bool:
        """A change on disk reaches the workspace at once, but us only when its files have been reviewed."""
        if revision == self._revision:
            self._session.scheduler.wake()
            await self._session.scheduler.settled()
        return revision == self._revision

    def _edited(self, _: Path) -> None:
        self._pause_ends = time.monotonic() + _PAUSE
        self._invalidate()

    def _settings_changed(self) -> None:
        self.planner.remotes.forget()
        self._invalidate()

    def _invalidate(self) -> None:
        self._revision += 1
        self._fresh.clear()
        self._root_plans.clear()
        self.planner.refs.forget()
        for callback in self.on_change:
            callback()
        if self._was_asked:
            self._was_asked = False
            for callback in self.on_stale:
                callback()
