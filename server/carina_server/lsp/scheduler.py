"""Decides what is checked next, between messages: the edited file, other open files, then the rest."""

import asyncio
import time
from collections.abc import Callable, Container
from pathlib import Path

from carina_analysis.workspace.workspace import Workspace
from carina_server.lsp.failures import Failures, Fuse

_SLICE = 0.002
_POLL_INTERVAL = 1.0
_POLL_SHARE = 0.02
"""Polling a very large workspace is spaced out, to take at most this share of the time."""


class Scheduler:
    def __init__(
        self, workspace: Workspace, open_files: Container[Path], has_input: Callable[[], bool], failures: Failures
    ) -> None:
        self.on_file_checked: list[Callable[[Path], None]] = []
        """Each is called with a file whose results may have changed; for an unopened one, once it is checked."""
        self._workspace = workspace
        self._open_files = open_files
        self._has_input = has_input
        self._failures = failures
        # Dictionaries serve as ordered sets.
        self._edited: dict[Path, None] = {}
        self._open: dict[Path, None] = {}
        self._rest: dict[Path, None] = {}
        self._work_fuse, self._poll_fuse = Fuse(), Fuse()
        self._awake, self._settled = asyncio.Event(), asyncio.Event()

    def edited(self, path: Path) -> None:
        """Edits that are already waiting are applied before the file is checked, so a burst is checked once."""
        self._edited[path] = None
        self.changed()

    def changed(self, *paths: Path) -> None:
        """The workspace was told something new. `paths` are reviewed even if it does not call them stale."""
        self._enqueue(*paths)
        self._work_fuse.reset()
        self._poll_fuse.reset()
        self.wake()

    def wake(self) -> None:
        self._settled.clear()
        self._awake.set()

    async def settled(self) -> None:
        """Returns when every file has been checked and reviewed."""
        await self._settled.wait()

    async def check_forever(self) -> None:
        while True:
            await self._awake.wait()
            if self._run_slice(self._step):
                await give_way()
            else:
                self._awake.clear()
                self._settled.set()

    async def poll_forever(self) -> None:
        spent = 0.0
        while True:
            await asyncio.sleep(max(_POLL_INTERVAL, spent / _POLL_SHARE))
            if not self._poll_fuse.is_blown:
                spent = await self._poll()
                self.wake()

    async def _poll(self) -> float:
        """Returns the processor time that it took."""
        spent, more = 0.0, True
        try:
            steps = (True for _ in self._workspace.inputs.poll())
            while more:
                began = time.thread_time()
                more = self._run_slice(lambda: next(steps, False))
                spent += time.thread_time() - began
                await give_way()
        except Exception as error:
            self._failures.report("looking for changes on disk", error)
            self._poll_fuse.strain()
        else:
            self._poll_fuse.reset()
        return spent

    def _run_slice(self, step: Callable[[], bool]) -> bool:
        """Whether steps remain. One is always taken, so that a stream of messages cannot starve the work."""
        end = time.perf_counter() + _SLICE
        while step():
            if self._has_input() or time.perf_counter() >= end:
                return True
        return False

    def _step(self) -> bool:
        self._collect()
        if urgent := next(reversed(self._edited), None) or next(iter(self._open), None):
            if not self._advance(urgent):
                self._review(urgent)
            return True
        working = self._work()
        self._collect()
        if self._rest and not self._open:
            path = next(iter(self._rest))
            if not working or self._is_ready(path):
                self._review(path)
            else:
                self._rest[path] = self._rest.pop(path)
            return True
        return working or bool(self._open)

    def _work(self) -> bool:
        if self._work_fuse.is_blown:
            return False
        try:
            working = self._workspace.queue.step()
        except Exception as error:
            self._failures.report("checking the workspace", error)
            self._work_fuse.strain()
            return True
        self._work_fuse.reset()
        return working

    def _advance(self, path: Path) -> bool:
        """In steps, so that a keystroke need not wait for the checks that the one before it called for."""
        try:
            return self._workspace.queue.step_towards(path)
        except Exception as error:
            self._failures.report(f"checking {path.name}", error)
            return False

    def _is_ready(self, path: Path) -> bool:
        try:
            return self._workspace.queue.is_ready(path)
        except Exception as error:
            self._failures.report(f"checking {path.name}", error)
            return True

    def _collect(self) -> None:
        try:
            self._enqueue(*self._workspace.queue.take_stale())
        except Exception as error:
            self._failures.report("checking the workspace", error)

    def _enqueue(self, *paths: Path) -> None:
        for path in paths:
            (self._open if path in self._open_files else self._rest)[path] = None

    def _review(self, path: Path) -> None:
        for callback in self.on_file_checked:
            try:
                callback(path)
            except Exception as error:
                self._failures.report(f"checking {path.name}", error)
        # Checking the file may itself have marked it stale.
        self._collect()
        for waiting in (self._edited, self._open, self._rest):
            waiting.pop(path, None)


async def give_way() -> None:
    # `asyncio.sleep(0)` alone takes the interpreter lock back before the reading thread gets it, for seconds on end.
    # A timed `asyncio.sleep` idles for a millisecond at least.
    time.sleep(0.00005)
    await asyncio.sleep(0)
