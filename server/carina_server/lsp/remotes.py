"""State in S3, read in threads. After the first answer a plan never waits for the network."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple

from carina_analysis.state.backend import S3
from carina_analysis.state.model import State, Unreadable
from carina_analysis.state.remote import RemoteStates

_MAX_AGE = 30.0
"""Seconds after which the next plan has S3 asked again."""


class _Known(NamedTuple):
    answer: "asyncio.Future[State | Unreadable]"
    asked: float


class Remotes:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._states = RemoteStates()
        self._known: dict[S3, _Known] = {}

    async def read(self, backends: list[S3]) -> dict[S3, State | Unreadable]:
        answers = {backend: self._answer(backend) for backend in backends}
        return {backend: await asyncio.shield(answer) for backend, answer in answers.items()}

    def forget(self) -> None:
        self._known.clear()

    def _answer(self, backend: S3) -> "asyncio.Future[State | Unreadable]":
        known, now = self._known.get(backend), time.monotonic()
        if known is None:
            known = self._known[backend] = _Known(self._fetch(backend), now)
        elif known.answer.done() and now - known.asked > _MAX_AGE:
            self._known[backend] = known._replace(asked=now)
            self._fetch(backend).add_done_callback(lambda answer: self._renew(backend, answer))
        return known.answer

    def _renew(self, backend: S3, answer: "asyncio.Future[State | Unreadable]") -> None:
        known = self._known.get(backend)
        if known and known.answer.done() and known.answer.result() != answer.result():
            self._known[backend] = known._replace(answer=answer)
            self._changed()

    def _fetch(self, backend: S3) -> "asyncio.Future[State | Unreadable]":
        # The server's exit would wait for a thread of `asyncio.to_thread`.
        answer: Future[State | Unreadable] = Future()
        threading.Thread(target=lambda: answer.set_result(self._states.read(backend)), daemon=True).start()
        return asyncio.wrap_future(answer)
