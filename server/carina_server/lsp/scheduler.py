"""Decides what is checked next, between messages: the edited file, other open files, then the rest."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Container, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from carina_analysis.jobs import Job
from carina_analysis.workspace.workspace import Workspace
from carina_server.lsp.failures import FailureCount, Failures
from carina_server.lsp.uris import path_of

_SLICE = 0.002
_FEW_CHANGES = 8
_POLL_INTERVAL = 1.0
_POLL_SHARE = 0.02
"""Polling a very large workspace is spaced out, to take at most this share of the time."""
_PATIENCE = _SLICE
"""Seconds of work on an edit after which the first round of a long loop answers for it, until the rest have run."""

T = TypeVar("T")


class Scheduler:
    """Runs the workspace's work in short slices between messages, and announces each file that is checked."""

    def __init__(
        self, workspace: Workspace, open_files: Container[Path], has_input: Callable[[], bool], failures: Failures
    ) -> None:
        self.on_file_checked: list[Callable[[Path], None]] = []
        """Each is called with a file whose results may have changed; for an unopened one, once it is checked."""
        self.on_early_answer: list[Callable[[Path], None]] = []
        """Each is called with an edited file that is checked except for the later rounds of a long loop."""
        self._workspace = workspace
        self._open_files = open_files
        self._has_input = has_input
        self._failure_log = failures
        # Dictionaries serve as ordered sets.
        self._edited: dict[Path, None] = {}
        self._open: dict[Path, None] = {}
        self._closed: dict[Path, None] = {}
        self._typed_at: dict[Path, float] = {}
        """The time of the last edit in each file that has had no answer since."""
        self._answers: dict[Path, asyncio.Event] = {}
        self._disk_changes: deque[str] = deque()
        self._slice_end = 0.0
        self._work_failures, self._poll_failures = FailureCount(), FailureCount()
        self._awake, self._settled = asyncio.Event(), asyncio.Event()

    def edited(self, path: Path) -> None:
        """Edits that are already waiting are applied before the file is checked, so a burst is checked once."""
        self._edited[path] = None
        self.changed()

    def typed(self, path: Path) -> None:
        """Like `edited`, for a change of a file that was open already."""
        self._typed_at[path] = time.perf_counter()
        self.edited(path)

    def disk_changed(self, uris: Sequence[str]) -> None:
        """A few changes are taken in at once. Many, as from a checkout, give way to the files that are being edited."""
        self.changed()
        if len(uris) > _FEW_CHANGES or self._disk_changes:
            self._disk_changes += uris
            return
        for uri in uris:
            self._workspace.inputs.disk_changed(path_of(uri))

    def changed(self, *paths: Path) -> None:
        """The workspace was told something new. `paths` are announced even if it does not call them stale."""
        self._enqueue(*paths)
        self._work_failures.reset()
        self._poll_failures.reset()
        self.wake()

    def wake(self) -> None:
        self._settled.clear()
        self._awake.set()

    async def settled(self) -> None:
        """Returns when every file has been checked and announced."""
        await self._settled.wait()

    async def answered(self, path: Path) -> None:
        """Returns when the last edit of a file has had an answer, which may be an early one."""
        while path in self._typed_at:
            await self._next_answer(path)

    async def checked(self, path: Path) -> None:
        """Returns when the last edit of a file has been checked. Other requests are answered meanwhile."""
        while path in self._edited:
            await self._next_answer(path)

    async def _next_answer(self, path: Path) -> None:
        await self._answers.setdefault(path, asyncio.Event()).wait()

    async def run(self, work: Callable[[], T]) -> T:
        """Do long work on the settled workspace in slices, so that it can be cancelled and holds up no request.

        It begins again if the workspace changes meanwhile, so it must see for itself whether it is still wanted.
        """
        while True:
            await self.settled()
            job, revision = Job(work), self._workspace.queue.revision
            try:
                while revision == self._workspace.queue.revision:
                    if not self._run_slice(partial(job.advance, self._is_slice_over)):
                        return job.result
                    await give_way()
            finally:
                job.abandon()

    async def check_forever(self) -> None:
        while True:
            await self._awake.wait()
            if not self._run_slice(self._step):
                self._awake.clear()
                self._settled.set()
            elif self._has_input():
                await asyncio.sleep(0)  # The message has been read, so its thread needs no time.
            else:
                await give_way()

    async def poll_forever(self) -> None:
        spent = 0.0
        while True:
            await asyncio.sleep(max(_POLL_INTERVAL, spent / _POLL_SHARE))
            if not self._poll_failures.is_too_high:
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
            self._failure_log.report("looking for changes on disk", error)
            self._poll_failures.record()
        else:
            self._poll_failures.reset()
        return spent

    def _run_slice(self, step: Callable[[], bool]) -> bool:
        """Whether steps remain. One is always taken, so that a stream of messages cannot starve the work."""
        self._slice_end = time.perf_counter() + _SLICE
        while step():
            if self._is_slice_over():
                return True
        return False

    def _is_slice_over(self) -> bool:
        return self._has_input() or time.perf_counter() >= self._slice_end

    def _step(self) -> bool:
        self._take_stale()
        if urgent := next(reversed(self._edited), None) or next(iter(self._open), None):
            if not self._advance(urgent):
                self._announce(urgent)
            elif self._is_slow(urgent) and self._workspace.queue.has_early_answer(urgent):
                self._answer(urgent, self.on_early_answer)
            return True
        if self._disk_changes:
            self._take_in(self._disk_changes.popleft())
            return True
        working = self._work()
        self._take_stale()
        if self._closed and not self._open:
            path = next(iter(self._closed))
            if not working or self._is_ready(path):
                self._announce(path)
            else:
                self._closed[path] = self._closed.pop(path)
            return True
        return working or bool(self._open)

    def _is_slow(self, path: Path) -> bool:
        return path in self._typed_at and time.perf_counter() - self._typed_at[path] > _PATIENCE

    def _take_in(self, uri: str) -> None:
        path = path_of(uri)
        try:
            self._workspace.inputs.disk_changed(path)
        except Exception as error:
            self._failure_log.report(f"reading {path.name}", error)

    def _work(self) -> bool:
        if self._work_failures.is_too_high:
            return False
        try:
            working = self._workspace.queue.step(self._is_slice_over)
        except Exception as error:
            self._failure_log.report("checking the workspace", error)
            self._work_failures.record()
            return True
        self._work_failures.reset()
        return working

    def _advance(self, path: Path) -> bool:
        """Check a little more of a file, so that no keystroke waits for all of it. Returns whether more is left."""
        try:
            return self._workspace.queue.step_towards(path, self._is_slice_over)
        except Exception as error:
            self._failure_log.report(f"checking {path.name}", error)
            return False

    def _is_ready(self, path: Path) -> bool:
        try:
            return self._workspace.queue.is_ready(path)
        except Exception as error:
            self._failure_log.report(f"checking {path.name}", error)
            return True

    def _take_stale(self) -> None:
        try:
            self._enqueue(*self._workspace.queue.take_stale())
        except Exception as error:
            self._failure_log.report("checking the workspace", error)

    def _enqueue(self, *paths: Path) -> None:
        for path in paths:
            if path in self._open_files:
                self._open[path] = None
            else:
                self._closed[path] = None

    def _answer(self, path: Path, callbacks: list[Callable[[Path], None]]) -> None:
        for callback in callbacks:
            try:
                callback(path)
            except Exception as error:
                self._failure_log.report(f"checking {path.name}", error)
        self._typed_at.pop(path, None)
        if waiting := self._answers.pop(path, None):
            waiting.set()

    def _announce(self, path: Path) -> None:
        self._answer(path, self.on_file_checked)
        # Checking the file may itself have marked it stale.
        self._take_stale()
        for waiting in (self._edited, self._open, self._closed):
            waiting.pop(path, None)


async def give_way() -> None:
    """Let waiting messages be read and handled."""
    # `asyncio.sleep(0)` alone takes the interpreter lock back before the reading thread gets it, for seconds on end.
    # A timed `asyncio.sleep` idles for a millisecond at least.
    time.sleep(0.00005)
    await asyncio.sleep(0)
