"""Jobs: long work that can stop at any `pause()`, however deep in its calls, and later go on or be abandoned.

The server runs its background work so, to answer a request meanwhile. Outside a job, `pause()` does nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from greenlet import getcurrent, greenlet

T = TypeVar("T")
_ITEMS_PER_PAUSE = 50


class _Worker(greenlet):
    """The call stack of one job."""

    may_pause = True
    is_due: Callable[[], bool]


def pause() -> None:
    """Hand control back to whoever advances the current job. Other code may use the workspace before this returns."""
    worker = getcurrent()
    if isinstance(worker, _Worker) and worker.may_pause and worker.is_due() and worker.parent:
        worker.parent.switch()


def pausing(items: Iterable[T]) -> Iterator[T]:
    """The items, with a pause now and then. Nothing that others can change during a pause may be iterated so."""
    for count, item in enumerate(items, 1):
        yield item
        if count % _ITEMS_PER_PAUSE == 0:
            pause()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Skip the pauses in a block whose half-done state nobody else may see."""
    worker = getcurrent()
    if not isinstance(worker, _Worker) or not worker.may_pause:
        yield
        return
    worker.may_pause = False
    try:
        yield
    finally:
        worker.may_pause = True


def at_once() -> bool:
    """Stop at the first pause."""
    return True


class Job(Generic[T]):
    """A function that runs from one pause to the next."""

    result: T
    """Set once `advance` has returned False."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._worker = _Worker(work)

    def advance(self, is_due: Callable[[], bool] = at_once) -> bool:
        """Run until a pause at which a stop is due, and return whether there was one. Exceptions are raised here."""
        self._worker.parent, self._worker.is_due = getcurrent(), is_due
        returned = self._worker.switch()
        if self._worker.dead:
            self.result = returned
        return not self._worker.dead

    def abandon(self) -> None:
        """Unwind the work from where it has paused."""
        if self._worker:
            self._worker.parent = getcurrent()
            self._worker.throw()
