"""Remote states for the editor's plans, read in threads."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple, TypeAlias

from carina_analysis.state.model import State, Unreadable
from carina_analysis.state.remote import RemoteStates, StateRequest

_MAX_AGE = 30.0
"""Seconds after which the next plan has the backend asked again."""

_Answer: TypeAlias = asyncio.Future[State | Unreadable]


class _Cached(NamedTuple):
    answer: _Answer
    asked_at: float


class Remotes:
    """The server's cache of remote states.

    After the first answer a plan never waits for the network: an old answer serves while a new one is fetched, and
    `on_change` is called if the two differ.
    """

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._states = RemoteStates()
        self._cache: dict[StateRequest, _Cached] = {}

    async def read(self, requests: list[StateRequest]) -> dict[StateRequest, State | Unreadable]:
        """The states, of which those that are not cached are fetched side by side."""
        answers = {request: self._answer(request) for request in requests}
        return {request: await asyncio.shield(answer) for request, answer in answers.items()}

    def forget(self) -> None:
        self._cache.clear()

    def _answer(self, request: StateRequest) -> _Answer:
        cached, now = self._cache.get(request), time.monotonic()
        if cached is None:
            cached = self._cache[request] = _Cached(self._fetch(request), now)
        elif cached.answer.done() and now - cached.asked_at > _MAX_AGE:
            self._cache[request] = cached._replace(asked_at=now)
            self._fetch(request).add_done_callback(lambda answer: self._renew(request, answer))
        return cached.answer

    def _renew(self, request: StateRequest, answer: _Answer) -> None:
        cached = self._cache.get(request)
        if cached and cached.answer.done() and cached.answer.result() != answer.result():
            self._cache[request] = cached._replace(answer=answer)
            self._on_change()

    def _fetch(self, request: StateRequest) -> _Answer:
        # The server's exit would wait for a thread of `asyncio.to_thread`.
        answer: Future[State | Unreadable] = Future()
        threading.Thread(target=lambda: answer.set_result(self._states.read(request)), daemon=True).start()
        return asyncio.wrap_future(answer)
