"""Worker processes, each with one workspace. None outlives the process that started it."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import TYPE_CHECKING, Any, NoReturn

from carina_analysis.recursion import raise_recursion_limit
from carina_analysis.workspace.workspace import Options, Workspace
from carina_server.cli.checking.jobs import A, Job, WorkerLostError

if TYPE_CHECKING:
    from multiprocessing.context import ForkContext, SpawnContext  # Windows lacks the first.

_SAFE_PATH = "PYTHONSAFEPATH"


class WorkerProcesses:
    """Worker processes, with the pipes through which they get jobs and return results."""

    def __init__(self) -> None:
        self._processes: list[BaseProcess] = []
        self._pipes: list[Connection] = []
        self._running: dict[int, object] = {}
        """The argument of each worker's job."""

    def add(self, options: Options) -> None:
        context = _context()
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, options), daemon=True)
        with theirs, _for_children():
            process.start()
            self._processes.append(process)
            self._pipes.append(ours)

    def start(self, worker: int, job: Job[A, object], argument: A) -> None:
        try:
            self._pipes[worker].send((job, argument))
            self._running[worker] = argument
        except OSError:
            self._lost(worker)

    def finished(self) -> tuple[int, Any]:
        ready = wait(self._pipes)
        worker = next(worker for worker, pipe in enumerate(self._pipes) if pipe in ready)
        try:
            result = self._pipes[worker].recv()
        except (EOFError, OSError):
            self._lost(worker)
        del self._running[worker]
        if isinstance(result, Exception):
            raise result
        return worker, result

    def stop(self) -> None:
        """Kill the workers, since they hold nothing to save and freeing a large workspace takes long."""
        for process in self._processes:
            process.kill()
        for process, pipe in zip(self._processes, self._pipes, strict=True):
            process.join()
            pipe.close()

    def _lost(self, worker: int) -> NoReturn:
        process = self._processes[worker]
        process.join()
        status = process.exitcode or 0
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        message = f"a worker process {how} before the check was done. If memory ran out, try `--jobs 1`."
        raise WorkerLostError(message, self._running.get(worker))


@contextmanager
def worker_processes(count: int, options: Options) -> Iterator[WorkerProcesses]:
    started = WorkerProcesses()
    try:
        for _ in range(count):
            started.add(options)
        yield started
    finally:
        started.stop()


def _context() -> "ForkContext | SpawnContext":
    """A forked worker need not import everything again. That is safe only on Linux, while no other thread runs."""
    if sys.platform == "linux" and threading.active_count() == 1:
        return multiprocessing.get_context("fork")
    return multiprocessing.get_context("spawn")


@contextmanager
def _for_children() -> Iterator[None]:
    """What a process must inherit, since it counts before any code of ours runs there.

    Ctrl-C is for the parent to answer, and no module may be imported from the current directory: the project's.
    """
    handler, before = signal.signal(signal.SIGINT, signal.SIG_IGN), os.environ.get(_SAFE_PATH)
    os.environ[_SAFE_PATH] = before or "1"
    try:
        yield
    finally:
        if not before:
            del os.environ[_SAFE_PATH]
        signal.signal(signal.SIGINT, handler)


def _serve(pipe: Connection, options: Options) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not hand this down.
    gc.disable()
    raise_recursion_limit()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    workspace = Workspace(options)
    with suppress(EOFError, OSError):
        while True:
            job, argument = pipe.recv()
            try:
                result = job(workspace, argument)
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                result = error
            pipe.send(result)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
