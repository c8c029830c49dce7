"""Remote states for the editor's plans, read in threads."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple

from carina_analysis.state.model import State, Unreadable
from carina_analysis.state.remote import RemoteStates, StateRequest

_MAX_AGE = 30.0
"""Seconds after which the next plan has the backend asked again."""


class Freshness(NamedTuple):
    """How far some remote states can be trusted."""

    read_at: float | None
    """When the backends last confirmed the oldest of them, in seconds since 1970. None if one never was."""
    failure: Unreadable | None
    """Why the last attempt failed, if it did."""


@dataclass
class _Entry:
    answer: State | Unreadable | None = None
    asked_at: float = 0.0
    read_at: float | None = None
    asking: asyncio.Task[None] | None = None


class Remotes:
    """The server's cache of remote states.

    After the first answer a plan never waits for the network: an old answer serves while a new one is fetched, and
    `on_change` is called if the two differ.
    """

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._states = RemoteStates()
        self._entries: dict[StateRequest, _Entry] = {}

    async def read(self, requests: Iterable[StateRequest]) -> dict[StateRequest, State | Unreadable]:
        """The states, of which those that are not cached are fetched side by side."""
        entries = {request: self._entries.setdefault(request, _Entry()) for request in requests}
        for request, entry in entries.items():
            if entry.answer is None or time.monotonic() - entry.asked_at > _MAX_AGE:
                self._ask(request, entry)
        for entry in entries.values():
            if entry.answer is None and entry.asking:
                await asyncio.shield(entry.asking)
        return {request: entry.answer for request, entry in entries.items() if entry.answer is not None}

    async def refresh(self, requests: Iterable[StateRequest]) -> None:
        """Ask the backends now, and wait for their answers."""
        asking = [self._ask(request, self._entries.setdefault(request, _Entry())) for request in requests]
        await asyncio.shield(asyncio.gather(*asking))

    def freshness(self, requests: Iterable[StateRequest]) -> Freshness:
        entries = [self._entries.get(request, _Entry()) for request in requests]
        times = [entry.read_at for entry in entries if entry.read_at is not None]
        failures = (entry.answer for entry in entries if isinstance(entry.answer, Unreadable))
        return Freshness(min(times) if times and len(times) == len(entries) else None, next(failures, None))

    def forget(self) -> None:
        self._entries.clear()

    def _ask(self, request: StateRequest, entry: _Entry) -> asyncio.Task[None]:
        if entry.asking is None or entry.asking.done():
            entry.asked_at, entry.asking = time.monotonic(), asyncio.create_task(self._renew(request, entry))
        return entry.asking

    async def _renew(self, request: StateRequest, entry: _Entry) -> None:
        # The server's exit would wait for a thread of `asyncio.to_thread`.
        fetched: Future[State | Unreadable] = Future()
        fetched.set_running_or_notify_cancel()
        threading.Thread(target=lambda: fetched.set_result(self._states.read(request)), daemon=True).start()
        answer = await asyncio.wrap_future(fetched)
        before, entry.answer = entry.answer, answer
        if isinstance(answer, State):
            entry.read_at = time.time()
        if before is not None and before != answer:
            self._on_change()
