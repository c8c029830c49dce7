"""Plans, made on demand once typing has paused, between messages, and kept until something changes."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from carina_analysis.plan.model import Plan
from carina_analysis.workspace.planning import planning_steps, remote_requests
from carina_server.lsp.progress import progress
from carina_server.lsp.remotes import Remotes
from carina_server.lsp.scheduler import give_way
from carina_server.lsp.session import Session

_PAUSE = 0.3


class Plans:
    """Makes the plans that the editor asks for, and keeps each until something changes."""

    def __init__(self, session: Session) -> None:
        self.on_stale: list[Callable[[], None]] = []
        """Called at the first change after a plan was asked for."""
        self.on_fresh: list[Callable[[], None]] = []
        """Called when a plan has been made, whoever asked for it."""
        self._session = session
        self._remotes = Remotes(self._invalidate)
        self._fresh: dict[Path, Plan] = {}
        self._turns: defaultdict[Path, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._revision = 0
        self._was_asked = False
        self._pause_ends = 0.0
        session.on_buffer.append(self._edited)
        session.on_settings.append(self._settings_changed)
        # Through modules and upstreams, any file may bear on any plan.
        session.scheduler.on_file_checked.append(lambda _: self._invalidate())

    def fresh(self, directory: Path) -> Plan | None:
        return self._fresh.get(directory)

    async def current(self, directory: Path) -> Plan:
        """The plan of the text as it is on return. Callers share the work, and one that is cancelled leaves it."""
        try:
            async with self._turns[directory]:
                await self._session.scheduler.settled()
                while directory not in self._fresh:
                    await self._quiet()
                    async with progress(self._session, f"Planning {directory.name}"):
                        await self._attempt(directory)
                return self._fresh[directory]
        finally:
            self._was_asked = True

    async def _quiet(self) -> None:
        await self._session.scheduler.settled()
        while (rest := self._pause_ends - time.monotonic()) > 0:
            await asyncio.sleep(rest)
            await self._session.scheduler.settled()

    async def _attempt(self, directory: Path) -> None:
        revision = self._revision
        try:
            plan = await self._make(directory, revision)
        except Exception:
            if await self._still(revision):
                raise
        else:
            if plan is not None and await self._still(revision):
                self._fresh[directory] = plan
                for callback in self.on_fresh:
                    callback()

    async def _make(self, directory: Path, revision: int) -> Plan | None:
        workspace, remote = self._session.workspace, None
        if self._session.settings.remote_state:
            remote = (await self._remotes.read(remote_requests(workspace, directory))).__getitem__
        with closing(planning_steps(workspace, directory, remote=remote)) as steps:
            while revision == self._revision:
                try:
                    next(steps)
                except StopIteration as end:
                    plan: Plan = end.value
                    return plan
                await give_way()
        return None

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
        self._remotes.forget()
        self._invalidate()

    def _invalidate(self) -> None:
        self._revision += 1
        self._fresh.clear()
        if self._was_asked:
            self._was_asked = False
            for callback in self.on_stale:
                callback()
