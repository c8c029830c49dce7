"""Reading state from the remote backends, within a time limit. The only requests for it are GETs."""

import threading
from queue import Empty, SimpleQueue
from typing import NamedTuple, assert_never

from carina_analysis.state import s3
from carina_analysis.state.backend import S3, GitHub, RemoteBackend
from carina_analysis.state.downloads import Absent, Deadline, Downloaded, DownloadError, Outcome, Unchanged
from carina_analysis.state.model import Note, State, Unreadable, unreadable
from carina_analysis.state.reader import Part, decode_state

TIME_LIMIT = 20.0
"""Seconds for one read, from looking for credentials to the last byte."""


class StateRequest(NamedTuple):
    """A remote state, and how much of it is wanted."""

    backend: RemoteBackend
    part: Part = Part.WHOLE


class _Cached(NamedTuple):
    etag: str | None
    state: State | Unreadable


class RemoteStates:
    """The reader of remote states, which remembers each one with its ETag.

    `read` blocks, and any number of threads may call it.
    """

    def __init__(self, time_limit: float = TIME_LIMIT) -> None:
        self._time_limit = time_limit
        self._cache: dict[StateRequest, _Cached] = {}

    def read(self, request: StateRequest) -> State | Unreadable:
        """Asks the backend, every time. While its ETag is unchanged, the answer is the very same `State`."""
        deadline = Deadline(self._time_limit)
        answer: SimpleQueue[State | Unreadable] = SimpleQueue()
        # Socket timeouts bound neither name lookup nor a credential helper, so the work gets a thread we can leave.
        threading.Thread(target=lambda: answer.put(self._refresh(request, deadline)), daemon=True).start()
        try:
            return answer.get(timeout=self._time_limit)
        except Empty:
            return _cannot_be_read(request, deadline.error())

    def _refresh(self, request: StateRequest, deadline: Deadline) -> State | Unreadable:
        cached = self._cache.get(request)
        try:
            outcome = _download(request, cached.etag if cached else None, deadline)
        except DownloadError as error:
            return _cannot_be_read(request, error)
        match outcome:
            case Unchanged():
                assert cached, "only a request with an ETag can be answered with `Unchanged`"
                return cached.state
            case Absent(missing):
                note = Note("state_absent", f"{missing} does not exist, so every resource is planned as new")
                return State(version=None, notes=(note,))
            case Downloaded(data, etag):
                state = decode_state(data, str(request.backend), request.part)
                self._cache[request] = _Cached(etag, state)
                return state
            case _:
                assert_never(outcome)


def _download(request: StateRequest, etag: str | None, deadline: Deadline) -> Outcome:
    match request.backend:
        case S3() as backend:
            return s3.download(backend, request.part, etag, deadline)
        case GitHub() as backend:
            from carina_analysis.state import github  # It loads `urllib.request`, which would slow every start.

            return github.download(backend, etag, deadline)
        case _:
            assert_never(request.backend)


def _cannot_be_read(request: StateRequest, error: DownloadError) -> Unreadable:
    return unreadable(f"{request.backend} cannot be read: {error}")
