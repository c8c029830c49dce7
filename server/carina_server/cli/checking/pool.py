"""A pool of workers, each with a workspace of its own. A pool of one works in this process."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.cli.checking.jobs import A, Job, R


class Workers(Protocol):
    """Numbered workers that run jobs, in this process or in others."""

    def start(self, worker: int, job: Job[A, object], argument: A) -> None: ...

    def finished(self) -> tuple[int, Any]:
        """Waits for any job to end, and gives its worker and result."""


class WorkerPool:
    """Hands jobs out to workers and collects their results."""

    def __init__(self, workers: Workers, size: int) -> None:
        self.size = size
        self._workers = workers

    def run_on_each(self, job: Job[A, R], arguments: Sequence[A]) -> list[R]:
        """Every worker does the job once, with the argument at its own position."""
        for worker, argument in enumerate(arguments):
            self._workers.start(worker, job, argument)
        results = dict(self._workers.finished() for _ in arguments)
        return [results[worker] for worker in range(len(arguments))]

    def distribute(self, job: Job[A, R], arguments: Sequence[A], advance: Callable[[], object]) -> list[list[R]]:
        """Run the job once for each argument, on any worker, and return the results by worker.

        Neighbouring arguments tend to read the same files, so they go to one worker unless another is idle.
        """
        total, size = len(arguments), self.size
        queues = [deque(arguments[total * worker // size : total * (worker + 1) // size]) for worker in range(size)]
        results: list[list[R]] = [[] for _ in queues]

        def start_next(worker: int) -> None:
            if queues[worker]:
                self._workers.start(worker, job, queues[worker].popleft())
            elif longest := max(queues, key=len):
                self._workers.start(worker, job, longest.pop())

        for worker in range(size):
            start_next(worker)
        for _ in arguments:
            worker, result = self._workers.finished()
            start_next(worker)
            results[worker].append(result)
            advance()
        return results


@contextmanager
def worker_pool(size: int, options: Options) -> Iterator[WorkerPool]:
    if size == 1:
        yield WorkerPool(_ThisProcess(Workspace(options)), size)
    else:
        from carina_server.cli.checking.workers import worker_processes  # Most runs can do without multiprocessing.

        with worker_processes(size, options) as workers:
            yield WorkerPool(workers, size)


class _ThisProcess:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._jobs: list[Callable[[], object]] = []

    def start(self, worker: int, job: Job[A, object], argument: A) -> None:
        self._jobs.append(lambda: job(self._workspace, argument))

    def finished(self) -> tuple[int, Any]:
        return 0, self._jobs.pop()()
